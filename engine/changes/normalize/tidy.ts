import { compareText } from '../../model/collections';
import { isObject, type JsonObject, put } from '../../model/manifest';
import { parseQuantity } from '../../model/quantity';

/** Gives a value its one spelling, or `undefined` if it says no more than its absence would. */
export type Tidy = (value: unknown, parent: JsonObject) => unknown;

/** A copy with sorted keys, and without the nulls and empty lists that Kubernetes reads as absent. */
export function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isObject(value)) return value;
  const copy: JsonObject = {};
  for (const key of Object.keys(value).sort()) {
    const each = value[key];
    if (each !== null && each !== undefined && !(Array.isArray(each) && !each.length)) put(copy, key, sorted(each));
  }
  return copy;
}

/** Whether two values give the same JSON. Walking them costs less than printing them, and ends at the first difference. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, i) => same(item ?? null, b[i] ?? null));
  }
  if (!isObject(a) || !isObject(b)) return JSON.stringify(a) === JSON.stringify(b);
  const [keys, others] = [definedKeys(a), definedKeys(b)];
  return keys.length === others.length && keys.every((key, i) => key === others[i] && same(a[key], b[key]));
}

function definedKeys(object: JsonObject): string[] {
  const keys = Object.keys(object);
  return Object.values(object).includes(undefined) ? keys.filter((key) => object[key] !== undefined) : keys;
}

export const ignored: Tidy = () => undefined;

const untouched: Tidy = (value) => value;

/** A field with a default, which may depend on its neighbours. */
export function byDefault(fallback: string | number | boolean | ((parent: JsonObject) => unknown)): Tidy {
  return (value, parent) =>
    same(value, typeof fallback === 'function' ? fallback(parent) : fallback) ? undefined : value;
}

/** An object whose entries are tidied by key. One that ends up empty is the same as none. */
export function entries(tidyOf: (key: string) => Tidy): Tidy {
  return (value) => {
    if (!isObject(value)) return value;
    let left: JsonObject | undefined;
    for (const key of Object.keys(value)) {
      const each = tidyOf(key)(value[key], value);
      if (each !== undefined) put((left ??= {}), key, each);
    }
    return left;
  };
}

/** An object with named fields; a scalar stands for that field's default. */
export function fields(table: Record<string, Tidy | string | number | boolean> = {}): Tidy {
  const known = new Map(
    Object.entries(table).map(([key, each]) => [key, typeof each === 'function' ? each : byDefault(each)]),
  );
  return entries((key) => known.get(key) ?? untouched);
}

/** An object that means something even when it is empty, as a selector does. */
export function present(tidy: Tidy): Tidy {
  return (value, parent) => tidy(value, parent) ?? {};
}

export function list(item: Tidy): Tidy {
  const tidy = present(item);
  return (value, parent) => (Array.isArray(value) ? value.map((each) => tidy(each, parent)) : value);
}

/** A list whose order has no effect. */
export function set(item: Tidy = untouched): Tidy {
  return inTurn(list(item), (value) => {
    if (!Array.isArray(value)) return value;
    const keyed = value.map((each: unknown) => [JSON.stringify(each), each] as const);
    return keyed.sort(([a], [b]) => compareText(a, b)).map(([, each]) => each);
  });
}

export function inTurn(...steps: Tidy[]): Tidy {
  return (value, parent) => steps.reduce((result, step) => step(result, parent), value);
}

export const quantity: Tidy = (value) => {
  const amount = typeof value === 'string' || typeof value === 'number' ? parseQuantity(value) : undefined;
  return amount ? `${amount.nanos}n` : value;
};

export const quantities = entries(() => quantity);

export const labelSelector = present(fields({ matchLabels: fields(), matchExpressions: list(fields()) }));
