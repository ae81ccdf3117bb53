import { groupBy, memoize } from './collections';
import type { Field } from './manifest';
import type { ManifestIndex } from './manifest-index';
import type { Cloud } from './settings';
import type { Workload } from './workload';

/** Seconds for which the cluster autoscaler waits for the pods of a node that it removes, unless it is told otherwise. */
export const AUTOSCALER_WAIT = 600;

/** Nodes that a cloud can take back at short notice. */
export interface SpotNodes {
  readonly name: string;
  /** What is left for a pod once its node is called back. */
  readonly seconds: number;
  /** The node labels and taints that mark them, each with its value there. */
  readonly marks: Readonly<Record<string, string>>;
  /** For a mark that several clouds use: the one where it means these nodes. */
  readonly platform?: Cloud;
}

/** What a vendor knows of its nodes. */
export interface NodeFacts {
  readonly spot?: readonly SpotNodes[];
  /** Whether a rule of its own holds this workload's grace period to its nodes' limit. */
  limitsGrace?(workload: Workload): boolean;
}

/** The field that puts a pod on Spot nodes, or that lets it go there. */
export interface SpotChoice {
  readonly at: Field;
  readonly nodes: SpotNodes;
  readonly isCertain: boolean;
}

/** A pod's wish for nodes whose label or taint `key` has one of `values`, or any value. */
interface Wish {
  readonly at: Field;
  readonly key: string;
  readonly values?: readonly string[];
  readonly isCertain: boolean;
}

const KARPENTER_POOL = 'karpenter.sh/nodepool';

/** How a pod comes to run on one of these kinds of node: by its selector, an affinity, a toleration or a Karpenter pool. */
export function spotChoiceOf(pod: Field, kinds: readonly SpotNodes[], index: ManifestIndex): SpotChoice | undefined {
  const wishes = nodeWishesOf(pod).flatMap((wish) => [wish, ...throughPools(wish, index)]);
  for (const { at, key, values, isCertain } of wishes) {
    const nodes = kinds.find(({ marks }) => Object.hasOwn(marks, key) && (values?.includes(marks[key]) ?? true));
    if (nodes) return { at, nodes, isCertain };
  }
  return undefined;
}

/** The surest first. */
export function nodeWishesOf(pod: Field): Wish[] {
  const [selector, affinity] = [pod.get('spec', 'nodeSelector'), pod.get('spec', 'affinity', 'nodeAffinity')];
  const required = affinity.get('requiredDuringSchedulingIgnoredDuringExecution', 'nodeSelectorTerms').items;
  const preferred = affinity.get('preferredDuringSchedulingIgnoredDuringExecution').items;
  const tolerated = pod.get('spec', 'tolerations').items.map((at) => {
    const values = at.get('operator').string === 'Exists' ? undefined : [at.get('value').text ?? ''];
    return { at, key: at.get('key').text ?? '', values, isCertain: false };
  });
  const sure = [
    ...selector.keys.map((key) => ({
      at: selector.get(key),
      key,
      values: [selector.get(key).text ?? ''],
      isCertain: true,
    })),
    ...required.flatMap((term) => wishesIn(term.get('matchExpressions'), required.length === 1)),
  ];
  const soft = [
    ...preferred.flatMap((each) => wishesIn(each.get('preference', 'matchExpressions'), false)),
    ...tolerated,
  ];
  // What a pod merely prefers or tolerates does not count where it insists on another value.
  return [...sure, ...soft.filter(({ key }) => !sure.some((wish) => wish.key === key))];
}

function wishesIn(expressions: Field, isBinding: boolean): Wish[] {
  return expressions.items.flatMap((at): Wish[] => {
    const [key, operator, values] = [at.get('key').text ?? '', at.get('operator').string, at.get('values').strings];
    if (operator === 'Exists') return [{ at, key, isCertain: false }];
    return operator === 'In' ? [{ at, key, values, isCertain: isBinding && values.length === 1 }] : [];
  });
}

/** Karpenter's NodePools, by each `key=value` that their nodes are labelled with. */
const poolsIn = memoize((index: ManifestIndex) => {
  const pools = index.ofKind('NodePool').filter(({ group }) => group === 'karpenter.sh');
  const labelled = pools.flatMap((pool) =>
    [[KARPENTER_POOL, pool.name], ...pool.get('spec', 'template', 'metadata', 'labels').stringMap].map((label) => ({
      pool,
      label: label.join('='),
    })),
  );
  return groupBy(labelled, ({ label }) => label);
});

/** A wish for a pool's nodes is one for all that the pool requires of them. */
function throughPools({ at, key, values = [], isCertain }: Wish, index: ManifestIndex): Wish[] {
  return values
    .flatMap((value) => poolsIn(index).get(`${key}=${value}`) ?? [])
    .flatMap(({ pool }) => wishesIn(pool.get('spec', 'template', 'spec', 'requirements'), isCertain))
    .map((wish) => ({ ...wish, at }));
}
