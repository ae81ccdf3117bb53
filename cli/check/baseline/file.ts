import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { compareText } from '../../../engine/model/collections';
import { EvenkeelError } from '../../../engine/model/errors';
import { isObject, jsonIn } from '../../../engine/model/manifest';
import { Severity } from '../../../engine/model/rule';
import { quote } from '../../../engine/model/text';
import { decode } from '../../../engine/source/decode';
import { documentsOf } from '../../../engine/source/documents';
import { whyUnreadable } from '../../../engine/source/files';

const VERSION = 1;
const REWRITE = 'Restore the file, or remove it and run check with --create-baseline.';

export interface BaselineFile {
  readonly path: string;
  /** As messages show it. */
  readonly name: string;
}

/** One known finding. It holds no line and no wording, so it outlasts both. Later releases must read this form. */
export interface Entry {
  /** From the baseline's folder. */
  readonly file: string;
  /** The chart or overlay that rendered the object. */
  readonly target?: string;
  /** `Kind/namespace/name`. */
  readonly object: string;
  readonly rule: string;
  readonly field: string;
  readonly subject?: string;
  readonly severity: Severity;
  readonly extent?: number;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const KEYS: Record<keyof Entry, (value: unknown) => boolean> = {
  file: isText,
  target: (value) => value === undefined || isText(value),
  object: isText,
  rule: isText,
  field: isText,
  subject: (value) => value === undefined || isText(value),
  severity: (value) => Object.values<unknown>(Severity).includes(value),
  extent: (value) => value === undefined || typeof value === 'number',
};

export function readBaseline({ path, name }: BaselineFile): Entry[] {
  let text: string;
  try {
    text = decode(readFileSync(path));
  } catch (error) {
    throw new EvenkeelError(`${name}: ${whyUnreadable(error, path)} --create-baseline writes a baseline.`);
  }
  const fail = (cause: string, ...at: (string | number)[]): never => {
    const [document] = documentsOf(text);
    const conflict = text.split('\n').findIndex((line) => line.startsWith('<<<<<<<')) + 1;
    const said = conflict ? `this is an unresolved merge conflict. ${REWRITE}` : cause;
    throw new EvenkeelError(`${name}:${conflict || (document?.lineOf(at) ?? 1)}: ${said}`);
  };
  const root = jsonIn(text);
  if (!isObject(root)) return fail(`this is not a baseline, which is one JSON object. ${REWRITE}`);
  if (typeof root.version === 'number' && root.version > VERSION) {
    fail(`this baseline has version ${root.version}, and this release reads ${VERSION}. Upgrade evenkeel.`, 'version');
  }
  if (root.version !== VERSION || !Array.isArray(root.findings)) {
    return fail(`this is not a baseline, which has a version and a list of findings. Name another file.`);
  }
  for (const [i, entry] of root.findings.entries()) {
    const [key] = Object.entries(KEYS).find(([each, fits]) => !fits(entry?.[each])) ?? [];
    if (key) fail(`findings[${i}] has no usable ${quote(key)}. ${REWRITE}`, 'findings', i);
  }
  return root.findings as Entry[];
}

/** One sorted line for each entry, so that a diff shows what came and went. It is written whole or not at all. */
export function writeBaseline({ path, name }: BaselineFile, entries: readonly Entry[]): void {
  const lines = entries.map((entry) => `\n    ${JSON.stringify(entry, Object.keys(KEYS))}`).sort(compareText);
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, `{\n  "version": ${VERSION},\n  "findings": [${lines.join(',')}\n  ]\n}\n`);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    const { code } = error as NodeJS.ErrnoException;
    throw new EvenkeelError(`${name}: cannot be written (${code}). Name a file in a folder that you can write to.`);
  }
}
