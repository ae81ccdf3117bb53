import type { Field, Manifest } from './manifest';

/** Annotations for what YAML cannot show. They are stored in users' repositories, so they never change. */
export const Declared = {
  /** On a Service: `"true"` or `"false"`. */
  WEB_SOCKETS: 'evenkeel.dev/websockets',
  /** On a Service: the stickiness that the app has chosen, `cookie`, `client-ip` or `none`. */
  STICKINESS: 'evenkeel.dev/stickiness',
  /** On a Service: a path that the app answers with 200, although its readiness probe is not HTTP. */
  HEALTH_PATH: 'evenkeel.dev/health-path',
  /** On a workload: `in-app`, when the app serves on after SIGTERM and drains itself. */
  DRAIN: 'evenkeel.dev/drain',
  /** On any object: ids of rules, with commas, whose warnings there are a chosen trade-off and so only `info`. */
  TRADE_OFFS: 'evenkeel.dev/trade-offs',
  /** On an ingress-nginx Ingress: `traefik`, when Traefik's provider serves it. */
  SERVED_BY: 'evenkeel.dev/served-by',
  /** On a Gateway: the balancer that wrote it, when its class looks like another controller's. */
  WRITTEN_FOR: 'evenkeel.dev/written-for',
  /** On an Ingress or a route with an allow list: `"true"`, when its proxy sees each client's own address. */
  SEES_CLIENT_ADDRESS: 'evenkeel.dev/sees-client-address',
  /** On an Ingress or a route: names of Services, with commas, that something outside the input makes. */
  OUTSIDE_SERVICES: 'evenkeel.dev/outside-services',
  /** On a pod template: changes with the ConfigMaps that the pod uses, to restart it. */
  CONFIG_HASH: 'evenkeel.dev/config-hash',
} as const;

/** `suppress.evenkeel.dev/RULE: reason` silences one rule on one object. */
export const SUPPRESS_PREFIX = 'suppress.evenkeel.dev/';

/** `acknowledge.evenkeel.dev/RULE: reason` marks a disruptive change as intended. */
export const ACKNOWLEDGE_PREFIX = 'acknowledge.evenkeel.dev/';

/** The environment through which an app that drains itself gets its timings. All count from SIGTERM. */
export const DrainEnv = {
  /** Serve on for this long. */
  DELAY: 'EVENKEEL_DRAIN_DELAY_SECONDS',
  /** After the delay, close WebSockets over this long. */
  SOCKETS: 'EVENKEEL_DRAIN_SOCKETS_SECONDS',
  DEADLINE: 'EVENKEEL_DRAIN_DEADLINE_SECONDS',
  READINESS_PATH: 'EVENKEEL_DRAIN_READINESS_PATH',
  FAIL_READINESS: 'EVENKEEL_DRAIN_FAIL_READINESS',
  KEEP_ALIVE: 'EVENKEEL_DRAIN_KEEP_ALIVE_SECONDS',
} as const;

/** Whether a Service is an app's, from the constructs, which declare both of these on each. */
export function isGenerated(service: Manifest): boolean {
  return [Declared.WEB_SOCKETS, Declared.STICKINESS].every((key) => service.annotation(key).exists);
}

/** Where external-dns finds the host names of a Service. */
export const DNS_HOSTNAME = 'external-dns.alpha.kubernetes.io/hostname';

/** The first of these annotations that the object has. */
export function firstAnnotation(manifest: Manifest, ...keys: string[]): Field | undefined {
  return keys.map((key) => manifest.annotation(key)).find((field) => field.exists);
}
