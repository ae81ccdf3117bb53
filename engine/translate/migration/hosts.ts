import type { CertificateSource } from '../../model/certificate';
import type { Cluster } from '../../model/cluster';
import { append, groupBy, unique } from '../../model/collections';
import { DNS_HOSTNAME } from '../../model/declared';
import type { Features } from '../../model/features';
import type { Unasked } from '../../model/habits';
import { PlainHttp } from '../../model/intent';
import type { Route } from '../../model/route';

/** Stands for the requests whose host no route names. */
export const ANY_HOST = '';

/** A route on the balancer that is being left, with all that its controller does for it. */
export interface OldRoute {
  readonly route: Route;
  readonly unasked: Unasked;
  /** The route's own, and those that it gets unasked. */
  readonly features: Features;
}

/** A host name and its routes. DNS moves it whole, so all of them move or none does. */
export interface OldHost {
  readonly name: string;
  readonly routes: readonly OldRoute[];
}

/** The hosts that other balancers than `target` serve. */
export function oldHostsOf(cluster: Cluster, target: string): OldHost[] {
  const byHost = new Map<string, OldRoute[]>();
  for (const route of cluster.routes) {
    if (route.internal || route.repeats || route.balancer === target || onlyLeadsToHttps(route)) continue;
    const { habits } = cluster.registry.vendorOf(route.balancer) ?? {};
    const unasked = habits?.unasked(route, cluster.index) ?? { features: {}, guards: [] };
    const old = { route, unasked, features: { ...route.features, ...unasked.features } };
    for (const host of hostsOfRoute(route)) append(byHost, host, old);
  }
  return [...byHost].map(([name, routes]) => ({ name, routes }));
}

/** A Service that is its own balancer has host names only in DNS, and with none there is nothing to move. */
export function hostsOfRoute({ entry, hosts }: Route): readonly string[] {
  if (entry.kind === 'Service') return entry.annotation(DNS_HOSTNAME).text?.split(/\s*,\s*/) ?? [];
  return hosts.length ? hosts : [ANY_HOST];
}

/** A route's path as `paths` takes it. A cloud balancer spells a prefix as a pattern that ends in `/*`. */
export function prefixOf({ match: { path = '/', pathType }, pathSyntax }: Route): string {
  return pathSyntax === 'own' && pathType === 'own' && path.endsWith('/*') ? path.slice(0, -2) || '/' : path;
}

/** The path that a route's prefix takes and its pattern did not: `/api` for `/api/*`. */
export function gainedByPrefix(route: Route): string | undefined {
  const prefix = prefixOf(route);
  return prefix === '/' || prefix === route.match.path ? undefined : prefix;
}

/** The listeners of the route that it leads to say as much. */
export function onlyLeadsToHttps({ features }: Route): boolean {
  const { scheme, host, path } = features.redirect?.value ?? {};
  return scheme === 'https' && !host && !path;
}

/** The host to which this one sends every request, keeping its path. */
export function aliasTarget({ name, routes }: OldHost): string | undefined {
  const targets = unique(
    routes.map(({ route: { match, features } }) => {
      const { host, path } = features.redirect?.value ?? {};
      const isWhole = (match.path ?? '/') === '/' && match.pathType !== 'exact' && !match.conditions.length;
      return isWhole && !path && host !== name ? host : undefined;
    }),
  );
  return targets.length === 1 && /^[^*]/.test(name) ? targets[0] : undefined;
}

export function hostLabel(name: string): string {
  return name === ANY_HOST ? 'any other host' : name;
}

/** What port 80 does for one route; `undefined` if it has no HTTPS. */
export function plainHttpOf({ route: { listeners }, unasked }: OldRoute): PlainHttp | undefined {
  const plain = listeners.filter(({ protocol }) => protocol !== 'HTTPS' && protocol !== 'TLS');
  if (plain.length === listeners.length) return undefined;
  if (!plain.length) return PlainHttp.OFF;
  return unasked.servesPlainHttp || plain.some(({ redirects }) => !redirects) ? PlainHttp.SERVE : PlainHttp.REDIRECT;
}

/** A host's certificate, and the namespace that holds it. One that cert-manager issues is used from its Secret. */
export function certificateOf({ routes }: OldHost): { namespace: string; source?: CertificateSource } {
  const { entry, certificate } = (routes.find(({ route }) => route.certificate?.value) ?? routes[0]).route;
  const secret = certificate?.value?.kind === 'certManager' ? certificate.at?.text : undefined;
  return {
    namespace: certificate?.at?.manifest.namespace ?? entry.namespace,
    source: secret ? { kind: 'secret', name: secret } : certificate?.value,
  };
}

/** A host's routes, by the Service port that they lead to and what is done on the way. */
export function byDestination({ routes }: OldHost): OldRoute[][] {
  const keyOf = ({ route: { entry, hops }, features }: OldRoute): string => {
    const values = Object.values(features).flatMap((each) => [each].flat().map((one) => one?.value));
    const { backend, timeout, affinity } = hops[0];
    const port = backend.servicePort?.get('port').number ?? backend.port;
    return JSON.stringify([entry.namespace, backend.name, port, values, timeout.value, affinity.value?.kind]);
  };
  const served = routes.filter(({ route }) => route.hops.length);
  return [...groupBy(served, keyOf).values()];
}
