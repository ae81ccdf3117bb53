import type { Cluster } from '../model/cluster';
import { type FieldEdit, setBelow } from '../model/cure';
import { paceOf } from '../model/pod-stop';
import { controllerOf } from '../validation/traffic/replicas';
import type { Remedy } from './remedy';
import { most, type Stop } from './stops';

/** A balancer that is slow to drop a pod is as slow to take up a new one. */
export function slowRollout(stops: readonly Stop[], { index }: Cluster): FieldEdit[] {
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
