import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { folderWith } from '../cli/support';
import { CHAT } from '../support/init-project';

// Installs as a stranger would, outside the checkout. It needs the npm registry; the git URL has what is committed.

const ROOT = join(__dirname, '../..');
const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_(local_)?prefix)|INIT_CWD|JEST_|NODE_PATH)/.test(name),
    ),
  ),
  PATH: process.env
    .PATH!.split(':')
    .filter((folder) => !folder.startsWith(ROOT))
    .join(':'),
  npm_config_update_notifier: 'false',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_prefer_offline: 'true',
  CDK8S_CHECK_UPGRADE: 'false',
};
jest.setTimeout(600_000);

function sh(cwd: string, command: string, expected = 0) {
  const { status, stdout, stderr } = spawnSync(command, { cwd, env, shell: true, encoding: 'utf8' });
  if (status !== expected) throw new Error(`${command} gave ${status}:\n${stdout}\n${stderr}`);
  return stdout + stderr;
}

const APP = `
const app = new GitOpsApp();
new StickyWebApp(new Chart(app, 'chat'), 'chat', { image: 'chat:1', port: 3000, balancer: new GkeIngress() });
app.synth();
`;
const IMPORTS = `import { Chart } from 'cdk8s';\nimport { GitOpsApp, GkeIngress, StickyWebApp } from 'evenkeel';`;
const PROGRAMS = {
  'main.ts': IMPORTS + APP,
  'main.mjs': IMPORTS + APP,
  'main.cjs': IMPORTS.replace(/import (.*) from (.*);/g, 'const $1 = require($2);') + APP,
};

let packs: string;
beforeAll(() => {
  packs = folderWith({});
  for (const folder of ['.', 'drain']) sh(join(ROOT, folder), `npm pack --pack-destination ${packs}`);
});
const tarball = () => join(packs, `evenkeel-${version}.tgz`);

test('the package holds only the library, its types and what `init` copies', () => {
  const files = sh(packs, `tar -tzf ${tarball()}`)
    .trim()
    .split('\n')
    .map((file) => file.replace('package/', ''));
  expect(files.filter((file) => !file.startsWith('lib/')).sort()).toEqual([
    '.github/workflows/manifests.yml',
    'LICENSE',
    'README.md',
    'app-file.schema.json',
    'package.json',
  ]);
  expect(files.filter((file) => /^lib\/(?!(constructs|engine|cli)\/.*\.(js|d\.ts|json)$)/.test(file))).toEqual([]);
  expect(files).toContain('lib/constructs/index.d.ts');
});

function write(folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** By where Evenkeel came from. Installing takes most of the time, so each is installed once. */
const teams = new Map<string, string>();

describe.each([
  ['the packed file', ''],
  ['a git URL', `--dependency git+file://${ROOT}`],
])('the project from `init`, installed from %s', (source, flags) => {
  let team: string;
  let project: string;
  beforeAll(() => {
    const home = folderWith({});
    sh(home, `npx --yes --package ${tarball()} evenkeel init team --balancer GkeGateway ${flags}`);
    teams.set(source, (team = join(home, 'team')));
    sh(team, 'npm install');
    write((project = join(team, 'programs')), PROGRAMS);
  });

  test('synthesizes and passes its test, at once and with one more file', () => {
    sh(team, 'npm run synth && CI=true npm test');
    write(team, { [CHAT.path]: CHAT.text });
    expect(sh(team, 'npm run synth')).toMatch(/added +dist.production.teams-chat.k8s.yaml/);
    sh(team, 'CI=true npm test && npx evenkeel check dist --fail-on warning');
    const schema = /schema=(.*)/.exec(readFileSync(join(team, 'teams/web/web.yaml'), 'utf8'))![1];
    expect(readFileSync(join(team, 'teams/web', schema), 'utf8')).toContain('longestRequest');
  });

  if (!flags) {
    test('compiles, gives the same with `cdk8s synth`, and fails its test for a new app that loses traffic', () => {
      sh(team, 'npx tsc && npx cdk8s synth && npx evenkeel synth --check');
      write(team, { [CHAT.path]: `${CHAT.text}replicas: 1\n` });
      expect(sh(team, 'npm test', 1)).toMatch(/teams.chat.chat.yaml[^]*single-replica/);
    });
  }

  test.each([
    ['TypeScript', 'npx tsc --ignoreConfig --strict --module node16 --target es2022 main.ts && node main.js'],
    ['CommonJS', 'node main.cjs'],
    ['ES modules', 'node main.mjs'],
  ])('the library synthesizes from %s', (_language, command) => {
    rmSync(join(project, 'dist'), { recursive: true, force: true });
    sh(project, command);
    expect(readFileSync(join(project, 'dist/chat.k8s.yaml'), 'utf8')).toContain('affinityType: GENERATED_COOKIE');
  });

  test('the command runs', () => {
    expect(sh(project, 'npx evenkeel --version')).toContain(version);
    expect(
      sh(project, `npx evenkeel check - < ${ROOT}/test/fixtures/reports/gateway-backend-503/bad.yaml`, 1),
    ).toContain('2342');
  });

  test('a mistake in an app is a message, with no stack trace', () => {
    writeFileSync(join(project, 'bad.cjs'), PROGRAMS['main.cjs'].replace('3000', '99999'));
    expect(sh(project, 'node bad.cjs', 1)).toBe('chat/chat: port: 99999 is not a port number from 1 to 65535.\n');
  });
});

test('the project from `import` synthesizes, and changes nothing for clients', () => {
  const home = folderWith({});
  const live = `${ROOT}/test/fixtures/reports/nginx-sticky-annotations-do-nothing/good.yaml`;
  sh(home, `npx --yes --package ${tarball()} evenkeel import ${live} --out team`);
  const team = join(home, 'team');
  const installed = teams.get('the packed file')!;
  expect(readFileSync(join(team, 'package.json'), 'utf8')).toBe(readFileSync(join(installed, 'package.json'), 'utf8'));
  symlinkSync(join(installed, 'node_modules'), join(team, 'node_modules'));
  sh(team, 'npm run synth && CI=true npm test && npx tsc');
  expect(sh(team, `npx evenkeel diff ${live} dist --fail-on warning`)).toContain('pods-restart');
});

test('evenkeel-drain installs alone', () => {
  const project = folderWith({ 'package.json': '{ "private": true }' });
  sh(project, `npm install ${packs}/evenkeel-drain-*.tgz`);
  expect(readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
    'evenkeel-drain',
  ]);
  expect(sh(project, `node -p "typeof require('evenkeel-drain').drain"`)).toBe('function\n');
  expect(
    sh(project, `node --input-type=module -e "import { drain } from 'evenkeel-drain'; console.log(typeof drain)"`),
  ).toBe('function\n');
});

test('the command installs globally from a git URL, as pre-commit installs the hook', () => {
  const home = folderWith({ 'notes.yaml': 'a: [1' });
  sh(home, `npm install --install-links --global --prefix ${home}/tools git+file://${ROOT}`);
  expect(sh(home, 'tools/bin/evenkeel check --changed notes.yaml')).toContain('0 errors');
});
