import type { Cluster } from '../../model/cluster';
import { type SpotChoice, spotChoiceOf, type SpotNodes } from '../../model/node-notice';
import { podShutdown } from '../../model/pod-shutdown';
import type { Problem, Rule } from '../../model/rule';
import type { Workload } from '../../model/workload';

/** A check that holds the shutdown of each pod behind a balancer to the notice that its Spot nodes give. */
export function spotCheck(kindsIn: (cluster: Cluster) => readonly SpotNodes[]): Rule['check'] {
  return ({ cluster, report }) => {
    const kinds = kindsIn(cluster);
    for (const workload of cluster.index.workloads) {
      const choice = spotChoiceOf(workload.pod, kinds, cluster.index);
      const problem = choice && cutShort(workload, choice, cluster);
      if (problem) report(problem);
    }
  };
}

function cutShort(workload: Workload, { at, nodes, isCertain }: SpotChoice, cluster: Cluster): Problem | undefined {
  const shutdowns = cluster.pathsThrough(workload.manifest).flatMap((path) => {
    const target = path.backend.targets.find((each) => each.workload === workload);
    return (target && podShutdown(path, target, cluster.settings)) ?? [];
  });
  const released = Math.max(0, ...shutdowns.map((each) => each.released));
  const planned = Math.max(0, ...shutdowns.map(({ preStop, inApp }) => preStop.seconds + (inApp?.delay ?? 0)));
  if (released < nodes.seconds && planned <= nodes.seconds) return undefined;
  const killed = `These pods ${isCertain ? 'run' : 'may run'} on ${nodes.name}, where a pod is killed about ${nodes.seconds} s after its node is called back, whatever its grace period`;
  const isSlowBalancer = released >= nodes.seconds;
  return {
    at,
    extent: Math.max(released, planned) - nodes.seconds,
    message: isSlowBalancer
      ? `${killed}. The balancer needs about ${released} s to let go of it, so requests fail each time.`
      : `${killed}. Its drain takes ${planned} s, so the app never shuts down, and what is still open is cut.`,
    fix: `Keep these pods on ordinary nodes${isSlowBalancer ? '' : `, or end the drain within ${nodes.seconds} s`}. If clients retry, suppress this rule.`,
  };
}
