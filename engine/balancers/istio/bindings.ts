import { append, memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { GATEWAY, GROUP } from './facts';
import { hostsOf, portOf, type RouteKind, routeKindOf, takesTls } from './gateways';
import { mayBeSame, overlap } from './hosts';

/** The name that stands for all sidecars in a list of gateways. */
export const MESH = 'mesh';
export const ROUTE_KINDS: readonly RouteKind[] = ['http', 'tls', 'tcp'];

export const virtualServicesIn = memoize((index: ManifestIndex) =>
  index.ofKind('VirtualService').filter(({ group }) => group === GROUP),
);

/** The Gateway that a name means: `NAME`, `NAMESPACE/NAME`, or the older `NAME.NAMESPACE`. */
export function gatewayNameAt({ string: text = '', manifest }: Field): { name: string; namespace: string } {
  const [name, namespace] = text.includes('/') ? text.split('/').reverse() : text.split('.');
  return { name, namespace: !namespace || namespace === '.' ? manifest.namespace : namespace };
}

export function gatewayAt(index: ManifestIndex, at: Field): Manifest | undefined {
  const { name, namespace } = gatewayNameAt(at);
  return at.string === MESH ? undefined : index.find(GATEWAY, name, at.manifest, namespace);
}

/** A match's own gateways take the place of those of its VirtualService. */
export function gatewaysFor(root: Manifest, match?: Field): Field[] {
  const own = match?.get('gateways').items ?? [];
  return own.length ? own : root.get('spec', 'gateways').items;
}

export function isForMesh(gateways: readonly Field[]): boolean {
  return !gateways.length || gateways.some(({ string }) => string === MESH);
}

/** Whether a server takes a host from a VirtualService in that namespace. */
export function admits(server: Field, host: string, namespace?: string): boolean {
  return hostsOf(server).some((each) => overlap(each.host, host) && mayBeSame(each.namespace, namespace));
}

/** A Gateway's servers by each plain host that they name; those with a wildcard are under `*`. */
const serversByHost = memoize((gateway: Manifest) => {
  const found = new Map<string, Field[]>();
  for (const server of gateway.get('spec', 'servers').items) {
    for (const { host } of hostsOf(server)) append(found, host.startsWith('*') ? '*' : host.toLowerCase(), server);
  }
  return found;
});

export function serversAdmitting(gateway: Manifest, host: string, namespace?: string): Field[] {
  const byHost = serversByHost(gateway);
  const candidates = host.startsWith('*')
    ? [...byHost.values()].flat()
    : [...(byHost.get(host.toLowerCase()) ?? []), ...(byHost.get('*') ?? [])];
  return candidates.filter((server) => admits(server, host, namespace));
}

/** The servers of a Gateway that take any of a VirtualService's hosts. */
export function serversFor(gateway: Manifest, root: Manifest): Field[] {
  const hosts = root.get('spec', 'hosts').strings;
  return [...new Set(hosts.flatMap((host) => serversAdmitting(gateway, host, root.namespace)))];
}

/** Whether a server uses a rule of this kind with this match. One that ends TLS at layer 4 takes `tls` rules too. */
export function uses(server: Field, kind: RouteKind, match?: Field): boolean {
  const port = match?.get('port').number;
  const own = routeKindOf(server);
  return (own === kind || (own === 'tcp' && kind === 'tls' && takesTls(server))) && (!port || port === portOf(server));
}

export function delegateOf(index: ManifestIndex, rule: Field): Manifest | undefined {
  const at = rule.get('delegate');
  return at.exists
    ? index.find('VirtualService', at.get('name').text, rule.manifest, at.get('namespace').text)
    : undefined;
}

/** The rules that hand their requests to each VirtualService. */
export const delegationsIn = memoize((index: ManifestIndex) => {
  const found = new Map<Manifest | undefined, Field[]>();
  for (const root of virtualServicesIn(index)) {
    for (const rule of root.get('spec', 'http').items) append(found, delegateOf(index, rule), rule);
  }
  return found;
});
