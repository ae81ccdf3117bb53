import type { Document } from './parsed';
import { parseSyntax, Unreadable } from './events';
import { lineFinder } from './positions';
import type { Chunk } from './split';
import { templateLine, unrendered } from './templates';
import { type AliasBudget, valueOf } from './values';

/** Reads a document in any style, with js-yaml, or says what is wrong with it. */
export function parseAny(chunk: Chunk, budget: AliasBudget): Document {
  const { text } = chunk;
  try {
    return { text, value: valueOf(parseSyntax(text), budget), lineOf: lineFinder(chunk) };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const template = templateLine(text, error.line);
    const last = text.trimEnd().split('\n').length - 1;
    const line = chunk.line + Math.min(template ?? error.line, last);
    const isTemplate = template !== undefined;
    return {
      text,
      fault: { line, message: isTemplate ? unrendered(text) : error.message, isTemplate },
      lineOf: () => line,
    };
  }
}
