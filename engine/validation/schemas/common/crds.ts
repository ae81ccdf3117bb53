import type { CrdSelection, Fields } from '../../../model/schema';
import { GATEWAY_CONDITIONS, PERSISTENCE_CONDITIONS } from './conditions';

const LIFETIME = 'Permanent|Session';

/** The fields of every release together: `idleTimeout` went in v1.6, and `cookie` and `header` came after it. */
const SESSION_PERSISTENCE: Fields = {
  type: 'Cookie|Header',
  sessionName: 'string',
  'absoluteTimeout idleTimeout': 'duration',
  cookieConfig: { lifetimeType: LIFETIME },
  cookie: { 'name path': 'string', lifetimeType: LIFETIME },
  header: { name: 'string' },
  '?': PERSISTENCE_CONDITIONS.join('\n'),
};

/** The kinds that belong to no balancer, from Gateway API v1.5.1 and cert-manager v1.21.1. */
export const CRDS: CrdSelection = {
  kinds: {
    'gateway.networking.k8s.io': [
      'Gateway',
      'GatewayClass',
      'ListenerSet',
      'HTTPRoute',
      'GRPCRoute',
      'TLSRoute',
      'ReferenceGrant',
      'BackendTLSPolicy',
    ],
    'cert-manager.io': ['Certificate'],
  },
  growing: [
    'filters.type',
    'additionalOutputFormats.type',
    'pkcs12.profile',
    'privateKey.algorithm',
    'renewal.policy',
    'signatureAlgorithm',
  ],
  conditions: GATEWAY_CONDITIONS,
  // By invalid-name and invalid-gateway.
  judgedElsewhere: [
    'HTTPRoute.spec.hostnames',
    'GRPCRoute.spec.hostnames',
    'listeners.hostname',
    'listeners.name',
    'spec.listeners',
  ],
  // Fields of Gateway API's experimental channel.
  corrections: {
    'rules.sessionPersistence': SESSION_PERSISTENCE,
    'Gateway.spec.defaultScope': 'All|None',
    'GRPCRoute.spec.useDefaultGateways': 'All|None',
  },
};
