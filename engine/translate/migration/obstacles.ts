import type { Cluster } from '../../model/cluster';
import { groupBy, unique } from '../../model/collections';
import { gatewayClassOf } from '../../model/gateway-parents';
import { ingressClassOf } from '../../model/ingress-routes';
import type { Match, Route } from '../../model/route';
import { listOf, quote } from '../../model/text';
import { gainedByPrefix, type OldHost, type OldRoute, prefixOf } from './hosts';
import { fieldLabel, mayGuard, unreadOn } from './unread';

/** Why no balancer could be given a host as it is, each as a sentence. */
export function obstaclesOf(cluster: Cluster, host: OldHost): string[] {
  const balancers = unique(host.routes.map(({ route }) => route.balancer));
  return unique([
    ...host.routes.flatMap((old) => [...accessObstacles(cluster, old), ...routingObstacles(old)]),
    ...host.routes.flatMap((old) => privacyOf(cluster, old) ?? []),
    ...bypasses(host),
    ...openings(host),
    ...(balancers.length > 1 ? [`${listOf(balancers, 'and')} all serve it. Import the routes of one at a time.`] : []),
  ]);
}

/** An address that only a private network reaches keeps clients out as an allow list does. */
function privacyOf({ index }: Cluster, { route: { entry }, unasked }: OldRoute): string | undefined {
  const { name = '' } = (entry.kind === 'Ingress' ? ingressClassOf : gatewayClassOf)(index, entry) ?? {};
  const annotations = [...entry.get('metadata', 'annotations').stringMap];
  const stated = annotations.find(
    ([key, value]) => /^internal$/i.test(value) || (/internal$/.test(key) && value !== 'false'),
  );
  const sign = /internal|private|ilb/.test(name)
    ? `the class ${name}`
    : (stated?.[0] ?? (unasked.isPrivate ? 'default' : undefined));
  return sign && `By ${sign}, ${entry.label} is on a private balancer, and the new one may be public.`;
}

function accessObstacles(cluster: Cluster, { route, features, unasked }: OldRoute): string[] {
  const { auth = [], allowCidrs, unseen = [] } = features;
  const unread = [...unreadOn(cluster, route).filter((field) => mayGuard(cluster, route, field)), ...unasked.guards];
  const unknown = [allowCidrs, ...auth].some((each) => each?.state === 'unknown');
  return [
    ...auth.flatMap(({ value, at }) =>
      value?.kind === 'other' ? `No prop states ${value.name}${at ? `, in ${fieldLabel(at)}` : ''}.` : [],
    ),
    ...(auth.length > 1 ? [`${route.entry.label} asks for ${auth.length} logins, and auth takes one.`] : []),
    ...(unknown ? [`Who may pass ${route.entry.label} cannot be told from the input.`] : []),
    ...unseen.map((at) => `What ${fieldLabel(at)} names cannot be seen, and may be a login. Add it to the input.`),
    ...unread.map((at) => `${fieldLabel(at)} may decide who passes, and no prop states it.`),
    ...(route.listeners.length
      ? []
      : [`The listeners of ${route.entry.label}, and their policies, cannot be seen. Add its Gateway to the input.`]),
  ];
}

function routingObstacles({ route, features: { rewrite, redirect } }: OldRoute): string[] {
  const { entry, match, hops } = route;
  const where = `${quote(match.path ?? '/')} of ${entry.label}`;
  const [hop] = hops;
  if (redirect || !hop) return [`The balancer itself answers ${where}, and no prop states that.`];
  const { backend } = hop;
  const faults: [unknown, string][] = [
    [isPattern(route), 'is a pattern, and paths takes prefixes'],
    [match.conditions.length, `goes by a ${match.conditions[0]?.on}, which no prop states`],
    [hops.length > 1, 'is split between several Services. Finish that rollout first'],
    [rewrite && rewrite.value?.kind !== 'prefix', 'is rewritten by more than its prefix, which no prop states'],
    [hop.backendProtocol.value === 'passthrough' && entry.kind !== 'Service', 'passes TLS on to the pods'],
    [
      !backend.servicePort && typeof backend.port !== 'number',
      `names a port of Service/${backend.name}, which is not in the input`,
    ],
    [backend.service && backend.service.namespace !== entry.namespace, 'leads to a Service in another namespace'],
  ];
  return faults.flatMap(([applies, fault]) => (applies ? [`${where} ${fault}.`] : []));
}

function isPattern(route: Route): boolean {
  const { pathType } = route.match;
  return pathType === 'regex' || (pathType === 'own' && /[*?]/.test(prefixOf(route)));
}

/** A request that a match takes, and that the same path as a plain prefix would not. */
export function takenBeyondPrefix({ path = '/', pathType, ignoresCase }: Match): string[] {
  const otherCase = path === path.toUpperCase() ? path.toLowerCase() : path.toUpperCase();
  return [
    ...(pathType === 'starts-with' && !path.endsWith('/') ? [`${path}x`] : []),
    ...(ignoresCase && otherCase !== path ? [otherCase] : []),
  ];
}

function guardOf({ features: { allowCidrs, auth = [] } }: OldRoute): string {
  return [allowCidrs, ...auth].flatMap((each) => (each ? JSON.stringify(each.value) : [])).join();
}

/** What a prefix takes beyond its pattern may be guarded by a shorter path now. */
function openings({ routes }: OldHost): string[] {
  const guarded = routes.filter(guardOf);
  return routes.flatMap((old) => {
    const gained = gainedByPrefix(old.route);
    const guard =
      gained && guarded.find((each) => gained.startsWith(prefixOf(each.route)) && guardOf(each) !== guardOf(old));
    return guard
      ? `${guard.route.entry.label} guards ${quote(gained)}, which a prefix for ${quote(old.route.match.path)} would take.`
      : [];
  });
}

/** What a guarded path no longer takes falls to a shorter one, which may lead to the same pods with no such guard. */
function bypasses({ routes }: OldHost): string[] {
  const byService = groupBy(routes, ({ route }) => route.hops.at(0)?.backend.name);
  return routes.filter(guardOf).flatMap((guarded) => {
    const { match, hops, entry } = guarded.route;
    const [missed] = takenBeyondPrefix(match);
    const isWayRound = (other: OldRoute): boolean =>
      guardOf(other) !== guardOf(guarded) && (match.path ?? '/').startsWith(prefixOf(other.route));
    if (!missed || !byService.get(hops.at(0)?.backend.name)?.some(isWayRound)) return [];
    return `${entry.label} guards ${quote(missed)} too. A prefix would not, and a shorter path leads to the same Service.`;
  });
}
