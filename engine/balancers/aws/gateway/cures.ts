import type { Cluster } from '../../../model/cluster';
import { addBeside, allOf, type BalancerCures, type Cure, NO_SERVICE, SOCKET_TIMEOUT } from '../../../model/cure';
import type { Field, JsonObject } from '../../../model/manifest';
import type { TrafficPath } from '../../../model/traffic-path';
import { IDLE_TIMEOUT } from '../alb/facts';
import { DRAIN, STICKY, STICKY_TYPE } from '../attributes';
import { balancerLayers, gatewayOfRoute, targetGroupOf, targetLayers } from './configuration';
import { API_VERSION, GROUP, Kind } from './facts';

type Values = Readonly<Record<string, string>>;

const ATTRIBUTES = 'targetGroupAttributes';

/** A list of keys and values with these set. The others keep their places. */
function withAttributes(list: Field | undefined, values: Values): JsonObject[] {
  const pairs = (list?.items ?? []).map((item) => [item.get('key').text ?? '', item.get('value').value]);
  return Object.entries({ ...Object.fromEntries(pairs), ...values }).map(([key, value]) => ({ key, value }));
}

/** Sets fields in the strongest block of the Service's own configuration. A Service that has none gets one. */
function configure(path: TrafficPath, cluster: Cluster, valuesFor: (block?: Field) => JsonObject): Cure {
  const { service } = path.backend;
  if (targetGroupOf(cluster.index, path)) {
    const [block] = targetLayers(cluster.index, path).blocks;
    return Object.entries(valuesFor(block)).map(([key, value]) => ({ at: block.get(key), value }));
  }
  if (!service) return NO_SERVICE;
  const spec = { targetReference: { name: service.name }, defaultConfiguration: valuesFor() };
  return addBeside(cluster, service, { apiVersion: API_VERSION, kind: Kind.TARGET_GROUP, spec });
}

function timeout({ entry, timeout: { at } }: TrafficPath, cluster: Cluster, seconds = SOCKET_TIMEOUT): Cure {
  const idle = { [IDLE_TIMEOUT]: String(seconds) };
  if (at) return [{ at, value: idle[IDLE_TIMEOUT] }];
  const gateway = gatewayOfRoute(cluster.index, entry);
  const list = balancerLayers(cluster.index, entry).blocks.at(0)?.get('loadBalancerAttributes');
  if (list) return [{ at: list, value: withAttributes(list, idle) }];
  if (!gateway) return 'The Gateway is not in the input.';
  const spec = { loadBalancerAttributes: withAttributes(undefined, idle) };
  const ref = { group: GROUP, kind: Kind.BALANCER, name: gateway.name };
  return allOf([
    addBeside(cluster, gateway, { apiVersion: API_VERSION, kind: Kind.BALANCER, spec }),
    [{ at: gateway.get('spec', 'infrastructure', 'parametersRef'), value: ref }],
  ]);
}

export const GATEWAY_CURES: BalancerCures = {
  timeout,
  podTargets: (path, cluster) => configure(path, cluster, () => ({ targetType: 'ip' })),
  cookie(path, cluster) {
    const type = targetLayers(cluster.index, path).attributes(ATTRIBUTES).get(STICKY_TYPE)?.value ?? 'lb_cookie';
    return configure(path, cluster, (block) => ({
      ...(path.target.value !== 'pod' && { targetType: 'ip' }),
      [ATTRIBUTES]: withAttributes(block?.get(ATTRIBUTES), { [STICKY]: 'true', [STICKY_TYPE]: type }),
    }));
  },
  drain: (path, cluster, seconds) =>
    configure(path, cluster, (block) => ({
      [ATTRIBUTES]: withAttributes(block?.get(ATTRIBUTES), { [DRAIN]: String(seconds) }),
    })),
  // The strongest check is taken whole, so the new one starts as a copy of it.
  healthCheck(path, cluster, check) {
    const protocol = check.tls ? 'HTTPS' : 'HTTP';
    const healthCheckConfig = {
      ...(targetLayers(cluster.index, path).get('healthCheckConfig').value as JsonObject | undefined),
      healthCheckPath: check.path,
      ...(!check.hasPort && { healthCheckPort: check.followsTraffic ? 'traffic-port' : String(check.port) }),
      ...(path.healthCheck.value?.protocol !== protocol && { healthCheckProtocol: protocol }),
    };
    return configure(path, cluster, () => ({ healthCheckConfig }));
  },
};
