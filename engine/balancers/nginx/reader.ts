import type { Surroundings } from '../../model/cluster';
import { memoize } from '../../model/collections';
import { ingressClassOf, ingressOutlines } from '../../model/ingress-routes';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { AppProtocol } from '../../model/protocol';
import { type Advice, type Affinity, type Fact, fact, type Listener, UNKNOWN } from '../../model/traffic-path';
import type { BalancerReader, Claim } from '../../model/reader';
import { type HopFacts, type Link, type Outline, type ReadRoute, type RouteFacts, routeOf } from '../../model/route';
import { parseBoolean, parseInteger } from '../shared/annotations';
import { hasAnnotationUnder } from '../shared/ingress';
import { claimProxyIngress, rehashed, webListeners } from '../shared/proxy';
import { UNKNOWN_HOP } from '../shared/unknown';
import { NGINX_ANNOTATIONS } from './annotations';
import { choicesOf, counterpartOf, isCanary, shareOf } from './canaries';
import { CANARY_RULES } from './canary-rules';
import { DEFAULT_CLASS, DEFAULT_TIMEOUT, LITERAL_PATH, NAME, PREFIX, releaseOf, STICKY } from './facts';
import { featuresOf, wwwRedirects } from './feature-reader';
import { hostsOf, isPatternHost, pathOf } from './paths';
import { RULES } from './rules';
import { isOn, isServedByTraefik, type Setting, settingFor } from './settings';
import { inEffect, nginxContests } from './precedence';
import { refusesGrpcClients } from './http2';
import { annotationUnmet } from './unmet';

const SIGNS = { controller: /ingress-nginx|azure\.com\/nginx/, className: DEFAULT_CLASS, prefix: PREFIX };

const ADVICE: Advice = {
  stickiness: STICKY,
  pinVersion: `Set ${PREFIX}affinity: cookie on the main Ingress, and no ${PREFIX}affinity-canary-behavior: legacy on the canary.`,
  timeout: `Annotate the Ingress with ${PREFIX}proxy-read-timeout and ${PREFIX}proxy-send-timeout, in seconds with no unit, such as "3600".`,
  webSockets: `Remove ${PREFIX}proxy-http-version and ${PREFIX}connection-proxy-header from the Ingress.`,
  backendTls: `Annotate the Ingress with ${PREFIX}backend-protocol: HTTPS.`,
  backendPlain: `Remove ${PREFIX}backend-protocol from the Ingress, or set it to HTTP.`,
  http2: `Set ${PREFIX}backend-protocol: GRPC (GRPCS if the pod speaks TLS), on an Ingress that has only the gRPC paths.`,
  http1: `Move this path to an Ingress that has no ${PREFIX}backend-protocol: GRPC.`,
  podTargets: `Remove ${PREFIX}service-upstream from the Ingress.`,
};

const BALANCED = {
  movesWhen: 'whenever a pod is added',
  steadier: `Set ${PREFIX}affinity-mode: persistent.`,
  steadierIsFree: true,
};

export const nginxIngressReader: BalancerReader = {
  name: NAME,
  claim,
  read(ingress, { index }) {
    const routes = ingressOutlines(index, ingress).flatMap((outline) => routesOf(index, outline));
    return [...routes, ...wwwRedirects(index, routes)];
  },
  contests: nginxContests,
  otherTimeouts: ({ entry, timeout }) =>
    (timeout.at ? [] : ['proxy-send-timeout', 'proxy-connect-timeout']).flatMap((key) => {
      const at = entry.annotation(PREFIX + key);
      const seconds = parseInteger(at.text);
      return seconds ? [{ seconds, at }] : [];
    }),
  keptIds: { grpcOverHttp1: 'nginx-grpc-over-http1', allowListAddress: 'nginx-allow-list-address' },
  annotations: [NGINX_ANNOTATIONS],
  rules: [...RULES, ...CANARY_RULES, annotationUnmet],
  refusesHttp2: refusesGrpcClients,
  changeRules: [],
};

/** F5's controller is installed with the class `nginx` too; only an IngressClass or the annotations tell them apart. */
function claim(entry: Manifest, surroundings: Surroundings): Claim | undefined {
  const found = claimProxyIngress(entry, surroundings, SIGNS);
  if (!found || ingressClassOf(surroundings.index, entry).controller) return found;
  if (!hasAnnotationUnder(entry, 'nginx.org/') && !hasAnnotationUnder(entry, 'nginx.com/')) return found;
  return hasAnnotationUnder(entry, PREFIX) ? 'inferred' : undefined;
}

/** A canary is a second hop of its main route, and a route of its own for the clients that choose it. */
function routesOf(index: ManifestIndex, outline: Outline): ReadRoute[] {
  const other = counterpartOf(index, outline);
  const read = (shape: Outline, main: Outline): ReadRoute => {
    const { match, rewrite } = pathOf(index, main);
    const features = featuresOf(index, main, rewrite);
    const facts = { ...routeFacts(index, main), match: { ...match, conditions: shape.match.conditions }, features };
    const route = routeOf(shape, facts, (link) => hopFacts(index, link, main.entry));
    const hops = features.redirect ? [] : route.hops.map((hop) => ({ ...hop, path: match.path }));
    return { ...route, hosts: hostsOf(main), hops };
  };
  if (!isCanary(outline.entry)) {
    const share = other ? shareOf(other.entry) : 0;
    const hops = other && [
      { ...outline.hops[0], share: 1 - share },
      { ...other.hops[0], share },
    ];
    return [read(hops ? { ...outline, hops, pinsVersion: pinsVersion(outline.entry, other.entry) } : outline, outline)];
  }
  // Its main Ingress is outside the input, and with it most of the settings.
  if (!other) return [routeOf(outline, { acceptsTargetPort: true, advice: ADVICE }, () => UNKNOWN_HOP)];
  return choicesOf(outline.entry).map((choice) =>
    read({ ...outline, match: { ...outline.match, conditions: [choice] } }, other),
  );
}

