import { type Target, targetPortOf } from '../../model/backend';
import { memoize } from '../../model/collections';
import type { Field } from '../../model/manifest';
import { quote } from '../../model/text';
import type { TrafficPath } from '../../model/traffic-path';
import { probedPort, runningContainers } from '../../model/workload';
import { takesBothProtocols } from './known-images';

/** Whether a pod's port speaks TLS, and what shows it. */
export interface PortProtocol {
  readonly tls: boolean;
  /** A clause, such as `it is named "https"`. */
  readonly evidence: string;
  /** False for a guess, as from a name as common as `http`. */
  readonly sure: boolean;
  /** Whether only its number suggests it, which is too little for a warning. */
  readonly byNumber?: boolean;
}

export interface HttpProbe {
  readonly kind: string;
  readonly port?: number;
  readonly path: string;
  readonly tls: boolean;
}

const PROBES = ['readiness', 'startup', 'liveness'];
const TLS_NAME = /(^|[-/])(https|tls|ssl|wss|grpcs|websecure)(-|$)/i;
const PLAIN_NAME = /(^|[-/])(http|ws|h2c)(-|$)/i;
const BY_NUMBER = new Map([
  [443, true],
  [8443, true],
  [80, false],
  [8080, false],
]);

export const httpProbesOf = memoize((container: Field): readonly HttpProbe[] => {
  return PROBES.flatMap((kind) => {
    const get = container.get(`${kind}Probe`, 'httpGet');
    if (!get.exists) return [];
    const tls = get.get('scheme').string === 'HTTPS';
    return [{ kind, port: probedPort(container, get), path: get.get('path').string || '/', tls }];
  });
});

/** The HTTP probe that asks a port. It shows that the port answers HTTP/1.1. */
export function httpProbeAt({ workload, number }: Target): HttpProbe | undefined {
  return runningContainers(workload.pod)
    .flatMap(httpProbesOf)
    .find(({ port }) => port !== undefined && port === number);
}

/** The kind of the gRPC probe that asks a port. The kubelet makes that call without TLS. */
export function grpcProbeAt({ container, number }: Target): string | undefined {
  if (!container || number === undefined) return undefined;
  return PROBES.find((kind) => probedPort(container, container.get(`${kind}Probe`, 'grpc')) === number);
}

/** What a port of a workload speaks. A probe that passes proves it; a name suggests it. */
export function protocolAt(target: Target): PortProtocol | undefined {
  if (takesBothProtocols(target.container, target.number)) return undefined;
  const probe = httpProbeAt(target);
  if (probe) {
    const evidence = `its ${probe.kind} probe uses ${probe.tls ? 'HTTPS' : 'plain HTTP'}`;
    return { tls: probe.tls, evidence, sure: true };
  }
  const grpc = grpcProbeAt(target);
  if (grpc) return { tls: false, evidence: `its ${grpc} probe uses gRPC without TLS`, sure: true };
  return guess(target.declared?.get('name').string, target.number);
}

/** What the port that a path reaches speaks, even if the input has no workload. */
export function servingProtocol({ backend: { servicePort, targets }, entry }: TrafficPath): PortProtocol | undefined {
  if (!servicePort || takesBothProtocols(targets.at(0)?.container, targets.at(0)?.number)) return undefined;
  const port = targetPortOf(servicePort);
  const ofPod = targets.length
    ? protocolAt(targets[0])
    : typeof port === 'string'
      ? guess(port)
      : guess(undefined, port);
  if (ofPod && !ofPod.byNumber) return ofPod;
  // Where the Service is the balancer, its port's name and appProtocol describe the listener, and can only back a number up.
  const tls = ofPod?.tls ?? (entry.kind === 'Service' ? undefined : true);
  if (tls === undefined) return undefined;
  const isNamed = (each: Field, key: string): boolean => (tls ? TLS_NAME : PLAIN_NAME).test(each.get(key).string ?? '');
  const ports = tls ? [servicePort] : servicePort.manifest.get('spec', 'ports').items;
  for (const each of ports.filter((other) => targetPortOf(other) === port)) {
    const key = ['appProtocol', 'name'].find((one) => isNamed(each, one));
    const number = each.get('port').number;
    if (key) {
      const evidence = `the ${key} of Service port ${number} is ${quote(each.get(key).string)}`;
      return { tls, evidence: ofPod ? `its number suggests so, and ${evidence}` : evidence, sure: false };
    }
    if (number === 80 && each.value !== servicePort.value) {
      return { tls, evidence: 'port 80 of the Service leads to it too', sure: false };
    }
  }
  return ofPod;
}

function guess(name = '', number?: number): PortProtocol | undefined {
  const numbered = BY_NUMBER.get(number ?? 0);
  const named = TLS_NAME.test(name) || (PLAIN_NAME.test(name) ? false : undefined);
  if (named === undefined) {
    if (numbered === undefined) return undefined;
    return { tls: numbered, evidence: 'only its number suggests so', sure: false, byNumber: true };
  }
  return numbered === !named ? undefined : { tls: named, evidence: `it is named ${quote(name)}`, sure: named };
}
