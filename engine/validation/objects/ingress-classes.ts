import { ingressClassOf } from '../../model/ingress-routes';
import type { Manifest } from '../../model/manifest';
import { type Rule, Severity } from '../../model/rule';
import { listOf, nearest, quote } from '../../model/text';

function resemblesOne(name: string, classes: readonly Manifest[]): boolean {
  const names = classes.map((each) => each.name);
  return Boolean(nearest(name, names, 2)) || names.some((each) => each.includes(name) || name.includes(each));
}

export const ingressClassUnmatched: Rule = {
  id: 'ingress-class-unmatched',
  severity: Severity.WARNING,
  summary: 'An Ingress names none of the IngressClasses in the input, and none of them is the default.',
  explanation:
    'Most controllers serve only the Ingresses of their own class, and say nothing of the others. It is a warning where ' +
    'the input has a class that no Ingress uses, and otherwise a note.',
  source: 'https://kubernetes.io/docs/concepts/services-networking/ingress/#ingress-class',
  check({ cluster: { index }, report }) {
    const classes = index.ofKind('IngressClass');
    if (!classes.length) return;
    const asked = index.ofKind('Ingress').map((ingress) => ({ ingress, ...ingressClassOf(index, ingress) }));
    const used = new Set(asked.map(({ manifest }) => manifest));
    const idle = classes.filter((each) => !used.has(each));
    const names = listOf((idle.length ? idle : classes).slice(0, 4).map(({ name }) => name));
    for (const { ingress, name, at, manifest } of asked) {
      // The old annotation needs no IngressClass, and a class that resembles none here may be installed apart.
      if (manifest || at?.path[0] === 'metadata' || (name && !resemblesOne(name, classes))) continue;
      report({
        at: ingress.get('spec', 'ingressClassName'),
        severity: idle.length ? Severity.WARNING : Severity.INFO,
        message: name
          ? `No IngressClass in the input is named ${quote(name)}. Unless the cluster has one, no controller serves this Ingress.`
          : 'This Ingress names no class, and no IngressClass in the input is the default. Unless a controller takes such Ingresses, it gets no address, and its requests get 404.',
        fix: `Name the class of its controller: ${names}.`,
      });
    }
  },
};
