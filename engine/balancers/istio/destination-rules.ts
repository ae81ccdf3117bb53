import type { Backend } from '../../model/backend';
import { groupBy, memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Contest, hasOldest, olderFirst } from '../../model/precedence';
import type { Hop } from '../../model/route';
import { GROUP, ROOT_NAMESPACE } from './facts';
import { covers, fullHostOf, isExportedTo, mayBeSame, serviceAt, USUAL_GATEWAY, viewerOf } from './hosts';

export const destinationRulesIn = memoize((index: ManifestIndex) =>
  olderFirst(index.ofKind('DestinationRule').filter(({ group }) => group === GROUP)),
);

/** By their Service, or by their host if that is none in the input. One for some callers only is left out. */
const byHost = memoize((index: ManifestIndex) => {
  const general = destinationRulesIn(index).filter((rule) => !rule.get('spec', 'workloadSelector').exists);
  const hostOf = (rule: Manifest): string => rule.get('spec', 'host').string ?? '';
  const wildcards = general.filter((rule) => hostOf(rule).startsWith('*'));
  return {
    exact: groupBy(general, (rule) => serviceAt(index, rule.get('spec', 'host')) ?? hostOf(rule)),
    wildcards: groupBy(
      wildcards.sort((a, b) => hostOf(b).length - hostOf(a).length),
      ({ namespace }) => namespace,
    ),
  };
});

/** All that name this very Service, whether or not a caller sees them. */
export function rulesNaming(index: ManifestIndex, service: Manifest): readonly Manifest[] {
  return byHost(index).exact.get(service) ?? [];
}

/**
 * The DestinationRules that a proxy merges for a Service: those of its own namespace, or else of the Service's, or else
 * of the root namespace. Where the proxy's namespace is not known, any other comes last.
 */
export function rulesFor(index: ManifestIndex, service: Manifest | undefined, caller?: string): readonly Manifest[] {
  if (!service || !destinationRulesIn(index).length) return [];
  const named = rulesNaming(index, service).filter((rule) => isExportedTo(rule, caller));
  const fits = (rule: Manifest): boolean =>
    covers(rule.get('spec', 'host').string ?? '', fullHostOf(service)) && isExportedTo(rule, caller);
  for (const namespace of [caller ?? service.namespace, service.namespace, ROOT_NAMESPACE]) {
    const found = named.filter((rule) => mayBeSame(rule.namespace, namespace));
    const wide = found.length ? undefined : byHost(index).wildcards.get(namespace)?.find(fits);
    if (found.length || wide) return wide ? [wide] : found;
  }
  return caller && caller !== USUAL_GATEWAY ? [] : named;
}

/** The DestinationRules that hold on a hop. */
export function rulesOn(
  index: ManifestIndex,
  { backend, source }: Pick<Hop, 'backend' | 'source'>,
): readonly Manifest[] {
  return rulesFor(index, backend.service, source?.kind === 'pods' ? viewerOf(source) : undefined);
}

export function subsetsOf(rules: readonly Manifest[]): Field[] {
  return rules.flatMap((rule) => rule.get('spec', 'subsets').items);
}

export function subsetNamed(rules: readonly Manifest[], name: string | undefined): Field | undefined {
  return name ? subsetsOf(rules).find((subset) => subset.get('name').text === name) : undefined;
}

/** A part of a traffic policy, such as `tls`. It need not exist. */
export type TrafficPolicy = (part: string) => Field | undefined;

/** What holds for one port and subset. A subset overrides the rule part by part; a port's settings inherit nothing. */
export function trafficPolicyOf(rules: readonly Manifest[], { servicePort }: Backend, subset?: Field): TrafficPolicy {
  const port = servicePort?.get('port').number;
  const general = rules.map((rule) => rule.get('spec', 'trafficPolicy')).find(({ exists }) => exists);
  const layers = [subset?.get('trafficPolicy'), general].flatMap((policy) => {
    const forPort = policy?.get('portLevelSettings').items.find((each) => each.get('port', 'number').number === port);
    return forPort ?? policy ?? [];
  });
  return (part) => layers.map((layer) => layer.get(part)).find(({ exists }) => exists);
}

/** Each traffic policy of a DestinationRule: for all of it, for a subset or for a port. */
export function policiesIn(rule: Manifest): Field[] {
  return [rule.get('spec'), ...subsetsOf([rule])]
    .map((each) => each.get('trafficPolicy'))
    .flatMap((policy) => [policy, ...policy.get('portLevelSettings').items]);
}

/** Of the DestinationRules for one host in one namespace, only the oldest traffic policy and subset of a name count. */
export function destinationRuleContests(index: ManifestIndex): Contest[] {
  const because = 'of several DestinationRules for one host, Istio takes it from the oldest';
  const fix = 'Merge the DestinationRules for this host into one.';
  const rivals = [...byHost(index).exact.values()].flatMap((rules) => [
    ...groupBy(rules, (rule) => `${rule.namespace} ${rule.get('spec', 'exportTo').strings.join()}`).values(),
  ]);
  return rivals.flatMap((rules) => {
    if (rules.length < 2) return [];
    const host = rules[0].get('spec', 'host').string;
    const policies = rules.map((rule) => rule.get('spec', 'trafficPolicy')).filter(({ exists }) => exists);
    const subsets = groupBy(subsetsOf(rules), (subset) => `the subset ${subset.get('name').text} of ${host}`);
    return [[`the traffic policy of ${host}`, policies] as const, ...subsets].flatMap(
      ([setting, [winner, ...losers]]) =>
        losers.length ? { setting, winner, losers, because, fix, unsure: !hasOldest(rules) } : [],
    );
  });
}
