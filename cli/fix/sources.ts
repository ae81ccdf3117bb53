import { readFileSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { headerOf } from '../../constructs/output/header';
import type { CureEdit } from '../../engine/model/cure';
import { isGenerated } from '../../engine/model/declared';
import type { Manifest } from '../../engine/model/manifest';
import { decode } from '../../engine/source/decode';
import { type Input, STDIN } from '../../engine/source/read';
import { Unwritable } from '../../engine/source/rewrite';
import { SourceFile } from './source-file';

/** The object of the input that an edit changes, or beside which it adds one. */
export function ownerOf(edit: CureEdit): Manifest {
  return 'at' in edit ? edit.at.manifest : edit.beside;
}

/** Runs work on a file's text. If the text cannot take it, gives the reason. */
export function orReason<T>(work: () => T): T | string {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unwritable) return error.message;
    throw error;
  }
}

/** Where the objects of the input come from, and which of them may be edited. */
export class Sources {
  /** Files and objects that turned out not to take their edits, each with the reason. */
  readonly closed = new Map<string | Manifest, string>();
  private readonly opened = new Map<string, SourceFile | string | undefined>();
  private readonly generated = new Set<string | undefined>();

  constructor(
    private readonly input: Input,
    private readonly cwd: string,
  ) {
    for (const { file } of input.errors) this.closed.set(file, 'The file has an input error. Mend that first.');
    for (const [file, text] of input.texts) if (headerOf(Buffer.from(text.slice(0, 1024)))) this.generated.add(file);
    // A plain cdk8s App writes no header.
    for (const manifest of input.manifests) {
      const { file } = manifest.origin;
      if (file?.endsWith('.k8s.yaml') && isGenerated(manifest)) this.generated.add(file);
    }
  }

  /** The file to edit for an object; nothing if the object was rendered or piped in. */
  fileOf(manifest: Manifest): SourceFile | undefined {
    const file = this.open(manifest);
    return typeof file === 'string' ? undefined : file;
  }

  obstacleTo(edit: CureEdit, props?: string): string | undefined {
    const owner = ownerOf(edit);
    const { file: name = STDIN } = owner.origin;
    if (this.generated.has(name)) {
      return `Evenkeel generated this file. Change the program${props ? ` (see ${props})` : ''}, and synthesize again.`;
    }
    const file = this.closed.get(owner) ?? this.closed.get(name) ?? this.open(owner);
    const outcome = file instanceof SourceFile ? orReason(() => file.replacementsFor([edit])) : file;
    return typeof outcome === 'string' ? outcome : undefined;
  }

  private open({ origin: { file = STDIN, rendered } }: Manifest): SourceFile | string | undefined {
    if (rendered || file === STDIN) return undefined;
    if (!this.opened.has(file)) this.opened.set(file, this.read(file));
    return this.opened.get(file);
  }

  private read(file: string): SourceFile | string | undefined {
    const path = resolve(this.cwd, file);
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
    const bytes = readFileSync(path);
    if (decode(bytes) !== this.input.texts.get(file)) return 'The file changed while it was read.';
    return orReason(() => new SourceFile(file, realpathSync.native(path), bytes));
  }
}
