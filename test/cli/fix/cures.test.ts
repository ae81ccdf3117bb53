import { ALB, AWS, type Case, NGINX, type Scene, sceneOf, TRAEFIK } from '../../engine/validation/traffic/scenes';
import { deployment, ingress, service } from '../../support/objects';
import { clusterOf } from '../../support/manifests';
import { fixed, objectsIn, yamlOf } from './support';

type Edit = (s: Scene) => unknown;

async function fix(front: Case['front'], edit: Edit, ...flags: string[]) {
  const before = yamlOf(sceneOf({ front, edit }).objects);
  const result = await fixed(before, ...flags);
  const objects = objectsIn(result.text);
  return { ...result, before, objects, spec: objects[0].spec, pod: objects[0].spec.template.spec };
}

const withClass = (name: string) => (s: Scene) => (s.entry.spec.ingressClassName = name);
const withGateway = (name: string) => (s: Scene) => (s.front.spec.gatewayClassName = name);
const ownRoute = (apiVersion: string, kind: string, spec: object) => (s: Scene) => s.addKind(apiVersion, kind, spec);

const BALANCERS: [string, Case['front'], Edit][] = [
  ['ingress-nginx', 'nginx', () => undefined],
  ['Traefik', 'traefik', () => undefined],
  ['an ALB', 'alb', () => undefined],
  ['GKE Ingress', 'gke', (s) => [s.objects.pop(), s.unannotate(s.service, 'cloud.google.com/backend-config')]],
  ['GKE Gateway', 'gateway', withGateway('gke-l7-global-external-managed')],
  [
    'AWS Gateway',
    'gateway',
    (s) => {
      const parametersRef = { group: 'gateway.k8s.aws', kind: 'LoadBalancerConfiguration', name: 'web' };
      Object.assign(s.front.spec, { gatewayClassName: 'aws-alb', infrastructure: { parametersRef } });
      s.addKind('gateway.k8s.aws/v1beta1', parametersRef.kind, { scheme: 'internal' });
    },
  ],
  ['Istio Gateway', 'gateway', withGateway('istio')],
  ['Envoy Gateway', 'gateway', () => undefined],
  ['Traefik Gateway', 'gateway', withGateway('traefik')],
  ['HAProxy', 'nginx', (s) => [withClass('haproxy')(s), s.annotate(s.service, { 'haproxy.org/timeout-server': '9s' })]],
  ['Azure Application Gateway', 'nginx', withClass('azure-application-gateway')],
  [
    'an IngressRoute',
    'none',
    ownRoute('traefik.io/v1alpha1', 'IngressRoute', {
      routes: [{ kind: 'Rule', match: 'Host(`web.example.com`)', services: [{ name: 'web', port: 80 }] }],
    }),
  ],
  [
    'Istio',
    'none',
    ownRoute('networking.istio.io/v1', 'VirtualService', {
      hosts: ['web.example.com'],
      gateways: ['istio-system/public'],
      http: [{ route: [{ destination: { host: 'web' } }], timeout: '10s' }],
    }),
  ],
];

test.each(BALANCERS)('a naive sticky app with WebSockets is cured behind %s', async (_, front, edit) => {
  const { objects, stderr } = await fix(front, (s) => {
    edit(s);
    s.service.spec.sessionAffinity = 'ClientIP';
    s.declare({ websockets: 'true' });
    s.app.readinessProbe.httpGet.path = '/ready';
    delete s.app.lifecycle;
    delete s.pod.terminationGracePeriodSeconds;
  });
  expect(stderr).not.toMatch(
    /: (service-affinity|sticky|stickiness|no-shutdown|websocket|health|balancer-drain).*\n +Why/,
  );
  const [path] = clusterOf(objects).paths;
  expect(path.affinity.value?.kind).toBe('cookie');
  expect(path.timeout.value?.seconds).toBeGreaterThanOrEqual(3600);
  expect(path.healthCheck.value?.path ?? '/ready').toBe('/ready');
  expect(objects[1].spec.sessionAffinity).toBeUndefined();
});

