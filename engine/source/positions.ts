import { EVENT_ID } from 'js-yaml';
import type { FieldPath } from '../model/manifest';
import { anchorOf, offsetOf, parseSyntax } from './events';
import type { Chunk } from './split';
import { isMergeKey, scalarOf } from './values';

const BARE_DASH = /-(?<=^[ -]+)(?= *(?: #.*)?$)/gm;

/** The line of a value or of its key, and the places below it. */
interface Place {
  readonly line: number;
  readonly below?: Map<string | number, Place>;
}

/** Returns the line of a path, or of its nearest ancestor. The document is parsed again, once, when first asked. */
export function lineFinder(chunk: Chunk): (path: FieldPath) => number {
  let root: Place | undefined;
  return (path) => {
    let place = (root ??= placesOf(chunk));
    for (const key of path) {
      const next = place.below?.get(key);
      if (!next) break;
      place = next;
    }
    return place.line;
  };
}

/** What an alias or a merge brings in is placed at its anchor, where it has to be edited. */
function placesOf(chunk: Chunk): Place {
  const { text, events } = parseSyntax(chunk.text);
  const lineAt = lineCounter(text, chunk.line);
  const anchors = new Map<string, Place>();
  let next = 1;
  let reached = 0;

  // An empty item has no offset of its own.
  const nextDash = (): number => {
    BARE_DASH.lastIndex = reached;
    const at = BARE_DASH.exec(text)?.index ?? text.length;
    reached = at + 1;
    return at < text.length ? at : -1;
  };

  const node = (isItem = false): Place => {
    const event = events[next++];
    const offset = offsetOf(event);
    reached = Math.max(reached, offset);
    const line = lineAt(isItem && offset < 0 && anchorOf(text, event) === undefined ? nextDash() : offset);
    const anchor = anchorOf(text, event);
    if (event.type === EVENT_ID.ALIAS) return { line, below: anchors.get(anchor ?? '')?.below };
    if (event.type === EVENT_ID.SCALAR) return { line };
    const below = new Map<string | number, Place>();
    while (events[next].type !== EVENT_ID.POP) {
      if (event.type === EVENT_ID.MAPPING) entry(below);
      else below.set(below.size, node(true));
    }
    next++;
    if (anchor !== undefined) anchors.set(anchor, { line, below });
    return { line, below };
  };

  const entry = (map: Map<string | number, Place>): void => {
    const event = events[next];
    const key = event.type === EVENT_ID.SCALAR ? String(scalarOf(text, event)) : '';
    const [{ line }, value] = [node(), node()];
    if (!isMergeKey(key, event)) return void map.set(key, { line, below: value.below });
    const sources = value.below?.has(0) ? [...value.below.values()].reverse() : [value];
    for (const source of sources) source.below?.forEach((place, name) => map.set(name, place));
  };

  return events.length ? node() : { line: chunk.line };
}

/** The lines of offsets that only grow. */
function lineCounter(text: string, first: number): (offset: number) => number {
  let line = first;
  let end = text.indexOf('\n');
  return (offset) => {
    for (; end >= 0 && end < offset; end = text.indexOf('\n', end + 1)) line++;
    return line;
  };
}
