import { targetPortOf } from '../../model/backend';
import { errorUnlessInferred } from '../../model/cluster';
import { type Rule, Severity } from '../../model/rule';
import type { TrafficPath } from '../../model/traffic-path';
import { Topic } from './already-reported';
import { annotationsOn, eachPath, sentences } from './each-path';
import { type PortProtocol, servingProtocol } from './port-protocol';

const SOURCE = 'https://github.com/kubernetes/cloud-provider-aws/blob/master/docs/service_controller.md';

const tlsOnPort80: Rule = {
  id: 'tls-on-port-80',
  severity: Severity.ERROR,
  summary: 'Port 80 expects TLS.',
  explanation:
    'Clients speak plain HTTP to port 80, and get an empty reply. On some balancers a certificate covers every port unless its ports are listed.',
  source: SOURCE,
  check: eachPath((path) => {
    if (!expectsTlsOn80(path)) return undefined;
    return {
      at: path.at,
      severity: errorUnlessInferred(path),
      message:
        'The listener on port 80 has the certificate and expects TLS, so plain HTTP requests get an empty reply.',
      fix: path.advice.plainPort80 ?? 'Make the listener on port 80 plain HTTP, and serve TLS on 443.',
    };
  }, Topic.PROTOCOL),
};

const plainToTls: Rule = {
  id: 'plaintext-to-tls-port',
  severity: Severity.ERROR,
  summary: 'The balancer sends plaintext to a port that expects TLS.',
  explanation:
    'A balancer that ends TLS forwards plaintext unless it is told to encrypt again. What the port expects is taken from ' +
    'its probes and its names. Its number alone gives only a note.',
  source: SOURCE,
  check: eachPath((path) => {
    const port = protocolMismatch(path);
    if (!port?.tls) return undefined;
    return {
      at: path.at,
      severity: severityOf(path, port),
      message: `The balancer sends plaintext HTTP to ${portOf(path)}, which expects TLS: ${port.evidence}. Requests get 400 or a reset.`,
      fix: sentences("Send this traffic to the pod's plaintext port, or else encrypt it.", path.advice.backendTls),
    };
  }, Topic.PROTOCOL),
};

const tlsToPlain: Rule = {
  id: 'tls-to-plaintext-port',
  severity: Severity.ERROR,
  summary: 'The balancer sends TLS to a port that expects plaintext.',
  explanation:
    'The handshake fails, and so does each request. What the port expects is taken from its probes and its names. Its number alone gives only a note.',
  source: SOURCE,
  check: eachPath((path) => {
    const port = protocolMismatch(path);
    if (!port || port.tls) return undefined;
    const passes = path.backendProtocol.value === 'passthrough';
    return {
      at: path.at,
      severity: severityOf(path, port),
      message: `The balancer ${passes ? "passes clients' TLS on" : 'speaks TLS'} to ${portOf(path)}, which expects plaintext: ${port.evidence}. The handshake fails, and so does each request.`,
      fix: passes
        ? "Give the balancer a certificate, or send this traffic to the pod's TLS port."
        : sentences("Send this traffic to the pod's TLS port, or else leave it unencrypted.", path.advice.backendPlain),
    };
  }, Topic.PROTOCOL),
};

/** What the pod's port speaks, if the path sends it the other thing. */
export function protocolMismatch(path: TrafficPath): PortProtocol | undefined {
  const sendsTls = expectsTlsOn80(path) ? undefined : isTlsSent(path);
  const port = sendsTls === undefined ? undefined : expectedProtocol(path);
  return port?.tls === !sendsTls ? port : undefined;
}

function expectedProtocol(path: TrafficPath): PortProtocol | undefined {
  const { listener } = path.backend;
  if (!listener) return servingProtocol(path);
  return listener.tls === undefined ? undefined : { tls: listener.tls, evidence: listener.evidence, sure: true };
}

function isTlsSent(path: TrafficPath): boolean | undefined {
  const { backendProtocol, listeners } = path;
  if (!backendProtocol.value || (listeners.length && listeners.every(({ redirects }) => redirects))) return undefined;
  if (backendProtocol.value !== 'passthrough') return backendProtocol.value === 'tls';
  const forwarding = listeners.filter(({ redirects, protocol }) => !redirects && protocol !== 'UDP');
  // A balancer that we cannot read may end TLS by an annotation of its own.
  if (path.entry.kind === 'Service' && annotationsOn(path).some((each) => /^[^=]*(ssl|tls|cert|protocol)/.test(each))) {
    return undefined;
  }
  if (forwarding.some(({ port }) => port === 443)) return true;
  return forwarding.some(({ port }) => port === 80) ? false : undefined;
}

function expectsTlsOn80({ listeners }: TrafficPath): boolean {
  return listeners.some(({ port, protocol }) => port === 80 && (protocol === 'HTTPS' || protocol === 'TLS'));
}

function severityOf(path: TrafficPath, { sure, byNumber }: PortProtocol): Severity {
  if (byNumber) return Severity.INFO;
  return sure && path.backendProtocol.value !== 'passthrough' ? errorUnlessInferred(path) : Severity.WARNING;
}

function portOf({ backend: { targets, servicePort, name } }: TrafficPath): string {
  return `port ${targets.at(0)?.number ?? (servicePort && targetPortOf(servicePort))} of the pods of Service/${name}`;
}

export const LISTENER_RULES = [tlsOnPort80, plainToTls, tlsToPlain];
