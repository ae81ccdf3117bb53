import { deployment } from '../../../../support/objects';
import { casesFor, type Scene } from '../scenes';

const TYPE = 'karpenter.sh/capacity-type';
const AZURE = 'kubernetes.azure.com/scalesetpriority';
const select = (s: Scene, nodeSelector: object) => (s.pod.nodeSelector = nodeSelector);
const term = (...values: string[]) => ({ matchExpressions: [{ key: TYPE, operator: 'In', values }] });
const insist = (s: Scene, ...values: string[]) =>
  (s.pod.affinity = {
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term(...values)] } },
  });
const prefer = (s: Scene) =>
  (s.pod.affinity = {
    nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: term('spot') }] },
  });
const sleep = (s: Scene, seconds: number) => (s.app.lifecycle = { preStop: { sleep: { seconds } } });
const pool = (s: Scene, ...values: string[]) => {
  const template = { metadata: { labels: { team: 'shop' } }, spec: { requirements: term(...values).matchExpressions } };
  s.addKind('karpenter.sh/v1', 'NodePool', { template });
};
const grace = (s: Scene) => (s.pod.terminationGracePeriodSeconds = 900);
const annotatePod = (s: Scene, annotations: object) => s.annotate(s.workload.spec.template, annotations);

function autoscaler(s: Scene, seconds: number) {
  const [container] = s.add(deployment('autoscaler')).spec.template.spec.containers;
  container.image = 'registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.0';
  container.args = [`--max-graceful-termination-sec=${seconds}`];
}

export const NODE_CASES = [
  ...casesFor(
    'spot-cuts-drain',
    [
      'by a selector',
      'nlb',
      (s) => select(s, { [TYPE]: 'spot' }),
      /^warning Deployment: These pods run on EC2.* 120 s/,
    ],
    ['by a node group', 'nlb', (s) => select(s, { 'eks.amazonaws.com/capacityType': 'SPOT' }), /pods run on EC2/],
    ['by an affinity', 'nlb', (s) => insist(s, 'spot'), /pods run on EC2/],
    ['among other nodes', 'nlb', (s) => insist(s, 'spot', 'on-demand'), /may run/],
    ['by preference', 'nlb', prefer, /may run/],
    ["by a pool's name", 'nlb', (s) => [pool(s, 'spot'), select(s, { 'karpenter.sh/nodepool': 'web' })], /pods run on/],
    ["by a pool's label", 'nlb', (s) => [pool(s, 'spot'), select(s, { team: 'shop' })], /pods run on/],
    [
      'by a toleration, with a quick balancer and a long sleep',
      'nginx',
      (s) => (s.pod.tolerations = [{ key: AZURE, operator: 'Exists' }]),
      /may run on Azure.* 30 s.*never shuts down/,
    ],
    ['Karpenter on Azure', 'nginx', (s) => [(s.settings.platform = 'azure'), prefer(s)], /Azure.* 30 s/],
    ['a drain that fits', 'nginx', (s) => [sleep(s, 10), select(s, { [AZURE]: 'spot' })]],
    ['ordinary nodes', 'nlb', (s) => select(s, { [TYPE]: 'on-demand' })],
    ['a preference that a selector overrules', 'nlb', (s) => [prefer(s), select(s, { [TYPE]: 'on-demand' })]],
    ['an ordinary pool', 'nlb', (s) => [pool(s, 'on-demand'), select(s, { team: 'shop' })]],
    ['a toleration of everything', 'nlb', (s) => (s.pod.tolerations = [{ operator: 'Exists' }])],
    ['no balancer', 'none', (s) => select(s, { [AZURE]: 'spot' })],
  ),
  ...casesFor(
    'drain-outlasts-autoscaler',
    ['by default', 'nginx', grace, /^warning Deployment: .*900 s.* after 600 s/],
    ['by its flag', 'nginx', (s) => [grace(s), autoscaler(s, 700)], /after 700 s/],
    [
      'as a trade-off',
      'nginx',
      (s) => [grace(s), s.annotate(s.workload, { 'evenkeel.dev/trade-offs': 'drain-outlasts-autoscaler' })],
      /^info/,
    ],
    ['an autoscaler that waits', 'nginx', (s) => [grace(s), autoscaler(s, 900)]],
    ['at the limit', 'nginx', (s) => (s.pod.terminationGracePeriodSeconds = 600)],
    ['under Karpenter', 'nginx', (s) => [grace(s), select(s, { [TYPE]: 'on-demand' })]],
    [
      'a pod that is never evicted',
      'nginx',
      (s) => [grace(s), annotatePod(s, { 'cluster-autoscaler.kubernetes.io/safe-to-evict': 'false' })],
    ],
  ),
];
