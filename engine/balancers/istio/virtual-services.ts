import { type Backend, resolveBackend } from '../../model/backend';
import { unique } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { AppProtocol } from '../../model/protocol';
import { ANY_REQUEST, type Hop, type HopFacts, type ReadRoute, sharesOf } from '../../model/route';
import { certificateInSecret } from '../../model/tls-secrets';
import { type Advice, type Fact, fact, type Timeout, UNKNOWN } from '../../model/traffic-path';
import { hasLabels } from '../../model/workload';
import { parseDuration } from '../shared/go-duration';
import { delegationsIn, gatewayAt, gatewaysFor, isForMesh, MESH, ROUTE_KINDS, serversFor, uses } from './bindings';
import { rulesFor, subsetNamed, type TrafficPolicy, trafficPolicyOf } from './destination-rules';
import { fleetOf, type Fleet, hostsOf, listenerOf, portOf, type RouteKind, takesTls } from './gateways';
import { ADVICE, istioHop, namedTimeout, originatesTls } from './hops';
import { serviceNameAt, viewerOf } from './hosts';
import { featuresAt, matchAt, matchesOf, takesAll } from './matches';
import { accessAt, policiesOn } from './policies';

const OWN_ADVICE: Advice = {
  ...ADVICE,
  timeout: "Raise or remove the timeout of the VirtualService's route.",
  pinVersion:
    'Have each weighted destination add a Set-Cookie header that names its version, and put rules that match that cookie before this one.',
};

/** One match of one rule, at the gateways or in the mesh. */
interface Place {
  readonly index: ManifestIndex;
  /** The VirtualService with the hosts and gateways; it is another than the rule's if that is a delegate. */
  readonly root: Manifest;
  readonly kind: RouteKind;
  readonly rule: Field;
  readonly match: Field;
  readonly priority: number;
  readonly inMesh: boolean;
  readonly servers: readonly Field[];
  readonly fleets: readonly Fleet[];
}

/** The routes of a VirtualService. A delegate has them under each rule that hands requests to it. */
export function virtualServiceRoutes(index: ManifestIndex, entry: Manifest): ReadRoute[] {
  const parents = entry.get('spec', 'hosts').items.length ? [undefined] : (delegationsIn(index).get(entry) ?? []);
  return parents.flatMap((parent) => ROUTE_KINDS.flatMap((kind) => placesOf(index, entry, kind, parent))).map(routeAt);
}

/** The first rule that fits wins. Where a gateway merges VirtualServices, it puts those that take all requests last. */
const LAST = 1000;

function placesOf(index: ManifestIndex, entry: Manifest, kind: RouteKind, parent?: Field): Place[] {
  const root = parent?.manifest ?? entry;
  let behind = root.get('spec', 'hosts').strings.every((host) => host.startsWith('*')) ? 2 * LAST : 0;
  const rules = entry.get('spec', kind).items;
  const firstForAll = rules.findIndex((rule) => matchesOf(rule).some(takesAll));
  return rules.flatMap((rule, i) => {
    if (i === firstForAll && !parent) behind += LAST;
    if (rule.get('delegate').exists) return [];
    const priority = -behind - (parent ? Number(parent.path.at(-1)) + i / LAST : i);
    return matchesOf(parent && !rule.get('match').exists ? parent : rule).flatMap((match) => {
      const names = gatewaysFor(root, match);
      const gateways = names.flatMap((name) => gatewayAt(index, name) ?? []);
      const servers = gateways.flatMap((each) => serversFor(each, root)).filter((server) => uses(server, kind, match));
      const fleets = unique(gateways.flatMap((each) => fleetOf(index, each) ?? []));
      const place = { index, root, kind, rule, match, priority };
      return [
        ...(names.some(({ string }) => string !== MESH) ? [{ ...place, inMesh: false, servers, fleets }] : []),
        ...(isForMesh(names) ? [{ ...place, inMesh: true, servers: [], fleets: [] }] : []),
      ];
    });
  });
}

function routeAt(place: Place): ReadRoute {
  const { index, kind, rule, servers, fleets, inMesh } = place;
  const hosts = hostsAt(place);
  const match = { ...(kind === 'http' ? matchAt(place.match) : ANY_REQUEST), priority: place.priority };
  const policies = fleets.flatMap(({ namespace = '*', labels, workloads }) =>
    policiesOn(index, 'AuthorizationPolicy', namespace, workloads.at(0)?.labels ?? labels),
  );
  const hops = hopsOf(place).map((hop) => ({ ...hop, hosts, path: match.path }));
  return {
    ...{ entry: rule.manifest, at: rule, hosts, match, hops, advice: OWN_ADVICE, internal: inMesh },
    listeners: [...new Map(servers.map(listenerOf).map((each) => [JSON.stringify(each), each])).values()],
    certificate: certificateInSecret(index, servers.find(takesTls)?.get('tls', 'credentialName')),
    features: { ...featuresAt(rule, match), ...accessAt(policies, hosts) },
    pinsVersion: hops.length > 1 && kind === 'http' ? pinsVersion(rule) : undefined,
  };
}

