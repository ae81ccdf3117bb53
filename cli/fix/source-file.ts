import { isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../engine/model/collections';
import type { CureEdit } from '../../engine/model/cure';
import type { Manifest } from '../../engine/model/manifest';
import { objectKey } from '../../engine/model/finding';
import { objectOf } from '../../engine/fix/draft';
import { decode } from '../../engine/source/decode';
import { EditableFile } from '../../engine/source/editable-file';
import { readSources } from '../../engine/source/read';
import { type Splice, Unwritable } from '../../engine/source/rewrite';
import type { Replacement } from '../report/edits';
import { applyHunks, type Hunk } from './patch';

/** A file on disk. Its text is edited as it was decoded; this puts its line ends and byte order marks back. */
export class SourceFile {
  /** As they are on disk, each with its end. */
  readonly lines: readonly string[];
  private readonly editable: EditableFile;
  /** Where each line starts in the decoded text, and then that text's length. */
  private readonly starts = [0];

  constructor(
    /** As findings show it. */
    readonly name: string,
    /** With no link in it. */
    readonly realPath: string,
    readonly bytes: Buffer,
  ) {
    if (!isUtf8(bytes) || bytes.includes(0)) throw new Unwritable('The file is not UTF-8. Save it as that first.');
    const raw = bytes.toString();
    if (/\r(?!\n)/.test(raw)) throw new Unwritable('The file has line ends other than LF and CRLF.');
    this.lines = raw.split(/(?<=\n)/);
    this.editable = new EditableFile(decode(bytes));
    for (const { index } of this.editable.text.matchAll(/\n/g)) this.starts.push(index + 1);
  }

  /** The lines that change. The new text is read again, and must mean just what the edits ask for. */
  hunksFor(changes: readonly CureEdit[]): Hunk[] {
    const ranges: { from: number; to: number; splices: Splice[] }[] = [];
    for (const splice of this.editable.splicesFor(changes)) {
      // Text that is added after the last line is taken with that line, which may lack its end.
      const [from, last] = [splice.start, splice.end].map((at) => Math.min(this.lineAt(at), this.lines.length - 1));
      const open = ranges.at(-1);
      if (open && from < open.to) open.splices.push(splice);
      else ranges.push({ from, to: 0, splices: [splice] });
      ranges[ranges.length - 1].to = last + 1;
    }
    const hunks = ranges.map(({ from, to, splices }) => this.hunkOf(from, to, splices));
    if (!this.means(applyHunks(this.lines, hunks), changes)) {
      throw new Unwritable('Its layout is too unusual to edit safely.');
    }
    return hunks;
  }

  /** The same edits by line and column. Throws `Unwritable` if the text cannot take them. */
  replacementsFor(edits: readonly CureEdit[]): Replacement[] {
    const joined: Splice[] = [];
    for (const splice of this.editable.splicesFor(edits)) {
      const last = joined.at(-1);
      if (last?.end === splice.start) {
        joined[joined.length - 1] = { ...last, end: splice.end, text: last.text + splice.text };
      } else joined.push(splice);
    }
    const length = this.editable.text.length - Number(!this.lines[this.lines.length - 1].endsWith('\n'));
    return joined.map(({ start, end, text }) => {
      const [from, to] = [start, end].map((offset) => Math.min(offset, length));
      const [line, endLine] = [this.lineAt(from), this.lineAt(to)];
      const added = start > length ? `\n${text.slice(0, -1)}` : text;
      return {
        region: {
          startLine: line + 1,
          startColumn: from - this.starts[line] + 1,
          endLine: endLine + 1,
          endColumn: to - this.starts[endLine] + 1,
        },
        text: added.replaceAll('\n', this.lineEndAt(line)),
      };
    });
  }

  private hunkOf(from: number, to: number, splices: readonly Splice[]): Hunk {
    const { text } = this.editable;
    let [edited, at] = ['', this.starts[from]];
    for (const { start, end, text: added } of splices) [edited, at] = [edited + text.slice(at, start) + added, end];
    const old = this.lines.slice(from, to);
    const [mark] = /^\ufeff*/.exec(old[0]) ?? [''];
    const whole = mark + (edited + text.slice(at, this.starts[to])).replaceAll('\n', this.lineEndAt(from));
    const now = (old[old.length - 1].endsWith('\n') ? whole : whole.replace(/\r?\n$/, ''))
      .split(/(?<=\n)/)
      .filter(Boolean);
    // A line that differs only in the kind of its end stays as it is.
    const same = (a?: string, b?: string): boolean =>
      a !== undefined && a.replace(/\r\n$/, '\n') === b?.replace(/\r\n$/, '\n');
    let [head, tail] = [0, 0];
    while (same(old[head], now[head])) head++;
    while (head + tail < Math.min(old.length, now.length) && same(old.at(-1 - tail), now.at(-1 - tail))) tail++;
    return { from: from + head, to: to - tail, lines: now.slice(head, now.length - tail) };
  }

  private means(text: string, changes: readonly CureEdit[]): boolean {
    const read = (bytes: Buffer): Manifest[] => readSources([{ path: 'edited.yaml', bytes }]).manifests;
    const valuesOf = (manifests: Manifest[]): Map<string, unknown[]> =>
      new Map([...groupBy(manifests, objectKey)].map(([key, like]) => [key, like.map((each) => each.get().value)]));
    const expected = valuesOf(read(this.bytes));
    for (const change of changes) {
      expected.set(objectKey(objectOf(change)), ['at' in change ? change.value : change.object]);
    }
    return isDeepStrictEqual(valuesOf(read(Buffer.from(text))), expected);
  }

  private lineEndAt(line: number): string {
    const near = this.lines[line]?.endsWith('\n') ? this.lines[line] : this.lines[line - 1];
    return near?.endsWith('\r\n') ? '\r\n' : '\n';
  }

  private lineAt(offset: number): number {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
