import { COLLECTION_STYLE, EVENT_ID, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { anchorOf, parseSyntax } from './events';
import { isMergeKey, scalarOf } from './values';

/** A value as it is written. Offsets are into the file. */
export interface SyntaxNode {
  readonly type: 'map' | 'list' | 'scalar' | 'alias';
  /** Negative for a value that is left empty. */
  readonly start: number;
  readonly end: number;
  /** Whether it is in `{}` or `[]`. */
  readonly flow?: boolean;
  /** Whether it is a scalar below `|` or `>`. */
  readonly block?: boolean;
  /** Whether it has a tag or an anchor. */
  readonly marked?: boolean;
  /** Whether an alias repeats it. */
  shared?: boolean;
  readonly scalar?: unknown;
  readonly entries: readonly SyntaxEntry[];
  readonly items: readonly SyntaxNode[];
}

export interface SyntaxEntry {
  /** Absent for a merge key. */
  readonly name?: string;
  readonly key: SyntaxNode;
  readonly value: SyntaxNode;
}

const NONE: readonly never[] = [];

/** The tree of one document, which starts at `offset` in its file. Nothing if only a repaired copy can be parsed. */
export function syntaxTreeOf(source: string, offset: number): SyntaxNode | undefined {
  const { text, events } = parseSyntax(source);
  if (text !== source || !events.length) return undefined;
  const anchors = new Map<string, SyntaxNode>();
  let next = 1;

  const node = (): SyntaxNode => {
    const event = events[next++];
    const anchor = anchorOf(text, event);
    if (event.type === EVENT_ID.ALIAS) {
      Object.assign(anchors.get(anchor ?? '') ?? {}, { shared: true });
      const [start, end] = [offset + event.anchorStart - 1, offset + event.anchorEnd];
      return { type: 'alias', start, end, scalar: anchors.get(anchor ?? '')?.scalar, entries: NONE, items: NONE };
    }
    const marked = anchor !== undefined || ('tagStart' in event && event.tagStart >= 0);
    const made = { ...(event.type === EVENT_ID.SCALAR ? scalarNode(text, event, offset) : collection()), marked };
    if (anchor !== undefined) anchors.set(anchor, made);
    return made;
  };

  const collection = (): SyntaxNode => {
    const { type, start, style } = events[next - 1] as { type: number; start: number; style: number };
    const [entries, items]: [SyntaxEntry[], SyntaxNode[]] = [[], []];
    while (events[next].type !== EVENT_ID.POP) {
      const [event, first] = [events[next], node()];
      const name = isMergeKey(first.scalar, event) ? undefined : String(first.scalar);
      if (type === EVENT_ID.MAPPING) entries.push({ name, key: first, value: node() });
      else items.push(first);
    }
    next++;
    const last = entries.at(-1);
    const inner = Math.max(offset + start + 1, last?.key.end ?? 0, (last?.value ?? items.at(-1))?.end ?? 0);
    const flow = style === COLLECTION_STYLE.FLOW;
    const end = flow ? offset + afterBracket(text, inner - offset) : inner;
    return { type: type === EVENT_ID.MAPPING ? 'map' : 'list', start: offset + start, end, flow, entries, items };
  };

  return node();
}

function scalarNode(text: string, event: ScalarEvent, offset: number): SyntaxNode {
  const { valueStart, valueEnd, style } = event;
  const common = { type: 'scalar', scalar: scalarOf(text, event), entries: NONE, items: NONE } as const;
  if (valueStart < 0) return { ...common, start: -1, end: -1 };
  const quote = Number(style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED);
  const block = !quote && style !== SCALAR_STYLE.PLAIN;
  const end = block ? valueStart + text.slice(valueStart, valueEnd).trimEnd().length : valueEnd + quote;
  return { ...common, start: offset + valueStart - quote, end: offset + end, block };
}

/** Only white space, commas, colons and comments stand between a collection's last value and its bracket. */
function afterBracket(text: string, from: number): number {
  const rest = /(?:[\s,:]|#.*)*[\]}]/y;
  rest.lastIndex = from;
  return rest.test(text) ? rest.lastIndex : from;
}
