import { join, parse, resolve } from 'node:path';
import { groupBy, unique } from '../../model/collections';
import { isObject, type JsonObject, Manifest } from '../../model/manifest';
import { decode } from '../decode';
import { documentsOf } from '../documents';
import type { Kustomization } from './kustomization';
import { objectsIn, type Rendering, type Workshop } from './output';
import { lineInSource, nearestSource, patchFinder } from './patches';
import { Unrenderable } from './target';
import { COPY } from './tools';

const ORIGIN = 'config.kubernetes.io/origin';

/**
 * The objects of an overlay.
 *
 * @param layers the overlay's kustomization, then all that it builds on
 * @param sources the manifests in each resource file
 */
export async function renderOverlay(
  name: string,
  layers: readonly Kustomization[],
  sources: (file: string) => readonly Manifest[],
  shop: Workshop,
): Promise<Rendering> {
  const refusal = layers.find((layer) => layer.refusal)?.refusal;
  if (refusal) throw new Unrenderable(refusal);
  const gaps = unique(layers.flatMap((layer) => layer.gaps));
  const resources = unique(layers.flatMap((layer) => layer.resources));
  if (gaps.length && !resources.length) throw new Unrenderable(gaps[0]);
  if (layers.every((layer) => layer.onlyLists)) return { manifests: resources.flatMap(sources), gaps };

  const output = await build(layers, gaps, shop);
  const place = placer(name, layers, sources, shop);
  return { manifests: objectsIn(output, gaps).map(({ json }) => place(json)), gaps };
}

/** The copy keeps each file's whole path, so that every relative path means in it what it means outside. */
const inCopy = (path: string): string => join(COPY, path.slice(parse(path).root.length));

async function build(
  layers: readonly Kustomization[],
  gaps: readonly string[],
  { tree, tools }: Workshop,
): Promise<Buffer> {
  const paths = unique(layers.flatMap((layer) => [...layer.resources, ...layer.fragments]));
  const files = new Map<string, Uint8Array | string>(tree.read(paths).map((bytes, i) => [inCopy(paths[i]), bytes]));
  for (const layer of layers) for (const [path, text] of layer.rewritten) files.set(inCopy(path), text);
  // Flux, and often Argo CD, let a kustomization read files beside its folder. Each path has been held to the repository.
  const args = [`./${inCopy(layers[0].folder)}`, '--load-restrictor', 'LoadRestrictionsNone'];
  return tools.run({ programs: { kustomize: ['build', ...args], kubectl: ['kustomize', ...args] }, files, gaps });
}

/** Returns a function that gives a rendered object the place of its source. */
function placer(
  target: string,
  layers: readonly Kustomization[],
  sources: (file: string) => readonly Manifest[],
  shop: Workshop,
): (json: JsonObject) => Manifest {
  const { tree } = shop;
  const [{ folder, file: top }] = layers;
  const patchAt = patchFinder(layers, shop);
  const kindsIn = new Map<string, Map<string, Manifest[]>>();
  return (json) => {
    const file = resolve(folder, takeOrigin(json) ?? top);
    const kinds = kindsIn.get(file) ?? groupBy(sources(file), ({ kind }) => kind);
    kindsIn.set(file, kinds);
    const source = (): Manifest | undefined => nearestSource(kinds.get(manifest.kind) ?? [], manifest);
    const manifest: Manifest = new Manifest(json, {
      file: tree.show(file),
      lineOf: (path) => lineInSource(manifest, path, source()),
      rendered: {
        tool: 'kustomize',
        target,
        folder: tree.show(folder),
        patchAt: (path) => patchAt(manifest, path, source()),
      },
    });
    return manifest;
  };
}

/** Removes the annotation in which Kustomize names an object's file, and returns that file. */
function takeOrigin({ metadata }: JsonObject): string | undefined {
  if (!isObject(metadata) || !isObject(metadata.annotations)) return undefined;
  const [origin] = documentsOf(decode(Buffer.from(String(metadata.annotations[ORIGIN] ?? ''))));
  Reflect.deleteProperty(metadata.annotations, ORIGIN);
  if (!Object.keys(metadata.annotations).length) delete metadata.annotations;
  const file = isObject(origin?.value) ? (origin.value.path ?? origin.value.configuredIn) : undefined;
  return typeof file === 'string' ? file : undefined;
}
