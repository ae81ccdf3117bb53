import type { ApiObject } from 'cdk8s';
import { Declared } from '../../engine/model/declared';
import type { JsonObject } from '../../engine/model/manifest';
import type { ServiceMesh } from '../../engine/model/mesh';
import type { PodDrain } from './pod-drain';
import type { Container, PodSpec, Probe } from './pod-spec';
import type { PodProxy } from './proxy';

/** What is settled only once the balancer has been asked. */
export interface Finish {
  readonly drain: PodDrain;
  readonly mesh?: ServiceMesh;
  /** The container's own probe, or else ours, unless a live app has none. */
  readonly readiness?: Probe;
  /** The user's `settlingTime`, in seconds. */
  readonly settling?: number;
  /** Whether an autoscaler owns `replicas`. */
  readonly autoscaled: boolean;
  /** Ids of rules whose warnings the props accept. */
  readonly tradeOffs: readonly string[];
  /** Gives the pod's config hash, at synthesis; `undefined` when it uses no ConfigMap of this app. */
  readonly configHash: (pod: PodSpec) => string | undefined;
}

/** The pods behind an app: a workload of ours, or a Deployment that the team already has. */
export interface AppWorkload {
  readonly kind: 'Deployment' | 'StatefulSet';
  readonly selector: Readonly<Record<string, string>>;
  /** The selector of its Services, if that is another. */
  readonly serviceSelector?: Readonly<Record<string, string>>;
  /** As yet without its drain. */
  readonly pod: PodSpec;
  /** What stands in front of `app`, with `Drain.proxy()`. */
  readonly proxy?: PodProxy;
  /** The container that serves, with its ports and its readiness probe, if it has its own. */
  readonly app: Container;
  /** How a Service refers to a container port: by name, if the running pods are sure to have it. */
  targetPort(port: number): string | number;
  /** Makes the workload, or changes the team's. */
  finish(finish: Finish): ApiObject;
}

/** A workload's annotations: its own, with what the rules must know of it. */
export function withDeclared(own: JsonObject = {}, { drain, tradeOffs }: Finish): JsonObject | undefined {
  const annotations = { ...own };
  if (drain.plan.inApp) annotations[Declared.DRAIN] = 'in-app';
  if (tradeOffs.length) annotations[Declared.TRADE_OFFS] = [own[Declared.TRADE_OFFS] ?? [], tradeOffs].flat().join();
  return Object.keys(annotations).length ? annotations : undefined;
}
