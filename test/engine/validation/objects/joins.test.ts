import { deployment, gateway, httpRoute, ingress, service } from '../../../support/objects';
import {
  annotated,
  argoApplication,
  edit,
  fires,
  live,
  object,
  quiet,
  withContainer,
  withPod,
  withSpec,
} from './cases';

const autoscaler = (spec: object = {}, target = 'web', kind = 'Deployment') =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', {
    scaleTargetRef: { apiVersion: 'apps/v1', kind, name: target },
    minReplicas: 3,
    maxReplicas: 9,
    ...spec,
  });
const scaled = withSpec({ replicas: undefined });

describe('budgets', () => {
  const budget = (spec: object, name = 'web') =>
    object('policy/v1', 'PodDisruptionBudget', { selector: { matchLabels: { app: 'web' } }, ...spec }, name);
  const blocks = 'warning budget-blocks-drain';
  fires([
    ['both limits', [budget({ minAvailable: 1, maxUnavailable: 1 })], 'error invalid-budget', 'exclude'],
    ['over 100%', [deployment(), budget({ minAvailable: '150%' })], 'error invalid-budget', '150%'],
    ['no pod unavailable', [budget({ maxUnavailable: 0 })], blocks, 'no eviction'],
    ['a lone replica', [scaled, budget({ minAvailable: 1 })], blocks, 'at least 2 replicas'],
    ['a percentage that rounds up to all', [deployment(), budget({ minAvailable: '60%' })], blocks, 'at 2 pods'],
    ["the autoscaler's minimum", [scaled, autoscaler(), budget({ minAvailable: 3 })], blocks, 'at 3 pods'],
    [
      'two budgets on one pod',
      [deployment(), budget({ maxUnavailable: 1 }), budget({ maxUnavailable: 1, selector: {} }, 'all')],
      blocks,
      'two budgets',
    ],
  ]);
  quiet([
    ['half of two pods', [deployment(), budget({ minAvailable: '50%' })]],
    ['a small percentage unavailable', [deployment(), budget({ maxUnavailable: '10%' })]],
    ['an autoscaler with a pod to spare', [scaled, autoscaler(), budget({ minAvailable: 2 })]],
    ['a budget whose pods are elsewhere', [budget({ minAvailable: 5 })]],
  ]);
});

describe('autoscalers', () => {
  const bare = edit(withContainer({ resources: undefined }), { 'spec.replicas': undefined });
  const metric = (target: object) => ({ metrics: [{ type: 'Resource', resource: { name: 'memory', target } }] });
  const ignoring = (syncOptions: string[]) =>
    argoApplication({
      ignoreDifferences: [{ kind: 'Deployment', jsonPointers: ['/spec/replicas'] }],
      syncPolicy: { syncOptions },
    });
  const keda = object('keda.sh/v1alpha1', 'ScaledObject', { scaleTargetRef: { name: 'web' } });
  fires([
    ['replicas', [deployment(), autoscaler()], 'warning autoscaler-with-replicas', 'Remove spec.replicas'],
    ['replicas under KEDA', [deployment(), keda], 'warning autoscaler-with-replicas', 'ScaledObject/web'],
    [
      'replicas hidden only from the diff',
      [deployment(), autoscaler(), ignoring([])],
      'warning autoscaler-with-replicas',
      'sync',
    ],
    ['the default metric with no request', [bare, autoscaler()], 'warning autoscaler-without-requests', 'requests.cpu'],
    [
      'utilization with no request',
      [bare, autoscaler(metric({ type: 'Utilization', averageUtilization: 70 }))],
      'warning autoscaler-without-requests',
      'requests.memory',
    ],
    ['crossed bounds', [autoscaler({ maxReplicas: 2 })], 'error invalid-autoscaler', 'minReplicas (3)'],
    ['a near-missed name', [scaled, autoscaler({}, 'web-app')], 'warning invalid-autoscaler', 'name: web'],
    [
      'the wrong kind',
      [scaled, autoscaler({}, 'web', 'StatefulSet')],
      'warning invalid-autoscaler',
      'kind: Deployment',
    ],
  ]);
  quiet([
    ['no replicas', [scaled, autoscaler()]],
    ['replicas in a live export', [live(deployment()), autoscaler()]],
    ['replicas that Argo CD leaves alone', [deployment(), autoscaler(), ignoring(['RespectIgnoreDifferences=true'])]],
    ['an absolute target with no request', [bare, autoscaler(metric({ type: 'AverageValue', averageValue: '1Gi' }))]],
    [
      'a limit in place of a request',
      [edit(bare, { 'spec.template.spec.containers.0.resources.limits.cpu': '1' }), autoscaler()],
    ],
    ['a target outside the input', [deployment(), autoscaler({}, 'billing')]],
  ]);
});

