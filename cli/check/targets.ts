import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { EvenkeelError } from '../../engine/model/errors';
import { type Field, isObject } from '../../engine/model/manifest';
import { quote } from '../../engine/model/text';
import { whyUnreadable } from '../../engine/source/files';
import { KUSTOMIZATION_NAMES } from '../../engine/source/kustomize';
import type { NamedTarget } from '../../engine/source/repository/target';
import { repeats } from '../../engine/validation/objects/input';
import { allowKeys, listIn, placeOfField, reject, textIn } from './config-fields';

/** The `targets` of the configuration file that lies in the folder `base`. */
export function targetsIn(list: Field, base: string): NamedTarget[] {
  const entries = listIn(list).map((entry) => ({ entry, target: targetIn(entry, base) }));
  for (const [{ entry, target }] of repeats(entries, (each) => each.target.name)) {
    reject(entry, `is a second target called ${quote(target.name)}. Give each its own name.`);
  }
  return entries.map(({ target }) => target);
}

/** Refuses a target whose files are not on disk, since a slip in a path would leave it unchecked. */
export function requireTargets(targets: readonly NamedTarget[]): void {
  for (const { path, values, place } of targets) {
    const lost = [path, ...values].find((each) => !existsSync(each));
    if (lost) throw new EvenkeelError(`${place}: ${lost}: ${whyUnreadable({ code: 'ENOENT' }, lost)}`);
    if (!['Chart.yaml', ...KUSTOMIZATION_NAMES].some((name) => existsSync(join(path, name)))) {
      throw new EvenkeelError(`${place}: ${path} has no Chart.yaml and no kustomization. Give a folder that has one.`);
    }
  }
}

function targetIn(entry: Field, base: string): NamedTarget {
  if (!isObject(entry.value)) reject(entry, 'must be a map with a path, such as "- path: charts/web".');
  allowKeys(entry, ['path', 'values', 'release', 'namespace', 'name']);
  const path = pathIn(entry.get('path'));
  const values = listIn(entry.get('values')).map(pathIn);
  return {
    name: textIn(entry.get('name')) ?? (values.length ? `${path} with ${values.join(', ')}` : path),
    path: resolve(base, path),
    values: values.map((file) => resolve(base, file)),
    release: nameIn(entry.get('release')),
    namespace: nameIn(entry.get('namespace')),
    place: placeOfField(entry),
    base,
  };
}

function pathIn(field: Field): string {
  const path = textIn(field) ?? reject(field, 'is missing. Give the folder of a chart or of a kustomization.');
  if (path.includes('://')) reject(field, 'is a URL, and nothing is downloaded. Fetch it first, and give its path.');
  return path;
}

function nameIn(field: Field): string | undefined {
  const name = textIn(field);
  if (name !== undefined && !/^[a-z\d](?:[a-z\d.-]*[a-z\d])?$/.test(name)) {
    reject(field, `takes lower-case letters, digits and dashes, not ${quote(name)}.`);
  }
  return name;
}
