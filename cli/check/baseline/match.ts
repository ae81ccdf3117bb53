import { groupBy } from '../../../engine/model/collections';
import { compareSeverity } from '../../../engine/model/finding';
import type { Entry } from './file';

/** How the findings of a run, as entries, stand to those of the baseline. */
export interface Match {
  /** The findings that the baseline accounts for. */
  readonly known: ReadonlySet<Entry>;
  /** Those that it has in a milder form. */
  readonly worse: ReadonlySet<Entry>;
  /** Its own entries that account for nothing. */
  readonly unused: readonly Entry[];
}

const worstFirst = (a: Entry, b: Entry): number =>
  compareSeverity(a.severity, b.severity) || (b.extent ?? 0) - (a.extent ?? 0);

function covers(old: Entry, found: Entry): boolean {
  return compareSeverity(old.severity, found.severity) <= 0 && (found.extent ?? 0) <= (old.extent ?? Infinity);
}

/**
 * Each entry accounts for one finding that is no worse. The same object often stands in dev/ and in prod/, so an entry
 * holds for its own file alone, unless the object has left that file.
 */
export function matchBaseline(
  entries: readonly Entry[],
  findings: readonly Entry[],
  hasLeft: (entry: Entry) => boolean,
): Match {
  const fault = ({ rule, object, field, target }: Entry): string => JSON.stringify([rule, object, field, target]);
  // As in `diff`: a subject may hold a version that each release raises.
  const loosely = (entry: Entry): string => JSON.stringify([fault(entry), entry.subject?.replace(/\d+/g, '')]);
  const passes: [(entry: Entry) => string, (entry: Entry) => boolean][] = [
    [(entry) => JSON.stringify([fault(entry), entry.file, entry.subject]), () => true],
    [(entry) => loosely(entry) + entry.file, () => true],
    [loosely, hasLeft],
  ];
  const [known, worse, unused] = [new Set<Entry>(), new Set<Entry>(), new Set(entries.toSorted(worstFirst))];
  const open = findings.toSorted(worstFirst);
  for (const [keyOf, mayServe] of passes) {
    for (const settled of [known, worse]) {
      const candidates = groupBy([...unused].filter(mayServe).reverse(), keyOf);
      for (const found of open.filter((each) => !known.has(each) && !worse.has(each))) {
        const like = candidates.get(keyOf(found));
        const worst = like?.at(-1);
        if (!like || !worst || (settled === known && !covers(worst, found))) continue;
        like.pop();
        unused.delete(worst);
        settled.add(found);
      }
    }
  }
  return { known, worse, unused: [...unused] };
}
