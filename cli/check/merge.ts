import { compareFindings, type KeyedFinding } from '../../engine/model/finding';
import { Severity } from '../../engine/model/rule';
import type { Target } from '../../engine/source/repository/target';
import type { ReportedFinding } from '../report/report';
import { isAboutBlank, mayBeMeant } from './unfinished';

/** These rules say that an object is absent, which a part that was not rendered may well hold. */
const ABOUT_ABSENCE = new Set([
  'backend-service-missing',
  'gateway-missing',
  'gke-config-missing',
  'reference-grant-missing',
  'selector-matches-no-pod',
  'traefik-service-missing',
  'weight-on-no-pods',
]);

/** One cluster's findings. */
interface Result<T> {
  readonly findings: readonly T[];
  readonly target?: Target;
  /** Whether Flux or Argo CD adds objects to it that were not inspected. */
  readonly hasRelease?: boolean;
}

/** Whether the input cannot show that a finding is a fault. Flux replaces each `${NAME}` after it has built an overlay. */
function isUnsure(
  found: KeyedFinding,
  { target, hasRelease }: Result<KeyedFinding>,
  wasMet: boolean,
  isDivided: boolean,
): boolean {
  if (ABOUT_ABSENCE.has(found.rule)) {
    // An error rests on a plain typo, which no release explains.
    return Boolean(target?.gaps.length) || (Boolean(hasRelease) && found.severity === Severity.WARNING);
  }
  if (!target) return wasMet && mayBeMeant(found, isDivided);
  return isAboutBlank(found) && (wasMet || Boolean(found.at.string?.includes('${')));
}

/**
 * The findings of all clusters, the worst first. A fault of a base or a template is one finding, whatever has it.
 *
 * @param wasMet whether a file was found in a folder, and not given by name
 */
export function mergeFindings<T extends KeyedFinding>(
  results: readonly Result<T>[],
  wasMet: (file: string) => boolean = () => false,
): (T & ReportedFinding)[] {
  const merged: (T & ReportedFinding)[] = [];
  const holders = new Map<string, string[]>();
  for (const result of results) {
    const { findings, target } = result;
    for (const found of findings) {
      const finding = isUnsure(found, result, wasMet(found.file ?? ''), results.length > 1)
        ? { ...found, severity: Severity.INFO }
        : found;
      const { rule, severity, kind, namespace, name, field, file, line, message } = finding;

      if (!target || target.isFolder) {
        merged.push(finding);
        continue;
      }
      const key = JSON.stringify([rule, severity, kind, namespace, name, field, file, line, message]);
      const targets = holders.get(key) ?? [];
      if (!targets.length) merged.push({ ...finding, targets });
      if (targets.at(-1) !== target.name) targets.push(target.name);
      holders.set(key, targets);
    }
  }
  return merged.sort(compareFindings);
}
