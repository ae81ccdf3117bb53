import type { IConstruct } from 'constructs';

/** The host names that one route of an app answers for or redirects, its Entrance's included. */
export interface HostClaim {
  readonly namespace?: string;
  readonly balancer: string;
  readonly hosts: readonly string[];
  /** Whether it has no host, on a balancer that routes by host. */
  readonly answersForAny: boolean;
}

const claims = new WeakMap<IConstruct, readonly HostClaim[]>();

export function claimHosts(owner: IConstruct, claim: HostClaim): void {
  claims.set(owner, [...hostClaimsOf(owner), claim]);
}

export function hostClaimsOf(owner: IConstruct): readonly HostClaim[] {
  return claims.get(owner) ?? [];
}
