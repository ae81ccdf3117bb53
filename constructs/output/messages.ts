import { EvenkeelError } from '../../engine/model/errors';
import { Severity } from '../../engine/model/rule';
import { countOf, printable } from '../../engine/model/text';
import type { Remark } from './remarks';
import type { Review } from './review';

/** `evenkeel synth --infos` sets this for the app that it runs. */
export const LIST_INFOS = 'EVENKEEL_LIST_INFOS';

function describe({ severity, rule, construct, file, line, field, prop, message, fix }: Remark): string {
  const where = prop?.name ?? field;
  const place = `${file ? `${file}:${line}` : (prop?.app ?? construct)}${where && ` at ${where}`}`;
  return [`${severity} ${rule}: ${place}`, `  ${message}`, `  Fix: ${fix}`].map(printable).join('\n');
}

/** One text for each problem that stops a synthesis. */
export function errorsOf({ failures, findings }: Review): string[] {
  const errors = findings.filter((finding) => finding.severity === Severity.ERROR);
  return [...failures.map((failure) => `error: ${printable(failure)}`), ...errors.map((finding) => describe(finding))];
}

export function throwIfAny(errors: readonly string[]): void {
  if (!errors.length) return;
  throw new EvenkeelError(
    `Evenkeel found ${countOf(errors.length, 'error')}, and wrote nothing.\n\n${errors.join('\n\n')}`,
  );
}

/** Prints each warning, and counts the infos. They go to stderr, because `cdk8s synth` swallows stdout. */
export function printRemarks({ findings }: Review): void {
  const warnings = findings.filter(({ severity }) => severity === Severity.WARNING);
  const infos = findings.filter(({ severity, isChosen }) => severity === Severity.INFO && !isChosen);
  const listsInfos = Boolean(process.env[LIST_INFOS]);
  for (const remark of listsInfos ? [...warnings, ...infos] : warnings) process.stderr.write(`${describe(remark)}\n`);
  if (!infos.length || listsInfos) return;
  process.stderr.write(`${countOf(infos.length, 'info')}, which \`evenkeel synth --infos\` lists.\n`);
}
