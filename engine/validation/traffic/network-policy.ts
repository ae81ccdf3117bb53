import type { Target } from '../../model/backend';
import { type Cluster, errorUnlessInferred } from '../../model/cluster';
import { append, memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf } from '../../model/text';
import type { TrafficPath } from '../../model/traffic-path';
import { findPodPort, type Workload } from '../../model/workload';
import { eachTarget, KUBERNETES_DOCS } from './each-path';
import { admitsInnerAddress, mayMatch, missingRanges, OF_A_PROXY } from './policy-peers';
import { describeOrigin, type Origin, originOf } from './sources';

/** The policies that isolate pods: by workload, or by namespace for those that select every pod. */
const isolating = memoize((index: ManifestIndex) => {
  const policies = new Map<Manifest | string, Manifest[]>();
  for (const policy of index.ofKind('NetworkPolicy')) {
    const types = policy.get('spec', 'policyTypes').strings;
    const selector = policy.get('spec', 'podSelector');
    if (types.length && !types.includes('Ingress')) continue;
    const selectsAll = !selector.get('matchLabels').keys.length && !selector.get('matchExpressions').items.length;
    if (selectsAll) append(policies, policy.namespace || 'default', policy);
    else for (const { manifest } of index.selectedBy(selector)) append(policies, manifest, policy);
  }
  return policies;
});

/** The policies that decide what reaches a workload's pods. */
export function policiesOf(index: ManifestIndex, { manifest }: Workload): Manifest[] {
  return [manifest, manifest.namespace || 'default'].flatMap((key) => isolating(index).get(key) ?? []);
}

const shutOut: Rule = {
  id: 'network-policy-blocks-balancer',
  severity: Severity.ERROR,
  summary: 'A NetworkPolicy isolates the pods, and none admits the balancer.',
  explanation:
    "Once any policy selects a pod, only what some policy allows gets in. The ports in a policy are the container's, not " +
    "the Service's. Probes come from the node and still pass, so the pods look Ready. A peer counts only if it can match " +
    "the traffic's source: a cloud balancer's addresses, a node's after kube-proxy, or the pods of a proxy in their own namespace.",
  source: `${KUBERNETES_DOCS}/services-networking/network-policies/`,
  check: eachTarget((path, target, cluster) => {
    const policies = policiesOf(cluster.index, target.workload);
    const served = target.proxy?.port ?? target.number;
    if (!policies.length || served === undefined || path.route.internal) return undefined;
    const checked = path.target.value === 'pod' ? path.healthCheck.value?.port : undefined;
    const ports = typeof checked === 'number' ? [served, checked] : [served];
    return ports.map((port) => faultAt(path, target, port, policies, cluster)).find(Boolean);
  }),
};

function faultAt(
  path: TrafficPath,
  target: Target,
  port: number,
  policies: Manifest[],
  cluster: Cluster,
): Problem | undefined {
  const rules = policies
    .flatMap((policy) => policy.get('spec', 'ingress').items)
    .filter((rule) => opens(rule, target, port));
  if (rules.some((rule) => !rule.get('from').items.length)) return undefined;
  const peers = rules.flatMap((rule) => rule.get('from').items);
  const origin = originOf(path, cluster);
  const { ranges, subnet } = origin?.kind === 'network' ? origin : {};
  const missing = missingRanges(peers, ranges ?? []);
  const isServed = port === (target.proxy?.port ?? target.number);
  const admitted = ranges
    ? !missing.length && (!subnet || !isServed || peers.some(admitsInnerAddress))
    : peers.some((peer) => mayMatch(peer, origin, path, cluster));
  if (admitted) return undefined;
  const balancer = `the balancer of ${path.entry.label}`;
  const who = missing.length ? `${listOf(missing, 'and')}, from where ${balancer} connects,` : balancer;
  const meant = peers.find(isMeantForProxy) ?? peers.at(0);
  const why = missing.length || !meant || !origin ? '' : ` ${mismatchOf(meant, origin)}`;
  return {
    at:
      rules.find((rule) => rule.get('from').items.some(isMeantForProxy))?.get('from') ??
      rules.at(0)?.get('from') ??
      policies[0].get('spec', 'ingress'),
    restsOn: peers.map((peer) => peer.get('ipBlock', 'cidr')),
    severity: missing.length ? errorUnlessInferred(path) : Severity.WARNING,
    message: `The pods of ${target.workload.manifest.label} are isolated, and no NetworkPolicy in the input admits ${who} to port ${port}.${why} Its requests time out.`,
    fix: fixFor(origin, missing, port),
  };
}

function isMeantForProxy(peer: Field): boolean {
  return OF_A_PROXY.test(JSON.stringify(peer.value ?? ''));
}

/** Why a peer does not match the traffic. */
function mismatchOf(peer: Field, origin: Origin): string {
  const from = `The traffic comes from ${describeOrigin(origin)}`;
  if (peer.get('ipBlock').exists) return `${from}, and no ipBlock here holds that.`;
  if (origin.kind !== 'pods') return `${from}; only an ipBlock can match that, and no selector.`;
  if (peer.get('namespaceSelector').exists) return `${from}, and the selectors here do not match them.`;
  return `${from}, and a podSelector with no namespaceSelector matches only pods in the policy's own namespace.`;
}

function fixFor(origin: Origin | undefined, missing: readonly string[], port: number): string {
  const add = (from: string): string => `Add the ingress rule {from: [${from}], ports: [{port: ${port}}]}`;
  const blocks = missing.map((cidr) => `{ipBlock: {cidr: ${cidr}}}`);
  if (origin?.kind === 'network' || origin?.kind === 'node') {
    const inner = origin.kind === 'node' ? "the nodes' and pods' network" : origin.subnet;
    const range = inner ?? (origin.kind === 'network' && origin.ranges ? undefined : "the balancer's subnets");
    if (!range) return `${add(blocks.join(', '))}.`;
    return `${add([...blocks, '{ipBlock: {cidr: RANGE}}'].join(', '))}, where RANGE is that of ${range}.`;
  }
  const namespace = origin?.kind === 'pods' && (origin.namespace ?? origin.installation?.proxy.namespace);
  if (!namespace) {
    return `Add the ingress rule {ports: [{port: ${port}}]}, with the balancer's namespace or addresses as its from.`;
  }
  const rule = add(`{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ${namespace}}}}`);
  return `${rule}${origin.namespace ? '' : ', or the same for the namespace in which the proxy runs'}.`;
}

/** Whether an ingress rule is about a port of the pods, whomever it admits. */
export function opens(rule: Field, { workload }: Target, wanted: number): boolean {
  const ports = rule.get('ports').items;
  const fits = (entry: Field): boolean => {
    const port = entry.get('port').intOrString;
    if ((entry.get('protocol').string ?? 'TCP') !== 'TCP') return false;
    if (typeof port === 'string') return findPodPort(workload.pod, port).number === wanted;
    return port === undefined || (port <= wanted && wanted <= (entry.get('endPort').number ?? port));
  };
  return !ports.length || ports.some(fits);
}

export const NETWORK_POLICY_RULES = [shutOut];
