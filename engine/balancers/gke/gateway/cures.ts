import type { Cluster } from '../../../model/cluster';
import { addBeside, type BalancerCures, type Cure, NO_SERVICE } from '../../../model/cure';
import { gatewayClassOf } from '../../../model/gateway-parents';
import { withValue } from '../../../model/json-edit';
import type { FieldPath, JsonObject } from '../../../model/manifest';
import type { TrafficPath } from '../../../model/traffic-path';
import { AFFINITY_TYPES, GKE_GROUP, socketTimeoutOf } from '../facts';
import { balancerOfClass } from './facts';
import { policyOf, requestOf } from './policies';

type Kind = 'GCPBackendPolicy' | 'HealthCheckPolicy';

/** Sets a field below `spec.default` in the Service's policy. A Service that has none gets one. */
function setInPolicy(
  { backend: { service } }: TrafficPath,
  cluster: Cluster,
  kind: Kind,
  field: FieldPath,
  value: unknown,
): Cure {
  if (!service) return NO_SERVICE;
  const policy = policyOf(cluster.index, kind, service);
  if (policy) return [{ at: policy.get(...field), value }];
  const spec = { targetRef: { group: '', kind: 'Service', name: service.name }, default: withValue({}, field, value) };
  return addBeside(cluster, service, { apiVersion: `${GKE_GROUP}/v1`, kind, spec });
}

const sticky =
  (type: string): BalancerCures['cookie'] =>
  (path, cluster) =>
    setInPolicy(path, cluster, 'GCPBackendPolicy', ['sessionAffinity', 'type'], type);

export const GATEWAY_CURES: BalancerCures = {
  cookie: sticky(AFFINITY_TYPES.cookie),
  clientIp: sticky(AFFINITY_TYPES['client-ip']),
  timeout(path, cluster, seconds) {
    const balancer = balancerOfClass(gatewayClassOf(cluster.index, path.entry)?.name);
    return setInPolicy(path, cluster, 'GCPBackendPolicy', ['timeoutSec'], seconds ?? socketTimeoutOf(balancer));
  },
  drain: (path, cluster, seconds) =>
    setInPolicy(path, cluster, 'GCPBackendPolicy', ['connectionDraining', 'drainingTimeoutSec'], seconds),
  healthCheck(path, cluster, check) {
    const policy = policyOf(cluster.index, 'HealthCheckPolicy', path.backend.service);
    const written = (policy && requestOf(policy).value) as JsonObject | undefined;
    const port = check.followsTraffic
      ? { portSpecification: 'USE_SERVING_PORT', port: undefined }
      : { portSpecification: 'USE_FIXED_PORT', port: check.port };
    const request = { ...written, ...(!check.hasPort && port), requestPath: check.path };
    const type = check.tls ? 'HTTPS' : 'HTTP';
    const config: unknown = JSON.parse(JSON.stringify({ type, [`${type.toLowerCase()}HealthCheck`]: request }));
    return setInPolicy(path, cluster, 'HealthCheckPolicy', ['config'], config);
  },
};
