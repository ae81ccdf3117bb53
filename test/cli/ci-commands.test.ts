import { guarded } from '../../cli/guarded-io';
import type { Io } from '../../cli/io';
import { evenkeel, folderWith } from './support';

const NAMES = [
  '::error::x',
  ' ::stop-commands::x',
  'a\n::error::x',
  '##[error]x',
  '##vso[task.complete]',
  "##teamcity[buildProblem description='x']",
];
const COMMAND = /^\s*::|##(?:vso|teamcity)?\[/im;

const service = (name: string, port: number) =>
  JSON.stringify({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name },
    spec: { type: 'LoadBalancer', ports: [{ port }] },
  });
const filesIn = (folder: string, port: number) =>
  NAMES.flatMap((name) => [
    [`${folder}${name}.yaml`, service(name, port)],
    [`${folder}${name}-broken.yaml`, `kind: [${name}`],
  ]);
const cwd = folderWith(Object.fromEntries([...filesIn('', 80), ...filesIn('old/', 81)]));
const files = filesIn('', 80).map(([name]) => name);

test.each([
  ...['text', 'json', 'sarif', 'github'].map((format) => [['check', ...files, '--format', format]]),
  ...['text', 'json', 'sarif', 'github', 'markdown'].map((format) => [['diff', 'old', files[0], '--format', format]]),
  ...['text', 'markdown'].map((format) => [['explain', ...files, '--format', format]]),
  [['import', ...files, '--out', 'out']],
  [['check', '.', '--config', NAMES[2]]],
  [['check', `--${NAMES[4]}`]],
  [[NAMES[3]]],
])('no name forms a command (%#)', async (argv) => {
  const { stdout, stderr } = await evenkeel(argv, { cwd });
  const ours = argv.includes('github') ? /^::(?:error|warning|notice) [^:\n]*title=[^:\n]*::/gm : /$^/;
  expect(stdout + stderr).toMatch(/error|vso/);
  expect(`${stdout.replace(ours, 'annotation ')}\n${stderr}`).not.toMatch(COMMAND);
});

test('JSON keeps the names as they are, and GitHub still gets its annotations', async () => {
  const { stdout } = await evenkeel(['check', ...files, '--format', 'json'], { cwd });
  expect(new Set(JSON.parse(stdout).findings.map(({ name }: any) => name))).toEqual(new Set(NAMES));
  expect((await evenkeel(['check', ...files, '--format', 'github'], { cwd })).stdout).toMatch(/^::error file=/m);
});

test('a command that comes in pieces is no command either, and an address is left alone', () => {
  let out = '';
  const io = guarded({ stderr: (text: string) => void (out += text) } as Io);
  for (const char of `${NAMES.join('\n')}\n`) io.stderr(char);
  io.stderr('  ::/0 and a::b\n');
  expect(out).toMatch(/ {2}::\/0 and a::b\n$/);
  expect(out.replace('::/0', '')).not.toMatch(COMMAND);
});
