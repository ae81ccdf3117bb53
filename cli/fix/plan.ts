import { isDeepStrictEqual } from 'node:util';
import { CURES } from '../../engine/cures';
import { type Solution, solve } from '../../engine/fix/solve';
import { append, groupBy } from '../../engine/model/collections';
import type { CureEdit } from '../../engine/model/cure';
import type { Manifest } from '../../engine/model/manifest';
import { REGISTRY } from '../../engine/registry';
import { STDIN } from '../../engine/source/read';
import { type RunOptions, validate } from '../../engine/validation/run';
import type { Survey } from '../check/survey';
import type { Hunk } from './patch';
import type { SourceFile } from './source-file';
import { orReason, ownerOf, Sources } from './sources';

export interface Plan {
  readonly sources: Sources;
  /** One for each cluster. */
  readonly solutions: readonly Solution[];
  readonly files: ReadonlyMap<SourceFile, readonly Hunk[]>;
  /** The changes to objects that have no file to edit, by the target or the pipe that they came from. */
  readonly rendered: ReadonlyMap<string, readonly CureEdit[]>;
}

/** Solves each cluster. A file that cannot take its edits is closed, and the rest is solved again without them. */
export function planFixes({ input, clusters }: Survey, options: RunOptions, cwd: string): Plan {
  const sources = new Sources(input, cwd);
  const obstacleTo = sources.obstacleTo.bind(sources);
  for (;;) {
    const closed = sources.closed.size;
    const solutions = clusters.map(({ manifests }) =>
      solve(REGISTRY, validate(REGISTRY, manifests, options), { ...options, cures: CURES, obstacleTo }),
    );
    const changes = agreedChanges(clusters, solutions, sources);
    const files = new Map<SourceFile, Hunk[]>();
    const rendered = new Map<string, CureEdit[]>();
    for (const [file, edits] of groupBy(changes, (change) => sources.fileOf(ownerOf(change)))) {
      const hunks = file && orReason(() => file.hunksFor(edits));
      if (!file || !hunks) for (const edit of edits) append(rendered, sourceOf(ownerOf(edit)), edit);
      else if (typeof hunks === 'string') sources.closed.set(file.name, hunks);
      else files.set(file, hunks);
    }
    if (sources.closed.size === closed) return { sources, solutions, files, rendered };
  }
}

function sourceOf({ origin: { rendered, file = STDIN } }: Manifest): string {
  return rendered?.target === '.' ? rendered.folder : (rendered?.target ?? file);
}

/** Overlays may share a base. An object there is edited only if all of them ask for the same. */
function agreedChanges(clusters: Survey['clusters'], solutions: readonly Solution[], sources: Sources): CureEdit[] {
  const valuesOf = (edits: readonly CureEdit[]): unknown[] =>
    edits.map((edit) => ('at' in edit ? edit.value : edit.object));
  const agreed = new Map<Manifest, readonly CureEdit[]>();
  clusters.forEach(({ manifests }, i) => {
    const byOwner = groupBy(solutions[i].changes, ownerOf);
    for (const manifest of manifests) {
      const own = byOwner.get(manifest) ?? [];
      const earlier = agreed.get(manifest) ?? own;
      agreed.set(manifest, earlier);
      if (isDeepStrictEqual(valuesOf(earlier), valuesOf(own))) continue;
      sources.closed.set(manifest, `Overlays share ${manifest.label}, and need different edits of it.`);
    }
  });
  return [...agreed.values()].flat();
}
