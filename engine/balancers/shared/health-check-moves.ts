import type { Target } from '../../model/backend';
import type { ChangeContext } from '../../model/change';
import { listensOn } from '../../model/listening';
import { servingContainer } from '../../model/pod-shutdown';
import type { Problem } from '../../model/rule';
import { quote } from '../../model/text';
import type { HealthCheck, TrafficPath } from '../../model/traffic-path';
import { runningContainers } from '../../model/workload';

const UNTIL = 'it sends them no traffic, and requests fail until the new pods are ready.';

/** What a balancer's check asked of a backend before the change, and the pods that run now. */
interface Running {
  readonly checks: readonly HealthCheck[];
  readonly targets: readonly Target[];
}

/**
 * A balancer has one health check for old and new pods, and it changes at once. This gives the problem if a path's
 * check moves to a port, or to a URL path, that the running pods show no sign of serving.
 */
export function healthCheckMove(now: TrafficPath, part: 'port' | 'path', context: ChangeContext): Problem | undefined {
  const { value: check, at } = now.healthCheck;
  // A check that the controller derives from the pods follows them.
  if (!check || !at || context.after.index.workloadOf(at.manifest)) return undefined;
  const running = runningBehind(now, context);
  if (!running.targets.length) return undefined;
  const words = part === 'port' ? portMove(check, now, running) : pathMove(check, now, running);
  return words && { at, subject: part, ...words };
}

function runningBehind({ backend, balancer }: TrafficPath, { before, counterpart }: ChangeContext): Running {
  const service = backend.service && counterpart(backend.service);
  const port = backend.servicePort?.get('port').number;
  const paths = (service ? before.pathsThrough(service) : []).filter(
    (old) => old.balancer === balancer && old.backend.servicePort?.get('port').number === port,
  );
  return { checks: paths.flatMap((old) => old.healthCheck.value ?? []), targets: paths[0]?.backend.targets ?? [] };
}

type Words = Pick<Problem, 'message' | 'fix'>;

function portMove({ port }: HealthCheck, now: TrafficPath, { checks, targets }: Running): Words | undefined {
  if (typeof port !== 'number' || now.target.value !== 'pod' || checks.some((old) => old.port === port)) {
    return undefined;
  }
  if (targets.some((target) => listensOn(target, port))) return undefined;
  return {
    message: `The balancer starts to check port ${port}, which the running pods do not declare. If they do not answer there, ${UNTIL}`,
    fix: `First roll out pods that answer on both ports; then move the health check to ${port}.`,
  };
}

function pathMove({ path, protocol }: HealthCheck, now: TrafficPath, { checks, targets }: Running): Words | undefined {
  if (!path || !protocol.startsWith('HTTP') || !checks.length || checks.some((old) => old.path === path)) {
    return undefined;
  }
  if (targets.some((target) => probedPaths(target).includes(path))) return undefined;
  // Pods that keep their program answer as the new ones will.
  const programs = new Set(targets.map(launchOf));
  if (now.backend.targets.every((target) => programs.has(launchOf(target)))) return undefined;
  return {
    message: `The balancer starts to check ${quote(path)} at once, in the same change that brings the pods which serve it. If the running pods do not answer there, ${UNTIL}`,
    fix: `First roll out pods that answer on both paths; then move the health check to ${path}.`,
  };
}

function probedPaths({ workload }: Target): (string | undefined)[] {
  return runningContainers(workload.pod).flatMap((container) =>
    ['readinessProbe', 'livenessProbe', 'startupProbe'].map((probe) => container.get(probe, 'httpGet', 'path').string),
  );
}

/** All that decides what the serving container runs. */
function launchOf(target: Target): string {
  const container = servingContainer(target);
  return JSON.stringify(['image', 'command', 'args', 'env', 'envFrom'].map((key) => container?.get(key).value));
}
