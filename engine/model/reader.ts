import type { Backend, ProxyListener } from './backend';
import type { ChangeRule } from './change';
import type { Cluster, Surroundings } from './cluster';
import type { Field, Manifest } from './manifest';
import type { ManifestIndex } from './manifest-index';
import type { Contest } from './precedence';
import type { Problem, Rule } from './rule';
import type { Cloud } from './settings';
import type { ReadRoute } from './route';
import type { AnnotationCatalog } from './annotation-catalog';
import type { Fact, TrafficPath } from './traffic-path';
import type { Registry } from './vendor';

/**
 * How sure a reader is that its controller acts on an object: the manifests or the user say so; only its annotations,
 * its policies or the inferred platform suggest it; or it is the reader for whatever no other claims.
 */
export type Claim = 'stated' | 'inferred' | 'fallback';

/** The reading half of a balancer, with what else it knows about manifests. */
export interface BalancerReader {
  readonly name: string;

  /** The class that an Ingress with none has in effect, when this balancer takes it. */
  readonly impliedClass?: string;

  /** The kinds of its own that make routes, such as `IngressRoute`. */
  readonly entryKinds?: readonly string[];

  /** The platform that this object shows the cluster to be, if any. */
  platformOf?(manifest: Manifest, index: ManifestIndex): Cloud | undefined;

  /** Asked of each Ingress, Gateway, route, and Service of type LoadBalancer or NodePort. The surest claim wins. */
  claim(entry: Manifest, surroundings: Surroundings): Claim | undefined;

  /**
   * The routes of an object that it claimed, with those whose backend is missing. A field that it never looks at is
   * listed as not understood, so look only at what goes into the routes.
   */
  read(entry: Manifest, surroundings: Surroundings): ReadRoute[];

  /**
   * Where one class has several load balancers, each with its own address: the object itself if it has one alone, or else
   * the shared one's name for messages.
   */
  loadBalancerOf?(entry: Manifest, surroundings: Surroundings): Manifest | string;

  /** What its proxy does on the port that another balancer sends to, if that is one of its ports. */
  listenerBehind?(index: ManifestIndex, backend: Backend): ProxyListener | undefined;

  /** Where several objects set one thing, and which of them counts. Asked only if it has claimed something. */
  contests?(cluster: Cluster): readonly Contest[];

  /** Why clients cannot use the HTTP/2 that a path's port needs, if its listener is the cause. */
  refusesHttp2?(path: TrafficPath, cluster: Cluster): Problem | undefined;
  /** Where its health check can follow the pod's probe: why it does not here, as a sentence. */
  whyProbeIgnored?(path: TrafficPath): string | undefined;
  /** What else a new `externalTrafficPolicy` does to it, as sentences. */
  onNewTrafficPolicy?(service: Manifest): string | undefined;

  // These two are not in the routes, so the fields that they look at stay among those that are not understood.

  /** Whether it starts each connection with the PROXY protocol's header. */
  sendsProxyProtocol?(path: TrafficPath): Fact<boolean>;
  /** Raised timeouts that do not limit the wait for a response, and only show how long the user means to allow. */
  otherTimeouts?(path: TrafficPath): readonly { readonly seconds: number; readonly at: Field }[];

  /** The ids under which rules for all balancers report on this one. Users suppress by them, so they stay. */
  readonly keptIds?: KeptIds;

  /** Every annotation that its controller reads or writes. */
  readonly annotations: readonly AnnotationCatalog[];

  /** Rules for faults that only this balancer has. Two balancers may list the same rule object. */
  readonly rules: readonly Rule[];
  readonly changeRules: readonly ChangeRule[];
}

export interface KeptIds {
  readonly grpcOverHttp1?: string;
  readonly allowListAddress?: string;
}

export function readerOf(registry: Registry, balancer: string): BalancerReader | undefined {
  return registry.vendorOf(balancer)?.readers.find(({ name }) => name === balancer);
}

export function keptId(registry: Registry, balancer: string, rule: keyof KeptIds): string | undefined {
  return readerOf(registry, balancer)?.keptIds?.[rule];
}
