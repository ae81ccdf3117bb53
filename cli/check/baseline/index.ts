import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { remember } from '../../../engine/model/collections';
import { type KeyedFinding, objectKey, stablePath } from '../../../engine/model/finding';
import type { Manifest } from '../../../engine/model/manifest';
import { Severity } from '../../../engine/model/rule';
import { STDIN } from '../../../engine/source/read';
import { isWithin } from '../../../engine/source/repository/tree';
import { pathFrom } from '../globs';
import { type BaselineFile, type Entry, readBaseline, writeBaseline } from './file';
import { matchBaseline } from './match';

/** What one call has looked at. */
export interface Scope {
  readonly cwd: string;
  /** As they were typed. */
  readonly paths: readonly string[];
  readonly manifests: readonly Manifest[];
  /** Of the targets that the configuration names. The name of any other depends on the call, so its folder is kept. */
  readonly targetNames: ReadonlySet<string>;
}

export interface Screen {
  /** A finding as it is to be reported; nothing if it is known. */
  sift(finding: KeyedFinding): KeyedFinding[];
  readonly known: number;
  /** How many entries about this call's input match nothing. */
  readonly stale: number;
}

/** The findings that a team has accepted for now. A call on part of a repository leaves the other entries alone. */
export class Baseline {
  private readonly folder: string;
  private readonly present: ReadonlySet<string>;
  private readonly targets: ReadonlySet<string | undefined>;
  private readonly exists = remember((file) => existsSync(resolve(this.folder, file)));
  private readonly shown = remember((path) =>
    path === STDIN ? path : pathFrom(this.folder, resolve(this.scope.cwd, path)) || '.',
  );

  constructor(
    private readonly file: BaselineFile,
    private readonly scope: Scope,
  ) {
    this.folder = dirname(file.path);
    this.present = new Set(scope.manifests.map((each) => `${objectKey(each)} ${this.shown(each.origin.file ?? '')}`));
    this.targets = new Set(scope.manifests.map((each) => this.targetOf(each)));
  }

  screen(all: readonly KeyedFinding[]): Screen {
    const found = new Map(all.filter(mayFail).map((finding) => [finding, this.entryOf(finding)]));
    const { known, worse, unused } = matchBaseline(readBaseline(this.file), [...found.values()], (entry) =>
      this.hasLeft(entry),
    );
    const sift = (finding: KeyedFinding): KeyedFinding[] => {
      const entry = found.get(finding);
      if (entry && worse.has(entry)) {
        return [{ ...finding, message: `This is worse than in the baseline. ${finding.message}` }];
      }
      return entry && known.has(entry) ? [] : [finding];
    };
    return { sift, known: known.size, stale: unused.filter((entry) => this.wasJudged(entry)).length };
  }

  record(findings: readonly KeyedFinding[]): void {
    const others = existsSync(this.file.path) ? readBaseline(this.file).filter((entry) => !this.wasJudged(entry)) : [];
    writeBaseline(this.file, [...others, ...findings.filter(mayFail).map((finding) => this.entryOf(finding))]);
  }

  private entryOf(finding: KeyedFinding): Entry {
    const { rule, at, subject, severity, extent } = finding;
    const [file, target] = [this.shown(at.manifest.origin.file ?? ''), this.targetOf(at.manifest)];
    return {
      file,
      target,
      object: objectKey(finding),
      rule,
      field: stablePath(at),
      subject: subject || undefined,
      severity,
      extent,
    };
  }

  private targetOf({ origin: { rendered } }: Manifest): string | undefined {
    return rendered && (this.scope.targetNames.has(rendered.target) ? rendered.target : this.shown(rendered.folder));
  }

  private wasJudged({ file, target }: Entry): boolean {
    const { paths, cwd } = this.scope;
    if (file === STDIN) return paths.includes('-');
    // A target that could not be rendered this time keeps its entries.
    if (target !== undefined) {
      return this.targets.has(target) || (!this.scope.targetNames.has(target) && !this.exists(target));
    }
    return !this.exists(file) || paths.some((path) => isWithin(resolve(cwd, path), resolve(this.folder, file)));
  }

  private hasLeft(entry: Entry): boolean {
    const isPiped = entry.file === STDIN || this.scope.paths.includes('-');
    return (isPiped || this.wasJudged(entry)) && !this.present.has(`${entry.object} ${entry.file}`);
  }
}

const mayFail = ({ severity }: KeyedFinding): boolean => severity !== Severity.INFO;
