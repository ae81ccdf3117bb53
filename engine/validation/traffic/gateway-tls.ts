import { mayHaveOwnCertificates } from '../../balancers/shared/unknown';
import type { Cluster } from '../../model/cluster';
import { append, memoize } from '../../model/collections';
import { attachmentsOf, gatewayOf, listenerHoldersIn } from '../../model/gateway-parents';
import { httpsRedirectOf } from '../../model/gateway-routes';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { quote } from '../../model/text';
import { eachPath, sentences } from './each-path';
import { eachAttachment, GATEWAY_DOCS } from './gateway-parents';
import { redirectsPlainHttp } from './known-images';

const REDIRECT_DOCS = `${GATEWAY_DOCS}/guides/http-redirect-rewrite/`;

const loop: Rule = {
  id: 'redirect-loop',
  severity: Severity.ERROR,
  summary: 'A redirect to HTTPS also gets the requests that came over HTTPS.',
  explanation:
    'Without a `sectionName`, a route joins every listener that fits. On HTTPS it then redirects each request to itself. So does a proxy that redirects, behind a balancer that ends TLS.',
  source: REDIRECT_DOCS,
  check(context) {
    loopOnListener(context);
    loopBehindBalancer(context);
    loopInApp(context);
  },
};

const loopBehindBalancer = eachPath(({ backend: { listener }, backendProtocol, listeners, entry }) => {
  const secure = listener?.redirect && listeners.find(({ protocol }) => protocol === 'HTTPS' || protocol === 'TLS');
  if (!listener?.redirect || !secure || backendProtocol.value === 'tls') return undefined;
  // Only a balancer that reads HTTP can say which scheme the client used.
  if (secure.protocol === 'HTTPS' && listener.trustsScheme) return undefined;
  return {
    at: listener.redirect,
    severity: secure.protocol === 'TLS' ? Severity.ERROR : Severity.WARNING,
    message: `The balancer of ${entry.label} ends TLS and sends plain HTTP to this server, which redirects to HTTPS again. Browsers loop for ever.`,
    fix: 'Send what came over HTTPS to a port whose server is HTTP and does not redirect, or redirect at the balancer and not here.',
  };
});

const loopInApp = eachPath(({ at, advice, backend, backendProtocol: { value: sent }, listeners, entry }, { index }) => {
  const target = backend.targets.at(0);
  if (!sent || sent === 'tls' || sent === 'passthrough') return undefined;
  if (!redirectsPlainHttp(index, target?.container, target?.number)) return undefined;
  if (!listeners.some(({ protocol }) => protocol === 'HTTPS' || protocol === 'TLS')) return undefined;
  return {
    at,
    severity: Severity.WARNING,
    message: `The balancer of ${entry.label} ends TLS and sends plain HTTP to Argo CD's server, which redirects to HTTPS again. Browsers loop for ever.`,
    fix: sentences('Start argocd-server with --insecure, or else encrypt this traffic.', advice.backendTls),
  };
});

const loopOnListener = eachAttachment(({ at, parent, listeners }, route) => {
  const secure = listeners.find((listener) => speaks(listener, 'HTTPS'));
  if (!secure || !route.get('spec', 'rules').items.some((rule) => redirectsToItself(rule, secure))) return undefined;
  const plain = parent?.get('spec', 'listeners').items.find((listener) => speaks(listener, 'HTTP'));
  return {
    at,
    message: `This route redirects to HTTPS and is attached to the HTTPS listener ${quote(secure.get('name').text)}, so requests there are redirected for ever.`,
    fix: plain
      ? `Set sectionName: ${plain.get('name').text ?? 'NAME'} in this reference.`
      : 'Add an HTTP listener, and attach the route only to that.',
  };
});

function redirectsToItself(rule: Field, listener: Field): boolean {
  const redirect = httpsRedirectOf(rule)?.get('requestRedirect');
  if (!redirect || rule.get('matches').items.some((match) => match.get('headers').exists)) return false;
  const host = redirect.get('hostname').string;
  const staysOnHost = !host || rule.manifest.get('spec', 'hostnames').strings.includes(host);
  return (
    staysOnHost && !redirect.get('path').exists && (redirect.get('port').number ?? 443) === listener.get('port').number
  );
}

/** The routes that redirect, by the listener and the host name that they do it for. */
const redirectors = memoize((index: ManifestIndex) => {
  const found = new Map<string, Manifest[]>();
  for (const route of index.ofKind('HTTPRoute')) {
    if (!route.get('spec', 'rules').items.some((rule) => httpsRedirectOf(rule) && takesAllPaths(rule))) continue;
    const hosts = route.get('spec', 'hostnames').strings;
    for (const listener of attachmentsOf(index, route).flatMap(({ listeners }) => listeners)) {
      for (const host of hosts.length ? hosts : ['']) append(found, keyOf(listener, host), route);
    }
  }
  return found;
});

