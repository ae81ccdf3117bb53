import { type Field, type FieldPath, isObject, type JsonObject } from '../../model/manifest';
import type { Schema } from '../../model/schema';
import { type Breach, breachesOf } from './conditions';
import { placeOutside } from '../indentation';
import { type ObjectShape, type Shape, shapeOf } from './shape';

/** An object on the way from the root to a field. */
export interface Level {
  readonly shape: ObjectShape;
  /** The length of its path. */
  readonly depth: number;
}

/** One way in which a value differs from its schema. */
export type Mismatch =
  | { readonly type: 'unknown'; readonly path: FieldPath; readonly levels: readonly Level[] }
  | { readonly type: 'indented'; readonly path: FieldPath; readonly place: FieldPath }
  | { readonly type: 'missing' | 'value'; readonly path: FieldPath; readonly shape: Shape }
  | { readonly type: 'breach'; readonly path: FieldPath; readonly breach: Breach };

/** Keeps the work linear for an object with very many faults. */
const MOST_COMPARED = 64;

const startsWith = (path: FieldPath, start: FieldPath): boolean => start.every((key, i) => key === path[i]);

function accountsFor(other: Mismatch, path: FieldPath): boolean {
  return startsWith(path, other.path) || (other.type !== 'breach' && startsWith(other.path, path));
}

/** Walks plain values and builds a path only for a mismatch, since nearly all input has none. */
class Walk {
  readonly found: Mismatch[] = [];
  private readonly path: (string | number)[] = [];
  private readonly levels: Level[] = [];

  constructor(private readonly root: Field) {}

  visit(value: unknown, schema: Schema): void {
    if (value === undefined) return;
    const shape = shapeOf(schema);
    if (value === null && !this.isBareDash(shape)) return;
    if (!fits(value, shape)) this.found.push({ type: 'value', path: [...this.path], shape });
    else if (shape.type === 'object') this.visitFields(value as JsonObject, shape);
    else if (shape.type === 'list') (value as unknown[]).forEach((item, i) => this.enter(i, item, shape.item));
    else if (shape.type === 'map') this.visitEntries(value as JsonObject, shape.item);
  }

  /** A null field is absent, but a null item is there, and lacks all that it needs. */
  private isBareDash(shape: Shape): boolean {
    return typeof this.path.at(-1) === 'number' && shape.type === 'object' && shape.required.length > 0;
  }

  private visitEntries(map: JsonObject, item: Schema): void {
    const keys = Object.keys(map);
    const holdsText = item !== 'any' && shapeOf(item).type === 'scalar';
    for (const key of keys) {
      // With a value, a line can have slipped only into the end of the map above it.
      const isSuspect =
        map[key] === null || (key === keys[keys.length - 1] && this.levels.at(-1)?.shape.fields.has(key));
      if (!holdsText || !isSuspect || !this.foundIndented(key, this.levels)) this.enter(key, map[key], item);
    }
  }

  private foundIndented(key: string, outer: readonly Level[]): boolean {
    const path = [...this.path, key];
    const place = placeOutside(this.root.get(...path), outer);
    if (place) this.found.push({ type: 'indented', path, place });
    return place !== undefined;
  }

  private visitFields(value: JsonObject, shape: ObjectShape): void {
    const before = this.found.length;
    this.levels.push({ shape, depth: this.path.length });
    for (const key of Object.keys(value)) {
      const schema = shape.fields.get(key);
      if (schema) this.enter(key, value[key], schema);
      else if (value[key] !== undefined) {
        if (value[key] === null && this.foundIndented(key, this.levels.slice(0, -1))) continue;
        this.found.push({ type: 'unknown', path: [...this.path, key], levels: [...this.levels] });
      }
    }
    for (const key of shape.required) {
      if (value[key] !== null && value[key] !== undefined) continue;
      this.found.push({ type: 'missing', path: [...this.path, key], shape: shapeOf(shape.fields.get(key) ?? 'any') });
    }
    this.levels.pop();
    if (shape.conditions.length) this.checkConditions(shape, this.found.slice(before, before + MOST_COMPARED));
  }

  /** A breach that may follow from another mismatch of the object is no fault of its own. */
  private checkConditions({ conditions }: ObjectShape, inside: Mismatch[]): void {
    const holder = this.root.get(...this.path);
    if (inside.some(({ type, path }) => type !== 'breach' && path.length === this.path.length + 1)) return;
    for (const condition of conditions) {
      for (const breach of breachesOf(holder, condition)) {
        const { path } = breach.at;
        if (inside.some((other) => accountsFor(other, path))) continue;
        this.found.push({ type: 'breach', path, breach });
        if (inside.length < MOST_COMPARED) inside.push({ type: 'breach', path, breach });
      }
    }
  }

  private enter(key: string | number, value: unknown, schema: Schema): void {
    if (schema === 'string' && typeof value === 'string') return;
    this.path.push(key);
    this.visit(value, schema);
    this.path.pop();
  }
}

/** Whether a value has the right form at its own level, whatever is inside it. */
export function fits(value: unknown, shape: Shape): boolean {
  if (shape.type === 'scalar') return shape.accepts(value);
  return shape.type === 'list' ? Array.isArray(value) && value.length <= shape.most : isObject(value);
}

export function mismatchesOf(root: Field, schema: Schema): Mismatch[] {
  const walk = new Walk(root);
  walk.visit(root.value, schema);
  // What stands around a line that gained an indent is out of place because of it.
  const slips = walk.found.filter((each) => each.type === 'indented').slice(0, MOST_COMPARED);
  const followsSlip = ({ path }: Mismatch): boolean =>
    slips.some((slip) => startsWith(path, slip.place) || startsWith(path, slip.path.slice(0, slip.place.length)));
  return walk.found.filter((each) => each.type === 'indented' || !followsSlip(each));
}
