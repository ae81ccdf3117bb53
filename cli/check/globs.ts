import { relative, sep } from 'node:path';
import { remember } from '../../engine/model/collections';

const WILDCARDS = new Map([
  ['**/', '(?:.*/)?'],
  ['**', '.*'],
  ['*', '[^/]*'],
  ['?', '[^/]'],
]);

/** `*` and `?` stay within one name, `**` crosses folders, and `{a,b}` is either. */
function sourceOf(glob: string): string {
  return glob.replace(/\*\*\/|\*\*|\{[^{}]*\}|\[[\w-]+\]|\W/g, (part) => {
    if (part.length > 1 && part[0] === '{') return `(?:${part.slice(1, -1).split(',').map(sourceOf).join('|')})`;
    if (/^\[(?:\w|a-z|A-Z|0-9)+\]$/.test(part)) return part;
    return WILDCARDS.get(part) ?? part.replace(/\W/g, '\\$&');
  });
}

export const isGlob = (text: string): boolean => /[*?{[]/.test(text);

const nameTest = remember((glob) => new RegExp(`^${sourceOf(glob)}$`, 's'));

export function matchesName(glob: string, name: string): boolean {
  return glob === name || (isGlob(glob) && nameTest(glob).test(name));
}

/** A path from a folder, with `/` on every system. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/');
}

/**
 * A test of absolute paths. As in .gitignore, a pattern with no inner `/` matches at any depth, any other starts at
 * `base`, and a folder takes its content with it.
 */
export function pathTest(glob: string, base: string): (path: string) => boolean {
  const pattern = glob.replace(/(?<=.)\/+(?:\*\*)?$/, '');
  const own = pattern.startsWith(base + sep) ? pathFrom(base, pattern) : pattern.replace(/^\.?\//, '');
  const lead = glob.replace(/\/+$/, '').includes('/') ? '' : '(?:.*/)?';
  const test = new RegExp(`^${lead}${sourceOf(own)}(?:/|$)`, 's');
  return (path) => test.test(pathFrom(base, path));
}
