import type { Field } from '../../../model/manifest';
import { AppProtocol } from '../../../model/protocol';
import { type Advice, fact, type Listener, UNKNOWN } from '../../../model/traffic-path';
import type { BalancerReader } from '../../../model/reader';
import { type HopFacts, type Link, type RouteFacts, routeOf } from '../../../model/route';
import { serviceOutlines } from '../../../model/service-routes';
import { parseInteger } from '../../shared/annotations';
import { Aws, claimService, platformOfService, SERVICE_PREFIX, setting } from '../facts';
import { typeChanged } from '../changes';
import { CLOUD_PROVIDER_ADVICE, CLOUD_PROVIDER_RULES } from '../cloud-provider';
import { cloudProviderAffinity, internalIgnored } from '../cloud-provider';
import { hasNodePort, nodeDelay, PLAIN_PORT_80 } from '../service';
import { portableService } from '../portable-service';
import { PROXY_PROTOCOL_ADVICE, sendsProxyProtocol, SERVICE_RULES } from '../service-rules';
import { acmCertificate } from '../certificates';
import { sourceRangesOf } from '../../shared/layer4';
import { CLASSIC_ANNOTATIONS } from './annotations';
import { listenerRemade } from './changes';
import { checkedServicePort, healthCheckOf, IDLE, listenerOf, releaseOf } from './facts';
import { CLASSIC_RULES } from './rules';

const FRONTS: Record<string, Listener['protocol']> = { http: 'HTTP', https: 'HTTPS', ssl: 'TLS', tcp: 'TCP' };

const ADVICE: Advice = {
  ...CLOUD_PROVIDER_ADVICE,
  plainPort80: PLAIN_PORT_80,
  proxyProtocol: PROXY_PROTOCOL_ADVICE,
  timeout: `Raise ${SERVICE_PREFIX}connection-idle-timeout, to "3600" for WebSockets; the most is ${IDLE.most}.`,
  webSockets: `Set ${SERVICE_PREFIX}backend-protocol to tcp (ssl if the pod speaks TLS), or use an ALB.`,
  healthCheck:
    "The ELB's one check goes to the Service's first port, over TLS if backend-protocol is https or ssl: list a port " +
    `that speaks that first, or set ${SERVICE_PREFIX}healthcheck-protocol and -path.`,
  backendTls:
    `Set this port's targetPort to the plaintext port; or, to encrypt, set ${SERVICE_PREFIX}backend-protocol to https ` +
    '(ssl for WebSockets) and list the TLS port first; port 80 is then plain TCP.',
  backendPlain: `For plaintext, set ${SERVICE_PREFIX}backend-protocol to http (tcp for WebSockets).`,
};

function routeFacts(port: Field): RouteFacts {
  const listener = hasNodePort(port) ? listenerOf(port) : undefined;
  return {
    listeners: listener ? [{ port: port.get('port').number, protocol: FRONTS[listener.front], redirects: false }] : [],
    certificate: acmCertificate(setting(port.manifest, 'ssl-cert')),
    features: sourceRangesOf(port.manifest),
    advice: ADVICE,
  };
}

function hopFacts({ at: port }: Link): HopFacts {
  const service = port.manifest;
  const listener = hasNodePort(port) ? listenerOf(port) : undefined;
  const protocolAt = setting(service, 'backend-protocol');
  const idleAt = setting(service, 'connection-idle-timeout');
  const idle = idleAt.exists ? parseInteger(idleAt.text) : IDLE.usual;
  const encrypts = listener?.instance === 'https' || listener?.instance === 'ssl';
  const sent = listener?.front === 'tcp' ? 'passthrough' : encrypts ? 'tls' : 'plain';
  const check = healthCheckOf(service);
  return {
    protocol: listener
      ? fact(listener.front.startsWith('http') ? AppProtocol.HTTP : AppProtocol.TCP, protocolAt)
      : UNKNOWN,
    target: fact('node'),
    source: { kind: 'network' },
    backendProtocol: listener ? fact(sent, protocolAt) : UNKNOWN,
    affinity: cloudProviderAffinity(service),
    timeout: idle === undefined ? UNKNOWN : fact({ seconds: idle, kind: 'idle' }, idleAt),
    upgrades: listener ? fact(!listener.front.startsWith('http'), protocolAt) : UNKNOWN,
    // The one check says nothing about the pod's port behind any other listener.
    healthCheck: check.value?.port !== 'serving' || checkedServicePort(service)?.value === port.value ? check : UNKNOWN,
    release: releaseOf(nodeDelay(service, 6), /^https?$/.test(protocolAt.text ?? ''), idle ?? IDLE.usual),
  };
}

export const awsClassicElbReader: BalancerReader = {
  name: Aws.CLASSIC,
  platformOf: platformOfService,
  claim: (entry, surroundings) => claimService(Aws.CLASSIC, entry, surroundings),
  read: (service, { index }) =>
    serviceOutlines(index, service).map((each) => routeOf(each, routeFacts(each.at), hopFacts)),
  sendsProxyProtocol,
  annotations: [CLASSIC_ANNOTATIONS],
  rules: [...CLASSIC_RULES, ...CLOUD_PROVIDER_RULES, ...SERVICE_RULES, portableService],
  changeRules: [listenerRemade, internalIgnored, typeChanged],
};
