import { isDeepStrictEqual } from 'node:util';
import type { CureEdit, FieldEdit } from '../../engine/model/cure';
import { isObject, type JsonObject } from '../../engine/model/manifest';
import { printable } from '../../engine/model/text';
import { blockText, USUAL_LAYOUT } from '../../engine/source/yaml-text';

/** The lists of a built-in kind that Kustomize merges by name. It replaces any other list whole. */
const MERGED_BY_NAME = ['containers', 'initContainers', 'env'];

const HOW_TO_USE = `# Save it as fix.yaml, and add this to the kustomization, where it runs after any change of names:
#   transformers: ['{apiVersion: builtin, kind: PatchTransformer, metadata: {name: fix}, path: fix.yaml}']
`;

/** A strategic merge patch for the objects of one rendered input. */
export function kustomizePatch(source: string, changes: readonly CureEdit[]): string {
  const documents = changes.map((change) =>
    'at' in change
      ? blockText(patchFor(change), USUAL_LAYOUT)
      : `# A new object: move it to a file that resources lists.\n${blockText(change.object, USUAL_LAYOUT)}`,
  );
  return `# Kustomize patch for ${printable(source)}\n${HOW_TO_USE}${documents.join('---\n')}`;
}

function patchFor({ at, value }: FieldEdit): JsonObject {
  const { apiVersion, kind, name, namespace, group } = at.manifest;
  const { metadata, ...rest } = difference(at.value, value, group === 'apps' || !group) as JsonObject;
  return {
    apiVersion,
    kind,
    metadata: { name, ...(namespace && { namespace }), ...(metadata as JsonObject) },
    ...rest,
  };
}

function difference(before: unknown, after: unknown, isBuiltIn: boolean, key = ''): unknown {
  if (isBuiltIn && MERGED_BY_NAME.includes(key) && Array.isArray(before) && Array.isArray(after)) {
    // Each item is named, changed or not, since Kustomize puts those of a patch first.
    return after.map((item, i) => ({ name: item?.name, ...(difference(before[i], item, isBuiltIn) as JsonObject) }));
  }
  // Others may have put keys into a map that was emptied, so only its own are removed.
  const [old, now] = [before, after ?? (key === 'annotations' || key === 'labels' ? {} : null)];
  if (!isObject(old) || !isObject(now)) return now;
  const changed = Object.keys({ ...old, ...now }).filter((each) => !isDeepStrictEqual(old[each], now[each]));
  return Object.fromEntries(changed.map((each) => [each, difference(old[each], now[each], isBuiltIn, each)]));
}
