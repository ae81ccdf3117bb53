import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { nameOf } from './patch';

/** Git's digits for base 85. With no `[` and no `:`, they cannot spell a command to a CI system. */
const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BYTES_PER_LINE = 52;

/** One file's part of a patch in git's binary form, which shows none of its text. The path starts at the repository's top. */
export function encodedPatchOf(path: string, before: Buffer, after: Buffer): string {
  const packed = deflateSync(after);
  const lines = Array.from({ length: Math.ceil(packed.length / BYTES_PER_LINE) }, (_, i) =>
    lineOf(packed.subarray(i * BYTES_PER_LINE, (i + 1) * BYTES_PER_LINE)),
  );
  const names = ['a', 'b'].map((side) => nameOf(`${side}/${path}`).replace(/\t$/, '')).join(' ');
  const header = `diff --git ${names}\nindex ${idOf(before)}..${idOf(after)}\n`;
  return `${header}GIT binary patch\nliteral ${after.length}\n${lines.join('')}\n`;
}

function idOf(content: Buffer): string {
  return createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
}

/** A letter for the number of bytes, then five digits for each four of them. */
function lineOf(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  let line = DIGITS[DIGITS.indexOf('A') + bytes.length - 1];
  for (let at = 0; at < padded.length; at += 4) {
    for (const power of [4, 3, 2, 1, 0]) line += DIGITS[Math.floor(padded.readUInt32BE(at) / 85 ** power) % 85];
  }
  return `${line}\n`;
}
