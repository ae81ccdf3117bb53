import { EvenkeelError } from '../../engine/model/errors';
import { type Field, formatPath } from '../../engine/model/manifest';
import { listOf, quote } from '../../engine/model/text';
import { notAChoice, suggestion } from '../command';
import { placeOf } from '../report/report';

export function allowKeys(map: Field, allowed: readonly string[]): void {
  const unknown = map.keys.find((key) => !allowed.includes(key));
  if (unknown === undefined) return;
  const meant = suggestion(unknown.replace(/[-_]/g, ''), allowed);
  reject(map.get(unknown), `is not a key here.${meant} The keys are ${listOf(allowed, 'and')}.`);
}

/** Text that is not blank, if the key is there at all: a forgotten value must not widen a suppression. */
export function textIn(field: Field): string | undefined {
  if (field.value !== undefined && !field.string?.trim()) reject(field, `takes some text, not ${quote(field.value)}.`);
  return field.string;
}

export function booleanIn(field: Field): boolean | undefined {
  if (field.exists && field.boolean === undefined) reject(field, `takes true or false, not ${quote(field.value)}.`);
  return field.boolean;
}

export function listIn(field: Field): Field[] {
  if (field.exists && !Array.isArray(field.value)) reject(field, 'must be a list. Start each entry with "- ".');
  return field.items;
}

export function choiceIn<T extends string>(field: Field, choices: readonly T[]): T | undefined {
  const choice = choices.find((candidate) => candidate === field.value);
  if (field.exists && !choice) reject(field, notAChoice(field.value, choices));
  return choice;
}

export function placeOfField({ manifest: { origin }, path }: Field): string {
  return placeOf({ file: origin.file, line: origin.lineOf?.(path) });
}

export function reject(field: Field, reason: string): never {
  throw new EvenkeelError(`${placeOfField(field)}: ${formatPath(field.path)} ${reason}`);
}
