import { resolve } from 'node:path';
import { EvenkeelError } from '../../engine/model/errors';
import { type Field, isObject } from '../../engine/model/manifest';
import { Severity } from '../../engine/model/rule';
import { quote } from '../../engine/model/text';
import { REGISTRY } from '../../engine/registry';
import type { Place } from '../../engine/source/files';
import { rulesOf } from '../../engine/validation/rules';
import { notAChoice, suggestion } from '../command';
import { allowKeys, listIn, placeOfField, reject, textIn } from './config-fields';
import { pathTest } from './globs';
import type { Suppression } from './suppressions';

const LEVELS = new Map<unknown, Severity | 'off'>([
  ...Object.values(Severity).map((level) => [level, level] as const),
  ['warn', Severity.WARNING],
  ['off', 'off'],
  // Unquoted, YAML reads `off` as this.
  [false, 'off'],
]);

const NEGATED = 'starts with "!", but nothing can be included again. Exclude less.';

/** The `rules` of the configuration. A rule that is off is suppressed everywhere. */
export function rulesIn(map: Field): { severities: Map<string, Severity>; off: Suppression[] } {
  if (map.exists && !isObject(map.value)) reject(map, 'must be a map, with entries such as "single-replica: off".');
  const [severities, off] = [new Map<string, Severity>(), [] as Suppression[]];
  for (const rule of map.keys) {
    const entry = map.get(rule);
    requireRule(entry, rule);
    const level =
      LEVELS.get(entry.value) ?? reject(entry, notAChoice(entry.value, [...Object.values(Severity), 'off']));
    if (level === 'off') off.push({ rule });
    else severities.set(rule, level);
  }
  return { severities, off };
}

export function suppressionIn(entry: Field): Suppression {
  if (!isObject(entry.value)) reject(entry, 'must be a map with a rule and a reason.');
  const keys = ['rule', 'kind', 'name', 'namespace', 'reason'];
  allowKeys(entry, keys);
  const [rule, kind, name, namespace, reason] = keys.map((key) => textIn(entry.get(key)));
  if (!rule) reject(entry, 'has no rule. Add the id of one; evenkeel rules lists them.');
  requireRule(entry.get('rule'), rule);
  if (!reason) reject(entry, 'has no reason. Add one that tells the next reader why the finding is acceptable.');
  return { rule, kind, name, namespace, place: placeOfField(entry) };
}

function requireRule(at: Field, rule: string): void {
  const ids = rulesOf(REGISTRY).map(({ id }) => id);
  if (!ids.includes(rule)) {
    reject(at, `${quote(rule)} is not a rule of check.${suggestion(rule, ids)} See evenkeel rules.`);
  }
}

export type PathTest = (path: string) => boolean;

/** The `exclude` of the configuration, whose patterns start at its folder. */
export function excludesIn(list: Field, folder: string): PathTest[] {
  return listIn(list).map((item) => {
    const glob = textIn(item) ?? '';
    return glob.startsWith('!') ? reject(item, NEGATED) : pathTest(glob, folder);
  });
}

/** The values of `--exclude`, whose patterns start at the working folder. */
export function excludesOf(flag: string | undefined, cwd: string): PathTest[] {
  // As in ruff, one value may be a list; a comma in braces belongs to its pattern.
  return (flag?.split(/\n|,(?![^{]*\})/) ?? []).filter(Boolean).map((glob) => {
    if (glob.startsWith('!')) throw new EvenkeelError(`--exclude ${quote(glob)} ${NEGATED}`);
    return pathTest(glob, resolve(cwd));
  });
}

/** The process, for reading all but what is excluded. */
export function excluding<T extends Place>(io: T, tests: readonly PathTest[]): T {
  const excludes = (path: string): boolean => tests.some((test) => test(path));
  return tests.length ? Object.assign(Object.create(io) as T, { excludes }) : io;
}
