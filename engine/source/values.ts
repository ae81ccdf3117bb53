import { type Event, EVENT_ID, getScalarValue, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { isObject, type JsonObject, put } from '../model/manifest';
import { quote } from '../model/text';
import { anchorOf, offsetOf, type Syntax, TOO_DEEP, Unreadable } from './events';
import { Limits } from './limits';
import { plainScalar, taggedScalar } from './scalars';
import { countLines } from './split';

/** The values that aliases may still add to a file. */
export interface AliasBudget {
  left: number;
}

/** An anchored value, with what using it again costs. */
interface Anchored {
  readonly value: unknown;
  readonly size: number;
  readonly height: number;
}

/** A document's value, as kubectl would send it to the server. */
export function valueOf(syntax: Syntax, budget: AliasBudget): unknown {
  return syntax.events.length ? new Builder(syntax.text, syntax.events, budget).node(0) : null;
}

export function scalarOf(text: string, event: ScalarEvent): unknown {
  const source = getScalarValue(text, event);
  if (event.tagStart >= 0) return taggedScalar(text.slice(event.tagStart, event.tagEnd), source);
  return event.style === SCALAR_STYLE.PLAIN ? plainScalar(source) : source;
}

export function isMergeKey(key: unknown, event: Event): boolean {
  return key === '<<' && event.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN;
}

class Builder {
  /** The first event opens the document. */
  private next = 1;
  private size = 0;
  private deepest = 0;
  private readonly anchors = new Map<string, Anchored>();

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
    private readonly budget: AliasBudget,
  ) {}

  node(depth: number): unknown {
    const event = this.events[this.next++];
    const anchor = anchorOf(this.text, event);
    if (anchor === undefined) return this.content(event, depth);
    if (event.type === EVENT_ID.ALIAS) return this.alias(anchor, event, depth);
    const { size, deepest } = this;
    this.deepest = depth;
    const value = this.content(event, depth);
    this.anchors.set(anchor, { value, size: this.size - size, height: this.deepest - depth });
    this.deepest = Math.max(deepest, this.deepest);
    return value;
  }

  private content(event: Event, depth: number): unknown {
    this.grow(1, depth, event);
    if (event.type === EVENT_ID.MAPPING) return this.mapping(depth + 1);
    if (event.type === EVENT_ID.SCALAR) {
      const value = scalarOf(this.text, event);
      if (Number.isNaN(value)) this.fail(event, 'Kubernetes has no infinity or NaN. Quote the value if it is text.');
      if (typeof value === 'string') this.size += Math.floor(value.length / Limits.CHARACTERS_PER_VALUE);
      return value;
    }
    const items: unknown[] = [];
    while (!this.closes()) items.push(this.node(depth + 1));
    return items;
  }

  private alias(name: string, event: Event, depth: number): unknown {
    const anchored = this.anchors.get(name);
    if (!anchored) {
      this.fail(event, 'This alias has no finished anchor above it in its document. Add one, or quote the value.');
    }
    this.budget.left -= anchored.size;
    if (this.budget.left < 0) {
      const limit = Limits.ALIASED_VALUES.toLocaleString('en-US');
      this.fail(
        event,
        `Aliases expand past the limit of ${limit} values in one file. Use fewer aliases of nested or long values.`,
      );
    }
    this.grow(anchored.size, depth + anchored.height, event);
    return anchored.value;
  }

  private mapping(depth: number): JsonObject {
    const map: JsonObject = {};
    /** Kept only after a merge, whose keys may be written again. */
    let written: Set<string> | undefined;
    while (!this.closes()) {
      const event = this.events[this.next];
      const key = this.key(depth);
      if (isMergeKey(key, event)) {
        written ??= new Set(Object.keys(map));
        this.merge(map, this.node(depth), event);
        continue;
      }
      if (written ? written.has(key) : Object.hasOwn(map, key)) {
        this.fail(
          event,
          `Duplicate key ${quote(key)}: the earlier value would be lost. Keep one, correct its indentation, or add a missing - or ---.`,
        );
      }
      written?.add(key);
      put(map, key, this.node(depth));
    }
    return map;
  }

  private key(depth: number): string {
    const event = this.events[this.next];
    const key = this.node(depth);
    if (typeof key === 'object') this.fail(event, 'A key must be text, but this is null, a map or a list. Quote it.');
    return String(key);
  }

  /** As in kubectl, a merge overrides the keys above it, and of several merged maps the first wins. */
  private merge(map: JsonObject, merged: unknown, event: Event): void {
    for (const source of [merged].flat().reverse()) {
      if (!isObject(source)) this.fail(event, 'A merge key takes a map or a list of maps, as in `<<: *defaults`.');
      for (const key of Object.keys(source)) put(map, key, source[key]);
    }
  }

  private closes(): boolean {
    const closes = this.events[this.next].type === EVENT_ID.POP;
    if (closes) this.next++;
    return closes;
  }

  private grow(size: number, depth: number, event: Event): void {
    this.size += size;
    if (depth > this.deepest) this.deepest = depth;
    if (depth > Limits.DEPTH) this.fail(event, TOO_DEEP);
  }

  private fail(event: Event, message: string): never {
    throw new Unreadable(message, countLines(this.text, offsetOf(event)));
  }
}
