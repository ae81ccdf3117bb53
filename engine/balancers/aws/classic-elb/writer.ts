import { Declared } from '../../../model/declared';
import { refuse } from '../../../model/errors';
import { type EntranceIntent, PlainHttp, type RouteIntent } from '../../../model/intent';
import { ENDPOINT_DELAY } from '../../../model/traffic-path';
import { prefixed } from '../../shared/proxy';
import { Aws, idleSecondsFor, PROXIES, SERVICE_PREFIX } from '../facts';
import { NODE_PORT_DELAY } from '../service';
import { usableCertificate } from '../../shared/certificates';
import { hostAnnotations, httpsPort, listenerPorts, refuseRedirect } from '../../shared/service';
import { ExternalTrafficPolicy } from '../../shared/traffic-policy';
import type { BalancerWriter, ServiceNeeds } from '../../writer';
import { ipv4SourceRanges, layer4Abilities } from '../../shared/layer4';
import { hasStreams, speaksHttp2 } from '../../shared/streams';
import { IDLE, releaseOf, TCP_LISTENER } from './facts';

interface Options {
  readonly internal?: boolean;
  readonly tcpOnPort80?: boolean;
  readonly externalTrafficPolicy?: ExternalTrafficPolicy;
}

/** Under `Local`, the quickest check that AWS allows. The usual one sends to a node for 60 s after its last pod has gone. */
const LOCAL_CHECK = { interval: 5, timeout: 3, failures: 2 };
const LOCAL_DELAY = ENDPOINT_DELAY + LOCAL_CHECK.interval * LOCAL_CHECK.failures;

function usesLocal({ externalTrafficPolicy }: Options): boolean {
  return externalTrafficPolicy === ExternalTrafficPolicy.LOCAL;
}

/** One value covers every port. HTTP listeners carry only plain HTTP/1.1 requests, and no TLS that the pod ends. */
function backendProtocol({ certificate }: EntranceIntent, route: RouteIntent): string {
  if (certificate && route.tlsPort) return hasStreams(route) ? 'ssl' : 'https';
  return hasStreams(route) || route.tlsPort ? 'tcp' : 'http';
}

function refuseStickiness({ stickiness }: RouteIntent): void {
  if (stickiness.kind === 'none') return;
  refuse(
    'stickiness',
    'AwsClassicElb sends to nodes and cannot keep a client on a pod. Use AwsAlb with Stickiness.cookie(), AwsNlb with ' +
      'Stickiness.clientIp(), or Stickiness.none().',
  );
}

function serviceNeeds(options: Options, entrance: EntranceIntent, route: RouteIntent, drain: number): ServiceNeeds {
  refuseStickiness(route);
  const certificate = usableCertificate(Aws.CLASSIC, entrance, ['acm']);
  if (certificate && speaksHttp2(route)) {
    refuse(
      'protocol',
      'a Classic ELB that ends TLS cannot offer HTTP/2 to clients. Use AwsAlb or AwsNlb, or end TLS in the pod (a ' +
        'tlsPort and Certificate.none()).',
    );
  }
  refuseRedirect(Aws.CLASSIC, entrance, Aws.ALB);
  const protocol = backendProtocol(entrance, route);
  const tcpOn80 = protocol === 'https' && entrance.plainHttp === PlainHttp.SERVE;
  if (tcpOn80 && !options.tcpOnPort80) {
    refuse(
      'tlsPort',
      'one Classic ELB cannot serve HTTP on port 80 and re-encrypt on 443, as it has one backend protocol for all ports. ' +
        'Close port 80 with PlainHttp.OFF, accept plain TCP there with new AwsClassicElb({ tcpOnPort80: true }), or use AwsAlb.',
    );
  }
  const encrypts = protocol === 'https' || protocol === 'ssl';
  const settings = prefixed(SERVICE_PREFIX, {
    internal: options.internal ? 'true' : undefined,
    'backend-protocol': protocol,
    'ssl-cert': certificate?.arn,
    'ssl-ports': certificate && String(httpsPort(route)),
    'ssl-negotiation-policy': certificate && 'ELBSecurityPolicy-TLS-1-2-2017-01',
    'connection-idle-timeout': String(idleSecondsFor(Aws.CLASSIC, route, IDLE)),
    'connection-draining-enabled': 'true',
    'connection-draining-timeout': String(Math.max(1, drain)),
    'cross-zone-load-balancing-enabled': 'true',
    // No health check protocol: the cloud provider picks the port, a node port or kube-proxy's, and what suits it.
    ...(usesLocal(options) && {
      'healthcheck-interval': String(LOCAL_CHECK.interval),
      'healthcheck-timeout': String(LOCAL_CHECK.timeout),
      'healthcheck-unhealthy-threshold': String(LOCAL_CHECK.failures),
    }),
  });
  const ports = listenerPorts(entrance, route);
  return {
    type: 'LoadBalancer',
    // The one health check goes to the first port.
    ports: encrypts ? ports.reverse() : ports,
    annotations: {
      ...settings,
      ...hostAnnotations(entrance),
      [Declared.TRADE_OFFS]: tcpOn80 ? TCP_LISTENER : undefined,
    },
    spec: {
      externalTrafficPolicy: options.externalTrafficPolicy ?? ExternalTrafficPolicy.CLUSTER,
      loadBalancerSourceRanges: ipv4SourceRanges(Aws.CLASSIC, route),
    },
  };
}

export function classicElbWriter(options: Options): BalancerWriter {
  return {
    strongestStickiness: 'cookie',
    perService: true,
    abilities: layer4Abilities(Aws.CLASSIC, PROXIES),
    release(entrance, route) {
      const layer7 = backendProtocol(entrance, route).startsWith('http');
      return releaseOf(
        usesLocal(options) ? LOCAL_DELAY : NODE_PORT_DELAY,
        layer7,
        idleSecondsFor(Aws.CLASSIC, route, IDLE),
      );
    },
    route: (entrance, route, drain) => ({ service: serviceNeeds(options, entrance, route, drain), objects: [] }),
    entrance: () => [],
    sources: () => undefined,
  };
}
