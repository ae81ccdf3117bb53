import { spawnSync } from 'node:child_process';
import { posix, resolve } from 'node:path';
import { EvenkeelError } from '../../engine/model/errors';
import { quote } from '../../engine/model/text';
import { Limits, sizeGuard } from '../../engine/source/limits';
import { isIgnoredFolder, mayHoldManifests, type SourceFile } from '../../engine/source/read';
import type { Io } from '../io';

export type Place = Pick<Io, 'cwd' | 'env'>;

/** A path as it was at a revision. */
export interface Snapshot {
  readonly type: 'file' | 'folder' | 'absent';
  readonly revision: string;
  /** The id of the revision's whole tree. */
  readonly tree: string;
  /** Named by their path in the repository. */
  readonly files: readonly SourceFile[];
  /** The path in the repository. */
  readonly root: string;
  /** The same path on disk. */
  readonly location: string;
}

export interface Entry {
  readonly mode: string;
  readonly id: string;
  readonly size: number;
  readonly path: string;
}

export const SYMBOLIC_LINK = '120000';
export const SUBMODULE = '160000';

/** Reads a file or folder from git. */
export function readRevision(revision: string, path: string, io: Place): Snapshot {
  const tree = treeOf(revision, io);
  const prefix = mustGit(['rev-parse', '--show-prefix'], io).toString().replace(/\n$/, '');
  const root = pathInRepository(path, prefix);
  const location = resolve(io.cwd, posix.relative(`/${prefix}`, `/${root}`));
  const entries = list(tree, root, io);
  if (!entries.length) return { type: 'absent', revision, tree, root, location, files: [] };
  const isFolder = entries[0].path !== root;
  const below = (entry: Entry): string[] => posix.relative(root, entry.path).split('/');
  const wanted = entries.filter(
    (entry) => !isFolder || (mayHoldManifests(entry.path) && !below(entry).some(isIgnoredFolder)),
  );
  const foreign = entries.find(({ mode }) => mode === SUBMODULE);
  if (foreign && !isFolder) {
    throw new EvenkeelError(`${revision}:${root} is a submodule. Check it out, and give its folder.`);
  }
  const count = sizeGuard();
  for (const entry of wanted) count(`${revision}:${entry.path}`, entry.size);
  return { type: isFolder ? 'folder' : 'file', revision, tree, root, location, files: contents(tree, wanted, io) };
}

function git(args: readonly string[], { cwd, env }: Place, input?: string): { output?: Buffer; cause: string } {
  const maxBuffer = 2 * Limits.MEGABYTES * 2 ** 20;
  const result = spawnSync('git', ['--literal-pathspecs', ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    input,
    maxBuffer,
  });
  if ((result.error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT') {
    throw new EvenkeelError('REV:PATH needs git, which is not installed. Install it, or give two folders.');
  }
  const cause =
    result.error?.message ??
    result.stderr
      .toString()
      .trim()
      .split('\n')[0]
      .replace(/^fatal: /, '');
  return { output: result.status === 0 ? result.stdout : undefined, cause };
}

function mustGit(args: readonly string[], io: Place, input?: string): Buffer {
  const { output, cause } = git(args, io, input);
  if (!output) throw new EvenkeelError(`git ${args[0]} failed: ${cause}`);
  return output;
}

function treeOf(revision: string, io: Place): string {
  if (revision.startsWith('-')) {
    throw new EvenkeelError(`the revision ${quote(revision)} starts with a dash. Give a branch, tag or commit.`);
  }
  const { output, cause } = git(['rev-parse', '--verify', '--quiet', `${revision}^{tree}`], io);
  if (output && /^[0-9a-f]+\n$/.test(output.toString())) return output.toString().trim();
  const wayOut = 'Check its spelling, or fetch it: a shallow clone, as in CI, needs fetch-depth: 0.';
  throw new EvenkeelError(`git cannot find the revision ${quote(revision)}${cause ? `: ${cause}.` : `. ${wayOut}`}`);
}

/** As in git, a path is relative to the repository's root unless it starts with `./` or `../`. */
function pathInRepository(path: string, prefix: string): string {
  const full = posix.normalize(/^\.\.?(\/|$)/.test(path) ? prefix + path : path).replace(/\/$/, '');
  if (posix.isAbsolute(path) || /^\.\.(\/|$)/.test(full)) {
    throw new EvenkeelError(
      `${quote(path)} is outside the repository. Give a path from its root, or one that starts with ./`,
    );
  }
  return full;
}

export function list(tree: string, root: string, io: Place): Entry[] {
  const listing = mustGit(
    ['ls-tree', '-r', '-l', '-z', '--full-tree', tree, ...(root === '.' ? [] : ['--', root])],
    io,
  );
  return listing
    .toString()
    .split('\0')
    .filter(Boolean)
    .map((line) => {
      const tab = line.indexOf('\t');
      const [mode, , id, size] = line.slice(0, tab).split(/ +/);
      return { mode, id, size: Number(size) || 0, path: line.slice(tab + 1) };
    });
}

/** All files come through one process. Links are followed within the revision, as they are on disk. */
export function contents(tree: string, entries: readonly Entry[], io: Place): SourceFile[] {
  const names = entries.map(({ mode, id, path }) =>
    mode === SYMBOLIC_LINK && !path.includes('\n') ? `${tree}:${path}` : id,
  );
  const output = mustGit(['cat-file', '--batch', '--follow-symlinks'], io, names.map((name) => `${name}\n`).join(''));
  let offset = 0;
  return entries.map(({ path }) => {
    const start = output.indexOf('\n', offset) + 1;
    const size = /^[0-9a-f]+ blob (\d+)\n$/.exec(output.toString('utf8', offset, start))?.[1];
    if (size === undefined) {
      throw new EvenkeelError(
        `${path} is not a file in that revision, or links to none. Check the revision out, and give its folder.`,
      );
    }
    offset = start + Number(size) + 1;
    return { path, bytes: output.subarray(start, offset - 1) };
  });
}
