import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CURES } from '../../../engine/cures';
import { remediesOf } from '../../../engine/fix/remedies';
import type { Settings } from '../../../engine/model/settings';
import { CASES } from '../../engine/validation/traffic/cases';
import { sceneOf } from '../../engine/validation/traffic/scenes';
import { diff, validate } from '../../support/engine';
import { manifestsOf } from '../../support/manifests';
import { evenkeel } from '../support';
import { fixed, yamlOf } from './support';

const FIXTURES = join(__dirname, '../../fixtures');
const CURABLE = new Set(remediesOf(CURES).flatMap(({ rules }) => rules));

const files = readdirSync(FIXTURES, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.yaml'));
const INPUTS: [name: string, text: string, settings: Settings][] = [
  ...files.map((name): [string, string, Settings] => [name, readFileSync(join(FIXTURES, name), 'utf8'), {}]),
  ...CASES.filter(({ rule, says }) => says && CURABLE.has(rule)).map((each): [string, string, Settings] => {
    const { objects, settings } = sceneOf(each);
    return [`${each.rule}: ${each.title}`, yamlOf(objects), settings];
  }),
];

/** The only reasons for which these inputs keep a finding of a rule that has a cure. */
const UNSETTLED =
  /^(No known setting|Recreate may|No HTTP probe|The probe asks port|The balancer's health check needs a path)/;

function flagsOf({ platform, kubernetes, webSockets }: Settings): string[] {
  return [
    ...(platform ? ['--platform', platform] : []),
    ...(kubernetes ? ['--kubernetes-version', `1.${kubernetes}`] : []),
    ...(webSockets === undefined ? [] : [webSockets ? '--websockets' : '--no-websockets']),
  ];
}

test.each(INPUTS)('%s: one fix cures all that it can, brings no fault, and is final', async (_, text, settings) => {
  const faultsOf = (yaml: string) =>
    validate(manifestsOf(yaml), settings).findings.filter(({ severity }) => severity !== 'info');
  const before = faultsOf(text);
  const first = await fixed(text, ...flagsOf(settings));
  const left = [...first.stderr.matchAll(/: ([\w-]+): .*\n +Why: (.*)/g)].map(([, rule, why]) => ({ rule, why }));
  expect(left.filter(({ rule, why }) => CURABLE.has(rule) && !UNSETTLED.test(why))).toEqual([]);
  if (left.length === before.length) return expect(first.text).toBe(text);

  const after = faultsOf(first.text);
  expect(after.map(({ rule }) => rule).sort()).toEqual(left.map(({ rule }) => rule).sort());
  expect(before.map(({ key }) => key)).toEqual(expect.arrayContaining(after.map(({ key }) => key)));
  const changes = diff(manifestsOf(text), manifestsOf(first.text), { ...settings, apply: 'client-side' });
  expect(changes.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect((await evenkeel(['fix', 'app.yaml', ...flagsOf(settings)], { cwd: first.cwd })).stdout).toBe('');
});
