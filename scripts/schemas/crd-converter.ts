import { compareText } from '../../engine/model/collections';
import type { CrdSelection, FieldCondition, Fields, Schema } from '../../engine/model/schema';
import { fieldConditions, itemConditions } from './crd-conditions';
import type { OpenApi } from './open-api';
import { formLike } from './patterns';

const IN_EVERY_KIND = ['apiVersion', 'kind', 'metadata', 'status'];

const endsWith = (path: string, end: string): boolean => `.${path}`.endsWith(`.${end}`);

/** Turns the schemas of CRDs into our notation. It takes names, types and limits, and no text. */
export class CrdConverter {
  private readonly corrections: [field: string, schema: Schema][];
  private readonly conditions: (readonly [object: string, readonly FieldCondition[]])[];
  private readonly unused: Set<string>;

  constructor(private readonly selection: CrdSelection) {
    this.corrections = Object.entries(selection.corrections ?? {});
    this.conditions = Object.entries(selection.conditions ?? {}).flatMap(([objects, conditions]) =>
      objects.split(' ').map((object) => [object, conditions] as const),
    );
    const { growing = [], judgedElsewhere = [] } = selection;
    this.unused = new Set([
      ...[...this.corrections, ...this.conditions].map(([field]) => field),
      ...growing,
      ...judgedElsewhere,
    ]);
  }

  kind(kind: string, root: OpenApi): Fields {
    const own = Object.entries(root.properties ?? {}).filter(([key]) => !IN_EVERY_KIND.includes(key));
    return this.fields({ ...root, properties: Object.fromEntries(own) }, kind);
  }

  /** An entry that a new release has left without a field must not pass unseen. */
  assertAllUsed(): void {
    if (this.unused.size) throw new Error(`No CRD has a place for ${[...this.unused].join(', ')}. Correct crds.ts.`);
  }

  private isListed(list: readonly string[] | undefined, path: string): boolean {
    const entry = list?.find((field) => endsWith(path, field));
    if (entry) this.unused.delete(entry);
    return entry !== undefined;
  }

  private conditionsOf(object: OpenApi, path: string): FieldCondition[] {
    return [
      ...this.conditions.flatMap(([end, conditions]) => (this.isListed([end], path) ? conditions : [])),
      ...fieldConditions(object),
      ...Object.entries(object.properties ?? {})
        .filter(([key]) => !this.isListed(this.selection.judgedElsewhere, `${path}.${key}`))
        .flatMap(([key, field]) => itemConditions(key, field)),
    ];
  }

  private fields(object: OpenApi, path: string): Fields {
    const { properties = {}, required = [] } = object;
    const fields = new Map(
      Object.entries(properties).map(([key, each]) => [key, this.convert(each, `${path}.${key}`)]),
    );
    for (const [field, schema] of this.corrections) {
      const key = field.slice(field.lastIndexOf('.') + 1);
      if (!endsWith(`${path}.${key}`, field)) continue;
      fields.set(key, schema);
      this.unused.delete(field);
    }
    const conditions = this.conditionsOf(object, path);
    if (conditions.length) fields.set('?', conditions.join('\n'));
    // The API server fills in a default before it looks for required fields.
    const isRequired = (key: string): boolean => required.includes(key) && properties[key]?.default === undefined;
    return Object.fromEntries([...fields].map(([key, schema]) => [isRequired(key) ? `${key}!` : key, schema]));
  }

  private convert(schema: OpenApi, path: string): Schema {
    const { type, items, maxItems, properties = {}, additionalProperties } = schema;
    if (schema['x-kubernetes-int-or-string']) {
      const form = schema.pattern && formLike(schema.pattern);
      return form ? `integer or ${form}` : 'intOrString';
    }
    if (schema['x-kubernetes-preserve-unknown-fields']) return type === 'object' ? { '*': 'any' } : 'any';
    if (items) return maxItems === undefined ? [this.convert(items, path)] : [this.convert(items, path), maxItems];
    if (additionalProperties) return { '*': this.convert(additionalProperties, path) };
    if (type !== 'object') return this.scalar(schema, path);
    // The core types also know the operators, which a CRD leaves to its controller.
    const keys = Object.keys(properties).sort(compareText).join(' ');
    if (keys === 'matchExpressions matchLabels') return '#meta.v1.LabelSelector';
    if (keys === 'key operator values' && endsWith(path, 'matchExpressions')) {
      return '#meta.v1.LabelSelectorRequirement';
    }
    return this.fields(schema, path);
  }

  private scalar(schema: OpenApi, path: string): Schema {
    const { type = 'any', allOf = [] } = schema;
    const lists = [schema, ...allOf].flatMap((each) => (each.enum ? [each.enum] : []));
    const values = lists.at(0)?.filter((value) => lists.every((list) => list.includes(value)));
    if (type === 'integer' || type === 'number') return numbers(schema);
    if (type !== 'string') return type;
    if (!values) return this.isListed(this.selection.judgedElsewhere, path) ? 'string' : text(schema);
    return [...values, ...(this.isListed(this.selection.growing, path) ? ['...'] : [])].join('|');
  }
}

function text({ format, pattern, minLength = 0, maxLength }: OpenApi): Schema {
  if (format === 'byte') return 'base64';
  const form = (pattern && formLike(pattern)) ?? 'string';
  return minLength || maxLength ? `${form} ${minLength}..${maxLength ?? ''}` : form;
}

function numbers({ type = 'number', enum: values, minimum, maximum = Infinity }: OpenApi): Schema {
  if (values) return values.length > 1 ? values.join(',') : `${values[0]}..${values[0]}`;
  if (minimum === undefined) return type;
  const written = (limit: number): string => (type === 'number' && Number.isInteger(limit) ? `${limit}.0` : `${limit}`);
  return `${written(minimum)}..${maximum > Number.MAX_SAFE_INTEGER ? '' : written(maximum)}`;
}
