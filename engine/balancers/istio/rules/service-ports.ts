import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { ServiceMesh, sidecarOf } from '../../../model/mesh';
import { AppProtocol } from '../../../model/protocol';
import type { Problem } from '../../../model/rule';
import { isHeadless } from '../../../model/service-routes';
import type { TrafficPath } from '../../../model/traffic-path';
import { probedPort } from '../../../model/workload';
import { policiesIn, rulesFor, trafficPolicyOf } from '../destination-rules';
import { declaredProtocol, hashOf, isOpaque } from '../hops';

// What sidecars make of a Service, where that is not what its owner means.

export function opaqueRoute({ route, at, entry, backend }: TrafficPath): Problem | undefined {
  const declared = declaredProtocol(backend.servicePort);
  const isCalled = entry.get('spec', 'hosts').strings.some((host) => host.split('.')[0] === backend.name);
  if (!route.internal || at.path[1] !== 'http' || !isCalled || !declared.at || !isOpaque(declared)) return undefined;
  return {
    at: declared.at,
    message: `This makes the port ${declared.value} to Istio, so sidecars pass its bytes on and skip the http rules of ${entry.label}.`,
    fix: 'If callers speak plain HTTP to it, set appProtocol: http.',
  };
}

/** Ports of protocols in which the server speaks first, or that are no HTTP. */
const NOT_HTTP = new Set([25, 1433, 1883, 3306, 4222, 5432, 5672, 6379, 9092, 11211, 27017]);

/** A sidecar parses as HTTP/1.1 whatever comes to a port that is declared so. */
export function misdeclaredPort(
  index: ManifestIndex,
  { backend: { servicePort, targets, service } }: TrafficPath,
): Problem | undefined {
  const { workload, container, number } = targets.at(0) ?? {};
  if (!workload || sidecarOf(index, workload) !== ServiceMesh.ISTIO) return undefined;
  const declared = declaredProtocol(servicePort);
  if (!declared.at || isOpaque(declared)) return undefined;
  const probes = ['readinessProbe', 'livenessProbe'].flatMap((key) => container?.get(key) ?? []);
  const asks = (handler: Field): boolean =>
    container !== undefined && number !== undefined && probedPort(container, handler) === number;
  const actual = probes.some((probe) => asks(probe.get('httpGet')) && probe.get('httpGet', 'scheme').string === 'HTTPS')
    ? 'https'
    : declared.value === 'http' && probes.some((probe) => asks(probe.get('grpc')))
      ? 'grpc'
      : NOT_HTTP.has(number ?? 0) && !probes.some((probe) => asks(probe.get('httpGet'))) && 'tcp';
  if (!actual || (actual === 'https' && policiesOfService(index, service).some((each) => each.get('tls').exists))) {
    return undefined;
  }
  return {
    at: declared.at,
    message: `This makes sidecars read the port's traffic as ${declared.value}, but going by its ${actual === 'tcp' ? 'number' : 'probe'} the pods speak ${actual} there. Calls fail or hang.`,
    fix: `Set appProtocol: ${actual === 'grpc' ? 'kubernetes.io/h2c' : actual}.`,
  };
}

function policiesOfService(index: ManifestIndex, service: Manifest | undefined): Field[] {
  return rulesFor(index, service).flatMap(policiesIn);
}

export function stickinessLost(index: ManifestIndex, { backend }: TrafficPath): Problem | undefined {
  const { service, servicePort, targets } = backend;
  if (!service || !targets.length || sidecarOf(index, targets[0].workload) !== ServiceMesh.ISTIO) return undefined;
  const hash = hashOf(trafficPolicyOf(rulesFor(index, service), backend));
  const affinity = service.get('spec', 'sessionAffinity');
  if (!hash) {
    const message =
      'Sidecars pick a pod themselves and do not go by sessionAffinity, so callers in the mesh are not sticky.';
    const fix = 'Give the Service a DestinationRule with trafficPolicy.loadBalancer.consistentHash.useSourceIp: true.';
    return affinity.string === 'ClientIP' && !isHeadless(service) ? { at: affinity, message, fix } : undefined;
  }
  if (isHeadless(service)) {
    const message = `${service.label} is headless, so a sidecar sends to the pod that its caller chose, and takes no hash.`;
    return { at: hash, message, fix: 'Call a Service that has a cluster IP, and put the hash on that.' };
  }
  const { at, value } = declaredProtocol(servicePort);
  const isOpaqueOnly = service.get('spec', 'ports').items.every((port) => isOpaque(declaredProtocol(port)));
  if (!at || !isOpaqueOnly || hash.get('useSourceIp').boolean) return undefined;
  const message = `This makes the port ${value} to Istio, so sidecars see no header or cookie to hash, and callers are not sticky.`;
  return { at, message, fix: 'If callers speak plain HTTP to it, set appProtocol: http.' };
}

/** A name such as `http` is only a hint to other proxies, but makes Istio's gateway speak HTTP/1.1. */
export function grpcNamedHttp({ protocol, backend: { targets } }: TrafficPath): Problem | undefined {
  const { container, number, declared } = targets.at(0) ?? {};
  if (protocol.value !== AppProtocol.HTTP || !protocol.at || !container || number === undefined) return undefined;
  const isProbedBy = (handler: string): boolean =>
    ['readinessProbe', 'livenessProbe'].some((key) => probedPort(container, container.get(key, handler)) === number);
  if (isProbedBy('httpGet') || !(isProbedBy('grpc') || declared?.get('name').string === 'grpc')) return undefined;
  return {
    at: protocol.at,
    message:
      'This makes Istio speak HTTP/1.1 to the port, where the pods serve gRPC. Calls fail with 503 or a protocol error.',
    fix: 'Set appProtocol: kubernetes.io/h2c.',
  };
}
