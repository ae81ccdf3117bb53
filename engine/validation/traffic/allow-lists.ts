import { isPrivate } from '../../model/private-ranges';
import type { Cluster } from '../../model/cluster';
import { Declared } from '../../model/declared';
import type { Field } from '../../model/manifest';
import { AppProtocol } from '../../model/protocol';
import { type Installation, featuresInEffect, frontsOf, installationFor, webFronts } from '../../model/proxy';
import { keptId } from '../../model/reader';
import type { Route } from '../../model/route';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf, quote } from '../../model/text';
import type { TrafficPath } from '../../model/traffic-path';
import { expectsProxyProtocol, sendsProxyProtocol } from './proxy-protocol';
import { originOf } from './sources';
import type { Features } from '../../model/features';

const ID = 'allow-list-address';
const DECLARE = `set seesClientAddress: true on the balancer, or annotate the route with ${Declared.SEES_CLIENT_ADDRESS}: "true".`;

/** The rule for the balancers that have it under an id of their own or, with no arguments, for all others. */
export function allowListAddress(id = ID, balancers?: readonly string[]): Rule {
  return {
    id,
    severity: Severity.WARNING,
    summary: `An allow list is checked against the address of a node or a balancer, if ${balancers ? listOf(balancers) : 'a proxy'} does not see the client's.`,
    explanation:
      "Behind a Service with `externalTrafficPolicy: Cluster`, a proxy sees a node's address, and behind many cloud " +
      "balancers it sees the balancer's. An allow list then refuses every client or, if a range holds that address, admits every one.",
    source: 'https://kubernetes.io/docs/tutorials/services/source-ip/',
    check({ cluster, report }) {
      for (const route of cluster.routes) {
        if (route.internal || (keptId(cluster.registry, route.balancer, 'allowListAddress') ?? ID) !== id) continue;
        const problem = problemOf(route, cluster);
        if (problem) report(problem);
      }
    },
  };
}

function problemOf(route: Route, cluster: Cluster): Problem | undefined {
  const { at, value } = route.features.allowCidrs ?? inheritedList(route, cluster) ?? {};
  const installation = at && installationFor(cluster, route);
  if (!installation || route.entry.annotation(Declared.SEES_CLIENT_ADDRESS).text === 'true') return undefined;
  const { proxy, pods } = installation;
  // Anything may stand before a node port.
  const fronts = webFronts(installation).filter(({ entry }) => entry.get('spec', 'type').string !== 'NodePort');
  const header = proxy.addressHeader?.(cluster.index, at);
  if (fronts.length) {
    const isHiding = fronts.every((front) => hidesClient(front, installation, cluster, header));
    return isHiding ? hidden(at, fronts[0], installation, header) : undefined;
  }
  const inner = value?.find(isPrivate);
  // Only a proxy whose settings we read can be said to lack them.
  if (!inner || header || !proxy.addressHeader) return undefined;
  if (proxy.expectsProxyProtocol?.(cluster.index, pods, undefined).value) return undefined;
  return {
    at,
    severity: Severity.INFO,
    message: `If ${proxy.name} sees a node's address in place of the client's, and that is in ${quote(inner)}, this list admits everyone.`,
    fix: `Make sure that its Service has externalTrafficPolicy: Local, or sends the PROXY protocol. Then ${DECLARE}`,
  };
}

/** A list for all routes is judged only where the input shows what stands before the proxy. */
function inheritedList(route: Route, cluster: Cluster): Features['allowCidrs'] {
  return frontsOf(cluster, route).length ? featuresInEffect(cluster, route).allowCidrs : undefined;
}

function readsRequests({ protocol }: TrafficPath): boolean {
  return protocol.value !== AppProtocol.TCP;
}

function hidesClient(front: TrafficPath, installation: Installation, cluster: Cluster, header?: Field): boolean {
  // If only one end has the PROXY protocol, that is the fault.
  if (sendsProxyProtocol(front, cluster).value !== false) return false;
  if (expectsProxyProtocol(front, installation, cluster).value && !installation.proxy.proxyProtocolOptional) {
    return false;
  }
  if (readsRequests(front) && (header || !installation.proxy.addressHeader)) return false;
  const kind = originOf(front, cluster)?.kind;
  const isOwnClass = !front.source && front.entry.get('spec', 'loadBalancerClass').exists;
  return (kind === 'node' || kind === 'network') && !isOwnClass;
}

function hidden(at: Field, front: TrafficPath, { proxy }: Installation, header?: Field): Problem {
  const { entry, source, advice } = front;
  const ofBalancer = source?.kind === 'network';
  const seen = `Through ${entry.label}, ${proxy.name} sees ${ofBalancer ? "the balancer's" : "a node's"} address and not the client's`;
  const unfilled = header
    ? ` It is told to read a header, but this balancer adds none; only a CDN before it would.`
    : '';
  const cure = readsRequests(front)
    ? `Have ${proxy.name} take the address from X-Forwarded-For, or move the list to that balancer.`
    : ofBalancer
      ? `Turn on the PROXY protocol at both ends. ${advice.proxyProtocol ?? ''} For ${proxy.name}, ${proxy.proxyProtocolAdvice ?? 'turn it on too'}.`
      : `Set externalTrafficPolicy: Local on ${entry.label}.`;
  return {
    at,
    message: `${seen}, so this list refuses every client or admits every one.${unfilled}`,
    fix: `${cure} If the proxy gets the address anyway, ${DECLARE}`,
  };
}
