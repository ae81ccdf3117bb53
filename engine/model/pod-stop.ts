// The parts with which a shutdown plan is carried out in a pod. The constructs and `fix` write the same ones.
import type { JsonObject } from './manifest';
import { shellScriptOf } from './pre-stop';
import { Kubernetes } from './settings';

export const BUSYBOX = 'docker.io/library/busybox:1.37.0';
export const BUSYBOX_RESOURCES = { requests: { cpu: '5m', memory: '16Mi' }, limits: { memory: '32Mi' } };
export const BEACON_PORT = 19099;
export const BEACON_PROBE = { periodSeconds: 1, timeoutSeconds: 1, failureThreshold: 2 };

/** Kubernetes' default for `progressDeadlineSeconds`. */
const DEFAULT_DEADLINE = 600;
/** For the controller to notice that a pod has settled. */
const DEADLINE_MARGIN = 10;

/** An API server before 1.30 drops the native hook without a word; the other needs `sleep` in the image. */
export function sleepAction(seconds: number, kubernetes: number): JsonObject {
  return kubernetes >= Kubernetes.NATIVE_SLEEP
    ? { sleep: { seconds } }
    : { exec: { command: ['sleep', `${seconds}`] } };
}

export function onlySleeps(command: readonly string[]): boolean {
  return /^(\S*\/)?sleep \d+[smh]?;?$/.test((shellScriptOf(command) ?? command.join(' ')).trim());
}

/**
 * A container that only listens. It has no preStop, so it stops as soon as the pod is deleted, and its probe makes the
 * pod unready while the app sleeps and serves on. Process 1 ignores SIGTERM unless it traps it.
 */
export function beacon(port: number, image: string): JsonObject & { name: string; image: string } {
  return {
    name: 'evenkeel-drain',
    image,
    command: ['sh', '-c', `trap 'exit 0' TERM; nc -ll -p ${port} -e true & wait`],
    readinessProbe: { tcpSocket: { port }, ...BEACON_PROBE },
    resources: BUSYBOX_RESOURCES,
  };
}

export interface ProbeTimings {
  readonly periodSeconds?: number;
  readonly failureThreshold?: number;
  readonly timeoutSeconds?: number;
}

/** The longest that the kubelet takes to mark a container unready. */
export function timeToFail({ periodSeconds = 10, failureThreshold = 3, timeoutSeconds = 1 }: ProbeTimings): number {
  return periodSeconds * failureThreshold + timeoutSeconds;
}

export interface Pace {
  minReadySeconds?: number;
  progressDeadlineSeconds?: number;
}

/** Makes a Deployment wait this long at each step. The API server rejects a progress deadline that is no longer. */
export function paceOf(wait: number, ownDeadline?: number): Pace {
  const deadline = ownDeadline ?? DEFAULT_DEADLINE;
  return {
    minReadySeconds: wait || undefined,
    progressDeadlineSeconds: wait && deadline < wait + DEADLINE_MARGIN ? deadline + wait : ownDeadline,
  };
}
