import { DrainEnv } from '../../engine/model/declared';
import type { JsonObject } from '../../engine/model/manifest';
import { beacon, BEACON_PORT, BEACON_PROBE, BUSYBOX, BUSYBOX_RESOURCES } from '../../engine/model/pod-stop';
import { sleepAction, timeToFail } from '../../engine/model/pod-stop';
import { stopOf } from './own-hook';
import type { Container, PodSpec } from './pod-spec';
import { freePort } from './ports';
import { type PodProxy, proxyBefore } from './proxy';
import { securityContextOf } from './security';
import type { InAppTimings, ShutdownPlan } from '../../engine/model/shutdown-plan';

/** Seconds from a pod's deletion until its beacon has made it unready. */
export const BEACON_TIME_TO_UNREADY = timeToFail(BEACON_PROBE);

export interface PodDrain {
  readonly plan: ShutdownPlan;
  readonly kubernetes: number;
  readonly readinessPath: string;
  readonly sidecarImage?: string;
  /** The seconds that a live app has had to stop. */
  readonly ownGrace?: number;
  readonly proxy?: PodProxy;
}

/**
 * Carries out a shutdown plan in a pod, of which `app` is the container that serves. Gives the seconds for which a
 * mesh's sidecar must serve on.
 */
export function drainPod(pod: PodSpec, app: Container, drain: PodDrain): number {
  const { plan, kubernetes, sidecarImage = BUSYBOX } = drain;
  const stop = stopOf(app, plan, drain.ownGrace ?? (app.lifecycle?.preStop ? pod.terminationGracePeriodSeconds : 0));
  pod.terminationGracePeriodSeconds = Math.max(stop.grace, pod.terminationGracePeriodSeconds ?? 0);
  if (stop.sleep) app.lifecycle = { ...app.lifecycle, preStop: stop.hook ?? sleepAction(stop.sleep, kubernetes) };
  if (plan.inApp) app.env = [...(app.env ?? []), ...drainEnv(plan.inApp, drain)];
  // Ordinary containers all get SIGTERM together, so one that the app may need sleeps until the app must be done.
  const outlast = plan.inApp?.deadline ?? stop.grace - 5;
  for (const other of pod.containers.filter((container) => container !== app)) {
    other.lifecycle = { ...other.lifecycle, preStop: other.lifecycle?.preStop ?? sleepAction(outlast, kubernetes) };
  }
  if (stop.helperHook) addHelper(pod, hookCaller(sidecarImage, stop.helperHook));
  if (drain.proxy && plan.proxy) addHelper(pod, proxyBefore(app, drain.proxy, plan.proxy, plan.failsReadiness));
  else if (plan.failsReadiness && !plan.inApp) addHelper(pod, beacon(freePort(pod, BEACON_PORT), sidecarImage));
  return outlast;
}

function addHelper(pod: PodSpec, helper: Container): void {
  const securityContext = securityContextOf({
    readOnlyRootFilesystem: true,
    seccompProfile: { type: 'RuntimeDefault' },
  });
  pod.containers.push({ ...helper, securityContext });
}

function drainEnv(timings: InAppTimings, { plan, readinessPath }: PodDrain): JsonObject[] {
  return Object.entries({
    [DrainEnv.DELAY]: timings.delay,
    [DrainEnv.SOCKETS]: timings.sockets,
    [DrainEnv.DEADLINE]: timings.deadline,
    [DrainEnv.READINESS_PATH]: readinessPath,
    [DrainEnv.FAIL_READINESS]: plan.failsReadiness,
    [DrainEnv.KEEP_ALIVE]: timings.keepAlive,
  }).flatMap(([name, value]) => (value === undefined ? [] : [{ name, value: String(value) }]));
}

/** A hook does one thing, so an app that sleeps cannot also be called. This container calls it. */
function hookCaller(image: string, preStop: JsonObject): Container {
  const command = ['sh', '-c', `trap 'exit 0' TERM; tail -f /dev/null & wait`];
  return { name: 'evenkeel-pre-stop', image, command, lifecycle: { preStop }, resources: BUSYBOX_RESOURCES };
}