const bypassed: Rule = {
  id: 'redirect-bypassed',
  severity: Severity.WARNING,
  summary: "An app's route is also on the plain listener, where another route is meant to redirect.",
  explanation:
    'The more specific or the older route wins, so the app may be served over plain HTTP. Give each of the two routes a `sectionName`.',
  source: REDIRECT_DOCS,
  check: eachAttachment(({ at, parent, listeners }, route, index) => {
    const serving = route.get('spec', 'rules').items.filter((rule) => rule.get('backendRefs').items.length);
    const plain = listeners.find((listener) => speaks(listener, 'HTTP'));
    // A narrow path that names the plain listener, such as an ACME challenge, is there on purpose.
    const isDeliberate = listeners.length === 1 && !serving.some(takesAllPaths);
    if (!plain || !serving.length || isDeliberate) return undefined;
    const hosts = route.get('spec', 'hostnames').strings;
    const redirect = [...hosts, ...(listeners.length > 1 ? [''] : [])]
      .map((host) => redirectors(index).get(keyOf(plain, host))?.[0])
      .find(Boolean);
    if (!redirect || redirect === route) return undefined;
    const secure = parent?.get('spec', 'listeners').items.find((listener) => speaks(listener, 'HTTPS'));
    return {
      at,
      message: `This route is attached to the HTTP listener ${quote(plain.get('name').text)}, where it can win over the redirect of ${redirect.label}. The app is then served without TLS.`,
      fix: secure
        ? `Set sectionName: ${secure.get('name').text ?? 'NAME'} in this reference.`
        : 'Add an HTTPS listener, and attach the route only to that.',
    };
  }),
};

const withBackends: Rule = {
  id: 'redirect-with-backends',
  severity: Severity.ERROR,
  summary: 'One rule of an HTTPRoute both redirects and has backends.',
  explanation:
    'The Gateway API forbids that. A redirect and the app take one route each, with a `sectionName` for their listener.',
  source: REDIRECT_DOCS,
  check({ cluster, report }) {
    for (const rule of cluster.index.ofKind('HTTPRoute').flatMap((route) => route.get('spec', 'rules').items)) {
      const at = rule.get('backendRefs');
      if (!at.items.length || !rule.get('filters').items.some((filter) => filter.get('requestRedirect').exists)) {
        continue;
      }
      report({
        at,
        message: 'This rule has a RequestRedirect filter and backendRefs, so the route is rejected and serves nothing.',
        fix: 'Move backendRefs to a second HTTPRoute that is attached to the HTTPS listener.',
      });
    }
  },
};

const listenerTls: Rule = {
  id: 'gateway-listener-tls',
  severity: Severity.ERROR,
  summary: "A listener's `tls` does not fit its protocol.",
  explanation: 'An HTTP listener takes no `tls`. An HTTPS listener must end TLS, and needs a certificate for that.',
  source: `${GATEWAY_DOCS}/guides/tls/`,
  check({ cluster, report }) {
    for (const listener of listenerHoldersIn(cluster.index).flatMap(
      (gateway) => gateway.get('spec', 'listeners').items,
    )) {
      const problem = tlsFault(listener, cluster);
      if (problem) report(problem);
    }
  },
};

function tlsFault(listener: Field, { index, registry }: Cluster): Problem | undefined {
  const at = listener.get('tls');
  if (speaks(listener, 'HTTP') && at.exists) {
    return {
      at,
      message: `An HTTP listener cannot have tls, so the ${at.manifest.kind} is rejected.`,
      fix: 'Set protocol: HTTPS, or remove tls.',
    };
  }
  if (!speaks(listener, 'HTTPS')) return undefined;
  if (at.get('mode').string === 'Passthrough') {
    const fix = 'Set mode: Terminate, or use protocol: TLS with a TLSRoute.';
    return {
      at: at.get('mode'),
      message: `An HTTPS listener cannot pass TLS through, so the ${at.manifest.kind} is rejected.`,
      fix,
    };
  }
  if (at.get('certificateRefs').items.length || at.get('options').keys.length) return undefined;
  const fix = 'Name a TLS Secret in tls.certificateRefs.';
  if (at.exists) {
    return {
      at,
      message: `This tls has neither certificateRefs nor options, so the ${at.manifest.kind} is rejected.`,
      fix,
    };
  }
  if (mayHaveOwnCertificates(gatewayOf(index, listener.manifest) ?? listener.manifest, registry)) return undefined;
  return {
    at,
    severity: Severity.WARNING,
    message: 'This HTTPS listener has no certificate, so it takes no connection.',
    fix,
  };
}

function speaks(listener: Field, protocol: string): boolean {
  return listener.get('protocol').string === protocol;
}

function takesAllPaths(rule: Field): boolean {
  const matches = rule.get('matches').items;
  return !matches.length || matches.some((match) => (match.get('path', 'value').string ?? '/') === '/');
}

function keyOf(listener: Field, host: string): string {
  return `${listener.manifest.namespace}/${listener.manifest.label}/${listener.get('name').text} ${host}`;
}

export const GATEWAY_TLS_RULES = [loop, bypassed, withBackends, listenerTls];
