import { groupBy } from '../../engine/model/collections';
import { countOf } from '../../engine/model/text';
import type { Uninspected } from '../../engine/source/repository/target';

const HOW =
  'To have a chart or a release inspected, name it in .evenkeel.yaml: targets: [{path: CHART, values: [FILE], release: NAME}].';

/** What the rules have not seen, in a line or two; or `inFull`, in a line for each. */
export function uninspectedNotes(all: readonly Uninspected[], inFull = false): string[] {
  if (!all.length) return [];
  const groups = [...groupBy(all, ({ kind, partly }) => `${kind} ${partly}`).values()];
  const counts = groups.map(([{ kind, partly, name, reason }, ...rest]) => {
    const count = `${partly ? 'parts of ' : ''}${countOf(rest.length + 1, kind)} not inspected`;
    return inFull ? count : `${count} (${rest.length ? 'such as ' : ''}${name}: ${reason})`;
  });
  const how = all.some(({ kind }) => kind === 'chart' || kind === 'release') ? [HOW] : [];
  const more = !inFull && all.length > groups.length ? ['evenkeel check --infos lists all.'] : [];
  const each = inFull
    ? all.map(({ name, file, reason }) => `  ${file}: ${file.startsWith(name) ? '' : `${name}: `}${reason}.`)
    : [];
  const total = counts.join('; ');
  return [`${total[0].toUpperCase()}${total.slice(1)}.`, ...each, [...how, ...more].join(' ')].filter(Boolean);
}
