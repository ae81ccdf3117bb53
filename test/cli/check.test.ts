import { dump } from 'js-yaml';
import { deployment, ingress, service } from '../support/objects';
import { evenkeel, folderWith } from './support';

const yaml = (...objects: object[]) => objects.map((object) => dump(object)).join('---\n');
/** Plain TCP, on which no rule has even a remark. */
const ports = [{ port: 80, targetPort: 'http', appProtocol: 'tcp' }];
const SOUND = yaml(deployment(), service({}, { ports }));
/** An error on any cluster. */
const TYPO = yaml(deployment(), service({}, { ports, sessionAfinity: 'None' }));
const hasty = deployment();
delete hasty.spec.template.spec.containers[0].lifecycle;
/** A warning: nothing delays the pod's stop. */
const HASTY = yaml(hasty, service({}, { type: 'LoadBalancer' }));

async function check(files: Record<string, string>, ...argv: string[]) {
  const result = await evenkeel(['check', ...argv, '--format', 'json'], { cwd: folderWith(files) });
  return { ...result, json: result.stdout ? JSON.parse(result.stdout) : undefined };
}

test.each([
  ['a sound app', SOUND, [], 0],
  ['an error', TYPO, [], 1],
  ['a warning', HASTY, [], 0],
  ['a warning, when warnings fail', HASTY, ['--fail-on', 'warning'], 1],
  ['no manifest', 'a: 1', [], 2],
  ['empty input', '', [], 2],
])('%s gives its exit code', async (_, input, flags, code) => {
  expect((await evenkeel(['check', '-', ...flags], { input })).code).toBe(code);
});

test('the JSON has every key, and the line of the fault', async () => {
  const widget = yaml({ apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'w' } });
  const { json } = await check({ 'k8s/web.yaml': TYPO, 'k8s/w.yaml': widget, 'k8s/README.md': '' }, 'k8s');
  const line = TYPO.split('\n').indexOf('  sessionAfinity: None') + 1;
  const [rule, message, fix] = Array(3).fill(expect.any(String));
  const object = { kind: 'Service', name: 'web', namespace: '', field: 'spec.sessionAfinity' };
  expect(json).toEqual({
    findings: [{ rule, severity: 'error', ...object, file: 'k8s/web.yaml', line, message, fix }],
    inputErrors: [],
    uninspected: [],
    summary: {
      errors: 1,
      warnings: 0,
      infos: 0,
      suppressed: 0,
      baselined: 0,
      objects: 3,
      notValidated: 1,
      files: 2,
      skipped: 1,
    },
    clusters: [{ name: '.', platform: null, kubernetesVersion: '1.35', assumed: expect.any(Array) }],
  });
});

test("a broken file gives exit 2 and hides no other file's findings", async () => {
  const { code, json, stderr } = await check({ 'a.yaml': 'kind: A\nkind: B', 'b.yaml': TYPO }, '.');
  expect([code, json.findings.length, json.inputErrors]).toMatchObject([2, 1, [{ file: 'a.yaml', line: 2 }]]);
  expect(stderr).toMatch(/^a\.yaml:2: Duplicate key.*\n {2}2 \| kind: B\n$/);
});

test('the same names in two clusters are no fault, but in one they are', async () => {
  const apart = await check({ 'env/dev/a.yaml': SOUND, 'env/prod/a.yaml': SOUND }, 'env');
  expect(apart.json).toMatchObject({ findings: [], clusters: [{ name: 'dev' }, { name: 'prod' }] });
  expect((await check({ 'a.yaml': SOUND, 'b.yaml': SOUND }, '.')).json.findings).not.toEqual([]);
});

test('says what it assumed, and nothing that was stated', async () => {
  const chat = service({ 'cloud.google.com/neg': '{"ingress":true}' });
  chat.spec.ports[0].name = 'websocket';
  const input = yaml(deployment(), chat, ingress());
  const { stdout } = await evenkeel(['check', '-'], { input });
  expect(stdout).toMatch(
    /Assumed:\n.*Kubernetes 1\.\d+.*\n.*platform gke.*\n.*GkeIngress acts on Ingress\/web.*\n.*WebSockets on Service\/web/,
  );
  const stated = '--platform gke --kubernetes-version v1.33.2 --no-websockets'.split(' ');
  const { json } = await check({ 'a.yaml': yaml(deployment(), chat) }, '.', ...stated);
  expect(json.clusters).toEqual([{ name: '.', platform: 'gke', kubernetesVersion: '1.33', assumed: [] }]);
});

describe('the configuration file', () => {
  let rule: string;
  beforeAll(async () => (rule = (await check({ 'a.yaml': TYPO }, '.')).json.findings[0].rule));

  test('sets options, and flags win', async () => {
    const files = { 'a.yaml': HASTY, '.evenkeel.yaml': 'failOn: warning\nplatform: azure\nkubernetesVersion: "1.30"' };
    const { code, json } = await check(files, 'a.yaml', '--platform', 'bare-metal');
    expect([code, json.clusters]).toMatchObject([1, [{ platform: 'bare-metal', kubernetesVersion: '1.30' }]]);
    expect((await check(files, 'a.yaml', '--fail-on', 'error')).code).toBe(0);
  });

  test.each([
    [{}, 1],
    [{ kind: 'Service', name: 'web' }, 1],
    [{ kind: 'Deployment' }, 0],
    [{ name: 'other' }, 0],
    [{ namespace: 'other' }, 0],
  ])('suppresses by %j', async (scope, suppressed) => {
    const cwd = folderWith({ 'a.yaml': TYPO, 'c.yaml': yaml({ suppress: [{ rule, ...scope, reason: 'Known.' }] }) });
    const { code, stdout } = await evenkeel(['check', 'a.yaml', '--config', 'c.yaml'], { cwd });
    expect(code).toBe(1 - suppressed);
    expect(stdout).toContain(suppressed ? '1 finding suppressed' : `c.yaml:2: this suppression of ${rule} matched no`);
  });

  test.each([
    ['\nfail-on: warning', ':2: fail-on is not a key here. Did you mean failOn?'],
    ['platform: gk', ':1: platform takes gke, aws'],
    ['kubernetesVersion: 1.30', ':1: kubernetesVersion takes a version in quotes'],
    ['websockets: maybe', ':1: websockets takes true or false'],
    ['suppress: {rule: RULE}', ':1: suppress must be a list'],
    ['suppress:\n- RULE', ':2: suppress[0] must be a map'],
    ['suppress:\n- rule: RULE', ':2: suppress[0] has no reason'],
    ['suppress:\n- reason: x', ':2: suppress[0] has no rule'],
    ['suppress:\n- rule: RULE\n  reason: " "', ':3: suppress[0].reason takes some text'],
    ['suppress:\n- rule: RULE\n  reason: x\n  name:', ':4: suppress[0].name takes some text'],
    [
      'suppress:\n- reason: x\n  rule: RULEs',
      ':3: suppress[0].rule "RULEs" is not a rule of check. Did you mean RULE?',
    ],
    ['- a', ':1: the configuration must be one map'],
    ['a: [', ':1: Broken YAML'],
  ])('refuses %j', async (config, message) => {
    const { code, stderr } = await check({ 'a.yaml': SOUND, '.evenkeel.yaml': config.replace('RULE', rule) }, 'a.yaml');
    expect([code, stderr]).toEqual([2, expect.stringContaining(`.evenkeel.yaml${message.replaceAll('RULE', rule)}`)]);
  });

  test('must exist if it is named', async () => {
    expect((await check({ 'a.yaml': SOUND }, '.', '--config', 'none.yaml')).stderr).toContain('No such file');
  });
});
