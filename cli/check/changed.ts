import { dirname, resolve } from 'node:path';
import { remember } from '../../engine/model/collections';
import { EvenkeelError } from '../../engine/model/errors';
import type { KeyedFinding } from '../../engine/model/finding';
import type { Manifest } from '../../engine/model/manifest';
import type { NamedTarget } from '../../engine/source/repository/target';
import { isWithin } from '../../engine/source/repository/tree';
import { mayBeManifest } from '../../engine/source/signs';
import type { PlacedSurvey } from './survey';

/** The files of one commit. Alone they would mislead, so the whole working folder is read, and the report narrowed to them. */
export class ChangedFiles {
  private readonly files: readonly string[];
  private readonly isChanged = remember((file) => this.files.some((each) => isWithin(each, resolve(this.cwd, file))));
  private readonly holdsChange = remember((folder) =>
    this.files.some((each) => isWithin(resolve(this.cwd, folder), each)),
  );
  /** The named targets whose values have changed. */
  private readonly targets: ReadonlySet<string>;

  constructor(
    paths: readonly string[],
    private readonly cwd: string,
    targets: readonly NamedTarget[],
  ) {
    this.files = paths.map((path) => resolve(cwd, path));
    const outside = paths.find((path, i) => path === '-' || !isWithin(resolve(cwd), this.files[i]));
    if (!paths.length || outside) {
      throw new EvenkeelError(`--changed takes files in the working folder${outside ? `, not ${outside}` : ''}.`);
    }
    this.targets = new Set(targets.filter(({ values }) => values.some(this.isChanged)).map(({ name }) => name));
  }

  /** Leaves out what is wrong with other files, and that there may be no manifest at all. */
  narrow(survey: PlacedSurvey): PlacedSurvey {
    const { errors, uninspected, texts } = survey.input;
    const input = {
      ...survey.input,
      errors: errors.filter(
        ({ file }) => this.isChanged(file) && (!texts.has(file) || mayBeManifest(texts.get(file) ?? '')),
      ),
      uninspected: uninspected.filter(
        ({ file, kind }) =>
          this.isChanged(file) || (['chart', 'overlay'].includes(kind) && this.holdsChange(dirname(file))),
      ),
    };
    return { ...survey, input };
  }

  bearOn({ at, restsOn = [], paths = [] }: KeyedFinding): boolean {
    const onPaths = paths.flatMap(({ entry, backend }) => [
      entry,
      backend.service,
      ...backend.targets.map(({ workload }) => workload.manifest),
    ]);
    return [at.manifest, ...restsOn.map(({ manifest }) => manifest), ...onPaths].some(
      (each) => each && this.shape(each),
    );
  }

  private shape({ origin: { file = '', rendered } }: Manifest): boolean {
    if (this.isChanged(file)) return true;
    if (!rendered) return false;
    return this.targets.has(rendered.target) || this.holdsChange(rendered.folder) || this.holdsChange(dirname(file));
  }
}
