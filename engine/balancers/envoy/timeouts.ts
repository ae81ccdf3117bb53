import { memoize } from '../../model/collections';
import type { Field } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import type { HopFacts } from '../../model/route';
import { type Fact, fact, type Timeout, UNKNOWN } from '../../model/traffic-path';
import { runningContainers } from '../../model/workload';
import { shortest, timeoutAt } from '../shared/proxy-gateway';
import { CLIENT_POLICY, POLICY } from './facts';
import { clientPolicyOf, type Policies } from './policies';

type Limit = Fact<Timeout> | undefined;

const REQUEST = { name: 'request timeout', advice: "Set timeouts.request on the HTTPRoute's rule." };
const IDLE = {
  name: 'stream idle timeout',
  advice: `Set timeout.http.streamIdleTimeout in a ${CLIENT_POLICY} for the Gateway, or in the route's ${POLICY}.`,
};
const DEFAULT_REQUEST: Timeout = { seconds: 15, kind: 'request', ...REQUEST };
const DEFAULT_IDLE: Timeout = { seconds: 300, kind: 'idle', ...IDLE };

function named(at: Field | undefined, kind: Timeout['kind'], words: Pick<Timeout, 'name' | 'advice'>): Limit {
  const found = at && timeoutAt(at, kind);
  return found?.value && fact({ ...found.value, ...words }, at);
}

/** Every timeout that Envoy applies to the requests of a rule. */
export function timeoutsOf(
  index: ManifestIndex,
  rule: Field,
  policies: Policies,
): Pick<HopFacts, 'timeout' | 'timeouts'> {
  const inPolicy = (key: string): Field | undefined => policies.setting('timeout', 'http', key);
  const [whole, each] = ['request', 'backendRequest'].map((key) =>
    named(rule.get('timeouts', key), 'request', REQUEST),
  );
  // With retries, backendRequest limits each try. With none, it takes the place of the whole request's limit.
  const perTry = each && rule.get('retry').exists ? each : undefined;
  const stated = (perTry ? whole : shortest([whole, each])) ?? named(inPolicy('requestTimeout'), 'request', REQUEST);
  const request = stated ?? (rule.manifest.kind === 'GRPCRoute' ? UNKNOWN : fact(DEFAULT_REQUEST));
  const idleAt =
    inPolicy('streamIdleTimeout') ??
    clientPolicyOf(index, rule.manifest)?.get('spec', 'timeout', 'http', 'streamIdleTimeout');
  const idle = named(idleAt, 'idle', IDLE);
  const life = named(inPolicy('maxStreamDuration'), 'lifetime', {
    name: 'longest stream duration',
    advice: `Raise timeout.http.maxStreamDuration in the ${POLICY}.`,
  });
  const timeouts = [request, perTry, idle ?? (stated && unliftedIdle(index)), life].filter((one) => one !== undefined);
  return { timeout: shortest([request, perTry, idle, life]) ?? request, timeouts };
}

/** Since Envoy Gateway 1.0, a stated request timeout lifts the default limit on silence. */
const unliftedIdle = memoize((index: ManifestIndex): Limit => {
  const major = index.workloads
    .flatMap(({ pod }) => runningContainers(pod))
    .map((container) => /envoyproxy\/gateway:v(\d+)\./.exec(container.get('image').string ?? '')?.[1])
    .find(Boolean);
  if (major) return major === '0' ? fact(DEFAULT_IDLE) : undefined;
  return fact({ ...DEFAULT_IDLE, onlyIf: 'before Envoy Gateway 1.0' });
});
