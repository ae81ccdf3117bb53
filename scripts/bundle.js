const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { build } = require('esbuild');
const { shareShapes } = require('./share-shapes');

/** Each has a file of its own: Node parses all of a file as it loads it, so one command would pay for the others. */
const COMMANDS = ['check', 'diff', 'drill', 'explain', 'fix', 'import', 'init', 'rules', 'synth'];

/** Node parses JSON several times faster than the same data as code. */
const jsonAsText = {
  name: 'json-as-text',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.json$/ }, ({ path }) => {
      const text = JSON.stringify(JSON.parse(readFileSync(path, 'utf8')));
      return { contents: `module.exports = /* @__PURE__ */ JSON.parse(${JSON.stringify(text)});` };
    }),
};

async function filesOf(entryPoints, outdir, options) {
  const common = {
    bundle: true,
    platform: 'node',
    target: 'node20',
    packages: 'external',
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 500,
    plugins: [jsonAsText],
    write: false,
  };
  const absWorkingDir = join(__dirname, '..');
  return (await build({ absWorkingDir, outbase: '.', entryPoints, outdir, ...common, ...options })).outputFiles;
}

/** Makes each entry point one file: loading three hundred would take longer than checking a small manifest. */
exports.bundle = async (outdir) => {
  const library = await filesOf(['constructs/index.ts', 'cli/plugin.ts'], outdir);
  const commands = await filesOf(['cli/main.ts', ...COMMANDS.map((name) => `cli/${name}/command.ts`)], outdir, {
    external: COMMANDS.map((name) => `./${name}/command`),
    minifyIdentifiers: true,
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
