import { basename, dirname, join, relative, sep } from 'node:path';
import { unique } from '../../model/collections';
import { EvenkeelError } from '../../model/errors';
import { nameOf } from '../clusters';
import { isKustomization } from '../kustomize';
import { CHART_FILE, chartIn } from './chart';
import { type Kustomization, kustomizationIn, Kustomizations } from './kustomization';
import type { Request } from './request';
import { type NamedTarget, Unrenderable } from './target';
import type { Tree } from './tree';

/** A chart or overlay to render. An overlay has layers: its kustomization, then all that it builds on. */
export interface Planned extends Partial<NamedTarget> {
  readonly name: string;
  readonly path: string;
  readonly layers?: readonly Kustomization[];
}

export interface Plan {
  readonly targets: readonly Planned[];
  /** Every kustomization that was met or is built on. */
  readonly kustomizations: readonly Kustomization[];
  /** Whether a file is part of a chart, and so no manifest. */
  inChart(file: string): boolean;
}

/** What Helm reads in a chart, and where charts keep more values. Other folders may hold plain manifests. */
const CHART_PART = /^(?:(?:templates|charts|crds|ci|files)\/|[^/]*$)|values[^/]*(?:\/|$)/;

/** Finds the targets among the files of a call: each chart that is no subchart, and each kustomization that is no base. */
export function planOf(files: readonly string[], tree: Tree, request: Request): Plan {
  const charts = new Set(files.filter((file) => basename(file) === CHART_FILE).map((file) => dirname(file)));
  const inChart = (file: string): boolean => {
    for (let folder = dirname(file); dirname(folder) !== folder; folder = dirname(folder)) {
      const part = charts.has(folder) ? relative(folder, file).split(sep).join('/') : undefined;
      if (part && CHART_PART.test(part) && (part.includes('/') || /values|^Chart|^requirements/.test(part))) {
        return true;
      }
    }
    return false;
  };
  const all = new Kustomizations(tree);
  const met = unique(files.filter((file) => isKustomization(file) && !inChart(file)).map((file) => dirname(file)));
  const named = request.targets.flatMap((target) => planNamed(target, tree, all));
  const taken = new Set(named.map(({ path }) => path));
  const kustomizations = unique([
    ...met.flatMap((folder) => all.layersOf(folder)),
    ...named.flatMap(({ layers = [] }) => layers),
  ]);
  const bases = new Set(kustomizations.flatMap((each) => each.bases));
  const overlays = met.filter((folder) => !bases.has(folder) || request.standalone?.has(nameOf(folder, request.root)));
  const reached = new Set(overlays.flatMap((folder) => all.layersOf(folder)));
  // Kustomizations that build on each other in a circle are all bases.
  const circular = met.filter(
    (folder) => !reached.has(all.at(folder)) && !named.some(({ layers }) => layers?.includes(all.at(folder))),
  );
  const isSubchart = (folder: string): boolean =>
    basename(dirname(folder)) === 'charts' && charts.has(dirname(dirname(folder)));
  const found: Planned[] = [
    ...[...charts]
      .filter((path) => !isSubchart(path) && !isLibrary(path, tree))
      .map((path) => ({ name: nameOf(path, request.root), path })),
    ...[...overlays, ...circular.slice(0, 1)].map((path) => ({
      name: nameOf(path, request.root) + (charts.has(path) ? ' (overlay)' : ''),
      path,
      layers: all.layersOf(path),
    })),
  ];
  const names = new Set(named.map(({ name }) => name));
  const others = found
    .filter(({ path }) => !taken.has(path))
    .map((each) => (names.has(each.name) ? { ...each, name: `./${each.name}` } : each));
  return { targets: [...named, ...others], kustomizations, inChart };
}

function isLibrary(folder: string, tree: Tree): boolean {
  try {
    return chartIn(folder, tree)?.type === 'library';
  } catch (error) {
    if (error instanceof Unrenderable) return false;
    throw error;
  }
}

function planNamed(target: NamedTarget, tree: Tree, all: Kustomizations): Planned[] {
  const { path, values, release, namespace, place } = target;
  if (tree.typeOf(join(path, CHART_FILE))) return [target];
  if (!kustomizationIn(path, tree)) return [];
  if (values.length || release || namespace) {
    throw new EvenkeelError(`${place}: values, release and namespace are for a chart. Set them in the kustomization.`);
  }
  return [{ ...target, layers: all.layersOf(path) }];
}
