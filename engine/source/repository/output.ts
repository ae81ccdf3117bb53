import { isObject, type JsonObject, Manifest } from '../../model/manifest';
import { decode } from '../decode';
import { documentsOf } from '../documents';
import { manifestsIn } from '../manifests';
import type { Tools } from './tools';
import type { Tree } from './tree';

/** What rendering works with. */
export interface Workshop {
  readonly tree: Tree;
  readonly tools: Tools;
  /** The text of each file that a finding may point at, by the path that it shows. */
  readonly texts: Map<string, string>;
  /** The minor version of the cluster. */
  readonly kubernetes: number;
}

export interface Rendering {
  readonly manifests: readonly Manifest[];
  readonly gaps: readonly string[];
}

/** The objects that a tool printed, each with the template that Helm names above it. What cannot be read is a gap. */
export function objectsIn(output: Uint8Array, gaps: string[]): { json: JsonObject; template?: string }[] {
  const objects: ReturnType<typeof objectsIn> = [];
  let template: string | undefined;
  for (const document of documentsOf(decode(output))) {
    template = /^# Source: (.+)$/m.exec(document.text)?.[1] ?? template;
    for (const found of document.fault ? [document.fault] : manifestsIn(document, '')) {
      const json = found instanceof Manifest ? found.get().value : undefined;
      if (isObject(json)) objects.push({ json, template });
      else if ('message' in found) gaps.push(`${template ?? 'an object'} is unusable: ${found.message.split('. ')[0]}`);
    }
  }
  return objects;
}
