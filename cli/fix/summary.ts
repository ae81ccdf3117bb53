import { groupBy } from '../../engine/model/collections';
import { compareFindings, type KeyedFinding } from '../../engine/model/finding';
import { countOf, printable } from '../../engine/model/text';
import { paragraphs } from '../help';
import { objectOf, placeOf } from '../report/report';
import type { Plan } from './plan';

const lineOf = (finding: KeyedFinding): string => `${placeOf(finding)}: ${finding.rule}: ${objectOf(finding)}`;

/** What was cured, and what was left and why. It goes to standard error, so that the patch can be piped. */
export function summaryOf({ solutions, files, rendered }: Plan, written: boolean): string {
  const cured = solutions.flatMap((solution) => solution.cured).sort(compareFindings);
  const left = solutions.flatMap((solution) => [...solution.left]).sort(([a], [b]) => compareFindings(a, b));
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
    outcome.filter(Boolean).join(' '),
  ]);
}

function section(title: string, lines: readonly string[]): string {
  return lines.length ? [title, ...lines.map((line) => `  ${printable(line)}`)].join('\n') : '';
}
