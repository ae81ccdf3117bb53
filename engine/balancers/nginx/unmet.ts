import type { Cluster } from '../../model/cluster';
import { groupBy, memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import { argumentsOf, podsServing } from '../../model/proxy';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { quote } from '../../model/text';
import { NGINX_PROXY } from './controller';
import { NAME, PREFIX, SOURCE } from './facts';

type Read = (key: string) => Field;
type Judge = (read: Read, ingress: Manifest, cluster: Cluster) => Iterable<Problem>;

/** What needs nginx to read the requests. */
const OF_HTTP = 'rewrite-target auth-url auth-type auth-tls-secret affinity enable-cors configuration-snippet'.split(
  ' ',
);

const switches: Judge = function* (read, ingress, { index }) {
  const cors = ['origin', 'methods', 'headers'].map((key) => read(`cors-allow-${key}`)).find(({ exists }) => exists);
  if (cors && !ingress.get('metadata', 'annotations').keys.some((key) => /enabled?-cors|cors-enable/.test(key))) {
    const message = 'CORS is described but not turned on, so ingress-nginx sends no CORS headers.';
    yield { at: cors, message, fix: `Add ${PREFIX}enable-cors: "true".` };
  }
  const at = read('ssl-passthrough');
  if (at.text !== 'true') return;
  const pods = podsServing(index, NGINX_PROXY, ingress);
  const ignored = OF_HTTP.map(read).find(({ exists }) => exists);
  if (pods && !argumentsOf(pods).some(({ string = '' }) => /--enable-ssl-passthrough(?!=false)/.test(string))) {
    const message = `${pods.manifest.label} runs without --enable-ssl-passthrough, so it ignores this and ends TLS itself.`;
    yield { at, message, fix: 'Add that flag to the controller.' };
  } else if (ignored) {
    const message = 'With ssl-passthrough nginx does not see HTTPS requests, so this has no effect on them.';
    yield { at: ignored, message, fix: 'Remove ssl-passthrough, or leave this to the app.' };
  }
};

const secrets: Judge = function* (read, ingress, { index }) {
  const ca = read('auth-tls-secret');
  if (ca.text && /^[a-z\d.-]+$/.test(ca.text)) {
    const message = 'ingress-nginx takes this Secret only with its namespace, and otherwise denies the requests.';
    yield { at: ca, message, fix: `Write ${ingress.namespace || 'NAMESPACE'}/${ca.text}.` };
  }
  const users = read('auth-secret-type').text === 'auth-map' ? undefined : read('auth-secret');
  for (const [at, key] of [[ca, 'ca.crt'] as const, [users, 'auth'] as const]) {
    const [name, namespace] = at?.text?.split('/').reverse() ?? [];
    const secret = name ? index.find('Secret', name, ingress, namespace) : undefined;
    const keys = secret ? [...secret.get('data').keys, ...secret.get('stringData').keys] : [];
    if (!at || !keys.length || keys.includes(key)) continue;
    const message = `Secret/${name} has no key ${quote(key)}, the one that ingress-nginx reads, so it denies the requests.`;
    yield { at, message, fix: `Put the content under the key ${key}.` };
  }
};

const authHost: Judge = function* (read, ingress) {
  const at = read('auth-url');
  const host = /^https?:\/\/([a-z][a-z\d-]*(\.[a-z\d-]+\.svc)?)(?=[:/]|$)/.exec(at.text ?? '')?.[1];
  if (!host || host === 'localhost') return;
  const end = host.includes('.') ? '' : `.${ingress.namespace || 'NAMESPACE'}.svc`;
  yield {
    at,
    message: `nginx looks up ${quote(host)} with no search domains, does not find it, and answers 500.`,
    fix: `Write the full name, such as ${host}${end}.cluster.local.`,
  };
};

const routesByHost = memoize(({ routes }: Cluster) =>
  groupBy(
    routes.filter(({ balancer }) => balancer === NAME),
    ({ hosts }) => hosts.at(0),
  ),
);

/** Whether a URL comes back to an Ingress, as far as the input has the other routes of its host. */
function leadsBack(url: string, ingress: Manifest, cluster: Cluster): boolean {
  const [, host, path] = /^https?:\/\/([^/?]+)([^?]*)/.exec(url) ?? [];
  const own = /^\$(http_)?host$/.test(host) ? ingress.get('spec', 'rules', 0, 'host').string : host;
  const routes = own ? (routesByHost(cluster).get(own) ?? []) : [];
  if (routes.some(({ match }) => match.pathType === 'regex')) return false;
  const taking = routes.filter(({ match: { path: start = '/', pathType } }) =>
    pathType === 'exact' ? start === (path || '/') : (path || '/').startsWith(start),
  );
  return taking.length > 0 && taking.every(({ entry }) => entry === ingress);
}

const loops: Judge = function* (read, ingress, cluster) {
  const root = read('app-root');
  if (root.text === '/') {
    yield { at: root, message: 'This redirects / to itself, so browsers loop for ever.', fix: 'Remove app-root.' };
  }
  for (const key of ['permanent-redirect', 'temporal-redirect', 'auth-signin']) {
    const at = read(key);
    if (!at.text || !leadsBack(at.text, ingress, cluster)) continue;
    yield {
      at,
      // The Ingress of a login is often installed apart from the apps'.
      severity: key === 'auth-signin' && !cluster.settings.complete ? Severity.INFO : Severity.WARNING,
      message: 'No other Ingress in the input serves this URL, so it is redirected again, and browsers loop for ever.',
      fix: 'Serve that path from an Ingress of its own, without this annotation.',
    };
  }
};

export const annotationUnmet: Rule = {
  id: 'nginx-annotation-unmet',
  severity: Severity.WARNING,
  summary: 'An annotation of ingress-nginx lacks what it depends on.',
  explanation:
    "Some need a switch or a controller's flag, a certain key in a Secret, a host's full name, or another Ingress for " +
    'the URL that they redirect to.',
  source: `${SOURCE}/docs/user-guide/nginx-configuration/annotations.md`,
  check({ cluster, report }) {
    for (const ingress of cluster.ownedBy(NAME)) {
      if (
        !ingress.get('metadata', 'annotations').keys.some((key) => /cors|auth|passthrough|redirect$|root/.test(key))
      ) {
        continue;
      }
      const read: Read = (key) => ingress.annotation(PREFIX + key);
      for (const judge of [switches, secrets, authHost, loops]) [...judge(read, ingress, cluster)].forEach(report);
    }
  },
};
