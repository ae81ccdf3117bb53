import { remember } from '../../model/collections';
import type { Field } from '../../model/manifest';

// The paths and tests of a condition. model/schema.ts describes how they are written.

type Step = (at: Field) => Field[];

function stepOf(text: string): Step {
  if (text === '*') return (at) => at.keys.map((key) => at.child(key));
  if (text[0] !== '[') return (at) => [at.child(text)];
  if (text === '[]') return (at) => at.items;
  return (at) => (Array.isArray(at.value) ? at.items : [at]).filter((item) => witnessOf(item, text.slice(1, -1)));
}

const stepsOf = remember((path) => (path.match(/\[[^\]]*\]|[^.[]+/g) ?? []).map(stepOf));

/** The fields that a path leads to, whether or not they exist. */
export function select(from: Field, path: string): Field[] {
  let fields = [from];
  for (const step of stepsOf(path)) fields = fields.length === 1 ? step(fields[0]) : fields.flatMap(step);
  return fields;
}

export function existing(from: Field, path: string): Field[] {
  return select(from, path).filter((at) => at.exists);
}

const testOf = remember((test) => {
  const [, absent, path, sign, values = ''] = /^(!?)((?:\[[^\]]*\]|[^=![])*)(!?=)?(.*)$/.exec(test) ?? [];
  const listed = values.split('|');
  const passes = (at: Field): boolean => (sign ? listed.includes(at.text ?? '') === (sign === '=') : at.exists);
  return { absent, path, passes };
});

/** The field that shows a test to hold; none if it does not. */
export function witnessOf(from: Field, test: string): Field | undefined {
  const { absent, path, passes } = testOf(test);
  const found = select(from, path).find(passes);
  if (!absent) return found;
  return found ? undefined : placeOf(from, path);
}

/** Where a path's value is or would be, up to its first list or map. */
export function placeOf(from: Field, path: string): Field {
  return select(from, path.replace(/(\[|\.\*).*/, ''))[0];
}

/** A field written as `name` or `name=default`, with its text. */
export function valueOr(from: Field, written: string): { at: Field; text?: string } {
  const [path, usual] = written.split('=');
  const at = placeOf(from, path);
  return { at, text: at.text ?? usual };
}
