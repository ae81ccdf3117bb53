import { append, groupBy, memoize, unique } from '../../model/collections';
import { attachmentsOf } from '../../model/gateway-parents';
import { targetRefsOf } from '../../model/gateway-routes';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { matchesSelector } from '../../model/workload';
import { CLIENT_POLICY, POLICY, SECURITY_POLICY } from './facts';
import { type Contest, hasOldest, olderFirst } from '../../model/precedence';

function policiesIn(index: ManifestIndex): Manifest[] {
  return [POLICY, SECURITY_POLICY, CLIENT_POLICY].flatMap((kind) => olderFirst(index.ofKind(kind)));
}

type PolicyKind = typeof POLICY | typeof SECURITY_POLICY | typeof CLIENT_POLICY;

/** The references to each target. One policy may name thousands, so its list is walked only once. */
const references = memoize((index: ManifestIndex) =>
  groupBy(policiesIn(index).flatMap(targetRefsOf), (ref) =>
    index.find(ref.get('kind').string ?? '', ref.get('name').text, ref.manifest),
  ),
);

/** Each `targetSelectors` entry under its first label, so that no target scans them all. */
const selectors = memoize((index: ManifestIndex) => {
  const byLabel = new Map<string, Field[]>();
  for (const selector of policiesIn(index).flatMap((policy) => policy.get('spec', 'targetSelectors').items)) {
    const [label = []] = selector.get('matchLabels').stringMap;
    append(byLabel, `${selector.manifest.namespace}/${selector.get('kind').text}/${label.join('=')}`, selector);
  }
  return byLabel;
});

function selecting(index: ManifestIndex, kind: PolicyKind, target: Manifest): Manifest | undefined {
  const labels = target.get('metadata', 'labels').stringMap;
  for (const label of [...labels, []]) {
    const candidates = selectors(index).get(`${target.namespace}/${target.kind}/${label.join('=')}`);
    const selector = candidates?.find(
      (candidate) => candidate.manifest.kind === kind && matchesSelector(candidate, labels),
    );
    if (selector) return selector.manifest;
  }
  return undefined;
}

export function hasPolicy(index: ManifestIndex, target: Manifest, kind: PolicyKind = POLICY): boolean {
  const named = references(index)
    .get(target)
    ?.some((ref) => ref.manifest.kind === kind);
  return named === true || selecting(index, kind, target) !== undefined;
}

/** The one policy for an object: that of one of these rules or listeners, or else that of the whole object. */
function policyOn(
  index: ManifestIndex,
  kind: PolicyKind,
  target: Manifest,
  sections: readonly Field[],
): Manifest | undefined {
  const refs =
    references(index)
      .get(target)
      ?.filter((ref) => ref.manifest.kind === kind) ?? [];
  const names = sections.flatMap((section) => section.get('name').text ?? []);
  const ref =
    refs.find((each) => names.includes(each.get('sectionName').text ?? '')) ??
    refs.find((each) => !each.get('sectionName').exists);
  return ref?.manifest ?? selecting(index, kind, target);
}

/** Whether a route has several BackendTrafficPolicies for all of its rules, of which all but one are ignored. */
export function hasRivalPolicies(index: ManifestIndex, route: Manifest): boolean {
  const refs = references(index).get(route) ?? [];
  return refs.filter((ref) => ref.manifest.kind === POLICY && !ref.get('sectionName').exists).length > 1;
}

/** The ClientTrafficPolicy of the first of a route's Gateways that has one. */
export function clientPolicyOf(index: ManifestIndex, route: Manifest): Manifest | undefined {
  if (!index.ofKind(CLIENT_POLICY).length) return undefined;
  return attachmentsOf(index, route)
    .map(({ gateway, listeners }) => gateway && policyOn(index, CLIENT_POLICY, gateway, listeners))
    .find(Boolean);
}

/** Policies of one kind on one target are not merged. The target need not be in the input. */
export function policyContests(index: ManifestIndex): Contest[] {
  const targetOf = (ref: Field): string =>
    ['kind', 'name', 'sectionName'].flatMap((key) => ref.get(key).text ?? []).join('/');
  const refs = policiesIn(index).flatMap(targetRefsOf);
  const rivals = groupBy(refs, (ref) => `${ref.manifest.kind} ${ref.manifest.namespace} ${targetOf(ref)}`);
  return [...rivals.values()].map((same) => {
    const policies = unique(same.map(({ manifest }) => manifest));
    const [winner, ...losers] = policies.map((policy) => policy.get('spec'));
    return {
      ...{ setting: targetOf(same[0]), winner, losers, unsure: !hasOldest(policies) },
      because: 'Envoy Gateway applies only the oldest policy on a target or, of two as old, the first by name',
      fix: `Merge this policy into ${policies[0].label}.`,
    };
  });
}

/** The policies of one kind that bear on one rule of a route. */
export class Policies {
  /** The BackendTrafficPolicies, with that of the first Gateway that has one. */
  static forTraffic(index: ManifestIndex, rule: Field): Policies {
    const onGateway = attachmentsOf(index, rule.manifest)
      .map(({ gateway, listeners }) => gateway && policyOn(index, POLICY, gateway, listeners))
      .find(Boolean);
    return new Policies(policyOn(index, POLICY, rule.manifest, [rule]), onGateway);
  }

  /** The SecurityPolicies, for each listener on which the rule is served. */
  static forSecurity(index: ManifestIndex, rule: Field): Policies[] {
    const onRoute = policyOn(index, SECURITY_POLICY, rule.manifest, [rule]);
    const above = attachmentsOf(index, rule.manifest).flatMap(({ gateway, listeners }) =>
      gateway ? listeners.map((listener) => policyOn(index, SECURITY_POLICY, gateway, [listener])) : [undefined],
    );
    return (above.length ? unique(above) : [undefined]).map((onGateway) => new Policies(onRoute, onGateway));
  }

  private constructor(
    readonly onRoute?: Manifest,
    readonly onGateway?: Manifest,
  ) {}

  /** Whether the route's policy takes the place of the Gateway's, rather than adding to it. */
  get replaces(): boolean {
    return this.onRoute !== undefined && !this.onRoute.get('spec', 'mergeType').exists;
  }

  /** The field of `spec` that is in force, if any. */
  setting(...keys: string[]): Field | undefined {
    const inForce = this.replaces ? [this.onRoute] : [this.onRoute, this.onGateway];
    return inForce.map((policy) => policy?.get('spec', ...keys)).find((field) => field?.exists);
  }
}
