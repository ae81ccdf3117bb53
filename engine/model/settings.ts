/**
 * What runs a cluster's load balancers. `aws` has only the cloud provider, `aws-lbc` also the AWS Load Balancer
 * Controller with its Service webhook, and `eks-auto` is EKS Auto Mode.
 */
export const CLOUDS = ['gke', 'aws', 'aws-lbc', 'eks-auto', 'azure', 'bare-metal'] as const;
export type Cloud = (typeof CLOUDS)[number];

/** Kubernetes versions, as the minor of 1.x. */
export const Kubernetes = {
  OLDEST: 27,
  /** Assumed when the user states none: the oldest release that upstream supports. */
  CURRENT: 35,
  NATIVE_SIDECARS: 29,
  NATIVE_SLEEP: 30,
} as const;

/** The minor of `1.34`, `v1.34.3` or `1.36.3-gke.1767000`. */
export function parseKubernetesVersion(version: string): number | undefined {
  const match = /^v?1\.(\d{1,3})(?:\.\d+(?:[-+][\w.+-]+)?)?$/.exec(version);
  return match ? Number(match[1]) : undefined;
}

/** What the user has said about a cluster. Whatever is absent is inferred or assumed. */
export interface Settings {
  readonly platform?: Cloud;
  /** The minor version. */
  readonly kubernetes?: number;
  /** Whether all exposed apps use WebSockets, or none does. */
  readonly webSockets?: boolean;
  /** Whether the input is the whole cluster, so that what it lacks does not exist. */
  readonly complete?: boolean;
  /** For the constructs' own output: every unknown field is an error. */
  readonly strict?: boolean;
}
