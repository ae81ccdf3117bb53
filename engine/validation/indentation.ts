import { memoize } from '../model/collections';
import type { Field, FieldPath } from '../model/manifest';
import { type ObjectShape, type Shape, shapeOf } from './schemas/shape';

/** Labels, annotations, resources and keys of data are spelled in many ways; the API's fields are `camelCase`. */
const CAMEL_CASE = /^[a-z][a-z\d]*[A-Z][a-zA-Z\d]*$/;

/** The map that an unknown field fell out of when it lost its indent: the one that ends just above it. */
export function mapAbove(at: Field, shape: ObjectShape): Field | undefined {
  const key = String(at.path.at(-1));
  const holder = at.manifest.get(...at.path.slice(0, -1));
  const above = knownKeysAbove(shape)(holder.value as object).get(key);
  if (above === undefined || at.text === undefined) return undefined;
  const map = lastMapIn(holder.get(above), shapeOf(shape.fields.get(above) ?? 'any'));
  // An unknown field after a filled map may be newer than our schemas, but an object gets no new top-level ones.
  return map && (!map.exists || at.path.length === 1 || !CAMEL_CASE.test(key)) ? map : undefined;
}

/** For each key of an object, the nearest known one above it. */
const knownKeysAbove = memoize(({ fields }: ObjectShape) =>
  memoize((holder: object) => {
    let last: string | undefined;
    return new Map(Object.keys(holder).map((key) => [key, (last = fields.has(key) ? key : last)]));
  }),
);

function lastMapIn(field: Field, shape: Shape): Field | undefined {
  if (shape.type === 'map') return shapeOf(shape.item).type === 'scalar' && !field.text ? field : undefined;
  const last = field.keys.at(-1);
  const schema = shape.type === 'object' && last !== undefined && shape.fields.get(last);
  return schema ? lastMapIn(field.get(last), shapeOf(schema)) : undefined;
}

/**
 * Where a line belongs that gained an indent, and so became part of what is above it. A key such as `resources:` then
 * has no value, since its content now stands beside it. In a map, a value such as `type: ClusterIP` gives it away too.
 * @param outer the objects around the one that holds the line, the outermost first
 */
export function placeOutside(
  at: Field,
  outer: readonly { readonly shape: ObjectShape; readonly depth: number }[],
): FieldPath | undefined {
  const { path, manifest, value } = at;
  const key = String(path.at(-1));
  for (const { shape: holder, depth } of outer.slice(-3).reverse()) {
    const [schema, place] = [holder.fields.get(key), [...path.slice(0, depth), key]];
    if (!schema || manifest.get(...place).value !== undefined) continue;
    const shape = shapeOf(schema);
    if (shape.type !== 'scalar') return typeof value === 'object' ? place : undefined;
    const isChoice = shape.values?.some((each) => each === value && /^[A-Z]/.test(each));
    const isName = place.join() === 'metadata,name' && !manifest.get('metadata', 'generateName').exists;
    return shape.accepts(value) && (isChoice || isName || typeof value !== 'string') ? place : undefined;
  }
  return undefined;
}
