import type { Cluster } from '../model/cluster';
import { allOf, type Cure, type FieldEdit } from '../model/cure';
import { DrainEnv } from '../model/declared';
import type { KeyedFinding } from '../model/finding';
import type { Field } from '../model/manifest';
import { withSidecarWait } from '../model/mesh';
import { variableOf } from '../model/pod-shutdown';
import { beacon, BEACON_PORT, BUSYBOX } from '../model/pod-stop';
import { preStopOf } from '../model/pre-stop';
import type { Settings } from '../model/settings';
import { findPodPort } from '../model/workload';
import { delayStop } from './hooks';
import { NEEDS_A_CHOICE, type Remedy } from './remedy';
import { slowRollout } from './rollout';
import { LONGEST_REQUEST, most, SHUTDOWN_PROPS, type Stop, stopsOf, timeToUnreadyOf } from './stops';

const DELAY_RULES = [
  'no-shutdown-delay',
  'shutdown-delay-too-short',
  'sticky-clients-not-drained',
  'prestop-cannot-run',
];
const SIDECAR_RULE = 'sidecar-stops-first';

/** A sidecar stops this long before SIGKILL, as in the constructs. */
const KILL_MARGIN = 5;

/** What `restricted` asks, as the constructs write it. */
const UNPRIVILEGED = {
  runAsNonRoot: true,
  runAsUser: 1000,
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};

/** Some edits, and the grace period that the pod needs after them. */
interface Part {
  readonly cure: Cure;
  readonly grace: number;
}

/** One answer for a workload, which suits the slowest of its balancers. */
function cureShutdown(findings: readonly KeyedFinding[], cluster: Cluster): Cure {
  const stops = stopsOf(findings, cluster);
  if (!stops.length) return NEEDS_A_CHOICE;
  const [{ target, grace, inApp }] = stops;
  const { pod } = target.workload;
  const graceAt = pod.get('spec', 'terminationGracePeriodSeconds');
  if (graceAt.exists && graceAt.number === undefined) return 'terminationGracePeriodSeconds is no number.';
  const parts = findings
    .filter(({ rule }) => rule === SIDECAR_RULE)
    .map(({ at }) => outlast(at, stops, cluster.settings));
  if (findings.some(({ rule }) => DELAY_RULES.includes(rule))) {
    if (stops.some(({ proxy }) => proxy)) return "The drain proxy's timings come from the constructs.";
    parts.push(
      ...(inApp
        ? stops.filter(({ loss }) => loss).map((stop) => drainLonger(stop, stops))
        : sleepLonger(stops, cluster.settings)),
    );
    parts.push({ cure: slowRollout(stops, cluster), grace: 0 });
  }
  if (findings.some(({ rule }) => rule === 'grace-period-too-short')) parts.push(coverHooks(stops, cluster.settings));
  const needed = most(parts.map((part) => part.grace));
  return allOf([...parts.map(({ cure }) => cure), needed > grace ? [{ at: graceAt, value: needed }] : []]);
}

/** The plan's time between the last planned step and SIGKILL. */
function timeToStop({ plan }: Stop): number {
  return plan.grace - (plan.inApp?.deadline ?? plan.preStop);
}

function coverHooks(stops: readonly Stop[], settings: Settings): Part {
  const containers = stops[0].target.workload.pod.get('spec', 'containers').items;
  const ends = stops.map(({ preStop, inApp }) => preStop.seconds + (inApp?.deadline ?? inApp?.delay ?? 0));
  const longest = most([...ends, ...containers.map((each) => preStopOf(each, settings).seconds)]);
  return { cure: [], grace: longest + timeToStop(stops[0]) };
}

