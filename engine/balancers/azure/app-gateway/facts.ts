import type { Field, Manifest } from '../../../model/manifest';
import type { Release } from '../../../model/traffic-path';
import { parseBoolean } from '../../shared/annotations';

export const NAME = 'AzureAppGateway';
export const PREFIX = 'appgw.ingress.kubernetes.io/';
export const SOURCE = 'https://github.com/Azure/application-gateway-kubernetes-ingress/blob/master/pkg';

/** For `spec.ingressClassName`. The class annotation takes the controller's own name instead. */
export const CLASS_NAME = 'azure-application-gateway';
export const CONTROLLER = 'azure/application-gateway';

/** Each change of pods goes through Azure's API; this is the preStop that Microsoft advises. */
export const RELEASE: Release = { delay: 90 };

/** In seconds, for a request and for a drain. */
export const USUAL_TIMEOUT = 30;

/** The cookie of every backend that does not ask for a name of its own. */
export const COMMON_COOKIE = 'ApplicationGatewayAffinity';

/** An annotation, by its key without the prefix. */
export function setting(ingress: Manifest, key: string): Field {
  return ingress.annotation(PREFIX + key);
}

export function isOn(ingress: Manifest, key: string): boolean {
  return parseBoolean(setting(ingress, key).text) === true;
}
