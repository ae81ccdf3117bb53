import { dirname, relative, resolve, sep } from 'node:path';
import { compareText, groupBy } from '../model/collections';
import type { Manifest } from '../model/manifest';
import type { Input } from './read';
import type { Target } from './repository/target';

/** The manifests that are applied together. */
export interface NamedCluster {
  /** Its folder relative to the root, with `/`; `.` for the root itself. */
  readonly name: string;
  readonly manifests: readonly Manifest[];
  /** Set for a chart or an overlay. */
  readonly target?: Target;
}

interface Folder {
  readonly name: string;
  readonly manifests: readonly Manifest[];
}

type Tree = Pick<Input, 'manifests' | 'kustomizations' | 'targets'>;

/**
 * Divides the input, so that one name in two clusters is no duplicate while objects in two folders still join. To compare
 * two versions of a tree, pass the `clusterRoots` of both.
 *
 * @param root the folder that names are relative to, spelled as the files' paths are
 */
export function splitClusters(input: Tree, root: string, roots = clusterRoots(input, root)): NamedCluster[] {
  const targets = input.targets.filter(({ manifests, gaps }) => manifests.length || gaps.length);
  const taken = new Set(targets.map(({ name }) => name));
  const loose = [...byNearestRoot(foldersOf(input, root), roots)].map(([name, folders]) => ({
    name: taken.has(name) ? `${name} (other files)` : name,
    manifests: folders.flatMap((folder) => folder.manifests),
  }));
  const rendered = targets.map((target) => ({ name: target.name, manifests: target.manifests, target }));
  return [...loose, ...rendered].sort((a, b) => compareText(a.name, b.name));
}

/** The folders at which a cluster starts: each with a kustomization or a chart, and those that repeat a neighbour's objects. */
export function clusterRoots(input: Tree, root: string): Set<string> {
  const roots = new Set(
    [...input.kustomizations, ...input.targets.map(({ folder }) => folder)].map((folder) => nameOf(folder, root)),
  );
  for (const [name, folders] of byNearestRoot(foldersOf(input, root), roots)) {
    if (!roots.has(name)) divide(folders, 0, roots);
  }
  return roots;
}

function divide(folders: readonly Folder[], depth: number, roots: Set<string>): void {
  if (folders.length < 2) return;
  const parts = groupBy(folders, ({ name }) => name.split('/', depth + 1).join('/'));
  const repeats = sharesAnObject([...parts.values()]);
  for (const [name, part] of parts) {
    if (repeats) roots.add(name);
    divide(part, depth + 1, roots);
  }
}

function sharesAnObject(parts: readonly (readonly Folder[])[]): boolean {
  if (parts.length < 2) return false;
  const holders = new Map<string, readonly Folder[]>();
  for (const part of parts) {
    for (const { group, kind, namespace, name } of part.flatMap((folder) => folder.manifests)) {
      const key = `${group}/${kind}/${namespace}/${name}`;
      if (name && (holders.get(key) ?? part) !== part) return true;
      holders.set(key, part);
    }
  }
  return false;
}

function foldersOf({ manifests, targets }: Tree, root: string): Folder[] {
  const ofTargets = new Set(targets.flatMap((target) => target.manifests));
  const loose = manifests.filter((manifest) => !ofTargets.has(manifest));
  const byFolder = groupBy(loose, (manifest) => dirname(manifest.origin.file ?? ''));
  return [...byFolder].map(([folder, found]) => ({ name: nameOf(folder, root), manifests: found }));
}

function byNearestRoot(folders: readonly Folder[], roots: ReadonlySet<string>): Map<string, Folder[]> {
  return groupBy(folders, ({ name }) => {
    while (!roots.has(name) && name !== dirname(name)) name = dirname(name);
    return name;
  });
}

/** What a cluster that starts at a folder is called. */
export function nameOf(folder: string, root: string): string {
  return relative(resolve(root), resolve(folder)).split(sep).join('/') || '.';
}
