import { refuse } from '../../engine/model/errors';
import type { RouteIntent } from '../../engine/model/intent';
import { toNative } from './native';
import type { Container, Probe } from './pod-spec';

/** A cdk8s-plus or native probe. One from cdk8s-plus that names no port gets the app's, not port 80. */
export function probeOf(probe: object | undefined, port: number | undefined): Probe | undefined {
  return probe && toNative<Probe>(probe, { portNumber: port });
}

/** `quick` is for a pod whose drain waits for this probe to fail. */
export function defaultReadiness(path: string, port: string | number, quick: boolean): Probe {
  return { httpGet: { path, port }, periodSeconds: quick ? 2 : 5, timeoutSeconds: quick ? 2 : 3, failureThreshold: 3 };
}

/** Asks what the readiness probe asks, and gives the app five minutes to boot. */
export function defaultStartup({ httpGet, tcpSocket, exec, grpc, timeoutSeconds }: Probe): Probe {
  return { httpGet, tcpSocket, exec, grpc, periodSeconds: 2, timeoutSeconds, failureThreshold: 150 };
}

export type HealthTarget = Pick<RouteIntent, 'healthPath' | 'healthPort' | 'probe'>;

/** The fields of `httpGet`, `tcpSocket` and `grpc`. */
interface Handler {
  port?: string | number;
  path?: string;
  scheme?: string;
  httpHeaders?: { name?: string; value?: string }[];
  service?: string;
}

/** What the balancer's own health check is to ask: the same as the container's readiness probe, if it has one. */
export function healthTargetOf(
  app: Container,
  servingPorts: [port: number, tlsPort: number | undefined],
  readinessPath?: string,
): HealthTarget {
  if (!app.readinessProbe) return { healthPath: readinessPath ?? '/' };
  const { httpGet, tcpSocket, grpc } = app.readinessProbe as Record<string, Handler | undefined>;
  if (!httpGet && readinessPath !== undefined) {
    return { healthPath: readinessPath, probe: { protocol: 'HTTP', port: servingPorts[0], pathIsStated: true } };
  }
  const named = (httpGet ?? tcpSocket ?? grpc)?.port;
  const number = typeof named === 'string' ? app.ports?.find(({ name }) => name === named)?.containerPort : named;
  const port = number ?? servingPorts[0];
  const healthPort = servingPorts.includes(port) ? undefined : port;
  if (!httpGet) {
    const probe = { protocol: grpc ? 'GRPC' : 'TCP', port, grpcService: grpc?.service || undefined } as const;
    return { healthPath: '/', healthPort, probe };
  }
  const headers = Array.isArray(httpGet.httpHeaders) ? httpGet.httpHeaders : [];
  const host = headers.find((header) => /^host$/i.test(header?.name ?? ''))?.value || undefined;
  const probe = { protocol: httpGet.scheme === 'HTTPS' ? 'HTTPS' : 'HTTP', port, host } as const;
  return { healthPath: pathOf(httpGet, readinessPath), healthPort, probe };
}

function pathOf(httpGet: Handler, readinessPath: string | undefined): string {
  // The kubelet adds a missing slash; balancers do not.
  const path = String(httpGet.path ?? '').replace(/^\/?/, '/');
  if (readinessPath !== undefined && readinessPath !== path) {
    refuse('readinessPath', `it is ${readinessPath}, but the readiness probe asks ${path}. Leave readinessPath out.`);
  }
  return path;
}
