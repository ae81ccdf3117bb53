import { append, memoize, unique } from '../../model/collections';
import type { Features } from '../../model/features';
import { targetRefsOf } from '../../model/gateway-routes';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { olderFirst } from '../../model/precedence';
import { fact } from '../../model/traffic-path';
import { hasLabels, type Workload } from '../../model/workload';
import { asRange } from '../shared/address-ranges';
import { ROOT_NAMESPACE } from './facts';
import { overlap } from './hosts';

type Labels = ReadonlyMap<string, string>;
type PolicyKind = 'AuthorizationPolicy' | 'PeerAuthentication';
export const SECURITY_GROUP = 'security.istio.io';

export function selectorOf(policy: Manifest): Labels {
  return policy.get('spec', 'selector', 'matchLabels').stringMap;
}

/** Under their kind and what they select: one label of a selector, an object that they target, or else nothing. */
const policiesIn = memoize((index: ManifestIndex) => {
  const found = new Map<string, Manifest[]>();
  const all = [...index.ofKind('AuthorizationPolicy'), ...index.ofKind('PeerAuthentication')];
  for (const policy of olderFirst(all.filter(({ group }) => group === SECURITY_GROUP))) {
    const targets = targetRefsOf(policy).map((ref) => `${ref.get('kind').text}/${ref.get('name').text}`);
    const [label = ''] = [...selectorOf(policy)].map((pair) => pair.join('='));
    for (const key of targets.length ? targets : [label]) {
      for (const namespace of [policy.namespace || 'default', '*']) {
        append(found, `${policy.kind} ${namespace} ${key}`, policy);
      }
    }
  }
  return found;
});

export function hasPolicies(index: ManifestIndex): boolean {
  return policiesIn(index).size > 0;
}

/** The policies on some pods: those that select them, then their namespace's, then the mesh's. `*` is any namespace. */
export function policiesOn(index: ManifestIndex, kind: PolicyKind, namespace: string, labels: Labels): Manifest[] {
  if (!hasPolicies(index)) return [];
  const under = (where: string, key: string): Manifest[] => policiesIn(index).get(`${kind} ${where} ${key}`) ?? [];
  const selecting = (where: string): Manifest[] =>
    [...labels].flatMap((pair) => under(where, pair.join('='))).filter((each) => hasLabels(labels, selectorOf(each)));
  const own = namespace || 'default';
  const fromRoot = kind === 'AuthorizationPolicy' ? selecting(ROOT_NAMESPACE) : [];
  return unique([...selecting(own), ...(own === '*' ? [] : under(own, '')), ...fromRoot, ...under(ROOT_NAMESPACE, '')]);
}

export function authorizationOf(index: ManifestIndex, { manifest, labels }: Workload): Manifest[] {
  return policiesOn(index, 'AuthorizationPolicy', manifest.namespace, labels).filter(isEnforced);
}

export function authorizationTargeting(index: ManifestIndex, namespace: string, target: string): Manifest[] {
  return policiesIn(index).get(`AuthorizationPolicy ${namespace || 'default'} ${target}`) ?? [];
}

export function actionOf(policy: Manifest): string {
  return policy.get('spec', 'action').string ?? 'ALLOW';
}

export function isEnforced(policy: Manifest): boolean {
  return actionOf(policy) !== 'AUDIT' && policy.annotation('istio.io/dry-run').text !== 'true';
}

/** The field that decides whether a pod's port takes mutual TLS, plaintext or both. Absent, it takes both. */
export function mtlsModeOf(index: ManifestIndex, { manifest, labels }: Workload, port?: number): Field | undefined {
  return policiesOn(index, 'PeerAuthentication', manifest.namespace, labels)
    .flatMap((policy) => [
      ...(selectorOf(policy).size ? [policy.get('spec', 'portLevelMtls', String(port), 'mode')] : []),
      policy.get('spec', 'mtls', 'mode'),
    ])
    .find(({ string }) => string && string !== 'UNSET');
}

/** A policy's rules that can match a request for one of these hosts; none stands for any host. */
function rulesFor(policy: Manifest, hosts: readonly string[]): Field[] {
  const fits = (to: Field): boolean => {
    const named = to.get('operation', 'hosts').strings.map((host) => host.replace(/:.*/, ''));
    return !named.length || !hosts.length || named.some((each) => hosts.some((host) => overlap(each, host)));
  };
  return policy
    .get('spec', 'rules')
    .items.filter((rule) => !rule.get('to').items.length || rule.get('to').items.some(fits));
}

/** The only addresses that some rules let pass, if they ask for nothing else than an address and a host. */
function rangesIn(rules: readonly Field[], action: string): Field[] | undefined {
  const keys = action === 'ALLOW' ? ['ipBlocks', 'remoteIpBlocks'] : ['notIpBlocks', 'notRemoteIpBlocks'];
  const sources = rules.flatMap((rule) => rule.get('from').items.map((from) => from.get('source')));
  const isPlain = (rule: Field): boolean =>
    rule.get('from').exists &&
    !rule.get('when').exists &&
    rule.get('to').items.every((to) => to.get('operation').keys.join() === 'hosts');
  const fits = sources.length && rules.every(isPlain) && sources.every((each) => keys.includes(each.keys.join()));
  return fits ? sources.map((source) => source.get(source.keys[0])) : undefined;
}

function letsAnyoneIn(rule: Field): boolean {
  const onlyHosts = rule.get('to').items.every((to) => to.get('operation').keys.every((key) => key === 'hosts'));
  return !rule.get('from').exists && !rule.get('when').exists && onlyHosts;
}

/** The access control that a gateway's policies put on some hosts. A request needs only one ALLOW rule of them all. */
export function accessAt(all: readonly Manifest[], hosts: readonly string[]): Features {
  const policies = unique(all).filter((policy) => isEnforced(policy) && rulesFor(policy, hosts).length);
  const allowing = policies.filter((policy) => actionOf(policy) === 'ALLOW');
  const isOpen = allowing.some((policy) => rulesFor(policy, hosts).some(letsAnyoneIn));
  const gates = [
    ...(isOpen || !allowing.length ? [] : [allowing]),
    ...policies.filter((each) => !allowing.includes(each)).map((each) => [each]),
  ];
  const lists = gates.map((gate) =>
    rangesIn(
      gate.flatMap((policy) => rulesFor(policy, hosts)),
      actionOf(gate[0]),
    ),
  );
  const list = lists.find(Boolean);
  const auth = gates
    .filter((_, i) => !list || lists[i] !== list)
    .map(([policy]) =>
      fact({ kind: 'other', name: `AuthorizationPolicy ${policy.name}` } as const, policy.get('spec')),
    );
  return {
    ...(list && {
      allowCidrs: fact(
        list.flatMap(({ strings }) => strings.map(asRange)),
        list[0],
      ),
    }),
    ...(auth.length && { auth }),
  };
}
