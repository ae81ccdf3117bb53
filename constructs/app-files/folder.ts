import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { compareText } from '../../engine/model/collections';
import { refuse } from '../../engine/model/errors';
import { isObject } from '../../engine/model/manifest';
import { isDnsLabel } from '../../engine/model/names';
import { quote } from '../../engine/model/text';
import { decode } from '../../engine/source/decode';
import { documentsOf } from '../../engine/source/documents';
import type { Source } from '../output/scopes';
import type { Faults } from './faults';

/** One `NAMESPACE/NAME.yaml`. If it could not be read, it has no `value`, and its fault has been noted. */
export interface AppFile extends Source {
  readonly namespace: string;
  readonly name: string;
}

const YAML = /\.ya?ml$/i;
const MOST_BYTES = 2 ** 20;
const LABEL = 'up to 63 lower-case letters, digits and inner hyphens';

/** The app files in a folder, sorted. What is hidden or is no YAML is passed over, and no link is followed. */
export function readFolder(folder: string, faults: Faults): AppFile[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    refuse('folder', `there is no folder ${quote(folder)} in ${process.cwd()}. Make it, or correct the path.`);
  }
  const files = new Map<string, AppFile>();
  for (const parts of yamlFilesIn(folder, [], faults)) {
    const [file, namespace, name] = [join(folder, ...parts), parts[0], parts.at(1)?.replace(YAML, '') ?? ''];
    const twin = files.get(`${namespace}/${name}`);
    const fault = faultOfPlace(folder, parts, name) ?? (twin && `${twin.file} is this app already. Remove one.`);
    if (fault) faults.add(file, 1, fault);
    else files.set(`${namespace}/${name}`, { file, namespace, name, lineOf: () => 1, ...contentOf(file, faults) });
  }
  return [...files.values()];
}

function yamlFilesIn(folder: string, above: readonly string[], faults: Faults): string[][] {
  const here = join(folder, ...above);
  const entries: Dirent[] = onDisk(here, faults, () => readdirSync(here, { withFileTypes: true })) ?? [];
  return entries
    .filter(({ name }) => !name.startsWith('.'))
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap((entry) => {
      const parts = [...above, entry.name];
      if (entry.isDirectory()) return yamlFilesIn(folder, parts, faults);
      if (entry.isFile()) return YAML.test(entry.name) ? [parts] : [];
      const what = entry.isSymbolicLink() ? 'a link, which could lead out of its namespace' : 'no ordinary file';
      faults.add(join(folder, ...parts), 1, `it is ${what}. Put the file or the folder itself here.`);
      return [];
    });
}

function faultOfPlace(folder: string, parts: readonly string[], name: string): string | undefined {
  if (parts.length !== 2) return `an app's file is ${join(folder, 'NAMESPACE', 'NAME.yaml')}. Move it there.`;
  if (!isDnsLabel(parts[0])) return `${quote(parts[0])} cannot name a namespace. Give the folder ${LABEL}.`;
  if (isDnsLabel(name) && /^[a-z]/.test(name)) return undefined;
  return `${quote(name)} cannot name an app. Give the file ${LABEL}, starting with a letter.`;
}

function contentOf(file: string, faults: Faults): Pick<AppFile, 'value' | 'lineOf'> | undefined {
  const bytes = onDisk(file, faults, () => (statSync(file).size > MOST_BYTES ? 'large' : readFileSync(file)));
  if (bytes === 'large') return faults.add(file, 1, 'it is over 1 MB. Put large data in a ConfigMap or in the image.');
  if (!bytes) return undefined;
  const [first, second] = documentsOf(decode(bytes));
  if (first?.fault) return faults.add(file, first.fault.line, first.fault.message);
  if (second) return faults.add(file, second.lineOf([]), 'a file holds one app. Move this document to its own file.');
  if (isObject(first?.value)) return { value: first.value, lineOf: first.lineOf };
  return faults.add(file, first?.lineOf([]) ?? 1, 'it has no props. Give at least image and port, each on a line.');
}

function onDisk<T>(path: string, faults: Faults, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    return faults.add(path, 1, `it cannot be read (${(error as NodeJS.ErrnoException).code}). Check its permissions.`);
  }
}
