import { type ProxiedPort, throughProxy } from './drain-proxy';
import { flaggerMakes } from './flagger';
import type { Field, Manifest } from './manifest';
import type { ManifestIndex } from './manifest-index';
import { findPodPort, type Workload } from './workload';

/** One workload behind a Service port, and the port that traffic reaches there. */
export interface Target extends ProxiedPort {
  readonly workload: Workload;
}

/** What a proxy in the cluster is set to do on one port of its pods. */
export interface ProxyListener {
  /** Whether it expects TLS; absent if it passes the bytes on unread. */
  readonly tls?: boolean;
  /** A clause that says what shows that. */
  readonly evidence: string;
  /** The setting by which it redirects to HTTPS there. */
  readonly redirect?: Field;
  /** Whether it believes the `X-Forwarded-Proto` of the balancer before it. */
  readonly trustsScheme: boolean;
}

/** The join from a route to a Service to its pods. It stops at the first link that the input lacks. */
export interface Backend {
  /** The Service and its port as the route names them. */
  readonly name: string;
  readonly port?: string | number;
  readonly service?: Manifest;
  /** The object from which a controller makes the Service, which the input then rightly lacks. */
  readonly madeFrom?: Manifest;
  /** The entry in the Service's `spec.ports`. */
  readonly servicePort?: Field;
  readonly targets: readonly Target[];
  /** Set if the pods are a proxy whose configuration is in the input. It outranks the names of their ports. */
  readonly listener?: ProxyListener;
}

/** Follows a reference to a Service port, by name or number. */
export function resolveBackend(
  index: ManifestIndex,
  from: Manifest,
  name: string,
  port: string | number | undefined,
  namespace?: string,
): Backend {
  const service = index.find('Service', name, from, namespace);
  const canary = service ? undefined : flaggerMakes(index, 'Service', name, namespace ?? from.namespace);
  if (canary) {
    const { target: workload, service: spec, manifest: madeFrom } = canary;
    const isMain = port === spec.get('port').number || port === (spec.get('portName').string ?? 'http');
    const targetPort = isMain ? targetPortOf(spec) : undefined;
    const targets = workload && targetPort ? [{ workload, ...findPodPort(workload.pod, targetPort) }] : [];
    return { name, port, madeFrom, targets };
  }
  const key = typeof port === 'number' ? 'port' : 'name';
  const matches = service
    ?.get('spec', 'ports')
    .items.filter((entry) => port !== undefined && entry.get(key).value === port);
  const servicePort = matches?.find((entry) => entry.get('protocol').string !== 'UDP') ?? matches?.[0];
  return servicePort ? { ...backendAt(index, servicePort), port } : { name, port, service, targets: [] };
}

/** The backend at one entry of a Service's `spec.ports`. */
export function backendAt(index: ManifestIndex, servicePort: Field): Backend {
  const service = servicePort.manifest;
  const targetPort = targetPortOf(servicePort);
  const protocol = servicePort.get('protocol').string;
  const targets = index.behind(service).map((workload) => ({
    workload,
    ...(targetPort === undefined ? {} : throughProxy(workload.pod, findPodPort(workload.pod, targetPort, protocol))),
  }));
  return { name: service.name, port: servicePort.get('port').number, service, servicePort, targets };
}

/** A Service port's `targetPort`, which defaults to its `port`. */
export function targetPortOf(servicePort: Field): string | number | undefined {
  return servicePort.get('targetPort').intOrString || servicePort.get('port').number;
}

export function serviceType(service: Manifest): string {
  return service.get('spec', 'type').string || 'ClusterIP';
}

/** Those that declare the port, if any does. A selector often catches others too, such as a Helm chart's test pod. */
export function meantTargets(targets: readonly Target[]): readonly Target[] {
  const declaring = targets.filter(({ declared }) => declared);
  return declaring.length ? declaring : targets;
}
