import { AWS_CURES } from './balancers/aws/cures';
import { AZURE_CURES, AZURE_SERVICE_CURES } from './balancers/azure/cures';
import { ENVOY_CURES } from './balancers/envoy/cures';
import { GENERIC_CURES } from './balancers/generic/cures';
import { GKE_CURES } from './balancers/gke/cures';
import { HAPROXY_CURES } from './balancers/haproxy/cures';
import { ISTIO_CURES } from './balancers/istio/cures';
import { NGINX_CURES } from './balancers/nginx/cures';
import { plainServiceCures } from './balancers/service-load-balancer/cures';
import { TRAEFIK_CURES } from './balancers/traefik/cures';
import type { Cures } from './model/cure';

/** Every vendor's cures. They are apart from the registry, so that a run that needs none does not load them. */
export const CURES: Cures = {
  ...GKE_CURES,
  ...AWS_CURES,
  ...TRAEFIK_CURES,
  ...ENVOY_CURES,
  ...NGINX_CURES,
  ...plainServiceCures({ azure: AZURE_SERVICE_CURES }),
  ...HAPROXY_CURES,
  ...AZURE_CURES,
  ...ISTIO_CURES,
  ...GENERIC_CURES,
};