/** A VirtualService for any host answers for those of its servers. */
function hostsAt({ root, servers }: Place): string[] {
  const named = root.get('spec', 'hosts').strings;
  const hosts = named.includes('*') ? unique(servers.flatMap(hostsOf).map(({ host }) => host)) : named;
  return hosts.includes('*') ? [] : hosts;
}

/** A weight picks the destination before any hash is taken. Only rules that match a cookie can keep a client on one. */
function pinsVersion(rule: Field): Fact<boolean> {
  const added = rule
    .get('route')
    .items.flatMap((each) => ['add', 'set'].flatMap((key) => each.get('headers', 'response', key).keys));
  const byCookie = rule.manifest
    .get('spec', 'http')
    .items.filter((each) =>
      matchesOf(each).some((match) => match.get('headers').keys.some((name) => /^cookie$/i.test(name))),
    );
  if (byCookie.length && added.some((name) => /^set-cookie$/i.test(name))) return fact(true, rule.get('route'));
  // With a rule for each version, the app may set the cookie.
  return byCookie.length > 1 ? UNKNOWN : fact(false);
}

function hopsOf(place: Place): Omit<Hop, 'hosts'>[] {
  const { index, rule, fleets } = place;
  const destinations = rule.get('route').items;
  const shares = sharesOf(destinations.map((each) => (destinations.length > 1 ? (each.get('weight').number ?? 0) : 1)));
  const fleet = fleets.length === 1 ? fleets[0] : undefined;
  return destinations.flatMap((each, i) => {
    const at = each.get('destination');
    const whole = backendAt(place, at);
    if (!whole) return [];
    const rules = rulesFor(index, whole.service, viewerOf(fleet));
    const subset = subsetNamed(rules, at.get('subset').text);
    const labels = subset?.get('labels').stringMap ?? new Map<string, string>();
    const backend = { ...whole, targets: whole.targets.filter(({ workload }) => hasLabels(workload.labels, labels)) };
    return {
      ...{ entry: rule.manifest, at, backend, share: shares[i] },
      // A weight that is left out is 0, and not the standard's 1.
      weight: each.get('weight').exists ? each.get('weight') : undefined,
      ...hopFacts(place, backend, trafficPolicyOf(rules, backend, subset)),
      source: { kind: 'pods', namespace: fleet?.namespace, labels: fleet?.labels },
    };
  });
}

/** With no port, a Service's only one is taken, or else the one that the request came in on. */
function backendAt({ index, servers, match }: Place, at: Field): Backend | undefined {
  const { name, namespace } = serviceNameAt(at.get('host')) ?? {};
  if (!name) return undefined;
  const listed = index.find('Service', name, at.manifest, namespace)?.get('spec', 'ports').items ?? [];
  const ports = listed.map((port) => port.get('port').number);
  const called = [match.get('port').number, ...servers.map(portOf)].find((port) => port && ports.includes(port));
  const port = at.get('port', 'number').number ?? (ports.length === 1 ? ports[0] : called);
  return resolveBackend(index, at.manifest, name, port, namespace);
}

function hopFacts({ kind, rule, inMesh, servers }: Place, backend: Backend, policy: TrafficPolicy): HopFacts {
  if (kind === 'http') return istioHop(backend, policy, timeoutsOf(rule), inMesh);
  const idle = policy('connectionPool')?.get('tcp', 'idleTimeout');
  const timeout = namedTimeout(idle, 'idle', 'Raise connectionPool.tcp.idleTimeout in the DestinationRule.');
  const hop = istioHop(backend, policy, [timeout ?? fact({ seconds: 3600, kind: 'idle' })], inMesh);
  const endsTls = servers.length > 0 && servers.every((server) => listenerOf(server).protocol === 'TLS');
  return {
    ...{ ...hop, protocol: fact(AppProtocol.TCP), upgrades: fact(true) },
    backendProtocol: endsTls || originatesTls(policy) ? hop.backendProtocol : fact('passthrough'),
    release: { ...hop.release, pinsConnections: true },
  };
}

function timeoutsOf(rule: Field): (Fact<Timeout> | undefined)[] {
  const perTry = triesEndEarly(rule) ? rule.get('retries', 'perTryTimeout') : undefined;
  return [
    namedTimeout(rule.get('timeout'), 'request', OWN_ADVICE.timeout ?? ''),
    namedTimeout(perTry, 'request', 'Raise or remove retries.perTryTimeout.'),
  ];
}

/** Whether all tries together use less than half of the route's timeout, so that the limit for each is what counts. */
export function triesEndEarly(rule: Field): boolean {
  const retries = rule.get('retries', 'attempts').number ?? 0;
  const allTries = (parseDuration(rule.get('retries', 'perTryTimeout').text) || Infinity) * (retries + 1);
  return retries > 0 && 2 * allTries < (parseDuration(rule.get('timeout').text) || Infinity);
}
