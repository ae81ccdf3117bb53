import { deployment } from '../../../../support/objects';
import { ALB, AWS, casesFor, type Scene, TRAEFIK } from '../scenes';

const noHook = (s: Scene) => delete s.app.lifecycle;
const sleep = (s: Scene, seconds: number) => (s.app.lifecycle = { preStop: { sleep: { seconds } } });
const sticky = (s: Scene) => s.annotate(s.service, { 'service.sticky.cookie': 'true' }, TRAEFIK);
const quick = { periodSeconds: 1, failureThreshold: 2 };
const beacon = (s: Scene) =>
  s.pod.containers.push({ name: 'beacon', image: 'busybox', readinessProbe: { tcpSocket: { port: 19099 }, ...quick } });
const httpCheck = (s: Scene) => s.annotate(s.service, { 'healthcheck-protocol': 'HTTP' }, AWS);
const become = (s: Scene, kind: string, apiVersion = 'apps/v1') => {
  Object.assign(s.workload, { kind, apiVersion });
  delete s.workload.spec.strategy;
};
const versioned = (s: Scene, version: string) => [
  (s.service.spec.selector.version = version),
  (s.workload.spec.template.metadata.labels.version = version),
];

/** Puts a proxy before the app, and returns it. */
function proxy(s: Scene, list = 'containers') {
  const container: any = {
    name: 'auth',
    image: 'quay.io/oauth2-proxy/oauth2-proxy:v7',
    ports: [{ name: 'auth', containerPort: 4180 }],
  };
  (s.pod[list] ??= []).push(container);
  s.port.targetPort = 'auth';
  return container;
}

const sidecar = (native: string) => (s: Scene) =>
  (s.workload.spec.template.metadata.annotations = {
    'sidecar.istio.io/inject': 'true',
    'sidecar.istio.io/nativeSidecar': native,
  });

