import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '../../../constructs/output/yaml';
import { manifestsOf } from '../../support/manifests';
import { evenkeel, folderWith } from '../support';

export const yamlOf = (objects: object[]) => toYaml(JSON.parse(JSON.stringify(objects)));
export const objectsIn = (text: string) => manifestsOf(text).map((manifest) => manifest.get().value as any);

/** Runs `fix --write` on one file, and gives its new text. */
export async function fixed(text: string | Buffer, ...flags: string[]) {
  const cwd = folderWith({ 'app.yaml': text });
  const result = await evenkeel(['fix', 'app.yaml', '--write', ...flags], { cwd });
  return { ...result, cwd, text: readFileSync(join(cwd, 'app.yaml'), 'utf8') };
}

export function gitApply(cwd: string, patch: string) {
  execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd, input: patch });
}
