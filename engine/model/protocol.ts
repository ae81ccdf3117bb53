import type { Backend, Target } from './backend';
import type { Field } from './manifest';
import { type Fact, fact, UNKNOWN } from './traffic-path';
import { probedPort } from './workload';

/** What an app speaks on its port. */
export enum AppProtocol {
  /** HTTP/1.1, with WebSockets if the app has them. */
  HTTP = 'HTTP',
  /** HTTP/2 alone: without TLS (h2c), or with it on a `tlsPort`. */
  HTTP2 = 'HTTP2',
  GRPC = 'GRPC',
  /** Anything else. A balancer passes the bytes on, and reads none of them. */
  TCP = 'TCP',
}

/** By a port's name or `appProtocol`. gRPC-Web and gRPC gateways are served over HTTP/1.1, so they come first. */
const NAMES: readonly (readonly [RegExp, AppProtocol])[] = [
  [/grpc-?(web|gateway|gw|http)/i, AppProtocol.HTTP],
  [/(^|-)grpcs?(-|$)/i, AppProtocol.GRPC],
  [/(^|[-/])(http2|h2c?)(-|$)/i, AppProtocol.HTTP2],
  [/(^|[-/])(https?|web|wss?)(-|$)/i, AppProtocol.HTTP],
  [/^tcp(-|$)/i, AppProtocol.TCP],
];

/**
 * The protocol that a port's name or `appProtocol` gives away.
 * @internal
 */
export function protocolNamed(at: Field | undefined): Fact<AppProtocol> | undefined {
  const name = at?.string;
  const found = name && NAMES.find(([pattern]) => pattern.test(name));
  return found ? fact(found[1], at) : undefined;
}

/**
 * What the port behind a Service expects, by its `appProtocol`, its names, and then the probes that ask it.
 * @internal
 */
export function portProtocol({ servicePort, targets }: Backend): Fact<AppProtocol> {
  const target = targets.at(0);
  const appProtocol = servicePort?.get('appProtocol');
  const named = protocolNamed(servicePort?.get('name')) ?? protocolNamed(target?.declared?.get('name'));
  if (!appProtocol?.string) return named ?? probedProtocol(target);
  const stated = protocolNamed(appProtocol) ?? UNKNOWN;
  if (stated.value !== AppProtocol.HTTP2) return stated;
  // Most proxies know gRPC only as h2c, so a name or a probe tells more.
  return [named, probedProtocol(target)].find((each) => each?.value === AppProtocol.GRPC) ?? stated;
}

/**
 * Whether a port needs HTTP/2, and so takes it from a balancer that offers it over TLS.
 * @internal
 */
export function agreesToHttp2(backend: Backend): boolean {
  const { value } = portProtocol(backend);
  return value === AppProtocol.HTTP2 || value === AppProtocol.GRPC;
}

function probedProtocol(target: Target | undefined): Fact<AppProtocol> {
  const { container, number } = target ?? {};
  if (!container || number === undefined) return UNKNOWN;
  for (const probe of [container.get('readinessProbe'), container.get('livenessProbe')]) {
    if (probedPort(container, probe.get('grpc')) === number) return fact(AppProtocol.GRPC, probe.get('grpc'));
    if (probedPort(container, probe.get('httpGet')) === number) return fact(AppProtocol.HTTP, probe.get('httpGet'));
  }
  return UNKNOWN;
}
