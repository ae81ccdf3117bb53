import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { groupBy, memoize, unique } from '../../model/collections';
import { EvenkeelError } from '../../model/errors';
import type { Manifest } from '../../model/manifest';
import { Kubernetes } from '../../model/settings';
import { type Input, type Progress, readSources, type SourceFile } from '../read';
import { CHART_FILE, renderChart } from './chart';
import type { Rendering, Workshop } from './output';
import { renderOverlay } from './overlay';
import { type Plan, type Planned, planOf } from './plan';
import type { Renderer, Request } from './request';
import { type Target, type Uninspected, Unrenderable } from './target';
import { Tools } from './tools';
import { isWithin, type Tree } from './tree';

const toolsOf = memoize(({ env }: Renderer) => new Tools(env));

/** Reads files among which are charts or kustomizations. Each of those becomes a target, and the rest stay loose. */
export async function readTargets(
  files: readonly SourceFile[],
  tree: Tree,
  request: Request,
  progress?: Progress,
): Promise<Input> {
  const byPath = new Map(files.map((file) => [tree.locate(file.path), file]));
  const plan = planOf([...byPath.keys()], tree, request);
  const listed = new Set(plan.kustomizations.flatMap(({ resources }) => resources));
  const parts = new Set([
    ...plan.kustomizations.flatMap(({ fragments }) => fragments),
    ...request.targets.flatMap(({ values }) => values),
  ]);
  const own = [...byPath].filter(([path]) => listed.has(path) || !(parts.has(path) || plan.inChart(path)));
  const elsewhere = [...listed].filter((path) => !byPath.has(path)).flatMap((path) => readable(path, tree));
  const input = readSources([...own.map(([, file]) => file), ...elsewhere], progress);
  const byFile = groupBy(input.manifests, ({ origin }) => tree.locate(origin.file ?? ''));

  const { renderer } = request;
  const shop = {
    tree,
    texts: input.texts,
    tools: toolsOf(renderer),
    kubernetes: renderer.kubernetes ?? Kubernetes.CURRENT,
  };
  const targets = await inParallel(plan.targets, (planned) => {
    progress?.update(`Rendering ${planned.name}`);
    return render(planned, (file) => byFile.get(file) ?? [], shop);
  });

  const unlisted = unlistedFiles(
    plan,
    [...byFile.keys()].filter((path) => !listed.has(path) && !request.paths.includes(path)),
  );
  const loose = [...byFile].flatMap(([path, found]) => (listed.has(path) || unlisted.has(path) ? [] : found));
  const manifests = unique([...loose, ...targets.flatMap((target) => target.manifests)]);
  const used = new Set([...manifests.map(({ origin }) => origin.file), ...input.errors.map(({ file }) => file)]);
  const uninspected = [
    ...targets.flatMap((target, i) => gapOf(target, plan.targets[i], tree)),
    ...[...unlisted].map((path): Uninspected => {
      const file = tree.show(path);
      return { kind: 'file', name: file, file, reason: 'the kustomization beside it does not list it', partly: false };
    }),
  ];
  const skipped = files.filter(({ path }) => !used.has(path)).length;
  return { ...input, manifests, targets, uninspected, files: used.size, skipped };
}

function readable(path: string, tree: Tree): SourceFile[] {
  try {
    return tree.read([path]).map((bytes) => ({ path: tree.show(path), bytes }));
  } catch (error) {
    throw error instanceof Unrenderable ? new EvenkeelError(`${error.message}, and a kustomization lists it.`) : error;
  }
}

async function render(
  planned: Planned,
  sources: (file: string) => readonly Manifest[],
  shop: Workshop,
): Promise<Target> {
  const { name, path, layers } = planned;
  let rendering: Rendering;
  try {
    if (layers?.[0].isComponent) throw new Unrenderable('it is a component that no overlay here uses');
    rendering = await (layers ? renderOverlay(name, layers, sources, shop) : renderChart(planned, shop));
  } catch (error) {
    if (!(error instanceof Unrenderable)) throw error;
    rendering = { manifests: [], gaps: [error.message] };
  }
  const isFolder =
    layers?.length === 1 && layers[0].onlyLists && layers[0].resources.every((file) => isWithin(path, file));
  return { name, folder: shop.tree.show(path), isFolder, ...rendering };
}

function gapOf({ name, folder, manifests, gaps }: Target, { path, layers, place }: Planned, tree: Tree): Uninspected[] {
  if (!gaps.length) return [];
  const file = tree.show(layers?.[0].file ?? join(path, CHART_FILE));
  const reason = unique(gaps).join('; ');
  return [
    { kind: layers ? 'overlay' : 'chart', name: place ? name : folder, file, reason, partly: manifests.length > 0 },
  ];
}

/** Files that lie beside a kustomization that would change them, or among its patches. Alone, they would mislead. */
function unlistedFiles({ kustomizations }: Plan, files: readonly string[]): Set<string> {
  const changing = kustomizations.filter(({ onlyLists, refusal }) => !onlyLists || refusal);
  const folders = new Set(changing.flatMap(({ folder }) => [folder, join(folder, 'patches')]));
  return new Set(files.filter((file) => folders.has(dirname(file))));
}

async function inParallel<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [i, item] of queue) results[i] = await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), 8) }, worker));
  return results;
}
