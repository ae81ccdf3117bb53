import type { Cluster } from '../../model/cluster';
import { addBeside, type Cure, type Cures, NO_SERVICE, raiseDuration } from '../../model/cure';
import type { TrafficPath } from '../../model/traffic-path';
import { rulesFor, rulesNaming } from './destination-rules';
import { GROUP } from './facts';
import { ISTIO } from './vendor';

function cookie({ backend: { service, name } }: TrafficPath, cluster: Cluster): Cure {
  if (!service) return NO_SERVICE;
  const loadBalancer = { consistentHash: { httpCookie: { name: `${name}-affinity`, path: '/', ttl: '0s' } } };
  const rules = rulesFor(cluster.index, service);
  const rule = rules.find((each) => each.get('spec', 'trafficPolicy').exists) ?? rules.at(0);
  if (rule && !rulesNaming(cluster.index, service).includes(rule)) return `${rule.label} is for other Services too.`;
  if (!rule) {
    const spec = { host: name, trafficPolicy: { loadBalancer } };
    return addBeside(cluster, service, { apiVersion: `${GROUP}/v1`, kind: 'DestinationRule', spec });
  }
  const at = rule.get('spec', 'trafficPolicy', 'loadBalancer');
  return at.exists ? `${rule.label} already chooses another way to pick a pod.` : [{ at, value: loadBalancer }];
}

export const ISTIO_CURES: Cures = Object.fromEntries(
  ISTIO.readers.map(({ name }) => [name, { cookie, timeout: raiseDuration }]),
);
