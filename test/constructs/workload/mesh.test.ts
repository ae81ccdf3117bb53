import { Chart } from 'cdk8s';
import { Deployment } from 'cdk8s-plus-33';
import {
  AwsAlb,
  Drain,
  GitOpsApp,
  InternalService,
  NginxIngress,
  Platform,
  ServiceMesh,
  WebApp,
  type WebAppProps,
} from 'evenkeel';
import { validate } from '../../support/engine';
import { manifestsOf } from '../../support/manifests';
import { BASICS, outputOf } from '../../support/synth';

const CONFIG = 'proxy.istio.io/config';
const WAIT = 'config.alpha.linkerd.io/proxy-wait-before-exit-seconds';

function synth(mesh: ServiceMesh | undefined, add: (chart: Chart) => unknown) {
  const app = new GitOpsApp();
  add(new Chart(new Platform(app, 'prod', { mesh, balancer: new NginxIngress() }), 'shop', { namespace: 'shop' }));
  const { objects } = outputOf(app);
  const pod = objects.find(({ kind }: any) => kind === 'Deployment').spec.template;
  const early = () => validate(manifestsOf(objects)).findings.filter(({ rule }) => rule === 'sidecar-stops-first');
  return { pod, early };
}

const web =
  (props: Partial<WebAppProps> = {}) =>
  (chart: Chart) =>
    new WebApp(chart, 'web', { ...BASICS, hosts: ['shop.example.com'], ...props });

describe.each([ServiceMesh.ISTIO, ServiceMesh.LINKERD])('%s', (mesh) => {
  test.each<[string, (chart: Chart) => unknown]>([
    ['a sleep', web()],
    ['a drain in the app, behind a cloud balancer', web({ drain: Drain.inApp(), balancer: new AwsAlb() })],
    ['a proxy', web({ drain: Drain.proxy() })],
    ['an InternalService', (chart) => new InternalService(chart, 'cart', BASICS)],
    [
      "the team's own Deployment",
      (chart) =>
        web({
          image: undefined,
          deployment: new Deployment(chart, 'own', { containers: [{ image: 'shop:1', portNumber: BASICS.port }] }),
        })(chart),
    ],
  ])('the sidecar outlasts %s, and stops before the pod is killed', (_, add) => {
    const { pod, early } = synth(mesh, add);
    const { annotations } = pod.metadata;
    const key = mesh === ServiceMesh.ISTIO ? CONFIG : WAIT;
    expect(Number(/\d+/.exec(annotations[key]))).toBeLessThan(pod.spec.terminationGracePeriodSeconds);
    expect(early()).toEqual([]);
    annotations[key] = undefined;
    expect(early()).toHaveLength(1);
  });
});

test("a pod's own settings for the proxy are kept, unless they stop it early", () => {
  const configFor = (own: string) =>
    synth(ServiceMesh.ISTIO, web({ podAnnotations: { [CONFIG]: own } })).pod.metadata.annotations[CONFIG];
  expect(JSON.parse(configFor('concurrency: 2'))).toEqual({ concurrency: 2, terminationDrainDuration: '75s' });
  expect(configFor('terminationDrainDuration: 2m')).toBe('terminationDrainDuration: 2m');
  expect(() => configFor('terminationDrainDuration: 10s')).toThrow(/podAnnotations: .*75 s. Remove it/);
  expect(() => configFor('{')).toThrow(/podAnnotations: .*no YAML object/);
});

test('a pod that declines the sidecar is left as it is', () => {
  const add = web({ podLabels: { 'sidecar.istio.io/inject': 'false' } });
  expect(synth(ServiceMesh.ISTIO, add).pod).toEqual(synth(undefined, add).pod);
});
