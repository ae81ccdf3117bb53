import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { transformSync } from '@swc/core';
import { Chart } from 'cdk8s';
import ts from 'typescript';
import { GitOpsApp } from 'evenkeel';
import { listFiles } from '../constructs/output/folder';
import { generatedPages } from '../scripts/docs/pages';
import { folderWith } from './cli/support';

const ROOT = join(__dirname, '..');
const pages = ['README.md', ...listFiles(join(ROOT, 'docs'), 'docs/')].map((name) => ({
  name,
  text: readFileSync(join(ROOT, name), 'utf8'),
}));
const examples = pages.flatMap(({ name, text }) =>
  [...text.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code], i) => ({ name: `${name}.${i + 1}.ts`, code })),
);

// The example of AppFiles reads the YAML file that its page shows.
const appFile = /^```yaml\n([^]*?)^```/m.exec(readFileSync(join(ROOT, 'docs/app-files.md'), 'utf8'))![1];
beforeAll(() => process.chdir(folderWith({ 'teams/chat/chat.yaml': appFile })));
afterAll(() => process.chdir(ROOT));

test('the generated tables are current; `npm run docs` renews them', () => {
  for (const { current, wanted } of generatedPages()) expect(current).toBe(wanted);
});

test('every relative link leads to a file', () => {
  const links = pages.flatMap(({ name, text }) =>
    [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(name), target)),
  );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((link) => !existsSync(join(ROOT, link)))).toEqual([]);
});

test('the examples compile, given an `app` and a `chart`', () => {
  const globals = "declare const app: import('evenkeel').GitOpsApp; declare const chart: import('cdk8s').Chart;";
  const sources = new Map([
    [join(ROOT, 'globals.d.ts'), globals],
    ...examples.map(({ name, code }) => [join(ROOT, name), `${code}\nexport {};`] as const),
  ]);
  const { options } = ts.parseJsonConfigFileContent(
    ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile).config,
    ts.sys,
    ROOT,
  );
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => sources.get(file) ?? ts.sys.readFile(file);
  const program = ts.createProgram([...sources.keys()], options, host);
  const files = [...sources.keys()].map((file) => program.getSourceFile(file)!);
  const problems = files.flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ]);
  expect(examples.length).toBeGreaterThan(8);
  expect(ts.formatDiagnostics(problems, host)).toBe('');
});

test.each(examples)('$name synthesizes with no error and no warning', ({ code }) => {
  const apps = [new GitOpsApp()];
  const synth = jest.spyOn(GitOpsApp.prototype, 'synth').mockImplementation(function (this: GitOpsApp) {
    apps.push(this);
  });
  const script = transformSync(code, {
    jsc: { target: 'es2022', parser: { syntax: 'typescript' } },
    module: { type: 'commonjs' },
  }).code;
  new Function('require', 'exports', 'app', 'chart', `{${script}}`)(
    jest.requireActual,
    {},
    apps[0],
    new Chart(apps[0], 'docs', { namespace: 'docs' }),
  );
  synth.mockRestore();
  expect(apps.flatMap((app) => app.check()).filter((finding) => finding.severity !== 'info')).toEqual([]);
});
