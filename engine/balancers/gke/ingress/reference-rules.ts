import { absent } from '../../../model/absent';
import { type Cluster, errorUnlessInferred } from '../../../model/cluster';
import { append, memoize } from '../../../model/collections';
import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { nearMiss } from '../../../model/near-miss';
import { addressOf } from '../../../model/rests-on';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import { commaList } from '../../shared/annotations';
import { INGRESS_GCE } from '../facts';
import { GKE_INGRESS } from '../rules';
import { backendConfigAnnotation, backendConfigName, configsByPort, jsonIn, settingsOf } from './backend';
import { Key } from './facts';

/** The kinds that count only once an annotation names them, with that annotation and what a wrong name does. */
const KINDS = {
  BackendConfig: { key: Key.BACKEND_CONFIG, effect: 'the whole Ingress stops syncing' },
  FrontendConfig: { key: Key.FRONTEND_CONFIG, effect: 'there is no redirect to HTTPS and no SSL policy' },
  ManagedCertificate: { key: Key.MANAGED_CERTIFICATES, effect: 'none of the listed certificates is attached' },
} as const;
type Kind = keyof typeof KINDS;
const ALL_KINDS = Object.keys(KINDS) as Kind[];

/** The names in an object's annotation for a kind, whether or not it is read there. */
function namesIn(manifest: Manifest, kind: Kind): string[] {
  if (kind !== 'BackendConfig') return commaList(manifest.annotation(KINDS[kind].key));
  const names = [jsonIn(backendConfigAnnotation(manifest)).default, ...configsByPort(manifest).values()];
  return names.filter((name) => typeof name === 'string');
}

/** The objects of these kinds that nothing names, also by `kind/namespace`. */
const unnamed = memoize((index: ManifestIndex) => {
  const all = new Set(ALL_KINDS.flatMap((kind) => index.ofKind(kind)));
  for (const manifest of all.size ? index.manifests : []) {
    if (!manifest.get('metadata', 'annotations').exists) continue;
    for (const kind of ALL_KINDS) {
      for (const name of namesIn(manifest, kind)) all.delete(index.find(kind, name, manifest) ?? manifest);
    }
  }
  const beside = new Map<string, Manifest[]>();
  for (const manifest of all) append(beside, `${manifest.kind}/${manifest.namespace}`, manifest);
  return { all, beside };
});

/** A place where the controller looks for an object of a kind; `name` is absent if none is named. */
interface Reference {
  readonly kind: Kind;
  readonly at: Field;
  readonly name?: string;
  readonly ingress: Manifest;
}

const referencesOf = memoize((cluster: Cluster): Reference[] => {
  const references: Reference[] = [];
  for (const ingress of cluster.ownedBy(GKE_INGRESS)) {
    for (const kind of ['FrontendConfig', 'ManagedCertificate'] as const) {
      const names = namesIn(ingress, kind);
      const at = ingress.annotation(KINDS[kind].key);
      for (const name of names.length ? names : [undefined]) references.push({ kind, at, name, ingress });
    }
  }
  for (const { entry: ingress, backend } of cluster.pathsOf(GKE_INGRESS)) {
    const { service, servicePort } = backend;
    if (!service || !servicePort) continue;
    const name = backendConfigName(servicePort);
    const at = backendConfigAnnotation(service) ?? service.annotation(Key.BACKEND_CONFIG);
    if (name || settingsOf(cluster.index, backend).known) references.push({ kind: 'BackendConfig', at, name, ingress });
  }
  return references;
});

