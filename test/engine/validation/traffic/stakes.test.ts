import { validate } from '../../../support/engine';
import { manifestsOf } from '../../../support/manifests';
import { type Case, type Scene, sceneOf } from './scenes';

type Edit = (s: Scene) => unknown;

function findingsOf(front: Case['front'], rule: string, ...edits: Edit[]) {
  const { objects } = sceneOf({ front, edit: (s) => edits.forEach((edit) => edit(s)) });
  return validate(manifestsOf(objects)).findings.filter((finding) => finding.rule === rule);
}

const severities = (...args: Parameters<typeof findingsOf>) => findingsOf(...args).map(({ severity }) => severity);
const bare: Edit = (s) => [delete s.app.readinessProbe, delete s.app.lifecycle];
const lone: Edit = (s) => (s.workload.spec.replicas = 1);
const recreate: Edit = (s) => (s.workload.spec.strategy = { type: 'Recreate' });
const become =
  (kind: string): Edit =>
  (s) => [(s.workload.kind = kind), delete s.workload.spec.strategy];
const autoscaled =
  (minReplicas: number): Edit =>
  (s) =>
    s.addKind('autoscaling/v2', 'HorizontalPodAutoscaler', {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
      minReplicas,
      maxReplicas: 5,
    });
const onDisk: Edit = (s) => [
  (s.pod.volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'web' } }]),
  s.addKind('v1', 'PersistentVolumeClaim', { accessModes: ['ReadWriteOnce'] }),
];
const testPod: Edit = (s) =>
  s.objects.push({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...s.workload.metadata, name: 'web-test', labels: s.service.spec.selector },
    spec: { containers: [{ name: 'wget', image: 'busybox:1' }] },
  });

test.each<[string, Case['front'], Edit[], string]>([
  ['two pods inside the cluster', 'none', [], 'warning'],
  ["the same, where the selector catches a chart's test pod", 'none', [testPod], 'warning'],
  ['one pod behind a balancer', 'nginx', [lone], 'warning'],
  ['one pod inside the cluster', 'none', [lone], 'info'],
  ['an autoscaler that may go down to one pod', 'none', [autoscaled(1)], 'info'],
  ['an autoscaler that keeps two', 'none', [autoscaled(2)], 'warning'],
  ['one pod on a node port', 'none', [lone, (s) => (s.service.spec.type = 'NodePort')], 'info'],
  ['two pods on a node port', 'none', [(s) => (s.service.spec.type = 'NodePort')], 'warning'],
  ['one pod on a disk of its own', 'nginx', [lone, onDisk], 'info'],
  ["a node's agent", 'none', [become('DaemonSet')], 'info'],
  ['pods that nothing rolls', 'nginx', [become('ReplicaSet')], 'info'],
])('the lack of a probe and a delay, for %s', (_, front, edits, severity) => {
  for (const rule of ['no-readiness-probe', 'no-shutdown-delay']) {
    expect(severities(front, rule, bare, ...edits)).toEqual([severity]);
  }
});

test.each([recreate, become('StatefulSet')])('a pod that stops before its successor starts: no warning %#', (edit) => {
  const rules = ['rollout-stops-all-pods', 'no-readiness-probe', 'no-shutdown-delay'];
  expect(rules.map((rule) => severities('nginx', rule, bare, lone, edit))).toEqual([['info'], ['info'], []]);
});

test("one replica's lack of a delay is an info, unless its balancer is slow or its strategy allows no gap", () => {
  const byDefault: Edit = (s) => delete s.workload.spec.strategy;
  expect(severities('nginx', 'no-shutdown-delay', bare, lone, byDefault)).toEqual(['info']);
  expect(severities('gke', 'no-shutdown-delay', bare, lone, byDefault)).toEqual(['warning']);
  expect(severities('nginx', 'no-readiness-probe', bare, lone, byDefault)).toEqual(['warning']);
});

test('a startup probe holds traffic back as a readiness probe does', () => {
  const startup: Edit = (s) => (s.app.startupProbe = s.app.readinessProbe);
  expect(severities('nginx', 'no-readiness-probe', startup, bare)).toEqual(['info']);
});

test('no HTTP probe is advised for a port that is not HTTP', () => {
  const [{ fix }] = findingsOf('service', 'no-readiness-probe', bare, (s) => (s.port.appProtocol = 'tcp'));
  expect(fix).toMatch(/^Add readinessProbe: \{tcpSocket/);
});

describe('a port that the pod does not declare', () => {
  const rule = 'target-port-undeclared';
  const extra: Edit = (s) => s.service.spec.ports.push({ name: 'events', port: 7000 });
  const declare =
    (port: object): Edit =>
    (s) =>
      s.app.ports.push(port);

  test('is an info beside one that is right, unless a declared port is left over', () => {
    expect(severities('none', rule, extra)).toEqual(['info']);
    expect(severities('none', rule, extra, declare({ containerPort: 7001 }))).toEqual(['warning']);
  });

  test('is so by name too', () => {
    const named: Edit = (s) => s.service.spec.ports.push({ name: 'metrics', port: 9100, targetPort: 'metrics' });
    expect(severities('none', 'target-port-unknown', named)).toEqual(['info']);
    expect(severities('none', 'target-port-unknown', named, declare({ name: 'metric', containerPort: 9100 }))).toEqual([
      'error',
    ]);
  });

  test('is not to be replaced by one of another protocol', () => {
    const [{ fix }] = findingsOf('none', rule, extra, declare({ containerPort: 7001, protocol: 'UDP' }));
    expect(fix).not.toContain('7001');
  });

  test("is shown to be open by a probe's command", () => {
    const probe: Edit = (s) => (s.app.startupProbe = { exec: { command: ['ping-app', '-p', '7000'] } });
    expect(severities('none', rule, extra, probe)).toEqual([]);
  });
});

test.each([
  [443, 'warning'],
  [53, 'info'],
])('port %d on two protocols is a %s', (port, severity) => {
  const both: Edit = (s) =>
    (s.service.spec.ports = ['TCP', 'UDP'].map((protocol) => ({ name: protocol.toLowerCase(), port, protocol })));
  expect(severities('service', 'ambiguous-port', both)).toEqual([severity]);
});

test('one pod needs no stickiness', () => {
  const clientIp: Edit = (s) => (s.service.spec.sessionAffinity = 'ClientIP');
  expect(severities('nginx', 'service-affinity-bypassed', clientIp, lone)).toEqual(['info']);
  expect(severities('service', 'client-ip-per-node', clientIp, lone)).toEqual(['info']);
});
