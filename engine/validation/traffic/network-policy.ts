import { isIPv4 } from 'node:net';
import type { Target } from '../../model/backend';
import { errorUnlessInferred } from '../../model/cluster';
import { append, memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf } from '../../model/text';
import type { TrafficPath } from '../../model/traffic-path';
import { findPodPort, type Workload } from '../../model/workload';
import { eachTarget, KUBERNETES_DOCS } from './each-path';

const OF_A_PROXY = /ingress|gateway|proxy|nginx|traefik|envoy|contour|kong/;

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
    "the Service's. Probes come from the node and still pass, so the pods look Ready.",
  source: `${KUBERNETES_DOCS}/services-networking/network-policies/`,
  check: eachTarget((path, target, { index }) => {
    const policies = policiesOf(index, target.workload);
    const served = target.proxy?.port ?? target.number;
    if (!policies.length || served === undefined) return undefined;
    const checked = path.target.value === 'pod' ? path.healthCheck.value?.port : undefined;
    const ports = typeof checked === 'number' ? [served, checked] : [served];
    return ports.map((port) => faultAt(path, target, port, policies)).find(Boolean);
  }),
};

function faultAt(path: TrafficPath, target: Target, port: number, policies: Manifest[]): Problem | undefined {
  const rules = policies
    .flatMap((policy) => policy.get('spec', 'ingress').items)
    .filter((rule) => opens(rule, target, port));
  if (rules.some((rule) => !rule.get('from').items.length)) return undefined;
  const peers = rules.flatMap((rule) => rule.get('from').items);
  const sources = (path.target.value !== 'node' && path.source?.kind === 'network' && path.source.ranges) || [];
  const missing = sources.filter((range) => !peers.some((peer) => covers(peer.get('ipBlock', 'cidr').string, range)));
  if (sources.length ? !missing.length : peers.some((peer) => mayBeBalancer(peer, path))) return undefined;
  const from = missing.length ? missing.map((cidr) => `{ipBlock: {cidr: ${cidr}}}`).join(', ') : undefined;
  const who = missing.length
    ? `${listOf(missing, 'and')}, from where the balancer of ${path.entry.label} connects,`
    : `the balancer of ${path.entry.label}`;
  return {
    at: rules.at(0)?.get('from') ?? policies[0].get('spec', 'ingress'),
    restsOn: peers.map((peer) => peer.get('ipBlock', 'cidr')),
    severity: missing.length ? errorUnlessInferred(path) : Severity.WARNING,
    message: `The pods of ${target.workload.manifest.label} are isolated, and no NetworkPolicy in the input admits ${who} to port ${port}. Its requests time out.`,
    fix: from
      ? `Add the ingress rule {from: [${from}], ports: [{port: ${port}}]}.`
      : `Add the ingress rule {ports: [{port: ${port}}]}, with the balancer's namespace or addresses as its from.`,
  };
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

/** A peer with only a podSelector is in the app's own namespace, where a balancer seldom runs. */
function mayBeBalancer(peer: Field, { entry }: TrafficPath): boolean {
  if (peer.get('ipBlock').exists) return true;
  const labels = [...peer.get('podSelector', 'matchLabels').stringMap].join();
  return entry.kind !== 'Service' && (peer.get('namespaceSelector').exists || OF_A_PROXY.test(labels));
}

/** Whether one CIDR range includes another. */
function covers(outer: string | undefined, inner: string): boolean {
  const [a, b] = [rangeOf(outer ?? ''), rangeOf(inner)];
  return a && b ? a.first <= b.first && b.end <= a.end : outer === inner;
}

function rangeOf(cidr: string): { first: number; end: number } | undefined {
  const [address, bits] = cidr.split('/');
  if (!isIPv4(address)) return undefined;
  const size = 2 ** (32 - Number(bits));
  const number = address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);
  const first = number - (number % size);
  return { first, end: first + size };
}

export const NETWORK_POLICY_RULES = [shutOut];
