import { remember } from '../../model/collections';
import type { AnnotationSpec, ValueCheck } from '../../model/annotation-catalog';
import { type Field, jsonIn } from '../../model/manifest';
import { listOf, quote } from '../../model/text';

/** Specs for keys whose values are not checked, from a list with white space between them. */
export function unchecked(keys: string, spec: AnnotationSpec = {}): Record<string, AnnotationSpec> {
  return Object.fromEntries(
    keys
      .trim()
      .split(/\s+/)
      .map((key) => [key, spec]),
  );
}

/** For a key that counts only beside a switch, or beside a key below that switch. */
export function needsSwitch(key: string): AnnotationSpec['lacks'] {
  const isSwitch = (other: string): boolean => `${other.toLowerCase()}.`.startsWith(`${key}.`);
  return (annotations) => (annotations.keys.some(isSwitch) ? undefined : `${key}: "true"`);
}

/** A boolean as Go's `strconv.ParseBool` reads it. */
export function parseBoolean(text: string | undefined): boolean | undefined {
  if (/^(1|t|T|true|True|TRUE)$/.test(text ?? '')) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text ?? '') ? false : undefined;
}

export function parseInteger(text: string | undefined): number | undefined {
  return /^[+-]?\d{1,15}$/.test(text ?? '') ? Number(text) : undefined;
}

/** The JSON in an annotation; `undefined` if it is absent or broken. */
export function parseJson(text: string | undefined): unknown {
  return text === undefined ? undefined : parsedJson(text);
}

const parsedJson = remember(jsonIn);

/** The items of a comma list, trimmed. */
export function commaList(field: Field): string[] {
  if (!field.exists) return [];
  return (field.text ?? '')
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

export const aBoolean: ValueCheck = (value) => (parseBoolean(value) === undefined ? '"true" or "false"' : undefined);

export const someJson: ValueCheck = (value) => (parseJson(value) === undefined ? 'valid JSON' : undefined);

export function anInteger(min: number, max = Infinity): ValueCheck {
  const wanted = `a whole number ${max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`}, with no unit`;
  return (value) => {
    const number = parseInteger(value);
    return number !== undefined && number >= min && number <= max ? undefined : wanted;
  };
}

export function oneOfValues(...values: string[]): ValueCheck {
  return (value) => (values.includes(value) ? undefined : listOf(values.map(quote)));
}

export function oneOfAnyCase(...values: string[]): ValueCheck {
  return (value) =>
    values.some((each) => each.toLowerCase() === value.toLowerCase()) ? undefined : listOf(values.map(quote));
}
