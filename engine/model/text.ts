import { unique } from './collections';

/** Edits between two strings, where a swap of neighbours is one edit. Gives up, with `limit + 1`, past the limit. */
function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let older: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    let least = i;
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + Number(a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
      least = Math.min(least, row[j]);
    }
    if (least > limit) return limit + 1;
    [older, last] = [last, row];
  }
  return last[b.length];
}

/** Kubernetes' longest key; anything longer is no typo of one. */
const LONGEST_WORD = 317;

/** The candidate that a word is most likely a typo of, ignoring case; none if all are more than `limit` edits away. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
  limit = word.length < 6 ? 1 : 2,
): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  const lower = word.toLowerCase();
  let best: string | undefined;
  let bestDistance = limit + 1;
  for (const candidate of candidates) {
    const distance = editDistance(lower, candidate.toLowerCase(), bestDistance - 1);
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

/** `a, b or c`. */
export function listOf(items: readonly (string | number)[], word = 'or'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${word} ${items.at(-1)}`;
}

/** `a, b and c`, or the first few and a count. Each is named once. */
export function someOf(all: readonly string[]): string {
  const most = 4;
  const names = unique(all);
  const more = names.length - most;
  return listOf(more > 1 ? [...names.slice(0, most), `${more} more`] : names, 'and');
}

/** `1 file`, `2 files`. */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A user's value for a message: quoted if it is text, and never long. */
export function quote(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'object' && value !== null) return 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > 120 ? `${value.slice(0, 120)}...` : value);
}

/** Text for one line of a terminal: control and direction characters are spelled out, so that they cannot act. */
export function printable(text: string): string {
  return withoutCiCommands(text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, unicodeEscape));
}

/** The last character of `##[` (GitHub), `##vso[` (Azure) and `##teamcity[`, which count anywhere in a line. */
const INLINE_COMMAND = /\[(?<=##(?:vso|teamcity)?\[)/gi;
/** Also that of `::` (GitHub), which counts at the start of one. An address such as `::1` names no command. */
const ANY_COMMAND = new RegExp(`${INLINE_COMMAND.source}|:(?<=^[^\\S\\r\\n]*::)(?![\\d/])`, 'gim');

/**
 * Text that no CI system takes for a command. One character of each is spelled as in JSON, so JSON keeps its meaning.
 * @param keepAnnotations leaves lines that start with `::`, for a report that consists of them
 */
export function withoutCiCommands(text: string, keepAnnotations = false): string {
  return text.replace(keepAnnotations ? INLINE_COMMAND : ANY_COMMAND, unicodeEscape);
}

/** One UTF-16 unit as JSON and YAML escape it. */
export function unicodeEscape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
