import { remember } from '../../engine/model/collections';
import { EvenkeelError } from '../../engine/model/errors';
import { unicodeEscape } from '../../engine/model/text';

// cdk8s's and js-yaml's writers leave bare some strings that Go reads as numbers, such as 0X1F, and are most of the cost
// of a large app. This one quotes whatever is not plainly a word, so it needs no list of each parser's habits.

const BARE = /^(?:[A-Za-z_/](?:[\w./@:=,+-]*[\w./=])?|\d+(?:m|s|%|[KMGT]i))$/;
const KEYWORD = /^(?:y|n|yes|no|on|off|true|false|null|inf|infinity|nan|_[\d_].*)$/i;
/** What must be escaped: controls, the line breaks of YAML 1.1, the byte order mark and non-characters. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\ufeff\ufffe\uffff]/gu;
/** A block would lose or misread white space at its start or at the end of a line, and any unprintable character. */
const UNFIT_FOR_BLOCK = /^\s|[^\S\n]$|\n\n$|[^\S\n]\n|(?![\n\t])[\p{Cc}\u2028\u2029\ufeff\ufffe\uffff]/u;

/** JSON data as YAML documents that read the same in Go and in JavaScript. */
export function toYaml(documents: readonly object[]): string {
  return documents.map((document) => block(document, '', '')).join('\n---\n') + '\n';
}

/** A list or a map that is not empty. `lead` stands before its first entry, and a new line before each other. */
function block(value: object, indent: string, lead: string): string {
  const [inner, newLine] = [`${indent}  `, `\n${indent}`];
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) {
      text += `${text ? newLine : lead}- ${isBlock(item) ? block(item, inner, '') : scalar(item, inner)}`;
    }
    return text;
  }
  for (const key of Object.keys(value)) {
    const item = (value as Record<string, unknown>)[key];
    if (item === undefined) continue;
    const rest = isBlock(item) ? block(item, inner, `\n${inner}`) : ` ${scalar(item, inner)}`;
    text += `${text ? newLine : lead}${oneLine(key)}:${rest}`;
  }
  return text;
}

function isBlock(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.length > 0;
  for (const key in value) if ((value as Record<string, unknown>)[key] !== undefined) return true;
  return false;
}

function scalar(value: unknown, indent: string): string {
  if (typeof value === 'string') {
    return value.includes('\n') && !UNFIT_FOR_BLOCK.test(value) ? literal(value, indent) : oneLine(value);
  }
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw new EvenkeelError(`${value} is no number that Kubernetes takes.`);
  }
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? '[]' : '{}';
  return String(value ?? null);
}

function literal(text: string, indent: string): string {
  const ends = text.endsWith('\n');
  const lines = (ends ? wellFormed(text).slice(0, -1) : wellFormed(text)).split('\n');
  return (ends ? '|' : '|-') + lines.map((line) => (line ? `\n${indent}${line}` : '\n')).join('');
}

const oneLine = remember((text) => (BARE.test(text) && !KEYWORD.test(text) ? text : quoted(wellFormed(text))));

function quoted(text: string): string {
  if (text.includes('"') && !text.includes("'") && text.search(UNPRINTABLE) < 0) return `'${text}'`;
  return JSON.stringify(text).replace(UNPRINTABLE, unicodeEscape);
}

function wellFormed(text: string): string {
  if (!/\p{Cs}/u.test(text)) return text;
  throw new EvenkeelError(
    `${JSON.stringify(text.slice(0, 60))} holds half of a surrogate pair, which UTF-8 cannot store. Remove it.`,
  );
}
