import type { Target } from './backend';
import { networkHandlerOf } from './pod-shutdown';
import { findPodPort, probedPort, runningContainers } from './workload';

/** Whether a pod shows that it listens on a port: traffic goes there, or the port is declared or probed. */
export function listensOn({ workload: { pod }, number }: Target, port: number): boolean {
  const isProbed = runningContainers(pod).some((container) =>
    ['readinessProbe', 'livenessProbe'].some(
      (probe) => probedPort(container, networkHandlerOf(container.get(probe))) === port,
    ),
  );
  return port === number || isProbed || findPodPort(pod, port).declared !== undefined;
}