function missingProblem({ index, owners, settings }: Cluster, { kind, at, ingress }: Reference, name: string): Problem {
  const { all, beside } = unnamed(index);
  const near = nearMiss(index, kind, name, at.manifest, (candidate) => !all.has(candidate));
  const spare = beside.get(`${kind}/${at.manifest.namespace}`) ?? [];
  const meant = near ?? (spare.length === 1 ? spare[0] : undefined);
  const { effect } = KINDS[kind];
  if (!meant) {
    const certain = absent(settings, at, kind, name, `So ${effect}.`);
    if (certain) return certain;
    const message = `The ${kind} ${quote(name)} is not in the input. If the cluster lacks it too, ${effect}.`;
    return {
      at,
      subject: name,
      severity: Severity.INFO,
      message,
      fix: `Add the ${kind}, or check it together with these files.`,
    };
  }
  const elsewhere = meant.name === name;
  const evidence = elsewhere ? `it is in the namespace ${quote(meant.namespace)}` : `nothing uses ${quote(meant.name)}`;
  return {
    at,
    subject: name,
    restsOn: addressOf(meant, at.manifest),
    severity: near ? errorUnlessInferred(owners.get(ingress)) : Severity.WARNING,
    message: `There is no ${kind} ${quote(name)} beside this ${at.manifest.kind}, so ${effect}; ${evidence}.`,
    fix: elsewhere ? `Move the ${kind} to this ${at.manifest.kind}'s namespace.` : `Name ${quote(meant.name)} here.`,
  };
}

const configMissing: Rule = {
  id: 'gke-config-missing',
  severity: Severity.ERROR,
  summary:
    'An annotation names a BackendConfig, FrontendConfig or ManagedCertificate that does not exist, or a tls entry names no Secret.',
  explanation:
    'Each must be in the namespace of the object that names it. A missing BackendConfig stops the whole Ingress from ' +
    'syncing; the other two are left out with only an event to show it.',
  source: `${INGRESS_GCE}/controller/controller.go`,
  check({ cluster, report }) {
    for (const reference of referencesOf(cluster)) {
      const { kind, name, at } = reference;
      if (name && !cluster.index.find(kind, name, at.manifest)) report(missingProblem(cluster, reference, name));
    }
    for (const ingress of cluster.ownedBy(GKE_INGRESS)) {
      const at = ingress.get('spec', 'tls').items.find((entry) => !entry.get('secretName').text);
      if (!at) continue;
      report({
        at,
        subject: 'tls',
        severity: Severity.WARNING,
        message: 'This tls entry has no secretName, so GKE looks for a Secret named "" and the Ingress stops syncing.',
        fix: 'Name a Secret, or remove the entry: a managed or pre-shared certificate needs none.',
      });
    }
  },
};

/** The object that nothing names and that seems meant for a Service or Ingress: its namesake, or the only one beside it. */
export function forgottenBy(index: ManifestIndex, kind: Kind, owner: Manifest): Manifest | undefined {
  const { all, beside } = unnamed(index);
  const spare = beside.get(`${kind}/${owner.namespace}`) ?? [];
  const namesake = index.find(kind, owner.name, owner);
  if (namesake && all.has(namesake)) return namesake;
  return spare.length === 1 ? spare[0] : undefined;
}

const configUnused: Rule = {
  id: 'gke-config-unused',
  severity: Severity.WARNING,
  summary: 'No annotation names a BackendConfig, FrontendConfig or ManagedCertificate.',
  explanation: 'These objects select nothing. They count only once the Service or the Ingress names them.',
  source: `${INGRESS_GCE}/backendconfig/utils.go`,
  check({ cluster, report }) {
    for (const { kind, name, at } of referencesOf(cluster)) {
      if (name || at.exists) continue;
      const meant = forgottenBy(cluster.index, kind, at.manifest);
      if (!meant) continue;
      const value = kind === 'BackendConfig' ? `'{"default": "${meant.name}"}'` : meant.name;
      report({
        at,
        message: `${meant.label} has no effect: neither this ${at.manifest.kind} nor anything else in the input names it.`,
        fix: `Add the annotation ${KINDS[kind].key}: ${value}.`,
      });
    }
  },
};

export const REFERENCE_RULES = [configMissing, configUnused];
