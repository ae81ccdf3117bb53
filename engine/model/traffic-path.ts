import type { Backend } from './backend';
import type { Field, Manifest } from './manifest';
import type { AppProtocol } from './protocol';
import type { Route } from './route';
import type { StickinessKind } from './stickiness';

/**
 * Something about a path: set by a field, the balancer's default, or not to be known from the manifests.
 * @internal
 */
export type Fact<T> =
  | { readonly state: 'set'; readonly value: T; readonly at: Field }
  | { readonly state: 'default'; readonly value: T; readonly at?: undefined }
  | { readonly state: 'unknown'; readonly value?: undefined; readonly at?: undefined };

/** @internal */
export const UNKNOWN: Fact<never> = { state: 'unknown' };

/**
 * A known value: set if the field that it was read from exists, and otherwise the default.
 * @internal
 */
export function fact<T>(value: T, at?: Field): Fact<T> {
  return at?.exists ? { state: 'set', value, at } : { state: 'default', value };
}

/** A port on which the balancer takes a route's traffic. */
export interface Listener {
  /** Absent when the installation decides. */
  readonly port?: number;
  /** `HTTP` and `HTTPS` are layer 7; `TLS` ends TLS at layer 4; `TCP` and `UDP` pass bytes through. */
  readonly protocol: 'HTTP' | 'HTTPS' | 'TLS' | 'TCP' | 'UDP';
  /** Whether it redirects to HTTPS instead of forwarding. */
  readonly redirects: boolean;
}

/** @internal */
export interface Affinity {
  /** What the balancer is told to do; it holds a client on a pod only if the path's target is `pod`. */
  readonly kind: StickinessKind;
  /** When clients move although their pod lives, as a clause: `whenever a pod is added or removed`. */
  readonly movesWhen?: string;
  /** With `movesWhen`: how to keep clients in place, as a sentence; absent when the balancer has nothing better. */
  readonly steadier?: string;
  /** Whether `steadier` is one setting with no price, so that any app with several pods should have it. */
  readonly steadierIsFree?: boolean;
  /** Each attribute is absent when it is not known. */
  readonly cookie?: {
    readonly name?: string;
    readonly path?: string;
    readonly secure?: boolean;
    /** In lower case. */
    readonly sameSite?: string;
    readonly ttlSeconds?: number;
  };
}

/** @internal */
export interface Timeout {
  /** `Infinity` when there is none. */
  readonly seconds: number;
  /** `lifetime` cuts a busy WebSocket too; `idle` only a silent one; `request` only requests, long polls included. */
  readonly kind: 'lifetime' | 'idle' | 'request';
  /** Where a hop has several: what to call this one, such as `stream idle timeout`. */
  readonly name?: string;
  /** How to raise this one, as a sentence, if the balancer's `advice.timeout` does not say. */
  readonly advice?: string;
  /** When it holds, if the input does not show that: `before release 2`. */
  readonly onlyIf?: string;
}

/**
 * Whose address a pod sees on a hop to pod addresses: the balancer's own in the cloud's `network`, the `client`'s, or
 * that of a proxy's `pods`. What is absent is not known.
 * @internal
 */
export type Source =
  | {
      readonly kind: 'network';
      readonly ranges?: readonly string[];
      /** Where more traffic comes from besides the fixed `ranges`, as a noun. */
      readonly subnet?: string;
    }
  | { readonly kind: 'client' }
  | {
      readonly kind: 'pods';
      readonly namespace?: string;
      /** Some of the pods' labels. */
      readonly labels?: ReadonlyMap<string, string>;
    };

/** @internal */
export interface HealthCheck {
  readonly protocol: 'HTTP' | 'HTTPS' | 'TCP' | 'TLS' | 'GRPC';
  readonly path?: string;
  /** The `Host` header, where one is set. */
  readonly host?: string;
  /** `serving` follows the traffic; `node` asks kube-proxy and not the app; a number is a port on the path's target. */
  readonly port: 'serving' | 'node' | number;
  /** Whether a redirect fails it, as it does not fail a readiness probe. */
  readonly only200?: boolean;
  /** Whether it must speak TLS just when the traffic does, so that it cannot follow a probe of the other kind. */
  readonly followsProtocol?: boolean;
}

/**
 * How a balancer lets go of a pod that is being deleted. Its writer and its reader give the same facts.
 * @internal
 */
export interface Release {
  /** Seconds after the deletion during which new requests may still arrive. */
  readonly delay: number;
  /**
   * Seconds of draining, after which the balancer cuts what is still open. The drain may start at once or only after
   * `delay`. Only readers set it: a writer is handed the figure by the shutdown calculation.
   */
  readonly drain?: number;
  /** The pod must serve for `delay` and then the whole drain, and a drain of 0 cuts requests in flight. */
  readonly outlivesDrain?: boolean;
  /** It keeps clients on the pod until readiness fails; `delay` counts from then. */
  readonly holdsUntilUnready?: boolean;
  /** It resets open connections when its own health check fails. */
  readonly resetsWhenUnhealthy?: boolean;
  /** A kept-alive connection stays on the pod until one end closes it, as through layer 4 or a node port. */
  readonly pinsConnections?: boolean;
  /** Seconds for which it keeps an idle connection to the pod; the app's keep-alive must be longer. */
  readonly keepAlive?: number;
}

