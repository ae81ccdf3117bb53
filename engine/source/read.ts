import { basename, dirname, normalize } from 'node:path';
import { Manifest } from '../model/manifest';
import { decode } from './decode';
import { documentsOf } from './documents';
import { fragmentsOf, isKustomization } from './kustomize';
import { manifestsIn } from './manifests';
import type { Target, Uninspected } from './repository/target';
import { isNamedPatch, mayBeManifest } from './signs';

/** Told what long work is at. */
export interface Progress {
  update(text: string): void;
}

export const STDIN = '<stdin>';

/** A file from anywhere: the disk, standard input or git. */
export interface SourceFile {
  /** As findings will show it. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** What makes a file, or one of its documents, unusable. */
export interface InputError {
  readonly file: string;
  /** From 1; absent when the whole file cannot be read. */
  readonly line?: number;
  readonly message: string;
}

export interface Input {
  readonly manifests: Manifest[];
  readonly errors: InputError[];
  /** How many files hold a manifest or an error. */
  files: number;
  /** How many hold neither. */
  skipped: number;
  /** The folders that have a kustomization. */
  readonly kustomizations: string[];
  /** The text of each file that was not skipped, for excerpts. */
  readonly texts: Map<string, string>;
  /** The files that were never rendered. Each has one of the errors. */
  readonly templates: Set<string>;
  /** The charts and overlays. Their objects are among the manifests. */
  readonly targets: readonly Target[];
  readonly uninspected: Uninspected[];
  /** How many of the skipped files are test data. */
  testFiles: number;
}

/** Whether a file that is met in a folder is worth reading. The others count as skipped. */
export function mayHoldManifests(path: string): boolean {
  return /\.(?:ya?ml|json)$/i.test(path) || isKustomization(path);
}

/** Whether a folder below the one given is left out. */
export function isIgnoredFolder(name: string): boolean {
  return name === '.git' || name === 'node_modules';
}

/** Reads manifests from files. Bad input never throws: it goes to `errors`, and the rest is still read. */
export function readSources(files: readonly SourceFile[], progress?: Progress): Input {
  const overlays = files.filter(({ path }) => isKustomization(path));
  const fragments = new Set(overlays.flatMap(({ path, bytes }) => fragmentsOf(path, decode(bytes))));
  const kustomizations = overlays.map(({ path }) => dirname(path));
  const input: Input = {
    ...{ manifests: [], errors: [], files: 0, skipped: 0, kustomizations, texts: new Map() },
    ...{ templates: new Set(), targets: [], uninspected: [], testFiles: 0 },
  };
  for (const { path, bytes } of files) {
    const text = fragments.size && fragments.has(normalize(path)) ? '' : decode(bytes);
    const before = input.manifests.length + input.errors.length;
    if (isWorthParsing(path, text)) readFile(path, text, files.length === 1, input, progress);
    const used = input.manifests.length + input.errors.length > before;
    input[used ? 'files' : 'skipped']++;
    if (used) input.texts.set(path, text);
  }
  return input;
}

/** A README or a tsconfig.json with comments is just not a manifest. */
function isWorthParsing(path: string, text: string): boolean {
  const name = basename(path);
  if (/^values(?:[.-].*)?\.ya?ml$/.test(name)) return /^apiVersion:/m.test(text) && /^kind:/m.test(text);
  // A file for `kubectl patch` names no kind.
  if (isNamedPatch(name) && !/\b(?:apiVersion|kind)\b/.test(text)) return false;
  if (path === STDIN || /\.ya?ml$/i.test(name)) return true;
  return !/\.(?:md|[cm]?[jt]s|sh|py|go|tpl)$/i.test(name) && /\b(?:apiVersion|kind)["']?\s*:/.test(text);
}

function readFile(file: string, text: string, isAlone: boolean, input: Input, progress?: Progress): void {
  let isMeant: boolean | undefined;
  for (const document of documentsOf(text)) {
    progress?.update(`Reading: ${input.manifests.length} objects, at ${file}`);
    if (document.fault && !(isMeant ??= isAlone || file === STDIN || mayBeManifest(text))) continue;
    for (const found of document.fault ? [document.fault] : manifestsIn(document, file)) {
      if (found instanceof Manifest) input.manifests.push(found);
      else if (!input.templates.has(file)) {
        input.errors.push({ file, line: found.line, message: found.message });
        if (found.isTemplate) input.templates.add(file);
      }
    }
  }
}
