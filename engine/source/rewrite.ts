import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject } from '../model/manifest';
import type { SyntaxEntry, SyntaxNode } from './syntax-tree';
import { belowKey, blockText, flowText, isCollection, type Layout, scalarText } from './yaml-text';

/** Puts a text in the place of the characters from `start` up to `end`. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Why the text cannot take an edit, as a sentence. */
export class Unwritable extends Error {}

const SHARED = 'An anchor or alias shares the place with other values.';

/** Finds the least changes of a text that give its values another meaning. The text ends with a line end. */
export class Rewriter {
  readonly splices: Splice[] = [];

  constructor(
    private readonly text: string,
    private readonly layout: Layout,
  ) {}

  /** `key` is that of the node, and `inFlow` says whether what holds it is in brackets. */
  change(node: SyntaxNode, before: unknown, after: unknown, key?: SyntaxNode, inFlow = false): void {
    if (isDeepStrictEqual(before, after)) return;
    if (node.shared || (node.type === 'alias' && isCollection(before))) throw new Unwritable(SHARED);
    const staysFilled = isCollection(before) && isCollection(after);
    if (staysFilled && isObject(before) && isObject(after)) return this.changeMap(node, before, after);
    if (staysFilled && Array.isArray(before) && Array.isArray(after)) return this.changeList(node, before, after);
    if (node.block) return this.changeInPlace(node, String(before), after);
    this.replace(node, after, key, inFlow);
  }

  /** Adds items to a list, or entries to a map. */
  append(node: SyntaxNode, added: object): void {
    if (!isCollection(added)) return;
    if (!node.flow) return this.insert(this.nextLine(node.end), blockText(added, this.layout, this.columnOf(node)));
    const last = node.entries.at(-1);
    const [start, end] = last
      ? [last.key.start, last.value.end]
      : [node.items[0].start, node.items[node.items.length - 1].end];
    const margin = this.marginBefore(start);
    const texts = Object.entries(added).map(
      ([key, value]) => (last ? `${flowText(key, this.layout)}: ` : '') + flowText(value, this.layout, margin),
    );
    this.insert(end, texts.map((each) => (margin === undefined ? `, ${each}` : `,\n${margin}${each}`)).join(''));
  }

  /** Adds a document after the one whose root this is. */
  addDocument(root: SyntaxNode, object: JsonObject): void {
    if (this.layout.json) throw new Unwritable('It needs a new object, and this JSON file has no list to put it in.');
    this.insert(this.nextLine(root.end), `---\n${blockText(object, this.layout)}`);
  }

  private changeMap(node: SyntaxNode, before: JsonObject, after: JsonObject): void {
    const written = new Set(node.entries.map(({ name }) => name));
    const isGone = ({ name }: SyntaxEntry): boolean => name !== undefined && !Object.hasOwn(after, name);
    const changed = Object.keys({ ...before, ...after }).filter(
      (key) => !written.has(key) && !isDeepStrictEqual(before[key], after[key]),
    );
    // What a merge key brings in can be overridden, but neither removed nor edited in part.
    const hasMerge = written.has(undefined);
    if (changed.some((key) => isCollection(before[key]) || after[key] === undefined)) throw new Unwritable(SHARED);
    if (hasMerge && node.entries.some(isGone)) throw new Unwritable(SHARED);
    const added = Object.fromEntries(changed.map((key) => [key, after[key]]));
    const kept = node.entries.filter((entry) => !isGone(entry));
    if (node.flow && !kept.length) return this.replace(node, after, undefined, true);
    for (const [i, entry] of node.entries.entries()) {
      const { name, key, value } = entry;
      if (isGone(entry)) this.remove(node, i, i > node.entries.indexOf(kept[kept.length - 1]));
      else if (name !== undefined) this.change(value, before[name], after[name], key, node.flow);
    }
    this.append(node, added);
  }

  private changeList(node: SyntaxNode, before: unknown[], after: unknown[]): void {
    const common = Math.min(before.length, after.length);
    for (let i = 0; i < common; i++) this.change(node.items[i], before[i], after[i], undefined, node.flow);
    if (after.length >= before.length) return this.append(node, after.slice(common));
    const [start, { end }] = [node.items[common - 1].end, node.items[before.length - 1]];
    if (node.flow) this.cut(start, end);
    else this.cutLines(this.nextLine(start), end);
  }

