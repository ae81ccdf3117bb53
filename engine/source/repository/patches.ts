import { resolve } from 'node:path';
import { groupBy } from '../../model/collections';
import { type Field, type FieldPath, isObject, Manifest } from '../../model/manifest';
import { decode } from '../decode';
import { documentsOf } from '../documents';
import type { Kustomization } from './kustomization';
import type { Workshop } from './output';

/** The keys by which Kubernetes tells the items of a list apart. */
const ITEM_KEYS = ['mountPath', 'containerPort', 'port', 'name'];

/** The manifest that an object was rendered from. Its name may have gained a prefix and a suffix. */
export function nearestSource(sources: readonly Manifest[], rendered: Manifest): Manifest | undefined {
  const score = ({ name, namespace }: Manifest): number =>
    rendered.name.includes(name) ? 2 * name.length + Number(namespace === rendered.namespace) : 0;
  return sources.reduce<Manifest | undefined>(
    (best, each) => (best && score(best) >= score(each) ? best : each),
    undefined,
  );
}

/** The same field in a source or a patch, where the items of a list may stand in another order, or as far as it goes. */
function counterpart(rendered: Manifest, path: FieldPath, source: Manifest): Field {
  let [from, to] = [rendered.get(), source.get()];
  for (const step of path) {
    const item = (from = from.get(step));
    const key = typeof step === 'number' ? ITEM_KEYS.find((each) => item.get(each).exists) : undefined;
    const next = key ? to.items.find((each) => each.get(key).value === item.get(key).value) : to.get(step);
    if (!next?.exists) break;
    to = next;
  }
  return to;
}

export function lineInSource(rendered: Manifest, path: FieldPath, source?: Manifest): number {
  return source?.origin.lineOf?.(counterpart(rendered, path, source).path) ?? 1;
}

/** The values at or below a field that the source does not have. */
function changesIn(field: Field, source: Manifest): FieldPath[] {
  const { manifest, path, text } = field;
  if (text !== undefined) return counterpart(manifest, path, source).text === text ? [] : [path];
  return [...field.items, ...field.keys.map((key) => field.get(key))].flatMap((child) => changesIn(child, source));
}

type Place = { file: string; line: number };

/** Returns a function that finds the patch which gave a field a value that its source does not have. */
export function patchFinder(
  layers: readonly Kustomization[],
  shop: Workshop,
): (rendered: Manifest, path: FieldPath, source?: Manifest) => Place | undefined {
  let byKind: Map<string, Patch[]> | undefined;
  const patchOf = (rendered: Manifest, path: FieldPath, source?: Manifest): Place | undefined => {
    const { value, text } = rendered.get(...path);
    if (value === undefined) return undefined;
    const agrees = (field: Field): boolean => field.path.length === path.length && field.text === text;
    if (source && agrees(counterpart(rendered, path, source))) return undefined;
    byKind ??= groupBy(
      layers.flatMap((layer) => patchesOf(layer, shop)),
      ({ kind }) => kind,
    );
    for (const patch of [...(byKind.get(rendered.kind) ?? []), ...(byKind.get('') ?? [])]) {
      if (!rendered.name.includes(patch.name)) continue;
      const set = patch.merged ? counterpart(rendered, path, patch.merged) : operationOn(patch.operations, path, text);
      if (set && (!patch.merged || agrees(set))) {
        return { file: patch.file, line: patch.lineOf(set.path.slice(patch.merged ? 0 : 1)) };
      }
    }
    return undefined;
  };
  return (rendered, path, source) => {
    // A finding on a small part, such as a backend, may be due to one value in it.
    const isSmall = path.length > 2 && path.at(-2) !== 'containers';
    const below = source && isSmall ? changesIn(rendered.get(...path), source) : [];
    return [path, ...below].map((each) => patchOf(rendered, each, source)).find(Boolean);
  };
}

/** The JSON patch operation that sets a field, or something above it. */
function operationOn(operations: readonly Field[], path: FieldPath, text?: string): Field | undefined {
  const isOn = (operation: Field): boolean => {
    const steps = operation.get('path').string?.split('/').slice(1) ?? [];
    const matches = (step: string, i: number): boolean =>
      step === '-' || step.replaceAll('~1', '/').replaceAll('~0', '~') === String(path[i]);
    const value = operation.get('value', ...path.slice(steps.length));
    return (
      steps.length > 0 && steps.length <= path.length && steps.every(matches) && value.exists && value.text === text
    );
  };
  return operations.find(isOn)?.get('value');
}

interface Patch {
  readonly file: string;
  /** Empty if it is for any. */
  readonly kind: string;
  readonly name: string;
  readonly merged?: Manifest;
  readonly operations: readonly Field[];
  lineOf(path: FieldPath): number;
}

/** The patches of a kustomization, in files or written in it; the last first, since that one wins. */
function patchesOf({ file, folder, fragments }: Kustomization, { tree, texts }: Workshop): Patch[] {
  const textOf = (path: string): string => {
    const shown = tree.show(path);
    if (!texts.has(shown)) texts.set(shown, decode(tree.read([path])[0]));
    return texts.get(shown) ?? '';
  };
  const [own] = documentsOf(textOf(file));
  if (!isObject(own?.value)) return [];
  const root = new Manifest(own.value).get();
  const files = new Set(fragments);
  const entries = ['patchesStrategicMerge', 'patches', 'patchesJson6902'].flatMap((key) => root.get(key).items);
  return entries.reverse().flatMap((entry) => {
    const field = [entry.get('path'), entry.get('patch')].find(({ exists }) => exists) ?? entry;
    const path = resolve(folder, field.string ?? '');
    const [from, text, offset] = files.has(path)
      ? [path, textOf(path), 0]
      : [file, field.string ?? '', own.lineOf(field.path)];
    const target = entry.get('target');
    return [...documentsOf(text)].map(({ value, lineOf }) => {
      const merged = isObject(value) ? new Manifest(value) : undefined;
      const name = target.exists ? (target.get('name').string ?? '') : (merged?.name ?? '');
      return {
        file: tree.show(from),
        kind: target.get('kind').string ?? merged?.kind ?? '',
        // A target's name may be a pattern.
        name: /^[\w-]*/.exec(name)?.[0] ?? '',
        merged,
        operations: new Manifest({ value }).get('value').items,
        lineOf: (at: FieldPath) => lineOf(at) + (offset && !text.includes('\n') ? offset - 1 : offset),
      };
    });
  });
}