test('delay, grace period, drain and rollout are those that the constructs give on GKE', async () => {
  const { spec, pod, objects } = await fix('gke', (s) => {
    delete s.front.connectionDraining;
    delete s.app.lifecycle;
    delete s.pod.terminationGracePeriodSeconds;
    s.workload.spec.strategy.rollingUpdate.maxUnavailable = 2;
  });
  expect(pod).toMatchObject({
    terminationGracePeriodSeconds: 160,
    containers: [{ lifecycle: { preStop: { sleep: { seconds: 120 } } } }],
  });
  expect(spec).toMatchObject({ minReadySeconds: 60, strategy: { rollingUpdate: { maxUnavailable: 0 } } });
  expect(objects.at(-1).spec).toEqual({ connectionDraining: { drainingTimeoutSec: 60 } });
});

test('a workload behind two balancers suits the slower, and an ample grace period stays', async () => {
  const { pod } = await fix('nlb', (s) => [s.add(ingress({}, { ingressClassName: 'nginx' })), delete s.app.lifecycle]);
  expect(pod.containers[0].lifecycle.preStop.sleep.seconds).toBe(150);
  expect(pod.terminationGracePeriodSeconds).toBe(210);
});

test('a container that outlasted the app still does', async () => {
  const { pod } = await fix('alb', (s) => {
    s.app.lifecycle.preStop.sleep.seconds = 5;
    s.pod.containers.push({ name: 'cache', image: 'redis:7', lifecycle: { preStop: { sleep: { seconds: 15 } } } });
  });
  expect(pod.containers.map((each: any) => each.lifecycle.preStop.sleep.seconds)).toEqual([60, 70]);
});

test("a mesh's sidecar outlasts the new sleep", async () => {
  const { spec } = await fix('nginx', (s) => {
    delete s.app.lifecycle;
    delete s.pod.terminationGracePeriodSeconds;
    const config = { 'sidecar.istio.io/inject': 'true', 'proxy.istio.io/config': 'concurrency: 2\n' };
    s.annotate(s.workload.spec.template, config);
  });
  expect(spec.template.metadata.annotations['proxy.istio.io/config']).toBe(
    'concurrency: 2\nterminationDrainDuration: 75s\n',
  );
});

test.each<[string, Edit, number]>([
  ['a slow request', (s) => s.annotate(s.entry, { 'proxy-read-timeout': '300' }, NGINX), 300],
  ['WebSockets', (s) => s.declare({ websockets: 'true', stickiness: 'none' }), 3600],
])('the balancer before a proxy gets the timeout for %s too', async (_, edit, seconds) => {
  const { objects } = await fix('nginx', (s) => {
    edit(s);
    s.add(deployment('proxy')).spec.template.spec.containers[0].image =
      'registry.k8s.io/ingress-nginx/controller:v1.13.0';
    s.add(service({ [`${AWS}connection-draining-enabled`]: 'true' }, { type: 'LoadBalancer' }, 'proxy'));
  });
  expect(clusterOf(objects).paths.map(({ timeout }) => timeout.value?.seconds)).toEqual([seconds, seconds]);
});

test('a cure that would bring a fault of another rule is left, and the others are made', async () => {
  const { stderr, objects, pod } = await fix('alb', (s) => {
    s.pod.nodeSelector = { 'karpenter.sh/capacity-type': 'spot' };
    s.service.spec.sessionAffinity = 'ClientIP';
    s.preStop('sh', '-c', 'nginx -s quit; sleep 100');
  });
  expect(stderr).toMatch(/no-shutdown-delay.*\n +Why: The edit would bring spot-cuts-drain/);
  expect(pod.containers[0].lifecycle.preStop.exec.command[2]).toBe('nginx -s quit; sleep 100');
  expect(clusterOf(objects).paths[0].affinity.value?.kind).toBe('cookie');
});

