import { memoize } from '../../../model/collections';
import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { nearMiss } from '../../../model/near-miss';
import { type Problem, Severity } from '../../../model/rule';
import { quote, someOf } from '../../../model/text';
import { gatewayAt, gatewaysFor, isForMesh, MESH, serversAdmitting, serversFor, virtualServicesIn } from '../bindings';
import { GATEWAY } from '../facts';
import { fleetOf, hostsOf, redirects, takesTls } from '../gateways';
import { fullHostOf, halfNamedService, overlap, serviceAt } from '../hosts';

// The hosts of a VirtualService that no gateway or sidecar routes by it.

export const referenceTo = ({ namespace, name }: Manifest): string => (namespace ? `${namespace}/${name}` : name);

export const boundGateways = memoize(
  (index: ManifestIndex) =>
    new Set(virtualServicesIn(index).flatMap((each) => gatewaysFor(each).map((at) => gatewayAt(index, at)))),
);

/** The hosts that are routed at a gateway, or that a ServiceEntry makes known to sidecars. */
const hostsInUse = memoize((index: ManifestIndex) => {
  const routed = virtualServicesIn(index).filter((each) => gatewaysFor(each).some(({ string }) => string !== MESH));
  return new Set([...routed, ...index.ofKind('ServiceEntry')].flatMap((each) => each.get('spec', 'hosts').strings));
});

export function hostProblem(index: ManifestIndex, at: Field): Problem | undefined {
  const [entry, host] = [at.manifest, at.string ?? ''];
  const names = gatewaysFor(entry).filter(({ string }) => string !== MESH);
  if (!names.length) return meshHostProblem(index, at);
  const gateways = names.flatMap((name) => gatewayAt(index, name) ?? []);
  const service = serviceAt(index, at);
  if (gateways.length < names.length || (service && isForMesh(gatewaysFor(entry)))) return undefined;
  const servers = gateways.flatMap((gateway) => serversAdmitting(gateway, host, entry.namespace));
  if (servers.length) return onlyRedirected(index, at, servers);
  const isDead = gateways.every((gateway) => !serversFor(gateway, entry).length);
  if (!isDead && isForMesh(gatewaysFor(entry))) return undefined;
  const [{ label }] = gateways;
  const listed = gateways.flatMap((gateway) => gateway.get('spec', 'servers').items.flatMap(hostsOf));
  if (!listed.length) return undefined;
  const reserved = listed.find((each) => overlap(each.host, host));
  const problem = {
    at,
    subject: host,
    severity: isDead ? Severity.ERROR : Severity.WARNING,
    restsOn: [gateways[0].get('spec', 'servers')],
  };
  if (reserved) {
    const message = `${label} takes ${quote(host)} only from VirtualServices in the namespace ${reserved.namespace}, so its requests get 404.`;
    return { ...problem, message, fix: `List ${entry.namespace}/${reserved.host} in the server's hosts.` };
  }
  const outcome = service
    ? 'Calls from other pods do not use these rules either, since gateways leaves out mesh'
    : 'Its requests get 404, or a reset over TLS';
  return {
    ...problem,
    message: `No server of ${label} has the host ${quote(host)}; they have ${someOf(listed.map((each) => each.host))}. ${outcome}.`,
    fix:
      service && !isDead
        ? 'Add mesh to gateways.'
        : "Name the same host in the VirtualService and in a server's hosts.",
  };
}

/** A gateway that ends TLS for other hosts redirects this one to where nothing answers. */
function onlyRedirected(index: ManifestIndex, at: Field, servers: readonly Field[]): Problem | undefined {
  const own = servers[0].manifest.get('spec', 'servers').items;
  if (!servers.every(redirects) || !own.some(takesTls) || !fleetOf(index, servers[0].manifest)) return undefined;
  return {
    at,
    subject: at.string,
    message: `${servers[0].manifest.label} redirects ${quote(at.string)} to HTTPS, and has no HTTPS server for that host. Clients then get a reset.`,
    fix: 'Add the host to an HTTPS server.',
  };
}

const hostsByGateway = memoize((index: ManifestIndex) => {
  const pairs = index.ofKind(GATEWAY).flatMap((gateway) =>
    gateway
      .get('spec', 'servers')
      .items.flatMap(hostsOf)
      .map(({ host }) => [host, gateway] as const),
  );
  return new Map(pairs);
});

function meshHostProblem(index: ManifestIndex, at: Field): Problem | undefined {
  const [entry, host] = [at.manifest, at.string ?? ''];
  if (serviceAt(index, at) || (host !== '*' && hostsInUse(index).has(host))) return undefined;
  const named = [host, host.replace(/^[^.]+/, '*')].map((each) => hostsByGateway(index).get(each)).find(Boolean);
  const any = hostsByGateway(index).get('*');
  const gateway = named ?? (any && !boundGateways(index).has(any) ? any : undefined);
  if (gateway || host === '*') {
    return {
      at: entry.get('spec', 'gateways'),
      message: `This VirtualService names no Gateway, so only sidecars use it. Requests for ${quote(host)} from outside get 404.`,
      fix: `Add ${gateway ? referenceTo(gateway) : 'its Gateway'} to gateways.`,
    };
  }
  const meant =
    halfNamedService(index, at) ??
    (host.includes('.') ? undefined : nearMiss(index, 'Service', host, entry, ({ name }) => name !== host));
  if (!meant || entry.get('spec', 'hosts').items.some((each) => serviceAt(index, each) === meant)) return undefined;
  return {
    at,
    subject: host,
    message: `Istio does not read ${quote(host)} as Service ${referenceTo(meant)}: it completes only a bare name, and with this object's namespace. Calls to that Service do not use these rules.`,
    fix: `Write ${fullHostOf(meant)}.`,
  };
}
