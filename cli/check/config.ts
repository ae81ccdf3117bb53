import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { EvenkeelError } from '../../engine/model/errors';
import { type Field, isObject, Manifest } from '../../engine/model/manifest';
import { CLOUDS, Kubernetes, parseKubernetesVersion, type Settings } from '../../engine/model/settings';
import { quote } from '../../engine/model/text';
import { rulesOf } from '../../engine/validation/rules';
import { suggestion } from '../command';
import { decode } from '../../engine/source/decode';
import { documentsOf } from '../../engine/source/documents';
import { whyUnreadable } from '../../engine/source/files';
import { FAILING_LEVELS, type FailingLevel } from '../report/report';
import { allowKeys, booleanIn, choiceIn, listIn, placeOfField, reject, textIn } from './config-fields';
import type { Suppression } from './suppressions';
import { targetsIn } from './targets';
import type { NamedTarget } from '../../engine/source/repository/target';
import { REGISTRY } from '../../engine/registry';

export const DEFAULT_CONFIG = '.evenkeel.yaml';
export const OPTION_KEYS = ['platform', 'kubernetesVersion', 'websockets', 'failOn'];

export interface Options {
  readonly settings: Settings;
  readonly failOn?: FailingLevel;
  readonly failOnUninspected?: boolean;
}

export interface Config extends Options {
  readonly suppressions: readonly Suppression[];
  readonly targets: readonly NamedTarget[];
}

/** Reads the named file, or else the default one if it exists. What is `stated` wins over the file. */
export function loadConfig(named: string | undefined, cwd: string, stated: Options): Config {
  const file = named ?? DEFAULT_CONFIG;
  if (named === undefined && !existsSync(resolve(cwd, file))) return { ...stated, suppressions: [], targets: [] };
  const root = readConfig(file, cwd);
  allowKeys(root, [...OPTION_KEYS, 'failOnUninspected', 'suppress', 'targets']);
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
    },
    suppressions: listIn(root.get('suppress')).map(suppressionIn),
    targets: targetsIn(root.get('targets'), dirname(resolve(cwd, file))),
  };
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

function suppressionIn(entry: Field): Suppression {
  if (!isObject(entry.value)) reject(entry, 'must be a map with a rule and a reason.');
  const keys = ['rule', 'kind', 'name', 'namespace', 'reason'];
  allowKeys(entry, keys);
  const [rule, kind, name, namespace, reason] = keys.map((key) => textIn(entry.get(key)));
  if (!rule) reject(entry, 'has no rule. Add the id of one; evenkeel rules lists them.');
  const ids = rulesOf(REGISTRY).map(({ id }) => id);
  if (!ids.includes(rule)) {
    reject(entry.get('rule'), `${quote(rule)} is not a rule of check.${suggestion(rule, ids)} See evenkeel rules.`);
  }
  if (!reason) reject(entry, 'has no reason. Add one that tells the next reader why the finding is acceptable.');
  return { rule, kind, name, namespace, place: placeOfField(entry) };
}
