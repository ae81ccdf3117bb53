/** Adds a value to the list kept under a key. */
export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

/** The map that is kept under a key; an empty one is made if there is none. */
export function mapIn<K, I, V>(maps: Map<K, Map<I, V>>, key: K): Map<I, V> {
  let map = maps.get(key);
  if (!map) maps.set(key, (map = new Map<I, V>()));
  return map;
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

/** Nothing, one thing or a list, as a list. It is several times quicker than `flat`. */
export function asList<T>(found: T | readonly T[] | undefined): readonly T[] {
  if (found === undefined) return [];
  return Array.isArray(found) ? found : [found as T];
}

export function unique<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

/** Orders by code unit, so that no locale changes the output. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Runs a computation once for each object, such as a join for each index. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined && !results.has(key)) results.set(key, (result = compute(key)));
    return result as V;
  };
}

/** Enough for the keys, labels and quantities that recur in a fleet. */
const MOST_REMEMBERED = 2000;

/** Remembers a pure function's latest results, for texts that many objects share. */
export function remember<V>(compute: (text: string) => V): (text: string) => V {
  const results = new Map<string, V>();
  return (text) => {
    let result = results.get(text);
    if (result !== undefined || results.has(text)) return result as V;
    if (results.size === MOST_REMEMBERED) results.clear();
    results.set(text, (result = compute(text)));
    return result;
  };
}
