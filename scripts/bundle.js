const { mkdirSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { buildSync } = require('esbuild');
const { shareShapes } = require('./share-shapes');

/** Large commands with a file of their own. Node parses all of a file as it loads it, so `check` would pay for them. */
const APART = ['diff', 'drill', 'fix', 'import', 'rules'];

/** Makes each entry point one file: loading three hundred would take longer than checking a small manifest. */
exports.bundle = (outdir) => {
  const { outputFiles } = buildSync({
    absWorkingDir: join(__dirname, '..'),
    entryPoints: [
      'constructs/index.ts',
      'cli/main.ts',
      'cli/plugin.ts',
      ...APART.map((name) => `cli/${name}/command.ts`),
    ],
    external: APART.map((name) => `./${name}/command`),
    outdir,
    bundle: true,
    platform: 'node',
    target: 'node20',
    packages: 'external',
    write: false,
  });
  for (const { path, text } of outputFiles) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, shareShapes(text), { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
};
