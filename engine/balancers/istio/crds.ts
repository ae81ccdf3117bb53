import type { CrdSelection } from '../../model/schema';

/** By the object that has them. */
const DURATIONS = {
  'connectionPool.http': 'idleTimeout',
  'connectionPool.tcp': 'connectTimeout maxConnectionDuration',
  tcpKeepalive: 'interval time',
  warmup: 'duration',
  loadBalancer: 'warmupDurationSecs',
  outlierDetection: 'baseEjectionTime interval',
  corsPolicy: 'maxAge',
  'fault.delay': 'exponentialDelay fixedDelay',
  'http.retries': 'backoff perTryTimeout',
  'spec.http': 'timeout',
};

/** What Istio's CRDs ask beyond their keywords. */
const CONDITIONS: CrdSelection['conditions'] = {
  ...Object.fromEntries(
    Object.entries(DURATIONS).map(([object, fields]) => [object, fields.split(' ').map((f) => `is ${f} realDuration`)]),
  ),
  workloadSelector: ['is matchLabels.* noStar', 'keys matchLabels noStar'],
  'servers.tls': ['apart credentialName credentialNames', 'apart credentialNames tlsCertificates'],
};

/** From Istio v1.30.3. */
export const CRDS: CrdSelection = {
  kinds: { 'networking.istio.io': ['Gateway', 'VirtualService', 'DestinationRule'] },
  growing: ['loadBalancer.simple'],
  conditions: CONDITIONS,
};