describe('pod-security', () => {
  const inNamespace = (level: string, workload: object) => [
    edit(object('v1', 'Namespace', undefined, 'shop'), {
      'metadata.labels': { 'pod-security.kubernetes.io/enforce': level },
    }),
    edit(workload, { 'metadata.namespace': 'shop' }),
  ];
  const hardened = (edits: object = {}) =>
    withPod({
      securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
      'containers.0.securityContext': {
        allowPrivilegeEscalation: false,
        capabilities: { drop: ['ALL'], add: ['NET_BIND_SERVICE'] },
      },
      ...edits,
    });
  const error = 'error pod-security';
  fires([
    [
      'an ordinary pod under restricted',
      inNamespace('restricted', deployment()),
      error,
      'set containers[0].securityContext.capabilities.drop: [ALL]',
    ],
    ['root', inNamespace('restricted', hardened({ 'securityContext.runAsUser': 0 })), error, 'runAsUser'],
    [
      'an NFS volume',
      inNamespace('restricted', hardened({ volumes: [{ name: 'a', nfs: { server: 's', path: '/' } }] })),
      error,
      'remove volumes[0].nfs',
    ],
    [
      'a host port under baseline',
      inNamespace('baseline', withContainer({ 'ports.0.hostPort': 80 })),
      error,
      'hostPort',
    ],
  ]);
  quiet([
    ['a hardened pod', inNamespace('restricted', hardened())],
    ['an ordinary pod under baseline', inNamespace('baseline', deployment())],
    ['any pod when its Namespace is not in the input', [withPod({ hostNetwork: true })]],
  ]);
});

describe('gitops-drift', () => {
  const respelled = withContainer({ 'resources.requests': { cpu: 0.5, memory: '3072Mi' } });
  const rollout = { ...respelled, apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout' };
  const exported = {
    ...service({ 'cloud.google.com/neg-status': '{}' }, { clusterIP: '10.0.0.1' }),
    status: { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } },
  };
  const terse = httpRoute({ backendRefs: [{ name: 'web', port: 80 }] });
  fires([
    ['an empty clusterIP anywhere', [service({}, { clusterIP: '' })], 'warning gitops-drift', 'Remove spec.clusterIP'],
    ["a Rollout's quantities as info", [rollout], 'info gitops-drift', '500m for 0.5 and 3Gi for 3072Mi'],
    ["a Rollout's quantities under Argo CD", [rollout, argoApplication()], 'warning gitops-drift', '3Gi'],
    [
      "a route's omitted defaults under Flux, as info",
      [edit(terse, { 'metadata.labels': { 'kustomize.toolkit.fluxcd.io/name': 'a' } })],
      'info gitops-drift',
      'weight: 1',
    ],
    [
      "a route's omitted defaults as info, where only an annotation shows Argo CD",
      [edit(terse, { 'metadata.annotations': { 'argocd.argoproj.io/sync-wave': '1' } })],
      'info gitops-drift',
      'weight: 1',
    ],
    [
      'what the cluster wrote, once',
      [exported],
      'warning gitops-drift',
      'status and metadata.annotations["cloud.google.com/neg-status"]',
    ],
    [
      "a route's omitted defaults, once",
      [terse, argoApplication()],
      'warning gitops-drift',
      'backendRefs[0].weight: 1',
    ],
  ]);
  quiet([
    ['the quantities of a built-in kind', [respelled, argoApplication()]],
    ['a live export', [live(exported), live(terse), argoApplication()]],
    [
      "a generator's empty fields",
      [edit(service(), { 'metadata.creationTimestamp': null, status: { loadBalancer: {} } }), argoApplication()],
    ],
    ['defaults that are written out', [gateway('any'), httpRoute(), argoApplication()]],
  ]);
});

describe('forced-replacement', () => {
  const argo = (options: string) => ({ 'argocd.argoproj.io/sync-options': options });
  const flux = { 'kustomize.toolkit.fluxcd.io/force': 'enabled' };
  const warning = 'warning forced-replacement';
  fires([
    ['Argo CD on a Service', [service(argo('Force=true, Replace=true'))], warning, 'address'],
    [
      'Argo CD on an application',
      [argoApplication({ syncPolicy: { syncOptions: ['Replace=true', 'Force=true'] } })],
      warning,
      'every object',
    ],
    ['Flux by label', [edit(deployment(), { 'metadata.labels': flux })], warning, 'pods stop'],
    [
      'Flux on a Kustomization',
      [object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', { force: true })],
      warning,
      'spec.force',
    ],
  ]);
  quiet([
    ['a plain replace', [ingress(argo('Replace=true'))]],
    ['force on what carries no traffic', [annotated(object('v1', 'ConfigMap'), flux)]],
  ]);
});
