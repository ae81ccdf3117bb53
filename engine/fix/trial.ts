import { isDeepStrictEqual } from 'node:util';
import { trace } from '../balancers/trace';
import type { Cluster } from '../model/cluster';
import { append, groupBy } from '../model/collections';
import type { Cure, CureEdit, Cures } from '../model/cure';
import { Refusal } from '../model/errors';
import type { KeyedFinding } from '../model/finding';
import { Severity } from '../model/rule';
import type { TrafficPath } from '../model/traffic-path';
import type { Registry } from '../model/vendor';
import { judge, type RunOptions, type RunResult } from '../validation/run';
import { changesNothing, Draft, findingId, isNew, objectOf, placeOf } from './draft';
import { remediesOf } from './remedies';
import { type CureContext, NEEDS_A_CHOICE, type Remedy } from './remedy';
import { Suspects, type Treatment } from './suspects';

export interface FixOptions extends RunOptions {
  readonly cures: Cures;
  /** Why an edit of the input cannot be made, if it cannot. */
  obstacleTo?(edit: CureEdit, props?: string): string | undefined;
}

/** One cure may call for another that comes earlier in the order, as a longer delay calls for a longer drain. */
const MOST_ROUNDS = 3;

export const matters = ({ severity }: KeyedFinding): boolean => severity !== Severity.INFO;

/** Makes every cure that is not ruled out, on a draft, and notes what each brings about. */
export class Trial {
  readonly draft: Draft;
  readonly treatments: Treatment[] = [];
  /** By finding: why it got no cure. */
  readonly refusals = new Map<string, string>();
  /** By finding: the treatments after which it came up or got worse. */
  readonly causes = new Map<string, readonly Treatment[]>();
  /** Treatments that must not stay, each group with the reason. */
  readonly objections = new Map<readonly Treatment[], string>();
  result: RunResult;
  /** The rules that have a remedy. Only they run after each step, and the others once at the end. */
  private readonly curable: ReadonlySet<string>;
  private readonly steps: { readonly cluster: Cluster; readonly suspects: Suspects }[] = [];

  constructor(
    private readonly registry: Registry,
    start: RunResult,
    private readonly options: FixOptions,
    private readonly ruledOut: ReadonlyMap<string, string>,
  ) {
    this.draft = new Draft(start.cluster.index.manifests);
    this.result = start;
    const remedies = remediesOf(options.cures);
    this.curable = new Set(remedies.flatMap(({ rules }) => rules));
    for (let round = 0, made = -1; round < MOST_ROUNDS && made < this.treatments.length; round++) {
      made = this.treatments.length;
      for (const remedy of remedies) this.make(remedy, this.withoutConflicts(this.proposals(remedy)));
    }
    if (this.steps.length) this.judgeInFull(start);
  }

  /** Runs every rule, and looks back for the step that brought each new fault. */
  private judgeInFull(start: RunResult): void {
    this.result = judge(this.result.cluster, this.options);
    const rules = new Set(worsened(start, this.result).flatMap(({ rule }) => (this.curable.has(rule) ? [] : rule)));
    let before = start;
    for (const { cluster, suspects } of rules.size ? this.steps : []) {
      const after = judge(cluster, this.options, rules);
      this.blame(before, after, suspects);
      before = after;
    }
  }

  private blame(before: RunResult, after: RunResult, suspects: Suspects): void {
    for (const finding of worsened(before, after)) {
      this.causes.set(findingId(finding), suspects.of(finding.at.manifest, finding.paths));
    }
  }

  private proposals(remedy: Remedy): Treatment[] {
    const { cluster, findings: all } = this.result;
    const open = all.filter(
      (each) =>
        matters(each) &&
        remedy.rules.includes(each.rule) &&
        remedy.takes?.(each) !== false &&
        !this.ruledOut.has(findingId(each)),
    );
    const isSequel = (finding: KeyedFinding): boolean => this.causes.has(findingId(finding));
    const groups = groupBy(open, (finding) => (remedy.perObject ? finding.at.manifest : finding));
    return [...groups.values()].flatMap((findings) => {
      const cure = cureOf(remedy, findings, { cluster, cures: this.options.cures, isSequel });
      if (typeof cure === 'string') return this.refuse(findings, cure);
      const edits = cure.filter((edit) => !changesNothing(edit));
      const obstacles = edits
        .flatMap((edit) => this.draft.onInput(edit) ?? [])
        .map((edit) => this.options.obstacleTo?.(edit, remedy.props));
      const reason = edits.length ? obstacles.find(Boolean) : NEEDS_A_CHOICE;
      return reason ? this.refuse(findings, reason) : [{ findings, edits }];
    });
  }

