import { realpathSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { isWithin } from '../../constructs/output/disk';
import { CURES } from '../../engine/cures';
import { remediesOf } from '../../engine/fix/remedies';
import { memoize } from '../../engine/model/collections';
import { EvenkeelError } from '../../engine/model/errors';
import { type JsonObject, Manifest } from '../../engine/model/manifest';
import { printable, withoutCiCommands } from '../../engine/model/text';
import { gitRootOf } from '../../engine/source/repository/tree';
import type { RunOptions } from '../../engine/validation/run';
import type { Config } from '../check/config';
import { FAIL_ON_FLAG, optionsOf, SETTINGS_FLAGS } from '../check/options';
import { Suppressor } from '../check/suppressions';
import { type Survey, survey } from '../check/survey';
import type { Command } from '../command';
import type { Io } from '../io';
import { withProgress } from '../progress';
import type { EditsOf } from '../report/edits';
import { exitCodeOf } from '../report/report';
import { inputErrorsText } from '../report/text';
import { uninspectedNotes } from '../report/uninspected';
import { encodedPatchOf } from './encoded-patch';
import { editsByFinding } from './finding-edits';
import { kustomizePatch } from './kustomize-patch';
import { applyHunks, type Hunk, patchOf } from './patch';
import { type Plan, planFixes } from './plan';
import type { SourceFile } from './source-file';
import { summaryOf } from './summary';
import { writeFiles } from './write';

/** Each cure is checked, so a run is long for far fewer objects than one of `check`. */
const MANY_OBJECTS = 100;

export const command: Command = {
  name: 'fix',
  summary: 'Cure what check finds, where the manifests settle the answer',
  usage:
    'evenkeel fix PATH... [--write] [flags]\n\nPrints a patch for git apply, or a Kustomize patch for rendered input. What it leaves goes to standard error.',
  example: 'evenkeel fix k8s --write\nhelm template . | evenkeel fix - > fix.yaml',
  flags: {
    write: { description: 'Edit the files, in place of printing their patch' },
    ...FAIL_ON_FLAG,
    ...SETTINGS_FLAGS,
  },
  async run(args, io) {
    const config = optionsOf(args, io);
    const write = args.boolean('write') === true;
    const [{ errors, texts, uninspected, manifests }, plan] = await withProgress(io, async (progress) => {
      const found = await survey(args.positionals, io, progress, config);
      if (found.input.manifests.length > MANY_OBJECTS) io.expectLongWork?.();
      progress?.update(`Solving ${found.input.manifests.length} objects`);
      return [found.input, planFixes(found, runOptionsOf(config), io.cwd)] as const;
    });
    const root = rootOf(plan, io.cwd);
    const patch = patchText(plan, write, root, io);
    if (write) writeFiles(plan.files);
    if (patch) io.stdout(patch);
    if (errors.length) io.stderr(inputErrorsText(errors, texts));
    io.stderr(summaryOf(plan, write, uninspectedNotes(uninspected)));
    if (!write && root !== realpathSync.native(io.cwd)) io.stderr(`Apply the patch from ${printable(root)}.\n`);
    const findings = plan.solutions.flatMap(({ left }) => [...left.keys()]);
    const report = { findings, errors, uninspected, isBlind: !manifests.length };
    return exitCodeOf(report, config.failOn, config.failOnUninspected);
  },
};

export function curesAny(rules: ReadonlySet<string>): boolean {
  return remediesOf(CURES).some((remedy) => remedy.rules.some((rule) => rules.has(rule)));
}

/** For the reports of `check`. This file is a bundle of its own, with its own classes, so it copies the manifests. */
export function editsFor({ input, clusters }: Survey, config: Config, cwd: string): EditsOf {
  const copyOf = memoize((manifest: Manifest) => new Manifest(manifest.get().value as JsonObject, manifest.origin));
  const copies = clusters.map((cluster) => ({ ...cluster, manifests: cluster.manifests.map(copyOf) }));
  return editsByFinding(planFixes({ input, clusters: copies }, runOptionsOf(config), cwd));
}

function runOptionsOf({ settings, suppressions }: Config): RunOptions {
  const suppressor = new Suppressor(suppressions);
  return { ...settings, suppresses: (rule, manifest) => suppressor.suppresses(rule, manifest) };
}

/** Where the patch's paths start. Git takes none that leads out of the working folder, so then it is the files' own. */
function rootOf({ files }: Plan, cwd: string): string {
  const paths = [...files.keys()].map(({ realPath }) => realPath);
  const holdsAll = (folder: string): boolean => paths.every((path) => isWithin(folder, path));
  let root = realpathSync.native(cwd);
  if (holdsAll(root)) return root;
  for (root = dirname(paths[0]); !holdsAll(root) && root !== dirname(root);) root = dirname(root);
  return root;
}

/** Kustomize patches come first, since `git apply` passes over what stands before a file's header. */
function patchText({ files, rendered }: Plan, write: boolean, root: string, io: Io): string {
  const text = [
    [...rendered].map(([source, changes]) => kustomizePatch(source, changes)).join('---\n'),
    ...(write ? [] : [...files].map(([file, hunks]) => filePatch(file, hunks, root, io))),
  ].join('');
  if (io.isTTY) return text.replace(/\r(?=\n)/g, '').replace(/[^\t\n]+/g, printable);
  if (withoutCiCommands(text) === text) return text;
  throw new EvenkeelError(
    'the Kustomize patch has a line that a CI runner would take for a command. Take its edits from check --format json.',
  );
}

/** Output is cleared of commands to a CI system, which would spoil a patch that shows one. Such a patch is encoded. */
function filePatch({ name, realPath, lines, bytes }: SourceFile, hunks: readonly Hunk[], root: string, io: Io): string {
  const pathFrom = (folder: string): string => relative(folder, realPath).split(sep).join('/');
  const plain = patchOf(pathFrom(root), lines, hunks);
  if (io.isTTY || withoutCiCommands(plain) === plain) return plain;
  io.stderr(
    `${printable(name)} has a line that a CI runner would take for a command, so its patch is in git's binary form.\n`,
  );
  return encodedPatchOf(pathFrom(gitRootOf(root) ?? root), bytes, Buffer.from(applyHunks(lines, hunks)));
}
