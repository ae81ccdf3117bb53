import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { NamedTarget } from '../../engine/source/repository/target';
import { isWithin } from '../../engine/source/repository/tree';
import { requireTargets } from '../check/targets';

/**
 * The named targets as each side has them. One that lies in a side stands at the same place in the other. If it lies in
 * neither, the sides may be two checkouts, and its paths then start at each of them.
 */
export function targetsOnSides(targets: readonly NamedTarget[], old: string, next: string): NamedTarget[][] {
  const sides: NamedTarget[][] = [[], []];
  for (const target of targets) {
    const { path, values, base } = target;
    const isCheckout = [old, next].some((side) => existsSync(join(side, relative(base, path))));
    const holder = [next, old].find((side) => [path, ...values].some((each) => isWithin(side, each)));
    const from = holder ?? (isCheckout && old !== next ? base : undefined);
    if (from === undefined) continue;
    if (from !== base || existsSync(path)) requireTargets([target]);
    for (const [i, side] of [old, next].entries()) {
      const moved = (each: string): string => join(side, relative(from, each));
      // What lies outside the sides, such as the chart of two values files, may be the same for both.
      const placed = (each: string): string => (isWithin(from, each) || existsSync(moved(each)) ? moved(each) : each);
      sides[i].push({ ...target, path: placed(path), values: values.map(placed) });
    }
  }
  return sides;
}
