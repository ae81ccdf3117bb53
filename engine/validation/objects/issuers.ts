import { groupBy } from '../../model/collections';
import type { Field } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import type { Problem } from '../../model/rule';
import { quote } from '../../model/text';

const ANNOTATIONS = { Issuer: 'cert-manager.io/issuer', ClusterIssuer: 'cert-manager.io/cluster-issuer' };

/** Each field that names one of cert-manager's own issuers, with the kind that it asks for. */
function referencesIn(index: ManifestIndex): { at: Field; kind: string }[] {
  const annotated = [...index.ofKind('Ingress'), ...index.ofKind('Gateway')]
    .filter((each) => !each.annotation('cert-manager.io/issuer-kind').exists)
    .flatMap((each) => Object.entries(ANNOTATIONS).map(([kind, key]) => ({ kind, at: each.annotation(key) })));
  const stated = index
    .ofKind('Certificate')
    .map((each) => each.get('spec', 'issuerRef'))
    .filter((ref) => (ref.get('group').string ?? 'cert-manager.io') === 'cert-manager.io')
    .map((ref) => ({ kind: ref.get('kind').string ?? 'Issuer', at: ref.get('name') }));
  return [...annotated, ...stated].filter(({ at }) => at.string);
}

/** References that miss an issuer of their name, for its kind or its namespace. */
export function issuerProblems(index: ManifestIndex): Problem[] {
  const byName = groupBy([...index.ofKind('ClusterIssuer'), ...index.ofKind('Issuer')], ({ name }) => name);
  return (byName.size ? referencesIn(index) : []).flatMap(({ at, kind }) => {
    const namesakes = byName.get(at.string ?? '') ?? [];
    const isFound = namesakes.some(
      (each) =>
        each.kind === kind &&
        (kind !== 'Issuer' || !each.namespace || !at.manifest.namespace || each.namespace === at.manifest.namespace),
    );
    const [other] = namesakes;
    if (!other || isFound) return [];
    const asked = kind === 'Issuer' ? 'an Issuer in its own namespace' : `a ${kind}`;
    const found = other.kind === kind ? `in the namespace ${other.namespace}` : `of the kind ${other.kind}`;
    return {
      at,
      message: `This asks for ${asked}, but ${quote(other.name)} is ${found}. Unless there is another, no certificate is issued.`,
      fix:
        other.kind === kind
          ? 'Put the Issuer in this namespace, or make it a ClusterIssuer.'
          : `Ask for the kind ${other.kind}: in issuerRef.kind, or by the annotation ${other.kind === 'Issuer' ? ANNOTATIONS.Issuer : ANNOTATIONS.ClusterIssuer}.`,
    };
  });
}
