/**
 * The notation of our schemas, small enough to load at once.
 *
 * | Written | Means |
 * |---|---|
 * | `'string'`, `'quantity'` | A scalar named in validation/schemas/scalars.ts |
 * | `'host'`, `'host 1..253'` | Text of a form named in validation/schemas/forms.ts, and its length |
 * | `'integer or host'` | Either |
 * | `'1..10'`, `'0..'`, `'0.0..1.0'` | A whole number in a range; with decimal points, any number |
 * | `'A\|B'`, `'A\|B\|...'` | One of these; the dots say that releases add more |
 * | `'301,302'` | One of these numbers |
 * | `'#core.v1.PodSpec'` | A type of the same file, or of core.json |
 * | `[item]`, `[item, 16]` | A list, and its greatest length |
 * | `{ '*': value }` | A map |
 * | `{ 'name!': a, 'b c': d }` | An object. `!` marks a required field; fields of one type may share a key |
 * | `{ '?': conditions }` | What must hold among an object's fields, one condition to a line |
 */
export type Schema = string | readonly [item: Schema, most?: number] | Fields;

export interface Fields {
  readonly [names: string]: Schema;
}

/**
 * What must hold among the fields of an object: `if TEST TEST: VERB WORDS => FIX`, where the tests and the fix are
 * optional. For example, `if protocol=TCP|UDP: forbids tls`.
 *
 * A path is `a.b`; `a[]` is each item of a list, `a[TEST]` each that passes, and `a.*` each value of a map. A test is
 * `PATH` (it is set), `!PATH`, `PATH=A|B` or `PATH!=A|B`, where an empty choice stands for an absent value. Where a
 * verb takes one field, `name=value` gives its default.
 *
 * | Verb | Holds if |
 * |---|---|
 * | `needs a b`, `apart a b`, `one a b` | At least one, at most one, or exactly one is set |
 * | `forbids a b` | None is set |
 * | `picks type Cookie URL:url` | Just the block that `type` names is set: `cookie` or `url` |
 * | `is PATH SCALAR`, `keys PATH SCALAR` | Each value, or each key, fits that scalar schema |
 * | `count PATH 1..8` | There are so many |
 * | `unique a[] name port` | No two items agree in those fields |
 * | `uniform a[] port name` | Of the items that agree in `name`, all or none have `port` |
 * | `below a b`, `upTo a b` | The number or duration `a` is less than `b`, or not more |
 */
export type FieldCondition = string;

/** The content of a generated `schemas.json`. */
export interface CustomSchemas {
  /** By API version, the most stable first, and then by kind: the fields beside `metadata` and `status`. */
  readonly kinds: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  /** The kinds that have no namespace. */
  readonly clusterScoped: readonly string[];
  readonly types: Readonly<Record<string, unknown>>;
}

/**
 * What a `crds.ts` exports: the CRDs from which `npm run schemas` makes the `schemas.json` beside it. A field is named
 * by the end of its path, without list indexes: `filters.type`, or `HTTPRoute.spec.hostnames`.
 */
export interface CrdSelection {
  /** By API group. */
  readonly kinds: Readonly<Record<string, readonly string[]>>;
  /** By kind: versions that clusters serve and the CRD no longer lists. */
  readonly olderVersions?: Readonly<Record<string, readonly string[]>>;
  /** Enumerations to which releases add values, so that an unknown one is no error. */
  readonly growing?: readonly string[];
  /** Fields that the CRD lacks, and limits that only the controller enforces. */
  readonly corrections?: Readonly<Record<string, Schema>>;
  /** What the CRDs' validation rules ask, by the object that it concerns. A key may name several, with spaces between. */
  readonly conditions?: Readonly<Record<string, readonly FieldCondition[]>>;
  /** Fields whose form or items a rule judges in better words, so that the schema leaves those alone. */
  readonly judgedElsewhere?: readonly string[];
}
