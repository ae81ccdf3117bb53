import { chmodSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Tools } from '../../engine/source/repository/tools';
import { APP, CHART, checkIn, ingressTo, TYPO } from '../support/repository';
import { evenkeel, folderWith } from './support';

/** With no PATH, there are no tools. */
const check = (files: Record<string, string>, ...flags: string[]) => checkIn(folderWith(files), {}, '.', ...flags);
const text = (files: Record<string, string>, ...flags: string[]) =>
  evenkeel(['check', '.', ...flags], { cwd: folderWith(files) });
const BASE = { 'base/kustomization.yaml': 'resources: [app.yaml]', 'base/app.yaml': APP };

describe('a kustomization that only lists files', () => {
  const overlay = (name: string, port: number) => ({
    [`${name}/kustomization.yaml`]: 'resources: [../base, ingress.yaml]',
    [`${name}/ingress.yaml`]: ingressTo(port),
  });

  test('needs no tool, and each overlay is judged with its base, also one outside the path', async () => {
    const cwd = folderWith({ ...BASE, ...overlay('prod', 8080), ...overlay('dev', 80) });
    const faults = [{ rule: 'backend-port-missing', file: 'prod/ingress.yaml', targets: ['prod'] }];
    expect(await checkIn(cwd, {}, '.')).toMatchObject({
      faults,
      uninspected: [],
      clusters: [{ name: 'dev' }, { name: 'prod' }],
    });
    expect((await checkIn(cwd, {}, 'prod')).faults).toMatchObject([{ rule: 'backend-port-missing' }]);
  });

  test('is named beside its findings, unless it is the path of the call', async () => {
    const cwd = folderWith({ ...BASE, ...overlay('prod', 8080) });
    expect((await evenkeel(['check', '.'], { cwd })).stdout).toContain('(in prod)');
    expect((await evenkeel(['check', 'prod'], { cwd })).stdout).toMatch(/backend-port-missing[^(\n]*\n/);
  });

  test("reports a base's fault once", async () => {
    const { faults } = await check({ ...BASE, 'base/app.yaml': TYPO, ...overlay('prod', 80), ...overlay('dev', 80) });
    expect(faults).toMatchObject([{ rule: 'unknown-field', file: 'base/app.yaml', targets: ['dev', 'prod'] }]);
  });

  test('in diff, loses what it no longer lists, but not by becoming a base', async () => {
    const side = (name: string, files: Record<string, string>) =>
      Object.fromEntries(
        Object.entries({ ...BASE, ...overlay('prod', 80), 'other.yaml': APP, ...files }).map(([path, content]) => [
          `${name}/${path}`,
          content,
        ]),
      );
    const cwd = folderWith({
      ...side('old', {}),
      ...side('unlisted', { 'prod/kustomization.yaml': 'resources: [../base]' }),
      ...side('wrapped', { 'all/kustomization.yaml': 'resources: [../prod]' }),
      ...side('unrendered', { 'prod/kustomization.yaml': 'resources: [../base]\nnamespace: a' }),
    });
    const diff = (next: string) => evenkeel(['diff', 'old', next], { cwd });
    expect((await diff('unlisted')).stdout).toMatch(/error .*Ingress/);
    expect((await diff('wrapped')).stdout).toMatch(/0 errors.*0 removed/s);
    expect((await diff('unrendered')).stdout).toMatch(/0 errors.*0 removed.*1 overlay not inspected/s);
  });
});

describe('what cannot be rendered', () => {
  const release = (name: string) =>
    `apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: ${name}}\n`;
  const application = (path: string) =>
    `apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: ${path}}\nspec: {source: {path: ${path}}}\n`;
  const UNRENDERED = {
    ...CHART,
    'base/kustomization.yaml': 'resources: [app.yaml]\nnamespace: shop',
    'base/app.yaml': TYPO,
    'roles/web.yaml': APP.replace('replicas: 2', 'replicas: {{ count }}'),
  };

  test('is counted in two lines, and fails the run only on request', async () => {
    const releases = [release('a'), release('b'), application('k8s'), application('elsewhere')].join('---\n');
    const files = { ...UNRENDERED, 'k8s/app.yaml': APP, 'releases.yaml': releases };
    const { code, stdout, stderr } = await text(files);
    expect([code, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(
      /^1 chart not .*1 overlay not .*kubectl is not on the PATH.*1 template not .*3 releases not .*\n.*targets:/m,
    );
    expect((await text(files, '--infos')).stdout).toContain(
      '  releases.yaml: Application/elsewhere: Argo CD renders it.',
    );
    expect((await check(files, '--fail-on-uninspected')).code).toBe(1);
    expect((await check({ ...files, '.evenkeel.yaml': 'failOnUninspected: true' })).code).toBe(1);
    expect((await text(files, '--complete')).stderr).toContain('--complete needs the whole cluster');
  });

  test('is no pass if it is all that there is', async () => {
    const { code, stdout, stderr } = await text(UNRENDERED);
    expect([code, stderr, stdout.split('\n')[0]]).toEqual([1, '', 'Nothing was inspected.']);
    const sarif = JSON.parse((await text(UNRENDERED, '--format', 'sarif')).stdout);
    expect(sarif.runs[0].invocations).toMatchObject([
      { executionSuccessful: false, toolExecutionNotifications: { length: 3 } },
    ]);
  });

  test('hides no broken manifest', async () => {
    const { code, inputErrors } = await check({ ...UNRENDERED, 'base/app.yaml': `${APP} x: [` });
    expect([code, inputErrors]).toMatchObject([2, [{ file: 'base/app.yaml' }]]);
  });

  test.each([
    ['resources: ["https://user:secret@example.invalid/a.yaml"]', 'https://example.invalid/a.yaml would be downloaded'],
    ['Bases: [github.com/example/base?ref=v1]', 'would be downloaded'],
    ['components: ["git@example.invalid:a/b"]', 'would be downloaded'],
    ['patches: [{Path: "http://example.invalid/p"}]', 'would be downloaded'],
    ['configMapGenerator: [{name: a, files: ["a=http://example.invalid/p"]}]', 'would be downloaded'],
    ['transformers: ["{apiVersion: builtin, kind: PatchTransformer, path: \'http://example.invalid\'}"]', 'downloaded'],
    ['helmCharts: [{name: a, repo: "https://example.invalid"}]', 'helmCharts'],
    ['transformers: [plugin.yaml]', 'needs a plugin'],
    ['generators: [plugin.yaml]', 'needs a plugin'],
    ['resources: [link.yaml]', 'leads out of the repository'],
    ['resources: [gone.yaml]', 'is missing'],
  ])('%s is named, with no tool run', async (kustomization, reason) => {
    const cwd = folderWith({
      'a/kustomization.yaml': kustomization,
      'a/plugin.yaml': 'apiVersion: example.com/v1\nkind: Exec',
    });
    mkdirSync(join(cwd, '.git'));
    symlinkSync(join(folderWith({ 'outside.txt': '' }), 'outside.txt'), join(cwd, 'a/link.yaml'));
    const { uninspected } = await checkIn(cwd, {}, '.');
    expect(uninspected[0]).toMatchObject({ kind: 'overlay', name: 'a', reason: expect.stringContaining(reason) });
  });
});

test('test data is skipped unless its folder is given, and an environment called test is not', async () => {
  const names = ['pkg/testdata/a', 'tests/e2e', 'overlays/test', 'k8s/test', 'k8s/prod'];
  const cwd = folderWith({
    ...Object.fromEntries(names.map((name) => [`${name}/a.yaml`, TYPO])),
    'tests/b.yaml': 'kind: [',
  });
  const { code, faults } = await checkIn(cwd, {}, '.');
  expect([code, faults.map(({ file }: any) => file)]).toEqual([
    1,
    ['k8s/prod/a.yaml', 'k8s/test/a.yaml', 'overlays/test/a.yaml'],
  ]);
  expect((await checkIn(cwd, {}, 'tests/e2e')).faults).toHaveLength(1);
});

test('infos are a count unless asked for, and a variable that Flux fills in is one', async () => {
  const files = { ...BASE, 'base/app.yaml': APP.replace('replicas: 2', 'replicas: ${REPLICAS}') };
  expect((await text(files)).stdout).toMatch(/^0 errors, 0 warnings, \d infos?\. Add --infos/);
  expect((await text(files, '--infos')).stdout).toContain('info invalid-value');
});

test.each([
  ['- chart', ':2: targets[0] must be a map'],
  ['- chart: chart', ':2: targets[0].chart is not a key'],
  ['- path: chrat', 'Did you mean chart?'],
  ['- path: chart/templates', 'has no Chart.yaml and no kustomization'],
  ['- path: oci://example.invalid/web', 'nothing is downloaded'],
  ['- {path: chart, values: [gone.yaml]}', 'gone.yaml: No such file'],
  ['- {path: chart, release: --debug}', 'takes lower-case letters'],
  ['- {path: base, namespace: a}', 'are for a chart'],
  ['- path: chart\n- path: chart', ':3: targets[1] is a second target'],
])('the target %j is refused', async (targets, message) => {
  const { code, stderr } = await text({ ...CHART, ...BASE, '.evenkeel.yaml': `targets:\n${targets}` });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

describe('a tool', () => {
  const run = (script: string, args: string[] = [], seconds = 20) => {
    const folder = folderWith({ tool: `#!/bin/sh\n${script}` });
    chmodSync(join(folder, 'tool'), 0o755);
    const env = { PATH: `${folder}:${process.env.PATH}`, KUBECONFIG: '/mine', HELM_KUBETOKEN: 'mine' };
    return new Tools(env, seconds).run({ programs: { tool: args }, files: new Map() }).then(String);
  };

  test("gets its arguments as they are, none of the user's cluster, and a folder that is then removed", async () => {
    const [folder, ...rest] = (await run('pwd; echo "$1"; echo "$KUBECONFIG $HELM_KUBETOKEN"', ['$(a); b'])).split(
      '\n',
    );
    expect([existsSync(folder), ...rest]).toEqual([false, '$(a); b', expect.not.stringContaining('mine'), '']);
  });

  test('is ended when it takes too long or prints too much', async () => {
    await expect(run('exec sleep 60', [], 0.1)).rejects.toThrow('tool ran for more than 0.1 s');
    await expect(run('exec cat /dev/zero')).rejects.toThrow('tool printed more than 32 MB');
  });
});

test('a file that is an alternative to another is one finding, not one for each object', async () => {
  const bundle = `${APP}---\n${ingressTo(80)}`;
  const { findings } = await check({ 'install.yaml': bundle, 'other-install.yaml': bundle });
  const duplicates = findings.filter(({ rule }: any) => rule === 'duplicate-object');
  expect(duplicates).toMatchObject([
    { severity: 'info', file: 'other-install.yaml', message: expect.stringContaining('2 more objects') },
  ]);
});
