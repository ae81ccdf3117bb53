import fc from 'fast-check';
import { dump } from 'js-yaml';
import { readSources } from '../../../engine/source/read';
import { splitDocuments } from '../../../engine/source/split';

const HEAD = 'apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n';
const SERVICE = `${HEAD}spec:\n  ports:\n    - name: hé\n      port: 80\n    - port: 443\n`;
const JSON_SERVICE = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' } };

const readAll = (files: Record<string, string | Buffer>) =>
  readSources(Object.entries(files).map(([path, content]) => ({ path, bytes: Buffer.from(content) })));
const read = (content: string | Buffer, path = 'a.yaml') => readAll({ [path]: content });
const specOf = (yaml: string) => {
  const { manifests, errors } = read(`${HEAD}spec: ${yaml}\n`);
  expect(errors).toEqual([]);
  return manifests[0].get('spec').value;
};

describe('the same manifest, saved another way', () => {
  const utf16 = (text: string) => Buffer.from(text, 'utf16le');
  test.each<[string, string | Buffer]>([
    ['a BOM', `\ufeff${SERVICE}`],
    ['CRLF', SERVICE.replaceAll('\n', '\r\n')],
    ['CR', SERVICE.replaceAll('\n', '\r')],
    ['UTF-16 from PowerShell', utf16(`\ufeff${SERVICE.replaceAll('\n', '\r\n')}`)],
    ['UTF-16 with no mark', utf16(SERVICE)],
    ['big-endian UTF-16', utf16(`\ufeff${SERVICE}`).swap16()],
    ['empty documents and comments', `${SERVICE}--- # none\n\n---\n# {{ if }}\n...\n---\nnull\n`],
    ['a Latin-1 comment', Buffer.concat([Buffer.from(SERVICE), Buffer.from('# é\n', 'latin1')])],
  ])('%s', (_, content) => {
    const { manifests, errors } = read(content);
    expect(errors).toEqual([]);
    expect(manifests.map((m) => m.get().value)).toEqual([read(SERVICE).manifests[0].get().value]);
    expect(manifests[0].origin.lineOf!(['spec', 'ports', 0, 'port'])).toBe(8);
  });

  test('files joined with their marks, and a directive', () => {
    expect(read(`%YAML 1.1\n---\n${HEAD}\ufeff---\n${HEAD}`).manifests).toHaveLength(2);
  });

  test('any JSON value survives as YAML and as JSON', () => {
    const survives = (spec: unknown) => {
      const text = JSON.stringify({ ...JSON_SERVICE, spec }, null, '\t');
      const json = JSON.parse(text);
      for (const form of [text, dump(json, { forceQuotes: true })]) {
        const { manifests, errors } = read(form);
        if (!text.includes('{{')) expect([errors, manifests[0].get().value]).toEqual([[], json]);
      }
    };
    fc.assert(fc.property(fc.jsonValue({ maxDepth: 3 }), survives), { seed: 5, numRuns: 200 });
  });
});

describe('as kubectl 1.34 reads them', () => {
  test.each<[string, unknown]>([
    ['[yes, Yes, y, on, NO, n, Off, yEs]', [true, true, true, true, false, false, false, 'yEs']],
    ['[0777, 0o17, 0O17, -0o7, 0X1F, -0b11, 089, 0_7, 0x]', [511, 15, 15, -7, 31, -3, 89, 7, '0x']],
    ['[1_000, 1_, _1, 1e3, 1., .5, ._5, +1, 1e999, 1.2.3]', [1000, 1, '_1', 1000, 1, 0.5, '._5', 1, '1e999', '1.2.3']],
    ['[2001-01-01, 2001-01-01T00:00:00Z, 1:30, =]', ['2001-01-01', '2001-01-01T00:00:00Z', '1:30', '=']],
    ['[~, Null, nUll, "no", \'1\']', [null, null, 'nUll', 'no', '1']],
    ['[!foo 1, !!str 1, !!binary aGk=, !!int "3", !x {a: 1}]', ['1', '1', 'hi', 3, { a: 1 }]],
    ['{on: 1, 0x10: 2}', { true: 1, 16: 2 }],
    ['{a: 1, <<: {a: 2, b: 3}, b: 4}', { a: 2, b: 4 }],
    ['{<<: [{a: 1}, {a: 2}], <<: {c: 1}, "<<": 2}', { a: 1, c: 1, '<<': 2 }],
    ['\n  a: [\n1,\n2\n]\n  b: "x\ny"', { a: [1, 2], b: 'x y' }],
  ])('%j', (yaml, value) => expect(specOf(yaml)).toEqual(value));

  test('__proto__ is a key like any other', () => {
    const spec = specOf('{<<: {__proto__: {a: 1}}, constructor: 2}') as any;
    expect([Object.keys(spec), spec.a]).toEqual([['__proto__', 'constructor'], undefined]);
  });
});

