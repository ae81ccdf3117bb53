import type { CrdSelection, Fields } from '../../model/schema';

/** The limits of the controller and of Google Cloud: the API server accepts more, and the Ingress then stops syncing. */
const INGRESS_LIMITS: Fields = {
  'BackendConfig.spec.timeoutSec': '1..2147483647',
  'BackendConfig.spec.connectionDraining.drainingTimeoutSec': '0..3600',
  'BackendConfig.spec.sessionAffinity.affinityType': '|NONE|CLIENT_IP|GENERATED_COOKIE',
  'BackendConfig.spec.logging.sampleRate': '0.0..1.0',
  'BackendConfig.spec.healthCheck': {
    type: 'HTTP|HTTPS|HTTP2',
    requestPath: 'string',
    port: '1..65535',
    'checkIntervalSec timeoutSec': '1..300',
    'healthyThreshold unhealthyThreshold': '1..10',
  },
  'redirectToHttps.responseCodeName':
    '|MOVED_PERMANENTLY_DEFAULT|FOUND|SEE_OTHER|TEMPORARY_REDIRECT|PERMANENT_REDIRECT',
};

/** Fields that GKE documents and the CRDs lack. */
const DOCUMENTED: Fields = {
  'BackendConfig.spec.cdn': {
    'enabled negativeCaching requestCoalescing': 'boolean',
    cacheMode: 'CACHE_ALL_STATIC|USE_ORIGIN_HEADERS|FORCE_CACHE_ALL',
    'clientTtl defaultTtl maxTtl serveWhileStale signedUrlCacheMaxAgeSec': '0..',
    negativeCachingPolicy: [{ code: 'integer', ttl: '0..1800' }],
    bypassCacheOnRequestHeaders: [{ headerName: 'string' }],
    signedUrlKeys: [{ 'keyName keyValue secretName': 'string' }],
    cachePolicy: {
      'includeHost includeProtocol includeQueryString': 'boolean',
      'queryStringBlacklist queryStringWhitelist': ['string'],
    },
  },
  'BackendConfig.spec.iap': {
    enabled: 'boolean',
    oauthclientCredentials: { 'secretName clientID clientSecret': 'string' },
  },
  'GCPBackendPolicy.spec.default.logging.optionalMode': 'string',
  'GCPBackendPolicy.spec.default.logging.optionalFields': ['string'],
  'GCPBackendPolicy.spec.default.backends': 'any',
  'GCPBackendPolicy.spec.default.balancingMode': 'any',
  'GCPBackendPolicy.spec.default.customMetrics': 'any',
  'GCPTrafficDistributionPolicy.spec.default.sessionAffinity': {
    type: 'NONE|CLIENT_IP|GENERATED_COOKIE|HTTP_COOKIE|HEADER_FIELD|STRONG_COOKIE_AFFINITY|...',
    cookie: { 'name path ttl': 'string' },
    httpHeaderName: 'string',
  },
  'GCPTrafficDistributionPolicy.spec.default.minimumHashRingSize': '1..2048',
  'GCPTrafficDistributionPolicy.spec.default.customMetrics': 'any',
};

const CHECKS = Object.entries({ TCP: 'tcp', HTTP: 'http', HTTPS: 'https', HTTP2: 'http2', GRPC: 'grpc' });

/** The rule gke-health-policy-refused judges the timing, and a port beside another portSpecification. */
const CONDITIONS: CrdSelection['conditions'] = {
  'HealthCheckPolicy.spec.default.config': CHECKS.map(([type, name]) => `if type=${type}: needs ${name}HealthCheck`),
  [CHECKS.map(([, name]) => `${name}HealthCheck`).join(' ')]: [
    'if portSpecification=USE_FIXED_PORT: needs port',
    'if portSpecification=USE_NAMED_PORT: needs portName',
    'if portSpecification!=USE_NAMED_PORT: forbids portName',
    'is requestPath rooted',
  ],
  'ManagedCertificate.spec': ['is domains[] host'],
  'GCPTrafficDistributionPolicy.spec.targetRefs': ['is kind Service', 'if group!=: forbids group => Write group: "".'],
};

/** From gke-gateway-api and gke-managed-certs. Google publishes no CRD of the two configs; ours are in test/cluster. */
export const CRDS: CrdSelection = {
  kinds: {
    'cloud.google.com': ['BackendConfig'],
    'networking.gke.io': [
      'FrontendConfig',
      'ManagedCertificate',
      'GCPBackendPolicy',
      'GCPGatewayPolicy',
      'GCPTrafficDistributionPolicy',
      'HealthCheckPolicy',
    ],
  },
  olderVersions: { BackendConfig: ['v1beta1'], ManagedCertificate: ['v1beta1', 'v1beta2'] },
  growing: ['localityLbAlgorithm', 'serviceLbAlgorithm'],
  corrections: { ...INGRESS_LIMITS, ...DOCUMENTED },
  conditions: CONDITIONS,
  // By gke-managed-certificate-unusable, which also judges wildcards.
  judgedElsewhere: ['ManagedCertificate.spec.domains'],
};
