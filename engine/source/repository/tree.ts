import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Limits } from '../limits';
import { KUSTOMIZATION_NAMES } from '../kustomize';
import { Unrenderable } from './target';

/** A repository's files, on disk or at a revision. Paths are absolute, as they are in a checkout. */
export interface Tree {
  /** `outside` is a path that leaves the repository, by a link or otherwise. */
  typeOf(path: string): 'file' | 'folder' | 'outside' | undefined;
  namesIn(folder: string): string[];
  read(files: readonly string[]): Uint8Array[];
  /** A path as findings show it. */
  show(path: string): string;
  /** The reverse of `show`. */
  locate(shown: string): string;
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(join(folder, sep));
}

/** Refuses files that are too large to be copied for a tool. */
export function guardSourceSize(bytes: number): void {
  if (bytes > Limits.MEGABYTES * 2 ** 20) throw new Unrenderable(`its files pass the limit of ${Limits.MEGABYTES} MB`);
}

/** The repository around the paths of a call. With no git, it is the working folder, those paths and their bases. */
export class DiskTree implements Tree {
  private bounds?: { folders: string[]; isGit: boolean };

  constructor(
    private readonly cwd: string,
    private readonly paths: readonly string[],
  ) {}

  typeOf(path: string): ReturnType<Tree['typeOf']> {
    try {
      const real = realpathSync.native(path);
      const stats = statSync(real);
      if (!this.holds(path, real)) return 'outside';
      return stats.isDirectory() ? 'folder' : stats.isFile() ? 'file' : undefined;
    } catch {
      return undefined;
    }
  }

  namesIn(folder: string): string[] {
    return this.attempt(() => readdirSync(folder).sort());
  }

  read(files: readonly string[]): Uint8Array[] {
    return this.attempt(() => {
      guardSourceSize(files.reduce((sum, file) => sum + statSync(file).size, 0));
      return files.map((file) => readFileSync(file));
    });
  }

  show(path: string): string {
    return this.paths.every((each) => isAbsolute(each)) ? path : relative(this.cwd, path) || '.';
  }

  locate(shown: string): string {
    return resolve(this.cwd, shown);
  }

  private holds(path: string, real: string): boolean {
    const { folders, isGit } = (this.bounds ??= this.findBounds());
    if (folders.some((folder) => isWithin(folder, real))) return true;
    const isBase = KUSTOMIZATION_NAMES.some((name) => existsSync(join(real, name)));
    if (isGit || !isBase || real !== join(realpathSync.native(dirname(path)), relative(dirname(path), path))) {
      return false;
    }
    folders.push(real);
    return true;
  }

  private findBounds(): { folders: string[]; isGit: boolean } {
    const given = this.paths.map((path) => this.locate(path)).filter((path) => existsSync(path));
    const folders = given.map((path) => realpathSync.native(statSync(path).isDirectory() ? path : dirname(path)));
    const roots = folders.map(gitRootOf);
    const cwd = realpathSync.native(this.cwd);
    return {
      folders: folders.map((folder, i) => roots[i] ?? (isWithin(cwd, folder) ? cwd : folder)),
      isGit: roots.every(Boolean),
    };
  }

  private attempt<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      const { path, code } = error as NodeJS.ErrnoException;
      throw path ? new Unrenderable(`${this.show(path)} cannot be read (${code})`) : error;
    }
  }
}

export function gitRootOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : gitRootOf(dirname(folder));
}
