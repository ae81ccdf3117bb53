import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { evenkeel, folderWith } from './support';

const BASELINE = '.evenkeel-baseline.json';
const service = (name: string, ...ports: unknown[]) =>
  `apiVersion: v1\nkind: Service\nmetadata:\n  name: ${name}\n  namespace: shop\nspec:\n  ports:\n` +
  ports.map((port, i) => `  - name: p${i}\n    port: ${port}\n`).join('');
const bad = (name = 'web') => service(name, 'high');
const ingress = (port: number) =>
  JSON.stringify({
    ...{ apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name: 'web', namespace: 'shop' } },
    spec: { ingressClassName: 'nginx', defaultBackend: { service: { name: 'web', port: { number: port } } } },
  });

function repository(files: Record<string, string>) {
  const cwd = folderWith(files);
  const check = async (...argv: string[]) => {
    const { code, stdout, stderr } = await evenkeel(['check', ...argv, '--format', 'json'], { cwd });
    const { findings = [], summary } = stdout ? JSON.parse(stdout) : ({} as any);
    const loud = findings.filter(({ severity }: any) => severity !== 'info');
    return { code, stderr, summary, findings: loud, found: loud.map(({ file, name }: any) => `${file} ${name}`) };
  };
  const write = (file: string, text: string) => writeFileSync(join(cwd, file), text);
  return { cwd, check, write, read: (file: string) => readFileSync(join(cwd, file), 'utf8') };
}

describe('a baseline', () => {
  const FIRST_VERSION = `{
  "version": 1,
  "findings": [
    {"file":"a.yaml","object":"Service/shop/web","rule":"invalid-value","field":"spec.ports.*.port","subject":"high","severity":"error"}
  ]
}
`;

  test('is written in a fixed form, and then only what is new fails', async () => {
    const { check, write, read, cwd } = repository({ 'a.yaml': bad() });
    expect((await check('.', '--create-baseline')).code).toBe(0);
    expect(read(BASELINE)).toBe(FIRST_VERSION);
    write('a.yaml', `# moved\n${service('api', 80)}---\n${service('web', 80, 'high')}`);
    expect(await check('.')).toMatchObject({ code: 0, found: [], summary: { baselined: 1 } });
    expect((await check('.', '--no-baseline')).code).toBe(1);
    renameSync(join(cwd, 'a.yaml'), join(cwd, 'b.yaml'));
    expect((await check('b.yaml')).code).toBe(0);
    write('b.yaml', `${service('web', 'high', 'high')}---\n${bad('api')}`);
    expect(await check('.')).toMatchObject({ code: 1, found: ['b.yaml web', 'b.yaml api'] });
  });

  test('fails on a fault that has grown, and not on one that has shrunk', async () => {
    const text = readFileSync(join(__dirname, '../fixtures/reports/alb-504-during-every-deploy/good.yaml'), 'utf8');
    const sleeping = (seconds: number) => text.replace('"45"', `"${seconds}"`);
    const { check, write } = repository({ 'a.yaml': sleeping(3), '.evenkeel.yaml': 'failOn: warning' });
    expect((await check('.', '--create-baseline')).summary.baselined).toBeGreaterThan(0);
    write('a.yaml', sleeping(4));
    expect((await check('.')).code).toBe(0);
    write('a.yaml', sleeping(2));
    expect(await check('.')).toMatchObject({
      code: 1,
      findings: [{ message: expect.stringMatching(/^This is worse/) }],
    });
  });

  test('fails on a fault that is now more severe', async () => {
    const { check } = repository({ 'a.yaml': bad(), [BASELINE]: FIRST_VERSION.replace('"error"', '"warning"') });
    expect((await check('.')).code).toBe(1);
  });

  test("keeps one folder's entries from another, and through a call on part of the repository", async () => {
    const { check, write, read, cwd } = repository({ 'dev/a.yaml': bad(), 'prod/a.yaml': service('web', 80) });
    await check('.', '--create-baseline');
    write('prod/a.yaml', bad());
    expect((await check('prod')).found).toEqual(['prod/a.yaml web']);
    await check('prod', '--create-baseline');
    expect((await check('.')).summary.baselined).toBe(2);
    write('dev/a.yaml', service('web', 80));
    expect((await evenkeel(['check', '.'], { cwd })).stdout).toMatch(/has 1 finding no longer found/);
    await check('.', '--create-baseline');
    expect(read(BASELINE)).not.toContain('dev/');
  });

  test('is not written from unusable input', async () => {
    const { check, read } = repository({ 'a.yaml': `${bad()}b: [`, [BASELINE]: FIRST_VERSION });
    expect([(await check('.', '--create-baseline')).code, read(BASELINE)]).toEqual([2, FIRST_VERSION]);
  });

  test.each([
    [FIRST_VERSION.replace(': 1', ': 2'), /:2: .*version 2.*Upgrade/],
    [FIRST_VERSION.replace('"error"', '"bad"'), /:4: findings\[0\] has no usable "severity"/],
    [FIRST_VERSION.replace('    {', '<<<<<<< HEAD\n    {'), /:4: .*merge conflict/],
    ['{"name": "package"}', /not a baseline/],
  ])('that is unusable is refused, and not overwritten (%#)', async (text, message) => {
    const { check, read } = repository({ 'a.yaml': bad(), 'b.json': text });
    for (const more of [[], ['--create-baseline']]) {
      expect(await check('a.yaml', '--baseline', 'b.json', ...more)).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(message),
      });
    }
    expect(read('b.json')).toBe(text);
  });
});

