import { groupBy, unique } from '../../engine/model/collections';
import { Severity } from '../../engine/model/rule';
import { printable } from '../../engine/model/text';
import { paragraphs } from '../help';
import type { InputError } from '../../engine/source/read';
import { Excerpts } from './excerpts';
import { objectOf, placeOf, type Report, type ReportedFinding, tallyOf, targetsOf } from './report';
import type { Paint } from './terminal';

/** Of one rule's findings at one severity, this many are listed. */
const MOST_LISTED = 10;

export interface TextOptions {
  readonly paint: Paint;
  /** The text of each file, for excerpts. */
  readonly texts: ReadonlyMap<string, string>;
  /** Lines that follow the tally. */
  readonly notes?: readonly string[];
  /** Leaves the infos to the tally. */
  readonly countsInfos?: boolean;
}

/** Each rule's findings together, the worst first, then the tally. Input errors are printed by `inputErrorsText`. */
export function textReport(report: Report, { paint, texts, notes = [], countsInfos }: TextOptions): string {
  const excerpts = new Excerpts(texts);
  const shown = report.findings.filter(({ severity }) => !countsInfos || severity !== Severity.INFO);
  const groups = [...groupBy(shown, ({ severity, rule }) => `${severity} ${rule}`).values()];
  const hint = shown.length < report.findings.length ? ' Add --infos to see the infos.' : '';
  const footer = [paint('bold', `${tallyOf(report)}.`) + hint, ...notes.map(printable)].join('\n');
  return paragraphs([...groups.map((group) => groupText(oneForEachLine(group), excerpts, paint)), footer]);
}

/** Overlays that rename one base have the same fault at the same line. */
function oneForEachLine(findings: readonly ReportedFinding[]): ReportedFinding[] {
  const alike = groupBy(findings, (each) =>
    each.targets ? [placeOf(each), each.kind, each.field, each.message].join() : each,
  );
  return [...alike.values()].flatMap((all) => {
    const targets = all.flatMap((each) => each.targets ?? []);
    // Several in one target are several objects, as from a template's loop.
    return all.length > 1 && unique(targets).length === targets.length ? { ...all[0], targets } : all;
  });
}

/** The first finding in full, and a line for each of the others, with only the words that differ from those above. */
function groupText([first, ...rest]: readonly ReportedFinding[], excerpts: Excerpts, paint: Paint): string {
  const lines = [findingText(first, excerpts, paint)];
  const said = new Set([gistOf(first), first.fix]);
  const once = (lead: string, text: string, gist = text): string[] =>
    said.size < said.add(gist).size ? [`    ${lead}${printable(text)}`] : [];
  // An error is never cut from the list.
  const listed = first.severity === Severity.ERROR ? rest : rest.slice(0, MOST_LISTED - 1);
  if (rest.length) lines.push(paint('bold', `  ${rest.length} more of ${first.rule}:`));
  for (const each of listed) {
    lines.push(
      `  ${printable(`${placeOf(each)}: ${subjectOf(each)}`)}`,
      ...once('', each.message, gistOf(each)),
      ...once('Fix: ', each.fix),
    );
  }
  if (rest.length > listed.length) {
    lines.push(paint('dim', `  ... and ${rest.length - listed.length} more; --format json lists all.`));
  }
  return lines.join('\n');
}

/** A message without the names that its finding's own line leads to: of a container, its sender and the object's namesakes. */
function gistOf({ message, name }: ReportedFinding): string {
  return message.replace(/container "[^"]*"|[\w./-]+(?= sends )/g, '').replaceAll(`/${name} `, ' ');
}

function subjectOf(finding: ReportedFinding): string {
  return [objectOf(finding), finding.field].filter(Boolean).join(', ') + targetsOf(finding);
}

/** For standard error, whatever the format of the report. */
export function inputErrorsText(errors: readonly InputError[], texts: ReadonlyMap<string, string>): string {
  const excerpts = new Excerpts(texts);
  const lines = errors.flatMap((error) => [
    printable(`${placeOf(error)}: ${error.message}`),
    ...gutter(error.line, excerpts.at(error.file, error.line)),
  ]);
  return lines.map((line) => `${line}\n`).join('');
}

function findingText(finding: ReportedFinding, excerpts: Excerpts, paint: Paint): string {
  const { severity, rule, file, line, kind, message, fix } = finding;
  const subject = printable(subjectOf(finding));
  return [
    `${paint('bold', printable(placeOf(finding)))}: ${paint(severity, severity)} ${rule}: ${subject}`,
    ...gutter(line, excerpts.at(file, line, kind)).map((text) => paint('dim', text)),
    `  ${printable(message)}`,
    `  ${paint('bold', 'Fix:')} ${printable(fix)}`,
  ].join('\n');
}

function gutter(line: number | undefined, excerpt: string | undefined): string[] {
  return excerpt === undefined ? [] : [`  ${line} | ${excerpt}`];
}
