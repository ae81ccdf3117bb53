import { serviceType } from '../../model/backend';
import { exclusiveClaimOf } from '../../model/disks';
import type { Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { Severity } from '../../model/rule';
import { ENDPOINT_DELAY, type TrafficPath } from '../../model/traffic-path';
import type { Workload } from '../../model/workload';
import type { ShutdownOnPath } from './each-shutdown';
import { controllerOf, scaleOf } from './replicas';
import { delaysOwnShutdown } from './known-images';

/** Nothing rolls these: an edit leaves their pods as they are. */
const NEVER_ROLLED = ['ReplicaSet', 'ReplicationController'];

/** Whether a workload's only pod is gone before the next one starts, so that each rollout has a gap. */
export function hasNoSuccessor(index: ManifestIndex, workload: Manifest): boolean {
  const controller = controllerOf(index, workload);
  const strategy = controller.get('spec', 'strategy');
  const neverSurges = Number.parseInt(strategy.get('rollingUpdate', 'maxSurge').text ?? '') === 0;
  const stopsFirst = controller.kind === 'StatefulSet' || strategy.get('type').string === 'Recreate' || neverSurges;
  return stopsFirst && scaleOf(index, workload).most <= 1;
}

/**
 * How grave it is that a pod lacks a probe or a delay. It is an info where nothing shows that the owner wants rollouts
 * without a loss: where one pod may do and no balancer is before it, for one that cannot overlap with the next, or a node's agent.
 */
export function severityOfLack(index: ManifestIndex, path: TrafficPath, workload: Workload): Severity | undefined {
  const { manifest } = workload;
  if (NEVER_ROLLED.includes(manifest.kind) || hasNoSuccessor(index, manifest)) return Severity.INFO;
  if (manifest.kind === 'DaemonSet') return path.route.internal ? Severity.INFO : undefined;
  if (scaleOf(index, manifest).least > 1) return undefined;
  const isNodePort = path.entry.kind === 'Service' && serviceType(path.entry) === 'NodePort';
  return path.route.internal || isNodePort || exclusiveClaimOf(index, workload) ? Severity.INFO : undefined;
}

/**
 * As `severityOfLack`, for a delay. A proxy in the cluster lets go within moments, and whoever asks for one replica
 * accepts longer gaps than that, unless the strategy says that none may be unavailable.
 */
export function severityOfNoDelay({
  cluster: { index },
  path,
  target,
  container,
  released,
}: ShutdownOnPath): Severity | undefined {
  const { manifest } = target.workload;
  const spec = controllerOf(index, manifest).get('spec');
  const isLone = spec.get('replicas').number === 1 && scaleOf(index, manifest).most === 1;
  const wantsNoGap = Number.parseInt(spec.get('strategy', 'rollingUpdate', 'maxUnavailable').text ?? '') === 0;
  const isAccepted = ((isLone && !wantsNoGap) || delaysOwnShutdown(container)) && released <= ENDPOINT_DELAY;
  return isAccepted ? Severity.INFO : severityOfLack(index, path, target.workload);
}
