import { closesConnections, podShutdown } from '../../../engine/model/pod-shutdown';
import { clusterOf } from '../../support/manifests';
import { type Case, type Scene, sceneOf, TRAEFIK } from '../validation/traffic/scenes';

function shutdownOf(front: Case['front'], edit: Case['edit']) {
  const [path] = clusterOf(sceneOf({ front, edit }).objects).paths;
  return podShutdown(path, path.backend.targets[0], {})!;
}

test('a sleep that outlasts the balancer leaves no window', () => {
  expect(shutdownOf('gke', () => undefined)).toMatchObject({
    released: 120,
    sigterm: 150,
    grace: 210,
    loss: undefined,
  });
});

test('the window runs from the stop until the balancer lets go', () => {
  expect(shutdownOf('gke', (s) => s.preStop('sleep', '45')).loss).toEqual({ from: 45, to: 120, cause: 'short-delay' });
});

test('the grace period ends a sleep early', () => {
  const { loss } = shutdownOf('gke', (s) => (s.pod.terminationGracePeriodSeconds = 30));
  expect(loss).toEqual({ from: 30, to: 120, cause: 'killed' });
});

test('sticky clients are lost from the end of the sleep until the probe notices', () => {
  const { loss } = shutdownOf('traefik', (s) => s.annotate(s.service, { 'service.sticky.cookie': 'true' }, TRAEFIK));
  expect(loss).toEqual({ from: 150, to: 185, cause: 'held' });
});

test.each<[object | undefined, Case['edit']]>([
  [{ from: 0, to: 120, cause: 'no-delay' }, (s) => delete s.app.lifecycle],
  [{ from: 0, to: 120, cause: 'failed-hook' }, (s) => s.preStop('sleep 150')],
  [{ from: 0, to: 60, cause: 'short-delay' }, (s) => s.drainInApp({ DELAY: 0 })],
  [undefined, (s) => s.preStop('sleep', '120')],
  [undefined, (s) => s.preStop('/drain')],
  [undefined, (s) => s.drainInApp({ DELAY: 60 })],
  [undefined, (s) => s.drainInApp({ DELAY: '1m' })],
])('behind a balancer that takes 60 s and drains for 60, the loss is %j, case %#', (loss, edit) =>
  expect(shutdownOf('gke', edit).loss).toEqual(loss),
);

test("an app's own drain is read from the last of each variable, and may be declared on the pod", () => {
  const { inApp } = shutdownOf('nginx', (s) => {
    s.drainInApp({ DELAY: 1, SOCKETS: 12.25, DEADLINE: 'x40', FAIL_READINESS: false });
    s.app.env.push({ name: 'EVENKEEL_DRAIN_DELAY_SECONDS', value: '15' });
    [s.workload.spec.template.metadata.annotations, s.workload.metadata.annotations] = [
      s.workload.metadata.annotations,
    ];
  });
  expect(inApp).toMatchObject({ delay: 15, sockets: 12.25, deadline: undefined, failsReadiness: false });
});

const QUICK = { periodSeconds: 2, failureThreshold: 2 };
const helper = (s: Scene, more: object = {}) =>
  s.pod.containers.push({
    name: 'helper',
    image: 'helper',
    readinessProbe: { tcpSocket: { port: 9 }, ...QUICK },
    ...more,
  });
const flagged = (file: string) => (s: Scene) => {
  s.preStop('sh', '-c', 'touch /tmp/a /tmp/stop; sleep 150');
  s.app.readinessProbe = { exec: { command: ['test', '!', '-f', file] }, ...QUICK };
};
const proxied =
  (failsReadiness: boolean, listen = 20) =>
  (s: Scene) => {
    const told = { PROXY_APP_PORT: 8080, PROXY_LISTEN_SECONDS: listen, DRAIN_FAIL_READINESS: failsReadiness };
    const env = Object.entries(told).map(([name, value]) => ({ name: `EVENKEEL_${name}`, value: `${value}` }));
    helper(s, { ports: [{ containerPort: 9 }], env });
    s.port.targetPort = 9;
  };

test.each<[string, number | undefined, Case['edit']]>([
  ['nothing fails it', undefined, () => undefined],
  ['the app fails it', 30, (s) => s.drainInApp({ FAIL_READINESS: true })],
  ['the app fails it after a sleep', 35, (s) => [s.drainInApp(), s.preStop('sleep', '5')]],
  ['the app is told not to', undefined, (s) => s.drainInApp({ FAIL_READINESS: false })],
  ['the app has no probe', undefined, (s) => [s.drainInApp(), delete s.app.readinessProbe]],
  ['the hook sets the file that is probed', 4, flagged('/tmp/stop')],
  ['the hook sets another file', undefined, flagged('/tmp/other')],
  ['another container stops, before the app fails it', 4, (s) => [s.drainInApp(), helper(s)]],
  ['another container stops later', 9, (s) => helper(s, { lifecycle: { preStop: { sleep: { seconds: 5 } } } })],
  ['another container stops with the app', undefined, (s) => helper(s, { lifecycle: s.app.lifecycle })],
  ['another container has no probe', undefined, (s) => helper(s, { readinessProbe: undefined })],
  ['the proxy fails it', 4, proxied(true)],
  ['the proxy does not', undefined, proxied(false)],
])('readiness, when %s, fails after %s s', (_, seconds, edit) =>
  expect(shutdownOf('nginx', edit).unready).toBe(seconds),
);

test('connections are closed by an app that drains, or by a proxy that the app outlasts', () => {
  const edits: Case['edit'][] = [(s) => s.drainInApp(), proxied(false), proxied(false, 150), () => undefined];
  expect(edits.map((edit) => closesConnections(shutdownOf('nginx', edit)))).toEqual([true, true, false, false]);
  expect(shutdownOf('gke', proxied(false))).toMatchObject({ servesUntil: 20, released: 60 });
});

test('of containers that declare no port, the one that probes it serves, and else the one with a hook', () => {
  const serving = (more: object) =>
    shutdownOf('nginx', (s) => {
      helper(s, more);
      s.pod.containers.reverse();
      Object.assign(s.app, { ports: undefined, readinessProbe: undefined });
      s.port.targetPort = 8080;
    }).container.get('name').string;
  expect([{}, { readinessProbe: { grpc: { port: 8080 } } }].map(serving)).toEqual(['web', 'helper']);
});
