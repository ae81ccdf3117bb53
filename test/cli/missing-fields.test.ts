import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { loadAll } from 'js-yaml';
import { evenkeel, folderWith } from './support';

const pathsIn = (value: any, above: string[] = []): string[][] =>
  Object.keys(typeof value === 'object' ? (value ?? {}) : {}).flatMap((key) => [
    [...above, key],
    ...pathsIn(value[key], [...above, key]),
  ]);

test.each(['gateway-backend-503'])('no message says undefined when a field of %s is absent or null', async (name) => {
  const objects = loadAll(readFileSync(join(__dirname, '../fixtures/reports', name, 'bad.yaml'), 'utf8')) as any[];
  const cwd = folderWith({ 'whole.json': JSON.stringify(objects) });
  const all = pathsIn(objects);
  const ofPorts = all.filter((path) => /^\d+,spec,(ports|listeners),0(,\w+)?$/.test(path.join()));
  const others = fc.sample(fc.constantFrom(...all), { seed: 17, numRuns: 10 });
  for (const [i, path] of [...ofPorts, ...others].entries()) {
    const damaged = structuredClone(objects);
    path.slice(0, -1).reduce((value, key) => value[key], damaged as any)[path.at(-1)!] = i % 2 ? null : undefined;
    for (const argv of [
      ['check', '-'],
      ['explain', '-'],
      ['diff', 'whole.json', '-'],
      ['diff', '-', 'whole.json'],
    ]) {
      const { stdout, stderr } = await evenkeel(argv, { cwd, input: JSON.stringify(damaged) });
      expect(`${argv} ${path}: ${stdout}${stderr}`).not.toMatch(/undefined|NaN|\[object|internal error/);
    }
  }
});
