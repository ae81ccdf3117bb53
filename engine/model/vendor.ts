import type { Dialect } from './dialect';
import type { Habits } from './habits';
import type { Manifest } from './manifest';
import type { NodeFacts } from './node-notice';
import type { Proxy } from './proxy';
import type { BalancerReader } from './reader';
import type { CustomSchemas } from './schema';
import type { ServiceProvider } from './service-provider';
import type { Cloud } from './settings';

/** All that the engine knows of one vendor. */
export interface Vendor {
  readonly readers: readonly BalancerReader[];
  /** Its pods, if its balancers run in the cluster. */
  readonly proxy?: Proxy;
  /** The `schemas.json` that is generated from its `crds.ts`. */
  readonly schemas?: CustomSchemas;
  /** What its controllers take in routes and settings, where that is less than the API server takes. */
  readonly dialects?: readonly Dialect[];
  /** Its kinds whose names other projects use too, each with the API groups in which it is this vendor's. */
  readonly sharedKinds?: Readonly<Record<string, readonly string[]>>;
  /** For `evenkeel init`, by the name of each balancer class: the lines of the Platform's props; `balancer` may be left out. */
  readonly starters?: Readonly<Record<string, readonly string[]>>;
  /** Whether its balancer cannot be made without a `gatewayClassName`. */
  readonly needsGatewayClass?: boolean;
  /** Those of its `starters` that serve one Service each, so that apps can share no Entrance. */
  readonly withoutRoutes?: readonly string[];
  /** For `evenkeel import --to`: what its controller does unasked. */
  readonly habits?: Habits;
  /** The platforms whose plain LoadBalancer Services its readers read. */
  readonly serviceProviders?: readonly ServiceProvider[];
  /** Why `ServiceLoadBalancer` will not do for a `loadBalancerClass` of this vendor's, with the way out. */
  refusalForClass?(loadBalancerClass: string): string | undefined;
  /** Its kinds of cluster, if it has several: the fullest first, each having all that the next has. */
  readonly platforms?: readonly Cloud[];
  /** Words that show an Ingress class to be this vendor's, whatever annotations the Ingress has. */
  readonly classWords?: readonly string[];
  /** Whether its controller is `ignoring` a route's `sessionPersistence`, or `installing` the CRDs that have the field. */
  readonly sessionPersistence?: 'ignoring' | 'installing';
  /** What its nodes do to a pod's shutdown. */
  readonly nodes?: NodeFacts;
  /** Whether its controller finds a certificate for a Gateway that names none. */
  findsCertificate?(gateway: Manifest): boolean;
}

/** The vendors that a run knows. The command and the constructs pass it in; nothing in the engine imports a list. */
export interface Registry {
  readonly vendors: readonly Vendor[];
  readonly readers: readonly BalancerReader[];
  readonly serviceProviders: readonly ServiceProvider[];
  /** The vendors' kinds that have no namespace. */
  readonly clusterScoped: ReadonlySet<string>;
  readonly sharedKinds: ReadonlyMap<string, readonly string[]>;
  vendorOf(balancer: string | undefined): Vendor | undefined;
}

export function registryOf(vendors: readonly Vendor[]): Registry {
  const byBalancer = new Map(vendors.flatMap((vendor) => vendor.readers.map(({ name }) => [name, vendor])));
  return {
    vendors,
    readers: vendors.flatMap((vendor) => vendor.readers),
    serviceProviders: vendors.flatMap((vendor) => vendor.serviceProviders ?? []),
    clusterScoped: new Set(vendors.flatMap((vendor) => vendor.schemas?.clusterScoped ?? [])),
    sharedKinds: new Map(vendors.flatMap((vendor) => Object.entries(vendor.sharedKinds ?? {}))),
    vendorOf: (balancer) => byBalancer.get(balancer ?? ''),
  };
}
