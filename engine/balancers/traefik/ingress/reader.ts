import { type Backend, serviceType } from '../../../model/backend';
import { ingressOutlines } from '../../../model/ingress-routes';
import type { Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { type Advice, type Affinity, type Fact, fact, type TrafficPath, UNKNOWN } from '../../../model/traffic-path';
import type { BalancerReader } from '../../../model/reader';
import { type HopFacts, type Match, type Outline, type ReadRoute, routeOf } from '../../../model/route';
import { parseBoolean, parseInteger } from '../../shared/annotations';
import { claimProxyIngress } from '../../shared/proxy';
import {
  enabledSection,
  TRAEFIK_PREFIX,
  TRAEFIK_TIMEOUT_ADVICE,
  traefikAnnotation,
  traefikCookie,
  traefikFacts,
  traefikHasFlag,
  traefikProtocol,
} from '../facts';
import { middlewareFeatures, toHttps } from '../middleware-reader';
import { FEATURE_RULES } from '../rules';
import { STICKY, TRAEFIK_ANNOTATIONS } from './annotations';
import { CHANGE_RULES } from './changes';
import { DEFAULT_CLASS, Key, NAME } from './facts';
import { referredTo } from './references';
import { annotatedMiddlewares, listenersOf, routerOf } from './routers';
import { RULES } from './rules';

const SIGNS = { controller: /^traefik\.io\//, className: DEFAULT_CLASS, prefix: TRAEFIK_PREFIX };

const ADVICE: Advice = {
  stickiness: STICKY,
  timeout: TRAEFIK_TIMEOUT_ADVICE,
  backendTls: `Annotate the Service with ${TRAEFIK_PREFIX}${Key.SCHEME}: https, and name a ServersTransport that accepts the pod's certificate in ${Key.TRANSPORT}.`,
  backendPlain: `Use Service port 80 named http, or annotate the Service with ${TRAEFIK_PREFIX}${Key.SCHEME}: http. Traefik speaks TLS to port 443 and to a port whose name starts with https.`,
  http2: `Annotate the Service with ${TRAEFIK_PREFIX}${Key.SCHEME}: h2c. It counts for all ports, so HTTP/1.1 ports need another Service.`,
  http1: `Give this port a Service of its own, with no ${TRAEFIK_PREFIX}${Key.SCHEME}.`,
  podTargets: `Remove the annotations ${TRAEFIK_PREFIX}${Key.NATIVE_LB} and ${Key.NODE_PORT_LB} from the Service.`,
};

export const traefikIngressReader: BalancerReader = {
  name: NAME,
  keptIds: { grpcOverHttp1: 'traefik-grpc-over-http1', allowListAddress: 'traefik-allow-list-address' },
  claim: (entry, surroundings) => claimProxyIngress(entry, surroundings, SIGNS),
  read: (ingress, { index }) => ingressOutlines(index, ingress).map((outline) => readRoute(index, outline)),
  annotations: [TRAEFIK_ANNOTATIONS],
  rules: [...RULES, ...FEATURE_RULES],
  changeRules: CHANGE_RULES,
};

function readRoute(index: ManifestIndex, outline: Outline): ReadRoute {
  const { entry, hosts, hops } = outline;
  const router = routerOf(index, entry);
  const all = listenersOf(index, hops[0], router);
  const redirects = !router.https && router.http === 'redirects';
  const listeners = all.length ? all : [{ protocol: 'HTTP', redirects } as const];
  const match = matchOf(index, outline);
  const pathSyntax = match.pathType === 'regex' ? undefined : ('plain' as const);
  const facts = { match, listeners, pathSyntax, repeats: !all.length, advice: ADVICE };
  const { service } = hops[0].backend;
  const used = [
    ...annotatedMiddlewares(index, entry),
    ...(service ? annotatedMiddlewares(index, service, Key.SERVICE_MIDDLEWARES) : []),
  ];
  const features = redirects ? toHttps(index, used) : middlewareFeatures(index, used, { hosts, match });
  const served = features.redirect ? { ...outline, hops: [] } : outline;
  return routeOf(served, { ...facts, features }, ({ backend }) => hopFacts(index, backend));
}

const strictPrefixes = traefikHasFlag(/^--providers\.kubernetesingress\.strictprefixmatching(=true)?$/m);

/** A path of the type ImplementationSpecific is a prefix by character, unless an annotation names another matcher. */
function matchOf(index: ManifestIndex, { entry, match }: Outline): Match {
  const priority = parseInteger(traefikAnnotation(entry, 'router.priority').text);
  const matcher = traefikAnnotation(entry, 'router.pathmatcher').text;
  const prefix = strictPrefixes(index) ? 'prefix' : 'starts-with';
  const own = matcher === 'PathRegexp' ? 'regex' : matcher === 'Path' ? 'exact' : prefix;
  return { ...match, ...(match.pathType === 'own' && { pathType: own }), ...(priority && { priority }) };
}

/** All that happens behind the router is set on the Service. */
function hopFacts(index: ManifestIndex, backend: Backend): HopFacts {
  const { service } = backend;
  if (!service) {
    return {
      ...traefikFacts({ target: fact('pod'), affinity: UNKNOWN }, null),
      ...traefikProtocol(undefined, backend),
    };
  }
  const reference = traefikAnnotation(service, Key.TRANSPORT).text;
  const transport = reference ? (referredTo(index, 'ServersTransport', reference) ?? null) : undefined;
  return {
    ...traefikFacts({ target: targetOf(service), affinity: affinityOf(service) }, transport),
    ...traefikProtocol(traefikAnnotation(service, Key.SCHEME), backend),
  };
}

function targetOf(service: Manifest): TrafficPath['target'] {
  const [nodes, native] = [traefikAnnotation(service, Key.NODE_PORT_LB), traefikAnnotation(service, Key.NATIVE_LB)];
  if (parseBoolean(nodes.text) && serviceType(service) === 'NodePort') return fact('node', nodes);
  return parseBoolean(native.text) ? fact('service', native) : fact('pod');
}

function affinityOf(service: Manifest): Fact<Affinity> {
  const at = enabledSection(service, Key.COOKIE);
  if (!at) return fact({ kind: 'none' });
  return traefikCookie(at, (option) => traefikAnnotation(service, `${Key.COOKIE}.${option.toLowerCase()}`));
}
