import { isDeepStrictEqual } from 'node:util';
import { readSources } from '../../engine/source/read';
import { validate } from './engine';

const read = (text: string) => readSources([{ path: 'a.yaml', bytes: Buffer.from(text) }]);
const valuesOf = (input: ReturnType<typeof read>) => input.manifests.map((manifest) => manifest.get().value);

/** One document with one line moved sideways. */
export interface Slip {
  readonly original: string;
  readonly text: string;
  /** From 1. */
  readonly line: number;
  readonly by: number;
}

/** Each line of each manifest in a file, moved by each amount. */
export function slipsOf(file: string, amounts = [-2, 2]): Slip[] {
  const documents = file.split(/^---.*\n/m).filter((text) => read(text).manifests.length);
  return documents.flatMap((original) => {
    const lines = original.split('\n');
    return lines.flatMap((line, i) =>
      amounts.flatMap((by) => {
        const indent = line.search(/\S/) + by;
        if (/^\s*(#|$)/.test(line) || indent < 0) return [];
        return [{ original, text: lines.with(i, ' '.repeat(indent) + line.trimStart()).join('\n'), line: i + 1, by }];
      }),
    );
  });
}

/** What the user is told of a slip. It is `named` by an error within a line of it that says where the line belongs. */
export function judge({ original, text, line }: Slip) {
  const [before, after] = [read(original), read(text)];
  if (!after.errors.length && isDeepStrictEqual(valuesOf(before), valuesOf(after))) return { verdict: 'harmless' };
  const known = new Set(validate(before.manifests).findings.map(({ key }) => key));
  const found = validate(after.manifests).findings.filter(
    ({ key, severity }) => severity !== 'info' && !known.has(key),
  );
  const told = [...after.errors, ...found.map((each) => ({ line: each.line, message: `${each.message} ${each.fix}` }))];
  const named = told.some((each) => Math.abs(each.line! - line) <= 1 && /indent|Move it/i.test(each.message));
  return { verdict: named ? 'named' : told.length ? 'reported' : 'passed', told };
}
