import { append, mapIn, memoize, unique } from './collections';
import type { Field, Manifest } from './manifest';
import type { Registry } from './vendor';
import { asWorkload, hasLabels, matchesSelector, type Workload } from './workload';

const GATEWAY_API = ['gateway.networking.k8s.io'];

/** Standard kinds whose names other projects use too, such as Knative's Service, with the groups we mean. */
const OUR_GROUPS = new Map([
  ['Service', ['']],
  ['Ingress', ['networking.k8s.io', 'extensions']],
  ['NetworkPolicy', ['networking.k8s.io', 'extensions']],
  ['Gateway', GATEWAY_API],
  ['HTTPRoute', GATEWAY_API],
  ['Certificate', ['cert-manager.io']],
]);

/**
 * A manifest's kind, with its group added when it is another project's kind of the same name. Without the registry,
 * only the standard kinds are told apart.
 */
export function kindOf({ kind, group }: Manifest, registry?: Registry): string {
  return (OUR_GROUPS.get(kind) ?? registry?.sharedKinds.get(kind))?.includes(group) === false
    ? `${kind}.${group}`
    : kind;
}

/** The manifests of one cluster, with the look-ups that every join is made of. None of them scans the input. */
export class ManifestIndex {
  readonly workloads: Workload[] = [];
  private readonly byKind = new Map<string, Manifest[]>();
  /** By kind, namespace and name. */
  private readonly byName = new Map<string, Map<string, Map<string, Manifest[]>>>();
  /** By `namespace`, by `namespace/key` and by `namespace/key=value`. */
  private readonly byLabel = new Map<string, Workload[]>();
  private readonly positions = new Map<Workload, number>();
  private readonly byManifest = new Map<Manifest, Workload>();
  /** Where an object with no namespace probably lands. */
  private readonly implied: string[];

  constructor(
    readonly manifests: readonly Manifest[],
    private readonly registry: Registry,
  ) {
    const namespaces = new Set<string>();
    for (const manifest of manifests) {
      const kind = kindOf(manifest, registry);
      append(this.byKind, kind, manifest);
      append(mapIn(mapIn(this.byName, kind), manifest.namespace), manifest.name, manifest);
      if (manifest.namespace) namespaces.add(manifest.namespace);
      const workload = asWorkload(manifest);
      if (workload) this.addWorkload(workload);
    }
    this.implied = namespaces.size === 1 ? [...namespaces, 'default'] : ['default'];
  }

  ofKind(kind: string): readonly Manifest[] {
    return this.byKind.get(kind) ?? [];
  }

  /**
   * The object that `from` refers to by name: in its own namespace unless another is given, or cluster-scoped. Of
   * several with one name, the one in the same file wins.
   */
  find(kind: string, name: string | undefined, from: Manifest, namespace = from.namespace): Manifest | undefined {
    const named = this.byName.get(kind);
    if (!named) return undefined;
    for (const candidate of this.namespacesLike(namespace, kind)) {
      const found = named.get(candidate)?.get(name ?? '');
      if (found) return found.find((manifest) => manifest.origin.file === from.origin.file) ?? found[0];
    }
    return undefined;
  }

  workloadOf(manifest: Manifest): Workload | undefined {
    return this.byManifest.get(manifest);
  }

  /** The workloads beside `from` whose pods have all of these labels; with no labels, all that are beside it. */
  withLabels(labels: ReadonlyMap<string, string>, from: Manifest): Workload[] {
    return this.candidatesFor(labels, from, []).filter((workload) => hasLabels(workload.labels, labels));
  }

  /** The workloads that a selector with `matchLabels` and `matchExpressions` picks. */
  selectedBy(selector: Field): Workload[] {
    if (!selector.exists) return [];
    const [labels, terms] = [selector.get('matchLabels').stringMap, selector.get('matchExpressions').items];
    const candidates = this.candidatesFor(labels, selector.manifest, terms);
    return candidates.filter((workload) => matchesSelector(selector, workload.labels));
  }

  /** The workloads behind a Service; none if it has no selector. */
  readonly behind = memoize((service: Manifest): readonly Workload[] => {
    const selector = service.get('spec', 'selector').stringMap;
    const selects = selector.size > 0 && service.get('spec', 'type').string !== 'ExternalName';
    return selects ? this.withLabels(selector, service) : [];
  });

  /** The fewest workloads that one label or one term leaves, in the input's order. */
  private candidatesFor(labels: ReadonlyMap<string, string>, from: Manifest, terms: readonly Field[]): Workload[] {
    for (const namespace of this.namespacesLike(from.namespace)) {
      let fewest = this.byLabel.get(namespace) ?? [];
      for (const [key, value] of labels) {
        const holders = this.byLabel.get(`${namespace}/${key}=${value}`) ?? [];
        if (holders.length < fewest.length) fewest = holders;
      }
      if (!fewest.some((workload) => hasLabels(workload.labels, labels))) continue;
      return terms.reduce((left, term) => this.narrowed(left, namespace, term), fewest);
    }
    return [];
  }

  /** The workloads with a label that the term asks for, if they are fewer. `NotIn` and `DoesNotExist` ask for none. */
  private narrowed(candidates: Workload[], namespace: string, term: Field): Workload[] {
    const [key, operator] = [`${namespace}/${term.get('key').string ?? ''}`, term.get('operator').string];
    if (operator !== 'In' && operator !== 'Exists') return candidates;
    const wanted = operator === 'In' ? term.get('values').strings.map((value) => `${key}=${value}`) : [key];
    const lists = wanted.map((label) => this.byLabel.get(label) ?? []);
    if (lists.reduce((count, list) => count + list.length, 0) >= candidates.length) return candidates;
    const positionOf = (workload: Workload): number => this.positions.get(workload) ?? 0;
    return unique(lists.flat()).sort((a, b) => positionOf(a) - positionOf(b));
  }

  private addWorkload(workload: Workload): void {
    const { manifest } = workload;
    this.byManifest.set(manifest, workload);
    // A live export lists a Deployment's ReplicaSets and Pods too; only their owner is anyone's to edit.
    if (manifest.get('metadata', 'ownerReferences').items.some((owner) => owner.get('controller').boolean)) return;
    this.positions.set(workload, this.workloads.length);
    this.workloads.push(workload);
    append(this.byLabel, manifest.namespace, workload);
    for (const [key, value] of workload.labels) {
      append(this.byLabel, `${manifest.namespace}/${key}`, workload);
      append(this.byLabel, `${manifest.namespace}/${key}=${value}`, workload);
    }
  }

  /** Templates often state the namespace on some objects only, so those without one are tried second. */
  private namespacesLike(namespace: string, kind = ''): string[] {
    if (!namespace) return ['', ...this.implied];
    return this.implied.includes(namespace) || isClusterScoped(this.registry, kind) ? [namespace, ''] : [namespace];
  }
}

const CLUSTER_SCOPED = new Set(
  `APIService CSIDriver CSINode ClusterIssuer ClusterRole ClusterRoleBinding CustomResourceDefinition GatewayClass
  IngressClass MutatingWebhookConfiguration Namespace Node PersistentVolume PriorityClass RuntimeClass
  StorageClass ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration`.split(/\s+/),
);

export function isClusterScoped(registry: Registry, kind: string): boolean {
  return CLUSTER_SCOPED.has(kind) || registry.clusterScoped.has(kind);
}
