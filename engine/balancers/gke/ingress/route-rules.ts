import { groupBy } from '../../../model/collections';
import type { Field } from '../../../model/manifest';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import { INGRESS_GCE } from '../facts';
import { isGlob, pathsOf, rootOnlyProblems } from '../../shared/glob-paths';
import { eachIngress } from './frontend-rules';

export function hasRefusedWildcard(entry: Field): boolean {
  const path = entry.get('path').string ?? '';
  return (isGlob(entry) ? path.replace(/\/\*$/, '') : path).includes('*');
}

function wildcardProblem(entry: Field): Problem[] {
  const at = entry.get('path');
  const path = at.string ?? '';
  if (!hasRefusedWildcard(entry)) return [];
  const prefix = path.slice(0, path.search(/[*(]|\.\*/)).replace(/\/$/, '') || '/';
  const allowed = 'GKE takes "*" only after the last slash of an ImplementationSpecific path';
  const message = `The whole Ingress stops syncing because of the path ${quote(path)}: ${allowed}.`;
  return [{ at, message, fix: `Write path: ${prefix} with pathType: Prefix.` }];
}

const pathPattern: Rule = {
  id: 'gke-path-pattern',
  severity: Severity.ERROR,
  summary: 'A path of a GKE Ingress is refused, or matches less than it seems to.',
  explanation:
    'GKE has no regular expressions, and passes an ImplementationSpecific path on as it is, so that "/" is the root ' +
    'alone. A Prefix path with no "*" does what most people mean.',
  source: `${INGRESS_GCE}/controller/translator/translator.go`,
  check: eachIngress((ingress) => [
    ...ingress.get('spec', 'rules').items.flatMap(pathsOf).flatMap(wildcardProblem),
    ...rootOnlyProblems(ingress, 'GKE'),
  ]),
};

const repeatedHost: Rule = {
  id: 'gke-repeated-host',
  severity: Severity.ERROR,
  summary: 'Two rules of a GKE Ingress have the same host.',
  explanation: 'Other controllers merge such rules. GKE keeps the last and drops the paths of the others.',
  source: `${INGRESS_GCE}/utils/gceurlmap.go`,
  check: eachIngress((ingress) => {
    const rules = ingress.get('spec', 'rules').items.filter((rule) => rule.get('http').exists);
    return [...groupBy(rules, (rule) => rule.get('host').string ?? '')].flatMap(([host, same]) => {
      const last = same[same.length - 1];
      const kept = new Set(pathsOf(last).map((entry) => entry.get('path').string));
      const lost = same.slice(0, -1).filter((rule) => pathsOf(rule).some((each) => !kept.has(each.get('path').string)));
      return lost.map((at) => ({
        at,
        message: `The paths of this rule are never served: a later rule for ${host || 'any host'} replaces it on GKE.`,
        fix: `Move its paths into spec.rules[${last.path.at(-1)}], and remove it.`,
      }));
    });
  }),
};

export const ROUTE_RULES = [pathPattern, repeatedHost];
