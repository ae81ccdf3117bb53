import { trace } from '../balancers/trace';
import type { ApplyMode, ChangeContext } from '../model/change';
import { compareFindings, type KeyedFinding, toFinding } from '../model/finding';
import type { Manifest } from '../model/manifest';
import { judge, type RunOptions } from '../validation/run';
import { acknowledged, type ReasonFor } from './acknowledge';
import { compareObjects, type Comparison } from './comparison';
import { runChangeRules } from './run-rules';
import { newFindings } from './new-findings';
import type { Registry } from '../model/vendor';

export interface DiffOptions extends RunOptions {
  /** For objects whose annotations do not say. */
  readonly apply: ApplyMode;
  readonly reasonFor?: ReasonFor;
}

export interface DiffResult {
  /** Worst first. */
  readonly findings: KeyedFinding[];
  readonly added: number;
  readonly changed: number;
  readonly removed: number;
}

/** What going from one version of a cluster's manifests to another does, and the faults that it brings in. */
export function diff(
  registry: Registry,
  before: readonly Manifest[],
  after: readonly Manifest[],
  options: DiffOptions,
): DiffResult {
  const comparison = compareObjects(registry, before, after, options.apply);
  const clusters = traceBoth(registry, comparison, options);
  const next = judge(clusters.after, options);
  // The old side's findings serve only to tell which of the new side's are new.
  const old = judge(clusters.before, options, new Set(next.findings.map(({ rule }) => rule)));
  const faults: KeyedFinding[] = [];
  const reported = runChangeRules(comparison, clusters, (soFar) => {
    for (const finding of newFindings(old.findings, next.findings, comparison)) {
      const { manifest } = finding.at;
      if (soFar.explains(manifest, finding.field, finding.severity)) continue;
      soFar.mention(manifest);
      faults.push(finding);
    }
  });
  const changes = [...reported.entries].map((entry) =>
    toFinding(entry.rule, acknowledged(entry, comparison, options.reasonFor)),
  );
  return {
    findings: [...changes, ...faults].sort(compareFindings),
    added: comparison.added.length,
    changed: comparison.edits.length,
    removed: comparison.removed.length,
  };
}

/** The two sides run on one cluster, so the platform that only one of them shows holds for the other too. */
function traceBoth(
  registry: Registry,
  { baseline, outcome }: Comparison,
  options: RunOptions,
): Pick<ChangeContext, 'before' | 'after'> {
  const sides = [baseline, outcome];
  const clusters = sides.map((side) => trace(registry, side, options));
  const platform = clusters[0].platform ?? clusters[1].platform;
  const [before, after] = clusters.map((cluster, i) =>
    platform && !cluster.platform ? trace(registry, sides[i], { ...options, platform }) : cluster,
  );
  return { before, after };
}
