import { commaList } from '../../balancers/shared/annotations';
import { GATEWAY_GROUP } from '../../model/gateway-routes';
import { type Field, formatPath, type Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { parseQuantity } from '../../model/quantity';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf } from '../../model/text';
import type { Registry } from '../../model/vendor';
import { hasSchema } from '../schemas';
import { writtenAnnotations } from './annotations';
import { containersOf, isLiveExport, podsOf } from './input';
import {
  appliedServerSide,
  ARGO_SYNC_OPTIONS,
  argoApplications,
  fluxKustomizations,
  syncOptionsOf,
  usesArgoCd,
  usesGitOps,
} from './sync-tools';

const SERVER_METADATA = ['uid', 'resourceVersion', 'generation', 'creationTimestamp', 'selfLink'];
const OUT_OF_SYNC = 'a GitOps tool can report the object out of sync for ever';
const MOST_LISTED = 8;

const nameOf = (at: Field): string => formatPath(at.path);

function listed(items: string[]): string {
  const more = items.length - MOST_LISTED;
  return listOf(more > 0 ? [...items.slice(0, MOST_LISTED), `${more} more like them`] : items, 'and');
}

/** Generators print a `status` of empty maps and zeros, which says nothing. */
function isHollow(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return !value;
  return depth < 4 && Object.values(value).every((inner) => isHollow(inner, depth + 1));
}

function serverFields(manifest: Manifest, registry: Registry): Problem | undefined {
  // Any tool that applies these writes over what the cluster has put there.
  const contested = writtenAnnotations(registry, manifest);
  if (manifest.kind === 'Service') {
    const nodePorts = manifest.get('spec', 'ports').items.map((port) => port.get('nodePort'));
    contested.unshift(...nodePorts.filter((at) => at.number === 0));
  }
  const metadata = manifest.get('metadata');
  const status = manifest.get('status');
  const stamps = metadata.keys.filter((key) => SERVER_METADATA.includes(key) && metadata.get(key).value);
  const hasStatus = !isHollow(status.value);
  if (!stamps.length && !hasStatus && !contested.length) return undefined;
  const fields = [...stamps.map((key) => metadata.get(key)), ...(hasStatus ? [status] : []), ...contested];
  const names = listed(fields.map(nameOf));
  return {
    at: fields[0],
    severity: contested.length ? Severity.WARNING : undefined,
    message: `The cluster sets ${names}, so ${OUT_OF_SYNC}.`,
    fix: `Remove ${names}.`,
  };
}

/** Argo CD and Flux compare the quantities of built-in kinds by their value, but not those of a custom kind. */
function quantities(pod: Field): Problem | undefined {
  const maps = containersOf(pod).flatMap((each) => [
    each.get('resources', 'requests'),
    each.get('resources', 'limits'),
  ]);
  const rewritten = maps
    .flatMap((map) => map.keys.map((key) => map.get(key)))
    .map((at) => ({ at, canonical: parseQuantity(at.text ?? '')?.canonical }))
    .filter(({ at, canonical }) => canonical !== undefined && canonical !== at.text);
  if (!rewritten.length) return undefined;
  return {
    at: rewritten[0].at,
    message: `The controller writes quantities back in its own spelling, so ${OUT_OF_SYNC}.`,
    fix: `Write ${listed(rewritten.map(({ at, canonical }) => `${canonical} for ${at.text}`))}.`,
  };
}

const ROUTE_DEFAULTS = { 'parentRefs.*.group': GATEWAY_GROUP, 'parentRefs.*.kind': 'Gateway' };
const BACKEND_DEFAULTS = {
  'rules.*.backendRefs.*.group': '""',
  'rules.*.backendRefs.*.kind': 'Service',
  'rules.*.backendRefs.*.weight': '1',
};
const LISTENER_DEFAULTS = {
  'listeners.*.allowedRoutes.namespaces.from': 'Same',
  'listeners.*.tls.?.mode': 'Terminate',
  'listeners.*.tls.certificateRefs.*.group': '""',
  'listeners.*.tls.certificateRefs.*.kind': 'Secret',
};

/** Paths under `spec`, with `*` for each item of a list, and what the CRD fills in there. `?` marks an optional parent. */
const GATEWAY_DEFAULTS = new Map<string, Record<string, string>>(
  Object.entries({
    HTTPRoute: {
      ...ROUTE_DEFAULTS,
      'rules.*.matches': '[{path: {type: PathPrefix, value: /}}]',
      'rules.*.matches.*.path.type': 'PathPrefix',
      'rules.*.matches.*.path.value': '/',
      'rules.*.matches.*.headers.*.type': 'Exact',
      'rules.*.matches.*.queryParams.*.type': 'Exact',
      'rules.*.filters.*.requestRedirect.?.statusCode': '302',
      ...BACKEND_DEFAULTS,
    },
    GRPCRoute: {
      ...ROUTE_DEFAULTS,
      'rules.*.matches.*.method.?.type': 'Exact',
      'rules.*.matches.*.headers.*.type': 'Exact',
      ...BACKEND_DEFAULTS,
    },
    Gateway: LISTENER_DEFAULTS,
    ListenerSet: { 'parentRef.group': GATEWAY_GROUP, 'parentRef.kind': 'Gateway', ...LISTENER_DEFAULTS },
  }),
);

function expand(from: Field, path: string): Field[] {
  const step = (at: Field, key: string): Field[] => {
    if (key === '?') return at.exists ? [at] : [];
    return key === '*' ? at.items : [at.get(key)];
  };
  return path.split('.').reduce((fields, key) => fields.flatMap((at) => step(at, key)), [from]);
}

