import type { FieldEdit } from '../../model/cure';
import type { Field } from '../../model/manifest';
import { readAttributes, STICKY, STICKY_TYPE } from './attributes';

/** Sets keys in a list of attributes, and keeps the rest of its text. A new annotation starts as a copy of `base`. */
export function setAttributes(at: Field, values: Readonly<Record<string, string | number>>, base = at): FieldEdit[] {
  let text = base.text ?? '';
  for (const [key, value] of Object.entries(values)) {
    const pair = new RegExp(`(?<=(?:^|,)\\s*${key.replaceAll('.', '\\.')}=)[^,\\s]*`, 'g');
    const list = text.trimEnd();
    const comma = list && !list.endsWith(',') ? ',' : '';
    text = pair.test(text)
      ? text.replace(pair, String(value))
      : `${list}${comma}${key}=${value}${text.slice(list.length)}`;
  }
  return [{ at, value: text }];
}

/** Turns stickiness on, with this type unless the list already has one. */
export function turnOnStickiness(at: Field, type: string, base = at): FieldEdit[] {
  return setAttributes(
    at,
    { [STICKY]: 'true', [STICKY_TYPE]: readAttributes(base).get(STICKY_TYPE)?.value ?? type },
    base,
  );
}
