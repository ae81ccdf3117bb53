import { type Event, EVENT_ID, parseEvents, YAMLException } from 'js-yaml';
import { indentContinuations } from './layout';
import { Limits } from './limits';

/** Why a document cannot be read, and the way out. */
export class Unreadable extends Error {
  constructor(
    message: string,
    /** From 0, within the document. */
    readonly line: number,
  ) {
    super(message);
  }
}

/** A document's syntax. Offsets in the events are into `text`, which has the lines of the original. */
export interface Syntax {
  readonly text: string;
  readonly events: readonly Event[];
}

export const TOO_DEEP = `The nesting is deeper than the limit of ${Limits.DEPTH} levels. Flatten the document.`;

const SHALLOW_LINE = 'deficient indentation';

const ADVICE: readonly [RegExp, string][] = [
  [/^tab /, 'Indent with spaces.'],
  [/null byte|non-printable/, 'Remove the character, and save the file as UTF-8 or UTF-16.'],
  [/escape|hexadecimal/, 'Double the backslash, or use single quotes.'],
  [/deficient|unexpected end|comma/, 'Look for a missing quote, bracket or comma here or above.'],
  [/./, 'Check the indentation here and above, and quote any value that holds ": " or starts with a symbol.'],
];

/** Parses one document, as leniently as kubectl does. */
export function parseSyntax(original: string): Syntax {
  refuseIfVast(original);
  const first = attempt(original);
  if (!(first instanceof YAMLException)) return first;
  const second = first.reason === SHALLOW_LINE ? attempt(indentContinuations(original)) : first;
  if (!(second instanceof YAMLException)) return second;
  // A quote or bracket that never closes is nearest to the first line that it swallowed.
  throw unreadable(/deficient|unexpected end|comma/.test(second.reason) ? first : second);
}

function attempt(text: string): Syntax | YAMLException {
  try {
    return { text, events: parseEvents(text, { maxDepth: 2 * Limits.DEPTH }) };
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}

/** The parser holds a whole document's syntax at once, so a vast one would end in a crash for want of memory. */
function refuseIfVast(text: string): void {
  if (text.length <= Limits.DOCUMENT_VALUES) return;
  const marks = /\n+|[,[{]|[-?:] /g;
  for (let count = 0; marks.test(text); count++) {
    if (count < Limits.DOCUMENT_VALUES) continue;
    const limit = Limits.DOCUMENT_VALUES.toLocaleString('en-US');
    throw new Unreadable(`This document passes the limit of about ${limit} keys and values. Split it with ---.`, 0);
  }
}

function unreadable({ reason, mark }: YAMLException): Unreadable {
  const line = mark?.line ?? 0;
  if (reason.includes('maxDepth')) return new Unreadable(TOO_DEEP, line);
  const advice = ADVICE.find(([pattern]) => pattern.test(reason))?.[1];
  return new Unreadable(`Broken YAML or JSON: ${reason.slice(0, 120)}. ${advice}`, line);
}

/** Where an event starts; negative for an empty value. */
export function offsetOf(event: Event): number {
  if (event.type === EVENT_ID.SCALAR) return event.valueStart;
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart;
  return 'start' in event ? event.start : -1;
}

/** The anchor that an event defines or, if it is an alias, uses. */
export function anchorOf(text: string, event: Event): string | undefined {
  return 'anchorStart' in event && event.anchorStart >= 0 ? text.slice(event.anchorStart, event.anchorEnd) : undefined;
}
