import { resolve } from 'node:path';
import { EvenkeelError } from '../../engine/model/errors';
import { CLOUDS, Kubernetes, parseKubernetesVersion } from '../../engine/model/settings';
import { quote } from '../../engine/model/text';
import type { Args, Flags } from '../command';
import type { Io } from '../io';
import { FAILING_LEVELS } from '../report/report';
import type { BaselineFile } from './baseline/file';
import { type Config, DEFAULT_BASELINE, DEFAULT_CONFIG, loadConfig } from './config';
import { excludesOf } from './tuning';

export const FAIL_ON_FLAG: Flags = {
  'fail-on': { choices: FAILING_LEVELS, description: 'The least severity that gives exit 1 (default: error)' },
  'fail-on-uninspected': { negatable: true, description: 'Exit 1 if a chart, overlay or release was not inspected' },
};

export const COMPLETE_FLAG: Flags = {
  complete: { description: 'The input is the whole cluster, so a reference to what it lacks is a fault' },
};

/** What the user can say about a cluster. */
export const SETTINGS_FLAGS: Flags = {
  platform: { value: 'NAME', choices: CLOUDS, description: 'What runs the load balancers (default: inferred)' },
  'kubernetes-version': { value: '1.N', description: `The cluster's version (default: 1.${Kubernetes.CURRENT})` },
  websockets: { negatable: true, description: 'All exposed apps use WebSockets, or none does (default: inferred)' },
  exclude: { value: 'GLOB', repeatable: true, description: 'Leave out these files and folders; may be repeated' },
  config: {
    value: 'FILE',
    description: `Options, targets and suppressions (default: ${DEFAULT_CONFIG}, if there is one)`,
  },
};

/** The configuration file's options, with the flags' on top. */
export function optionsOf(args: Args, io: Pick<Io, 'cwd'>): Config {
  const version = args.string('kubernetes-version');
  const kubernetes = version === undefined ? undefined : parseKubernetesVersion(version);
  if (version !== undefined && kubernetes === undefined) {
    throw new EvenkeelError(
      `--kubernetes-version takes a version such as 1.${Kubernetes.CURRENT}, not ${quote(version)}.`,
    );
  }
  const config = loadConfig(args.string('config'), io.cwd, {
    failOn: args.choice('fail-on', FAILING_LEVELS),
    failOnUninspected: args.boolean('fail-on-uninspected'),
    settings: {
      platform: args.choice('platform', CLOUDS),
      kubernetes,
      webSockets: args.boolean('websockets'),
      complete: args.boolean('complete'),
    },
  });
  return { ...config, excludes: [...config.excludes, ...excludesOf(args.string('exclude'), io.cwd)] };
}

export const BASELINE_FLAGS: Flags = {
  baseline: {
    value: 'FILE',
    description: `Findings that are known, and do not fail (default: ${DEFAULT_BASELINE}, if there is one)`,
  },
  'create-baseline': { description: "Write today's findings to the baseline" },
  'no-baseline': { description: 'Report the known findings too' },
};

/** The baseline that a call of `check` reads or writes, if any. */
export function baselineOf(args: Args, config: Config, cwd: string): BaselineFile | undefined {
  const [named, creates] = [args.string('baseline'), args.boolean('create-baseline')];
  if (creates && args.boolean('changed')) {
    throw new EvenkeelError('--create-baseline takes paths, not --changed files.');
  }
  if (args.boolean('no-baseline')) {
    if (named || creates) {
      throw new EvenkeelError('--no-baseline goes with no other flag about the baseline. Keep one.');
    }
    return undefined;
  }
  const name = named ?? (creates && !config.baseline ? DEFAULT_BASELINE : undefined);
  return name === undefined ? config.baseline : { name, path: resolve(cwd, name) };
}
