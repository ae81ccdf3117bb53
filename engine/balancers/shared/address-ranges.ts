import { isIP } from 'node:net';
import type { ValueCheck } from '../../model/annotation-catalog';
import { isRange } from '../../model/cidr';
import { quote } from '../../model/text';

/** An allow list's entry as a range. A proxy takes a bare address too. */
export function asRange(entry: string): string {
  const family = isIP(entry);
  return family ? `${entry}/${family === 4 ? 32 : 128}` : entry;
}

function listOfRanges(items: readonly string[]): string | undefined {
  const wrong = items.find((item) => !isRange(item));
  if (wrong === undefined) return undefined;
  if (isIP(wrong)) return `a list of CIDR ranges, so write ${asRange(wrong)}`;
  return `a list of CIDR ranges with one comma between each two, and ${wrong ? `${quote(wrong)} is no range` : 'none at its end'}`;
}

const itemsOf = (value: string): string[] => value.split(',').map((item) => item.trim());

/** For a controller that takes no bare address, and skips empty items. */
export const onlyRanges: ValueCheck = (value) => listOfRanges(itemsOf(value).filter(Boolean));

export const addressesOrRanges: ValueCheck = (value) => (value ? listOfRanges(itemsOf(value).map(asRange)) : undefined);
