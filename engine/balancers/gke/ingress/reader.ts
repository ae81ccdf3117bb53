import { type Backend, serviceType } from '../../../model/backend';
import type { CertificateSource } from '../../../model/certificate';
import type { Surroundings } from '../../../model/cluster';
import { isGenerated } from '../../../model/declared';
import type { Features } from '../../../model/features';
import { INGRESS_CLASS_ANNOTATION, ingressClassOf, ingressOutlines } from '../../../model/ingress-routes';
import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { AppProtocol } from '../../../model/protocol';
import { type Advice, type Fact, fact, type HealthCheck, type TrafficPath, UNKNOWN } from '../../../model/traffic-path';
import type { BalancerReader, Claim } from '../../../model/reader';
import { type HopFacts, routeOf } from '../../../model/route';
import { commaList } from '../../shared/annotations';
import { probedHost } from '../../shared/health-check';
import {
  GKE_GROUP,
  GOOGLE_RELEASE,
  type GoogleBalancer,
  httpCheck,
  isTlsProtocol,
  readAffinity,
  readSource,
  readTimeout,
} from '../facts';
import { asksForPodBackends, hasGkeAnnotation, NEG, NEG_KEYS, POD_BACKENDS } from '../annotations';
import { autopilotLimits } from '../autopilot';
import { GKE_INGRESS, healthPortMoved, spotPods } from '../rules';
import { backendAccess, unescapeHeader } from '../features';
import {
  COOKIE_ADVICE,
  DRAIN_ADVICE,
  GKE_INGRESS_ANNOTATIONS,
  HEALTH_ADVICE,
  TIMEOUT_ADVICE,
  TLS_ADVICE,
} from './annotations';
import { backendConfigAnnotation, inferredProbe, portKeysOf, protocolOf, settingsOf, whyProbeIgnored } from './backend';
import { BACKEND_RULES } from './backend-rules';
import { CERTIFICATE_RULES } from './certificate-rules';
import { CHANGE_RULES } from './changes';
import { balancerOf, CLASSES, classNameOf, EXTERNAL_CLASS, Key } from './facts';
import { listenersOf, staticIpOf } from './frontend';
import { FRONTEND_RULES } from './frontend-rules';
import { forgottenBy, REFERENCE_RULES } from './reference-rules';
import { ROUTE_RULES } from './route-rules';

const ADVICE: Advice = {
  stickiness: `${COOKIE_ADVICE} The Service also needs ${NEG}: '${POD_BACKENDS}'.`,
  timeout: TIMEOUT_ADVICE,
  healthCheck: HEALTH_ADVICE,
  backendTls: TLS_ADVICE,
  http2: `Set this port to "HTTP2" in the Service's ${Key.APP_PROTOCOLS} annotation; the pod must then serve TLS.`,
  backendPlain: `Set this port to "HTTP" in the Service's ${Key.APP_PROTOCOLS} annotation.`,
  podTargets: `Annotate the Service with ${NEG}: '${POD_BACKENDS}'.`,
  drain: DRAIN_ADVICE,
};
const WITH_POD_BACKENDS: Advice = { ...ADVICE, stickiness: COOKIE_ADVICE };

export const gkeIngressReader: BalancerReader = {
  name: GKE_INGRESS,
  impliedClass: EXTERNAL_CLASS,
  platformOf: (manifest) => (showsGke(manifest) ? 'gke' : undefined),
  claim,
  loadBalancerOf: (ingress) => ingress,
  read(entry, { index }) {
    const [balancer, listeners] = [balancerOf(entry), listenersOf(index, entry)];
    return ingressOutlines(index, entry).map((outline) => {
      const certificate = googleCertificate(entry) ?? outline.certificate;
      const features = featuresOf(index, outline.hops[0].backend);
      const advice = outline.hops[0].backend.service?.annotation(NEG).text?.includes('true')
        ? WITH_POD_BACKENDS
        : ADVICE;
      const facts = { listeners, certificate, features, namedAddress: staticIpOf(entry), advice };
      return routeOf(outline, { ...facts, pathSyntax: 'own' }, ({ backend }) => readBackend(index, balancer, backend));
    });
  },
  whyProbeIgnored,
  annotations: [GKE_INGRESS_ANNOTATIONS],
  rules: [
    ...FRONTEND_RULES,
    ...CERTIFICATE_RULES,
    ...ROUTE_RULES,
    ...BACKEND_RULES,
    ...REFERENCE_RULES,
    spotPods,
    autopilotLimits,
  ],
  changeRules: [...CHANGE_RULES, healthPortMoved],
};

function showsGke(manifest: Manifest): boolean {
  if (manifest.kind === 'Ingress') return CLASSES.has(classNameOf(manifest)) || hasOwnAnnotation(manifest);
  if (manifest.kind === 'Service') return hasGkeAnnotation(manifest);
  return manifest.group === GKE_GROUP || manifest.group === 'cloud.google.com';
}

function hasOwnAnnotation(ingress: Manifest): boolean {
  return hasGkeAnnotation(ingress) || staticIpOf(ingress).exists;
}

