import { EVENT_ID, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { groupBy } from '../model/collections';
import { countOf } from '../model/text';
import { parseAny } from './any-yaml';
import { parseSyntax } from './events';
import { type Row, rowOf } from './layout';
import type { Document, Fault } from './parsed';
import { type Chunk, countLines } from './split';
import type { AliasBudget } from './values';

/** What text that was copied from a web page has in place of the spaces that shape YAML. */
const ODD_SPACE = /^[ -]*(?:[\w./-]+:)?([\u00a0\u2000-\u200b\u202f\u3000])/gm;
/** An item with a deeper one below it. Programs fold only long lines, so this is no wrapped text. */
const SWALLOWED_ITEM = /^( *)- (?!- |.*:(?: |$)|.* #)[^\s"'|>[{&!#].{0,50}\n\1 +- /gm;

const LEFTOVERS: readonly [RegExp, string][] = [
  [/^<{7} /m, 'This is an unresolved merge conflict. Keep one side, and remove the markers.'],
  [/^```/m, 'This is a Markdown fence, which is no YAML or JSON. Remove both fences.'],
  [/^(?=[ \t]*\/\/ .*\n[ \t]*["{])/m, 'JSON has no comments, so kubectl refuses this line. Remove it.'],
];

/** A longer document is not read again in search of a slip. */
const LONGEST = 200_000;
const MOST_TRIES = 8;
const SHIFTS = [2, -2, 1, -1, 4, -4, 3, -3];

/** Reads a document in any style. A fault that comes from a slip in its white space names that slip. */
export function parseNamingSlips(chunk: Chunk, budget: AliasBudget): Document {
  const document = parseAny(chunk, budget);
  const { fault } = document;
  if (fault?.isTemplate || budget.left < 0) return document;
  const slip = oddSpace(chunk, fault) ?? (fault ? (leftover(chunk) ?? movedLine(chunk, fault)) : swallowedItem(chunk));
  return slip ? { text: chunk.text, fault: slip, lineOf: () => slip.line } : document;
}

/** The first match that does not end inside a quoted or block text, where anything may stand. */
function outsideText(text: string, pattern: RegExp): RegExpExecArray | undefined {
  if (text.search(pattern) < 0) return undefined;
  const syntax = parseSyntax(text);
  const texts = syntax.events.filter(
    (event): event is ScalarEvent => event.type === EVENT_ID.SCALAR && event.style !== SCALAR_STYLE.PLAIN,
  );
  let next = 0;
  for (const match of syntax.text.matchAll(pattern)) {
    const at = match.index + match[0].length - 1;
    while (next < texts.length && texts[next].valueEnd <= at) next++;
    if (!(texts[next]?.valueStart <= at)) return match;
  }
  return undefined;
}

const lineAt = (chunk: Chunk, { input, index }: RegExpExecArray): number => chunk.line + countLines(input, index);

function oddSpace(chunk: Chunk, fault?: Fault): Fault | undefined {
  const [match] = fault ? chunk.text.matchAll(ODD_SPACE) : [outsideText(chunk.text, ODD_SPACE)];
  if (!match || (fault && Math.abs(lineAt(chunk, match) - fault.line) > 1)) return undefined;
  const code = match[1].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  const name = `U+${code}${code === '00A0' ? ', a no-break space,' : ''}`;
  const message = `This line has ${name} where YAML needs a plain space, as after a copy from a web page. Replace each one.`;
  return { line: lineAt(chunk, match), message };
}

function leftover(chunk: Chunk): Fault | undefined {
  const [found] = LEFTOVERS.flatMap(([pattern, message]) => {
    const match = pattern.exec(chunk.text);
    return match ? { line: lineAt(chunk, match), message } : [];
  });
  return found;
}

function swallowedItem(chunk: Chunk): Fault | undefined {
  const match = outsideText(chunk.text, SWALLOWED_ITEM);
  const message =
    'This item is indented more than the one above, so the two are read as one text. Line up their dashes.';
  return match && { line: lineAt(chunk, match) + 1, message };
}

/**
 * The parser stops where the damage shows, which may be far below the line that slipped. That line is the one which,
 * moved back, gives the most even layout that can be read.
 */
function movedLine({ text, line: first }: Chunk, fault: Fault): Fault | undefined {
  if (text.length > LONGEST || text.includes('\t')) return undefined;
  const lines = text.split('\n');
  const rows = lines.flatMap((line, i) => rowOf(line, i) ?? []);
  for (const { row, by } of likelyMoves(rows, fault.line - first).slice(0, MOST_TRIES)) {
    const moved = lines.with(row.line, ' '.repeat(row.indent + by) + lines[row.line].slice(row.indent)).join('\n');
    if (parseAny({ text: moved, line: first }, { left: LONGEST }).fault) continue;
    const message =
      `Broken YAML: the indentation of this line, ${countOf(row.indent, 'space')}, does not fit the lines around it. ` +
      `It most likely needs ${row.indent + by}.`;
    return { line: first + row.line, message };
  }
  return undefined;
}

/** The moves of one row that make the layout more even, the best and then the nearest to the failure first. */
function likelyMoves(rows: readonly Row[], failedAt: number): { row: Row; by: number; gain: number }[] {
  const style = styleOf(rows);
  const moves = rows.flatMap((row, i) => {
    if (row.line > failedAt) return [];
    const cost = (each: Row): number => unevenness(rows[i - 1], each, style) + unevenness(each, rows[i + 1], style);
    return SHIFTS.filter((by) => row.indent + by >= 0).map((by) => {
      const moved = { ...row, indent: row.indent + by, column: row.column + by, owner: row.owner + by };
      return { row, by, gain: cost(row) - cost(moved) };
    });
  });
  return moves.filter(({ gain }) => gain > 0).sort((a, b) => b.gain - a.gain || b.row.line - a.row.line);
}

/** By how much a document indents the keys, and the dashes, that are under a key. */
interface Style {
  readonly keys: number;
  readonly dashes: number;
}

function styleOf(rows: readonly Row[]): Style {
  const usual = (hasDash: boolean, least: number, fallback: number[]): number => {
    const insets = rows
      .slice(1)
      .flatMap((row, i) => (rows[i].value || row.hasDash !== hasDash ? [] : row.indent - rows[i].column));
    const votes = groupBy([...fallback, ...insets.filter((inset) => inset >= least)], (inset) => inset);
    return [...votes.values()].sort((a, b) => b.length - a.length)[0][0];
  };
  return { keys: usual(false, 1, [2]), dashes: usual(true, 0, [0, 2]) };
}

/** How far one row is from where it would be expected below another. */
function unevenness(above: Row | undefined, row: Row | undefined, style: Style): number {
  if (!row) return 0;
  if (!above) return row.indent ? 2 : 0;
  const inset = row.indent - above.column;
  if (!above.value) {
    if (inset === (row.hasDash ? style.dashes : style.keys)) return 0;
    return row.hasDash && (inset === 0 || inset === 2) ? 0.5 : 1;
  }
  if (/^[|>]/.test(above.value)) return Number(row.indent <= above.owner);
  if (inset > 0 || (row.hasDash && inset === 0) || row.indent % 2 !== above.indent % 2) return 2;
  return 0;
}
