import { posix, relative, resolve, sep } from 'node:path';
import { append } from '../../engine/model/collections';
import { guardSourceSize, type Tree } from '../../engine/source/repository/tree';
import { contents, type Entry, list, type Place, type Snapshot, SUBMODULE, SYMBOLIC_LINK } from './git';

const MOST_LINKS = 40;

/** A whole revision, read as it is needed: an overlay's base may lie outside the folder that is compared. */
export class GitTree implements Tree {
  private readonly top: string;
  private readonly blobs: Map<string, Uint8Array>;
  private listing?: { files: Map<string, Entry>; folders: Map<string, string[]> };

  constructor(
    private readonly snapshot: Snapshot,
    private readonly lead: string,
    private readonly io: Place,
  ) {
    this.top = resolve(snapshot.location, posix.relative(`/${snapshot.root}`, '/'));
    this.blobs = new Map(snapshot.files.map(({ path, bytes }) => [path, bytes]));
  }

  typeOf(path: string): ReturnType<Tree['typeOf']> {
    const real = this.follow(path);
    if (real === undefined) return 'outside';
    return this.index.folders.has(real) ? 'folder' : this.index.files.has(real) ? 'file' : undefined;
  }

  namesIn(folder: string): string[] {
    return [...(this.index.folders.get(this.follow(folder) ?? '') ?? [])].sort();
  }

  read(files: readonly string[]): Uint8Array[] {
    const entries = files.flatMap((file) => this.index.files.get(this.follow(file) ?? '') ?? []);
    guardSourceSize(entries.reduce((sum, { size }) => sum + size, 0));
    const unread = entries.filter(({ path }) => !this.blobs.has(path));
    for (const { path, bytes } of unread.length ? contents(this.snapshot.tree, unread, this.io) : []) {
      this.blobs.set(path, bytes);
    }
    return files.map((file) => this.blobs.get(this.follow(file) ?? '') ?? new Uint8Array());
  }

  show(path: string): string {
    return this.lead + (this.inRepository(path) || '.');
  }

  locate(shown: string): string {
    return resolve(this.top, shown.slice(this.lead.length));
  }

  private inRepository(path: string): string {
    return relative(this.top, path).split(sep).join('/');
  }

  /** A path from the repository's root, with its links followed; none if it leaves the repository. */
  private follow(path: string): string | undefined {
    const steps = this.inRepository(path).split('/');
    let [real, links] = ['.', 0];
    for (let step = steps.shift(); step !== undefined; step = steps.shift()) {
      const next = posix.join(real, step);
      if (next === '..') return undefined;
      const entry = this.index.files.get(next);
      if (entry?.mode !== SYMBOLIC_LINK) real = next;
      else {
        const [{ bytes }] = contents(this.snapshot.tree, [{ ...entry, mode: '' }], this.io);
        const target = Buffer.from(bytes).toString();
        if (posix.isAbsolute(target) || ++links > MOST_LINKS) return undefined;
        steps.unshift(...target.split('/'));
      }
    }
    return real;
  }

  private get index(): NonNullable<GitTree['listing']> {
    if (this.listing) return this.listing;
    const entries = list(this.snapshot.tree, '.', this.io).filter(({ mode }) => mode !== SUBMODULE);
    const folders = new Map<string, string[]>();
    for (let { path } of entries) {
      for (let isNew = true; isNew && path !== '.'; path = posix.dirname(path)) {
        isNew = !folders.has(posix.dirname(path));
        append(folders, posix.dirname(path), posix.basename(path));
      }
    }
    return (this.listing = { files: new Map(entries.map((entry) => [entry.path, entry])), folders });
  }
}
