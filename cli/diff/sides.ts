import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { compareText, unique } from '../../engine/model/collections';
import { EvenkeelError } from '../../engine/model/errors';
import type { Manifest } from '../../engine/model/manifest';
import { countOf } from '../../engine/model/text';
import { clusterRoots, splitClusters } from '../../engine/source/clusters';
import { isFolder, readPaths } from '../../engine/source/files';
import { type Input, STDIN } from '../../engine/source/read';
import { readRepository } from '../../engine/source/repository';
import type { Request } from '../../engine/source/repository/request';
import type { Target } from '../../engine/source/repository/target';
import type { Config } from '../check/config';
import type { Io } from '../io';
import type { Progress } from '../progress';
import { readRevision, type Snapshot } from './git';
import { GitTree } from './git-tree';
import { targetsOnSides } from './targets';

/** The old or the new version of the manifests. */
export interface Side {
  /** As the user typed it. */
  readonly name: string;
  readonly input: Input;
  /** Spelled as its files' paths are; absent for a single file or a stream. */
  readonly folder?: string;
  /** What comes before each of its files' paths, if it is from git. */
  readonly lead?: string;
  /** Set when it is a path that its revision does not have. */
  readonly isAbsent?: boolean;
  /** Where it is on disk, or would be if its revision were checked out. */
  readonly location: string;
}

/** Reads both sides. The old one may be absent from its revision if the path has been made since. */
export async function readSides(
  names: readonly string[],
  io: Io,
  config: Config,
  progress?: Progress,
): Promise<[Side, Side]> {
  if (names.length !== 2 || names.includes('')) {
    throw new EvenkeelError('diff needs two sides, OLD and NEW, such as: evenkeel diff origin/main:dist dist');
  }
  if (names.every((name) => name === '-')) throw new EvenkeelError('only one side can be standard input.');
  const places = names.map((name) => placeOf(name, io));
  const [oldTargets, nextTargets] = targetsOnSides(config.targets, places[0].location, places[1].location);
  const renderer = { env: io.env, kubernetes: config.settings.kubernetes };
  const old = await readSide(places[0], io, { renderer, targets: oldTargets }, progress);
  // A kustomization that has become the base of another is not gone.
  const standalone = new Set(old.input.targets.map(({ name }) => name));
  const next = await readSide(places[1], io, { renderer, targets: nextTargets, standalone }, progress);
  const isNew = old.location === next.location || existsSync(old.location);
  const missing = [old, next].find((side) => side.isAbsent && (side === next || !isNew));
  if (missing) {
    const wayOut = "A path starts at the repository's root, or with ./ at the working folder.";
    throw new EvenkeelError(`${missing.name}: that revision has no such file or folder. ${wayOut}`);
  }
  // One empty side is a first or a last deployment; two mean a wrong path.
  const isEmpty = ({ input }: Side): boolean =>
    !input.manifests.length && !input.errors.length && !input.uninspected.length;
  if (isEmpty(old) && isEmpty(next)) {
    const cause = `No manifest was found on either side (${countOf(old.input.skipped + next.input.skipped, 'file')} skipped).`;
    next.input.errors.push({
      file: next.name === '-' ? STDIN : next.name,
      message: `${cause} Give YAML or JSON that has an apiVersion and a kind.`,
    });
  }
  return [old, next];
}

interface Place extends Pick<Side, 'name' | 'location'> {
  /** Set if it is in git. */
  readonly snapshot?: Snapshot;
}

function placeOf(name: string, io: Io): Place {
  const full = resolve(io.cwd, name);
  const [, revision, path] = /^((?:[^:{]|\{[^}]*\})+):(.*)$/s.exec(name) ?? [];
  // On Windows, an absolute path starts with a drive and a colon.
  if (revision === undefined || isAbsolute(name) || existsSync(full)) return { name, location: full };
  const snapshot = readRevision(revision, path, io);
  return { name, location: snapshot.location, snapshot };
}

async function readSide(
  { name, location, snapshot }: Place,
  io: Io,
  wanted: Omit<Request, 'paths' | 'root'>,
  progress?: Progress,
): Promise<Side> {
  const targets = wanted.targets.filter(({ path }) => !io.excludes?.(path));
  const request = { ...wanted, targets, paths: [location], root: location };
  if (!snapshot) {
    const folder = name !== '-' && isFolder(location) ? name : undefined;
    return { name, input: await readPaths([name], io, progress, request), folder, location };
  }
  const { type, revision, root } = snapshot;
  // The revision leads each file's name, so that the same path on the two sides is two files.
  const lead = `${revision}:${root === '.' ? './' : ''}`;
  const tree = new GitTree(snapshot, lead, io);
  const files = snapshot.files.map((file) => ({ ...file, path: lead + file.path }));
  const kept = files.filter(({ path }) => !io.excludes?.(tree.locate(path)));
  const input = await readRepository(kept, tree, request, progress);
  const folder = type === 'folder' ? `${revision}:${root}` : undefined;
  return { name, input, lead, folder, isAbsent: type === 'absent', location };
}

/** One cluster's manifests on the two sides. */
export interface ClusterPair {
  readonly before: readonly Manifest[];
  readonly after: readonly Manifest[];
  /** The chart or overlay that it is, before and after. */
  readonly targets: readonly [Target?, Target?];
}

/** Matches clusters by their folder. Both sides are divided alike, so that a new cluster does not rename its neighbour. */
export function clusterPairs(old: Side, next: Side): ClusterPair[] {
  const [first, second] = [old, next].map(
    ({ input }) => input.targets.find(({ gaps }) => gaps.length) ?? input.targets.at(0),
  );
  const whole: ClusterPair[] = [{ before: old.input.manifests, after: next.input.manifests, targets: [first, second] }];
  if ([old, next].some((side) => side.folder === undefined && !side.isAbsent && !side.input.targets.length)) {
    return whole;
  }
  const sides = [old, next].map(({ input, folder = '.' }) => ({ input, folder }));
  const roots = new Set(sides.flatMap(({ input, folder }) => [...clusterRoots(input, folder)]));
  const [olds, news] = sides.map(
    ({ input, folder }) => new Map(splitClusters(input, folder, roots).map((each) => [each.name, each])),
  );
  // One cluster on each side is the same one, wherever its folder is.
  if (olds.size === 1 && news.size === 1) return whole;
  return unique([...olds.keys(), ...news.keys()])
    .sort(compareText)
    .map((name) => {
      const [before, after] = [olds.get(name), news.get(name)];
      return {
        before: before?.manifests ?? [],
        after: after?.manifests ?? [],
        targets: [before?.target, after?.target],
      };
    });
}
