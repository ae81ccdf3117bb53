import type { FieldPath } from '../model/manifest';
import { Limits } from './limits';
import type { Document } from './parsed';
import { simpleLines, simpleValue } from './simple-yaml';
import type * as Slips from './slips';
import { type Chunk, splitDocuments } from './split';
import { withoutToolOutput } from './tool-output';
import type { AliasBudget } from './values';

/** The documents of a file, without the empty ones. */
export function* documentsOf(text: string): Generator<Document> {
  const budget = { left: Math.max(Limits.ALIASED_VALUES, text.length) };
  for (const chunk of splitDocuments(withoutToolOutput(text))) {
    const document = parse(chunk, budget);
    if (document.value !== null) yield document;
    if (budget.left < 0) return;
  }
}

function parse(chunk: Chunk, budget: AliasBudget): Document {
  const { text } = chunk;
  const value = simpleValue(text);
  if (value) {
    let lines: ((path: FieldPath) => number) | undefined;
    return { text, value, lineOf: (path) => chunk.line + (lines ??= simpleLines(text))(path) };
  }
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most input never needs js-yaml, which is slow to load
  return (require('./slips') as typeof Slips).parseNamingSlips(chunk, budget);
}
