import type { Cluster } from '../model/cluster';
import { allOf, type Cure, type FieldEdit, setBelow } from '../model/cure';
import { DrainEnv } from '../model/declared';
import type { KeyedFinding } from '../model/finding';
import type { Field } from '../model/manifest';
import { variableOf } from '../model/pod-shutdown';
import { beacon, BEACON_PORT, BUSYBOX, paceOf } from '../model/pod-stop';
import { preStopOf } from '../model/pre-stop';
import type { Settings } from '../model/settings';
import { findPodPort } from '../model/workload';
import { controllerOf } from '../validation/traffic/replicas';
import { delayStop } from './hooks';
import { NEEDS_A_CHOICE, onEachPath, type Remedy } from './remedy';
import { LONGEST_REQUEST, type Stop, stopsOf, stopsOn, timeToUnreadyOf } from './stops';

const props = 'drain and longestRequest';
const DELAY_RULES = [
  'no-shutdown-delay',
  'shutdown-delay-too-short',
  'sticky-clients-not-drained',
  'prestop-cannot-run',
];
const SIDECAR_RULE = 'sidecar-stops-first';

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

const most = (values: readonly number[]): number => Math.ceil(values.reduce((a, b) => Math.max(a, b), 0));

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

/** A balancer that is slow to drop a pod is as slow to take up a new one. */
function slowRollout(stops: readonly Stop[], { index }: Cluster): FieldEdit[] {
  const controller = controllerOf(index, stops[0].target.workload.manifest);
  const spec = controller.get('spec');
  const wait = most(stops.map(({ plan }) => plan.minReady));
  if (
    wait <= (spec.get('minReadySeconds').number ?? 0) ||
    !/^(Deployment|StatefulSet|DaemonSet|Rollout)$/.test(controller.kind)
  ) {
    return [];
  }
  return setBelow(spec, { ...paceOf(wait, spec.get('progressDeadlineSeconds').number) });
}

export const stopLater: Remedy = {
  rules: [...DELAY_RULES, 'grace-period-too-short', SIDECAR_RULE],
  props,
  perObject: true,
  cure: (findings, { cluster }) => cureShutdown(findings, cluster),
};

/** The balancer's drain outlasts all that any of its pods does. */
function drainFor({ plan, preStop, inApp }: Stop): number {
  return Math.max(
    plan.balancerDrain,
    inApp ? preStop.seconds + (inApp.deadline ?? (inApp.delay ?? 0) + (inApp.sockets ?? 0)) : 0,
  );
}

export const drainBalancer: Remedy = {
  rules: ['balancer-drain-off', 'drain-resets-connections'],
  props,
  cure([{ at, paths }], context) {
    const { cluster } = context;
    if (at.get('name').string === DrainEnv.FAIL_READINESS) return [{ at: at.get('value'), value: 'false' }];
    return onEachPath(paths, context, (own, path) => {
      const seconds = most([path.release.drain ?? 0, ...stopsOn(path, cluster).map(drainFor)]);
      return seconds ? own.drain?.(path, cluster, seconds) : 'The pods are not in the input.';
    });
  },
};

export const surgeFirst: Remedy = {
  rules: ['rollout-stops-all-pods'],
  props: 'maxSurge',
  cure([{ at, paths = [] }]) {
    if (at.path.at(-1) === 'type') {
      return 'Recreate may be meant, for an app of which two versions must not run at once.';
    }
    const spec = paths[0].backend.targets[0].workload.pod.get('spec');
    const ports = spec.get('containers').items.flatMap((container) => container.get('ports').items);
    const needsOwnNode =
      spec.get('hostNetwork').boolean ||
      ports.some((port) => port.get('hostPort').exists) ||
      spec.get('affinity', 'podAntiAffinity', 'requiredDuringSchedulingIgnoredDuringExecution').exists;
    if (needsOwnNode) return 'One more pod needs a node of its own, which the cluster may not have.';
    const knobs = at.manifest.get(...at.path.slice(0, -1));
    const surge = knobs.get('maxSurge').text ?? (at.manifest.kind === 'DaemonSet' ? '0' : '25%');
    return setBelow(knobs, { maxUnavailable: 0, ...(Number.parseFloat(surge) === 0 && { maxSurge: 1 }) });
  },
};
