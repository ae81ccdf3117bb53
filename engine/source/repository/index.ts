import { basename, dirname } from 'node:path';
import { remember } from '../../model/collections';
import { isKustomization } from '../kustomize';
import { type Input, type Progress, readSources, type SourceFile, STDIN } from '../read';
import { uninspectedReleases } from './releases';
import type * as Rendering from './render';
import type { Request } from './request';
import type { Uninspected } from './target';
import { testDataFinder } from './test-data';
import { isWithin, type Tree } from './tree';

/** Reads files as their repository means them: charts and overlays are rendered, and test data is left out. */
export async function readRepository(
  all: readonly SourceFile[],
  tree: Tree,
  request: Request,
  progress?: Progress,
): Promise<Input> {
  const given = new Set(request.paths);
  const isGiven = (file: string): boolean => file === STDIN || given.has(tree.locate(file));
  const inTestData = testDataFinder(given, tree);
  const isTestFolder = remember((folder) => inTestData(tree.locate(folder)));
  const files = all.filter(({ path }) => !isTestFolder(dirname(path)) || isGiven(path));
  const targets = request.targets.filter(({ path, values }) =>
    [path, ...values].some((each) => request.paths.some((asked) => isWithin(asked, each))),
  );
  const mayRender =
    targets.length || files.some(({ path }) => isKustomization(path) || basename(path) === 'Chart.yaml');
  const input = mayRender
    ? // eslint-disable-next-line @typescript-eslint/no-require-imports -- plain manifests must not wait for what renders
      await (require('./render') as typeof Rendering).readTargets(files, tree, { ...request, targets }, progress)
    : readSources(files, progress);
  const result = withoutTemplates(input, isGiven);
  result.uninspected.push(...uninspectedReleases(result, targets, (shown) => tree.locate(shown)));
  result.testFiles = all.length - files.length;
  result.skipped += result.testFiles;
  if (result.testFiles && !result.manifests.length && !result.uninspected.length) {
    const kept = new Set(files);
    for (const { path } of all.filter((file) => !kept.has(file))) {
      result.uninspected.push(uninspected('file', path, 'it is test data, which is read only if you give its folder'));
    }
  }
  return result;
}

function uninspected(kind: Uninspected['kind'], file: string, reason: string): Uninspected {
  return { kind, name: file, file, reason, partly: false };
}

/** A template that is met in a folder is no error. One that the user gave by name is. */
function withoutTemplates(input: Input, isGiven: (file: string) => boolean): Input {
  const met = new Set([...input.templates].filter((file) => !isGiven(file)));
  if (!met.size) return input;
  const ofManifests = [...met].filter((file) => /^\s*(?:kind|apiVersion):/m.test(input.texts.get(file) ?? ''));
  return {
    ...input,
    errors: input.errors.filter(({ file }) => !met.has(file)),
    manifests: input.manifests.filter(({ origin }) => origin.rendered ?? !met.has(origin.file ?? '')),
    files: input.files - met.size,
    skipped: input.skipped + met.size,
    uninspected: [
      ...input.uninspected,
      ...ofManifests.map((file) => uninspected('template', file, 'render it, and pipe the result to evenkeel check -')),
    ],
  };
}
