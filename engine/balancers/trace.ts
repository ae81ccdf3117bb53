import { serviceType } from '../model/backend';
import type { Cluster, Owner, Surroundings } from '../model/cluster';
import { append, groupBy, memoize, unique } from '../model/collections';
import type { Field, Manifest } from '../model/manifest';
import { ManifestIndex } from '../model/manifest-index';
import { type Hop, pathsOfRoute, type ReadRoute, type Route } from '../model/route';
import { internalRoute } from '../model/service-routes';
import type { Cloud, Settings } from '../model/settings';
import type { TrafficPath } from '../model/traffic-path';
import type { Registry } from '../model/vendor';
import type { BalancerReader, Claim } from '../model/reader';
import { unreadFields } from './unread';

const SUREST_FIRST: readonly Claim[] = ['stated', 'inferred', 'fallback'];
const STANDARD_ENTRY_KINDS = ['Ingress', 'Gateway', 'HTTPRoute', 'GRPCRoute'];

/** Has the balancers read one cluster's manifests. */
export function trace(registry: Registry, manifests: readonly Manifest[], settings: Settings = {}): Cluster {
  const index = new ManifestIndex(manifests, registry);
  const surroundings = { registry, index, settings, platform: settings.platform ?? inferPlatform(registry, index) };
  const { owners, routes, paths, through } = readEntries(surroundings);
  const internal = unreachedPorts(index, through).map((port) => internalRoute(index, port));
  const owned = groupBy(owners.keys(), (manifest) => owners.get(manifest)?.balancer);
  const byBalancer = groupBy(paths, (path) => path.balancer);
  const unread = memoize((cluster: Cluster) => unreadFields(cluster, (copies) => trace(registry, copies, settings)));
  const cluster: Cluster = {
    ...surroundings,
    routes: [...routes, ...internal],
    paths,
    internalPaths: internal.flatMap(pathsOfRoute),
    meshPaths: routes.filter((route) => route.internal).flatMap(pathsOfRoute),
    owners,
    unread: (manifest) => unread(cluster)(manifest),
    pathsThrough: (manifest) => through.get(manifest) ?? [],
    ownedBy: (balancer) => owned.get(balancer) ?? [],
    pathsOf: (balancer) => byBalancer.get(balancer) ?? [],
  };
  return cluster;
}

interface Reading {
  readonly owners: Map<Manifest, Owner>;
  readonly routes: Route[];
  readonly paths: TrafficPath[];
  readonly through: Map<Manifest, TrafficPath[]>;
}

/** Reads each object that lets traffic in from outside. */
function readEntries(surroundings: Surroundings): Reading {
  const { index, registry } = surroundings;
  const { owners, routes, paths, through }: Reading = { owners: new Map(), routes: [], paths: [], through: new Map() };
  const withListeners = listenerFinder(surroundings);
  const read = (entry: Manifest): void => {
    const [reader, claim] = claimant(entry, surroundings) ?? [];
    if (!reader) return;
    const owner = { balancer: reader.name, inferred: claim === 'inferred' };
    owners.set(entry, owner);
    if (entry.kind === 'Gateway') return;
    for (const found of reader.read(entry, surroundings)) {
      const route = { ...withListeners(found), ...owner, internal: found.internal === true };
      routes.push(route);
      for (const path of route.internal ? [] : pathsOfRoute(route)) {
        paths.push(path);
        const { service = path.entry, targets } = path.backend;
        const passed = new Set([path.entry, service, ...targets.map((target) => target.workload.manifest)]);
        for (const manifest of passed) append(through, manifest, path);
      }
    }
  };
  const kinds = unique([...STANDARD_ENTRY_KINDS, ...registry.readers.flatMap(({ entryKinds = [] }) => entryKinds)]);
  for (const kind of kinds) index.ofKind(kind).forEach(read);
  for (const service of index.ofKind('Service')) {
    const type = serviceType(service);
    // A node port behind a route is that route's last hop, not a way in of its own.
    if (type === 'LoadBalancer' || (type === 'NodePort' && !through.has(service))) read(service);
  }
  return { owners, routes, paths, through };
}

/** Adds to a route's backends what they do with its traffic, where they are a proxy that a reader knows. */
function listenerFinder({ index, registry }: Surroundings): (route: ReadRoute) => ReadRoute {
  const readers = registry.readers.filter((reader) => reader.listenerBehind);
  const withListener = (hop: Hop): Hop => {
    for (const reader of readers) {
      const listener = reader.listenerBehind?.(index, hop.backend);
      if (listener) return { ...hop, backend: { ...hop.backend, listener } };
    }
    return hop;
  };
  return (route) => {
    const hops = route.hops.map(withListener);
    return hops.every((hop, i) => hop === route.hops[i]) ? route : { ...route, hops };
  };
}

/** The Service ports that no balancer sends to. For the others, the balancer's route asks more of the pods. */
function unreachedPorts(index: ManifestIndex, through: Reading['through']): Field[] {
  return index.ofKind('Service').flatMap((service) => {
    if (serviceType(service) === 'ExternalName') return [];
    const reached = new Set(through.get(service)?.map(({ backend }) => backend.servicePort?.value));
    return service.get('spec', 'ports').items.filter((port) => !reached.has(port.value));
  });
}

function claimant(entry: Manifest, surroundings: Surroundings): [BalancerReader, Claim] | undefined {
  const { readers } = surroundings.registry;
  const claims = readers.map((reader) => reader.claim(entry, surroundings));
  const surest = SUREST_FIRST.find((claim) => claims.includes(claim));
  return surest && [readers[claims.indexOf(surest)], surest];
}

/** The platform that the manifests agree on. Of one vendor's platforms, the fullest stands for all. */
function inferPlatform({ readers, vendors }: Registry, index: ManifestIndex): Cloud | undefined {
  const seen = new Set<Cloud | undefined>();
  for (const manifest of index.manifests) for (const reader of readers) seen.add(reader.platformOf?.(manifest, index));
  seen.delete(undefined);
  for (const { platforms = [] } of vendors) {
    for (const lesser of platforms.filter((each) => seen.has(each)).slice(1)) seen.delete(lesser);
  }
  return seen.size === 1 ? [...seen][0] : undefined;
}
