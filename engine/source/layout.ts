/** A line of block YAML that holds a key, a list item or both. */
export interface Row {
  /** From 0. */
  readonly line: number;
  readonly indent: number;
  readonly hasDash: boolean;
  /** Where it starts after any dashes. */
  readonly column: number;
  /** The rest of the line, after the dashes, the key, and any anchor or tag. */
  readonly value: string;
  /** Where `value` starts in the text. */
  readonly offset: number;
  /** The column of its key, or else of its last dash. Lines to the right of that go on with its value. */
  readonly owner: number;
}

const ROW = /^( *)((?:-(?: +|$))*)((?:"[^"]*"|'[^']*'|[^\s"'[{#|>](?:[^:]|:\S){0,500}?):(?: +|$))?(?:[&!]\S*(?: +|$))*/;

/** Bounds the spaces that are added to a line. */
const DEEPEST = 200;

/** Nothing for a blank line or a comment. */
export function rowOf(text: string, line: number, start = 0): Row | undefined {
  if (/^\s*(?:#|$)/.test(text)) return undefined;
  const [lead, { length: indent }, dashes, key] = ROW.exec(text) as RegExpExecArray;
  const column = indent + dashes.length;
  const value = text[lead.length] === '#' ? '' : text.slice(lead.length);
  const owner = key ? column : indent + dashes.lastIndexOf('-');
  return { line, indent, hasDash: dashes !== '', column, value, offset: start + lead.length, owner };
}

/**
 * kubectl lets the later lines of a `[...]` or a quoted text start in any column, where YAML 1.2 does not. This indents
 * them, which changes no value.
 */
export function indentContinuations(text: string): string {
  let [start, closes, textBeyond] = [0, 0, Infinity];
  const lines = text.split('\n').map((line, i) => {
    const at = start;
    start += line.length + 1;
    if (at < closes) return line && ' '.repeat(Math.max(0, textBeyond + 1 - line.search(/[^ ]|$/))) + line;
    const row = rowOf(line, i, at);
    if (!row || row.indent > textBeyond) return line;
    if (/^["'[{]/.test(row.value)) closes = closeOf(text, row.offset);
    textBeyond = row.value ? Math.min(row.owner, DEEPEST) : Infinity;
    // After one that never closes, all is left as it is.
    if (closes < 0) textBeyond = -1;
    return line;
  });
  return lines.join('\n');
}

/** The offset past the quote or bracket that closes the one at `start`; negative if none does. */
function closeOf(text: string, start: number): number {
  let [depth, last] = [0, ','];
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if ((char === '"' || char === "'") && ',:[{'.includes(last)) at = endOfQuote(text, at);
    else if (char === '#' && text[at - 1] <= ' ') while (at < text.length && text[at] !== '\n') at++;
    else if (char === '[' || char === '{') depth++;
    else if (char === ']' || char === '}') depth--;
    if (!depth) return at < text.length ? at + 1 : -1;
    if (char > ' ' && char !== '#') last = char;
  }
  return -1;
}

/** The offset of the quote that closes the one at `start`, or the text's length. */
function endOfQuote(text: string, start: number): number {
  const quote = text[start];
  const escape = quote === '"' ? '\\' : "''";
  let at = start + 1;
  for (; at < text.length; at++) {
    if (text.startsWith(escape, at)) at++;
    else if (text[at] === quote) break;
  }
  return at;
}
