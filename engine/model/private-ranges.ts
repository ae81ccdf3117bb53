import { commonRanges, coverRange } from './cidr';
import { cidr } from './props';

/** Ranges in which nodes, pods and cloud balancers usually are. */
const USUAL = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'];
const PRIVATE = [...USUAL, '100.64.0.0/10', 'fc00::/7'];

export function isRange(text: string): boolean {
  return !cidr(text, '').length && !text.includes('%');
}

export function overlaps(a: string, b: string): boolean {
  return commonRanges([a], [b]).length > 0;
}

export function isPrivate(text: string): boolean {
  return isRange(text) && coverRange(PRIVATE, text);
}

/** Whether a valid range, less its exceptions, may hold an address of the cluster's network. With IPv6 any may. */
export function hasPrivateAddress(range: string, except: readonly string[]): boolean {
  if (range.includes(':')) return true;
  if (USUAL.every((each) => coverRange(except, each))) return false;
  return commonRanges([range], PRIVATE).some((each) => !coverRange(except, each));
}
