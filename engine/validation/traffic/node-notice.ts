import { spotCheck } from '../../balancers/shared/spot-rule';
import type { Cluster } from '../../model/cluster';
import { memoize } from '../../model/collections';
import type { Field } from '../../model/manifest';
import { AUTOSCALER_WAIT, nodeWishesOf } from '../../model/node-notice';
import { type Rule, Severity } from '../../model/rule';
import { runningContainers } from '../../model/workload';
import { eachShutdown, TERMINATION_DOCS } from './each-shutdown';

const spot: Rule = {
  id: 'spot-cuts-drain',
  severity: Severity.WARNING,
  summary: 'Pods run on Spot nodes, whose notice is shorter than their drain.',
  explanation:
    'EC2 gives 120 s and Azure 30 s, whatever the grace period. A node selector, an affinity, a toleration or a ' +
    "Karpenter pool shows where pods run. Google's nodes are left to `gke-spot-cuts-drain`.",
  source: TERMINATION_DOCS,
  check: spotCheck(({ registry, platform }) =>
    registry.vendors
      .flatMap((vendor) => vendor.nodes?.spot ?? [])
      .filter((nodes) => (nodes.platform ?? platform) === platform)
      .sort((a, b) => Number(!a.platform) - Number(!b.platform)),
  ),
};

const WAIT_FLAG = '--max-graceful-termination-sec';

/** How long the cluster autoscaler waits: as its own flag says, if it is in the input. */
const autoscalerWait = memoize(({ index }: Cluster): number => {
  const flags = index.workloads
    .flatMap(({ pod }) => runningContainers(pod))
    .filter((container) => container.get('image').string?.includes('cluster-autoscaler'))
    .map((container) => [...container.get('command').strings, ...container.get('args').strings].join(' '));
  return Number(new RegExp(`${WAIT_FLAG}[= ](\\d+)`).exec(flags.join(' '))?.[1] ?? AUTOSCALER_WAIT);
});

/** Karpenter waits for the whole grace period. */
function escapesAutoscaler(pod: Field): boolean {
  const annotations = pod.get('metadata', 'annotations');
  const keys = [...annotations.keys, ...nodeWishesOf(pod).map(({ key }) => key)];
  return (
    annotations.get('cluster-autoscaler.kubernetes.io/safe-to-evict').text === 'false' ||
    keys.some((key) => key.startsWith('karpenter.'))
  );
}

const autoscaler: Rule = {
  id: 'drain-outlasts-autoscaler',
  severity: Severity.WARNING,
  summary: 'The grace period is longer than the cluster autoscaler waits.',
  explanation:
    `When it removes a node, the cluster autoscaler gives each pod ${AUTOSCALER_WAIT} s at most. Rollouts are not ` +
    'affected. Where `longestRequest` asks for so long a drain, the constructs mark it as a trade-off.',
  source: 'https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/FAQ.md',
  check: eachShutdown(({ grace, path, target: { workload }, cluster }) => {
    if (path.route.internal) return undefined;
    if (grace <= AUTOSCALER_WAIT || grace <= autoscalerWait(cluster) || escapesAutoscaler(workload.pod)) {
      return undefined;
    }
    if (cluster.registry.vendors.some(({ nodes }) => nodes?.limitsGrace?.(workload))) return undefined;
    return {
      at: workload.pod.get('spec', 'terminationGracePeriodSeconds'),
      message: `The grace period is ${grace} s, but the cluster autoscaler kills a pod after ${autoscalerWait(cluster)} s when it removes its node. Connections that need the rest are cut.`,
      fix: `Annotate the pod with cluster-autoscaler.kubernetes.io/safe-to-evict: "false", or raise the autoscaler's ${WAIT_FLAG} to ${grace}.`,
    };
  }),
};

export const NODE_NOTICE_RULES = [spot, autoscaler];
