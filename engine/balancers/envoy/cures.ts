import type { Cluster } from '../../model/cluster';
import { addBeside, type Cure, type Cures, removeTargetSetting, SOCKET_TIMEOUT } from '../../model/cure';
import { ruleOf } from '../../model/gateway-routes';
import type { Field } from '../../model/manifest';
import type { TrafficPath } from '../../model/traffic-path';
import { formatDuration, parseDuration } from '../shared/go-duration';
import { GROUP, NAME, POLICY } from './facts';
import { Policies } from './policies';

function cookie(path: TrafficPath, cluster: Cluster): Cure {
  const { entry } = path;
  const policies = Policies.forTraffic(cluster.index, ruleOf(path));
  if (policies.setting('loadBalancer')) return `A ${POLICY} already chooses another way to pick a pod.`;
  // Envoy issues the cookie only if it has a ttl; zero means the browser's session.
  const hashed = { name: `${entry.name}-affinity`, ttl: '0s', attributes: { Path: '/' } };
  const loadBalancer = { type: 'ConsistentHash', consistentHash: { type: 'Cookie', cookie: hashed } };
  if (policies.onRoute) return [{ at: policies.onRoute.get('spec', 'loadBalancer'), value: loadBalancer }];
  // Without a mergeType, the route would lose whatever the Gateway's owner has set, in the input or outside it.
  const targetRefs = [{ group: entry.group, kind: entry.kind, name: entry.name }];
  const spec = { targetRefs, mergeType: 'StrategicMerge', loadBalancer };
  return addBeside(cluster, entry, { apiVersion: `${GROUP}/v1alpha1`, kind: POLICY, spec });
}

/** Raises every limit that would strike first. The rule's own `request` takes the place of a policy's. */
function timeout(path: TrafficPath, { index }: Cluster, seconds = SOCKET_TIMEOUT): Cure {
  const rule = ruleOf(path);
  const policies = Policies.forTraffic(index, rule);
  const inPolicy = (key: string): Field[] => [policies.setting('timeout', 'http', key) ?? []].flat();
  const isShort = ({ text }: Field): boolean => (parseDuration(text) || Infinity) < seconds;
  const request = rule.get('timeouts', 'request');
  const [inherited] = inPolicy('requestTimeout');
  const lacksRequest = rule.manifest.kind === 'HTTPRoute' && !request.exists && (!inherited || isShort(inherited));
  const others = [
    rule.get('timeouts', 'backendRequest'),
    ...['streamIdleTimeout', 'maxStreamDuration'].flatMap(inPolicy),
  ];
  const short = [...(lacksRequest || isShort(request) ? [request] : []), ...others.filter(isShort)];
  return short.map((at) => ({ at, value: formatDuration(seconds) }));
}

export const ENVOY_CURES: Cures = { [NAME]: { cookie, timeout, podTargets: removeTargetSetting } };