test('a cookie on the wrong object moves, with its options', async () => {
  const cookie = { 'service.sticky.cookie': 'true', 'service.sticky.cookie.name': 'pod' };
  const { objects, pod } = await fix('traefik', (s) => s.annotate(s.entry, cookie, TRAEFIK));
  expect(Object.keys(objects[1].metadata.annotations)).toEqual(Object.keys(cookie).map((key) => TRAEFIK + key));
  expect(objects[2].metadata.annotations).toBeUndefined();
  expect(pod.containers.map(({ name }: any) => name)).toEqual(['web', 'evenkeel-drain']);
});

test("an ALB's check for one of two Services goes on that Service", async () => {
  const { objects } = await fix('alb', (s) => {
    s.app.readinessProbe.httpGet.path = '/ready';
    s.objects.push(deployment('api'), service({}, {}, 'api'));
    s.entry.spec.rules.push(...ingress({}, {}, 'api').spec.rules);
  });
  expect(objects[1].metadata.annotations).toEqual({ [`${ALB}healthcheck-path`]: '/ready' });
  expect(clusterOf(objects).paths.map(({ healthCheck }) => healthCheck.value?.path)).toEqual(['/ready', '/']);
});

test.each<[string, Case['front'], Edit, string]>([
  ['a unit', 'nginx', (s) => s.annotate(s.entry, { 'proxy-read-timeout': '2m' }, NGINX), 'timeout: "120"'],
  ['a Classic ELB', 'elb', (s) => s.unannotate(s.service, `${AWS}connection-draining-enabled`), 'enabled: "true"'],
  [
    'a cookie that is only described',
    'alb',
    (s) => s.annotate(s.entry, { 'target-group-attributes': 'stickiness.type=lb_cookie' }, ALB),
    'stickiness.type=lb_cookie,stickiness.enabled=true',
  ],
])("cures a vendor's own setting: %s", async (_, front, edit, text) => {
  expect(await fix(front, edit)).toMatchObject({
    text: expect.stringContaining(text),
    stderr: expect.stringContaining(' 0 left'),
  });
});

test.each<[string, Case['front'], Edit, RegExp]>([
  ['a command with no shell', 'nginx', (s) => s.preStop('nginx', '-s', 'quit'), /needs a shell/],
  [
    'a probe too slow for any drain',
    'traefik',
    (s) => {
      s.annotate(s.service, { 'service.sticky.cookie': 'true' }, TRAEFIK);
      s.drainInApp({ DELAY: 10 });
      s.app.readinessProbe.periodSeconds = 2000;
    },
    /no drain is long enough/,
  ],
  ['WebSockets that may not poll', 'traefik', (s) => s.declare({ websockets: 'true' }), /whether its clients poll/],
  ['a typo', 'nginx', (s) => s.annotate(s.entry, { afinity: 'cookie', 'proxy-red-timeout': '9' }, NGINX), /Why: /],
  ['a login', 'nginx', (s) => s.annotate(s.service, { 'auth-url': 'http://login' }, NGINX), /start to act/],
  [
    'a check that another Service shares',
    'gke',
    (s) => {
      s.front.healthCheck = { type: 'HTTP', requestPath: '/' };
      s.app.readinessProbe.httpGet.path = '/ready';
      s.add(service(s.service.metadata.annotations, {}, 'api'));
      s.entry.spec.rules.push(...ingress({}, {}, 'api').spec.rules);
    },
    /would change for port 80 of Service\/api/,
  ],
  [
    'a bare Pod, whose update is rejected',
    'nginx',
    (s) => {
      delete s.app.lifecycle;
      s.add({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web', labels: { app: 'web' } }, spec: s.pod });
      s.workload.spec.template = deployment().spec.template;
    },
    /diff calls the edit an error, update-rejected/,
  ],
  [
    'a suppressed finding',
    'nginx',
    (s) => [delete s.app.lifecycle, s.annotate(s.workload, { 'suppress.evenkeel.dev/no-shutdown-delay': 'It drains' })],
    /^0 findings fixed, 0 left/,
  ],
])('leaves %s', async (_, front, edit, why) => {
  const { text, before, stderr } = await fix(front, edit);
  expect(stderr).toMatch(why);
  expect(text).toBe(before);
});
