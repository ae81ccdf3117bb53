import type { Field } from '../../model/manifest';
import { parseQuantity } from '../../model/quantity';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { runningContainers, type Workload } from '../../model/workload';
import { GKE_DOCS } from './facts';

const LONGEST_GRACE = 600;
const LEAST_CPU_WITH_ANTI_AFFINITY = 0.5;
const GIB_PER_CPU = { least: 1, most: 6.5 };

function computeClassOf(pod: Field): string | undefined {
  return pod.get('spec', 'nodeSelector', 'cloud.google.com/compute-class').string;
}

export function showsAutopilot({ manifest, pod }: Workload): boolean {
  const keys = [manifest.get(), pod].flatMap((each) => each.get('metadata', 'annotations').keys);
  return keys.some((key) => key.startsWith('autopilot.gke.io/')) || /^autopilot(-|$)/.test(computeClassOf(pod) ?? '');
}

/** What a pod requests in all; `NaN` if a container leaves it to Autopilot's default. */
function requested(pod: Field, resource: string): number {
  const amounts = runningContainers(pod).map((each) => each.get('resources', 'requests', resource).text ?? '');
  return amounts.reduce((sum, amount) => sum + Number(parseQuantity(amount)?.nanos ?? NaN) / 1e9, 0);
}

function* problemsOf(pod: Field): Iterable<Problem> {
  const grace = pod.get('spec', 'terminationGracePeriodSeconds');
  if ((grace.number ?? 0) > LONGEST_GRACE) {
    yield {
      at: grace,
      message: `When Autopilot scales down, it kills a pod after ${LONGEST_GRACE} s, so connections that need the rest of this grace period are cut.`,
      fix: `Finish the shutdown within ${LONGEST_GRACE} s, and set that grace period.`,
    };
  }
  // Other compute classes have other limits.
  if (!/^autopilot/.test(computeClassOf(pod) ?? 'autopilot')) return;
  const [cpu, at] = [requested(pod, 'cpu'), pod.get('spec', 'affinity', 'podAntiAffinity')];
  if (at.keys.length && cpu < LEAST_CPU_WITH_ANTI_AFFINITY) {
    yield {
      at,
      message:
        'Autopilot rejects a pod with anti-affinity that requests under 500m of CPU, so the rollout never starts.',
      fix: 'Request 500m, or use topologySpreadConstraints instead.',
    };
  }
  const ratio = requested(pod, 'memory') / 2 ** 30 / cpu;
  if (ratio < GIB_PER_CPU.least || ratio > GIB_PER_CPU.most) {
    yield {
      at: pod.get('spec', 'containers', 0, 'resources', 'requests'),
      message:
        'Autopilot rewrites requests that are outside its ratio of memory to CPU, so a GitOps tool can report the object out of sync for ever.',
      fix: `Request ${GIB_PER_CPU.least} to ${GIB_PER_CPU.most} GiB for each CPU.`,
    };
  }
}

export const autopilotLimits: Rule = {
  id: 'gke-autopilot-limits',
  severity: Severity.WARNING,
  summary: 'A workload asks for what GKE Autopilot cuts short, rewrites or rejects.',
  explanation:
    'Autopilot caps the grace period, keeps memory in proportion to CPU, and has a higher minimum for pods with ' +
    'anti-affinity. A workload is judged only if its compute class or an `autopilot.gke.io` annotation shows Autopilot.',
  source: `${GKE_DOCS}/concepts/autopilot-resource-requests`,
  check({ cluster, report }) {
    for (const { pod } of cluster.index.workloads.filter(showsAutopilot)) [...problemsOf(pod)].forEach(report);
  },
};
