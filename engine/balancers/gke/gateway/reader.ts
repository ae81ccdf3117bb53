import type { Backend } from '../../../model/backend';
import type { CertificateSource } from '../../../model/certificate';
import type { Surroundings } from '../../../model/cluster';
import type { Features } from '../../../model/features';
import { attachmentsOf, gatewayClassOf, isGatewayRoute } from '../../../model/gateway-parents';
import { gatewayOutlines, gatewayLinks } from '../../../model/gateway-routes';
import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { AppProtocol } from '../../../model/protocol';
import {
  type Advice,
  type Affinity,
  type Fact,
  fact,
  type HealthCheck,
  type TrafficPath,
  UNKNOWN,
} from '../../../model/traffic-path';
import type { BalancerReader, Claim } from '../../../model/reader';
import { type Link, type Outline, routeOf } from '../../../model/route';
import { commaList } from '../../shared/annotations';
import { gatewayProtocol } from '../../shared/proxy-gateway';
import {
  GOOGLE_RELEASE,
  type GoogleBalancer,
  HASH_MOVES,
  httpCheck,
  isTlsProtocol,
  readAffinity,
  readSource,
  readTimeout,
} from '../facts';
import { GKE_GATEWAY, healthPortMoved, spotPods } from '../rules';
import { commonFeatures, joinFeatures } from '../../shared/common-features';
import { mapValues } from '../../shared/header-values';
import { backendAccess, unescapeHeader } from '../features';
import { GKE_GATEWAY_ANNOTATIONS, TLS_ADVICE } from './annotations';
import { globalAccessChanged } from './changes';
import {
  balancerOfClass,
  CERTIFICATE_MAP,
  parseDuration,
  PRE_SHARED_OPTION,
  STRONG_COOKIE,
  strongCookieIsSure,
} from './facts';
import { policyOf, requestOf, SERVICE_POLICIES } from './policies';
import { POLICY_RULES } from './policy-rules';
import { GATEWAY_RULES } from './rules';

const inPolicy = (field: string, kind = 'GCPBackendPolicy'): string =>
  `Set spec.default.${field} in a ${kind} that targets the Service.`;

const advice: Advice = {
  stickiness: inPolicy('sessionAffinity.type: GENERATED_COOKIE'),
  timeout: inPolicy('timeoutSec (for WebSockets 3600, or 86400 on gke-l7-gxlb)'),
  healthCheck: inPolicy(
    'config to type: HTTP and an httpHealthCheck with requestPath and portSpecification (USE_SERVING_PORT, or USE_FIXED_PORT with a container port)',
    'HealthCheckPolicy',
  ),
  backendTls: TLS_ADVICE,
  http2: 'Set appProtocol: kubernetes.io/h2c on the Service port, or HTTP2 if the pod serves TLS.',
  backendPlain: 'Set appProtocol: HTTP on the Service port.',
  drain: inPolicy('connectionDraining.drainingTimeoutSec: 60'),
};

export const gkeGatewayReader: BalancerReader = {
  name: GKE_GATEWAY,
  platformOf: (manifest, index) => (manifest.kind === 'Gateway' && hasGkeClass(index, manifest) ? 'gke' : undefined),
  claim,
  read(entry, { index, settings }) {
    const balancer = balancerOfClass(gatewayClassOf(index, entry)?.name);
    const hasStrongCookie = strongCookieIsSure(balancer, settings.kubernetes);
    const certificate = googleCertificate(index, entry);
    return gatewayOutlines(index, entry).map((outline) =>
      routeOf(
        outline,
        {
          certificate: certificate ?? outline.certificate,
          features: featuresOf(index, outline),
          pinsVersion: fact(false),
          advice,
        },
        (link) => {
          const facts = readBackend(index, balancer, link.backend);
          const affinity = hasStrongCookie ? withSteadier(facts.affinity) : facts.affinity;
          const protocol = protocolOf(link);
          return {
            ...facts,
            protocol,
            affinity,
            target: fact('pod'),
            upgrades: fact(true),
            source: readSource(balancer),
          };
        },
      ),
    );
  },
  annotations: [GKE_GATEWAY_ANNOTATIONS],
  rules: [...GATEWAY_RULES, ...POLICY_RULES, spotPods],
  changeRules: [globalAccessChanged, healthPortMoved],
};

function hasGkeClass(index: ManifestIndex, manifest: Manifest): boolean {
  return gatewayClassOf(index, manifest)?.name.startsWith('gke-l7-') ?? false;
}

function claim(entry: Manifest, { index }: Surroundings): Claim | undefined {
  if (entry.kind !== 'Gateway' && !isGatewayRoute(entry)) return undefined;
  if (gatewayClassOf(index, entry)) return hasGkeClass(index, entry) ? 'stated' : undefined;
  // Many GKE clusters run another Gateway controller, so the platform alone says too little.
  const hasPolicy = gatewayLinks(index, entry).some(({ backend }) =>
    Object.values(SERVICE_POLICIES).some((policies) => policies(index, backend.service).length),
  );
  return hasPolicy ? 'inferred' : undefined;
}

