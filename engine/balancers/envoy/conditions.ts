import type { CrdSelection } from '../../model/schema';
import { BACKEND_REFERENCE, FRACTION, PATH_MODIFIER } from '../shared/gateway-conditions';

const GATEWAYS = 'Gateway|ListenerSet';
const HTTP_ROUTES = 'HTTPRoute|GRPCRoute';
const ROUTES = `${HTTP_ROUTES}|TCPRoute|UDPRoute|TLSRoute`;
const NAMED_TARGETS = ['targetRef', 'targetRefs[]'];
const TARGETS = [...NAMED_TARGETS, 'targetSelectors[]'];

const policyFor = (kinds: string): string[] => [
  'needs targetRefs targetRef targetSelectors[]',
  'if !targetSelectors[]: apart targetRefs targetRef',
  ...TARGETS.map((target) => `is ${target}.group gateway.networking.k8s.io`),
  ...NAMED_TARGETS.map((target) => `is ${target}.kind ${kinds}`),
];

const onlyFor = (field: string, kinds: string): string[] =>
  TARGETS.map((target) => `if ${target}.kind!=|${kinds}: forbids ${field}`);

const MERGING = 'if mergeType=Replace: forbids mergeType';

const TRAFFIC: CrdSelection['conditions'] = {
  'BackendTrafficPolicy.spec': [
    ...policyFor(`${GATEWAYS}|${ROUTES}`),
    ...onlyFor('mergeType', ROUTES),
    ...onlyFor('admissionControl', `${GATEWAYS}|${HTTP_ROUTES}`),
    MERGING,
    'apart compression compressor',
    'apart requestBuffer httpUpgrade[]',
  ],
  'BackendTrafficPolicy.spec backendSettings': [
    'if loadBalancer.type!=Random|RoundRobin: forbids connection.preconnect.predictivePercent',
  ],
  'healthCheck.active': ['picks type HTTP:http TCP:tcp', 'if type!=GRPC: forbids grpc'],
  'healthCheckLog.sinks': ['picks type File'],
  'active.http': ['if method!=POST|PUT|post|put|Post|Put: forbids requestBody'],
  'expectedResponse http.requestBody tcp.receive tcp.send': ['picks type Text Binary'],
  connectionKeepalive: ['below timeout interval'],
  loadBalancer: [
    'picks type ConsistentHash BackendUtilization DynamicModule',
    'if type=Random|ConsistentHash|DynamicModule: forbids slowStart',
    'if type=ConsistentHash|BackendUtilization: forbids zoneAware.preferLocal',
    'if type=DynamicModule: forbids zoneAware endpointOverride',
    'apart zoneAware.preferLocal zoneAware.weightedZones',
  ],
  outOfBand: ['is reportingPeriod realDuration'],
  consistentHash: ['picks type Header Headers Cookie QueryParams'],
  admissionControl: ['is minSuccessRate 1..100', 'is maxRejectionPercent 0..100'],
  bandwidthLimit: ['needs request response'],
  faultInjection: ['needs delay abort'],
  'faultInjection.abort': ['one httpStatus grpcStatus'],
  httpUpgrade: ['if type!=CONNECT: forbids connect'],
  clientSelectors: ['needs headers methods path sourceCIDR queryParams'],
  'cost.request cost.response': ['apart number metadata'],
  'rateLimit.local': ['forbids rules[].cost.response rules[].limit.fromMetadata'],
  responseOverride: ['one response redirect'],
  'responseOverride.match': ['needs statusCodes responseHeaders'],
  'match.statusCodes': ['if type=|Value: needs value', 'if type=Range: needs range'],
  'statusCodes.range': ['below start end'],
  'redirect.path': [...PATH_MODIFIER, 'is type ReplaceFullPath'],
  'response.body directResponse.body': [
    'if type=|Inline: needs inline',
    'if type=ValueRef: needs valueRef',
    'is valueRef.kind ConfigMap',
  ],
  'response.header directResponse.header': ['forbids remove[]'],
  'urlRewrite.hostname': ['picks type Header PathRegex'],
  'urlRewrite.path': ['picks type ReplaceRegexMatch'],
};

const SECURITY: CrdSelection['conditions'] = {
  'SecurityPolicy.spec': [
    ...policyFor(`${GATEWAYS}|${HTTP_ROUTES}|TCPRoute`),
    ...onlyFor('mergeType', `${HTTP_ROUTES}|TCPRoute`),
    MERGING,
    'if authorization.rules[].principal.jwt: needs jwt',
  ],
  'apiKeyAuth.extractFrom': ['one headers params cookies'],
  'authorization.rules': ['needs principal cel'],
  'rules.operation': ['needs methods path'],
  'rules.principal': ['needs clientCIDRs jwt headers clientIPGeoLocations', 'is clientCIDRs[] range'],
  clientIPGeoLocations: ['needs country region city asn isp anonymous'],
  'clientIPGeoLocations.anonymous': ['needs isAnonymous isVPN isHosting isTor isProxy'],
  'principal.jwt': ['needs claims scopes'],
  extAuth: ['one grpc http'],
  contextExtensions: ['picks type=Value Value ValueRef', 'is valueRef.kind ConfigMap|Secret', 'is valueRef.group |v1'],
  'extAuth.grpc extAuth.http': [
    'needs backendRefs[] backendRef',
    'is backendRefs[].kind Service|ServiceImport|Backend',
    'is backendRefs[].group |multicluster.x-k8s.io|gateway.envoyproxy.io',
  ],
  'extAuth.http': ['apart path pathOverride'],
  'SecurityPolicy.spec.jwt': ['apart optional failOpen'],
  'jwt.providers': ['one remoteJWKS localJWKS', 'if recomputeRoute=true: needs claimToHeaders[]'],
  localJWKS: ['picks type=Inline Inline ValueRef'],
  'remoteJWKS oidc.provider': [
    'forbids backendRef => List it under backendRefs.',
    'forbids backendSettings.retry.perRetry.timeout backendSettings.retry.retryOn.httpStatusCodes',
  ],
  oidc: [
    'one clientID clientIDRef',
    'if forwardAccessToken=true forwardIDToken.header=Authorization|authorization: forbids forwardIDToken',
    'if forwardIDToken.header=Host|host: forbids forwardIDToken.header => Name another header.',
  ],
};

const CLIENTS: CrdSelection['conditions'] = {
  'ClientTrafficPolicy.spec': policyFor(GATEWAYS),
  clientIPDetection: ['one xForwardedFor customHeader directSourceIP'],
  xForwardedFor: ['one numTrustedHops trustedCIDRs', 'is trustedCIDRs[] range'],
  connectionLimit: ['if closeDelay: needs value'],
  'ClientTrafficPolicy.spec.headers': ['apart preserveXRequestID requestID'],
  xForwardedClientCert: ['if mode!=AppendForward|SanitizeSet: forbids certDetailsToAdd[]'],
  'ClientTrafficPolicy.spec.tls': ['if minVersion=1.3: forbids ciphers', 'upTo minVersion=1.2 maxVersion'],
  clientValidation: ['if allowExpiredCertificate=true: is mode VerifyIfGiven|RequireAndVerify'],
};

/** What Envoy Gateway's CRDs ask beyond their keywords. */
export const CONDITIONS: CrdSelection['conditions'] = {
  ...TRAFFIC,
  ...SECURITY,
  ...CLIENTS,
  'backendRefs backendRef': BACKEND_REFERENCE,
  'samplingFraction clientSamplingFraction overallSamplingFraction shadowFraction retryBudget.percent': FRACTION,
  'targetSelectors.namespaces': ['if from=Selector: needs selector'],
};