/** The affinity cookie names the backend as well as the pod. A hash does not: the weight is drawn first. */
function pinsVersion(main: Manifest, canary: Manifest): Fact<boolean> {
  const at = main.annotation(`${PREFIX}affinity`);
  return fact(
    [at, settingFor(canary, main)('affinity')].every(({ text }) => text?.trim() === 'cookie'),
    at,
  );
}

function routeFacts(index: ManifestIndex, outline: Outline): RouteFacts {
  const passthrough = isOn(settingFor(outline.entry), 'ssl-passthrough');
  return {
    listeners: passthrough ? [{ port: 443, protocol: 'TCP', redirects: false }] : listenersOf(index, outline),
    certificate: outline.certificate,
    acceptsTargetPort: true,
    pathSyntax: isPatternHost(index, outline) ? undefined : 'plain',
    advice: ADVICE,
  };
}

function hopFacts(index: ManifestIndex, link: Link, main: Manifest): HopFacts {
  const setting = inEffect(index, main, settingFor(link.entry, main), link);
  const onTraefik = isServedByTraefik(index, main);
  const passthrough = isOn(setting, 'ssl-passthrough') ? setting('ssl-passthrough') : undefined;
  const via = ['service-upstream', 'ssl-passthrough'].find((key) => isOn(setting, key));
  const affinity = affinityOf(setting, link, onTraefik);
  const read = setting('proxy-read-timeout');
  // The send timeout strikes only when the pod stops reading. Beside the other, it asks for nothing more.
  if (read.exists) setting('proxy-send-timeout');
  const release = releaseOf(onTraefik && !via && affinity.value?.kind === 'cookie');
  return {
    ...(passthrough
      ? { protocol: fact(AppProtocol.TCP, passthrough), backendProtocol: fact('passthrough', passthrough) }
      : protocolOf(setting)),
    target: via ? fact('service', setting(via)) : fact('pod'),
    affinity,
    timeout: passthrough ? UNKNOWN : fact({ seconds: parseInteger(read.text) ?? DEFAULT_TIMEOUT, kind: 'idle' }, read),
    upgrades: upgradesOf(setting),
    healthCheck: fact(null),
    release: via ? { ...release, pinsConnections: true } : release,
  };
}

/** The controller makes one server of all Ingresses for a host, so a certificate in any of them serves them all. */
const hostsWithTls = memoize((index: ManifestIndex) => {
  const entries = index.ofKind('Ingress').flatMap((ingress) => ingress.get('spec', 'tls').items);
  return new Set(entries.flatMap((tls) => tls.get('hosts').strings));
});

function listenersOf(index: ManifestIndex, { entry, hosts }: Outline): Listener[] {
  const setting = inEffect(index, entry, settingFor(entry));
  const own = entry.get('spec', 'tls').items.length > 0;
  const tls = own || hosts.some((host) => hostsWithTls(index).has(host));
  // A forced redirect with no certificate means that a balancer in front ends TLS.
  if (isOn(setting, 'force-ssl-redirect')) return webListeners('redirects');
  if (!tls) return webListeners('only');
  return webListeners(isOn(setting, 'ssl-redirect') === false ? 'serves' : 'redirects');
}

function protocolOf(setting: Setting): Pick<HopFacts, 'protocol' | 'backendProtocol'> {
  const at = setting('backend-protocol');
  const name = at.text?.trim().toUpperCase() ?? 'HTTP';
  const protocol = name === 'FCGI' ? UNKNOWN : fact(name.startsWith('GRPC') ? AppProtocol.GRPC : AppProtocol.HTTP, at);
  if (name === 'AUTO_HTTP') return { protocol, backendProtocol: UNKNOWN };
  return { protocol, backendProtocol: fact(name === 'HTTPS' || name === 'GRPCS' ? 'tls' : 'plain', at) };
}

function affinityOf(setting: Setting, { path }: Link, onTraefik: boolean): Fact<Affinity> {
  const at = setting('affinity');
  if (at.text?.trim() !== 'cookie') return hashOf(setting('upstream-hash-by'));
  const option = (name: string): string | undefined => setting(`session-cookie-${name}`).text;
  const matched = onTraefik ? '/' : path?.match(LITERAL_PATH)?.[0];
  const cookie = {
    name: option('name') ?? 'INGRESSCOOKIE',
    path: option('path') ?? matched,
    // Left unset, it follows the scheme of the request.
    secure: parseBoolean(option('secure')) || undefined,
    sameSite: option('samesite')?.toLowerCase(),
    ttlSeconds: parseInteger(option('max-age') ?? option('expires')),
  };
  const persistent = setting('affinity-mode').text?.trim() === 'persistent' || onTraefik;
  return fact({ kind: 'cookie', cookie, ...(!persistent && BALANCED) }, at);
}

function hashOf(at: Field): Fact<Affinity> {
  if (!at.text) return fact({ kind: 'none' });
  if (!/remote_addr|forwarded_for|real_ip|client_ip/.test(at.text)) return UNKNOWN;
  return fact({ kind: 'client-ip', ...rehashed(STICKY) }, at);
}

/** An upgrade needs HTTP/1.1 and the `Connection: upgrade` header that the controller sends by default. */
function upgradesOf(setting: Setting): Fact<boolean> {
  const [version, header] = [setting('proxy-http-version'), setting('connection-proxy-header')];
  if (version.text === '1.0') return fact(false, version);
  return /^(close|keep-alive)$/.test(header.text ?? '') ? fact(false, header) : fact(true);
}
