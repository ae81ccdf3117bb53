import { isObject } from '../../engine/model/manifest';

/** The part of JSON Schema that `app-file.schema.json` uses. */
export interface Schema {
  readonly $ref?: string;
  readonly anyOf?: readonly Schema[];
  readonly type?: 'string' | 'number' | 'boolean' | 'array' | 'object';
  readonly enum?: readonly string[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema | false;
  readonly minProperties?: number;
  readonly maxProperties?: number;
  readonly pattern?: string;
  readonly examples?: readonly string[];
  readonly description?: string;
}

/** One form that a value may take. An intersection's `typeName` is the names of its parts, with hyphens. */
export interface Form extends Schema {
  readonly typeName?: string;
}

let definitions: Record<string, Schema> | undefined;
const forms = new WeakMap<Schema, Form[]>();

export function definitionOf(typeName: string): Schema {
  return { $ref: `#/definitions/${typeName}` };
}

/** The forms that a schema allows, with references and unions resolved. */
export function formsOf(schema: Schema): Form[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a program without app files never needs it
  definitions ??= (require('../../app-file.schema.json') as { definitions: Record<string, Schema> }).definitions;
  const typeName = schema.$ref?.split('/').at(-1);
  const found =
    forms.get(schema) ??
    (typeName
      ? formsOf(definitions[typeName]).map((form) => ({ ...form, typeName }))
      : (schema.anyOf?.flatMap(formsOf) ?? [schema]));
  forms.set(schema, found);
  return found;
}

/** The form of a value's type. Of several kinds of map, it is the one that knows most of its keys. */
export function formFor(schema: Schema, value: unknown): Form | undefined {
  const type = Array.isArray(value) ? 'array' : typeof value;
  const fitting = formsOf(schema).filter((form) => (form.type ?? type) === type);
  const known = ({ properties = {} }: Form): number =>
    isObject(value) ? Object.keys(value).filter((key) => Object.hasOwn(properties, key)).length : 0;
  return fitting.toSorted((a, b) => known(b) - known(a)).at(0);
}

/** Whether props of this type have a field such as `volumes.hostPath`. What follows a map is one of its keys. */
export function hasField(schema: Schema, [first, ...rest]: readonly string[]): boolean {
  if (first === undefined) return true;
  return formsOf(schema).some(({ items, properties = {}, additionalProperties }) => {
    if (items) return hasField(items, [first, ...rest]);
    return Object.hasOwn(properties, first) ? hasField(properties[first], rest) : Boolean(additionalProperties);
  });
}
