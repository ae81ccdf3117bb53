import type { Cluster } from '../model/cluster';
import { memoize } from '../model/collections';
import { allOf, type BalancerCures, type Cure, type Cures } from '../model/cure';
import type { KeyedFinding } from '../model/finding';
import type { TrafficPath } from '../model/traffic-path';
import { annotationsOf } from '../validation/objects/annotations/known';

export interface CureContext {
  readonly cluster: Cluster;
  readonly cures: Cures;
  /** Whether a finding came of an earlier cure, and not of the input. */
  isSequel(finding: KeyedFinding): boolean;
}

/** How the findings of some rules are cured. */
export interface Remedy {
  readonly rules: readonly string[];
  /** Where two remedies share a rule: whether a finding is for this one. */
  takes?(finding: KeyedFinding): boolean;
  /** The props that do the same in a program. */
  readonly props?: string;
  /** Whether all findings on one object get one cure. Otherwise `cure` is given one at a time. */
  readonly perObject?: boolean;
  /** A fact that must stay as it is on the way to every other backend, since a setting may be shared. */
  keepsElsewhere?(path: TrafficPath): unknown;
  cure(findings: readonly KeyedFinding[], context: CureContext): Cure;
}

export const NEEDS_A_CHOICE = 'It takes a choice that the input does not settle.';

/** Cures each path with its balancer's own edits. `ask` gives nothing if the balancer has no such setting. */
export function onEachPath(
  paths: readonly TrafficPath[] = [],
  { cluster, cures }: CureContext,
  ask: (own: BalancerCures, path: TrafficPath) => Cure | undefined,
): Cure {
  return allOf(
    paths.map((path) => {
      const cure = ask(cures[path.balancer] ?? {}, path);
      if (!cure) return `No known setting of the balancer of ${path.entry.label} cures it.`;
      if (isSettled(path, cluster)) return cure;
      return `The balancer of ${path.entry.label} is only a guess. Name its class, or give --platform.`;
    }),
  );
}

/** An inferred balancer will do if the user names the platform, or if the manifests already have settings for it. */
function isSettled({ inferred, entry, balancer }: TrafficPath, cluster: Cluster): boolean {
  if (!inferred || cluster.settings.platform || entry.kind.endsWith('Route')) return true;
  return addressedBy(cluster)(entry).has(balancer);
}

/** The balancers whose annotations are on an entry or on its Services. */
const addressedBy = memoize((cluster: Cluster) =>
  memoize((entry: TrafficPath['entry']) => {
    const objects = [entry, ...cluster.pathsThrough(entry).flatMap(({ backend }) => backend.service ?? [])];
    const keys = objects.flatMap((manifest) => manifest.get('metadata', 'annotations').keys);
    const uses = keys.flatMap((key) => annotationsOf(cluster.registry).usesOf(key));
    return new Set(uses.map(({ catalog }) => catalog.balancer));
  }),
);
