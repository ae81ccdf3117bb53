import type { Field, Manifest } from './manifest';
import type { ManifestIndex } from './manifest-index';
import type { Route } from './route';
import { Severity } from './rule';
import type { Cloud, Settings } from './settings';
import type { TrafficPath } from './traffic-path';
import type { Registry } from './vendor';

/** What a balancer has to go on when it reads. */
export interface Surroundings {
  readonly registry: Registry;
  readonly index: ManifestIndex;
  readonly settings: Settings;
  /** As stated in the settings, or else as the manifests suggest. */
  readonly platform?: Cloud;
}

/** Which balancer acts on an Ingress, Gateway, HTTPRoute or Service. */
export interface Owner {
  readonly balancer: string;
  /** Whether that is a guess, which makes what rests on it a warning at most. */
  readonly inferred: boolean;
}

/** The manifests of one cluster, once the balancers have read them. */
export interface Cluster extends Surroundings {
  /** Those from outside first, then those to the Service ports that only the cluster reaches. */
  readonly routes: readonly Route[];
  /** The hops of the routes from outside. */
  readonly paths: readonly TrafficPath[];
  /** The hops of the Services' own routes inside the cluster. */
  readonly internalPaths: readonly TrafficPath[];
  /** The hops of the routes that a mesh gives to calls between pods. */
  readonly meshPaths: readonly TrafficPath[];
  /** The fields of a routing object, a policy or a Service's annotations that its balancer's reader did not understand. */
  unread(manifest: Manifest): readonly Field[];
  readonly owners: ReadonlyMap<Manifest, Owner>;
  /** The paths that a manifest is on, as their entry, their Service or one of their workloads. */
  pathsThrough(manifest: Manifest): readonly TrafficPath[];
  /** The objects that one balancer acts on. */
  ownedBy(balancer: string): readonly Manifest[];
  /** The paths of one balancer. */
  pathsOf(balancer: string): readonly TrafficPath[];
}

/** The severity for a fault that is certain only if the balancer is. */
export function errorUnlessInferred(owner: { readonly inferred?: boolean } | undefined): Severity {
  return owner?.inferred ? Severity.WARNING : Severity.ERROR;
}
