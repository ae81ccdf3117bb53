const { mkdirSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { buildSync } = require('esbuild');
const { shareShapes } = require('./share-shapes');

/** Each has a file of its own: Node parses all of a file as it loads it, so one command would pay for the others. */
const COMMANDS = ['check', 'diff', 'drill', 'explain', 'fix', 'import', 'init', 'rules', 'synth'];

function build(entryPoints, outdir, options) {
  const common = {
    bundle: true,
    platform: 'node',
    target: 'node20',
    packages: 'external',
    minifySyntax: true,
    write: false,
  };
  return buildSync({ absWorkingDir: join(__dirname, '..'), outbase: '.', entryPoints, outdir, ...common, ...options })
    .outputFiles;
}

/** Makes each entry point one file: loading three hundred would take longer than checking a small manifest. */
exports.bundle = (outdir) => {
  const library = build(['constructs/index.ts', 'cli/plugin.ts'], outdir);
  const commands = build(['cli/main.ts', ...COMMANDS.map((name) => `cli/${name}/command.ts`)], outdir, {
    external: COMMANDS.map((name) => `./${name}/command`),
    minifyWhitespace: true,
    lineLimit: 500,
  });
  for (const { path, text } of [...library, ...commands]) {
    // A command that calls another does so from its own folder.
    const placed = path.endsWith('command.js')
      ? text.replace(/require\("\.(\/\w+\/command)"\)/g, 'require("..$1")')
      : text;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, shareShapes(placed), { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
};
