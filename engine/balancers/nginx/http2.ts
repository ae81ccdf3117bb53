import type { Cluster } from '../../model/cluster';
import { AppProtocol } from '../../model/protocol';
import { frontsOf, podsServing } from '../../model/proxy';
import { type Problem, Severity } from '../../model/rule';
import type { TrafficPath } from '../../model/traffic-path';
import { runningContainers } from '../../model/workload';
import { configured, NGINX_PROXY } from './controller';

/** From 1.10 on, `http2 on` holds for a whole server, and so for its plain port too. */
const PLAIN_HTTP2 = 10;

/** Why a client cannot speak gRPC to the controller, although the controller speaks it to the pod. */
export function refusesGrpcClients(path: TrafficPath, cluster: Cluster): Problem | undefined {
  const { entry, protocol } = path;
  if (protocol.value !== AppProtocol.GRPC) return undefined;
  const off = configured(cluster.index, entry, 'use-http2');
  if (off?.text === 'false') {
    const message = `This turns HTTP/2 off for clients, so the gRPC calls to ${entry.label} fail.`;
    return { at: off, message, fix: 'Remove use-http2.' };
  }
  if (entry.get('spec', 'tls').items.length) return undefined;
  const pods = podsServing(cluster.index, NGINX_PROXY, entry);
  const images = pods ? runningContainers(pods.pod).map((each) => each.get('image').string) : [];
  const [, major, minor] = /controller[\w-]*:v?(\d+)\.(\d+)/.exec(images.join(' ')) ?? [];
  if (major && (Number(major) > 1 || (major === '1' && Number(minor) >= PLAIN_HTTP2))) return undefined;
  // A balancer that ends TLS may send on to the controller's HTTPS port.
  if (frontsOf(cluster, path).some(({ backendProtocol }) => backendProtocol.value === 'tls')) return undefined;
  return {
    at: entry.get('spec', 'tls'),
    severity: major ? Severity.WARNING : Severity.INFO,
    message: `This gRPC route has no TLS, and before 1.${PLAIN_HTTP2} ingress-nginx speaks HTTP/2 only over TLS. On port 80, clients then meet an HTTP/1.1 server, and their calls fail.`,
    fix: 'Add spec.tls for the host, and have clients call port 443.',
  };
}
