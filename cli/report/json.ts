import { printable } from '../../engine/model/text';
import { countsOf, type Report } from './report';

/** The one JSON object of a command. `summary` adds the command's own counts, and `more` its own keys. */
export function jsonReport(report: Report, summary: object = {}, more: object = {}): string {
  const findings = report.findings.map(
    ({ rule, severity, kind, name, namespace, field, file, line, message, fix, targets, edits }) => ({
      ...{ rule, severity, kind, name, namespace, field },
      ...{ file: file ?? '', line: line ?? 1, message, fix, targets, edits: edits?.fields },
    }),
  );
  const inputErrors = report.errors.map(({ file, line = null, message }) => ({ file, line, message }));
  const { uninspected = [] } = report;
  return toJson({ findings, inputErrors, uninspected, summary: { ...countsOf(report), ...summary }, ...more });
}

/** JSON that is safe on a terminal too: `JSON.stringify` leaves some control and direction characters as they are. */
export function toJson(value: object): string {
  return `${JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, printable)}\n`;
}