test.each([
  ['vendor', ['a.yaml', 'apps/x.gen.yaml']],
  ['./vendor/', ['a.yaml', 'apps/vendor/c.yaml', 'apps/x.gen.yaml']],
  ['apps/**', ['a.yaml', 'vendor/b.yaml']],
  ['**/vendor/*.{yaml,yml}', ['a.yaml', 'apps/x.gen.yaml']],
  ['*.gen.yaml', ['a.yaml', 'apps/vendor/c.yaml', 'vendor/b.yaml']],
])('excluding %s', async (glob, left) => {
  const names = ['a.yaml', 'vendor/b.yaml', 'apps/vendor/c.yaml', 'apps/x.gen.yaml'];
  const { check, write } = repository(Object.fromEntries(names.map((name, i) => [name, bad(`s${i}`)])));
  const filesOf = async (...argv: string[]) => (await check(...argv)).findings.map(({ file }: any) => file);
  expect(await filesOf('.', '--exclude', glob)).toEqual(left);
  write('.evenkeel.yaml', `exclude: ['${glob}']`);
  expect(await filesOf(...names)).toEqual(left);
});

test.each([
  ['rules: {invalid-value: off}', 0, []],
  ['rules: {invalid-value: warn}', 0, ['warning', 'warning']],
  ['rules: {invalid-value: info}', 0, []],
  ['rules: {invalid-value: off, unknown-field: warning}', 0, []],
  ['rules: {invalid-value: off, unknown-field: error}', 1, ['error']],
  ["suppress: [{rule: invalid-value, name: 'web-*', namespace: 's?op', reason: known}]", 1, ['error']],
  ["suppress: [{rule: invalid-value, name: 'web', reason: known}]", 1, ['error', 'error']],
  ['rules: {invalid-valeu: off}', 2, []],
  ['rules: {invalid-value: fatal}', 2, []],
  ["exclude: ['!a']", 2, []],
])('with %s', async (config, code, severities) => {
  const text = `${bad('web-1')}---\n${bad('api')}  newerField: 1\n`;
  const result = await repository({ 'a.yaml': text, '.evenkeel.yaml': config }).check('.');
  expect([result.code, result.findings.map(({ severity }: any) => severity)]).toEqual([code, severities]);
});

test('SARIF fingerprints differ between findings, and outlast moved lines', async () => {
  const { cwd, write } = repository({ 'dev/a.yaml': service('web', 'high', 'high'), 'prod/a.yaml': bad() });
  const prints = async () =>
    JSON.parse((await evenkeel(['check', '.', '--format', 'sarif'], { cwd })).stdout).runs[0].results.map(
      (result: any) => result.partialFingerprints['evenkeel/v1'],
    );
  const before = await prints();
  write('dev/a.yaml', `# moved\n${service('web', 80, 'high', 'high')}`);
  expect([new Set(before).size, await prints()]).toEqual([3, before]);
});

describe('the pre-commit hook', () => {
  const [{ entry }] = load(readFileSync(join(__dirname, '../../.pre-commit-hooks.yaml'), 'utf8')) as any[];
  const hook = (files: Record<string, string>, ...changed: string[]) =>
    repository(files).check(...entry.split(' ').slice(2), ...changed);

  test.each(['a: 1', 'a: [1', '{{ range .a }}', ''])('passes on %j, whatever else is there', async (text) => {
    expect((await hook({ 'x.yaml': text }, 'x.yaml')).code).toBe(0);
    expect((await hook({ 'x.yaml': text, 'a.yaml': bad(), 'b.yaml': `${bad('b')}b: [` }, 'x.yaml')).code).toBe(0);
  });

  test('fails on a broken manifest, and on what a file does to another', async () => {
    expect((await hook({ 'a.yaml': `${bad()}b: [` }, 'a.yaml')).code).toBe(2);
    const files = { 'service.yaml': service('web', 81), 'ingress.json': ingress(80), 'other.yaml': bad('other') };
    for (const changed of ['service.yaml', 'ingress.json']) {
      expect(await hook(files, changed)).toMatchObject({ code: 1, found: ['ingress.json web'] });
    }
  });
});
