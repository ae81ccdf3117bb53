import type { Cluster } from '../../../model/cluster';
import { unique } from '../../../model/collections';
import type { Field } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { nearMiss } from '../../../model/near-miss';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { listOf, quote } from '../../../model/text';
import {
  delegateOf,
  delegationsIn,
  gatewayAt,
  gatewayNameAt,
  gatewaysFor,
  MESH,
  ROUTE_KINDS,
  serversFor,
  uses,
  virtualServicesIn,
} from '../bindings';
import { COMMON_PROBLEMS, GATEWAY, GROUP } from '../facts';
import { fleetOf, portOf, protocolOf, redirects, routeKindOf } from '../gateways';
import { isExportedTo, viewerOf } from '../hosts';
import { matchesOf } from '../matches';
import { boundGateways, hostProblem, referenceTo } from './route-hosts';

export const routeNotAttached: Rule = {
  id: 'istio-route-not-attached',
  severity: Severity.ERROR,
  summary: 'A VirtualService, or a part of it, is used by no gateway or sidecar that it is meant for.',
  explanation:
    'It must name the Gateway, with its namespace if that is another; share a host with one of its servers; be ' +
    'exported to the pods of the gateway; and have the kind of rule that the server takes. Otherwise requests get 404.',
  source: COMMON_PROBLEMS,
  check({ cluster, report }) {
    for (const entry of virtualServicesIn(cluster.index)) {
      const rules = ROUTE_KINDS.flatMap((kind) => entry.get('spec', kind).items);
      const problems = [
        ...gatewaysFor(entry).map((name) => gatewayProblem(cluster, name)),
        ...entry.get('spec', 'hosts').items.map((host) => hostProblem(cluster.index, host)),
        ...rules.flatMap(matchesOf).map((match) => matchProblem(cluster.index, match)),
        ...rules.map((rule) => delegateProblem(cluster, rule)),
      ];
      for (const problem of problems) if (problem) report({ severity: Severity.WARNING, ...problem });
    }
  },
};

function gatewayProblem(cluster: Cluster, at: Field): Problem | undefined {
  if (!at.string || at.string === MESH) return undefined;
  const gateway = gatewayAt(cluster.index, at);
  if (!gateway) return missingGateway(cluster, at);
  const [entry, servers] = [at.manifest, serversFor(gateway, at.manifest)];
  const fleet = fleetOf(cluster.index, gateway);
  if (!isExportedTo(entry, viewerOf(fleet))) {
    return {
      at: entry.get('spec', 'exportTo'),
      message: `exportTo hides this VirtualService from the pods of ${gateway.label}, so its requests get 404.`,
      fix: `Add ${fleet?.namespace ?? "the namespace of the gateway's pods"} to exportTo, or remove it.`,
    };
  }
  const kinds = ROUTE_KINDS.filter((kind) => entry.get('spec', kind).items.length);
  const serving = servers.filter((server) => !redirects(server));
  if (!kinds.length || !serving.length || serving.some((server) => kinds.some((kind) => uses(server, kind)))) {
    return undefined;
  }
  const [server] = serving;
  const mode = server.get('tls', 'mode').string;
  return {
    at: entry.get('spec', kinds[0]),
    severity: Severity.ERROR,
    message: `The server of ${gateway.label} for this host is ${protocolOf(server)}${mode ? ` with TLS mode ${mode}` : ''}, and takes only ${routeKindOf(server)} rules. These ${kinds[0]} rules are not used, so clients get 404 or a reset.`,
    fix: `Write them as ${routeKindOf(server)} rules, or ${{ http: 'make the server HTTP, or HTTPS with mode: SIMPLE and a credentialName', tls: 'give the server tls.mode: PASSTHROUGH', tcp: 'make the server TCP' }[kinds[0]]}.`,
  };
}

