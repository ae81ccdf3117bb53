import { compareText } from '../../../model/collections';
import { refuse } from '../../../model/errors';
import { type EntranceIntent, PlainHttp, type RouteIntent } from '../../../model/intent';
import { quote } from '../../../model/text';
import type { Abilities } from '../../abilities';
import { certManagerObjects, usableCertificate } from '../../shared/certificates';
import { checkFor, statedHealthPath } from '../../shared/health-check';
import { routedPort, writeIngress } from '../../shared/ingress';
import { IN_SECRETS, neededTimeout, prefixed } from '../../shared/proxy';
import type { Annotations, BalancerWriter, Emitted } from '../../writer';
import { CLASS_NAME, COMMON_COOKIE, NAME, PREFIX, RELEASE, USUAL_TIMEOUT } from './facts';

interface Options {
  readonly internal?: boolean;
  readonly ingressClassName?: string;
  readonly sourceCidrs?: readonly string[];
  readonly annotations?: Annotations;
}

const PROXIES = 'or use EnvoyGateway or TraefikIngress';
const IN_WAF = `Set it in a WAF policy, and name that in the annotation ${PREFIX}waf-policy-for-path, ${PROXIES}.`;
const NO_HTTP2 = `${NAME} speaks only HTTP/1.1 to a pod. Use ServiceLoadBalancer or EnvoyGateway.`;

const ABILITIES: Abilities = {
  ...{ rewritePrefix: true, certificates: true, service: true },
  allowCidrs: `${NAME} has no allow list on an Ingress. ${IN_WAF}`,
  maxBodySize: `${NAME} has no limit on a body on an Ingress. ${IN_WAF}`,
  auth: `${NAME} has no login. Leave it to the app, ${PROXIES}.`,
  cors: `${NAME} passes a preflight on. Leave it to the app, ${PROXIES}.`,
  responseHeaders: `${NAME} sets headers only in a rewrite rule set. Name one in the annotation ${PREFIX}rewrite-rule-set, or set them in the app.`,
  redirectFrom: `${NAME} redirects only from HTTP to HTTPS. Add the hosts to hosts and redirect in the app, ${PROXIES}.`,
  HTTP2: NO_HTTP2,
  GRPC: NO_HTTP2,
  TCP: `${NAME} speaks only HTTP. Use ServiceLoadBalancer.`,
  namespaces: `an Ingress reads only the Secrets of its own namespace. Give each app its own ${NAME}; they all share one gateway.`,
};

/** Unready pods are in the gateway's pool too, so its own probe must be quick. */
const PROBE_SECONDS = 5;

export function appGatewayWriter(options: Options): BalancerWriter {
  const bringsCertificate = Boolean(options.annotations?.[`${PREFIX}appgw-ssl-certificate`]);
  return {
    strongestStickiness: 'cookie',
    perService: false,
    abilities: ABILITIES,
    bringsCertificate,
    release: () => RELEASE,
    route: (entrance, route, drain) => ({
      service: { type: 'ClusterIP', ports: [routedPort(route)], annotations: statedHealthPath(route) },
      objects: ingresses(options, entrance, route, drain),
    }),
    entrance(entrance, routes) {
      if (bringsCertificate) assertOnlyGatewayCertificate(entrance);
      usableCertificate(NAME, entrance, IN_SECRETS);
      assertNoneShadowed(routes);
      return certManagerObjects(entrance);
    },
    sources: () => options.sourceCidrs?.map((cidr) => ({ ipBlock: { cidr } })),
  };
}

/** An annotation covers all backends of an Ingress, so each app has its own. To serve both HTTP and HTTPS takes two. */
function ingresses(options: Options, entrance: EntranceIntent, route: RouteIntent, drain: number): Emitted[] {
  const annotations = prefixed(PREFIX, {
    'use-private-ip': options.internal ? 'true' : undefined,
    'ssl-redirect': entrance.plainHttp === PlainHttp.REDIRECT ? 'true' : undefined,
    'backend-protocol': backendProtocol(options, route),
    'backend-path-prefix': pathPrefix(route),
    'request-timeout': String(Math.max(USUAL_TIMEOUT, neededTimeout(route))),
    'connection-draining': 'true',
    'connection-draining-timeout': String(drain),
    ...cookie(route),
    ...probe(route),
  });
  const common = { className: options.ingressClassName ?? CLASS_NAME, annotations, hosts: route.hosts };
  const own = writeIngress(entrance, [route], { ...common, name: route.name });
  if (!entrance.certificate || entrance.plainHttp !== PlainHttp.SERVE) return [own];
  return [own, writeIngress(entrance, [route], { ...common, name: `${route.name}-http`, plain: true })];
}

