import { isObject } from '../model/manifest';
import { printable } from '../model/text';
import { plainScalar } from './scalars';

/** How a file is laid out, so that new text looks like the old. */
export interface Layout {
  /** The spaces by which a map is deeper than its key. */
  readonly indent: number;
  /** The same for a list's dashes. */
  readonly dashIndent: number;
  readonly quote: '"' | "'";
  readonly json: boolean;
}

export const USUAL_LAYOUT: Layout = { indent: 2, dashIndent: 2, quote: '"', json: false };

/** Goes by the first of each thing in a document. */
export function layoutOf(text: string): Layout {
  const deeper = (pattern: RegExp): number | undefined => pattern.exec(text)?.[2].length;
  const json = /^\s*(\[\s*)?\{\s*"/.test(text);
  const indent = deeper(json ? /^()( +)"/m : /^( *)\w+: *\n\1( +)\w/m) ?? 2;
  const dashIndent = deeper(/^( *)\w+: *\n\1( *)- /m) ?? indent;
  return { indent, dashIndent, json, quote: !json && /: (['"])[^"\n]*\1$/m.exec(text)?.[1] === "'" ? "'" : '"' };
}

export function isCollection(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}

const PLAIN = /^[\w/](?:[\w./@=+-]|:(?=\w))*$/;
/** In a block, a command line or a list of attributes needs no quotes either. */
const PLAIN_IN_BLOCK = /^[A-Za-z/](?:[\w./@=+,;&|-]|:(?=\w)| (?=[\w/&|-]))*$/;

/** One scalar. It keeps the quotes that the value before it had, if any. */
export function scalarText(value: unknown, layout: Layout, inFlow: boolean, had?: string): string {
  if (typeof value !== 'string') return JSON.stringify(value ?? null);
  const quote = had === '"' || had === "'" ? had : undefined;
  const mayBePlain = PLAIN.test(value) || (!inFlow && PLAIN_IN_BLOCK.test(value));
  // Some parsers read 1:30 as a number, and 2024-01-01 as a date.
  if (!quote && !layout.json && mayBePlain && plainScalar(value) === value && !/^\d+[:-]/.test(value)) return value;
  const suits = value.includes('"') && !layout.json ? "'" : value.includes("'") ? '"' : layout.quote;
  if ((quote ?? suits) === "'" && printable(value) === value) return `'${value.replaceAll("'", "''")}'`;
  return printable(JSON.stringify(value));
}

/** A value in `{}` and `[]`. With the indentation of its line, JSON gets a line for each entry. */
export function flowText(value: unknown, layout: Layout, margin?: string): string {
  if (!isCollection(value)) return scalarText(value, layout, true);
  if (layout.json && margin !== undefined) {
    return JSON.stringify(value, null, margin.includes('\t') ? '\t' : layout.indent).replaceAll('\n', `\n${margin}`);
  }
  if (Array.isArray(value)) return `[${value.map((item) => flowText(item, layout)).join(', ')}]`;
  const entries = Object.entries(value).map(([key, item]) => `${flowText(key, layout)}: ${flowText(item, layout)}`);
  return `{${entries.join(', ')}}`;
}

/** A map or a list that is not empty, as whole lines that start in a column. */
export function blockText(value: object, layout: Layout, column = 0): string {
  const margin = ' '.repeat(column);
  if (!isObject(value)) {
    const itemText = (item: unknown): string =>
      isCollection(item) ? blockText(item, layout, column + 2).trimStart() : `${scalarText(item, layout, false)}\n`;
    return Object.values(value)
      .map((item) => `${margin}- ${itemText(item)}`)
      .join('');
  }
  const lines = Object.entries(value).map(([key, item]) => {
    const rest = isCollection(item) ? `\n${belowKey(item, layout, column)}` : ` ${scalarText(item, layout, false)}\n`;
    return `${margin}${scalarText(key, layout, false)}:${rest}`;
  });
  return lines.join('');
}

/** The lines of a value whose key stands in a column. */
export function belowKey(value: object, layout: Layout, column: number): string {
  return blockText(value, layout, column + (Array.isArray(value) ? layout.dashIndent : layout.indent));
}