  private refuse(findings: readonly KeyedFinding[], reason: string): [] {
    for (const finding of findings) this.refusals.set(findingId(finding), reason);
    return [];
  }

  /** Where two cures want different values in one place, neither is made. */
  private withoutConflicts(proposals: readonly Treatment[]): Treatment[] {
    const valueOf = (edit: CureEdit): unknown => (isNew(edit) ? edit.object : edit.value);
    const places = groupBy(
      proposals.flatMap(({ edits }) => edits),
      placeOf,
    );
    const disputed = new Set(
      [...places.values()]
        .filter((edits) => edits.some((edit) => !isDeepStrictEqual(valueOf(edit), valueOf(edits[0]))))
        .flat(),
    );
    return proposals.flatMap((proposal) => {
      const edit = proposal.edits.find((each) => disputed.has(each));
      if (!edit) return [proposal];
      return this.refuse(
        proposal.findings,
        `Several backends share ${objectOf(edit).label}, and need different settings there.`,
      );
    });
  }

  private make(remedy: Remedy, treatments: readonly Treatment[]): void {
    if (!treatments.length) return;
    const before = this.result;
    this.draft.apply(treatments.flatMap(({ edits }) => edits));
    for (const treatment of treatments) this.treatments.push(treatment);
    const cluster = trace(this.registry, this.draft.manifests, this.options);
    const suspects = new Suspects(treatments, cluster);
    this.result = judge(cluster, this.options, this.curable);
    this.steps.push({ cluster, suspects });
    this.blame(before, this.result, suspects);
    if (remedy.keepsElsewhere) this.guardOthers(remedy.keepsElsewhere, treatments, before, suspects);
  }

  private guardOthers(
    factOf: (path: TrafficPath) => unknown,
    treatments: readonly Treatment[],
    before: RunResult,
    suspects: Suspects,
  ): void {
    const backendOf = ({ backend }: TrafficPath): unknown => backend.servicePort?.value;
    const treated = new Set(
      treatments.flatMap(({ findings }) => findings.flatMap(({ paths = [] }) => paths.map(backendOf))),
    );
    before.cluster.paths.forEach((path, i) => {
      const after = this.result.cluster.paths[i];
      if (treated.has(backendOf(path)) || isDeepStrictEqual(factOf(path), factOf(after))) return;
      const reason = `The setting is shared, and would change for port ${path.backend.port} of Service/${path.backend.name} too.`;
      this.objections.set(suspects.of(after.backend.service ?? after.entry), reason);
    });
  }
}

/** The shutdown calculation refuses timings that no balancer takes, which is then the reason. */
function cureOf(remedy: Remedy, findings: readonly KeyedFinding[], context: CureContext): Cure {
  try {
    return remedy.cure(findings, context);
  } catch (error) {
    if (error instanceof Refusal) return 'The balancer or the probe is so slow that no drain is long enough.';
    throw error;
  }
}

/** The errors and warnings that the earlier run lacks, or has in a milder form. */
export function worsened(before: RunResult, after: RunResult): KeyedFinding[] {
  const earlier = new Map<string, KeyedFinding[]>();
  for (const finding of before.findings.filter(matters)) append(earlier, findingId(finding), finding);
  const isAsBad = (old: KeyedFinding, { severity, extent = 0 }: KeyedFinding): boolean =>
    (old.severity === severity || old.severity === Severity.ERROR) && (old.extent ?? extent) >= extent;
  return after.findings.filter(
    (next) => matters(next) && !earlier.get(findingId(next))?.some((old) => isAsBad(old, next)),
  );
}
