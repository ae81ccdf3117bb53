import { readSources } from '../../../engine/source/read';
import { mayBeManifest } from '../../../engine/source/signs';

const HEAD = 'apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n';
const read = (text: string) => readSources([{ path: 'a.yaml', bytes: Buffer.from(text) }]);

describe("Helm's text around the YAML", () => {
  const chart = `---\n# Source: a/templates/web.yaml\n${HEAD}`;
  const release = 'NAME: r\nLAST DEPLOYED: Mon Jan  5 10:00:00 2026\nSTATUS: pending-install\nTEST SUITE: None\n';
  const notes = `NOTES:\n1. Run: kubectl get "pods\n---\n${HEAD.replace('web', 'example')}`;
  const values = 'USER-SUPPLIED VALUES:\n{}\n\nCOMPUTED VALUES:\nkind: Deployment\nmetadata: {}\n\n';
  test.each<[string, string, number]>([
    ['a warning', `WARNING: Kubernetes configuration file is insecure. Location: /a\n${HEAD}`, 1],
    ['logs', `walk.go:74: found symbolic link in path: a: b\nlevel=WARN msg="a: b"\nSaving 1 charts\n${chart}`, 1],
    ['logs between charts', `${chart}coalesce.go:286: warning: cannot overwrite: x\nPulled: a/b:1\n${chart}`, 2],
    ['a dry run', `${release}HOOKS:\nMANIFEST:\n${chart}\n${notes}`, 1],
    ['hooks', `Release "r" has been upgraded. Happy Helming!\n${release}HOOKS:\n${chart}MANIFEST:\n${chart}`, 2],
    ['--debug', `install.go:214: [debug] a: ""\n\n${release}${values}HOOKS:\nMANIFEST:\n${chart}${notes}`, 1],
    ['two releases', `${release}HOOKS:\nMANIFEST:\n${chart}${notes}`.repeat(2), 2],
  ])('%s', (_, text, count) => {
    const { manifests, errors } = read(text);
    expect(errors).toEqual([]);
    const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' } };
    expect(manifests.map((each) => each.get().value)).toEqual(Array(count).fill(service));
    for (const { origin } of manifests) expect(text.split('\n')[origin.lineOf!(['kind']) - 1]).toBe('kind: Service');
  });

  test('is not an error of Helm, nor a manifest above its output', () => {
    expect(read(`Error: YAML parse error on a: line 3: bad\n${chart}`).errors).toHaveLength(1);
    expect(read(HEAD + chart).manifests).toHaveLength(2);
  });
});

test.each([
  ['a: *port # the same', { a: 80 }],
  ['a: {b: *port}', { a: { b: 80 } }],
  ['a: [1, *port ]', { a: [1, 80] }],
])('a List over 1 MB with %s', (use, spec) => {
  const item = (more: string) => `- ${HEAD.replaceAll('\n', '\n  ')}spec:\n    ${more}\n`;
  const items = item(`a: &port 80\n    b: ${'x'.repeat(1e6)}`) + item(use);
  const { manifests, errors } = read(`apiVersion: v1\nkind: List\nitems:\n${items}`);
  expect([errors, manifests[1].get('spec').value]).toEqual([[], spec]);
});

test('thousands of lines that go on a quoted text or a list from the left margin', () => {
  const spec = `  a: '{\n${'  "it\'\'s": [\n'.repeat(3000)}}'\n  b: |\n    "x\n      [\n  c: [ # it's\n"]", d's,\n]\n`;
  const { manifests, errors } = read(`${HEAD}spec:\n${spec}`);
  expect(errors).toEqual([]);
  const a = `{ ${'"it\'s": [ '.repeat(3000)}}`;
  expect(manifests[0].get('spec').value).toEqual({ a, b: '"x\n  [\n', c: [']', "d's"] });
});

describe('a slip in the white space', () => {
  test.each<[string, string, number, RegExp]>([
    ['no-break spaces as indent', 'spec:\n\u00a0\u00a0type: NodePort\n', 6, /U\+00A0, a no-break space/],
    ['one after a colon', 'spec:\n  type:\u00a0NodePort\n  ports: []\n', 6, /U\+00A0/],
    ['a merge conflict', '<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\n', 5, /merge conflict/],
    ['a fence', '```\n', 5, /Markdown fence/],
    ['an item inside the one above', 'spec:\n  args:\n  - a\n    - b\n', 8, /Line up their dashes/],
    ['a key far above the damage', 'spec:\n  a: 1\nb:\n    c: 1\n    d: 1\n    e: 1\n  f: 1\n', 7, /0 spaces.*needs 2/],
  ])('%s', (_, more, line, message) => {
    expect(read(HEAD + more).errors).toEqual([{ file: 'a.yaml', line, message: expect.stringMatching(message) }]);
  });

  test('is none inside a text', () => {
    const text = `${HEAD}a: |\n  \u00a0b\n  - c\n    - d\ne: f\u00a0g\nh:\n- i:\n  - j\n- ${'k '.repeat(40)}\n  - l\n`;
    expect(read(text).errors).toEqual([]);
  });
});

test.each([
  ['releases:\n{{ range .Values.a }}\n- name: a\n  kind: b\n', false],
  ['a:\n  ~: none\n', false],
  ['kind: [Service\n', true],
  ['{"kind": "Service"', true],
  ['    apiVersion: v1\n    kind: "Service\n', true],
])('whether %j may be a manifest', (text, may) => expect(mayBeManifest(text)).toBe(may));