/**
 * A balancer's own words for a fix, so that the rules for all balancers name no vendor. Each is a whole sentence.
 * @internal
 */
export interface Advice {
  /** How to get stickiness here, or what to use instead. */
  readonly stickiness?: string;
  /** How to keep a client on one backend of a weighted route. A balancer with a rule of its own for that gives none. */
  readonly pinVersion?: string;
  /** How to raise the timeout. */
  readonly timeout?: string;
  /** How to carry WebSockets. */
  readonly webSockets?: string;
  /** How to point the health check at a path and port. */
  readonly healthCheck?: string;
  /** How to make the balancer speak TLS to the pod. */
  readonly backendTls?: string;
  /** How to make it speak plaintext to the pod. */
  readonly backendPlain?: string;
  /** How to make it speak HTTP/2, and so gRPC, to the pod. */
  readonly http2?: string;
  /** How to make it speak HTTP/1.1 to the pod. */
  readonly http1?: string;
  /** How to make it send the PROXY protocol's header. */
  readonly proxyProtocol?: string;
  /** How to send to pod addresses instead of nodes or the Service. */
  readonly podTargets?: string;
  /** How to keep the certificate off port 80. */
  readonly plainPort80?: string;
  /** How to set the drain. */
  readonly drain?: string;
}

/** One way from a balancer to a container: one hop of a route, with what holds for all of that route. */
export interface TrafficPath {
  /** The balancer's name, such as `GkeIngress`. */
  readonly balancer: string;
  /** The Ingress, HTTPRoute or Service that makes the path. */
  readonly entry: Manifest;
  /** The field in `entry` that names the backend. */
  readonly at: Field;
  /** Empty when they are not known, as with a Gateway outside the input. */
  readonly listeners: readonly Listener[];
  /** Empty for any host. */
  readonly hosts: readonly string[];
  /** The URL path, on a balancer that has routes. */
  readonly path?: string;
  /** @internal */
  readonly route: Route;
  /** @internal */
  readonly backend: Backend;
  /**
   * Its part of the route's requests, from 0 to 1.
   * @internal
   */
  readonly share: number;
  /**
   * What is spoken to the pod, inside TLS if there is any; `TCP` when the client's bytes are passed on unread.
   * @internal
   */
  readonly protocol: Fact<AppProtocol>;
  /**
   * Whether the balancer is a guess, which makes what rests on it a warning at most.
   * @internal
   */
  readonly inferred?: boolean;
  /**
   * Where the balancer sends traffic. After `node` or `service`, kube-proxy picks the pod.
   * @internal
   */
  readonly target: Fact<'pod' | 'node' | 'service'>;
  /**
   * What reaches the pod; `passthrough` is whatever the client sent.
   * @internal
   */
  readonly backendProtocol: Fact<'plain' | 'tls' | 'passthrough'>;
  /**
   * The balancer's own stickiness. It includes the Service's `sessionAffinity` only if the balancer passes clients'
   * connections and addresses to kube-proxy.
   * @internal
   */
  readonly affinity: Fact<Affinity>;
  /**
   * The timeout that strikes first.
   * @internal
   */
  readonly timeout: Fact<Timeout>;
  /**
   * All that limit a slow response, defaults included, where there are more than that one.
   * @internal
   */
  readonly timeouts?: readonly Fact<Timeout>[];
  /**
   * Whether a WebSocket upgrade gets through.
   * @internal
   */
  readonly upgrades: Fact<boolean>;
  /**
   * The balancer's own check; `null` when it goes by readiness alone.
   * @internal
   */
  readonly healthCheck: Fact<HealthCheck | null>;
  /** @internal */
  readonly release: Release;
  /**
   * Where the traffic comes from. If absent: the vendor's `proxy`, if it has one.
   * @internal
   */
  readonly source?: Source;
  /**
   * Whether a route may name the Service's `targetPort` in place of its `port`.
   * @internal
   */
  readonly acceptsTargetPort?: boolean;
  /**
   * How it reads a `*` in a path: as `plain` text whatever the path's type, or by a syntax of its `own`, which its own
   * rules judge. Absent when only the standard is known.
   * @internal
   */
  readonly pathSyntax?: 'plain' | 'own';
  /**
   * The field that names a reserved address, where each entry gets a balancer of its own.
   * @internal
   */
  readonly namedAddress?: Field;
  /** @internal */
  readonly advice: Advice;
}

/**
 * Seconds for a change of endpoints to reach kube-proxy or a proxy in the cluster.
 * @internal
 */
export const ENDPOINT_DELAY = 5;
