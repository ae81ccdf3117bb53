import { dump } from 'js-yaml';
import { deployment } from '../support/objects';
import { APP, checkIn, ingressTo } from '../support/repository';
import { evenkeel, folderWith } from './support';

const secret = (value: string) => dump({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, data: { value } });

function workloadWithout(...parts: ('selector' | 'image')[]) {
  const object = deployment();
  if (parts.includes('selector')) delete object.spec.selector;
  if (parts.includes('image')) delete object.spec.template.spec.containers[0].image;
  return dump(object);
}

async function severitiesOf(rule: string, files: Record<string, string>, ...paths: string[]) {
  const { findings } = await checkIn(folderWith(files), {}, ...paths);
  return [...new Set(findings.filter((each: any) => each.rule === rule).map((each: any) => each.severity))];
}

test.each([
  ['a blank', 'a.yaml', secret('some-password'), 'info', 'warning'],
  ['plain text that is no blank', 'a.yaml', secret('hunter-2'), 'error', 'error'],
  ['a patch, by its folder', 'patches/a.yaml', workloadWithout('selector'), 'info', 'error'],
  ['a patch, by all that it lacks', 'a.yaml', workloadWithout('selector', 'image'), 'info', 'error'],
  ['a forgotten selector', 'dispatcher.yaml', workloadWithout('selector'), 'error', 'error'],
])('%s, when met in a folder and when given by name', async (_, file, text, met, given) => {
  expect(await severitiesOf('invalid-value', { [file]: text }, '.')).toEqual([met]);
  expect(await severitiesOf('invalid-value', { [file]: text }, file)).toEqual([given]);
});

test('one object in two files is a warning, unless the input makes several clusters', async () => {
  const files = { 'prod/a.yaml': secret('YQ=='), 'prod/b.yaml': secret('Yg=='), 'dev/a.yaml': secret('YQ==') };
  expect(await severitiesOf('duplicate-object', files, 'prod')).toEqual(['warning']);
  expect(await severitiesOf('duplicate-object', files, '.')).toEqual(['info']);
});

test('a Service with no namespace may be applied where its route looks', async () => {
  const routeIn = (namespace: string) => ingressTo(80).replace('metadata:\n', `metadata:\n  namespace: ${namespace}\n`);
  const other = secret('YQ==').replace('metadata:\n', 'metadata:\n  namespace: other\n');
  const files = { 'app.yaml': APP, 'route.yaml': routeIn('shop'), 'other.yaml': other };
  expect(await severitiesOf('backend-service-missing', files, '.')).toEqual(['info']);
});

test.each([
  ['.vscode/launch.json', '{\n  // Run it\n  "filter": {\n    "kind": "bin"\n  }\n}\n', 0],
  ['patch.yaml', 'metadata:\n  name: web\nspec:\n  replicas: 3\n', 0],
  ['other.yaml', 'metadata:\n  name: web\nspec:\n  replicas: 3\n', 2],
  ['part/kustomization.yaml', 'kind: Component\nmetadata:\n  name: part\n', 0],
  ['service.json', '{\n  // Ours\n  "apiVersion": "v1",\n  "kind": "Service",\n  "metadata": {"name": "a"}\n}\n', 2],
])('the exit code with %s beside an app', async (file, text, code) => {
  expect((await checkIn(folderWith({ 'app.yaml': APP, [file]: text }), {}, '.')).code).toBe(code);
});

test('a message that differs only in its own names is printed once', async () => {
  const app = (name: string) =>
    APP.replaceAll('web', name).replace(/ {10}(lifecycle|readinessProbe):\n( {12}.*\n)+/g, '');
  const { stdout } = await evenkeel(['check', '.'], {
    cwd: folderWith({ 'a.yaml': app('cart'), 'b.yaml': app('shop') }),
  });
  expect(stdout).toContain('1 more of no-shutdown-delay');
  expect(stdout.match(/with no preStop sleep/g)).toHaveLength(1);
});

test("a CRD's old version field is not simply to be renamed", async () => {
  const spec = { group: 'example.com', version: 'v1', names: { kind: 'A', plural: 'as' }, scope: 'Cluster' };
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'as.example.com' },
    spec,
  };
  const { faults } = await checkIn(folderWith({ 'crd.yaml': dump(crd) }), {}, '.');
  expect(faults).toMatchObject([{ fix: expect.stringContaining('versions, a list of name') }]);
});

test('a release that was not inspected may make the Service that a route names', async () => {
  const files = { 'app.yaml': APP, 'route.yaml': ingressTo(80).replace(/(service:\n +name: )web/, '$1web-ui') };
  const release = 'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: web-ui}';
  expect(await severitiesOf('backend-service-missing', files, '.')).toEqual(['warning']);
  expect(await severitiesOf('backend-service-missing', { ...files, 'release.yaml': release }, '.')).toEqual(['info']);
});
