// Builds lib/ and drain/lib/. It is plain JavaScript because npm runs it, as `prepare`, before anything else is built.
const { execFileSync } = require('node:child_process');
const { existsSync, rmSync } = require('node:fs');

const node = (...args) => execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2] });

/**
 * For `npm install --global GIT_URL`, which is how pre-commit installs the hook, npm leaves out the development packages.
 * The command needs no types, so the bundler's packages are enough.
 */
function installBundler() {
  const { packages } = require('../package-lock.json');
  const wanted = ['acorn', 'esbuild'].map((name) => `${name}@${packages[`node_modules/${name}`].version}`);
  if (existsSync('scripts/node_modules/esbuild')) return;
  node(process.env.npm_execpath, 'install', '--global=false', '--prefix=scripts', '--no-save', ...wanted);
}

// The declarations are written unchecked, to shorten an install from git; `npm run typecheck` checks.
rmSync('lib', { recursive: true, force: true });
if (process.env.npm_config_global === 'true' && !existsSync('node_modules/typescript')) installBundler();
else for (const project of ['tsconfig.build.json', 'drain']) node(require.resolve('typescript/bin/tsc'), '-p', project);
void require('./bundle').bundle('lib');
