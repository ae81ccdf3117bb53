import { resolve } from 'node:path';
import { EvenkeelError } from '../../engine/model/errors';
import { countOf, listOf } from '../../engine/model/text';
import { type NamedCluster, splitClusters } from '../../engine/source/clusters';
import { isFolder, readPaths } from '../../engine/source/files';
import { type Input, STDIN } from '../../engine/source/read';
import type { Io } from '../io';
import type { Progress } from '../progress';
import type { Config } from './config';
import { requireTargets } from './targets';
import { excluding } from './tuning';

/** The input of one call, divided into clusters. */
export interface Survey {
  readonly input: Input;
  readonly clusters: readonly NamedCluster[];
}

/** A survey with the place where it was made. */
export interface PlacedSurvey extends Survey {
  readonly cwd: string;
  /** As they were typed. */
  readonly paths: readonly string[];
}

/**
 * Reads the paths of a call. Finding nothing at all is an input error, so that a wrong path never passes.
 *
 * @param config with one, charts and overlays are rendered
 */
export async function survey(
  paths: readonly string[],
  place: Pick<Io, 'cwd' | 'stdin' | 'excludes'> & Partial<Pick<Io, 'env'>>,
  progress?: Progress,
  config?: Config,
): Promise<PlacedSurvey> {
  const io = excluding(place, config?.excludes ?? []);
  if (!paths.length) throw new EvenkeelError('no PATH was given. Give files, folders, or - for standard input.');
  if (paths.includes('')) throw new EvenkeelError('a PATH is empty. Give . for the working folder.');
  const root = paths.length === 1 && paths[0] !== '-' && isFolder(resolve(io.cwd, paths[0])) ? paths[0] : '.';
  requireTargets(config?.targets ?? []);
  const request = config && {
    renderer: { env: io.env ?? {}, kubernetes: config.settings.kubernetes },
    paths: paths.map((path) => resolve(io.cwd, path)),
    root: resolve(io.cwd, root),
    targets: config.targets.filter(({ path }) => !io.excludes?.(path)),
  };
  const input = await readPaths(paths, io, progress, request);
  if (!input.manifests.length && !input.errors.length && !input.uninspected.length) {
    const file = listOf(
      paths.map((path) => (path === '-' ? STDIN : path)),
      'and',
    );
    const cause = `No manifest was found (${countOf(input.skipped, 'file')} skipped${io.excludes ? ', besides what is excluded' : ''}).`;
    input.errors.push({ file, message: `${cause} Give YAML or JSON that has an apiVersion and a kind.` });
  }
  const clusters = splitClusters(input, root).filter(({ manifests }) => manifests.length);
  if (config?.settings.complete) requireWhole(input, clusters.length);
  return { cwd: io.cwd, paths, input, clusters };
}

/** `--complete` calls absent whatever the input lacks, which is wrong if it lies in another target, or was not read. */
export function requireWhole({ uninspected, manifests }: Input, clusters: number): void {
  const isDivided = clusters > 1 && manifests.some(({ origin }) => origin.rendered);
  if (!isDivided && !uninspected.length) return;
  const cause = isDivided ? 'each chart and overlay is judged on its own' : `${uninspected[0].name} was not inspected`;
  throw new EvenkeelError(
    `--complete needs the whole cluster, but ${cause}. Give one overlay, or pipe in all that the cluster gets.`,
  );
}
