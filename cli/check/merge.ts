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

/** Whether the input cannot show that a finding is a fault. Flux replaces each `${NAME}` after it has built an overlay. */
function isUnsure(
  found: KeyedFinding,
  target: Target | undefined,
  wasMet: (file: string) => boolean,
  isDivided: boolean,
): boolean {
  if (!target) return wasMet(found.file ?? '') && mayBeMeant(found, isDivided);
  if (ABOUT_ABSENCE.has(found.rule)) return target.gaps.length > 0;
  return isAboutBlank(found) && (wasMet(found.file ?? '') || Boolean(found.at.string?.includes('${')));
}

/**
 * The findings of all clusters, the worst first. A fault of a base or a template is one finding, whatever has it.
 *
 * @param wasMet whether a file was found in a folder, and not given by name
 */
export function mergeFindings<T extends KeyedFinding>(
  results: readonly { readonly findings: readonly T[]; readonly target?: Target }[],
  wasMet: (file: string) => boolean = () => false,
): (T & ReportedFinding)[] {
  const merged: (T & ReportedFinding)[] = [];
  const holders = new Map<string, string[]>();
  for (const { findings, target } of results) {
    for (const found of findings) {
      const finding = isUnsure(found, target, wasMet, results.length > 1)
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