function claim(entry: Manifest, { index, platform }: Surroundings): Claim | undefined {
  if (entry.kind !== 'Ingress') return undefined;
  if (CLASSES.has(entry.annotation(INGRESS_CLASS_ANNOTATION).text)) return 'stated';
  const { name, controller } = ingressClassOf(index, entry);
  // The controller ignores a class in the field, but it is the one that was meant, and a rule says so.
  if (name !== undefined) return CLASSES.has(name) && /gce|gke|^$/.test(controller ?? '') ? 'stated' : undefined;
  if (hasOwnAnnotation(entry)) return 'inferred';
  // Another controller's annotations suggest that it is the default class, in a part of the cluster that we do not see.
  const foreign = entry.get('metadata', 'annotations').keys.some((key) => /\.ingress\.kubernetes\.io\//.test(key));
  const suggested = platform ? platform === 'gke' : entry.annotation(Key.ALLOW_HTTP).exists;
  return suggested && !foreign ? 'inferred' : undefined;
}

function googleCertificate(ingress: Manifest): Fact<CertificateSource> | undefined {
  const [managed, shared] = [ingress.annotation(Key.MANAGED_CERTIFICATES), ingress.annotation(Key.PRE_SHARED)];
  if (managed.text) return fact({ kind: 'googleManaged' }, managed);
  return shared.text ? fact({ kind: 'googlePreShared', names: commaList(shared) }, shared) : undefined;
}

function featuresOf(index: ManifestIndex, backend: Backend): Features {
  const { known, spec } = settingsOf(index, backend);
  const named = backend.service && backendConfigAnnotation(backend.service);
  if (!known && named) return { unseen: [named] };
  const at = spec?.get('customResponseHeaders', 'headers');
  const headers = (at?.strings ?? []).map((line) => {
    const [name, ...value] = line.split(':');
    return [name.trim(), unescapeHeader(value.join(':').trim())] as const;
  });
  return {
    ...backendAccess(spec?.get('iap'), spec?.get('securityPolicy', 'name')),
    ...(headers.length && { responseHeaders: fact(Object.fromEntries(headers), at) }),
  };
}

function readBackend(index: ManifestIndex, balancer: GoogleBalancer, backend: Backend): HopFacts {
  const { service, servicePort } = backend;
  const { known: isReadable, spec } = settingsOf(index, backend);
  // A BackendConfig that the Service forgot to name is the one fault; the defaults that follow are not more.
  const known =
    isReadable && !(service && !backendConfigAnnotation(service) && forgottenBy(index, 'BackendConfig', service));
  const target = service ? targetOf(service) : UNKNOWN;
  const affinity = spec?.get('sessionAffinity');
  const throughNodes = service && target.value !== 'pod' && serviceType(service) !== 'ClusterIP';
  const http2 = servicePort && protocolOf(servicePort) === 'HTTP2' && portKeysOf(servicePort.manifest).protocol.at;
  return {
    protocol: http2 ? fact(AppProtocol.HTTP2, http2) : fact(AppProtocol.HTTP),
    target,
    upgrades: fact(true),
    source: readSource(balancer),
    backendProtocol: servicePort ? readProtocol(servicePort) : UNKNOWN,
    affinity: known
      ? readAffinity(balancer, affinity?.get('affinityType'), affinity?.get('affinityCookieTtlSec').number)
      : UNKNOWN,
    timeout: known ? readTimeout(balancer, spec?.get('timeoutSec')) : UNKNOWN,
    healthCheck: known ? readHealthCheck(backend, spec?.get('healthCheck')) : UNKNOWN,
    release: {
      ...GOOGLE_RELEASE,
      ...(known && { drain: spec?.get('connectionDraining', 'drainingTimeoutSec').number ?? 0 }),
      ...(throughNodes && { pinsConnections: true }),
    },
  };
}

/**
 * GKE adds a missing annotation on some clusters and not on others, and no manifest shows which. A ClusterIP
 * Service works only where it does.
 */
function targetOf(service: Manifest): TrafficPath['target'] {
  const neg = service.annotation(NEG);
  if (asksForPodBackends(service) || (!neg.exists && serviceType(service) === 'ClusterIP')) return fact('pod', neg);
  return neg.text === undefined || NEG_KEYS[NEG].value?.(neg.text) ? UNKNOWN : fact('node', neg);
}

function readProtocol(servicePort: Field): TrafficPath['backendProtocol'] {
  const { at, stray } = portKeysOf(servicePort.manifest).protocol;
  if (isTlsProtocol(protocolOf(servicePort))) return fact('tls', at);
  return stray.length ? UNKNOWN : fact('plain', at);
}

/** The BackendConfig wins field by field over the readiness probe, and that over the defaults. */
function readHealthCheck(backend: Backend, written: Field | undefined): Fact<HealthCheck> {
  const probed = inferredProbe(backend)?.get('httpGet', 'path');
  const path = written?.get('requestPath').string ?? probed?.string;
  if (path === undefined && !backend.targets.length) return UNKNOWN;
  const protocol = written?.get('type').string ?? (backend.servicePort && protocolOf(backend.servicePort));
  // GKE copies the header only from a pod that exists already, and the constructs make the pods and the Ingress at once.
  const host = backend.service && isGenerated(backend.service) ? undefined : probedHost(inferredProbe(backend));
  return fact({ ...httpCheck(protocol, path, written?.get('port').number), host }, written?.exists ? written : probed);
}
