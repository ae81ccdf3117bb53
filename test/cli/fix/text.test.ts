import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { evenkeel, folderWith } from '../support';
import { fixed, gitApply, objectsIn } from './support';

const APP = `# The shop.
apiVersion: apps/v1
kind: Deployment
metadata:
    name: 'web'
spec:
    replicas: 2
    selector:
        matchLabels: {app: web}
    template:
        metadata:
            labels: {app: web}
        spec:
            containers:
            - name: web # the app
              image: web:1
              readinessProbe: {httpGet: {path: /, port: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
    name: 'web'
    annotations: # none yet
spec:
    ingressClassName: nginx
    defaultBackend: {service: {name: web, port: {number: 80}}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
    sessionAffinity: ClientIP # for the basket
    selector: {app: web}
    ports: [{port: 80}]
`;

const CURED = APP.replace(
  'port: 80}}\n',
  `$&              lifecycle:
                  preStop:
                      sleep:
                          seconds: 40
            terminationGracePeriodSeconds: 80
`,
)
  .replace(
    '# none yet\n',
    '$&        nginx.ingress.kubernetes.io/affinity: cookie\n        nginx.ingress.kubernetes.io/affinity-mode: persistent\n',
  )
  .replace('sessionAffinity: ClientIP ', '');

const serviceFirst = (text: string) => text.split('---\n').reverse().join('---\n');
const json = (text: string, indent?: string | number) =>
  JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objectsIn(text) }, null, indent);

test.each<[string, (text: string) => string]>([
  ['as it is', (text) => text],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text) => `\ufeff${text}`],
  ['no last line end', (text) => serviceFirst(text).trimEnd()],
  ['CRLF and no last line end', (text) => serviceFirst(text).trimEnd().replaceAll('\n', '\r\n')],
  ['a JSON List', (text) => `${json(text, 4)}\n`],
  ['JSON with tabs', (text) => json(text, '\t')],
  [
    'a YAML List',
    (text) =>
      `apiVersion: v1\nkind: List\nitems:\n${text
        .split('---\n')
        .map((each) => `- ${each.replace(/\n(?=.)/g, '\n  ')}`)
        .join('')}`,
  ],
])('%s: only the lines that must change do, and the patch gives the same', async (_, form) => {
  expect((await fixed(form(APP))).text).toBe(form(CURED));
  const cwd = folderWith({ 'k8s/my äpp.yaml': form(APP) });
  const { stdout, code } = await evenkeel(['fix', '.'], { cwd });
  expect([code, readFileSync(join(cwd, 'k8s/my äpp.yaml'), 'utf8')]).toEqual([0, form(APP)]);
  gitApply(cwd, stdout);
  expect(readFileSync(join(cwd, 'k8s/my äpp.yaml'), 'utf8')).toBe(form(CURED));
});

test.each([
  ['# ##[error]x', 'my app.yaml'],
  ['# ##vso[task.complete]', 'äpp.yaml'],
  ["\n              args: ['a\n                ::error::x']", 'app.yaml'],
])('a patch beside %j shows no command, and applies in a subfolder too', async (line, name) => {
  const form = (text: string) => text.replace('port: 80}}\n', `port: 80}} ${line}\n`).replaceAll('\n', '\r\n');
  const plain = (text: string) => text.replaceAll(/\bweb\b/g, 'other');
  const top = folderWith({ [`k8s/${name}`]: form(APP), 'k8s/zone.yaml': plain(APP) });
  const cwd = join(top, 'k8s');
  execFileSync('git', ['init', '--quiet'], { cwd: top });
  const { code, stdout, stderr } = await evenkeel(['fix', '.'], { cwd });
  expect([code, stderr]).toEqual([0, expect.stringContaining("git's binary form")]);
  expect(stdout).not.toMatch(/##\w*\[|::error/);
  gitApply(cwd, stdout);
  expect([name, 'zone.yaml'].map((file) => readFileSync(join(cwd, file), 'utf8'))).toEqual([form(CURED), plain(CURED)]);
});

test('a comment after a tab outlives its field', async () => {
  expect((await fixed(APP.replace('ClientIP #', 'ClientIP\t#'))).text).toBe(CURED);
});

test('JSON on one line is cured', async () => {
  expect(objectsIn((await fixed(json(APP))).text)).toEqual(objectsIn(json(CURED)));
});

const withHook = (hook: string) =>
  APP.replace('nginx', 'alb').replace(
    'image: web:1\n',
    `$&              lifecycle:\n                  preStop:\n                      exec:\n                          command: ${hook}\n`,
  );
const MARGIN = ' '.repeat(26);

test.each([
  ["['sh', '-c', 'sleep 5; kill 1']", "['sh', '-c', 'sleep 60; kill 1']"],
  ['[sleep, "5"] # short', '[sleep, "60"] # short'],
  [
    `\n${MARGIN}- sh\n${MARGIN}- -c\n${MARGIN}- |\n${MARGIN}  # wait\n${MARGIN}  sleep 5\n${MARGIN}  kill 1`,
    `  # wait\n${MARGIN}  sleep 60\n${MARGIN}  kill 1\n`,
  ],
])('a hook keeps its form: %j', async (hook, cured) => {
  expect((await fixed(withHook(hook))).text).toContain(cured);
});

test('flow style stays flow style', async () => {
  const flow = APP.replace(
    / *- name: web[^]*?80}}\n/,
    '            - {name: web, image: "web:1", readinessProbe: {tcpSocket: {port: 80}}}\n',
  );
  expect((await fixed(flow)).text).toContain('{port: 80}}, lifecycle: {preStop: {sleep: {seconds: 40}}}}\n');
});

