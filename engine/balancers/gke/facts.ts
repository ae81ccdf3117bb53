import { refuse } from '../../model/errors';
import type { RouteIntent } from '../../model/intent';
import type { Field, JsonObject } from '../../model/manifest';
import {
  type Affinity,
  type Fact,
  fact,
  type HealthCheck,
  type Release,
  type Source,
  type Timeout,
} from '../../model/traffic-path';
import { speaksHttp2 } from '../shared/streams';

/** What a Google Cloud application load balancer does, whether an Ingress or a Gateway made it. */
export interface GoogleBalancer {
  /** The classic one counts a WebSocket's whole life against the timeout. */
  readonly classic: boolean;
  /** A regional one sends traffic from the network's proxy-only subnet. */
  readonly regional: boolean;
  readonly internal: boolean;
}

export const GKE_DOCS = 'https://docs.cloud.google.com/kubernetes-engine/docs';
export const INGRESS_GCE = 'https://github.com/kubernetes/ingress-gce/blob/master/pkg';
export const GKE_GROUP = 'networking.gke.io';

/** Health checks come from these ranges, and so does the traffic of a balancer that is not regional. */
export const GOOGLE_RANGES = ['130.211.0.0/22', '35.191.0.0/16'];

const DEFAULT_TIMEOUT = 30;
const LONGEST_TIMEOUT = 86400;
export const MOST_CERTIFICATES = 15;

/** Google's figure for how long a pod takes to leave its network endpoint group, and the proxy's fixed keep-alive. */
export const GOOGLE_RELEASE: Release = { delay: 60, outlivesDrain: true, keepAlive: 600 };

/** The controller's defaults differ from the documented ones, so all four are written. */
export const HEALTH_TIMINGS = { checkIntervalSec: 5, timeoutSec: 5, healthyThreshold: 1, unhealthyThreshold: 2 };

export const AFFINITY_TYPES = { cookie: 'GENERATED_COOKIE', 'client-ip': 'CLIENT_IP', none: 'NONE' } as const;

/** Affinity by hashing, which is all but the strong cookie, is best effort. */
export const HASH_MOVES = 'whenever a pod is added, removed or changes health';

/** The `timeoutSec` for an app. Google leaves open whether the internal balancer cuts busy sockets, so it gets a day too. */
export function timeoutFor(balancer: GoogleBalancer, route: RouteIntent): number {
  const { webSockets, longestRequest } = route;
  // An HTTP/2 stream is one response, and the timeout counts all of it.
  if (speaksHttp2(route)) return Math.max(longestRequest, LONGEST_TIMEOUT);
  return Math.max(longestRequest, webSockets ? socketTimeoutOf(balancer) : DEFAULT_TIMEOUT);
}

export function socketTimeoutOf({ classic, internal }: GoogleBalancer): number {
  return classic || internal ? LONGEST_TIMEOUT : 3600;
}

/** The pre-shared certificates as GKE takes them. */
export function preSharedList(names: readonly string[]): string {
  if (names.length > MOST_CERTIFICATES) {
    refuse('certificate', `a Google balancer holds ${MOST_CERTIFICATES} certificates, not ${names.length}. Use fewer.`);
  }
  return names.join(',');
}

/** The peers that a network policy must admit. */
export function googleSources({ regional }: GoogleBalancer, proxySubnet?: string): JsonObject[] {
  if (regional && !proxySubnet) {
    refuse(
      'networkPolicy',
      "a regional or internal balancer sends traffic from the proxy-only subnet. Give its range as the balancer's proxySubnet.",
    );
  }
  return [...GOOGLE_RANGES, ...(proxySubnet ? [proxySubnet] : [])].map((cidr) => ({ ipBlock: { cidr } }));
}

export function readSource({ regional }: GoogleBalancer): Source {
  return { kind: 'network', ranges: GOOGLE_RANGES, subnet: regional ? 'the proxy-only subnet' : undefined };
}

export function readTimeout({ classic }: GoogleBalancer, timeoutSec: Field | undefined): Fact<Timeout> {
  return fact({ seconds: timeoutSec?.number ?? DEFAULT_TIMEOUT, kind: classic ? 'lifetime' : 'idle' }, timeoutSec);
}

/** The affinity of a type that needs no more settings than a cookie's lifetime. */
export function readAffinity(balancer: GoogleBalancer, type: Field | undefined, ttl?: number): Fact<Affinity> {
  if (type?.string === AFFINITY_TYPES['client-ip']) return fact({ kind: 'client-ip', movesWhen: HASH_MOVES }, type);
  if (type?.string !== AFFINITY_TYPES.cookie) return fact({ kind: 'none' }, type);
  const cookie = { name: balancer.regional ? 'GCILB' : 'GCLB', path: '/', ttlSeconds: ttl || undefined };
  return fact({ kind: 'cookie', movesWhen: HASH_MOVES, cookie }, type);
}

/** Google's `HTTP2` is always over TLS. */
export function isTlsProtocol(protocol: unknown): boolean {
  return protocol === 'HTTPS' || protocol === 'HTTP2';
}

export function httpCheck(protocol: unknown, path = '/', port: HealthCheck['port'] = 'serving'): HealthCheck {
  return { protocol: isTlsProtocol(protocol) ? 'HTTPS' : 'HTTP', path, port, only200: true };
}
