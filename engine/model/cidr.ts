import { isIP, isIPv4 } from 'node:net';

/** Addresses as numbers. Those of IPv6 lie above all of IPv4's, so that the two never meet. */
interface Span {
  readonly first: bigint;
  readonly last: bigint;
}

const IPV6_BASE = 1n << 129n;

function numberOf(address: string): bigint {
  if (isIPv4(address)) return address.split('.').reduce((sum, part) => (sum << 8n) + BigInt(part), 0n);
  // A URL's host has only hexadecimal groups, whichever way the address was written.
  const [head, tail = []] = new URL(`http://[${address}]`).hostname
    .slice(1, -1)
    .split('::')
    .map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return IPV6_BASE + groups.reduce((sum, group) => (sum << 16n) + BigInt(`0x${group}`), 0n);
}

function spanOf(cidr: string): Span {
  const [address, bits] = cidr.split('/');
  const size = 1n << BigInt((isIPv4(address) ? 32 : 128) - Number(bits));
  const first = (numberOf(address) / size) * size;
  return { first, last: first + size - 1n };
}

/** Whether a text is a CIDR range. A bare address is none. */
export function isRange(text: string): boolean {
  const [, address = '', bits] = /^([^/%]+)\/(\d{1,3})$/.exec(text) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIPv4(address) ? 32 : 128);
}

/** Whether a valid range is written with its first address, as `10.0.0.0/8` is and `10.0.0.1/8` is not. */
export function startsItsRange(cidr: string): boolean {
  return numberOf(cidr.split('/')[0]) === spanOf(cidr).first;
}

/** Whether the ranges, together, have every address of another. */
export function coverRange(ranges: readonly string[], cidr: string): boolean {
  const { first, last } = spanOf(cidr);
  const sorted = ranges.map(spanOf).sort((a, b) => Number(a.first - b.first));
  return sorted.reduce((next, span) => (span.first <= next && next <= span.last ? span.last + 1n : next), first) > last;
}

/** The addresses that are in both lists. Two ranges are apart, or one is inside the other. */
export function commonRanges(a: readonly string[], b: readonly string[]): string[] {
  const inBoth = a.filter((range) => coverRange(b, range));
  return [...inBoth, ...b.filter((range) => coverRange(a, range) && !coverRange(inBoth, range))];
}
