// The lint rules that hold the layout of docs/architecture.md. They are plain JavaScript because eslint loads them.
const { readdirSync } = require('node:fs');
const { dirname, join, relative, resolve, sep } = require('node:path');

const ROOT = join(__dirname, '../..');

/** Top to bottom. A folder imports only from itself and from those below it. */
const LAYERS = [
  'apps',
  'cli',
  'constructs/index',
  'constructs/app-files',
  'constructs/patterns',
  'constructs/output',
  'constructs/workload',
  'constructs/cdk8s-private',
  'engine/cures',
  'engine/registry',
  'engine/fix',
  'engine/translate',
  'engine/changes',
  'engine/validation',
  'engine/source',
  'engine/balancers',
  'engine/model',
];

/** The two lists of vendors. */
const REGISTRIES = ['engine/registry', 'engine/cures'];

const inRepository = (file) => relative(ROOT, file).split(sep).join('/').replace(/\.ts$/, '');
const layerOf = (path) => LAYERS.findIndex((layer) => `${path}/`.startsWith(`${layer}/`));

const VENDORS = readdirSync(join(ROOT, 'engine/balancers'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== 'shared')
  .map(({ name }) => name);
const vendorOf = (path) => VENDORS.find((vendor) => `${path}/`.startsWith(`engine/balancers/${vendor}/`));

/** Why one file of the repository may not import another, if it may not. */
function objection(from, to) {
  if (/^(apps|drain)\//.test(from)) {
    return to.split('/')[0] === from.split('/')[0] ? undefined : 'Import from the package by its name.';
  }
  if (layerOf(from) < 0) return /^(engine|constructs)\//.test(from) ? 'Add this folder to LAYERS.' : undefined;
  if (from.startsWith('engine/') && REGISTRIES.includes(to)) return 'Take the registry as an argument.';
  if (to === 'constructs' || (layerOf(to) >= 0 && layerOf(to) < layerOf(from))) return 'Imports point down.';
  if (!vendorOf(to) || vendorOf(to) === vendorOf(from)) return undefined;
  if (vendorOf(from)) return 'Vendors never import each other. Move what they have in common to balancers/shared.';
  return REGISTRIES.includes(from) || from.startsWith('constructs/')
    ? undefined
    : 'Reach a vendor through the registry.';
}

const imports = {
  create(context) {
    const check = ({ source }) => {
      if (typeof source?.value !== 'string' || !source.value.startsWith('.')) return;
      const to = resolve(dirname(context.filename), source.value);
      const message = objection(inRepository(context.filename), inRepository(to));
      if (message) context.report({ node: source, message: `${message} See docs/architecture.md.` });
    };
    return { 'ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression': check };
  },
};

/** The folders' names, but for those that are no vendor's, and other names of the same vendors. */
const VENDOR_WORDS = [
  ...VENDORS.filter((name) => name !== 'generic' && name !== 'service-load-balancer'),
  ...['amazon', 'alb', 'elb', 'nlb', 'google', 'gce', 'gcp'],
];

const noVendorName = {
  create: (context) => ({
    Program() {
      context.sourceCode.lines.forEach((text, i) => {
        const words = text
          .replace(/([a-z\d])([A-Z])/g, '$1 $2')
          .toLowerCase()
          .split(/[^a-z\d]+/);
        const word = words.find((each) => VENDOR_WORDS.includes(each));
        const message = `Shared code names no vendor. Move what it knows of "${word}" to that vendor's folder.`;
        if (word) context.report({ loc: { line: i + 1, column: 0 }, message });
      });
    },
  }),
};

module.exports = { rules: { imports, 'no-vendor-name': noVendorName } };
