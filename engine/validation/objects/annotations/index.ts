import { groupBy, unique } from '../../../model/collections';
import { compareSeverity } from '../../../model/finding';
import type { Field, Manifest } from '../../../model/manifest';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { listOf } from '../../../model/text';
import type { Registry } from '../../../model/vendor';
import { type Fault, faultsOf } from './faults';
import { annotationsOf } from './known';

/** The annotations on an object that a controller writes. */
export function writtenAnnotations(registry: Registry, manifest: Manifest): Field[] {
  const known = annotationsOf(registry);
  const keys = manifest.get('metadata', 'annotations').keys;
  return keys.filter((key) => known.isWritten(key)).map((key) => manifest.annotation(key));
}

/** One finding for the keys that share a cause, at the worst of them. */
function merge(faults: Fault[]): Problem {
  const worstFirst = [...faults].sort((a, b) => compareSeverity(a.severity, b.severity));
  const [{ rule, at, subject, cause, severity }] = worstFirst;
  const keys = listOf(
    worstFirst.map(({ key }) => key),
    'and',
  );
  const message = rule === 'value' ? cause : `${keys} ${faults.length > 1 ? 'have' : 'has'} no effect: ${cause}.`;
  const fixes = worstFirst
    .filter((fault) => fault.severity === severity || rule === 'misspelled')
    .map(({ fix }) => fix);
  return { at, subject, message, fix: unique(fixes).join(' '), severity };
}

function annotationRule(rule: Fault['rule'], description: Omit<Rule, 'id' | 'check'>): Rule {
  return {
    id: `annotation-${rule}`,
    ...description,
    check({ cluster, report }) {
      const faults = faultsOf(cluster).filter((fault) => fault.rule === rule);
      for (const ofObject of groupBy(faults, ({ at }) => at.manifest).values()) {
        for (const alike of groupBy(ofObject, ({ subject }) => subject).values()) report(merge(alike));
      }
    },
  };
}

export const ANNOTATION_RULES: readonly Rule[] = [
  annotationRule('misspelled', {
    severity: Severity.ERROR,
    summary: 'An annotation is misspelled, or has a wrong or retired prefix.',
    explanation:
      'Kubernetes accepts any annotation, and a controller passes over those that it does not know, so the setting ' +
      'silently does nothing. It is an error when the controller is stated and we know all of its keys.',
  }),
  annotationRule('misplaced', {
    severity: Severity.ERROR,
    summary: 'An annotation is on an object where its controller does not look.',
    explanation:
      'Each key is read from one kind of object: Traefik reads stickiness from the Service and ingress-nginx from the ' +
      "Ingress. Elsewhere it does nothing, as a load balancer's keys do on a ClusterIP Service. A copy of a key that " +
      'is also in the right place is not reported.',
  }),
  annotationRule('other-controller', {
    severity: Severity.WARNING,
    summary: 'An annotation is meant for a controller other than the one that serves the object.',
    explanation:
      "Controllers do not read each other's keys, so settings get lost in a migration or a copied example. It is a " +
      'warning if the key would have changed what happens to traffic and nothing else does the same, and otherwise ' +
      'info, since charts often carry keys for several clouds.',
  }),
  annotationRule('incomplete', {
    severity: Severity.WARNING,
    summary: 'An annotation describes stickiness or draining that nothing turns on.',
    explanation: "A cookie's type or a drain's length is read only beside the switch for that feature.",
  }),
  annotationRule('value', {
    severity: Severity.ERROR,
    summary: 'An annotation has a value that its controller cannot use.',
    explanation:
      'The API server does not look at the value. The controller then falls back to a default, or stops updating the ' +
      'balancer. A unit on a number, a word in the wrong case and broken JSON are the usual causes.',
  }),
];
