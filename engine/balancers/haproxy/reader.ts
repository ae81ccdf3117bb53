import { firstAnnotation } from '../../model/declared';
import type { Features } from '../../model/features';
import { ingressClassOf, ingressOutlines } from '../../model/ingress-routes';
import type { Field, Manifest } from '../../model/manifest';
import { type Rule, Severity } from '../../model/rule';
import { type Advice, type Affinity, type Fact, fact, type Listener, UNKNOWN } from '../../model/traffic-path';
import type { BalancerReader } from '../../model/reader';
import type { AnnotationCatalog } from '../../model/annotation-catalog';
import { agreesToHttp2, AppProtocol } from '../../model/protocol';
import { type HopFacts, type Link, routeOf } from '../../model/route';
import { commaList, parseBoolean, unchecked } from '../shared/annotations';
import { parseDuration } from '../shared/go-duration';
import { hasAnnotationUnder } from '../shared/ingress';
import { claimProxyIngress, rehashed, webListeners } from '../shared/proxy';
import { UNKNOWN_HOP } from '../shared/unknown';
import type { ManifestIndex } from '../../model/manifest-index';
import { serviceOverIngress } from '../../model/precedence';
import { configured } from './controller';

const NAME = 'HaproxyIngress';
const PREFIX = 'haproxy.org/';
const PREFIXES = [PREFIX, 'haproxy.com/', 'ingress.kubernetes.io/'];
const SIGNS = { controller: /^haproxy\.org\//, className: 'haproxy', prefix: PREFIX };
const BOTH = ['Ingress', 'Service'];

const STICKY = `Annotate the Service with ${PREFIX}cookie-persistence, whose value is the cookie's name.`;
const TIMEOUT = `Annotate the Service with ${PREFIX}timeout-server, such as "1h".`;

const ADVICE: Advice = {
  stickiness: STICKY,
  timeout: TIMEOUT,
  backendTls: `Annotate the Service with ${PREFIX}server-ssl: "true".`,
  backendPlain: `Remove ${PREFIX}server-ssl and ${PREFIX}server-ca. For gRPC without TLS, set ${PREFIX}server-proto: h2.`,
  http2: `Annotate the Service with ${PREFIX}server-proto: h2.`,
  http1: `Give this port a Service and an Ingress that have no ${PREFIX}server-proto.`,
};

/** HAProxy reads a bare number as milliseconds. */
function secondsIn(text = ''): number | undefined {
  const days = /^(\d{1,5})d$/.exec(text);
  return days ? Number(days[1]) * 86400 : parseDuration(/^\d+$/.test(text) ? `${text}ms` : text);
}

function catalog(prefix: string): AnnotationCatalog {
  const aTime = (value: string): string | undefined =>
    secondsIn(value) === undefined ? 'a time such as "50s"' : undefined;
  return {
    controller: 'HAProxy',
    prefix,
    on: ['Ingress'],
    complete: false,
    otherwise: 'it logs an error and ignores the value',
    keys: {
      ...unchecked(
        `allow-list auth-realm auth-secret auth-type blacklist cors-allow-credentials cors-allow-headers
        cors-allow-methods cors-allow-origin cors-enable cors-max-age cors-respond-to-options deny-list path-rewrite
        rate-limit-period rate-limit-requests rate-limit-size rate-limit-status-code rate-limit-whitelist request-capture
        request-capture-len request-redirect request-redirect-code request-set-header response-set-header set-host
        src-ip-header ssl-redirect ssl-redirect-code ssl-redirect-port whitelist`,
      ),
      ...unchecked(
        `abortonclose backend-config-snippet check check-http cr-backend forwarded-for load-balance pod-maxconn
        scale-server-slots send-proxy-protocol server-ca server-crt server-proto server-ssl ssl-passthrough
        standalone-backend`,
        { on: BOTH },
      ),
      ...unchecked('check-interval timeout-check timeout-server', { on: BOTH, value: aTime }),
      ...unchecked('cookie-persistence cookie-persistence-no-dynamic route-acl', { on: ['Service'] }),
      ...unchecked(
        `timeout-client timeout-client-fin timeout-connect timeout-http-keep-alive timeout-http-request timeout-queue
        timeout-server-fin timeout-tunnel`,
        { on: ['ConfigMap'] },
      ),
    },
    instead: {
      'nginx.ingress.kubernetes.io/affinity': STICKY,
      'nginx.ingress.kubernetes.io/proxy-read-timeout': TIMEOUT,
    },
  };
}

/** The first of these objects to set a key decides. */
function setting(key: string, ...holders: (Manifest | undefined)[]): Field | undefined {
  const keys = PREFIXES.map((prefix) => prefix + key);
  return holders.map((holder) => holder && firstAnnotation(holder, ...keys)).find(Boolean);
}

function affinityOf({ entry, backend: { service } }: Link): Fact<Affinity> {
  const cookie = setting('cookie-persistence', service) ?? setting('cookie-persistence-no-dynamic', service);
  if (cookie) return fact({ kind: 'cookie', cookie: { name: cookie.text, path: '/' } }, cookie);
  const algorithm = setting('load-balance', service, entry);
  if (algorithm?.text !== 'source') return service ? fact({ kind: 'none' }) : UNKNOWN;
  return fact({ kind: 'client-ip', ...rehashed(STICKY) }, algorithm);
}

function option({ entry, backend }: Link, key: string): Field | undefined {
  return setting(key, backend.service, entry);
}

function listenersOf(link: Link): Listener[] {
  if (parseBoolean(option(link, 'ssl-passthrough')?.text)) return [{ port: 443, protocol: 'TCP', redirects: false }];
  const tls = link.entry.get('spec', 'tls').items.length > 0;
  const redirects = parseBoolean(setting('ssl-redirect', link.entry)?.text) ?? tls;
  return webListeners(redirects ? 'redirects' : tls ? 'serves' : 'only');
}

function hopFacts(index: ManifestIndex, link: Link): HopFacts {
  const [timeout, passthrough, ssl, version] = ['timeout-server', 'ssl-passthrough', 'server-ssl', 'server-proto'].map(
    (key) => option(link, key) ?? configured(index, key),
  );
  const base = { ...UNKNOWN_HOP, affinity: affinityOf(link), upgrades: fact(true) };
  if (parseBoolean(passthrough?.text)) {
    return { ...base, protocol: fact(AppProtocol.TCP, passthrough), backendProtocol: fact('passthrough', passthrough) };
  }
  const tls = parseBoolean(ssl?.text) ? ssl : (option(link, 'server-ca') ?? option(link, 'server-crt'));
  return {
    ...base,
    protocol:
      version?.text === 'h2' || (tls && agreesToHttp2(link.backend))
        ? fact(AppProtocol.HTTP2, version ?? tls)
        : fact(AppProtocol.HTTP, version),
    backendProtocol: fact(tls ? 'tls' : 'plain', tls),
    timeout: fact({ seconds: secondsIn(timeout?.text) ?? 50, kind: 'request' }, timeout),
  };
}

/** Its Secret has a key for each user, and so is no password file. A list may name a file of patterns. */
function accessOf(ingress: Manifest): Features {
  const list = setting('allow-list', ingress) ?? setting('whitelist', ingress);
  const ranges = list ? commaList(list) : [];
  const inFile = ranges.some((range) => range.startsWith('patterns/'));
  const type = setting('auth-type', ingress);
  const name = type && `basic auth from the Secret ${setting('auth-secret', ingress)?.text ?? 'of the ConfigMap'}`;
  return {
    ...(list && inFile && { unseen: [list] }),
    ...(ranges.length && !inFile && { allowCidrs: fact(ranges, list) }),
    ...(name && { auth: [fact({ kind: 'other', name }, type)] }),
  };
}

const redirectPort: Rule = {
  id: 'haproxy-redirect-port',
  severity: Severity.WARNING,
  summary: "HAProxy's redirect to HTTPS goes to port 8443.",
  explanation: '`ssl-redirect-port` defaults to the port in the pod, 8443, and not to the 443 that clients can reach.',
  source: 'https://github.com/haproxytech/kubernetes-ingress/blob/master/documentation/annotations.md',
  check({ cluster, report }) {
    if (cluster.index.ofKind('ConfigMap').some((map) => map.get('data', 'ssl-redirect-port').exists)) return;
    for (const ingress of cluster.ownedBy(NAME)) {
      const at = setting('ssl-redirect', ingress);
      if (!at || !parseBoolean(at.text) || setting('ssl-redirect-port', ingress)) continue;
      const message = "Clients are redirected to port 8443, unless the controller's ConfigMap sets ssl-redirect-port.";
      report({ at, message, fix: `Add ${PREFIX}ssl-redirect-port: "443".` });
    }
  },
};

/** HAProxy Technologies' controller. The community's HAProxy Ingress has the same class, but other annotations. */
export const haproxyIngressReader: BalancerReader = {
  name: NAME,
  claim(entry, surroundings) {
    const community = ['haproxy-ingress.github.io/', 'ingress.kubernetes.io/affinity'];
    const claim = claimProxyIngress(entry, surroundings, SIGNS);
    if (!claim || ingressClassOf(surroundings.index, entry).controller) return claim;
    return community.some((prefix) => hasAnnotationUnder(entry, prefix)) ? undefined : claim;
  },
  read: (ingress, { index }) =>
    ingressOutlines(index, ingress).map((each) =>
      routeOf(each, { listeners: listenersOf(each.hops[0]), features: accessOf(ingress), advice: ADVICE }, (link) =>
        hopFacts(index, link),
      ),
    ),
  contests: (cluster) =>
    serviceOverIngress(
      cluster.pathsOf(NAME),
      ['timeout-server', 'server-ssl', 'server-proto', 'load-balance', 'ssl-passthrough'],
      (manifest, key) => setting(key, manifest) ?? manifest.annotation(PREFIX + key),
    ),
  annotations: [catalog(PREFIX), catalog('haproxy.com/')],
  rules: [redirectPort],
  changeRules: [],
};
