import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeFleet } from './fleets';
import { type Job, type Measurement, sideBySide } from './measure';

// `npm run bench` compiles this folder first, so that no measurement includes a TypeScript compiler by accident.
// Name some of the parts, as in `npm run bench -- checking`, to run only those.

const work = mkdtempSync(join(tmpdir(), 'evenkeel-bench-'));
const at = (name: string): string => join(work, name);
const node = (...args: string[]): Job => ({ command: [process.execPath, ...args] });
const evenkeel = (...args: string[]): Job => node('lib/cli/main.js', ...args);

function synth(script: string, count: number, folder: string, ...more: string[]): Job {
  const prepare = (): void => rmSync(at(folder), { recursive: true, force: true });
  return { ...node(join(__dirname, 'cases', script), `${count}`, at(folder), ...more), prepare };
}

function row(work: string, ours: Measurement, other: Measurement, clock: 'cpu' | 'wall', most?: number): void {
  const ratio = ours[clock] / other[clock];
  const verdict = most === undefined ? '' : `at most ${most}${ratio <= most ? '' : ': MISSED'}`;
  if (most !== undefined && ratio > most) process.exitCode = 1;
  console.log(
    `| ${work} | ${clock} | ${ours[clock].toFixed(2)} s | ${other[clock].toFixed(2)} s | ${ratio.toFixed(2)} | ${verdict} |`,
  );
}

/** A chart that repeats the objects of our first app for each name. */
function helm(count: number): Job | undefined {
  if (spawnSync('helm', ['version']).status !== 0) return undefined;
  const objects = readFileSync(at('1k/app-0.k8s.yaml'), 'utf8').replaceAll('app-0', '{{ .name }}');
  mkdirSync(at('helm/templates'), { recursive: true });
  writeFileSync(at('helm/Chart.yaml'), 'apiVersion: v2\nname: fleet\nversion: 1.0.0\n');
  writeFileSync(
    at('helm/values.yaml'),
    JSON.stringify({ apps: Array.from({ length: count }, (_, i) => ({ name: `app-${i}` })) }),
  );
  writeFileSync(at('helm/templates/apps.yaml'), `{{- range .Values.apps }}\n---\n${objects}{{- end }}\n`);
  return { command: ['helm', 'template', at('helm')] };
}

function againstHelm(): void {
  const thousand = synth('evenkeel.js', 1000, '1k', '1');
  sideBySide(1, thousand);
  const withHelm = helm(1000);
  if (!withHelm) return console.log('| `helm template`: not measured, helm is not on the PATH | | | | | |');
  const [ours, templated] = sideBySide(9, thousand, withHelm);
  row('Synthesize 1,000 apps; `helm template` on the same objects', ours, templated, 'cpu', 1.25);
}

function synthesis(): void {
  const thousand = synth('evenkeel.js', 1000, '1k', '1');
  const plus = [synth('cdk8s-plus.js', 1000, 'plus'), synth('cdk8s-plus.js', 1000, 'plus', 'one-chart')];
  const jobs = [
    thousand,
    ...plus,
    synth('evenkeel.js', 10_000, '10k', '1'),
    synth('evenkeel.js', 1000, 'plain', '1', 'plain'),
  ];
  const [ours, charts, oneChart, large, plain] = sideBySide(3, ...jobs);
  row('Synthesize 1,000 apps; cdk8s-plus-27 with 1,000 charts', ours, charts, 'cpu', 0.2);
  row('The same; cdk8s-plus-27 with one chart', ours, oneChart, 'cpu');
  row('The same in a plain `cdk8s.App`; cdk8s-plus-27 with 1,000 charts', plain, charts, 'cpu');
  row('Synthesize 10,000 apps; 1,000', large, ours, 'cpu', 12);
  const gigabytes = (Number(large.said) * 1024) / 1e9;
  if (!(gigabytes < 1.2)) process.exitCode = 1;
  console.log(`| 10,000 apps at their peak | memory | ${gigabytes.toFixed(2)} GB | | | at most 1.2 GB |`);
}

/** Synthesizes so many apps, and again with new images. Gives the `check` of the first and the `diff` of the two. */
function checkAndDiff(count: number): Job[] {
  const [old, next] = ['1', '2'].map((tag) => `fleet-${count}-${tag}`);
  if (!existsSync(at(old))) {
    sideBySide(1, synth('evenkeel.js', count, old, '1'), synth('evenkeel.js', count, next, '2'));
  }
  return [evenkeel('check', at(old)), evenkeel('diff', at(old), at(next))];
}

function checking(): void {
  const bareParse = node(join(__dirname, 'cases/parse.js'), at('fleet-1000-1'));
  const [parse, check, diff] = sideBySide(7, bareParse, ...checkAndDiff(1000));
  row('`check` on 1,000 apps; a bare js-yaml parse', check, parse, 'cpu', 3);
  row('`diff` of 1,000 new images; that `check`', diff, check, 'cpu', 2.5);
  const [oneFile, bare] = sideBySide(31, evenkeel('check', 'dist/chat.k8s.yaml'), node('-e', '0'));
  row('`check` on one small file; `node -e 0`', oneFile, bare, 'wall', 5);
}

function tenfold(work: string, small: Job, large: Job, rounds = 3): void {
  const [few, many] = sideBySide(rounds, small, large);
  row(work, many, few, 'cpu', 12);
}

function scaling(): void {
  const [[check, diff], [checkLarge, diffLarge]] = [1000, 10_000].map(checkAndDiff);
  tenfold('`check` on 10,000 apps; on 1,000', check, checkLarge);
  tenfold('`diff` of 10,000 new images; of 1,000', diff, diffLarge);
  const [few, many] = [300, 3000].map((count) => writeFleet(at(`plain-${count}`), count));
  tenfold('`fix` of 3,000 hand-written apps; of 300', evenkeel('fix', few), evenkeel('fix', many));
  const imported = (folder: string): Job => ({
    ...evenkeel('import', folder, '--out', at('imported')),
    prepare: () => rmSync(at('imported'), { recursive: true, force: true }),
  });
  const [some, more] = [100, 1000].map((count) => imported(writeFleet(at(`live-${count}`), count)));
  tenfold('`import` of 1,000 hand-written apps; of 100', some, more, 1);
  const [small, large] = [300, 3000].map((count) => evenkeel('check', writeFleet(at(`picked-${count}`), count, true)));
  tenfold('`check` on 3,000 apps with `matchExpressions`; on 300', small, large);
}

function examples(): void {
  const typeChecking = [
    '--app',
    'npx ts-node --project bench/type-checking.json apps/main.ts',
    '--output',
    at('examples'),
  ];
  const [ours, theirs] = sideBySide(
    3,
    { command: ['npm', 'run', '-s', 'synth'] },
    { command: ['npx', 'cdk8s', 'synth', ...typeChecking] },
  );
  row('`npm run synth`; `cdk8s synth` with type-checking ts-node', ours, theirs, 'wall', 1);
}

const PARTS = { helm: againstHelm, synthesis, checking, scaling, examples };

try {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => !(name in PARTS));
  if (unknown) throw new Error(`There is no part ${unknown}. The parts are ${Object.keys(PARTS).join(', ')}.`);
  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}\n`);
  console.log('| Work; compared with | Clock | Evenkeel | Other | Ratio | Target |\n|---|---|---|---|---|---|');
  for (const [name, part] of Object.entries(PARTS)) if (!asked.length || asked.includes(name)) part();
} finally {
  rmSync(work, { recursive: true, force: true });
}
