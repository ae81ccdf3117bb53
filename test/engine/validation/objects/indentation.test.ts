import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { readSources } from '../../../../engine/source/read';
import { validate } from '../../../support/engine';
import { judge, slipsOf } from '../../../support/slips';

const findingsIn = (text: string) =>
  validate(readSources([{ path: 'a.yaml', bytes: Buffer.from(text) }]).manifests)
    .findings.filter(({ severity }) => severity !== 'info')
    .map(({ line, severity, message, fix }) => `${line} ${severity}: ${message} ${fix}`);
const service = (metadata: string, spec: string) =>
  `apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n${metadata}spec:\n  ports:\n  - port: 80\n${spec}`;
const CONFIG = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n';

test.each<[string, string, RegExp]>([
  [
    'an only annotation',
    service('  annotations:\n  a.io/internal: "true"\n', ''),
    /^6 error.*part of metadata.annotations/,
  ],
  ['two last labels', service('  labels:\n    a: b\n  app: c\n  tier: d\n', ''), /^7 error.*part of metadata.labels/],
  ['a selector', service('', '  selector:\n  app: web\n'), /^9 error.*lost its indent.*part of spec.selector/],
  ['a key of data', `${CONFIG}data:\n  a: b\nlogLevel: info\n`, /^7 error.*part of data\b/],
  [
    'a key that fell into metadata',
    `${CONFIG}  data:\n  a: b\n  c: d\n`,
    /^5 error: data is indented too far.*Move it to data/,
  ],
  [
    'a field that fell into a map',
    service('', '  selector:\n    a: b\n    type: NodePort\n'),
    /^10 warning.*spec.type is not set/,
  ],
  ['a bare dash', service('', '  -\n'), /^8 error.*Remove the dash/],
  [
    'a budget with no name',
    'apiVersion: policy/v1\nkind: PodDisruptionBudget\nspec: {selector: {}}\n',
    /^1 error.*no name/,
  ],
])('%s is one finding, at its line', (_, text, finding) => {
  expect(findingsIn(text)).toEqual([expect.stringMatching(finding)]);
});

test.each([
  ['a newer field after a map', service('', '  selector:\n    a: b\n  newerField: x\n')],
  ['labels that are named like fields', service('  labels:\n    namespace: a\n', '  selector:\n    type: web\n')],
  ['a generated name', CONFIG.replace('name: a', 'generateName: a-\n  labels:\n    name: a')],
  ['an empty label', service('  labels:\n    a:\n', '')],
])('%s is no slip', (_, text) => expect(findingsIn(text)).toEqual([]));

test('a line that is moved sideways in a real manifest is reported, mostly by its own number', () => {
  const files = [
    'alb-504-during-every-deploy',
    'gateway-backend-503',
    'traefik-sticky-cookie-missing',
    'gke-affinity-cookie-never-set',
  ];
  const all = files.flatMap((name) =>
    slipsOf(readFileSync(join(__dirname, '../../../fixtures/reports', name, 'good.yaml'), 'utf8')),
  );
  const slips = fc.sample(fc.shuffledSubarray(all, { minLength: 300, maxLength: 300 }), { seed: 17, numRuns: 1 })[0];
  const judged = slips.map((slip) => ({ ...judge(slip), moved: slip.text.split('\n')[slip.line - 1].trim() }));
  // A container's resources are a field of the pod as well.
  expect(judged.filter(({ verdict, moved }) => verdict === 'passed' && moved !== 'resources:')).toEqual([]);
  expect(judged.filter(({ verdict }) => verdict === 'reported').length).toBeLessThan(15);
});
