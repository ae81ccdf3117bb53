import type { Field, Manifest } from '../../model/manifest';
import { type Advice, fact, type Fact, type HealthCheck, type Listener, UNKNOWN } from '../../model/traffic-path';
import { commaList, parseInteger } from '../shared/annotations';
import { SERVICE_PREFIX, setting } from './facts';

/** Who reads `ssl-ports`: the two controllers differ on spaces and on `*`. */
export type Dialect = 'cloud-provider' | 'controller';

/** Seconds for kube-proxy on every node to drop a pod, with room for connections that the balancer has just opened. */
export const NODE_PORT_DELAY = 10;

/** An NLB's idle timeout, which only the TCP listeners of the Load Balancer Controller can change. */
export const NLB_IDLE = { usual: 350, most: 6000 };

/** The items of `ssl-ports`; none means every port. */
export function sslPortItems(service: Manifest, dialect: Dialect): string[] {
  const field = setting(service, 'ssl-ports');
  if (dialect === 'controller') return commaList(field);
  return field.text && field.text !== '*' ? field.text.split(',') : [];
}

export function namesPort(item: string, port: Field): boolean {
  const number = parseInteger(item);
  return number === undefined ? item === port.get('name').string : number === port.get('port').number;
}

/** Whether the balancer ends TLS on an entry of `spec.ports`. */
export function isSecured(port: Field, dialect: Dialect): boolean {
  if (!setting(port.manifest, 'ssl-cert').text || protocolOf(port) !== 'TCP') return false;
  const items = sslPortItems(port.manifest, dialect);
  return !items.length || items.some((item) => namesPort(item, port));
}

export function protocolOf(port: Field): string {
  return port.get('protocol').string ?? 'TCP';
}

export function isLocal(service: Manifest): boolean {
  return service.get('spec', 'externalTrafficPolicy').string === 'Local';
}

/** An omitted node port is allocated, unless the Service turns that off. */
export function hasNodePort(port: Field): boolean {
  const allocates = port.manifest.get('spec', 'allocateLoadBalancerNodePorts').boolean !== false;
  return allocates || Boolean(port.get('nodePort').number);
}

/** With policy `Local`, a node gets traffic for its last pod until the balancer's check has failed often enough. */
export function nodeDelay(service: Manifest, defaultFailures: number): number {
  if (!isLocal(service)) return NODE_PORT_DELAY;
  const interval = parseInteger(setting(service, 'healthcheck-interval').text) ?? 10;
  return interval * (parseInteger(setting(service, 'healthcheck-unhealthy-threshold').text) ?? defaultFailures);
}

const CHECK_PROTOCOLS = new Map<string, HealthCheck['protocol']>([
  ['HTTP', 'HTTP'],
  ['HTTPS', 'HTTPS'],
  ['TCP', 'TCP'],
  ['SSL', 'TLS'],
]);

/**
 * A Service's health check, once its annotations have overridden the default. `portNamed` resolves a name in
 * `healthcheck-port`, for the controller that takes one.
 */
export function serviceHealthCheck(
  service: Manifest,
  usual: HealthCheck,
  portNamed?: (name: string) => number | undefined,
): Fact<HealthCheck> {
  const [protocolAt, portAt, pathAt] = ['protocol', 'port', 'path'].map((k) => setting(service, `healthcheck-${k}`));
  const protocol = protocolAt.text ? CHECK_PROTOCOLS.get(protocolAt.text.toUpperCase()) : usual.protocol;
  const port = portAt.text ? checkedPort(portAt.text, portNamed) : usual.port;
  if (!protocol || port === undefined) return UNKNOWN;
  // These two are where kube-proxy answers for the node.
  const asksNode = port === 10256 || port === service.get('spec', 'healthCheckNodePort').number;
  const request = protocol.startsWith('HTTP') && { path: pathAt.text || usual.path || '/', only200: usual.only200 };
  const at = [portAt, ...(request ? [pathAt] : []), protocolAt].find((field) => field.exists);
  return fact({ protocol, port: asksNode ? 'node' : port, ...request }, at);
}

export function checkedPort(
  text: string,
  portNamed?: (name: string) => number | undefined,
): HealthCheck['port'] | undefined {
  return text === 'traffic-port' ? 'serving' : (parseInteger(text) ?? portNamed?.(text));
}

/** The check that asks kube-proxy whether a node has a pod, as under policy `Local`. */
export const NODE_CHECK: HealthCheck = { protocol: 'HTTP', port: 'node', path: '/healthz' };

/** Values of an NLB's `backend-protocol` that mean what they get. Any but `ssl` gets plaintext. */
export function isNlbBackendProtocol(value: string): boolean {
  return value === 'ssl' || /^(tcp|http|)$/i.test(value);
}

/** What an NLB sends to the pod on one port. An unusable value is a fault of its own, and so reads as unknown. */
export function nlbBackendProtocol(port: Field, dialect: Dialect): Fact<'plain' | 'tls' | 'passthrough'> {
  if (!isSecured(port, dialect)) return fact('passthrough');
  const at = setting(port.manifest, 'backend-protocol');
  return isNlbBackendProtocol(at.text ?? '') ? fact(at.text === 'ssl' ? 'tls' : 'plain', at) : UNKNOWN;
}

export const PLAIN_PORT_80 = `Set the annotation ${SERVICE_PREFIX}ssl-ports to "443".`;

export const NLB_ADVICE: Advice = {
  plainPort80: PLAIN_PORT_80,
  backendTls: `To encrypt, set ${SERVICE_PREFIX}backend-protocol: ssl, and do without stickiness.`,
  backendPlain: `For plaintext, set ${SERVICE_PREFIX}backend-protocol: tcp.`,
  healthCheck: `Set ${SERVICE_PREFIX}healthcheck-protocol, -port (traffic-port) and -path to what the pod answers.`,
};

export function nlbListener(port: Field, dialect: Dialect): Listener {
  const unsecured = protocolOf(port) === 'UDP' ? 'UDP' : 'TCP';
  return { port: port.get('port').number, protocol: isSecured(port, dialect) ? 'TLS' : unsecured, redirects: false };
}
