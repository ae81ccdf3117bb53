import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { type Cluster, useCluster } from './cluster';
import { installCrdFiles, installCrds } from './crds';

const RESTRICTED = 'restricted-pods';
const CRDS = 'gateway-standard traefik envoy-gateway envoy-gateway-policies istio aws cert-manager gke'.split(' ');

/** Fields that GKE documents but that its published CRDs, which lag the product, lack. They are not checked. */
const LAGGING_FIELDS: Record<string, string[]> = {
  GCPTrafficDistributionPolicy: ['sessionAffinity'],
};

/** GKE's Ingress controller reads only this annotation, and not the field that replaces it. */
const CLASS_ANNOTATION_WARNING = /^Warning: annotation "kubernetes.io\/ingress.class" is deprecated.*\n/gm;

/** Gives the calling test file an API server with the CRDs of all balancers. */
export function useAdmission(): Admission {
  const cluster = useCluster({ apiOnly: true });
  beforeAll(async () => {
    await installCrds(cluster, ...CRDS);
    await installCrdFiles(cluster, [join(__dirname, '..', 'gke-ingress-crds.yaml')]);
    await cluster.namespace(RESTRICTED, { 'pod-security.kubernetes.io/enforce': 'restricted' });
  });
  return new Admission(cluster);
}

export function parse(yaml: string): any[] {
  return loadAll(yaml).filter(Boolean);
}

/** Asks the API server what it would refuse. Each method returns its complaints: empty if it takes all. */
export class Admission {
  constructor(readonly cluster: Cluster) {}

  async ofObjects(objects: any[]): Promise<string> {
    const namespaces = new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []));
    for (const namespace of namespaces) await this.cluster.namespace(namespace);
    return this.dryRun(objects.map(checkable));
  }

  /** A Deployment is accepted whatever its pods are like, so these are submitted as its controller would. */
  async ofPods(objects: any[]): Promise<string> {
    const templates = objects.filter(({ kind }) => kind === 'Deployment').map(({ spec }) => spec.template);
    const place = (name: string) => ({ name, namespace: RESTRICTED });
    const accounts = [...new Set(templates.map(({ spec }) => spec.serviceAccountName ?? 'default'))];
    await this.cluster.apply(
      accounts.map((name) => ({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: place(name) })),
      '--server-side',
    );
    return this.dryRun(
      templates.map(({ metadata, spec }, index) => ({
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { ...metadata, ...place(`pod-${index}`) },
        spec,
      })),
    );
  }

  /** Warnings count: they announce deprecated fields and fields that will be ignored. */
  private async dryRun(objects: object[]): Promise<string> {
    const command = ['apply', '--server-side', '--dry-run=server', '--validate=strict', '-f', '-'];
    const { status, stderr } = await this.cluster.tryKubectl(command, objects);
    return status === 0
      ? stderr.replace(CLASS_ANNOTATION_WARNING, '')
      : stderr || `kubectl ended with status ${status}`;
  }
}

function checkable(object: any): object {
  const copy = structuredClone(object);
  for (const field of LAGGING_FIELDS[object.kind] ?? []) copy.spec.default[field] = undefined;
  return copy;
}
