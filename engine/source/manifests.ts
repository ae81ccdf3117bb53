import { memoize } from '../model/collections';
import { type FieldPath, isObject, type JsonObject, Manifest } from '../model/manifest';
import { nearest, quote } from '../model/text';
import type { Document, Fault } from './parsed';
import { templateField, unrendered } from './templates';

/** Tools whose own configuration has an `apiVersion` and a `kind`, though no cluster takes it. */
const TOOL_CONFIG = /^(?:(?:\w+\.config|kubeadm|audit)\.k8s\.io|kind\.x-k8s\.io|skaffold|k3d\.io|eksctl\.io)\//;

/** The manifests in a document, with lists unpacked, and a fault for each that cannot be used. */
export function* manifestsIn(
  document: Document,
  file: string,
  value = document.value,
  base: FieldPath = [],
): Generator<Manifest | Fault> {
  if (Array.isArray(value)) {
    for (const [i, item] of value.entries()) yield* manifestsIn(document, file, item, [...base, i]);
  }
  if (!isObject(value) || isToolConfig(value)) return;
  const lineOf = (path: FieldPath): number => document.lineOf([...base, ...path]);
  const items = itemsOf(value);
  if (items) return yield* manifestsIn(document, file, items, [...base, 'items']);

  const missing = ['apiVersion', 'kind'].filter((key) => typeof value[key] !== 'string' || !value[key]);
  if (missing.length) {
    const meant = missing.length === 1 ? isObject(value.metadata) || isObject(value.spec) : isHeadless(value);
    if (meant) yield { line: lineOf(missing), message: lacks(value, missing[missing.length - 1]) };
    return;
  }
  const manifest = new Manifest(value, { file, lineOf });
  const template = mayBeTemplate(document) ? templateField(manifest) : undefined;
  yield template ? { line: lineOf(template), message: unrendered(document.text), isTemplate: true } : manifest;
}

const mayBeTemplate = memoize((document: Document) => document.text.includes('{{'));

/** Whether it is a manifest in all but its `apiVersion` and `kind`. */
function isHeadless({ metadata, spec, ...rest }: JsonObject): boolean {
  return (
    isObject(metadata) && 'name' in metadata && isObject(spec) && Object.keys(rest).every((key) => key === 'status')
  );
}

function isToolConfig({ apiVersion, kind, spec }: JsonObject): boolean {
  if (typeof apiVersion !== 'string') return kind === 'Kustomization' || (kind === 'Component' && !spec);
  return TOOL_CONFIG.test(apiVersion) || (apiVersion === 'v1' && kind === 'Config');
}

/** The items of a `List`; or of a `ServiceList` and its like, where the API server leaves the kind off each item. */
function itemsOf({ apiVersion, kind, items }: JsonObject): unknown[] | undefined {
  if (kind === 'List' && (items ?? null) === null) return [];
  if (typeof kind !== 'string' || !kind.endsWith('List') || !Array.isArray(items)) return undefined;
  if (kind === 'List') return items;
  return items.map((item) => (isObject(item) ? { apiVersion, kind: kind.slice(0, -4), ...item } : item));
}

function lacks(value: JsonObject, key: string): string {
  const cause = `This manifest has no usable ${key}, so kubectl refuses it.`;
  if (Object.hasOwn(value, key)) return `${cause} Replace ${quote(value[key])} with the ${key} as text.`;
  const typo = nearest(key, Object.keys(value));
  return `${cause} ${typo ? `Rename ${quote(typo)} to ${key}.` : `Add ${key}, with no indent.`}`;
}
