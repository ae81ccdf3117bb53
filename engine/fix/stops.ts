import type { Target } from '../model/backend';
import type { Cluster } from '../model/cluster';
import { unique } from '../model/collections';
import type { KeyedFinding } from '../model/finding';
import type { Field } from '../model/manifest';
import { networkHandlerOf, podShutdown, type PodShutdown } from '../model/pod-shutdown';
import { BEACON_PROBE, type ProbeTimings, timeToFail } from '../model/pod-stop';
import { planShutdown, type ShutdownPlan } from '../model/shutdown-plan';
import type { TrafficPath } from '../model/traffic-path';
import { servingTargets } from '../validation/traffic/each-path';

/** No manifest states it, so it is the constructs' default for `longestRequest`. */
export const LONGEST_REQUEST = 30;

export const SHUTDOWN_PROPS = 'drain and longestRequest';

/** The longest of some times, in whole seconds. */
export function most(times: readonly number[]): number {
  return Math.ceil(times.reduce((a, b) => Math.max(a, b), 0));
}

/** How a pod stops on one path, beside how the constructs would have it stop. */
export interface Stop extends PodShutdown {
  readonly path: TrafficPath;
  readonly target: Target;
  readonly plan: ShutdownPlan;
}

export function stopsOn(path: TrafficPath, { settings }: Cluster, targets = servingTargets(path)): Stop[] {
  return targets.flatMap((target) => {
    const shutdown = podShutdown(path, target, settings);
    if (!shutdown) return [];
    const timeToUnready = timeToUnreadyOf(shutdown, target.workload.pod) ?? timeToFail(BEACON_PROBE);
    const needs = { release: path.release, longestRequest: LONGEST_REQUEST, inApp: Boolean(shutdown.inApp) };
    return [{ ...shutdown, path, target, plan: planShutdown({ ...needs, timeToUnready }) }];
  });
}

/** The stops of the workload that these findings are on, on every path to it. */
export function stopsOf(findings: readonly KeyedFinding[], cluster: Cluster): Stop[] {
  const { manifest } = findings[0].at;
  return unique([...cluster.pathsThrough(manifest), ...findings.flatMap(({ paths = [] }) => paths)]).flatMap((path) => {
    const own = servingTargets(path).filter(({ workload }) => workload.manifest === manifest);
    return stopsOn(path, cluster, own);
  });
}

/** Seconds until the pod is unready while it still serves; absent if nothing in it is there to see to that. */
export function timeToUnreadyOf({ inApp, container, preStop, unready }: PodShutdown, pod: Field): number | undefined {
  if (preStop.files.length && unready !== undefined) return unready;
  const isBeacon = (other: Field): boolean =>
    other.value !== container.value &&
    networkHandlerOf(other.get('readinessProbe')).exists &&
    !other.get('ports').exists &&
    !other.get('lifecycle', 'preStop').exists;
  const probe = (inApp ? container : pod.get('spec', 'containers').items.find(isBeacon))?.get('readinessProbe');
  if (!probe?.exists) return undefined;
  const keys = ['periodSeconds', 'failureThreshold', 'timeoutSeconds'];
  return timeToFail(Object.fromEntries(keys.map((key) => [key, probe.get(key).number || undefined])) as ProbeTimings);
}
