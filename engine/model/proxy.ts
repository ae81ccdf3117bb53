import { groupBy, memoize, unique } from './collections';
import type { Cluster } from './cluster';
import { ingressClassOf } from './ingress-routes';
import type { Field, Manifest } from './manifest';
import type { ManifestIndex } from './manifest-index';
import type { Fact, TrafficPath } from './traffic-path';
import { runningContainers, type Workload } from './workload';
import type { Features } from './features';
import type { Route } from './route';

/** A balancer that runs as pods in the cluster. They are the source of its hops, and the target of the balancer before it. */
export interface Proxy {
  /** For messages, such as `ingress-nginx`. */
  readonly name: string;
  /** Matches the image of its pods. Absent if its controller makes them, so that no manifest has them. */
  readonly image?: RegExp;
  /** Matches the name by which its own Service selects the pods, for input that lacks them. */
  readonly appLabel?: RegExp;
  /** A path that it answers with 200 on the ports that take traffic, whatever its routes are. */
  readonly healthPath?: string;
  /** The namespace in which it is usually installed. */
  readonly namespace: string;
  /** Whether a port of its pods expects the PROXY protocol's header; unknown unless its settings are in the input. */
  expectsProxyProtocol?(index: ManifestIndex, pods: Workload | undefined, port: number | undefined): Fact<boolean>;
  /** Whether such a port takes connections without the header too. */
  readonly proxyProtocolOptional?: boolean;
  /** How to turn that on, as a clause: `set use-proxy-protocol: "true" in its ConfigMap`. */
  readonly proxyProtocolAdvice?: string;
  /** The setting by which it takes the client's address from a header, for an allow list. */
  addressHeader?(index: ManifestIndex, list: Field): Field | undefined;
}

/** What the input shows of one running proxy. */
export interface Installation {
  readonly proxy: Proxy;
  readonly pods?: Workload;
  /** The paths by which other balancers send to it. */
  readonly fronts: readonly TrafficPath[];
  /** Absent if the input does not show it. */
  readonly namespace?: string;
}

const APP_LABELS = ['app.kubernetes.io/name', 'app'];

/** The workloads that run a proxy. */
export function podsOf(index: ManifestIndex, proxy: Proxy): readonly Workload[] {
  return workloadsRunning(index)(proxy);
}

const workloadsRunning = memoize((index: ManifestIndex) =>
  memoize(({ image }: Proxy) =>
    image
      ? index.workloads.filter(({ pod }) =>
          runningContainers(pod).some((each) => image.test(each.get('image').string ?? '')),
        )
      : [],
  ),
);

/** The command and the arguments of all of a pod's containers. */
export const argumentsOf = memoize(({ pod }: Workload): readonly Field[] =>
  runningContainers(pod).flatMap((each) => [...each.get('command').items, ...each.get('args').items]),
);

/** Of several installations of a proxy, the one whose flags name an entry's class. */
export function podsServing(index: ManifestIndex, proxy: Proxy, entry: Manifest): Workload | undefined {
  const all = podsOf(index, proxy);
  const name = all.length && entry.kind === 'Ingress' ? ingressClassOf(index, entry).name : undefined;
  const named = name ? podsByClass(all).get(name) : undefined;
  if (named) return named.length === 1 ? named[0] : undefined;
  return all.length === 1 && (!name || !podsByClass(all).size) ? all[0] : undefined;
}

const podsByClass = memoize((all: readonly Workload[]) => {
  const classOf = (pods: Workload): string | undefined =>
    argumentsOf(pods)
      .map(({ string = '' }) => /ingress[-.]?class=(.+)/i.exec(string)?.[1])
      .find(Boolean);
  const groups = groupBy(all, classOf);
  groups.delete(undefined);
  return groups;
});

/** The installations of a proxy that the input has pods or a Service of. */
export function installationsOf(cluster: Cluster, proxy: Proxy): ReadonlyMap<Workload | undefined, Installation> {
  return installationsIn(cluster)(proxy);
}

const installationsIn = memoize((cluster: Cluster) =>
  memoize((proxy: Proxy) => {
    const isFront = ({ balancer }: TrafficPath): boolean => cluster.registry.vendorOf(balancer)?.proxy !== proxy;
    const found = new Map<Workload | undefined, Installation>();
    for (const pods of podsOf(cluster.index, proxy)) {
      const fronts = cluster.pathsThrough(pods.manifest).filter(isFront);
      found.set(pods, { proxy, pods, fronts, namespace: pods.manifest.namespace || undefined });
    }
    const fronts = found.size ? [] : podlessPaths(cluster).filter((path) => selects(path, proxy) && isFront(path));
    const services = unique(fronts.map(({ backend }) => backend.service));
    if (services.length === 1) found.set(undefined, { proxy, fronts, namespace: services[0]?.namespace || undefined });
    return found;
  }),
);

const podlessPaths = memoize(({ paths }: Cluster) =>
  paths.filter(({ backend }) => backend.service && !backend.targets.length),
);

function selects({ backend }: TrafficPath, { appLabel }: Proxy): boolean {
  return APP_LABELS.some((key) => appLabel?.test(backend.service?.get('spec', 'selector', key).text ?? ''));
}

/** The proxy that serves a route, if its balancer is one, with as much as the input shows of it. */
export function installationFor(
  cluster: Cluster,
  { balancer, entry }: Pick<TrafficPath, 'balancer' | 'entry'>,
): Installation | undefined {
  const proxy = cluster.registry.vendorOf(balancer)?.proxy;
  if (!proxy) return undefined;
  return installationsOf(cluster, proxy).get(podsServing(cluster.index, proxy, entry)) ?? { proxy, fronts: [] };
}

/** The paths of the balancers that stand before a route's proxy, and carry its requests. */
export function frontsOf(cluster: Cluster, route: Pick<TrafficPath, 'balancer' | 'entry'>): readonly TrafficPath[] {
  const installation = installationFor(cluster, route);
  return installation?.fronts.length ? webFronts(installation) : [];
}

/** A proxy's Service may list ports for metrics or raw TCP too. One path of each entry and port stands for all. */
export const webFronts = memoize(({ fronts }: Installation): readonly TrafficPath[] => {
  const isWeb = ({ backend: { servicePort } }: TrafficPath): boolean =>
    servicePort?.get('protocol').string !== 'UDP' &&
    ([80, 443].includes(servicePort?.get('port').number ?? 0) ||
      /^(https?|http2|web|websecure)$/.test(servicePort?.get('name').string ?? ''));
  const byPort = groupBy(
    fronts.filter(isWeb),
    ({ entry, backend }) => `${entry.label} ${backend.name}:${backend.port}`,
  );
  return [...byPort.values()].map(([first]) => first);
});

/** A route's features, with the allow list and the body size that its proxy's own settings give all routes. */
export function featuresInEffect({ registry, index }: Cluster, route: Route): Features {
  const habits = index.ofKind('ConfigMap').length ? registry.vendorOf(route.balancer)?.habits : undefined;
  const inherited = route.hops.length ? habits?.unasked(route, index).features : undefined;
  if (!inherited) return route.features;
  const { allowCidrs, maxBodySize } = { ...route.features, ...inherited };
  return { ...route.features, allowCidrs, maxBodySize };
}
