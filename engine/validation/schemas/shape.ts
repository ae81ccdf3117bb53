import { memoize } from '../../model/collections';
import core from './core.json';
import { type Scalar, scalarOf } from './scalars';
import type { FieldCondition, Fields, Schema } from '../../model/schema';

export interface ObjectShape {
  readonly type: 'object';
  readonly fields: ReadonlyMap<string, Schema>;
  readonly required: readonly string[];
  readonly conditions: readonly FieldCondition[];
}

/** One level of a schema, ready to check a value against. Deeper levels are read only when a manifest has them. */
export type Shape =
  | Scalar
  | ObjectShape
  | { readonly type: 'list'; readonly item: Schema; readonly most: number }
  | { readonly type: 'map'; readonly item: Schema };

const TYPES = core.types as unknown as Record<string, Fields>;
const byNotation = new Map<string, Shape>();

export function shapeOf(schema: Schema): Shape {
  if (typeof schema !== 'string') return compound(schema);
  let shape = byNotation.get(schema);
  if (!shape) byNotation.set(schema, (shape = schema[0] === '#' ? compound(TYPES[schema.slice(1)]) : scalarOf(schema)));
  return shape;
}

const compound = memoize((schema: Exclude<Schema, string>): Shape => {
  if (Array.isArray(schema)) return { type: 'list', item: schema[0], most: schema[1] ?? Infinity };
  if ('*' in schema) return { type: 'map', item: schema['*'] };
  const fields = new Map<string, Schema>();
  const required: string[] = [];
  const { '?': conditions, ...own } = schema as Fields;
  for (const [names, field] of Object.entries(own)) {
    for (const name of names.trim().split(/\s+/)) {
      fields.set(name.replace('!', ''), field);
      if (name.endsWith('!')) required.push(name.slice(0, -1));
    }
  }
  return { type: 'object', fields, required, conditions: typeof conditions === 'string' ? conditions.split('\n') : [] };
});