test('a place that an alias repeats is left, and the rest is cured', async () => {
  const shared = APP.replace('- name: web # the app', '- &app\n              name: web').replace(
    '---',
    '            initContainers: [{<<: *app, name: first, readinessProbe: null}]\n---',
  );
  const { text, stderr } = await fixed(shared);
  expect(stderr).toMatch(/no-shutdown-delay.*\n +Why: An anchor or alias/);
  expect(text).toContain('affinity: cookie');
  expect(text).not.toContain('lifecycle');
});

test('an anchor elsewhere is no obstacle', async () => {
  const aliased = (text: string) =>
    text.replace('matchLabels: {', 'matchLabels: &labels {').replace(' labels: {app: web}', ' labels: *labels');
  expect((await fixed(aliased(APP))).text).toBe(aliased(CURED));
});

test.each<[string, string | Buffer, RegExp]>([
  ['UTF-16', Buffer.from(`\ufeff${APP}`, 'utf16le'), /Why: The file is not UTF-8/],
  ['a broken document', `${APP}---\nkind: [\n`, /Why: The file has an input error/],
  [
    'our own output',
    `# Generated by Evenkeel. Do not edit.\n${APP}`,
    /Why: Evenkeel generated this file.*see stickiness/,
  ],
])('a file in %s is left whole', async (_, text, why) => {
  const { cwd, stderr } = await fixed(text);
  expect(stderr).toMatch(why);
  expect(readFileSync(join(cwd, 'app.yaml'))).toEqual(Buffer.from(text));
});

test('a file keeps its mode, and a link stays a link', async () => {
  const cwd = folderWith({ 'real/app.yaml': APP });
  chmodSync(join(cwd, 'real/app.yaml'), 0o750);
  symlinkSync('real/app.yaml', join(cwd, 'link.yaml'));
  await evenkeel(['fix', 'link.yaml', '--write'], { cwd });
  expect(lstatSync(join(cwd, 'link.yaml')).isSymbolicLink()).toBe(true);
  expect(statSync(join(cwd, 'real/app.yaml')).mode & 0o777).toBe(0o750);
  expect(readFileSync(join(cwd, 'real/app.yaml'), 'utf8')).toBe(CURED);
});

test('if one file cannot be written, none is', async () => {
  const [first, ...rest] = APP.split('---\n');
  const cwd = folderWith({ 'a.yaml': first, 'b.yaml': rest.join('---\n') });
  chmodSync(join(cwd, 'b.yaml'), 0o444);
  const { code, stderr } = await evenkeel(['fix', '.', '--write'], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/b.yaml is read-only.*No file was changed/)]);
  expect([readdirSync(cwd), readFileSync(join(cwd, 'a.yaml'), 'utf8')]).toEqual([['a.yaml', 'b.yaml'], first]);
});

