import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isObject, type JsonObject } from '../../model/manifest';
import { decode } from '../decode';
import { documentsOf } from '../documents';
import { KUSTOMIZATION_NAMES } from '../kustomize';
import type { Document } from '../parsed';
import { Unrenderable } from './target';
import type { Tree } from './tree';

/** With only these keys, a kustomization changes nothing in the files that it lists. */
const LISTING_KEYS = new Set(['apiversion', 'kind', 'metadata', 'resources', 'bases', 'sortoptions']);
const REMOTE = /^(?:[a-z][a-z\d+.-]+:|[\w.-]+@|github\.com\/)|:\/\//i;

/** Kustomize, like all Go programs, reads a key in any case. */
const fold = (key: string): string => key.normalize('NFKC').toLowerCase();
const keysOf = (map: JsonObject, ...names: string[]): string[] =>
  Object.keys(map).filter((key) => names.includes(fold(key)));
const valuesAt = (maps: readonly unknown[], ...names: string[]): unknown[] =>
  maps.filter(isObject).flatMap((map) => keysOf(map, ...names).flatMap((key) => map[key] ?? []));
const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';

/** One kustomization, cleared of all that Kustomize would download or run. Its paths are absolute. */
export class Kustomization {
  readonly file: string;
  readonly isComponent: boolean;
  readonly onlyLists: boolean;
  readonly resources: string[] = [];
  /** The folders of its bases and components. */
  readonly bases: string[] = [];
  /** The other files that it reads, such as patches. */
  readonly fragments: string[] = [];
  /** What Kustomize gets in place of this file, and of each file that configures a built-in plugin. */
  readonly rewritten = new Map<string, string>();
  /** What was left out, without which the other objects are still right. */
  readonly gaps: string[] = [];
  /** Why it cannot be rendered at all. */
  refusal?: string;

  constructor(
    readonly folder: string,
    private readonly tree: Tree,
  ) {
    this.file = kustomizationIn(folder, tree) ?? join(folder, KUSTOMIZATION_NAMES[0]);
    const [body = {}] = this.mapsInFile(this.file) ?? [];
    this.isComponent = body.kind === 'Component';
    this.clear(body);
    this.onlyLists = Object.keys(body).every((key) => LISTING_KEYS.has(fold(key)) || body[key] === null);
    for (const key of keysOf(body, 'buildmetadata')) Reflect.deleteProperty(body, key);
    this.rewritten.set(this.file, JSON.stringify({ ...body, buildMetadata: ['originAnnotations'] }));
  }

  private clear(body: JsonObject): void {
    const edit = (names: string[], clear: (entry: string) => string | undefined): void => {
      for (const key of keysOf(body, ...names)) {
        body[key] = [body[key] ?? []].flat().flatMap((entry) => (isText(entry) && clear(entry)) || []);
      }
    };
    edit(['resources', 'bases'], (entry) => this.resource(entry, (why) => this.gaps.push(why)));
    edit(['components'], (entry) => this.resource(entry, (why) => this.refuse(why)));
    edit(['generators'], (entry) => this.plugin(entry, (why) => this.gaps.push(why)));
    edit(['transformers'], (entry) => this.plugin(entry, (why) => this.refuse(why)));
    edit(['patchesstrategicmerge'], (entry) => inline(mapsIn(entry)) ?? this.fragment(entry));
    const charts = valuesAt([body], 'helmcharts', 'helmchartinflationgenerator');
    if (charts.length) this.gaps.push('its helmCharts would be downloaded');
    for (const name of [...valuesAt(charts, 'valuesfile'), ...valuesAt([body], 'validators')].filter(isText)) {
      if (this.find(name, () => undefined)?.type === 'file') this.fragments.push(resolve(this.folder, name));
    }
    for (const key of keysOf(body, 'helmcharts', 'helmchartinflationgenerator', 'helmglobals', 'validators')) {
      Reflect.deleteProperty(body, key);
    }
    valuesAt([body], 'crds', 'configurations')
      .filter(isText)
      .forEach((name) => this.fragment(name));
    this.filesOf(valuesAt([body], 'patches', 'patchesjson6902', 'replacements', 'openapi'));
    this.filesOf(valuesAt([body], 'configmapgenerator', 'secretgenerator'));
  }

  /** Notes the files that patches, generators and the settings of built-in plugins name. */
  private filesOf(entries: readonly unknown[]): void {
    const names = [
      ...entries.filter(isText),
      ...valuesAt(entries, 'path', 'paths', 'env', 'envs', 'targetfilepath').filter(isText),
      ...valuesAt(valuesAt(entries, 'replacements'), 'path').filter(isText),
      ...valuesAt(entries, 'files').flatMap((name) => (isText(name) ? name.slice(name.indexOf('=') + 1) : [])),
    ];
    for (const name of names) this.fragment(name);
  }

