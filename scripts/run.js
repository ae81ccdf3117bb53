// node scripts/run.js FILE.ts [ARGUMENT...] runs a program of this checkout from its source. It bundles the program
// first, since ts-node takes seconds over the library's hundreds of files.
const Module = require('node:module');
const { join, resolve } = require('node:path');
const { buildSync } = require('esbuild');

const [entry] = process.argv.splice(2, 1);
// Errors find our own frames by the place of this module, so the bundle stands in its place.
const place = join(__dirname, '../engine/model/errors.js');
const options = { bundle: true, platform: 'node', packages: 'external', sourcemap: 'inline', sourcesContent: false };
const [{ text }] = buildSync({ ...options, entryPoints: [resolve(entry)], outfile: place, write: false }).outputFiles;

process.setSourceMapsEnabled(true);
const program = Object.assign(new Module(place), { filename: place, paths: module.paths });
program._compile(text, place);
