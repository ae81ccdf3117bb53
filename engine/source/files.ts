import { createReadStream, type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { compareText, unique } from '../model/collections';
import { EvenkeelError } from '../model/errors';
import { nearest } from '../model/text';
import { sizeGuard } from './limits';
import {
  type Input,
  type InputError,
  isIgnoredFolder,
  mayHoldManifests,
  type Progress,
  readSources,
  type SourceFile,
  STDIN,
} from './read';
import { readRepository } from './repository';
import type { Request } from './repository/request';
import { DiskTree } from './repository/tree';

/** What reading needs to know of the process. */
export interface Place {
  readonly cwd: string;
  /** Absent when standard input is a terminal, where reading would only hang. */
  stdin(): AsyncIterable<Uint8Array> | Iterable<Uint8Array> | undefined;
  /** Called before a large input is parsed. */
  expectLongWork?(): void;
  /** Whether the user wants a file or folder left out, by its absolute path. */
  excludes?(path: string): boolean;
}

const LARGE_INPUT = 500_000;

/**
 * Reads files, folders and `-`. A file that is reached twice, by any name, is read once.
 *
 * @param request with one, charts and overlays are rendered; without, every file is taken as it is
 */
export async function readPaths(
  paths: readonly string[],
  io: Place,
  progress?: Progress,
  request?: Request,
): Promise<Input> {
  const collector = new Collector(io);
  for (const path of unique(paths)) await collector.add(path);
  if (collector.files.reduce((sum, { bytes }) => sum + bytes.length, 0) > LARGE_INPUT) io.expectLongWork?.();
  const { files } = collector;
  const input = request
    ? await readRepository(files, new DiskTree(io.cwd, paths), request, progress)
    : readSources(files, progress);
  return { ...input, errors: [...collector.errors, ...input.errors], skipped: input.skipped + collector.skipped };
}

/** Why the system would not give us a file, in plain words. */
export function whyUnreadable(error: unknown, path: string): string {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === 'EACCES' || code === 'EPERM') return 'Permission denied. Make it readable, or leave it out.';
  if (code === 'EISDIR') return 'This is a folder. Give a file.';
  if (code !== 'ENOENT' && code !== 'ENOTDIR') return `Cannot be read: ${message}.`;
  const meant = nearest(basename(path), namesIn(dirname(path)));
  if (meant === basename(path)) return 'This link leads nowhere. Repair or remove it.';
  return `No such file or folder.${meant ? ` Did you mean ${meant}?` : ''}`;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

class Collector {
  readonly files: SourceFile[] = [];
  readonly errors: InputError[] = [];
  skipped = 0;
  private readonly seen = new Set<string>();
  private readonly count = sizeGuard();

  constructor(private readonly io: Place) {}

  async add(path: string): Promise<void> {
    if (path === '-') return this.addStream(STDIN, this.io.stdin());
    const full = resolve(this.io.cwd, path);
    if (this.io.excludes?.(full)) return;
    try {
      const stats = statSync(full);
      if (stats.isDirectory()) this.addFolder(path, realpathSync.native(full));
      else if (stats.isFile()) this.addFile(path, realpathSync.native(full));
      // A pipe, as from `<(helm template .)`, has no size to ask for.
      else await this.addStream(path, createReadStream(full));
    } catch (error) {
      this.fail(error, path);
    }
  }

  private async addStream(path: string, stream: ReturnType<Place['stdin']>): Promise<void> {
    if (!stream) {
      throw new EvenkeelError('- reads standard input, but nothing is piped in. Pipe manifests, or give a path.');
    }
    const parts: Uint8Array[] = [];
    for await (const part of stream) {
      this.count(path, part.length);
      parts.push(part);
    }
    this.files.push({ path, bytes: Buffer.concat(parts) });
  }

  private addFile(path: string, real: string): void {
    if (!this.isNew(real)) return;
    this.count(path, statSync(real).size);
    this.files.push({ path, bytes: readFileSync(real) });
  }

  private addFolder(path: string, real: string): void {
    if (!this.isNew(real)) return;
    for (const entry of readdirSync(real, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name))) {
      if (!isIgnoredFolder(entry.name)) this.addEntry(entry, join(path, entry.name), join(real, entry.name));
    }
  }

  private addEntry(entry: Dirent, path: string, full: string): void {
    if (this.io.excludes?.(resolve(this.io.cwd, path))) return;
    const isLink = entry.isSymbolicLink();
    try {
      const real = isLink ? realpathSync.native(full) : full;
      const type = isLink ? statSync(real) : entry;
      // A link to a folder above would bring in all that lies beside the one given.
      if (type.isDirectory()) return full.startsWith(join(real, sep)) ? undefined : this.addFolder(path, real);
      if (type.isFile() && mayHoldManifests(path)) this.addFile(path, real);
      else if (this.isNew(real)) this.skipped++;
    } catch (error) {
      if (isLink && !mayHoldManifests(path) && !(error instanceof EvenkeelError)) this.skipped++;
      else this.fail(error, path);
    }
  }

  private isNew(real: string): boolean {
    return this.seen.size < this.seen.add(real).size;
  }

  private fail(error: unknown, file: string): void {
    if (error instanceof EvenkeelError) throw error;
    this.errors.push({ file, message: whyUnreadable(error, resolve(this.io.cwd, file)) });
  }
}
