import type { Cluster } from '../../model/cluster';
import { memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { nearMiss } from '../../model/near-miss';
import { type Problem, Severity } from '../../model/rule';
import { listOf, quote } from '../../model/text';
import { externalNameBackends } from '../shared/external-name';
import { traefikAnnotation, traefikFlags } from './facts';
import { CRD_PROVIDER, Key, NAME as INGRESS } from './ingress/facts';

export function traefikObjects(index: ManifestIndex, ...kinds: string[]): Manifest[] {
  return kinds.flatMap((kind) => index.ofKind(kind)).filter(({ group }) => group.startsWith('traefik.'));
}

/** Whether the Traefik in the input has an option of a provider on. */
function allows(index: ManifestIndex, option: string): boolean {
  const flags = traefikFlags(index).split('\n');
  return ['', '=true'].some((value) => flags.includes(`--providers.${option.toLowerCase()}${value}`));
}

/** What a router or a service names, each perhaps with a namespace. */
function referencesOf(manifest: Manifest): Field[] {
  const spec = manifest.get('spec');
  return [
    ...spec.get('routes').items.flatMap((route) => [...route.get('services').items, ...route.get('middlewares').items]),
    ...spec.get('weighted', 'services').items,
    ...spec.get('chain', 'middlewares').items,
    spec.get('errors', 'service'),
    spec.get('tls', 'options'),
  ];
}

function* acrossNamespaces(index: ManifestIndex, manifest: Manifest): Iterable<Problem> {
  const option = 'kubernetesCRD.allowCrossNamespace';
  for (const ref of referencesOf(manifest)) {
    const [name = '', namespace] = [ref.get('name').text, ref.get('namespace').text];
    const isElsewhere = namespace && manifest.namespace && namespace !== manifest.namespace;
    if (!(name.includes('@') ? name.endsWith(CRD_PROVIDER) : isElsewhere) || allows(index, option)) continue;
    yield {
      at: ref.get(name.includes('@') ? 'name' : 'namespace'),
      severity: Severity.WARNING,
      message: `Unless providers.${option} is on, Traefik refuses this reference to ${quote(name)} across namespaces, and the route gets a 404.`,
      fix: `Put what it names in this ${manifest.kind}'s namespace and give its bare name, or turn that option on.`,
    };
  }
}

/** A name with `@` is a service of another provider, and Kubernetes has no Service so named. */
function* providerAsService(manifest: Manifest): Iterable<Problem> {
  for (const ref of manifest.get('spec', 'routes').items.flatMap((route) => route.get('services').items)) {
    const name = ref.get('name').text;
    if (!name?.includes('@') || ref.get('kind').string === 'TraefikService') continue;
    const message = `Traefik looks for a Kubernetes Service named ${quote(name)}, finds none, and the route gets a 404.`;
    yield { at: ref.get('kind'), message, fix: 'Set kind: TraefikService beside the name.' };
  }
}

/** The names of the Middlewares that routers and chains use, in any namespace. */
const usedMiddlewares = memoize(
  (index: ManifestIndex) =>
    new Set(
      traefikObjects(index, 'IngressRoute', 'Middleware').flatMap((each) =>
        referencesOf(each).flatMap((ref) =>
          ref.path.at(-2) === 'middlewares'
            ? `${ref.get('namespace').text ?? each.namespace}/${ref.get('name').text}`
            : [],
        ),
      ),
    ),
);

function* missedMiddlewares(index: ManifestIndex, manifest: Manifest): Iterable<Problem> {
  for (const ref of referencesOf(manifest).filter((each) => each.path.at(-2) === 'middlewares')) {
    const [at, name] = [ref.get('name'), ref.get('name').text ?? '@'];
    if (name.includes('@') || ref.get('namespace').exists || index.find('Middleware', name, manifest)) continue;
    const isUsed = (each: Manifest): boolean =>
      each.name !== name && usedMiddlewares(index).has(`${each.namespace}/${each.name}`);
    const meant = nearMiss(index, 'Middleware', name, manifest, isUsed);
    if (!meant) continue;
    const isElsewhere = meant.name === name;
    yield {
      at,
      severity: Severity.WARNING,
      message: `This namespace has no Middleware ${quote(name)} in the input, while there is ${isElsewhere ? `one in ${meant.namespace}` : quote(meant.name)}. Traefik drops a route whose Middleware is missing, and it gets a 404.`,
      fix: isElsewhere ? 'Put the Middleware in this namespace.' : `Write ${meant.name}.`,
    };
  }
}

function* severalTypes(manifest: Manifest): Iterable<Problem> {
  const spec = manifest.get('spec');
  const types = spec.keys.filter((key) => spec.get(key).exists);
  if (types.length < 2) return;
  yield {
    at: spec.get(types[1]),
    message: `Traefik refuses a ${manifest.kind} that has ${listOf(types, 'and')} at once, so each route that uses it gets a 404.`,
    fix: `Make one ${manifest.kind} for each, and list them all on the route.`,
  };
}

function externalNames(cluster: Cluster, balancer: string, provider: string): Problem[] {
  const option = `${provider}.allowExternalNameServices`;
  const found = externalNameBackends(cluster, [balancer]);
  if (!found.length || allows(cluster.index, option)) return [];
  return found.map((place) => ({
    ...place,
    severity: Severity.WARNING,
    message: `Unless providers.${option} is on, Traefik refuses ${place.subject}, which is of type ExternalName, and the route gets a 404.`,
    fix: 'Turn that option on, or use a Service with endpoints.',
  }));
}

/** What needs the CRD provider, when Traefik's flags turn on the Ingress provider and not that one. */
function withoutCrdProvider(cluster: Cluster): Problem[] {
  const needs = [
    ...traefikObjects(cluster.index, 'IngressRoute', 'IngressRouteTCP').map((route) => route.get('spec', 'routes')),
    ...cluster
      .ownedBy(INGRESS)
      .map((ingress) => traefikAnnotation(ingress, Key.MIDDLEWARES))
      .filter((at) => at.text?.includes(CRD_PROVIDER)),
  ];
  if (!needs.length || !allows(cluster.index, 'kubernetesIngress')) return [];
  if (/^--(configfile|providers\.kubernetescrd(?!=false))/m.test(traefikFlags(cluster.index))) return [];
  return needs.map((at) => ({
    at,
    severity: Severity.WARNING,
    message:
      'The Traefik in the input runs without its Kubernetes CRD provider, so it loads no Middleware or IngressRoute, and this route gets a 404.',
    fix: 'Start Traefik with --providers.kubernetescrd (in its chart, providers.kubernetesCRD.enabled).',
  }));
}

/** From pkg/provider/kubernetes/crd and pkg/server/middleware of v3.7.9. */
export function* refusals(cluster: Cluster): Iterable<Problem> {
  const { index } = cluster;
  const kinds = ['IngressRoute', 'IngressRouteTCP', 'IngressRouteUDP', 'TraefikService', 'Middleware'];
  for (const manifest of traefikObjects(index, ...kinds)) {
    yield* acrossNamespaces(index, manifest);
    if (manifest.kind === 'IngressRoute') yield* providerAsService(manifest);
    if (/^(IngressRoute|Middleware)$/.test(manifest.kind)) yield* missedMiddlewares(index, manifest);
    if (manifest.kind === 'Middleware') yield* severalTypes(manifest);
  }
  yield* withoutCrdProvider(cluster);
  yield* externalNames(cluster, INGRESS, 'kubernetesIngress');
  yield* externalNames(cluster, 'TraefikIngressRoute', 'kubernetesCRD');
}
