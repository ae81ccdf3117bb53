import type { Field } from './manifest';
import type { ManifestIndex } from './manifest-index';
import type { Fact } from './traffic-path';
import type { Workload } from './workload';

/** A balancer that runs as pods in the cluster. They are the source of its hops, and the target of the balancer before it. */
export interface Proxy {
  /** For messages, such as `ingress-nginx`. */
  readonly name: string;
  /** Matches the image of its pods. */
  readonly image: RegExp;
  /** The namespace in which it is usually installed. */
  readonly namespace: string;
  /** Whether a port of its pods expects the PROXY protocol's header; unknown unless its settings are in the input. */
  expectsProxyProtocol?(index: ManifestIndex, pods: Workload, port: number): Fact<boolean>;
  /** How to turn that on, as a clause: `set use-proxy-protocol: "true" in its ConfigMap`. */
  readonly proxyProtocolAdvice?: string;
  /** The setting by which it takes the client's address from a header, for an allow list. */
  addressHeader?(index: ManifestIndex, list: Field): Field | undefined;
}
