import { BACKEND_REFERENCE, FRACTION, PATH_MODIFIER } from '../../../balancers/shared/gateway-conditions';
import type { CrdSelection } from '../../../model/schema';

const PARENT = 'group=gateway.networking.k8s.io kind=Gateway namespace name';
const ONE_PREFIX = 'A prefix can be replaced only in a rule with one match, of type PathPrefix.';
const ONCE = ['RequestHeaderModifier', 'ResponseHeaderModifier', 'RequestRedirect', 'URLRewrite', 'CORS'];

/** Of a rule, and of each of its backends. */
const FILTER_LIST = [
  ...ONCE.map((type) => `count filters[type=${type}] 0..1 => Merge them into one filter.`),
  'if filters[].type=RequestRedirect: forbids filters[type=URLRewrite] => Remove the URLRewrite: a redirect takes a hostname and a path itself.',
];

const PREFIX_REPLACED = ['filters[]', 'backendRefs[].filters[]']
  .flatMap((filter) => [`${filter}.requestRedirect`, `${filter}.urlRewrite`])
  .flatMap((block) => [
    `if ${block}.path.replacePrefixMatch matches: count matches[] 1..1 => ${ONE_PREFIX} Give each path a rule of its own.`,
    `if ${block}.path.replacePrefixMatch: is matches[].path.type PathPrefix => ${ONE_PREFIX} Use that, or ReplaceFullPath.`,
  ]);

/** What the Gateway API's CRDs ask beyond their keywords. Where its two channels differ, this is the laxer. */
export const GATEWAY_CONDITIONS: CrdSelection['conditions'] = {
  'HTTPRoute.spec GRPCRoute.spec TLSRoute.spec': [
    `unique parentRefs[] ${PARENT} sectionName port`,
    `uniform parentRefs[] sectionName ${PARENT}`,
  ],
  'HTTPRoute.spec GRPCRoute.spec': ['count rules[].matches[] 0..128 => Move some rules to a second route.'],
  'TLSRoute.spec': ['is hostnames[] serverName'],
  'HTTPRoute.spec.rules': PREFIX_REPLACED,
  'HTTPRoute.spec.rules GRPCRoute.spec.rules HTTPRoute.spec.rules.backendRefs GRPCRoute.spec.rules.backendRefs':
    FILTER_LIST,
  'backendRefs backendRef': BACKEND_REFERENCE,
  filters: [
    'picks type RequestHeaderModifier ResponseHeaderModifier RequestMirror RequestRedirect URLRewrite:urlRewrite ExtensionRef CORS:cors ExternalAuth',
  ],
  cors: ['allowHeaders', 'allowMethods', 'allowOrigins'].map(
    (list) => `if ${list}[]=*: count ${list}[] 1..1 => Keep only the *, or remove it.`,
  ),
  externalAuth: ['picks protocol GRPC:grpc HTTP:http'],
  requestMirror: ['apart percent fraction'],
  fraction: FRACTION,
  'requestRedirect.path urlRewrite.path': PATH_MODIFIER,
  'matches.path': [
    'if type=|Exact|PathPrefix: is value plainPath => Write a plain path such as /api or, for a pattern, set type: RegularExpression.',
  ],
  'GRPCRoute.spec.rules.matches.method': [
    'needs service method',
    'if type=|Exact: is service grpcService',
    'if type=|Exact: is method grpcMethod',
  ],
  timeouts: ['if request!=0s|0ms|0m|0h: upTo backendRequest request'],
  'Gateway.spec ListenerSet.spec': ['if listeners: count listeners[] 1..'],
  'Gateway.spec': ['unique addresses[value] type=IPAddress value'],
  'Gateway.spec.addresses': [
    'if type=|IPAddress: is value address => Write an IP address, or set type: Hostname or NamedAddress.',
    'if type=Hostname: is value host',
  ],
  infrastructure: ['keys labels labelKey', 'keys annotations labelKey'],
  // The rule gateway-listener-tls judges HTTP and HTTPS.
  listeners: [
    'if protocol=TCP|UDP: forbids tls hostname => Remove it, or use protocol: TLS, which can tell hosts apart.',
    'if protocol=TLS: needs tls => Add tls with mode: Passthrough, or with certificateRefs.',
    'if protocol=TLS tls tls.mode=|Terminate: needs tls.certificateRefs[] tls.options.* => Name a TLS Secret in tls.certificateRefs, or set mode: Passthrough.',
  ],
  'BackendTLSPolicy.spec': [
    'unique targetRefs[] group kind name sectionName',
    'uniform targetRefs[] sectionName group kind name',
  ],
  'BackendTLSPolicy.spec.validation': ['one caCertificateRefs[] wellKnownCACertificates'],
  subjectAltNames: ['picks type Hostname URI:uri'],
};

/** Of the field that `corrections` describes. */
export const PERSISTENCE_CONDITIONS = [
  'if cookieConfig.lifetimeType=Permanent: needs absoluteTimeout',
  'if type=Header: forbids cookieConfig',
];
