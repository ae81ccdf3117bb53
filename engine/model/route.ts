import type { Backend } from './backend';
import type { CertificateSource } from './certificate';
import type { Features } from './features';
import type { Field, Manifest } from './manifest';
import type { Fact, Listener, TrafficPath } from './traffic-path';

/** Something besides its host and path that a request must have. */
export interface Condition {
  readonly on: 'header' | 'cookie' | 'query' | 'method';
  /** Empty for the method. */
  readonly name: string;
  readonly value: string;
  readonly regex?: boolean;
}

/** Which of its hosts' requests a route takes. */
export interface Match {
  /** Absent when it takes them all: at layer 4, or as a default backend. */
  readonly path?: string;
  /** A `prefix` ends at a slash, while `starts-with` `/a` takes `/ab` too. `own` is a syntax of the controller's. */
  readonly pathType: 'prefix' | 'starts-with' | 'exact' | 'regex' | 'own';
  readonly ignoresCase?: boolean;
  readonly conditions: readonly Condition[];
  /** A stated rank among the routes that take a request: the highest wins, in place of the most specific. */
  readonly priority?: number;
}

export const ANY_REQUEST: Match = { pathType: 'prefix', conditions: [] };

/** A route's reference to one Service port, joined to that port's pods. */
export interface Link {
  /** The object that names the backend. It is the route's own, except for a canary Ingress. */
  readonly entry: Manifest;
  readonly at: Field;
  readonly hosts: readonly string[];
  readonly path?: string;
  readonly backend: Backend;
  /** Its part of the route's requests, from 0 to 1. */
  readonly share: number;
  /** Where its weight is written, or would be. */
  readonly weight?: Field;
}

/** What a balancer knows of the way to one backend. The fields are described on `TrafficPath`. */
export type HopFacts = Pick<
  TrafficPath,
  | 'protocol'
  | 'target'
  | 'backendProtocol'
  | 'affinity'
  | 'timeout'
  | 'upgrades'
  | 'healthCheck'
  | 'release'
  | 'source'
  | 'timeouts'
>;

/** The way from a balancer to one backend. */
export type Hop = Link & HopFacts;

/** A route as the standard for its kind defines it, before a balancer adds what it knows. */
export interface Outline {
  /** The Ingress, HTTPRoute, Service or the like that makes the route. */
  readonly entry: Manifest;
  /** Its rule, path or port there. */
  readonly at: Field;
  /** Empty for any host. */
  readonly hosts: readonly string[];
  readonly match: Match;
  /** Empty when they are not known. */
  readonly listeners: readonly Listener[];
  readonly certificate?: Fact<CertificateSource>;
  readonly features: Features;
  /** None if the balancer answers by itself, as with a redirect. */
  readonly hops: readonly Link[];
  /** With several hops: whether a client stays with the one that it was first sent to. Absent if that is not known. */
  readonly pinsVersion?: Fact<boolean>;
}

/** What a balancer adds to an outline, or corrects in it. */
export type RouteFacts = Partial<Pick<Outline, 'match' | 'listeners' | 'certificate' | 'features' | 'pinsVersion'>> &
  Pick<TrafficPath, 'advice' | 'pathSyntax' | 'acceptsTargetPort' | 'namedAddress'> & {
    /** Whether it repeats another route on one more listener. That route's paths then stand for both. */
    readonly repeats?: boolean;
    /** Whether only other pods reach it, through their mesh. */
    readonly internal?: boolean;
  };

/** A route as a reader gives it. */
export interface ReadRoute extends Outline, Omit<RouteFacts, keyof Outline> {
  readonly hops: readonly Hop[];
}

/** What a client can reach, whatever kind of object made it. */
export interface Route extends ReadRoute {
  /** The reader's name, such as `GkeIngress`. */
  readonly balancer: string;
  /** Whether that is a guess. */
  readonly inferred: boolean;
  /** Whether only the cluster reaches it: at a Service's address, or through a mesh. */
  readonly internal: boolean;
}

/** An outline with what its balancer knows of it, and of each of its hops. */
export function routeOf(outline: Outline, facts: RouteFacts, hopFacts: (link: Link) => HopFacts): ReadRoute {
  return { ...outline, ...facts, hops: outline.hops.map((link) => ({ ...link, ...hopFacts(link) })) };
}

/** Turns weights into parts of 1. If all are 0, so are the parts. */
export function sharesOf(weights: readonly number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + Math.max(0, weight), 0);
  return weights.map((weight) => (weight > 0 ? weight / total : 0));
}

/** A route's hops, each with what holds for the whole route: the form in which most rules judge them. */
export function pathsOfRoute(route: Route): TrafficPath[] {
  if (route.repeats) return [];
  const { balancer, inferred, listeners, advice, pathSyntax, acceptsTargetPort, namedAddress } = route;
  return route.hops.map((hop) => ({
    ...{ route, balancer, inferred, listeners, advice, pathSyntax, acceptsTargetPort, namedAddress },
    ...hop,
  }));
}
