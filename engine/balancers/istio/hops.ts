import type { Backend } from '../../model/backend';
import type { Field } from '../../model/manifest';
import { AppProtocol } from '../../model/protocol';
import type { HopFacts } from '../../model/route';
import { type Advice, type Affinity, type Fact, fact, type Timeout, UNKNOWN } from '../../model/traffic-path';
import { parseDuration } from '../shared/go-duration';
import { shortest, timeoutAt } from '../shared/proxy-gateway';
import type { TrafficPolicy } from './destination-rules';
import { RELEASE } from './facts';

/** What holds for both of Istio's kinds of route. */
export const ADVICE: Advice = {
  stickiness:
    'Give the Service a DestinationRule with trafficPolicy.loadBalancer.consistentHash.httpCookie: {name: affinity, path: /, ttl: 0s}.',
  webSockets: "Give the Service's port appProtocol: http, and remove h2UpgradePolicy from its DestinationRule.",
  backendTls: 'Give the Service a DestinationRule with trafficPolicy.tls.mode: SIMPLE.',
  backendPlain: "Remove tls from the Service's DestinationRule; between sidecars Istio encrypts by itself.",
  http2: "Give the Service's port appProtocol: kubernetes.io/h2c, or a name that starts with grpc or http2.",
  http1: "Give the Service's port appProtocol: http, and remove h2UpgradePolicy from its DestinationRule.",
};

const KNOWN = /^(grpc-web|grpc|http2|https|http|tcp|tls|mongo|mysql|redis)(?:-|$)/;
const STANDARD: Readonly<Record<string, string>> = {
  'kubernetes.io/h2c': 'http2',
  'kubernetes.io/ws': 'http',
  'kubernetes.io/wss': 'https',
};

/** What Istio takes a Service port to speak: its `appProtocol`, or else the first word of its name. */
export function declaredProtocol(servicePort: Field | undefined): Fact<string> {
  const at = [servicePort?.get('appProtocol'), servicePort?.get('name')].find((each) => each?.string);
  const text = at?.string?.toLowerCase() ?? '';
  const word = Object.hasOwn(STANDARD, text) ? STANDARD[text] : KNOWN.exec(text)?.[1];
  return word ? fact(word, at) : UNKNOWN;
}

/** Whether sidecars pass a port's bytes on unread. */
export function isOpaque({ value }: Fact<string>): boolean {
  return value !== undefined && !/^(grpc|http2|http$)/.test(value);
}

/** A gateway speaks HTTP/1.1 to a port that declares nothing; a sidecar speaks what its caller does. */
function protocolOf({ servicePort }: Backend, policy: TrafficPolicy, inMesh: boolean): Fact<AppProtocol> {
  const pool = policy('connectionPool')?.get('http');
  if (pool?.get('useClientProtocol').boolean) return UNKNOWN;
  if (pool?.get('h2UpgradePolicy').string === 'UPGRADE') return fact(AppProtocol.HTTP2, pool.get('h2UpgradePolicy'));
  const { value, at } = declaredProtocol(servicePort);
  if (value === 'grpc' || value === 'grpc-web') return fact(AppProtocol.GRPC, at);
  if (value === 'http2') return fact(AppProtocol.HTTP2, at);
  return value === 'http' ? fact(AppProtocol.HTTP, at) : inMesh || !servicePort ? UNKNOWN : fact(AppProtocol.HTTP);
}

export function hashOf(policy: TrafficPolicy): Field | undefined {
  const at = policy('loadBalancer')?.get('consistentHash');
  return at?.exists ? at : undefined;
}

function affinityOf(at: Field | undefined): Fact<Affinity> {
  if (!at) return fact({ kind: 'none' });
  const movesWhen = 'whenever a pod is added or removed';
  if (at.get('useSourceIp').boolean) return fact({ kind: 'client-ip', movesWhen }, at);
  const written = at.get('httpCookie');
  if (!written.exists) return UNKNOWN;
  const attributes = new Map(
    written.get('attributes').items.map((each) => [each.get('name').text?.toLowerCase(), each.get('value').text]),
  );
  const cookie = {
    name: written.get('name').text,
    path: written.get('path').text,
    // Without a ttl the app sets the cookie, with attributes of its own.
    secure: written.get('ttl').exists ? attributes.has('secure') : undefined,
    sameSite: attributes.get('samesite')?.toLowerCase(),
    ttlSeconds: parseDuration(written.get('ttl').text) || undefined,
  };
  return fact({ kind: 'cookie', movesWhen, cookie }, at);
}

/** The field by which a proxy starts TLS of the app's own, which is not the mesh's mutual TLS. */
export function originatesTls(policy: TrafficPolicy): Field | undefined {
  const at = policy('tls')?.get('mode');
  return at?.string === 'SIMPLE' || at?.string === 'MUTUAL' ? at : undefined;
}

export const NO_TIMEOUT: Fact<Timeout> = fact({ seconds: Infinity, kind: 'request' });

export function namedTimeout(at: Field | undefined, kind: Timeout['kind'], advice: string): Fact<Timeout> | undefined {
  const found = at && timeoutAt(at, kind);
  return found?.value && fact({ ...found.value, name: String(at?.path.at(-1)), advice }, at);
}

/** What a proxy of Istio does on the way to a backend, by the route's timeouts and the DestinationRule. */
export function istioHop(
  backend: Backend,
  policy: TrafficPolicy,
  onRoute: readonly (Fact<Timeout> | undefined)[],
  inMesh: boolean,
): HopFacts {
  const pool = policy('connectionPool');
  const tls = originatesTls(policy);
  const protocol = protocolOf(backend, policy, inMesh);
  const keepAlive = parseDuration(pool?.get('http', 'idleTimeout').text);
  const timeouts = onRoute.filter((each) => each !== undefined);
  return {
    protocol,
    target: fact('pod'),
    backendProtocol: tls ? fact('tls', tls) : inMesh ? UNKNOWN : fact('plain'),
    affinity: backend.service ? affinityOf(hashOf(policy)) : UNKNOWN,
    timeout: shortest(timeouts) ?? NO_TIMEOUT,
    timeouts: timeouts.length > 1 ? timeouts : undefined,
    // An upgrade becomes an extended CONNECT over HTTP/2, which few servers take.
    upgrades:
      protocol.value === AppProtocol.HTTP2 || protocol.value === AppProtocol.GRPC
        ? fact(false, protocol.at)
        : fact(true),
    healthCheck: fact(null),
    release: keepAlive ? { ...RELEASE, keepAlive } : RELEASE,
  };
}
