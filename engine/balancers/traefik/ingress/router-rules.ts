import type { Cluster } from '../../../model/cluster';
import { ingressLinks } from '../../../model/ingress-routes';
import type { Manifest } from '../../../model/manifest';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { enabledSection, TRAEFIK_PREFIX, TRAEFIK_SOURCE, traefikAnnotation, traefikHasFlag } from '../facts';
import { Key, NAME } from './facts';
import { entryPointRedirects, plainTwinOpen } from './plain-twin';
import { entryPointsOf, hostIsAnswered, looksSecure, routerOf } from './routers';
import { splitOpen } from './split-guard';

const SOURCE = `${TRAEFIK_SOURCE}/provider/kubernetes/ingress/kubernetes.go`;

const entryPointHasTls = traefikHasFlag(/^--entrypoints\.[\w-]+\.http\.tls(=true)?(\.|$)/m);

const ONLY_LOADS = 'spec.tls only loads the certificate into Traefik, so HTTPS requests get a 404';
const TLS_ROUTER = `Set ${TRAEFIK_PREFIX}${Key.TLS}: "true" and ${Key.ENTRY_POINTS}: websecure. Plain HTTP then needs a second Ingress.`;
const NEVER_PLAIN =
  'A TLS router never answers plain HTTP, so http:// requests get a 404 unless the entry point redirects.';

function withoutTlsRouter(cluster: Cluster): Manifest[] {
  return cluster.ownedBy(NAME).filter((each) => each.get('spec', 'tls', 0).exists && !enabledSection(each, Key.TLS));
}

/** The IngressRoutes with TLS that list the HTTP entry point, where no plain one has the same hosts. */
function tlsRoutesOnHttp({ index }: Cluster): Problem[] {
  const routes = index.ofKind('IngressRoute');
  const hasTls = (route: Manifest): boolean => route.get('spec', 'tls').exists;
  const hostsOf = (route: Manifest): string[] =>
    route
      .get('spec', 'routes')
      .items.map((rule) => /Host\(["`]([^"`]{1,253})/.exec(rule.get('match').string ?? '')?.[1] ?? '');
  const plain = new Set(routes.filter((route) => !hasTls(route)).flatMap(hostsOf));
  return routes.filter(hasTls).flatMap((route) => {
    const at = route.get('spec', 'entryPoints').items.find(({ string }) => string === 'web' || string === 'http');
    if (!at || plain.has('') || hostsOf(route).every((host) => plain.has(host))) return [];
    return [{ at, message: NEVER_PLAIN, fix: `Move ${at.string} to a second IngressRoute that has no tls.` }];
  });
}

const noTlsRouter: Rule = {
  id: 'traefik-no-tls-router',
  severity: Severity.WARNING,
  summary: 'An Ingress has `spec.tls`, but its Traefik router does not answer HTTPS.',
  explanation:
    'For Traefik, `spec.tls` only loads certificates. A router answers HTTPS if it has the annotation `router.tls`, or ' +
    'if its entry point turns TLS on, as `websecure` does in the Helm chart.',
  source: SOURCE,
  check({ cluster, report }) {
    if (entryPointHasTls(cluster.index)) return;
    for (const ingress of withoutTlsRouter(cluster).filter((each) => routerOf(cluster.index, each).https)) {
      report({
        at: ingress.get('spec', 'tls'),
        message: `${ONLY_LOADS} unless the entry point turns TLS on, as the Helm chart's websecure does.`,
        fix: TLS_ROUTER,
      });
    }
  },
};

const noTlsEntryPoint: Rule = {
  id: 'traefik-no-tls-entry-point',
  severity: Severity.WARNING,
  summary: 'An Ingress has `spec.tls`, but is on no HTTPS entry point.',
  explanation:
    'A router listens only on the entry points that it lists. Which of them is for HTTPS is guessed from its name.',
  source: SOURCE,
  check({ cluster, report }) {
    const { index } = cluster;
    for (const ingress of withoutTlsRouter(cluster).filter((each) => !routerOf(index, each).https)) {
      if (ingressLinks(index, ingress).every((route) => hostIsAnswered(index, route, 'https'))) continue;
      report({
        at: traefikAnnotation(ingress, Key.ENTRY_POINTS),
        message: `${ONLY_LOADS} since this router is on no HTTPS entry point.`,
        fix: TLS_ROUTER,
      });
    }
  },
};

const noPlainRouter: Rule = {
  id: 'traefik-no-plain-router',
  severity: Severity.WARNING,
  summary: 'A Traefik TLS router is on the HTTP entry point too, where it answers nothing.',
  explanation:
    'A router with TLS never answers plain HTTP, whatever its entry points. Serving or redirecting HTTP takes a second ' +
    'Ingress without `router.tls`, or a redirection on the entry point.',
  source: `${TRAEFIK_SOURCE}/config/runtime/runtime_http.go`,
  check({ cluster, report }) {
    const { index } = cluster;
    if (entryPointRedirects(index)) return;
    tlsRoutesOnHttp(cluster).forEach(report);
    for (const ingress of cluster.ownedBy(NAME)) {
      const at = enabledSection(ingress, Key.TLS);
      const entryPoints = entryPointsOf(ingress);
      const meantForHttp = !entryPoints.length || (entryPoints.length > 1 && !entryPoints.every(looksSecure));
      if (!at || !meantForHttp) continue;
      const answered = ingressLinks(index, ingress).every(
        (route) => hostIsAnswered(index, route, 'serves') || hostIsAnswered(index, route, 'redirects'),
      );
      if (answered) continue;
      report({
        at,
        message: NEVER_PLAIN,
        fix: `Set ${TRAEFIK_PREFIX}${Key.ENTRY_POINTS}: websecure here. For HTTP, add a second Ingress on web without ${Key.TLS}.`,
      });
    }
  },
};

export const ROUTER_RULES: readonly Rule[] = [noTlsRouter, noTlsEntryPoint, noPlainRouter, plainTwinOpen, splitOpen];