function gatewayDefaults(manifest: Manifest, index: ManifestIndex): Problem | undefined {
  const defaults = manifest.group === GATEWAY_GROUP ? GATEWAY_DEFAULTS.get(manifest.kind) : undefined;
  if (!defaults) return undefined;
  const omitted = Object.entries(defaults).flatMap(([path, value]) =>
    expand(manifest.get('spec'), path).flatMap((at) => (at.exists ? [] : [{ at, value }])),
  );
  if (!omitted.length) return undefined;
  // An annotation for Argo CD does not show how it applies, nor which differences it ignores.
  const isShown = argoApplications(index).length > 0 || (usesArgoCd(index) && appliedServerSide(index, manifest));
  return {
    at: omitted[0].at,
    // Flux compares with a dry run, which has the defaults too.
    severity: isShown ? undefined : Severity.INFO,
    message: `The API server fills in defaults that this ${manifest.kind} omits, so Argo CD with server-side apply can report it out of sync for ever.`,
    fix: `Write them out: ${listed(omitted.map(({ at, value }) => `${nameOf(at)}: ${value}`))}.`,
  };
}

export const gitopsDrift: Rule = {
  id: 'gitops-drift',
  severity: Severity.WARNING,
  summary: 'A manifest can never equal the object that the cluster keeps.',
  explanation:
    'The server allocates addresses and fills in defaults, and controllers write annotations and respell quantities. A ' +
    'manifest that says otherwise stays out of sync, and self-healing writes it again and again. With no sign of Argo ' +
    'CD or Flux in the input this is info, but for an empty clusterIP, a nodePort of 0 and what controllers write. An export from a live cluster is not judged.',
  source: 'https://argo-cd.readthedocs.io/en/stable/user-guide/diffing/',
  check({ manifests, cluster: { index, registry }, report }) {
    const tell = (problem?: Problem): void =>
      problem && report({ ...problem, severity: problem.severity ?? (usesGitOps(index) ? undefined : Severity.INFO) });
    for (const manifest of manifests) {
      if (!hasSchema(registry, manifest) || isLiveExport(manifest)) continue;
      tell(serverFields(manifest, registry));
      tell(gatewayDefaults(manifest, index));
    }
    for (const pod of podsOf(index)) {
      if (pod.manifest.kind === 'Rollout' && !isLiveExport(pod.manifest)) tell(quantities(pod));
    }
    for (const service of index.ofKind('Service')) {
      const at = service.get('spec', 'clusterIP');
      if (at.string !== '' || isLiveExport(service) || service.get('spec', 'type').string === 'ExternalName') continue;
      report({
        at,
        message: `The server replaces clusterIP: "" with an address that cannot change, so ${OUT_OF_SYNC}. Forcing the sync recreates the Service with a new address.`,
        fix: 'Remove spec.clusterIP.',
      });
    }
  },
};

const FLUX_FORCE = 'kustomize.toolkit.fluxcd.io/force';
const NEW_ADDRESS = 'Its address and its load balancer are lost.';
const NO_PODS = 'All of its pods stop at once.';
const LOSSES = new Map([
  ...['Service', 'Ingress', 'Gateway'].map((kind) => [kind, NEW_ADDRESS] as const),
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'Rollout'].map((kind) => [kind, NO_PODS] as const),
]);

function argoForce(at: Field, options: string[], what: string, loss: string): Problem[] {
  if (!options.includes('Force=true') || !options.includes('Replace=true')) return [];
  const message = `With Force=true and Replace=true, Argo CD deletes and recreates ${what} at each sync. ${loss}`;
  return [{ at, message, fix: 'Remove Force=true and Replace=true.' }];
}

function fluxForce(at: Field, what: string, loss: string): Problem[] {
  if (!/^(enabled|true)$/i.test(at.text ?? '')) return [];
  const message = `Flux deletes and recreates ${what} whenever an update is rejected, even for a typo. ${loss}`;
  return [
    {
      at,
      message,
      fix: `Remove ${nameOf(at)}. Put ${FLUX_FORCE}: enabled only on objects that need it, such as Jobs.`,
    },
  ];
}

function forcedObject(manifest: Manifest, loss: string): Problem[] {
  const [options, what] = [manifest.annotation(ARGO_SYNC_OPTIONS), `this ${manifest.kind}`];
  const flux = ['annotations', 'labels'].flatMap((map) =>
    fluxForce(manifest.get('metadata', map, FLUX_FORCE), what, loss),
  );
  return [...argoForce(options, commaList(options), what, loss), ...flux.slice(0, 1)];
}

export const forcedReplacement: Rule = {
  id: 'forced-replacement',
  severity: Severity.WARNING,
  summary: 'Argo CD or Flux is told to delete and recreate an object that carries traffic.',
  explanation:
    'A recreated Service, Ingress or Gateway gets a new address and load balancer, and a recreated workload stops all ' +
    'its pods at once. Argo CD does it at each sync with Force and Replace; Flux, when forced, after any rejected update.',
  source: 'https://argo-cd.readthedocs.io/en/stable/user-guide/sync-options/#force-sync',
  check({ cluster: { index }, report }) {
    const loss = 'A Service loses its address, and a workload stops all of its pods at once.';
    const problems = [
      ...[...LOSSES].flatMap(([kind, lost]) => index.ofKind(kind).flatMap((each) => forcedObject(each, lost))),
      ...argoApplications(index)
        .map(syncOptionsOf)
        .flatMap((at) => argoForce(at, at.strings, 'every object', loss)),
      ...fluxKustomizations(index).flatMap((each) => fluxForce(each.get('spec', 'force'), 'an object', loss)),
    ];
    for (const problem of problems) report(problem);
  },
};
