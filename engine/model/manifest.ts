/** Keys and list positions from the root of an object to one of its values. */
export type FieldPath = readonly (string | number)[];

/** A JSON object whose values have not been checked. */
export type JsonObject = Record<string, unknown>;

/** Where a manifest came from: a file, or a construct. */
export interface Origin {
  readonly file?: string;
  readonly construct?: string;
  /** The line, from 1, of the value at a path or else of its nearest ancestor. Called only for findings. */
  lineOf?(path: FieldPath): number;
  /** Set if a tool made the object. `file` is then a template or a base, which only resembles it and must not be edited. */
  readonly rendered?: Rendered;
}

/** How an object was made from its sources. */
export interface Rendered {
  readonly tool: 'helm' | 'kustomize';
  /** The name of its target, which is also that of its cluster. */
  readonly target: string;
  /** The folder of the chart or overlay, spelled as `file` is. */
  readonly folder: string;
  /** Where a patch sets the value at a path, if one does. Called only for findings. */
  patchAt?(path: FieldPath): { readonly file: string; readonly line: number } | undefined;
}

function valueBelow(value: unknown, key: string | number): unknown {
  const fits = typeof value === 'object' && value !== null && Array.isArray(value) === (typeof key === 'number');
  const inner = fits ? (value as JsonObject)[key] : undefined;
  // Plain data inherits only methods and `__proto__`, so the slow test is seldom needed.
  return (typeof inner === 'function' || key === '__proto__') && !Object.hasOwn(value ?? {}, key) ? undefined : inner;
}

function textOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
}

/** What is not JSON gives `undefined`. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Sets any key as plain data, `__proto__` too. It is several times quicker than `Object.fromEntries`.
 * @internal
 */
export function put(map: JsonObject, key: string, value: unknown): void {
  if (key !== '__proto__') map[key] = value;
  else Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * A place in a manifest, and the value there, if any. Reading never throws: a value that is absent or of another type
 * reads as `undefined` or as empty, so a rule needs no guards.
 */
export class Field {
  /** @internal */
  constructor(
    readonly manifest: Manifest,
    readonly value: unknown,
    private readonly parent?: Field,
    /** The way from `parent` to here. */
    private readonly way?: string | number | FieldPath,
  ) {}

  /** The field below this one, whether or not it exists. */
  get(...keys: (string | number)[]): Field {
    return this.below(keys);
  }

  /** False for `null` too, which Kubernetes reads as absent. */
  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get string(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  get number(): number | undefined {
    return typeof this.value === 'number' && Number.isFinite(this.value) ? this.value : undefined;
  }

  get boolean(): boolean | undefined {
    return typeof this.value === 'boolean' ? this.value : undefined;
  }

  /** The items of a list. */
  get items(): Field[] {
    return Array.isArray(this.value) ? this.value.map((item, i) => new Field(this.manifest, item, this, i)) : [];
  }

  /** The keys of an object. */
  get keys(): string[] {
    return isObject(this.value) ? Object.keys(this.value) : [];
  }

  get path(): FieldPath {
    const { parent, way } = this;
    if (!parent || way === undefined) return [];
    // The parent's path is new, and so free to extend.
    const path = parent.path as (string | number)[];
    if (typeof way !== 'object') path.push(way);
    else for (const key of way) path.push(key);
    return path;
  }

  /**
   * A port or a count, which may be a number or a string.
   * @internal
   */
  get intOrString(): string | number | undefined {
    return this.number ?? this.string;
  }

  /**
   * The strings in a list.
   * @internal
   */
  get strings(): string[] {
    return Array.isArray(this.value) ? this.value.filter((item) => typeof item === 'string') : [];
  }

  /**
   * A map such as labels. An unquoted number or boolean reads as its text: the schema reports it, once.
   * @internal
   */
  get stringMap(): Map<string, string> {
    const map = new Map<string, string>();
    for (const key of this.keys) {
      const text = textOf((this.value as JsonObject)[key]);
      if (text !== undefined) map.set(key, text);
    }
    return map;
  }

  /**
   * Any scalar as text. Read annotations with this, so that an unquoted `true` is one fault and not several.
   * @internal
   */
  get text(): string | undefined {
    return textOf(this.value);
  }

  /** @internal */
  child(key: string | number): Field {
    return new Field(this.manifest, valueBelow(this.value, key), this, key);
  }

  /** @internal */
  below(keys: FieldPath): Field {
    let { value } = this;
    for (let i = 0; i < keys.length && value !== undefined; i++) value = valueBelow(value, keys[i]);
    return keys.length ? new Field(this.manifest, value, this, keys) : this;
  }
}

/** One Kubernetes object, as written. */
export class Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  /** Empty when the manifest states none. */
  readonly namespace: string;
  /**
   * The API group; empty for the core group.
   * @internal
   */
  readonly group: string;
  private readonly root: Field;
  private readonly annotations: Field;

  /** @internal */
  readonly origin: Origin;

  /** @internal */
  constructor(json: JsonObject, origin: Origin = {}) {
    this.origin = origin;
    this.root = new Field(this, json);
    this.annotations = this.get('metadata', 'annotations');
    this.apiVersion = this.get('apiVersion').string ?? '';
    this.kind = this.get('kind').string ?? '';
    this.name = this.get('metadata', 'name').text ?? '';
    this.namespace = this.get('metadata', 'namespace').text ?? '';
    this.group = this.apiVersion.slice(0, Math.max(0, this.apiVersion.indexOf('/')));
  }

  /** The field at a path, whether or not it exists; with no key, the whole object. */
  get(...keys: (string | number)[]): Field {
    return this.root.below(keys);
  }

  annotation(key: string): Field {
    return this.annotations.child(key);
  }

  /**
   * `Kind/name`, for messages.
   * @internal
   */
  get label(): string {
    return `${this.kind}/${this.name}`;
  }
}

/** A path as people write it: `spec.ports[0].name`. */
export function formatPath(path: FieldPath): string {
  return path
    .map((key, i) => {
      if (typeof key === 'number') return `[${key}]`;
      return /^[\w-]+$/.test(key) ? `${i ? '.' : ''}${key}` : `[${JSON.stringify(key)}]`;
    })
    .join('');
}