  private remove({ entries, flow }: SyntaxNode, i: number, isTrailing: boolean): void {
    const { key, value } = entries[i];
    if (holdsShared(value)) throw new Unwritable(SHARED);
    const end = Math.max(key.end, value.end);
    if (flow && isTrailing) return this.cut(entries[i - 1].value.end, end);
    const margin = this.marginBefore(key.start);
    if (!flow && margin !== undefined) return this.cutLines(key.start - margin.length, end);
    if (!entries[i + 1]) throw new Unwritable('The line holds more than the field that must go.');
    this.cut(key.start, entries[i + 1].key.start);
  }

  private replace(node: SyntaxNode, value: unknown, key: SyntaxNode | undefined, inFlow: boolean): void {
    if (node.marked || holdsShared(node)) throw new Unwritable('The value has an anchor or a tag.');
    const colon = key && this.text.indexOf(':', key.end) + 1;
    if (colon && !inFlow && isCollection(value)) {
      if (node.start >= 0) this.cut(colon, node.end);
      return this.insert(this.nextLine(Math.max(colon, node.end)), belowKey(value, this.layout, this.columnOf(key)));
    }
    const margin = this.marginBefore((key ?? node).start);
    const text = isCollection(value)
      ? flowText(value, this.layout, margin)
      : scalarText(value, this.layout, inFlow, this.text[node.start]);
    const isInline = node.start >= 0 && (node.flow || node.type === 'scalar' || node.type === 'alias');
    if (isInline) return this.cut(node.start, node.end, text, node.type === 'scalar');
    if (!colon) throw new Unwritable('The list has an empty item.');
    this.cut(colon, Math.max(colon, node.end), ` ${text}`);
  }

  /** A block scalar keeps its form: the characters that differ are found by counting those that are no white space. */
  private changeInPlace(node: SyntaxNode, before: string, after: unknown): void {
    if (typeof after !== 'string') throw new Unwritable('The value is a block of text.');
    const added = before.endsWith('\n') && after.startsWith(before) && after.slice(before.length);
    if (added) {
      const [margin] = /^ */.exec(this.text.slice(node.start, node.end)) ?? [''];
      return this.insert(this.nextLine(node.end), added.replace(/^(?=.)/gm, margin));
    }
    let [head, tail] = [0, 0];
    while (head < before.trimEnd().length && before[head] === after[head]) head++;
    const room = Math.min(before.length, after.length) - head;
    while (tail < room && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    const inked = [...this.text.slice(node.start, node.end).matchAll(/\S/g)].map(({ index }) => node.start + index);
    const offsetAt = (length: number): number => {
      const count = before.slice(0, length).replace(/\s/g, '').length;
      return /\S/.test(before[length - 1] ?? '') ? inked[count - 1] + 1 : (inked[count] ?? node.end);
    };
    const text = after.slice(head, after.length - tail);
    if (text.includes('\n')) throw new Unwritable('The value is a block of text.');
    this.splices.push({ start: offsetAt(head), end: offsetAt(before.length - tail), text });
  }

  private insert(at: number, text: string): void {
    this.splices.push({ start: at, end: at, text });
  }

  private cut(start: number, end: number, text = '', isScalar = false): void {
    if (!isScalar && /\s#/.test(this.text.slice(start, end))) throw new Unwritable('The edit would drop a comment.');
    this.splices.push({ start, end, text });
  }

  /** Removes whole lines, but for their comments. */
  private cutLines(start: number, last: number): void {
    const end = this.nextLine(last);
    const comments = [
      ...this.text.slice(start, end).matchAll(/^([ \t]*)(?:(?:[^"'#\n]|"[^"\n]*"|'[^'\n]*')*[ \t])??(#.*\n)/gm),
    ];
    this.splices.push({ start, end, text: comments.map(([, margin, comment]) => margin + comment).join('') });
  }

  private nextLine(offset: number): number {
    return this.text.indexOf('\n', offset) + 1;
  }

  private columnOf({ start, entries }: SyntaxNode): number {
    const first = entries.at(0)?.key.start ?? start;
    return first - this.text.lastIndexOf('\n', first - 1) - 1;
  }

  /** The white space before an offset, if nothing else is before it on its line. */
  private marginBefore(offset: number): string | undefined {
    let start = offset;
    while (this.text[start - 1] === ' ' || this.text[start - 1] === '\t') start--;
    return start === 0 || this.text[start - 1] === '\n' ? this.text.slice(start, offset) : undefined;
  }
}

function holdsShared({ shared, entries, items }: SyntaxNode): boolean {
  return shared === true || items.some(holdsShared) || entries.some(({ value }) => holdsShared(value));
}