describe('lines', () => {
  test('count from the top of the file, and fall back to the nearest ancestor', () => {
    const lineOf = read(`${HEAD}---\n# note\n${SERVICE}`).manifests[1].origin.lineOf!;
    const paths = [[], ['spec', 'type'], ['spec', 'ports', 1], ['spec', 'ports', 0, 'port'], ['spec', 'ports', 7]];
    expect(paths.map(lineOf)).toEqual([7, 11, 15, 14, 12]);
  });

  test('lead to the anchor of a merged value', () => {
    const lineOf = read(`${HEAD}a: &a\n  x: 1\n  z: 1\nb:\n  <<: [*a]\n  z: 2\nc: *a`).manifests[0].origin.lineOf!;
    expect([['b', 'x'], ['b', 'z'], ['c'], ['c', 'z']].map(lineOf)).toEqual([6, 10, 11, 7]);
  });
});

describe('JSON and lists', () => {
  const pretty = (value: object) => JSON.stringify(value, null, 2);
  const placed = (text: string) => read(text, 'a.json').manifests.map((m) => [m.label, m.origin.lineOf!(['kind'])]);

  test('values one after another', () => {
    const tricky = { ...JSON_SERVICE, metadata: { name: '"}{' } };
    expect(placed(`${pretty(tricky)}\n${pretty(JSON_SERVICE)}${JSON.stringify(JSON_SERVICE)}\n`)).toEqual([
      ['Service/"}{', 3],
      ['Service/web', 10],
      ['Service/web', 14],
    ]);
  });

  test.each([pretty, JSON.stringify, dump, (list: object) => dump(list, { seqNoIndent: true })])(
    'a long List is read item by item, with the right lines (%#)',
    (print: (list: object) => string) => {
      const items = ['a', 'b', 'c'].map((name) => ({ ...JSON_SERVICE, metadata: { name }, data: ['x'.repeat(4e5)] }));
      const text = print({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });
      const { manifests, errors } = read(text);
      expect([errors, manifests.map((m) => m.get().value), splitDocuments(text).length > 3]).toEqual([[], items, true]);
      expect(text.split('\n')[manifests[2].origin.lineOf!(['metadata', 'name']) - 1]).toMatch(/name"?: ?"?c/);
    },
  );

  test('a List, and a typed list whose items have no kind', () => {
    expect(placed(pretty({ apiVersion: 'v1', kind: 'List', items: [JSON_SERVICE] }))).toEqual([['Service/web', 7]]);
    const items = [{ metadata: { name: 'a' } }];
    expect(placed(pretty({ apiVersion: 'v1', kind: 'PodList', items }))).toEqual([['Pod/a', 5]]);
  });
});

