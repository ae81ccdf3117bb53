import { coverRange } from '../../model/cidr';
import { hasPrivateAddress, isRange, overlaps } from '../../model/private-ranges';
import type { Cluster } from '../../model/cluster';
import { isGenerated } from '../../model/declared';
import type { Field } from '../../model/manifest';
import type { TrafficPath } from '../../model/traffic-path';
import { matchesSelector } from '../../model/workload';
import type { Origin } from './sources';
import { isGatewayRoute } from '../../model/gateway-parents';

// Whether the peers of a NetworkPolicy can match a path's traffic. What the input leaves open counts as a match.

type Pods = Extract<Origin, { kind: 'pods' }>;

const NAME_LABEL = 'kubernetes.io/metadata.name';
const GATEWAY_LABEL = 'gateway.networking.k8s.io/gateway-name';
export const OF_A_PROXY = /ingress|gateway|proxy|nginx|traefik|envoy|contour|kong/;
/** Namespaces that policies often admit, and in which no proxy runs. */
const OF_OTHER_TOOLS = /^(monitoring|prometheus|observability|logging|cert-manager|argocd|flux-system)$/;

/** The fixed ranges that the peers do not admit in full. */
export function missingRanges(peers: readonly Field[], ranges: readonly string[]): string[] {
  const blocks = peers.map((peer) => peer.get('ipBlock'));
  return ranges.filter((range) => {
    const whole = blocks.filter((block) => !exceptions(block).some((each) => overlaps(each, range)));
    return !coverRange(whole.map((block) => block.get('cidr').string ?? '').filter(isRange), range);
  });
}

function exceptions(block: Field): string[] {
  return block.get('except').strings.filter(isRange);
}

/** Whether a peer may match an address inside the network: that of a node, a pod or a cloud balancer. */
export function admitsInnerAddress(peer: Field): boolean {
  const range = peer.get('ipBlock', 'cidr').string;
  return range !== undefined && (!isRange(range) || hasPrivateAddress(range, exceptions(peer.get('ipBlock'))));
}

export function mayMatch(peer: Field, origin: Origin | undefined, path: TrafficPath, cluster: Cluster): boolean {
  if (peer.get('ipBlock').exists) {
    // An app from the constructs has the ranges that its owner gave for the balancer.
    return !origin || origin.kind === 'client' || admitsInnerAddress(peer) || isStated(path);
  }
  if (!origin) return peer.get('namespaceSelector').exists || mayBeBeside(peer.get('podSelector'), path);
  return origin.kind === 'pods' && mayBeInNamespace(peer, origin, path, cluster) && mayBePods(peer, origin);
}

function isStated({ backend: { service } }: TrafficPath): boolean {
  return service !== undefined && isGenerated(service);
}

/** A Gateway's pods often run in its own namespace, and an Ingress controller's seldom in an app's. */
function mayBeBeside(selector: Field, { entry }: TrafficPath): boolean {
  return entry.kind !== 'Ingress' && OF_A_PROXY.test(JSON.stringify(selector.value ?? ''));
}

function mayBeInNamespace(peer: Field, origin: Pods, path: TrafficPath, { index }: Cluster): boolean {
  const [selector, policy] = [peer.get('namespaceSelector'), peer.manifest];
  const { installation } = origin;
  const usual = installation?.proxy.namespace;
  const namespace = origin.namespace ?? (usual && index.find('Namespace', usual, policy) ? usual : undefined);
  // Some controllers run a Gateway's pods in its namespace, under the standard's label.
  const isOfGateway = peer.get('podSelector', 'matchLabels', GATEWAY_LABEL).exists;
  if (isOfGateway && !origin.namespace && isGatewayRoute(path.entry)) return true;
  if (!selector.exists) {
    if (namespace) return namespace === policy.namespace || (!policy.namespace && origin.namespace !== usual);
    // Pods that state no namespace land beside the policy.
    if (installation?.pods || policy.namespace === usual) return true;
    return (!installation || origin.labels !== undefined) && mayBeBeside(peer.get('podSelector'), path);
  }
  if (isStated(path) && !origin.namespace) return true;
  const named = selector.get('matchLabels', NAME_LABEL).text;
  if (!namespace) {
    const name = named ?? selector.get('matchLabels', 'name').text ?? '';
    const isOwn = name === policy.namespace && name !== usual && !OF_A_PROXY.test(name);
    return !name || !(OF_OTHER_TOOLS.test(name) || (isOwn && !mayBeBeside(peer.get('podSelector'), path)));
  }
  const labels = index.find('Namespace', namespace, policy)?.get('metadata', 'labels').stringMap;
  if (labels) return matchesSelector(selector, labels.set(NAME_LABEL, namespace));
  return !contradicts(selector, new Map([[NAME_LABEL, namespace]]));
}

function mayBePods(peer: Field, { installation, labels }: Pods): boolean {
  const selector = peer.get('podSelector');
  if (!selector.exists) return true;
  return installation?.pods ? matchesSelector(selector, installation.pods.labels) : !contradicts(selector, labels);
}

/** Whether a selector asks for another value of a label that is known. */
function contradicts(selector: Field, known: ReadonlyMap<string, string> = new Map()): boolean {
  const isOther = (term: Field): boolean => {
    const [value, operator] = [known.get(term.get('key').string ?? ''), term.get('operator').string];
    if (value === undefined || operator === 'Exists') return false;
    return operator === 'DoesNotExist' || term.get('values').strings.includes(value) !== (operator === 'In');
  };
  return (
    [...selector.get('matchLabels').stringMap].some(([key, value]) => (known.get(key) ?? value) !== value) ||
    selector.get('matchExpressions').items.some(isOther)
  );
}