function missingGateway({ index, settings }: Cluster, at: Field): Problem | undefined {
  const { name, namespace } = gatewayNameAt(at);
  const all = index.ofKind(GATEWAY);
  const meant =
    nearMiss(index, 'Gateway', name, at.manifest, ({ group }) => group !== GROUP) ??
    (all.length === 1 && !boundGateways(index).has(all[0]) && serversFor(all[0], at.manifest).length
      ? all[0]
      : undefined);
  const standard = meant ? undefined : index.find('Gateway', name, at.manifest, namespace);
  if (!meant && !standard && !settings.complete) return undefined;
  const other = meant
    ? `, but there is ${referenceTo(meant)}`
    : standard
      ? "; the one of that name is the Gateway API's"
      : '';
  return {
    at,
    subject: at.string,
    severity: settings.complete ? Severity.ERROR : Severity.WARNING,
    message: `There is no Istio Gateway ${quote(name)} in the namespace ${namespace || 'of this VirtualService'}${other}. The VirtualService binds to nothing, and its requests get 404.`,
    fix: meant
      ? `Write ${referenceTo(meant)}.`
      : standard
        ? 'Route through it with an HTTPRoute.'
        : 'Add the Gateway, or name another as NAMESPACE/NAME.',
  };
}

/** A match for a gateway or a port that the VirtualService is not served on. */
function matchProblem(index: ManifestIndex, match: Field): Problem | undefined {
  const entry = match.manifest;
  if (delegationsIn(index).has(entry)) return undefined;
  const keyOf = (at: Field): string => (at.string === MESH ? MESH : Object.values(gatewayNameAt(at)).join('/'));
  const listed = gatewaysFor(entry).length ? gatewaysFor(entry).map(keyOf) : [MESH];
  const stray = match
    .get('gateways')
    .items.find(
      (at) =>
        !listed.includes(keyOf(at)) &&
        !gatewaysFor(entry).some((each) => gatewayAt(index, each) && gatewayAt(index, each) === gatewayAt(index, at)),
    );
  if (stray) {
    const message = `This match is for ${quote(stray.string)}, which the VirtualService's own gateways leave out, so it never fires.`;
    return { at: stray, message, fix: 'List it in spec.gateways too.' };
  }
  const [port, gateways] = [match.get('port').number, gatewaysFor(entry, match).map((at) => gatewayAt(index, at))];
  if (!port || !gateways.length || gateways.includes(undefined)) return undefined;
  const ports = unique(
    gateways.flatMap((each) => (each ? serversFor(each, entry) : [])).flatMap((server) => portOf(server) ?? []),
  );
  if (!ports.length || ports.includes(port)) return undefined;
  const message = `This match is for port ${port}, and the Gateway serves these hosts on ${listOf(ports, 'and')}, so it never fires.`;
  return { at: match.get('port'), message, fix: `Match the server's port, ${listOf(ports)}, or remove port.` };
}

function delegateProblem({ index, settings }: Cluster, rule: Field): Problem | undefined {
  const [at, delegate] = [rule.get('delegate'), delegateOf(index, rule)];
  if (!at.exists) return undefined;
  if (!delegate) {
    const name = at.get('name').text ?? '';
    const meant = nearMiss(
      index,
      'VirtualService',
      name,
      rule.manifest,
      (each) => each.get('spec', 'hosts').exists || (each.name !== name && delegationsIn(index).has(each)),
    );
    if (!meant && !settings.complete) return undefined;
    const message = `There is no VirtualService ${quote(name)} where this rule looks for its delegate, so its requests get 404.`;
    return {
      at,
      message,
      fix: meant
        ? `Write name: ${meant.name} and namespace: ${meant.namespace || 'default'}.`
        : 'Add it, or remove the rule.',
    };
  }
  const hasHosts = delegate.get('spec', 'hosts').items.length > 0;
  if (!hasHosts && isExportedTo(delegate, rule.manifest.namespace)) return undefined;
  return {
    at: delegate.get('spec', hasHosts ? 'hosts' : 'exportTo'),
    message: `${rule.manifest.label} hands requests to this VirtualService, which is no delegate for it because ${hasHosts ? 'it has hosts' : 'exportTo hides it'}. They get 404.`,
    fix: hasHosts ? 'Remove its hosts and gateways.' : `Add ${rule.manifest.namespace} to exportTo.`,
  };
}
