import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { loadAll } from 'js-yaml';
import { manifestsOf } from '../../support/manifests';
import { CASES } from './traffic/cases';
import { VARIATIONS } from './traffic/cases/variations';
import { sceneOf } from './traffic/scenes';
import { REGISTRY } from '../../../engine/registry';
import { validate } from '../../../engine/validation/run';

const REPORTS = join(__dirname, '../../fixtures/reports');
const SEEDS = [
  ...readdirSync(REPORTS).map((name) => loadAll(readFileSync(join(REPORTS, name, 'good.yaml'), 'utf8'))),
  ...[...CASES, ...VARIATIONS.map(([, front, edit]) => ({ front, edit }))].map((each) => sceneOf(each).objects),
].map((objects) => JSON.stringify(objects));

/** `undefined` deletes the key. */
const VALUES = [
  undefined,
  null,
  true,
  0,
  -1,
  1.5,
  1e21,
  '',
  '*',
  '80',
  '%',
  '{',
  '[]',
  'null',
  '{"ports":7}',
  '[null]',
  'constructor',
  '__proto__',
  [],
  [null],
  [[]],
  ['x', 7],
  [{}],
  {},
  { name: {} },
  { toString: 1 },
];

/** Each value below the objects, as its parent and its key. */
function placesIn(value: any): [any, string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key] as [any, string], ...placesIn(value[key])]);
}

test('no wrong type and no missing key crashes a rule', () => {
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom<unknown>(...VALUES)), {
    minLength: 1,
    maxLength: 6,
  });
  const property = fc.property(fc.noBias(fc.constantFrom(...SEEDS)), edits, (seed, changes) => {
    const objects = JSON.parse(seed).filter(Boolean);
    for (const [pick, value] of changes) {
      const places = objects.flatMap(placesIn);
      const [parent, key] = places[pick % places.length];
      parent[key] = value === undefined ? undefined : JSON.parse(JSON.stringify(value));
    }
    const unworded = validate(REGISTRY, manifestsOf(objects)).findings.filter(({ message, fix }) => !message || !fix);
    expect(unworded.map(({ rule }) => rule)).toEqual([]);
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});
