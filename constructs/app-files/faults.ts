import { compareText, unique } from '../../engine/model/collections';
import { EvenkeelError } from '../../engine/model/errors';
import { type FieldPath, isObject } from '../../engine/model/manifest';
import { inPlainSpelling } from '../output/plain-spelling';
import type { Source } from '../output/scopes';

/** What is wrong with the files. It is gathered, so that one run reports all of it. */
export class Faults {
  private readonly all: { file: string; line: number; message: string }[] = [];
  private readonly files = new Set<string>();

  add(file: string, line: number, message: string): undefined {
    this.all.push({ file, line, message });
    this.files.add(file);
    return undefined;
  }

  /** Notes a fault of one prop. */
  at({ file, lineOf }: Source, path: FieldPath, reason: string): undefined {
    return this.add(file, lineOf(path), `${propName(path)}: ${reason}`);
  }

  /** Notes the lines of a construct's refusal, each of which starts with its prop. */
  addRefusal(source: Source, lines: readonly string[]): void {
    for (const line of lines) this.add(source.file, source.lineOf(pathIn(source.value, line)), inPlainSpelling(line));
  }

  has(file: string): boolean {
    return this.files.has(file);
  }

  /** Each as `FILE:LINE: message`, with those of `more`, in the order of the files. */
  lines(more: Faults): string[] {
    const sorted = [...this.all, ...more.all].sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
    return unique(sorted.map(({ file, line, message }) => `${file}:${line}: ${message}`));
  }
}

/** As the checks of props write it: `sidecars[0].env.PORT`. */
export function propName(path: FieldPath): string {
  return path.map((key, i) => (typeof key === 'number' ? `[${key}]` : i ? `.${key}` : key)).join('');
}

/** The lines with which some work is refused; none if it is done. */
export function refusalOf(work: () => unknown): string[] {
  try {
    work();
    return [];
  } catch (error) {
    if (error instanceof EvenkeelError) return error.message.split('\n');
    throw error;
  }
}

/** The longest path in a value with whose name a text starts. Keys may have dots, so the value decides. */
function pathIn(value: unknown, text: string): FieldPath {
  const index = Array.isArray(value) ? /^\[(\d+)\]/.exec(text) : undefined;
  if (index) return [Number(index[1]), ...pathIn((value as unknown[])[Number(index[1])], text.slice(index[0].length))];
  const rest = text.replace(/^\./, '');
  const [key] = Object.keys(isObject(value) ? value : {})
    .filter((each) => rest.startsWith(each) && /^[.[:]/.test(rest.slice(each.length)))
    .sort((a, b) => b.length - a.length);
  return key === undefined ? [] : [key, ...pathIn((value as Record<string, unknown>)[key], rest.slice(key.length))];
}
