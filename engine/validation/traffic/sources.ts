import type { Cluster } from '../../model/cluster';
import { type Installation, installationFor } from '../../model/proxy';
import type { Source, TrafficPath } from '../../model/traffic-path';

/** Whose address a pod sees on a path: its source's, or a `node`'s once kube-proxy has translated it. */
export type Origin =
  | Exclude<Source, { kind: 'pods' }>
  | { readonly kind: 'node'; readonly why: string }
  | (Extract<Source, { kind: 'pods' }> & { readonly installation?: Installation });

/** Absent for a balancer that may run in the cluster or outside it. */
export function originOf(path: TrafficPath, cluster: Cluster): Origin | undefined {
  const { source, target, backend, entry } = path;
  if (target.value === 'node') {
    if (backend.service?.get('spec', 'externalTrafficPolicy').string === 'Local') {
      return source && source.kind !== 'pods' ? source : { kind: entry.kind === 'Service' ? 'client' : 'network' };
    }
    return { kind: 'node', why: 'kube-proxy translates it under externalTrafficPolicy: Cluster' };
  }
  if (source && source.kind !== 'pods') return source;
  const installation = installationFor(cluster, path);
  if (installation?.pods?.pod.get('spec', 'hostNetwork').boolean) {
    return { kind: 'node', why: `${installation.proxy.name} runs with hostNetwork` };
  }
  if (!source && !installation) return entry.kind === 'Service' ? { kind: 'client' } : undefined;
  return { kind: 'pods', installation, ...source, namespace: source?.namespace ?? installation?.namespace };
}

/** An origin as a noun. */
export function describeOrigin(origin: Origin): string {
  if (origin.kind === 'client') return "each client's own address";
  if (origin.kind === 'node') return `a node's address, as ${origin.why}`;
  if (origin.kind === 'network') {
    return (
      [...(origin.ranges ?? []), ...(origin.subnet ? [origin.subnet] : [])].join(', ') ||
      "the balancer's own addresses in the VPC"
    );
  }
  const { namespace, installation } = origin;
  const place = namespace
    ? `in namespace ${namespace}`
    : installation && `usually in namespace ${installation.proxy.namespace}`;
  return [`the pods of ${installation?.proxy.name ?? 'the proxy'}`, place].filter(Boolean).join(', ');
}
