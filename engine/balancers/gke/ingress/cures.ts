import type { Cluster } from '../../../model/cluster';
import { addBeside, allOf, type BalancerCures, type Cure, NO_SERVICE } from '../../../model/cure';
import { withValue } from '../../../model/json-edit';
import type { JsonObject } from '../../../model/manifest';
import type { TrafficPath } from '../../../model/traffic-path';
import { NEG, POD_BACKENDS } from '../annotations';
import { AFFINITY_TYPES, socketTimeoutOf } from '../facts';
import { backendConfigAnnotation, jsonIn, settingsOf } from './backend';
import { balancerOf, Key } from './facts';

/** Sets fields, given as `a.b`, in the BackendConfig of a path. A Service that has none gets one. */
function configure({ backend }: TrafficPath, cluster: Cluster, values: JsonObject): Cure {
  const { service } = backend;
  if (!service) return NO_SERVICE;
  const { spec } = settingsOf(cluster.index, backend);
  const fields = Object.entries(values).map(([key, value]) => ({ path: key.split('.'), value }));
  if (spec) return fields.map(({ path, value }) => ({ at: spec.get(...path), value }));
  if (backendConfigAnnotation(service)) return 'No BackendConfig in the input is for this port of the Service.';
  const made = fields.reduce<unknown>((whole, { path, value }) => withValue(whole, path, value), {}) as JsonObject;
  return allOf([
    addBeside(cluster, service, { apiVersion: 'cloud.google.com/v1', kind: 'BackendConfig', spec: made }),
    [{ at: service.annotation(Key.BACKEND_CONFIG), value: `{"default": "${service.name}"}` }],
  ]);
}

function podTargets({ backend: { service }, target }: TrafficPath): Cure {
  if (!service) return NO_SERVICE;
  if (target.value === 'pod') return [];
  const at = service.annotation(NEG);
  const others = Object.keys(jsonIn(at)).some((key) => key !== 'ingress');
  return [{ at, value: others ? JSON.stringify({ ...jsonIn(at), ingress: true }) : POD_BACKENDS }];
}

const sticky =
  (type: string): BalancerCures['cookie'] =>
  (path, cluster) =>
    allOf([podTargets(path), configure(path, cluster, { 'sessionAffinity.affinityType': type })]);

export const INGRESS_CURES: BalancerCures = {
  cookie: sticky(AFFINITY_TYPES.cookie),
  clientIp: sticky(AFFINITY_TYPES['client-ip']),
  podTargets,
  timeout: (path, cluster, seconds) =>
    configure(path, cluster, { timeoutSec: seconds ?? socketTimeoutOf(balancerOf(path.entry)) }),
  drain: (path, cluster, seconds) => configure(path, cluster, { 'connectionDraining.drainingTimeoutSec': seconds }),
  healthCheck(path, cluster, check) {
    // A port that is removed stays in force, so one that is written is corrected instead.
    const isFixed =
      path.target.value === 'pod' && (path.healthCheck.value?.port !== 'serving' || !check.followsTraffic);
    return configure(path, cluster, {
      'healthCheck.type': check.tls ? 'HTTPS' : 'HTTP',
      'healthCheck.requestPath': check.path,
      'healthCheck.port': isFixed ? check.port : undefined,
    });
  },
};
