import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { EvenkeelError } from '../../engine/model/errors';
import { type Field, isObject, Manifest } from '../../engine/model/manifest';
import { CLOUDS, Kubernetes, parseKubernetesVersion, type Settings } from '../../engine/model/settings';
import { quote } from '../../engine/model/text';
import { decode } from '../../engine/source/decode';
import { documentsOf } from '../../engine/source/documents';
import { whyUnreadable } from '../../engine/source/files';
import { FAILING_LEVELS, type FailingLevel } from '../report/report';
import { allowKeys, booleanIn, choiceIn, listIn, reject, textIn } from './config-fields';
import type { Suppression } from './suppressions';
import { targetsIn } from './targets';
import { excludesIn, type PathTest, rulesIn, suppressionIn } from './tuning';
import type { BaselineFile } from './baseline/file';
import type { RunOptions } from '../../engine/validation/run';
import type { NamedTarget } from '../../engine/source/repository/target';

export const DEFAULT_CONFIG = '.evenkeel.yaml';
export const DEFAULT_BASELINE = '.evenkeel-baseline.json';
export const OPTION_KEYS = ['platform', 'kubernetesVersion', 'websockets', 'failOn'];

export interface Options {
  readonly settings: Settings;
  readonly failOn?: FailingLevel;
  readonly failOnUninspected?: boolean;
}

export interface Config extends Options {
  readonly settings: Settings & Pick<RunOptions, 'severities'>;
  readonly excludes: readonly PathTest[];
  /** Absent if none is named and the default one does not exist. */
  readonly baseline?: BaselineFile;
  readonly suppressions: readonly Suppression[];
  readonly targets: readonly NamedTarget[];
}

/** Reads the named file, or else the default one if it exists. What is `stated` wins over the file. */
export function loadConfig(named: string | undefined, cwd: string, stated: Options): Config {
  const file = named ?? DEFAULT_CONFIG;
  const root = named === undefined && !existsSync(resolve(cwd, file)) ? new Manifest({}).get() : readConfig(file, cwd);
  const folder = dirname(resolve(cwd, file));
  allowKeys(root, [...OPTION_KEYS, 'failOnUninspected', 'baseline', 'exclude', 'rules', 'suppress', 'targets']);
  const { severities, off } = rulesIn(root.get('rules'));
  const { settings, failOn } = optionsIn(root);
  const failOnUninspected = booleanIn(root.get('failOnUninspected'));
  return {
    failOn: stated.failOn ?? failOn,
    failOnUninspected: stated.failOnUninspected ?? failOnUninspected,
    settings: {
      platform: stated.settings.platform ?? settings.platform,
      kubernetes: stated.settings.kubernetes ?? settings.kubernetes,
      webSockets: stated.settings.webSockets ?? settings.webSockets,
      complete: stated.settings.complete,
      severities,
    },
    suppressions: [...off, ...listIn(root.get('suppress')).map(suppressionIn)],
    targets: targetsIn(root.get('targets'), folder),
    excludes: excludesIn(root.get('exclude'), folder),
    baseline: baselineIn(root.get('baseline'), folder, cwd),
  };
}

function baselineIn(field: Field, folder: string, cwd: string): BaselineFile | undefined {
  const name = textIn(field);
  if (name !== undefined) return { name, path: resolve(folder, name) };
  const path = resolve(cwd, DEFAULT_BASELINE);
  return existsSync(path) ? { name: DEFAULT_BASELINE, path } : undefined;
}

/** The options in a configuration file, or in the plugin's properties. */
export function optionsIn(root: Field): Options {
  const version = root.get('kubernetesVersion');
  const kubernetes = parseKubernetesVersion(version.string ?? '');
  if (version.exists && kubernetes === undefined) {
    // Unquoted, 1.30 is the number 1.3.
    reject(version, `takes a version in quotes, such as "1.${Kubernetes.CURRENT}", not ${quote(version.value)}.`);
  }
  const webSockets = booleanIn(root.get('websockets'));
  return {
    failOn: choiceIn(root.get('failOn'), FAILING_LEVELS),
    settings: { platform: choiceIn(root.get('platform'), CLOUDS), kubernetes, webSockets },
  };
}

function readConfig(file: string, cwd: string): Field {
  let bytes: Buffer;
  try {
    bytes = readFileSync(resolve(cwd, file));
  } catch (error) {
    throw new EvenkeelError(`${file}: ${whyUnreadable(error, resolve(cwd, file))}`);
  }
  const [document, second] = documentsOf(decode(bytes));
  if (!document) return new Manifest({}).get();
  const { fault, value, lineOf } = document;
  if (fault) throw new EvenkeelError(`${file}:${fault.line}: ${fault.message}`);
  if (second || !isObject(value)) {
    const line = (second ?? document).lineOf([]);
    throw new EvenkeelError(
      `${file}:${line}: the configuration must be one map, with keys such as platform and suppress.`,
    );
  }
  return new Manifest(value, { file, lineOf }).get();
}
