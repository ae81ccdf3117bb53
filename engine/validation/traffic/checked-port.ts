import type { Target } from '../../model/backend';
import { listensOn } from '../../model/listening';
import type { TrafficPath } from '../../model/traffic-path';
import { findPodPort } from '../../model/workload';

/** The port of the pod that the check reaches, if the pod is known to listen there. */
export function checkedPort(path: TrafficPath, target: Target): Target | undefined {
  const port = path.healthCheck.value?.port;
  if (port === 'serving') return target;
  if (typeof port !== 'number' || path.target.value !== 'pod' || !listensOn(target, port)) return undefined;
  return { workload: target.workload, ...findPodPort(target.workload.pod, port) };
}
