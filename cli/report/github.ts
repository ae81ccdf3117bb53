import { Severity } from '../../engine/model/rule';
import { printable } from '../../engine/model/text';
import { STDIN } from '../../engine/source/read';
import { objectOf, type Report, tallyOf, targetsOf } from './report';

/** Workflow commands, which GitHub Actions shows beside the lines of a pull request. */
export function githubReport(report: Report, notes: readonly string[]): string {
  const errors = report.errors.map((error) => annotation('error', error, 'Unusable input', [error.message]));
  const findings = report.findings.map((finding) => {
    const level = finding.severity === Severity.INFO ? 'notice' : finding.severity;
    return annotation(level, finding, `${finding.rule}: ${objectOf(finding)}${targetsOf(finding)}`, [
      finding.message,
      `Fix: ${finding.fix}`,
    ]);
  });
  return [...errors, ...findings, `${tallyOf(report)}.`, ...notes.map(printable), ''].join('\n');
}

function annotation(level: string, at: { file?: string; line?: number }, title: string, lines: string[]): string {
  const place = at.file === STDIN ? {} : { file: at.file, line: at.line };
  const properties = Object.entries({ ...place, title })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${printable(String(value)).replace(/[%:,]/g, encodeURIComponent)}`);
  return `::${level} ${properties.join(',')}::${lines.map(printable).join('\n').replace(/[%\n]/g, encodeURIComponent)}`;
}
