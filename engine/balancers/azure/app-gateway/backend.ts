import { targetPortOf } from '../../../model/backend';
import type { Field } from '../../../model/manifest';
import type { Link } from '../../../model/route';
import type { Settings } from '../../../model/settings';
import { type Fact, fact, type HealthCheck, UNKNOWN } from '../../../model/traffic-path';
import { probedPort } from '../../../model/workload';
import { commaList, parseInteger } from '../../shared/annotations';
import { setting } from './facts';

// How the controller derives a backend's protocol and its probe.

type Way = Pick<Link, 'entry' | 'backend' | 'hosts' | 'path'>;

const HTTPS_PORT = 443;

/** Whether `backend-protocol` asks for TLS; `undefined` if it says nothing usable. */
function statedTls({ entry }: Way): boolean | undefined {
  const text = setting(entry, 'backend-protocol').text?.toLowerCase();
  return text === 'https' || (text === 'http' ? false : undefined);
}

/** The pod's port, which is that of the proxy where one drains in the pod. */
function podPortOf({ backend: { servicePort, targets } }: Way): number | undefined {
  const port = servicePort && targetPortOf(servicePort);
  return typeof port === 'number' ? port : targets.at(0)?.number;
}

/** A pod port of 443 gets HTTPS with no annotation. */
export function backendProtocolOf(way: Way): Fact<'plain' | 'tls'> {
  const stated = statedTls(way);
  if (stated !== undefined) return fact(stated ? 'tls' : 'plain', setting(way.entry, 'backend-protocol'));
  if (podPortOf(way) === undefined && way.backend.port === HTTPS_PORT) return UNKNOWN;
  return fact(podPortOf(way) === HTTPS_PORT ? 'tls' : 'plain');
}

/** The `httpGet` that is copied: of the readiness or else the liveness probe, in the container that declares the port. */
export function copiedProbe({ backend }: Way): { readonly get: Field; readonly port?: number } | undefined {
  const { container, declared } = backend.targets.at(0) ?? {};
  if (!container || !declared) return undefined;
  const get = ['readinessProbe', 'livenessProbe'].map((key) => container.get(key, 'httpGet')).find((at) => at.exists);
  return get && { get, port: probedPort(container, get) };
}

/** Whether the gateway's probe speaks TLS. With no annotation, that is decided apart from the traffic's protocol. */
export function probesOverTls(way: Way): boolean {
  const copied = copiedProbe(way);
  const derived = copied
    ? copied.get.get('scheme').string === 'HTTPS' || copied.port === HTTPS_PORT
    : way.backend.port === HTTPS_PORT || podPortOf(way) === HTTPS_PORT;
  // A default backend gets the default probe.
  return statedTls(way) ?? (way.path !== undefined && derived);
}

/** The annotations win over the pod's probe, and that over the route's own path. */
export function healthCheckOf(way: Way, { complete }: Settings): Fact<HealthCheck> {
  const [path, port, host, codes] = ['path', 'port', 'hostname', 'status-codes'].map((key) =>
    setting(way.entry, `health-probe-${key}`),
  );
  const protocol = probesOverTls(way) ? 'HTTPS' : 'HTTP';
  const getsDefault = way.path === undefined || (complete && !way.backend.service);
  if (getsDefault) return fact({ protocol, path: '/', port: 'serving' });
  const passesErrors = commaList(codes).some((range) => /4\d\d$/.test(range));
  if (!path.text && (passesErrors || !way.backend.targets.length)) return UNKNOWN;
  const copied = copiedProbe(way);
  const asked = path.text || copied?.get.get('path').string || (copied ? '/' : routePathOf(way));
  const number = parseInteger(port.text) ?? copied?.port;
  const check = {
    protocol,
    path: asked.replace(/\*+$/, ''),
    port: number === undefined || number === podPortOf(way) ? 'serving' : number,
    host: host.text || copied?.get.get('host').text || setting(way.entry, 'backend-hostname').text || way.hosts.at(0),
    followsProtocol: true,
  } as const;
  return fact(
    check,
    [path, port].find((at) => at.text),
  );
}

function routePathOf({ entry, path }: Way): string {
  return setting(entry, 'backend-path-prefix').text || path || '/';
}

export function whyProbeIgnored(way: Way): string | undefined {
  if (way.path === undefined) return "A default backend gets AGIC's default probe, and never the pod's.";
  if (way.backend.targets.at(0)?.declared) return undefined;
  return `AGIC ignores the probe, because no container declares the targetPort ${podPortOf(way)} as a containerPort.`;
}