/** It is always stated, since the controller would otherwise guess from port numbers, for the probe and the traffic apart. */
function backendProtocol({ annotations }: Options, { tlsPort }: RouteIntent): string {
  if (tlsPort && !annotations?.[`${PREFIX}backend-hostname`]) {
    const wayOut = `Set the annotation ${PREFIX}backend-hostname on the balancer, and for a private CA ${PREFIX}appgw-trusted-root-certificate; or remove tlsPort.`;
    refuse('tlsPort', `${NAME} verifies the pod's certificate, and is not told its name. ${wayOut}`);
  }
  return tlsPort ? 'https' : 'http';
}

/** The gateway joins the new prefix to the rest of the path without the slash between them. */
function pathPrefix({ features }: RouteIntent): string | undefined {
  const to = features?.rewritePrefix;
  if (to !== undefined && !to.endsWith('/')) {
    refuse('rewritePrefix', `${NAME} needs a prefix that ends in a slash. Use ${quote(`${to}/`)}.`);
  }
  return to;
}

function cookie({ stickiness: { kind, cookieName, ttlSeconds } }: RouteIntent): Annotations {
  if (kind === 'none') return {};
  if (kind === 'client-ip') {
    refuse('stickiness', `${NAME} is sticky by cookie only. Use Stickiness.cookie(), or ServiceLoadBalancer.`);
  }
  if (ttlSeconds !== undefined || (cookieName ?? COMMON_COOKIE) !== COMMON_COOKIE) {
    const reason = `${NAME} names its cookie itself, and keeps it for the browser's session.`;
    refuse('stickiness', `${reason} Use Stickiness.cookie() with no name and no ttl.`);
  }
  return { 'cookie-based-affinity': 'true', 'cookie-based-affinity-distinct-name': cookieName ? undefined : 'true' };
}

/** The probe speaks the protocol of the traffic. With TLS to the pod, it asks the readiness path on the TLS port. */
function probe(route: RouteIntent): Annotations {
  const check = checkFor(route);
  // Someone else's pods keep their own probe, which the controller copies.
  if (route.service?.foreign) return { 'health-probe-path': route.healthPath === '/' ? undefined : route.healthPath };
  const isOwnPort = check.port !== route.port && check.port !== route.tlsPort;
  const isSecure = check.protocol === 'HTTPS';
  if (route.tlsPort ? isOwnPort && !isSecure : isSecure) {
    const wanted = route.tlsPort ? 'HTTPS' : 'plain HTTP';
    const reason = `${NAME} probes a pod in the protocol of its traffic, which is ${wanted}.`;
    refuse('readiness', `${reason} Use a readiness probe on the app's own port.`);
  }
  return {
    'health-probe-path': check.path,
    'health-probe-port': String(route.tlsPort && !isSecure ? route.tlsPort : check.port),
    'health-probe-hostname': check.host,
    'health-probe-interval': String(PROBE_SECONDS),
    'health-probe-timeout': String(PROBE_SECONDS),
  };
}

function assertOnlyGatewayCertificate({ certificate, plainHttp }: EntranceIntent): void {
  const named = `the annotation ${PREFIX}appgw-ssl-certificate names a certificate`;
  if (certificate) refuse('certificate', `${named} too. Leave one out, or set certificate to Certificate.none().`);
  if (plainHttp === PlainHttp.SERVE) {
    refuse('plainHttp', `${named}, with which port 80 can only redirect. Use PlainHttp.REDIRECT or PlainHttp.OFF.`);
  }
}

/** The gateway takes the first match. Its Ingresses go by name, and its listeners in no order that can be relied on. */
function assertNoneShadowed(routes: readonly RouteIntent[]): void {
  const hosts = new Set(routes.flatMap((route) => route.hosts));
  const earlier = new Map<string, string>();
  for (const route of routes.toSorted((a, b) => compareText(a.name, b.name))) {
    const places = (route.hosts.length ? route.hosts : ['']).flatMap((host) =>
      route.paths.map((path) => ({ host, path })),
    );
    for (const { host, path } of places) {
      const wildcard = host.replace(/^[^.]+/, '*');
      if (routes.length > 1 && wildcard !== host && hosts.has(wildcard) && !route.hosts.includes(wildcard)) {
        refuse('hosts', `${NAME} may send ${host} to the app that has ${wildcard}. Give that app its hosts by name.`);
      }
      const starts = Array.from({ length: path.length - 1 }, (_, i) => path.slice(0, i + 2));
      const start = starts.find((each) => earlier.has(host + each));
      if (!start) continue;
      const other = earlier.get(host + start);
      const reason = `${NAME} tries apps in the order of their names, so ${quote(start)} of ${other} would take ${quote(path)} from ${route.name}.`;
      refuse('paths', `${reason} Give ${route.name} a name that sorts before ${other}, or another path.`);
    }
    for (const { host, path } of places) earlier.set(host + path, route.name);
  }
}
