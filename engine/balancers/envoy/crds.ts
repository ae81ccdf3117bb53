import type { CrdSelection } from '../../model/schema';
import { CONDITIONS } from './conditions';

/** From Envoy Gateway v1.9.0. */
export const CRDS: CrdSelection = {
  kinds: {
    'gateway.envoyproxy.io': ['BackendTrafficPolicy', 'ClientTrafficPolicy', 'SecurityPolicy', 'HTTPRouteFilter'],
  },
  growing: [
    'loadBalancer.type',
    'consistentHash.type',
    'sinks.type',
    'xRateLimitHeaders',
    'customTags.type',
    'compression.type',
    'compressor.type',
    'retryOn.triggers',
    'urlRewrite.hostname.type',
    'urlRewrite.path.type',
  ],
  conditions: CONDITIONS,
};
