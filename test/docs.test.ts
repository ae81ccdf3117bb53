import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { transformSync } from '@swc/core';
import { Chart, Duration } from 'cdk8s';
import ts from 'typescript';
import { Drain, GitOpsApp, TraefikIngress, WebApp } from 'evenkeel';
import { listFiles } from '../constructs/output/folder';
import { generatedPages } from '../scripts/docs/pages';
import { evenkeel, folderWith } from './cli/support';
import { BALANCERS } from './support/balancers';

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

const links = pages.flatMap(({ name, text }) =>
  [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, target, anchor]) => ({
    from: name,
    to: target ? join(dirname(name), target) : name,
    anchor,
  })),
);
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

test('every relative link leads to a file, and to a heading that it has', () => {
  const anchorsOf = (page) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter(({ to }) => !existsSync(join(ROOT, to)))).toEqual([]);
  expect(links.filter(({ to, anchor }) => anchor && !anchorsOf(to).includes(anchor))).toEqual([]);
});

test.each(BALANCERS)('the table of evidence links $name to a page', ({ name }) => {
  const linked = textOf('docs/balancers.md')
    .split('## Evidence')[1]
    .match(/\[.*?\](?=\(balancers\/)/g)!;
  expect(linked.join()).toContain(`\`${name}\``);
});

test('every page can be reached from the README', () => {
  const reached = new Set(['README.md']);
  for (const page of reached) links.filter(({ from }) => from === page).forEach(({ to }) => reached.add(to));
  expect(pages.map(({ name }) => name).filter((name) => !reached.has(name))).toEqual([]);
});

test("the README's timeline is what explain prints, and its drill is the manual's", async () => {
  const readme = textOf('README.md');
  const [drill, timeline] = [...readme.matchAll(/^```text\n([^]*?)^```/gm)].map(([, text]) => text.split('[...]\n'));
  const { stdout } = await evenkeel(['explain', /From `evenkeel explain (\S+)`/.exec(readme)![1]], { cwd: ROOT });
  for (const part of timeline) expect(stdout).toContain(part);
  for (const part of drill) expect(textOf('docs/drill.md')).toContain(part);
});

test.each([
  ['auto', 30, 40, 80],
  ['auto', 120, 130, 260],
  ['proxy', 30, 55, 95],
  ['inApp', 30, undefined, 55],
])('the example of Drain.%s() with requests of %d s holds', (drain, longest, sleep, grace) => {
  const app = new GitOpsApp();
  const { deployment } = new WebApp(new Chart(app, 'web'), 'web', {
    ...{ image: 'web:1', port: 8080, balancer: new TraefikIngress() },
    ...{ drain: Drain[drain](), longestRequest: Duration.seconds(longest) },
  });
  const pod = deployment.toJson().spec.template.spec;
  expect(pod.containers[0].lifecycle?.preStop.sleep.seconds).toBe(sleep);
  expect(pod.terminationGracePeriodSeconds).toBe(grace);
  expect(textOf('docs/draining.md')).toMatch(new RegExp(`[Gg]race period.* ${grace} s`));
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