test('piped input gets a Kustomize patch', async () => {
  const { stdout } = await evenkeel(['fix', '-', '--write'], { input: APP });
  const pod = {
    containers: [{ name: 'web', lifecycle: { preStop: { sleep: { seconds: 40 } } } }],
    terminationGracePeriodSeconds: 80,
  };
  expect(objectsIn(stdout)).toEqual([
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec: { template: { spec: pod } } },
    expect.objectContaining({ kind: 'Ingress', metadata: { name: 'web', annotations: expect.any(Object) } }),
    { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' }, spec: { sessionAffinity: null } },
  ]);
});

test('a patch for files outside the working folder says where it applies', async () => {
  const folder = folderWith({ 'app.yaml': APP });
  const { stdout, stderr } = await evenkeel(['fix', folder]);
  gitApply(/Apply the patch from (.*)\.\n/.exec(stderr)![1], stdout);
  expect(readFileSync(join(folder, 'app.yaml'), 'utf8')).toBe(CURED);
});

const isSarif = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(
  JSON.parse(JSON.stringify({ ...schema, $schema: undefined, id: undefined })),
);

test("check's JSON has each finding's edits", async () => {
  const { stdout } = await evenkeel(['check', '.', '--format', 'json'], { cwd: folderWith({ 'app.yaml': APP }) });
  const editsOf = (id: string) => JSON.parse(stdout).findings.find(({ rule }: any) => rule === id).edits;
  const place = { file: 'app.yaml', kind: 'Deployment', name: 'web', namespace: '' };
  expect(editsOf('no-shutdown-delay')).toEqual([
    { ...place, field: 'spec.template.spec.containers[0].lifecycle.preStop', value: { sleep: { seconds: 40 } } },
    { ...place, field: 'spec.template.spec.terminationGracePeriodSeconds', value: 80 },
  ]);
  expect(editsOf('service-affinity-bypassed')).toContainEqual({
    ...place,
    kind: 'Service',
    field: 'spec.sessionAffinity',
    value: null,
  });
});

test.each<[string, (text: string) => string]>([
  ['as it is', (text) => text],
  ['CRLF and no last line end', (text) => serviceFirst(text).trimEnd().replaceAll('\n', '\r\n')],
])("%s: SARIF's fixes give the text that fix does", async (_, form) => {
  const { stdout } = await evenkeel(['check', '.', '--format', 'sarif'], {
    cwd: folderWith({ 'app.yaml': form(APP) }),
  });
  expect(isSarif(JSON.parse(stdout))).toBe(true);
  let text = form(APP);
  const offset = (line: number, column: number) => text.split(/(?<=\n)/, line - 1).join('').length + column - 1;
  const replacements = JSON.parse(stdout).runs[0].results.flatMap(
    ({ fixes }: any) => fixes?.[0].artifactChanges[0].replacements ?? [],
  );
  replacements.sort((a: any, b: any) => b.deletedRegion.startLine - a.deletedRegion.startLine);
  for (const { deletedRegion: at, insertedContent } of replacements) {
    text =
      text.slice(0, offset(at.startLine, at.startColumn)) +
      insertedContent.text +
      text.slice(offset(at.endLine, at.endColumn));
  }
  expect(text).toBe(form(CURED));
});

test('a base is edited once for overlays that agree, and not at all for those that differ', async () => {
  const [app, route, service] = APP.split('---\n');
  const overlays = (second: string) =>
    folderWith({
      'base/kustomization.yaml': 'resources: [app.yaml]\n',
      'base/app.yaml': `${app}---\n${service}`,
      ...{ 'a/kustomization.yaml': 'resources: [../base, route.yaml]\n', 'a/route.yaml': route },
      ...{
        'b/kustomization.yaml': 'resources: [../base, route.yaml]\n',
        'b/route.yaml': route.replace('nginx', second),
      },
    });
  const { stdout } = await evenkeel(['fix', '.'], { cwd: overlays('nginx') });
  expect(stdout.match(/seconds: 40/g)).toHaveLength(1);
  const differing = await evenkeel(['fix', '.'], { cwd: overlays('alb') });
  expect(differing.stderr).toMatch(/Why: Overlays share Deployment\/web/);
  expect(differing.stdout).not.toContain('preStop');
});
