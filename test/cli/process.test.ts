import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { bundle } from '../../scripts/bundle';
import { deployment, service } from '../support/objects';
import { evenkeel, folderWith } from './support';

const ROOT = join(__dirname, '../..');
const faulty = (_: unknown, i: number) => dump(service({}, { sessionAfinity: 'None' }, `web-${i}`));
/** Large enough to fill a pipe, and to count as long work. */
const INPUT = Array.from({ length: 2500 }, faulty).join('---\n');

let cwd: string;

beforeAll(() => {
  cwd = folderWith({ 'package.json': '{"version": "9.9.9"}', 'a.yaml': INPUT });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  return bundle(join(cwd, 'lib'));
});

function shell(script: string) {
  const options = { cwd, encoding: 'utf8', maxBuffer: 2 ** 26 } as const;
  const prelude = 'set -o pipefail; evenkeel() { "$0" lib/cli/main.js "$@"; }';
  const { status, stdout, stderr } = spawnSync('bash', ['-c', `${prelude}; ${script}`, process.execPath], options);
  return { code: status, stdout, stderr };
}

test('a long report reaches a pipe whole, and is what the source gives', async () => {
  const expected = await evenkeel(['check', '-', '--format', 'json'], { input: INPUT });
  expect(JSON.parse(expected.stdout).findings).toHaveLength(2500);
  expect(shell('cat a.yaml | evenkeel check - --format json | cat')).toEqual(expected);
});

test('a reader that leaves early changes neither the exit code nor standard error', () => {
  expect(shell('evenkeel check <(cat a.yaml) | head -c 4')).toEqual({ code: 1, stdout: '/dev', stderr: '' });
});

test.each([
  ['no package for plain block YAML', dump(service()), ['command.js', 'main.js']],
  ['js-yaml alone for any other style', dump(service(), { flowLevel: 1 }), ['command.js', 'js-yaml.cjs.js', 'main.js']],
])('check loads %s', (_, input, expected) => {
  const spy = `process.on('exit', () => console.error(Object.keys(require.cache).map((f) => path.basename(f)).join()))`;
  const script = `process.argv.splice(1, 0, ''); ${spy}; require('./lib/cli/main.js')`;
  const args = ['-e', script, 'check', '-'];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8', input });
  expect([status, stderr.trim().split(',').sort()]).toEqual([0, expected]);
});

test('the bundle refuses a bad call, and finds its version', () => {
  expect(shell('evenkeel check')).toMatchObject({ code: 2, stderr: expect.stringMatching(/^evenkeel: no PATH/) });
  expect(shell('evenkeel --version')).toEqual({ code: 0, stdout: '9.9.9\n', stderr: '' });
});

test("check's edits come from the file of fix", () => {
  const input = JSON.stringify([deployment(), service({}, { type: 'LoadBalancer' })], (key, value) =>
    key === 'lifecycle' ? undefined : value,
  );
  expect(shell(`echo '${input}' > b.json; evenkeel check b.json --format json`).stdout).toContain('"edits"');
});

test('diff runs from a file of its own', () => {
  expect(shell('grep -c object-renamed lib/cli/{main,check/command,diff/command}.js').stdout).toMatch(
    /:0\n.*:0\n.*:1\n$/,
  );
  expect(shell('evenkeel diff a.yaml a.yaml')).toMatchObject({ code: 0, stderr: '' });
  expect(shell('evenkeel diff a.yaml missing')).toMatchObject({
    code: 2,
    stderr: expect.not.stringMatching(/internal/),
  });
});
