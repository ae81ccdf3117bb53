import { findingId } from '../../engine/fix/draft';
import { groupBy } from '../../engine/model/collections';
import { compareFindings, type KeyedFinding } from '../../engine/model/finding';
import { countOf, printable } from '../../engine/model/text';
import { paragraphs } from '../help';
import { objectOf, placeOf } from '../report/report';
import type { Plan } from './plan';

function lineOf(finding: KeyedFinding): string {
  const target = finding.at.manifest.origin.rendered?.target;
  return `${placeOf(finding)}: ${finding.rule}: ${objectOf(finding)}${target ? ` (${target})` : ''}`;
}

/** Overlays that only list files share their base's objects, and so its findings. */
function once<T>(items: T[], findingOf: (item: T) => KeyedFinding): T[] {
  const byKey = new Map(items.map((item) => [lineOf(findingOf(item)) + findingId(findingOf(item)), item]));
  return [...byKey.values()].sort((a, b) => compareFindings(findingOf(a), findingOf(b)));
}

/** What was cured, and what was left and why. It goes to standard error, so that the patch can be piped. */
export function summaryOf({ solutions, files, rendered }: Plan, written: boolean, notes: readonly string[]): string {
  const cured = once(
    solutions.flatMap((solution) => solution.cured),
    (finding) => finding,
  );
  const left = once(
    solutions.flatMap((solution) => [...solution.left]),
    ([finding]) => finding,
  );
  const cautions = solutions.flatMap((solution) => solution.cautions);
  const byRule = [...groupBy(cured, ({ rule }) => rule)].map(([rule, like]) => `${rule} (${like.length})`);
  const outcome = [
    `${countOf(cured.length, 'finding')} ${written && !rendered.size ? 'fixed' : 'can be fixed'}, ${left.length} left.`,
    files.size &&
      (written
        ? `Wrote ${countOf(files.size, 'file')}.`
        : `--write applies the patch to ${countOf(files.size, 'file')}.`),
    rendered.size && 'Rendered or piped input is never edited: apply its Kustomize patch yourself.',
  ];
  return paragraphs([
    section(
      'Left:',
      left.flatMap(([finding, reason]) => [lineOf(finding), `  Why: ${reason}`, `  By hand: ${finding.fix}`]),
    ),
    section(
      'Before you deploy this, note what diff says of it:',
      cautions.flatMap((each) => [lineOf(each), `  ${each.message}`]),
    ),
    section(written && !rendered.size ? 'Fixed:' : 'Fixes:', byRule),
    [outcome.filter(Boolean).join(' '), ...notes.map(printable)].join('\n'),
  ]);
}

function section(title: string, lines: readonly string[]): string {
  return lines.length ? [title, ...lines.map((line) => `  ${printable(line)}`)].join('\n') : '';
}