describe('unusable input', () => {
  const bomb = Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}, *a${i}]`).join('\n');
  const chain = Array.from({ length: 120 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}]`).join('\n');
  test.each<[string, string, number, RegExp]>([
    ['bad indentation', `${HEAD} spec: {}\n`, 5, /Broken YAML.*indentation/],
    ['a tab', `${HEAD}spec:\n\ttype: x\n`, 6, /Indent with spaces/],
    ['an open bracket', `${HEAD}spec: [1, 2\n`, 5, /missing quote, bracket/],
    ['an open quote', `${HEAD}a: "x\nb: 1\nc: 2\nd: 3\n`, 6, /missing quote/],
    ['a duplicate key', `${HEAD}  name: again\n`, 5, /Duplicate key "name"/],
    ['a duplicate key after a merge', `${HEAD}a:\n  b: 1\n  <<: {c: 1}\n  b: 2\n`, 8, /Duplicate key "b"/],
    ['a duplicate key in JSON', '{\n"kind": "A",\n"kind": "B"}', 3, /Duplicate key "kind"/],
    ['cut-off JSON', '{\n"kind": "A",\n"metadata": {', 3, /Broken YAML or JSON/],
    ['a template block', `{{- if .Values.on }}\n${HEAD}{{- end }}\n---\n{{ x }}: 1`, 1, /unrendered Helm/],
    ['a template value', `${HEAD}spec:\n  type: {{ $type }}\n`, 6, /unrendered Helm/],
    ['a template with a suffix', `${HEAD}spec:\n  a: {{ .Release.Name }}-web\n`, 6, /unrendered Helm/],
    ['a template that parses', `${HEAD}spec:\n  type: "{{ .Values.type }}"\n`, 6, /unrendered Helm/],
    ['a template in a name', HEAD.replace('web', 'web-{{ env }}'), 4, /unrendered template.*Jinja/],
    ['a Jinja block', `${HEAD}{% if on %}\nspec: {}\n{% endif %}\n`, 5, /unrendered template.*Jinja/],
    ['a fault beside template text', `${HEAD}data:\n  a: |\n    {{ $labels.x }}\n  b: 1\n  b: 2`, 9, /Duplicate/],
    ['no kind', HEAD.replace('kind', 'Kind'), 1, /no usable kind.*Rename "Kind"/],
    ['no apiVersion', HEAD.replace('apiVersion: v1\n', ''), 1, /Add apiVersion/],
    ['a kind that is no text', HEAD.replace('Service', '[]'), 2, /Replace a list/],
    ['an alias inside its anchor', `${HEAD}a: &a [*a]`, 5, /no finished anchor/],
    ['infinity', `${HEAD}a: .inf`, 5, /infinity/],
    ['aliases of a long text', `a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(400)}]`, 2, /limit of 1,000,000/],
    ['an alias bomb', `a0: &a0 x\n${bomb}`, 13, /limit of 1,000,000/],
    ['a vast document', `[${'1,'.repeat(6e6)}]`, 1, /limit of about 5,000,000/],
    ['deep nesting', `${HEAD}a: ${'['.repeat(100_000)}`, 5, /limit of 100 levels/],
    ['deep nesting through aliases', `a0: &a0 x\n${chain}`, 101, /limit of 100 levels/],
  ])('%s', (_, text, line, message) => {
    expect(read(text).errors).toEqual([{ file: 'a.yaml', line, message: expect.stringMatching(message) }]);
  });

  test('hides no other document', () => {
    const { manifests, errors } = read(`${HEAD}---\na: [\n---\n${HEAD}`);
    expect([manifests.length, errors.map(({ line }) => line)]).toEqual([2, [6]]);
  });

  test('never throws, wherever a file is damaged', () => {
    const scraps = fc.constantFrom(...'{ } [ ] " \' : - ? &a *a <<: ! | > # % \t \n \0 --- {{'.split(' '), ' ');
    const edits = fc.array(fc.tuple(fc.nat(SERVICE.length), scraps), { maxLength: 4 });
    const damage = (text: string, [at, scrap]: [number, string]) => text.slice(0, at) + scrap + text.slice(at);
    const holds = (list: [number, string][]) => {
      const { manifests, files, skipped } = read(list.reduce(damage, SERVICE));
      expect(files + skipped).toBe(1);
      for (const { origin } of manifests) expect(origin.lineOf!(['spec', 'ports', 0])).toBeGreaterThan(0);
    };
    fc.assert(fc.property(edits, holds), { seed: 5, numRuns: 1000 });
  });
});

test('template text that a program reads is no unrendered chart', () => {
  const text = [
    `${HEAD.replace('Service', 'ConfigMap')}data:\n  a: "{{ .Values.a }}"`,
    `${HEAD}  annotations:\n    vault: '{{ with secret "a" }}'`,
    `${HEAD.replace('v1', 'helm.toolkit.fluxcd.io/v2')}spec:\n  values: {a: "{{ .Release.Name }}"}`,
  ].join('\n---\n');
  expect(read(text)).toMatchObject({ errors: [], manifests: { length: 3 } });
});

test('files that are not manifests are skipped and counted', () => {
  const input = readAll({
    'Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
    'values-prod.yaml': 'kind: Deployment\nmetadata: {}\n',
    'tsconfig.json': '{ // comment\n"a": 1 }',
    'README.md': `# Web\n\n${HEAD}`,
    'empty.yaml': '',
    'kind.yaml': 'apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n',
    'prod/kustomization.yaml': `apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization
resources: [web.yaml]\npatches: [{path: ./a.yaml}]\npatchesStrategicMerge: [../b.yaml]`,
    'prod/a.yaml': HEAD,
    'b.yaml': HEAD,
    'prod/web.yaml': HEAD,
  });
  expect(input).toMatchObject({ errors: [], files: 1, skipped: 9 });
  expect(input.manifests.map((m) => m.origin.file)).toEqual(['prod/web.yaml']);
});
