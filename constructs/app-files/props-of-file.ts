import { type FieldPath, isObject, type JsonObject } from '../../engine/model/manifest';
import { wayOutFor } from '../../engine/model/props';
import { listOf, nearest, quote } from '../../engine/model/text';
import { type Faults, propName, refusalOf } from './faults';
import type { AppFile } from './folder';
import type { Guard } from './guard';
import { CODE_ONLY, type Kind, KINDS } from './kinds';
import { definitionOf, type Form, formFor, formsOf, type Schema } from './schema';
import { CHOICES, choose, SPELLINGS } from './spellings';

/** What a file asks for. */
export interface WantedApp {
  readonly file: AppFile;
  readonly kind: Kind;
  readonly props: JsonObject;
  readonly allowFrom?: readonly string[];
}

export interface Surroundings {
  readonly guard: Guard;
  readonly faults: Faults;
  /** The Entrance of that name, or else why there is none. */
  entranceNamed(name: string): object | string;
}

const TYPE_WORDS = { string: 'text', number: 'a number', boolean: 'true or false', array: 'a list', object: 'a map' };
const ROOTS = new Map(Object.values(KINDS).map(({ props }) => [props, definitionOf(props)]));

/** Turns a file into props, or notes all that is wrong with it. Nothing gets through that the schema does not describe. */
export function propsOfFile(file: AppFile, surroundings: Surroundings): WantedApp | undefined {
  const { faults } = surroundings;
  if (!file.value) return undefined;
  const { kind: name = 'WebApp', ...given } = file.value;
  if (typeof name !== 'string' || !Object.hasOwn(KINDS, name)) {
    const manifest = 'apiVersion' in given ? " A file holds an app's props, and no Kubernetes manifest." : '';
    return faults.at(file, ['kind'], notOneOf(name, Object.keys(KINDS)) + manifest);
  }
  const kind = KINDS[name];
  const reader = new Reader(file, surroundings);
  const { allowFrom, ...props } = reader.read(given, ROOTS.get(kind.props) ?? {}, [], []) as JsonObject;
  // The constructs have hints for keys that are no props, and say what else is wrong.
  const strange = Object.fromEntries(reader.strangeKeys.map((key) => [key, given[key]]));
  const refusal = refusalOf(() => kind.assertProps({ ...props, ...strange } as never));
  const lines = refusal.filter((line) => !reader.hasReported(line));
  faults.addRefusal(
    file,
    lines.map((line) => line.replace(', unless deployment is given', '')),
  );
  for (const key of reader.strangeKeys.filter((each) => !lines.some((line) => line.startsWith(`${each}:`)))) {
    faults.at(file, [key], 'a file cannot set it. Leave it out.');
  }
  return faults.has(file.file) ? undefined : { file, kind, props, allowFrom: allowFrom as string[] | undefined };
}

class Reader {
  /** Keys at the top that the schema lacks. */
  readonly strangeKeys: string[] = [];
  private readonly reported = new Set<string>();

  constructor(
    private readonly file: AppFile,
    private readonly surroundings: Surroundings,
  ) {}

