import type { Finding } from '../../engine/model/finding';
import { Severity } from '../../engine/model/rule';
import { countOf, someOf } from '../../engine/model/text';
import { Exit } from '../command';
import type { InputError } from '../../engine/source/read';
import type { Uninspected } from '../../engine/source/repository/target';
import type { FindingEdits } from './edits';

export const FAILING_LEVELS = ['error', 'warning'] as const;
export type FailingLevel = (typeof FAILING_LEVELS)[number];

export interface ReportedFinding extends Finding {
  /** What stays the same when lines move. */
  readonly key?: string;
  /** The charts and overlays that have it. */
  readonly targets?: readonly string[];
  readonly edits?: FindingEdits;
}

/** What a command found, for any format. */
export interface Report {
  /** Worst first. */
  readonly findings: readonly ReportedFinding[];
  readonly errors: readonly InputError[];
  readonly uninspected?: readonly Uninspected[];
  /** Whether no object at all reached the rules. */
  readonly isBlind?: boolean;
}

export function fails({ severity }: Finding, failOn: FailingLevel = 'error'): boolean {
  return severity === Severity.ERROR || (severity === Severity.WARNING && failOn === 'warning');
}

export function exitCodeOf(report: Report, failOn?: FailingLevel, failOnUninspected = false): number {
  const { findings, errors, uninspected = [], isBlind } = report;
  if (errors.length) return Exit.UNUSABLE;
  if (isBlind || (failOnUninspected && uninspected.length)) return Exit.FINDINGS;
  return findings.some((finding) => fails(finding, failOn)) ? Exit.FINDINGS : Exit.OK;
}

export function countsOf({ findings }: Report): { errors: number; warnings: number; infos: number } {
  const count = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  return { errors: count(Severity.ERROR), warnings: count(Severity.WARNING), infos: count(Severity.INFO) };
}

/** `1 error, 2 warnings, 0 infos`. */
export function tallyOf(report: Report): string {
  if (report.isBlind && !report.errors.length) return 'Nothing was inspected';
  const { errors, warnings, infos } = countsOf(report);
  const unusable = report.errors.length ? [countOf(report.errors.length, 'input error')] : [];
  return [...unusable, countOf(errors, 'error'), countOf(warnings, 'warning'), countOf(infos, 'info')].join(', ');
}

/** `Service shop/web`. */
export function objectOf({ kind, name, namespace }: Pick<Finding, 'kind' | 'name' | 'namespace'>): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`.trimEnd();
}

/** `web.yaml:12`. */
export function placeOf({ file = '', line }: Pick<Finding, 'file' | 'line'>): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** ` (in overlays/prod)`, or nothing. A target that is itself the path of the call needs no mention. */
export function targetsOf({ targets }: ReportedFinding): string {
  return targets?.some((name) => name !== '.') ? ` (in ${someOf(targets)})` : '';
}
