/** Puts lines, each with its end, in the place of those from `from` up to `to`, which count from 0. */
export interface Hunk {
  readonly from: number;
  readonly to: number;
  readonly lines: readonly string[];
}

const CONTEXT = 3;

export function applyHunks(lines: readonly string[], hunks: readonly Hunk[]): string {
  const parts = hunks.map((hunk, i) => lines.slice(hunks[i - 1]?.to ?? 0, hunk.from).join('') + hunk.lines.join(''));
  return parts.join('') + lines.slice(hunks.at(-1)?.to ?? 0).join('');
}

/** One file's part of a patch for `git apply` or `patch -p1`. */
export function patchOf(path: string, lines: readonly string[], hunks: readonly Hunk[]): string {
  const groups: Hunk[][] = [];
  hunks.forEach((hunk, i) => {
    if (i && hunk.from - hunks[i - 1].to <= 2 * CONTEXT) groups[groups.length - 1].push(hunk);
    else groups.push([hunk]);
  });
  let shift = 0;
  const texts = groups.map((group) => {
    const from = Math.max(0, group[0].from - CONTEXT);
    const to = Math.min(lines.length, group[group.length - 1].to + CONTEXT);
    const grown = group.reduce((sum, hunk) => sum + hunk.lines.length - (hunk.to - hunk.from), 0);
    const header = `@@ -${from + 1},${to - from} +${from + shift + 1},${to - from + grown} @@\n`;
    shift += grown;
    const body = group.map(
      (hunk, i) =>
        marked(' ', lines.slice(group[i - 1]?.to ?? from, hunk.from)) +
        marked('-', lines.slice(hunk.from, hunk.to)) +
        marked('+', hunk.lines),
    );
    return header + body.join('') + marked(' ', lines.slice(group[group.length - 1].to, to));
  });
  return `--- ${nameOf(`a/${path}`)}\n+++ ${nameOf(`b/${path}`)}\n${texts.join('')}`;
}

function marked(mark: string, lines: readonly string[]): string {
  return lines.map((line) => mark + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('');
}

/** As git writes a name: with a tab after one that has a space, and in quotes and octal if it has stranger characters. */
export function nameOf(path: string): string {
  const unusual = /[^\w !$%&'()*+,./;<=>?@^`{|}~-]/gu;
  if (!unusual.test(path)) return path.includes(' ') ? `${path}\t` : path;
  const octal = (char: string): string =>
    [...Buffer.from(char)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  return `"${path.replace(unusual, octal)}"`;
}
