import { type FieldPath, isObject, type JsonObject } from './manifest';

/** Maps that mean nothing once they are empty. */
const DROPPED_WHEN_EMPTY: readonly unknown[] = ['annotations', 'labels'];

/** A copy of a value with one field set or, for `undefined`, removed. Whatever is not on the way there is shared. */
export function withValue(whole: unknown, [key, ...rest]: FieldPath, value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof key === 'number') {
    const list: unknown[] = Array.isArray(whole) ? [...whole] : [];
    list[key] = withValue(list[key], rest, value);
    return list;
  }
  const map: JsonObject = isObject(whole) ? whole : {};
  if (value === undefined && !Object.hasOwn(map, key)) return whole;
  const inner = withValue(map[key], rest, value);
  const isEmptied = DROPPED_WHEN_EMPTY.includes(key) && isObject(inner) && !Object.keys(inner).length;
  if (inner !== undefined && !isEmptied) return { ...map, [key]: inner };
  return Object.fromEntries(Object.entries(map).filter(([other]) => other !== key));
}