function googleCertificate(index: ManifestIndex, entry: Manifest): Fact<CertificateSource> | undefined {
  for (const { gateway, listeners } of attachmentsOf(index, entry)) {
    const secure = listeners.find((listener) => listener.get('protocol').string === 'HTTPS');
    const [map, shared] = [
      secure && gateway?.annotation(CERTIFICATE_MAP),
      secure?.get('tls', 'options', PRE_SHARED_OPTION),
    ];
    if (map?.text) return fact({ kind: 'googleCertificateMap', name: map.text }, map);
    if (shared?.text) return fact({ kind: 'googlePreShared', names: commaList(shared) }, shared);
  }
  return undefined;
}

function featuresOf(index: ManifestIndex, { features, hops }: Outline): Features {
  const access = hops.map(({ backend }) => {
    const policy = policyOf(index, 'GCPBackendPolicy', backend.service);
    return backendAccess(policy?.get('iap'), policy?.get('securityPolicy'));
  });
  const headers = features.responseHeaders;
  return {
    ...joinFeatures(features, commonFeatures(access)),
    ...(headers?.value && { responseHeaders: fact(mapValues(headers.value, unescapeHeader), headers.at) }),
  };
}

function protocolOf(link: Link): Fact<AppProtocol> {
  const at = link.backend.servicePort?.get('appProtocol');
  return at?.string === 'HTTP2' ? fact(AppProtocol.HTTP2, at) : gatewayProtocol(link);
}

type BackendFacts = Pick<TrafficPath, 'backendProtocol' | 'affinity' | 'timeout' | 'healthCheck' | 'release'>;

function readBackend(index: ManifestIndex, balancer: GoogleBalancer, { service, servicePort }: Backend): BackendFacts {
  if (!servicePort) {
    return {
      backendProtocol: UNKNOWN,
      affinity: UNKNOWN,
      timeout: UNKNOWN,
      healthCheck: UNKNOWN,
      release: GOOGLE_RELEASE,
    };
  }
  const policy = policyOf(index, 'GCPBackendPolicy', service);
  const distribution = policyOf(index, 'GCPTrafficDistributionPolicy', service)?.get('sessionAffinity');
  const protocol = servicePort.get('appProtocol');
  return {
    backendProtocol: fact(isTlsProtocol(protocol.string) ? 'tls' : 'plain', protocol),
    affinity: affinityOf(balancer, distribution?.exists ? distribution : policy?.get('sessionAffinity')),
    timeout: readTimeout(balancer, policy?.get('timeoutSec')),
    healthCheck: healthCheckOf(policyOf(index, 'HealthCheckPolicy', service), protocol.string),
    release: { ...GOOGLE_RELEASE, drain: policy?.get('connectionDraining', 'drainingTimeoutSec').number ?? 0 },
  };
}

function affinityOf(balancer: GoogleBalancer, affinity: Field | undefined): Fact<Affinity> {
  if (!affinity) return readAffinity(balancer, undefined);
  const [type, written] = [affinity.get('type'), affinity.get('cookie')];
  const ttlSeconds = affinity.get('cookieTtlSec').number ?? parseDuration(written.get('ttl').string);
  if (type.string === 'HEADER_FIELD') return UNKNOWN;
  if (type.string !== STRONG_COOKIE && type.string !== 'HTTP_COOKIE') return readAffinity(balancer, type, ttlSeconds);
  const cookie = { name: written.get('name').string, path: written.get('path').string, ttlSeconds };
  return fact({ kind: 'cookie', cookie, ...(type.string !== STRONG_COOKIE && { movesWhen: HASH_MOVES }) }, type);
}

function withSteadier(affinity: Fact<Affinity>): Fact<Affinity> {
  if (!affinity.value?.movesWhen) return affinity;
  const steadier = inPolicy(
    `sessionAffinity to type: ${STRONG_COOKIE} with a cookie.name`,
    'GCPTrafficDistributionPolicy',
  );
  return fact({ ...affinity.value, steadier }, affinity.at);
}

/** Unlike an Ingress, a Gateway never looks at the readiness probe. */
function healthCheckOf(policy: Field | undefined, appProtocol: string | undefined): Fact<HealthCheck> {
  if (!policy?.get('config').exists) return fact(httpCheck(appProtocol));
  const request = requestOf(policy);
  if (request.get('portName').exists) return UNKNOWN;
  const type = String(request.path.at(-1)).replace('HealthCheck', '').toUpperCase();
  const serving = request.get('portSpecification').string === 'USE_SERVING_PORT';
  const port = (serving ? undefined : request.get('port').number) ?? 'serving';
  const at = request.exists ? request : policy.get('config');
  if (type === 'TCP' || type === 'GRPC') return fact({ protocol: type, port }, at);
  return fact({ ...httpCheck(type, request.get('requestPath').string, port), host: request.get('host').string }, at);
}
