import { Severity } from '../engine/model/rule';
import type { Config } from './check/config';
import type { Survey } from './check/survey';
import type * as Fix from './fix/command';
import type { Report } from './report/report';

/** A report of `check` whose findings carry what `fix` would do. It loads that command only if there is a fault. */
export function withEdits<T extends Report>(report: T, found: Survey, config: Config, cwd: string): T {
  const rules = new Set(report.findings.flatMap(({ rule, severity }) => (severity === Severity.INFO ? [] : rule)));
  if (!rules.size) return report;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a bundle of its own, which a text report never needs
  const { curesAny, editsFor } = require('./fix/command') as typeof Fix;
  if (!curesAny(rules)) return report;
  const editsOf = editsFor(found, config, cwd);
  return { ...report, findings: report.findings.map((finding) => ({ ...finding, edits: editsOf(finding) })) };
}