/** Each serving container sleeps. One that has outlasted them still does. */
function sleepLonger(stops: readonly Stop[], settings: Settings): Part[] {
  const [{ target, grace }] = stops;
  const { pod } = target.workload;
  // A drain that the balancer already has may be longer than the planned one.
  const sleep = most(stops.map(({ plan, released }) => Math.max(plan.preStop, plan.failsReadiness ? 0 : released)));
  const before = most(stops.map(({ preStop }) => preStop.delay ?? 0));
  const parts = pod.get('spec', 'containers').items.flatMap((container): Part[] => {
    const own = stops.filter((stop) => stop.container.value === container.value);
    const { seconds, delay = 0 } = preStopOf(container, settings);
    if (!own.length && (!delay || delay < before)) return [];
    const wanted = own.length ? sleep : sleep + Math.min(delay - before, LONGEST_REQUEST);
    const cure = delayStop(container, wanted, settings);
    if (typeof cure === 'string' && !own.some(({ loss }) => loss)) return [];
    const hookEnds = seconds + Math.max(0, wanted - delay);
    const planned = hookEnds + timeToStop(stops[0]);
    // A grace period that must grow anyway also keeps the time that the app had to stop.
    return [{ cure, grace: planned > grace ? Math.max(planned, hookEnds + grace - seconds) : planned }];
  });
  const isHeld = stops.some((stop) => stop.plan.failsReadiness && timeToUnreadyOf(stop, pod) === undefined);
  return isHeld ? [...parts, { cure: addBeacon(pod), grace: 0 }] : parts;
}

function addBeacon(pod: Field): Cure {
  if (pod.get('spec', 'hostNetwork').boolean) {
    return 'Failing readiness early takes a port, which hostNetwork may not have free.';
  }
  let port = BEACON_PORT;
  while (findPodPort(pod, port).declared) port++;
  const containers = pod.get('spec', 'containers');
  return [
    { at: containers.get(containers.items.length), value: { ...beacon(port, BUSYBOX), securityContext: UNPRIVILEGED } },
  ];
}

/** A container that the app needs sleeps until the app's last request has ended. */
function outlast(hook: Field, stops: readonly Stop[], settings: Settings): Part {
  const container = hook.manifest.get(...hook.path.slice(0, -2));
  const sleep = most(stops.map(({ servesUntil = 0 }) => servesUntil)) + LONGEST_REQUEST;
  return { cure: delayStop(container, sleep, settings), grace: sleep + timeToStop(stops[0]) - LONGEST_REQUEST };
}

/** An app that drains itself is told its timings in variables. */
function drainLonger({ container, inApp, preStop }: Stop, stops: readonly Stop[]): Part {
  const delay = most([inApp?.delay ?? 0, ...stops.map(({ plan }) => plan.inApp?.delay ?? 0)]);
  const moved = inApp?.deadline === undefined ? 0 : inApp.deadline + delay - (inApp.delay ?? 0);
  const deadline = most([moved, ...stops.map(({ plan }) => plan.inApp?.deadline ?? 0)]);
  const failsReadiness = stops.some(({ plan }) => plan.failsReadiness);
  const edits = [
    ...setVariable(container, DrainEnv.DELAY, delay),
    ...setVariable(container, DrainEnv.DEADLINE, deadline),
    ...(failsReadiness ? setVariable(container, DrainEnv.FAIL_READINESS, true) : []),
  ];
  return { cure: edits, grace: preStop.seconds + deadline + timeToStop(stops[0]) };
}

/** Only a variable that the container has: the app may not read any other. */
function setVariable(container: Field, name: string, value: number | boolean): FieldEdit[] {
  const at = variableOf(container, name)?.get('value');
  return at?.exists ? [{ at, value: String(value) }] : [];
}

/** A mesh's sidecar is in no manifest, so its finding is on the annotation that sets its time. */
function isAnnotation({ at }: KeyedFinding): boolean {
  return at.path.at(-2) === 'annotations';
}

export const keepMesh: Remedy = {
  rules: [SIDECAR_RULE],
  props: 'mesh',
  takes: isAnnotation,
  cure(findings, { cluster }) {
    const [[{ at }], stops] = [findings, stopsOf(findings, cluster)];
    const [{ target, grace }] = stops;
    const home = target.workload.pod.get('metadata', 'annotations', at.path[at.path.length - 1]);
    const ends = stops.map(({ preStop, inApp }) => preStop.seconds + (inApp?.deadline ?? 0));
    const value = withSidecarWait(at, most([...ends, grace - KILL_MARGIN]));
    return value === undefined ? NEEDS_A_CHOICE : [...(home.exists || !at.exists ? [] : [{ at }]), { at: home, value }];
  },
};

export const stopLater: Remedy = {
  rules: [...DELAY_RULES, 'grace-period-too-short', SIDECAR_RULE],
  props: SHUTDOWN_PROPS,
  takes: (finding) => !isAnnotation(finding),
  perObject: true,
  cure: (findings, { cluster }) => cureShutdown(findings, cluster),
};
