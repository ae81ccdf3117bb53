import { basename, dirname, join } from 'node:path';
import { type Field, isObject, Manifest } from '../model/manifest';
import { documentsOf } from './documents';

export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export function isKustomization(path: string): boolean {
  return KUSTOMIZATION_NAMES.includes(basename(path));
}

/** The files that a kustomization uses as something other than resources. A patch looks like a manifest with gaps. */
export function fragmentsOf(path: string, text: string): string[] {
  const [document] = documentsOf(text);
  if (!isObject(document?.value)) return [];
  const root = new Manifest(document.value).get();
  const listed = (...keys: string[]): Field[] => keys.flatMap((key) => root.get(key).items);
  const names = [
    ...listed('patches', 'patchesStrategicMerge', 'transformers', 'generators', 'validators', 'configurations'),
    ...listed('patches', 'patchesJson6902', 'replacements').map((entry) => entry.get('path')),
    ...listed('configMapGenerator', 'secretGenerator').flatMap((entry) => entry.get('files').items),
    ...listed('helmCharts').map((entry) => entry.get('valuesFile')),
  ];
  return names.flatMap(({ string }) => (string ? [join(dirname(path), string.slice(string.indexOf('=') + 1))] : []));
}
