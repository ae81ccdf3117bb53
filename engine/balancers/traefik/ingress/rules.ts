import { absent } from '../../../model/absent';
import { type Cluster, errorUnlessInferred } from '../../../model/cluster';
import type { Field, Manifest } from '../../../model/manifest';
import { nearMiss } from '../../../model/near-miss';
import { addressOf } from '../../../model/rests-on';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import { commaList } from '../../shared/annotations';
import { TRAEFIK_SOURCE, traefikAnnotation } from '../facts';
import { unverifiablePod } from '../rules';
import { CRD_PROVIDER, crdReference, Key, NAME } from './facts';
import { namesakeOf, type ReferredKind, referredTo } from './references';
import { ROUTER_RULES } from './router-rules';

/** Names that no provider has, and that can only mean the CRD provider. */
const LIKE_CRD_PROVIDER = /@((kubernetes|kube|k8s)[-_.]?)?crds?$/i;

const brokenReference: Rule = {
  id: 'traefik-broken-reference',
  severity: Severity.ERROR,
  summary: 'An annotation names a Middleware or ServersTransport in a way that Traefik cannot resolve.',
  explanation:
    'An annotation must name such a resource as `NAMESPACE-NAME@kubernetescrd`. Traefik disables a router with a ' +
    'reference that it cannot resolve.',
  source: `${TRAEFIK_SOURCE}/provider/kubernetes/crd/kubernetes.go`,
  check({ cluster, report }) {
    const references = referencesIn(cluster);
    const used = new Set(references.map(({ kind, text }) => referredTo(cluster.index, kind, text)));
    for (const reference of references) {
      const problem = judgeReference(cluster, reference, used);
      if (problem) report(problem);
    }
  },
};

interface Reference {
  readonly kind: ReferredKind;
  readonly at: Field;
  readonly text: string;
  readonly ingress: Manifest;
}

function referencesIn(cluster: Cluster): Reference[] {
  const listed = (ingress: Manifest, kind: ReferredKind, at: Field): Reference[] =>
    commaList(at).map((text) => ({ kind, at, text, ingress }));
  return [
    ...cluster.ownedBy(NAME).flatMap((each) => listed(each, 'Middleware', traefikAnnotation(each, Key.MIDDLEWARES))),
    ...cluster
      .pathsOf(NAME)
      .flatMap(({ entry, backend: { service } }) =>
        service ? listed(entry, 'ServersTransport', traefikAnnotation(service, Key.TRANSPORT)) : [],
      ),
  ];
}

function judgeReference(cluster: Cluster, reference: Reference, used: Set<Manifest | undefined>): Problem | undefined {
  const { index } = cluster;
  const { kind, at, text, ingress } = reference;
  const misspelled = !text.endsWith(CRD_PROVIDER) && LIKE_CRD_PROVIDER.test(text);
  const otherProvider = text.includes('@') && !text.endsWith(CRD_PROVIDER) && !misspelled;
  if (otherProvider || (!misspelled && referredTo(index, kind, text))) return undefined;
  const [name] = text.split('@');
  const local = name.startsWith(`${ingress.namespace}-`) ? name.slice(ingress.namespace.length + 1) : name;
  const spelled = misspelled ? name + CRD_PROVIDER : text;
  const namesake = referredTo(index, kind, spelled) ?? namesakeOf(index, kind, spelled);
  const meant = namesake ?? nearMiss(index, kind, local, at.manifest, (candidate) => used.has(candidate));
  const malformed = misspelled || !text.includes('@') || name.includes('/') || namesake?.name === name;
  if (!malformed && (!meant || used.has(meant))) {
    return absent(cluster.settings, at, kind, local, 'The route gets a 404.');
  }
  const namespace = meant?.namespace || ingress.namespace || 'NAMESPACE';
  return {
    at,
    subject: text,
    restsOn: meant && text.endsWith(CRD_PROVIDER) ? addressOf(meant, at.manifest) : [],
    severity: malformed ? errorUnlessInferred(cluster.owners.get(ingress)) : Severity.WARNING,
    message: malformed
      ? `Traefik finds no ${kind} ${quote(text)}, which is not of the form NAMESPACE-NAME${CRD_PROVIDER}, so the route gets a 404.`
      : `No ${kind} in the input is ${quote(text)}; unless it exists elsewhere, the route gets a 404.`,
    fix: `Write ${crdReference(namespace, meant?.name ?? local)}.`,
  };
}

export const RULES: readonly Rule[] = [...ROUTER_RULES, brokenReference, unverifiablePod];