  private resource(entry: string, lack: (why: string) => void): string | undefined {
    const found = this.find(entry, lack);
    if (found?.type === 'folder' && !kustomizationIn(found.path, this.tree)) {
      return void lack(`${this.tree.show(found.path)} has no kustomization`);
    }
    if (found) this[found.type === 'file' ? 'resources' : 'bases'].push(found.path);
    return found && this.spell(found.path);
  }

  private fragment(entry: string): string {
    const found = this.find(entry, (why) => this.refuse(why));
    if (found?.type === 'file') this.fragments.push(found.path);
    return entry;
  }

  private plugin(entry: string, lack: (why: string) => void): string | undefined {
    const written = mapsIn(entry);
    const found = written ? undefined : this.find(entry, lack);
    if (!written && !found) return undefined;
    if (found?.type === 'file') this.fragments.push(found.path);
    const configs = written ?? (found?.type === 'file' ? this.mapsInFile(found.path) : undefined);
    if (!configs?.every(isBuiltIn)) return void lack(`${found ? this.tree.show(found.path) : 'it'} needs a plugin`);
    this.filesOf(configs);
    if (found) this.rewritten.set(found.path, inline(configs) ?? '');
    return found ? this.spell(found.path) : inline(configs);
  }

  private find(entry: string, lack: (why: string) => void): { path: string; type: 'file' | 'folder' } | undefined {
    // A URL may hold a password.
    if (REMOTE.test(entry)) return void lack(`${entry.replace(/\/\/[^/]*@/, '//')} would be downloaded`);
    const path = resolve(this.folder, entry);
    // A path that climbs past the root would leave the copy, wherever it ends.
    const isStray = isAbsolute(entry) || join('.', this.folder, entry).startsWith('..');
    const type = isStray ? 'outside' : this.tree.typeOf(path);
    if (type === 'file' || type === 'folder') return { path, type };
    return void lack(`${this.tree.show(path)} ${type ? 'leads out of the repository' : 'is missing'}`);
  }

  /** The leading dot keeps Kustomize from taking a folder's name for a host. */
  private spell(path: string): string {
    return `./${relative(this.folder, path).split(sep).join('/')}`;
  }

  private mapsInFile(file: string): JsonObject[] | undefined {
    try {
      const type = this.tree.typeOf(file);
      if (type !== 'file') throw new Unrenderable(`${this.tree.show(file)} leads out of the repository`);
      const text = decode(this.tree.read([file])[0]);
      const documents = [...documentsOf(text)];
      if (documents.some(({ fault }) => fault)) this.refuse(`${this.tree.show(file)} is not valid YAML`);
      return mapsOf(documents);
    } catch (error) {
      if (!(error instanceof Unrenderable)) throw error;
      return void this.refuse(error.message);
    }
  }

  private refuse(reason: string): void {
    this.refusal ??= reason;
  }
}

export function kustomizationIn(folder: string, tree: Tree): string | undefined {
  return KUSTOMIZATION_NAMES.map((name) => join(folder, name)).find((file) => tree.typeOf(file));
}

function mapsIn(text: string): JsonObject[] | undefined {
  return mapsOf([...documentsOf(text)]);
}

/** The values of some documents, if all of them are maps. */
function mapsOf(documents: readonly Document[]): JsonObject[] | undefined {
  const values = documents.map(({ value }) => value);
  return values.length && values.every(isObject) ? values : undefined;
}

/** As JSON, Kustomize cannot read them otherwise than we did. */
function inline(maps: readonly JsonObject[] | undefined): string | undefined {
  return maps?.map((map) => JSON.stringify(map)).join('\n---\n');
}

function isBuiltIn({ apiVersion, kind }: JsonObject): boolean {
  return apiVersion === 'builtin' && /^(?!Helm)\w+(?:Transformer|Generator)$/.test(String(kind));
}

/** Reads each kustomization once. */
export class Kustomizations {
  private readonly byFolder = new Map<string, Kustomization>();

  constructor(private readonly tree: Tree) {}

  at(folder: string): Kustomization {
    const found = this.byFolder.get(folder) ?? new Kustomization(folder, this.tree);
    this.byFolder.set(folder, found);
    return found;
  }

  /** A kustomization and all that it builds on, the outermost first. */
  layersOf(folder: string): Kustomization[] {
    const folders = new Set([folder]);
    for (const each of folders) for (const base of this.at(each).bases) folders.add(base);
    return [...folders].map((each) => this.at(each));
  }
}
