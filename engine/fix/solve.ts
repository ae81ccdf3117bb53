import { diff } from '../changes/run';
import { append, unique } from '../model/collections';
import type { CureEdit } from '../model/cure';
import type { KeyedFinding } from '../model/finding';
import { Severity } from '../model/rule';
import type { Registry } from '../model/vendor';
import type { RunResult } from '../validation/run';
import { changesNothing, findingId, isNew, objectId, objectOf, placeOf } from './draft';
import { NEEDS_A_CHOICE } from './remedy';
import { Suspects, type Treatment } from './suspects';
import { type FixOptions, matters, Trial, worsened } from './trial';

export interface Solution {
  /** Each changed object as an edit of its whole, and each new object. */
  readonly changes: readonly CureEdit[];
  readonly cured: readonly KeyedFinding[];
  /** The errors and warnings that stay, each with the reason. */
  readonly left: ReadonlyMap<KeyedFinding, string>;
  /** The warnings of `diff` about the changes. */
  readonly cautions: readonly KeyedFinding[];
  /** The part of the changes that cures one finding. */
  editsOf(finding: KeyedFinding): CureEdit[];
}

const NO_REMEDY = 'This rule has no automatic cure.';

/** Each trial rules out all the cures that went wrong in it, so their number does not grow with the input. */
const MOST_TRIALS = 8;

/**
 * Cures what the input settles of one cluster's findings. A cure stays only if its finding goes, no error or warning
 * comes of it, and `diff` finds no error in it.
 */
export function solve(registry: Registry, start: RunResult, options: FixOptions): Solution {
  const ruledOut = new Map<string, string>();
  for (let count = 0; count < MOST_TRIALS; count++) {
    const trial = new Trial(registry, start, options, ruledOut);
    objectToFindings(trial, start);
    const cautions = trial.objections.size || !trial.treatments.length ? [] : objectToChanges(trial, start, options);
    if (!trial.objections.size) return solutionOf(trial, start, ruledOut, cautions);
    for (const [treatments, reason] of trial.objections) {
      for (const id of treatments.flatMap(({ findings }) => findings.map(findingId))) {
        if (!ruledOut.has(id)) ruledOut.set(id, reason);
      }
    }
  }
  const left = start.findings
    .filter(matters)
    .map((each) => [each, ruledOut.get(findingId(each)) ?? NEEDS_A_CHOICE] as const);
  return { changes: [], cured: [], left: new Map(left), cautions: [], editsOf: () => [] };
}

function objectToFindings({ result, treatments, causes, objections }: Trial, start: RunResult): void {
  const open = new Set(result.findings.filter(matters).map(findingId));
  const failed = treatments.filter(({ findings }) => findings.some((finding) => open.has(findingId(finding))));
  if (failed.length) objections.set(failed, 'The usual edit does not clear it here.');
  for (const finding of worsened(start, result)) {
    const suspects = causes.get(findingId(finding)) ?? treatments;
    objections.set(
      suspects,
      `The edit would bring ${finding.rule} on ${finding.at.manifest.label}: ${finding.message}`,
    );
  }
}

/** Returns the warnings of `diff`. */
function objectToChanges(
  { result, treatments, objections }: Trial,
  start: RunResult,
  options: FixOptions,
): KeyedFinding[] {
  const [before, after] = [start, result].map(({ cluster }) => cluster.index.manifests);
  const { findings } = diff(result.cluster.registry, before, after, { ...options, apply: 'client-side' });
  const byField = new Map<string, Treatment[]>();
  for (const treatment of treatments) {
    for (const edit of treatment.edits) if (!isNew(edit)) append(byField, placeOf(edit), treatment);
  }
  const suspects = new Suspects(treatments, result.cluster);
  for (const finding of findings.filter(({ severity }) => severity === Severity.ERROR)) {
    const culprits = byField.get(placeOf(finding)) ?? suspects.of(finding.at.manifest);
    objections.set(culprits, `diff calls the edit an error, ${finding.rule}: ${finding.message}`);
  }
  return findings.filter(matters);
}

function solutionOf(
  trial: Trial,
  start: RunResult,
  ruledOut: ReadonlyMap<string, string>,
  cautions: KeyedFinding[],
): Solution {
  const open = new Set(trial.result.findings.filter(matters).map(findingId));
  const cured: KeyedFinding[] = [];
  const left = new Map<KeyedFinding, string>();
  for (const finding of start.findings.filter(matters)) {
    const id = findingId(finding);
    if (open.has(id)) left.set(finding, ruledOut.get(id) ?? trial.refusals.get(id) ?? NO_REMEDY);
    else cured.push(finding);
  }
  let editsOf: Solution['editsOf'] | undefined;
  return {
    changes: trial.draft.changes,
    cured,
    left,
    cautions,
    editsOf: (finding) => (editsOf ??= editFinder(trial))(finding),
  };
}

/** A finding's edits are its own, those for what they brought about, and those that name an object which they edit. */
function editFinder({ treatments, causes, draft }: Trial): Solution['editsOf'] {
  const byFinding = new Map<string, Treatment[]>();
  const sequels = new Map<Treatment, Treatment[]>();
  const adders = new Map<string, Treatment>();
  for (const treatment of treatments) {
    for (const edit of treatment.edits.filter(isNew)) adders.set(objectId(objectOf(edit)), treatment);
    for (const id of treatment.findings.map(findingId)) {
      append(byFinding, id, treatment);
      // Of many that made the same edit, the first stands for all.
      const [cause] = causes.get(id) ?? [];
      if (cause) append(sequels, cause, treatment);
    }
  }
  return (finding) => {
    const needed = new Set(byFinding.get(findingId(finding)));
    for (const treatment of needed) {
      for (const sequel of sequels.get(treatment) ?? []) needed.add(sequel);
      for (const edit of treatment.edits) needed.add(adders.get(objectId(objectOf(edit))) ?? treatment);
    }
    const edits = unique([...needed].flatMap(({ edits }) => edits)).map((edit) => draft.settled(edit));
    return [...new Map(edits.map((edit) => [placeOf(edit), edit])).values()].filter((edit) => !changesNothing(edit));
  };
}