export const DRAIN_CASES = [
  ...casesFor(
    'sidecar-stops-first',
    ['a classic one', 'nginx', sidecar('false'), /^warning Deployment: .*after 5 s.*terminationDrainDuration/],
    ['a native one', 'nginx', sidecar('true')],
  ),
  ...casesFor(
    'no-readiness-probe',
    ['behind a balancer', 'nginx', (s) => delete s.app.readinessProbe, /^warning Deployment: .*port: 8080/],
    [
      'in a DaemonSet',
      'service',
      (s) => [become(s, 'DaemonSet'), delete s.workload.spec.replicas, delete s.app.readinessProbe],
      /^warning DaemonSet/,
    ],
    ['a TCP port with no balancer', 'none', (s) => [delete s.app.readinessProbe, (s.port.appProtocol = 'tcp')]],
    ['a proxy before an app that has one', 'nginx', (s) => (proxy(s).lifecycle = s.app.lifecycle)],
  ),
  ...casesFor(
    'no-shutdown-delay',
    [
      'one pod that is recreated for its disk',
      'nginx',
      (s) => [
        noHook(s),
        Object.assign(s.workload.spec, { replicas: 1, strategy: { type: 'Recreate' } }),
        (s.pod.volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }]),
      ],
    ],
    ['no hook', 'nginx', noHook, /^warning Deployment: .*\{sleep: \{seconds: 10\}\}/],
    ['on an old cluster', 'nginx', (s) => [noHook(s), (s.settings.kubernetes = 29)], /command: \[sleep, "10"\]/],
    [
      'a hook that stops the server first',
      'nginx',
      (s) => s.preStop('sh', '-c', 'nginx -s quit; sleep 20'),
      /^warning/,
    ],
    ['in a Rollout', 'nginx', (s) => [become(s, 'Rollout', 'argoproj.io/v1alpha1'), noHook(s)], /^warning Rollout/],
    ['in a StatefulSet', 'nginx', (s) => [become(s, 'StatefulSet'), noHook(s)], /^warning StatefulSet/],
    ['on the proxy that serves', 'nginx', proxy, /^warning .*container "auth"/],
    ['a native sidecar that serves', 'nginx', (s) => (proxy(s, 'initContainers').restartPolicy = 'Always')],
    ['a hook of unknown length', 'gke', (s) => s.preStop('/wait-shutdown')],
    ['an app that says it drains', 'gke', (s) => s.drainInApp()],
    ['a TCP port with no balancer', 'none', (s) => [noHook(s), (s.port.appProtocol = 'tcp')]],
  ),
  ...casesFor(
    'shutdown-delay-too-short',
    ["under GKE's latency and drain", 'gke', (s) => sleep(s, 90), /^warning .*after 90 s.*about 120 s.*seconds: 120/],
    ['a sleep before a stop', 'alb', (s) => s.preStop('/bin/bash', '-ec', 'sleep 5 && kill -TERM 1'), /after 5 s/],
    ['in the app', 'alb', (s) => s.drainInApp({ DELAY: 5 }), /Set EVENKEEL_DRAIN_DELAY_SECONDS to "30"/],
    ['two minutes', 'gke', (s) => s.preStop('sh', '-c', 'echo stopping; /bin/sleep 2m')],
  ),
  ...casesFor(
    'sticky-clients-not-drained',
    ['a sleep alone', 'traefik', sticky, /^warning Deployment: .*only once the app has stopped/],
    ['a slow probe', 'traefik', (s) => [sticky(s), s.drainInApp({ DELAY: 10 })], /only after 30 s.* to "35"/],
    [
      'an app that stays ready',
      'traefik',
      (s) => [sticky(s), s.drainInApp({ DELAY: 60, FAIL_READINESS: false })],
      /FAIL_READINESS to "true"/,
    ],
    ['a container that stops first', 'traefik', (s) => [sticky(s), sleep(s, 10), beacon(s)]],
    [
      'a file that fails the probe',
      'traefik',
      (s) => [
        sticky(s),
        s.preStop('sh', '-c', 'touch /tmp/stop; sleep 10'),
        (s.app.readinessProbe = { exec: { command: ['test', '!', '-e', '/tmp/stop'] }, ...quick }),
      ],
    ],
    [
      'a quick probe',
      'traefik',
      (s) => [sticky(s), s.drainInApp({ DELAY: 10 }), Object.assign(s.app.readinessProbe, quick)],
    ],
  ),
  ...casesFor(
    'prestop-cannot-run',
    [
      'no sleep in the image',
      'nginx',
      (s) => [s.preStop('sleep', '20'), (s.app.image = 'gcr.io/distroless/nodejs20')],
      /^warning .*has no sleep/,
    ],
    ['one word', 'nginx', (s) => s.preStop('sleep 20'), /name of a program/],
    ['a split script', 'nginx', (s) => s.preStop('sh', '-c', 'sleep', '20'), /no duration/],
    ['tcpSocket', 'nginx', (s) => (s.app.lifecycle.preStop = { tcpSocket: { port: 8080 } }), /tcpSocket/],
    ['the sleep action on 1.29', 'nginx', (s) => (s.settings.kubernetes = 29), /1\.29 drops/],
    ['the sleep action with no shell', 'nginx', (s) => (s.app.image = 'gcr.io/distroless/nodejs20')],
  ),
  ...casesFor(
    'grace-period-too-short',
    ['equal to the sleep', 'nginx', (s) => (s.pod.terminationGracePeriodSeconds = 150), /^warning .*let go.*to 180\./],
    ['under the sleep action', 'gke', (s) => delete s.pod.terminationGracePeriodSeconds, /^error .*30 s, the default/],
    ['under a script', 'gke', (s) => [s.preStop('sh', '-c', '/deregister && sleep 300')], /^warning .*300 s/],
    [
      'over before the balancer lets go',
      'gke',
      (s) => [s.preStop('sleep', '300'), (s.pod.terminationGracePeriodSeconds = 30)],
      /^error .*requests are cut/,
    ],
    ['zero', 'nginx', (s) => [noHook(s), (s.pod.terminationGracePeriodSeconds = 0)], /^error .*is 0 s/],
    ["under the app's deadline", 'nginx', (s) => s.drainInApp({ DELAY: 10, DEADLINE: 300 }), /^warning .*300 s/],
    ['above the sleep', 'nginx', (s) => (s.pod.terminationGracePeriodSeconds = 160)],
  ),
  ...casesFor(
    'balancer-drain-off',
    ['by default on GKE', 'gke', (s) => delete s.front.connectionDraining, /^warning Ingress: .*drainingTimeoutSec/],
    [
      'set to 0 on an ALB',
      'alb',
      (s) => s.annotate(s.entry, { 'target-group-attributes': 'deregistration_delay.timeout_seconds=0' }, ALB),
      /deregistration_delay/,
    ],
    ['30 s', 'gke', (s) => (s.front.connectionDraining.drainingTimeoutSec = 30)],
  ),
  ...casesFor(
    'sigterm-not-delivered',
    [
      'npm before an app that drains',
      'nginx',
      (s) => [s.drainInApp(), (s.app.command = ['npm', 'start'])],
      /^warning .*is npm/,
    ],
    [
      'a shell behind layer 4',
      'service',
      (s) => Object.assign(s.app, { command: ['sh', '-c'], args: ['./migrate && node .'] }),
      /^warning .*a shell/,
    ],
    ['after a sleep', 'nginx', (s) => (s.app.command = ['yarn', 'start']), /^warning/],
    ['npm in the arguments', 'service', (s) => (s.app.args = ['npm', 'start']), /^warning/],
    ['with exec', 'service', (s) => (s.app.command = ['sh', '-c', './migrate && exec node .'])],
  ),
  ...casesFor(
    'drain-resets-connections',
    [
      "failing an NLB's check",
      'nlb',
      (s) => [httpCheck(s), s.drainInApp({ FAIL_READINESS: true })],
      /^warning .*to "false"/,
    ],
    ["sockets after GKE's drain", 'gke', (s) => s.drainInApp({ DELAY: 60, SOCKETS: 10 }), /until 70 s.*drain of 60 s/],
    ['staying healthy', 'nlb', (s) => [httpCheck(s), s.drainInApp({ FAIL_READINESS: false })]],
  ),
  ...casesFor(
    'keep-alive-not-drained',
    ['at layer 4', 'service', () => undefined, /^info .*evenkeel-drain.*Drain\.inApp\(\)/],
    ['an app that drains', 'service', (s) => s.drainInApp()],
  ),
  ...casesFor(
    'sidecar-stops-first',
    [
      'a database proxy',
      'nginx',
      (s) => s.pod.containers.push({ name: 'db', image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2' }),
      /^warning .*"db".*initContainers/,
    ],
    [
      'the app behind a proxy',
      'nginx',
      (s) => [(proxy(s).lifecycle = s.app.lifecycle), noHook(s)],
      /container "web" is stopped at once/,
    ],
    [
      'an exporter',
      'nginx',
      (s) => s.pod.containers.push({ name: 'stats', image: 'nginx/nginx-prometheus-exporter:1' }),
    ],
    ['a beacon beside nginx', 'traefik', (s) => [sticky(s), beacon(s), (s.app.image = 'nginx:1')]],
  ),
  ...casesFor(
    'rollout-stops-all-pods',
    ['Recreate', 'nginx', (s) => (s.workload.spec.strategy = { type: 'Recreate' }), /^warning .*Recreate/],
    [
      'Recreate with a claim that is not in the input',
      'nginx',
      (s) => {
        s.workload.spec.strategy = { type: 'Recreate' };
        s.pod.volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
      },
      /^info .*Nothing, unless the claim data/,
    ],
    ['100%', 'nginx', (s) => (s.workload.spec.strategy.rollingUpdate.maxUnavailable = '100%'), /all of 2 replicas/],
    [
      'no surge for one pod',
      'nginx',
      (s) => Object.assign(s.workload.spec, { replicas: 1, strategy: { rollingUpdate: { maxSurge: 0 } } }),
      /1 replica /,
    ],
    ['the defaults for one pod', 'nginx', (s) => Object.assign(s.workload.spec, { replicas: 1, strategy: undefined })],
    [
      "a Rollout's template",
      'nginx',
      (s) => [
        Object.assign(s.workload.spec, { replicas: 0, strategy: { type: 'Recreate' } }),
        s.addKind('argoproj.io/v1alpha1', 'Rollout', { replicas: 3, workloadRef: { kind: 'Deployment', name: 'web' } }),
      ],
    ],
  ),
  ...casesFor(
    'not-ready-pods-published',
    ['on a route', 'nginx', (s) => (s.service.spec.publishNotReadyAddresses = true), /^warning Service/],
    ['for peers', 'none', (s) => (s.service.spec.publishNotReadyAddresses = true)],
  ),
  ...casesFor(
    'selector-has-version',
    ['a release number', 'nginx', (s) => versioned(s, '1.4.2'), /^warning Service: .*Remove version/],
    ['a commit', 'nginx', (s) => versioned(s, '9fceb02'), /^warning/],
    ['a lasting name', 'nginx', (s) => versioned(s, 'v1')],
    [
      'blue and green',
      'nginx',
      (s) => {
        versioned(s, '1.4.2');
        const next = s.add(deployment());
        next.metadata.name = 'web-next';
        next.spec.template.metadata.labels.version = '1.5.0';
      },
    ],
  ),
];
