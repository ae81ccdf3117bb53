import { type Backend, type ProxyListener, targetPortOf } from '../../model/backend';
import { append, groupBy, memoize, unique } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { PROXY_CONFIG, meshWideConfig } from '../../model/mesh';
import type { Listener } from '../../model/traffic-path';
import { findPodPort, hasLabels, type Workload } from '../../model/workload';
import { GATEWAY, IMAGE } from './facts';

type Labels = ReadonlyMap<string, string>;

/** The pods that one selector picks, in any namespace, with all the Gateways that configure them. */
export interface Fleet {
  readonly labels: Labels;
  readonly servers: readonly Field[];
  readonly workloads: readonly Workload[];
  readonly services: readonly Manifest[];
  /** Known if its pods or their Service are in the input. */
  readonly namespace?: string;
}

const pairsOf = (labels: Labels): string[] => [...labels].map((pair) => pair.join('=')).sort();
const selectorOf = (manifest: Manifest): Labels => manifest.get('spec', 'selector').stringMap;

/** Finds, in any namespace, what has all of some labels. */
function finderOf<T>(all: readonly T[], labelsOf: (each: T) => Labels): (wanted: Labels) => T[] {
  const byPair = new Map<string, T[]>();
  for (const each of all) for (const pair of pairsOf(labelsOf(each))) append(byPair, pair, each);
  return (wanted) => {
    const [fewest = []] = pairsOf(wanted)
      .map((pair) => byPair.get(pair) ?? [])
      .sort((a, b) => a.length - b.length);
    return fewest.filter((each) => hasLabels(labelsOf(each), wanted));
  };
}

export const fleetsIn = memoize((index: ManifestIndex): ReadonlyMap<string, Fleet> => {
  const groups = groupBy(index.ofKind(GATEWAY), (gateway) => pairsOf(selectorOf(gateway)).join());
  if (!groups.size) return new Map();
  const workloadsWith = finderOf(index.workloads, ({ labels }) => labels);
  const servicesWith = finderOf(
    index.ofKind('Service'),
    (service) => index.behind(service)[0]?.labels ?? selectorOf(service),
  );
  const fleetFor = (gateways: Manifest[]): Fleet => {
    const labels = selectorOf(gateways[0]);
    const [workloads, services] = [workloadsWith(labels), servicesWith(labels)];
    const servers = gateways
      .flatMap((gateway) => gateway.get('spec', 'servers').items)
      .filter((server) => portOf(server) && protocolOf(server));
    const namespaces = unique(
      [...workloads.map(({ manifest }) => manifest), ...services].map((each) => each.namespace),
    );
    return { labels, servers, workloads, services, namespace: (namespaces.length === 1 && namespaces[0]) || undefined };
  };
  return new Map([...groups].map(([key, gateways]) => [key, fleetFor(gateways)]));
});

export function fleetOf(index: ManifestIndex, gateway: Manifest): Fleet | undefined {
  return fleetWith(index, selectorOf(gateway));
}

export function fleetWith(index: ManifestIndex, selector: Labels): Fleet | undefined {
  return fleetsIn(index).get(pairsOf(selector).join());
}

/** Whether a workload's pods are a gateway, and no app with a sidecar. */
export function isGateway({ pod }: Workload): boolean {
  return IMAGE.test(pod.get('spec', 'containers', 0, 'image').text ?? '');
}

const fleetsByService = memoize((index: ManifestIndex) => {
  const found = new Map<Manifest | undefined, Fleet[]>();
  for (const fleet of fleetsIn(index).values()) for (const service of fleet.services) append(found, service, fleet);
  return found;
});

/** The gateways that a Service leads to. */
export function fleetsBehind(index: ManifestIndex, service: Manifest | undefined): readonly Fleet[] {
  return fleetsByService(index).get(service) ?? [];
}

/** What a server does with a connection, and so which list of a VirtualService it takes its routes from. */
export type RouteKind = 'http' | 'tls' | 'tcp';

export function protocolOf(server: Field): string {
  return server.get('port', 'protocol').string?.toUpperCase() ?? '';
}

export function takesTls(server: Field): boolean {
  return ['HTTPS', 'TLS'].includes(protocolOf(server));
}

export function passesThrough(server: Field): boolean {
  return takesTls(server) && /PASSTHROUGH/.test(server.get('tls', 'mode').string ?? '');
}

export function routeKindOf(server: Field): RouteKind {
  if (passesThrough(server)) return 'tls';
  return /^(HTTP|GRPC)/.test(protocolOf(server)) ? 'http' : 'tcp';
}

export function portOf(server: Field): number | undefined {
  return server.get('port', 'number').number;
}

export function redirects(server: Field): boolean {
  return !takesTls(server) && server.get('tls', 'httpsRedirect').boolean === true;
}

export function listenerOf(server: Field): Listener {
  const secure = takesTls(server) && !passesThrough(server);
  const protocol = routeKindOf(server) === 'http' ? (secure ? 'HTTPS' : 'HTTP') : secure ? 'TLS' : 'TCP';
  return { port: portOf(server), protocol, redirects: redirects(server) };
}

/** A server's hosts, each with the only namespace whose VirtualServices may use it. */
export function hostsOf(server: Field): { host: string; namespace?: string }[] {
  return server.get('hosts').strings.map((written) => {
    const [host, scope = '*'] = written.split('/').reverse();
    return { host, namespace: scope === '*' ? undefined : scope === '.' ? server.manifest.namespace : scope };
  });
}

/** The servers of a fleet by the port of its pods: the target of the Service port with their number, or else that number. */
const serversByPodPort = memoize((fleet: Fleet) => {
  const ports = fleet.services.flatMap((service) => service.get('spec', 'ports').items);
  return groupBy(fleet.servers, (server) => {
    const exposed = ports.find((port) => port.get('port').number === portOf(server));
    return exposed ? podPortOf(fleet, exposed) : portOf(server);
  });
});

export function podPortOf({ workloads }: Fleet, servicePort: Field): string | number | undefined {
  const port = targetPortOf(servicePort);
  return (port !== undefined && workloads.length && findPodPort(workloads[0].pod, port).number) || port;
}

/** The servers that a backend's traffic reaches, if its pods are a gateway. */
export function serversBehind(index: ManifestIndex, { service, servicePort }: Backend): Field[] {
  if (!servicePort) return [];
  return fleetsBehind(index, service).flatMap(
    (fleet) => serversByPodPort(fleet).get(podPortOf(fleet, servicePort)) ?? [],
  );
}

/** What an Istio gateway does on the port that another balancer sends to. */
export function listenerBehind(index: ManifestIndex, backend: Backend): ProxyListener | undefined {
  if (!fleetsBehind(index, backend.service).length) return undefined;
  const servers = serversBehind(index, backend);
  if (!servers.length) return { evidence: 'no server in the input has that port', trustsScheme: false };
  const [server] = servers;
  return {
    tls: routeKindOf(server) === 'tcp' && !takesTls(server) ? undefined : takesTls(server),
    evidence: `the server of ${server.manifest.label} there has the protocol ${protocolOf(server)}`,
    redirect: servers.find(redirects)?.get('tls', 'httpsRedirect'),
    trustsScheme: trustsProxies(index, backend.targets.at(0)?.workload),
  };
}

/** Whether a gateway believes the `X-Forwarded-` headers that it gets. */
export function trustsProxies(index: ManifestIndex, gateway: Workload | undefined): boolean {
  const own = gateway?.pod.get('metadata', 'annotations', PROXY_CONFIG).text;
  return /numTrustedProxies"?\s*:\s*[1-9]/.test(`${own} ${meshWideConfig(index)}`);
}