  /** Whether a line of a refusal is about a value that was left out for a fault. */
  hasReported(line: string): boolean {
    return [...line.matchAll(/[.[:]/g)].some(({ index }) => this.reported.has(line.slice(0, index)));
  }

  /** `names` is `path` without list positions and the keys of maps. A value with a fault reads as `undefined`. */
  read(value: unknown, schema: Schema, path: FieldPath, names: readonly string[]): unknown {
    if (value === null) return this.fault(path, 'it has no value. Give one, or leave it out.');
    const form = formFor(schema, value);
    if (!form) return this.fault(path, mismatch(value, formsOf(schema)));
    if (form.enum && !form.enum.includes(value as string)) return this.fault(path, mismatch(value, formsOf(schema)));
    const choice = CHOICES[form.typeName ?? ''];
    if (choice) return this.choice(choice, value, form, formsOf(schema), path, names);
    if (Array.isArray(value)) return value.map((item, i) => this.read(item, form.items ?? {}, [...path, i], names));
    if (isObject(value)) return this.map(value, form, path, names);
    return form.typeName ? this.spelled(value as string, form.typeName, path) : value;
  }

  private map(value: JsonObject, form: Form, path: FieldPath, names: readonly string[]): JsonObject {
    const { properties, additionalProperties, typeName = '' } = form;
    const entry = (key: string, item: unknown): unknown => {
      const here = [...path, key];
      if (!properties) return this.read(item, additionalProperties || {}, here, names);
      if (!Object.hasOwn(properties, key)) return this.strange(here, Object.keys(properties));
      if (item !== null && !this.passes(typeName, here, [...names, key], item)) return undefined;
      return this.read(item, properties[key], here, [...names, key]);
    };
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, entry(key, item)]));
  }

  private strange(path: FieldPath, known: string[]): undefined {
    const key = String(path.at(-1));
    if (path.length > 1) return this.fault(path, `there is no such prop. ${wayOutFor(key, known)}`);
    if (Object.hasOwn(CODE_ONLY, key)) return this.fault(path, `only a program can set it. ${CODE_ONLY[key]}`);
    if (key === 'namespace') return this.fault(path, "the file's folder names it. Leave it out, or move the file.");
    this.strangeKeys.push(key);
    return undefined;
  }

  private passes(typeName: string, path: FieldPath, names: readonly string[], value: unknown): boolean {
    const objections = this.surroundings.guard.objections({ typeName, names, value });
    for (const { key, reason } of objections) this.fault(key === undefined ? path : [...path, key], reason);
    return !objections.length;
  }

  private choice(
    choice: object,
    value: unknown,
    form: Form,
    forms: Form[],
    path: FieldPath,
    names: readonly string[],
  ): unknown {
    const keys = isObject(value) ? Object.keys(value) : [String(value)];
    const [factory] = keys;
    const isListed = keys.length === 1 && (form.enum ?? Object.keys(form.properties ?? {})).includes(factory);
    if (!isListed) return this.fault(path, mismatch(value, forms));
    const before = this.reported.size;
    if (!isObject(value)) this.passes(form.typeName ?? '', path, [...names, factory], value);
    const argument = isObject(value) ? this.map(value, form, path, names)[factory] : undefined;
    if (this.reported.size > before) return undefined;
    let chosen: unknown;
    for (const line of refusalOf(() => (chosen = choose(choice, factory, argument)))) {
      // It starts with the prop and the class, as in `stickiness: Stickiness.cookie.ttl: `.
      const named = line.replace(/^\w+: \w+/, propName(path));
      this.surroundings.faults.addRefusal(this.file, [named]);
      this.reported.add(propName(path));
    }
    return chosen;
  }

  private spelled(text: string, typeName: string, path: FieldPath): unknown {
    const spelling = SPELLINGS[typeName];
    if (spelling) return spelling.read(text) ?? this.fault(path, `${quote(text)} is not ${spelling.wanted}.`);
    const entrance = this.surroundings.entranceNamed(text);
    return typeof entrance === 'string' ? this.fault(path, entrance) : entrance;
  }

  private fault(path: FieldPath, reason: string): undefined {
    this.reported.add(propName(path));
    return this.surroundings.faults.at(this.file, path, reason);
  }
}

function mismatch(value: unknown, forms: readonly Form[]): string {
  const wanted = forms.flatMap((form) => {
    if (form.enum) return form.enum;
    if (form.maxProperties) return Object.keys(form.properties ?? {}).map((factory) => `{ ${factory}: ... }`);
    return SPELLINGS[form.typeName ?? '']?.wanted ?? TYPE_WORDS[form.type ?? 'object'];
  });
  if (wanted.includes('text') && typeof value !== 'object') return `${quote(value)} is not text. Put it in quotes.`;
  return notOneOf(value, wanted) + (wanted.includes('a list') && !isObject(value) ? ' Put it in square brackets.' : '');
}

function notOneOf(value: unknown, wanted: readonly string[]): string {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, '');
  const near =
    typeof value === 'string' && (wanted.find((each) => plain(each) === plain(value)) ?? nearest(value, [...wanted]));
  return `${isObject(value) ? 'this map' : quote(value)} is not ${listOf(wanted)}.${near ? ` Did you mean ${near}?` : ''}`;
}
