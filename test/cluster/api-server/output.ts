// harness/admission.ts lists what is left out because a CRD lags. The CRDs of BackendConfig and
// FrontendConfig are ours. No cloud controller runs here: this shows that the output is valid, not how it behaves.
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Chart } from 'cdk8s';
import { type Balancer, Drain, GitOpsApp, PlainHttp, Stickiness, WebApp, type WebAppProps } from 'evenkeel';
import { BALANCERS, certificatesOf, VARIANTS } from '../../support/balancers';
import { grownProject, STARTERS } from '../../support/init-project';
import { parse } from '../harness/admission';
import { admission } from './cluster';

const DIST = join(__dirname, '..', '..', '..', 'dist');

const files = readdirSync(DIST, { recursive: true, encoding: 'utf8' }).filter((path) => /\.ya?ml$/.test(path));
const folders = [...new Set(files.map((path) => dirname(path)))];

test.each(folders)('dist/%s passes strict validation, and its pods are admitted under restricted', async (folder) => {
  const own = files.filter((path) => dirname(path) === folder).map((path) => basename(path));
  expect(own).toContain('kustomization.yaml');
  const objects = parse(await admission.cluster.kubectl(['kustomize', join(DIST, folder)]));
  expect(await admission.ofObjects(objects)).toBe('');
  expect(await admission.ofPods(objects)).toBe('');
});

type Props = Partial<WebAppProps>;

function intents(balancer: Balancer): Props[] {
  const certificates = certificatesOf(balancer);
  const [certificate] = certificates;
  return [
    {},
    { webSockets: true, drain: Drain.inApp() },
    { stickiness: Stickiness.cookie() },
    { stickiness: Stickiness.cookie(), webSockets: true, certificate },
    { stickiness: Stickiness.cookie(), kubernetesVersion: '1.37' },
    { stickiness: Stickiness.clientIp() },
    { autoscaling: { maxReplicas: 5 }, networkPolicy: true, extraPorts: { metrics: 9090 } },
    { certificate, tlsPort: 8443, plainHttp: PlainHttp.SERVE },
    { certificate, plainHttp: PlainHttp.REDIRECT },
    { certificate, plainHttp: PlainHttp.OFF },
    ...certificates.map((each) => ({ certificate: each, plainHttp: PlainHttp.SERVE })),
  ];
}

function synth(balancer: Balancer, name: string, props: Props): any[] {
  const app = new GitOpsApp();
  const common = { image: 'registry.example.com/shop:1.0.0', port: 8080, hosts: ['shop.example.com'] };
  const chart = new Chart(app, 'shop', { namespace: 'shop' });
  new WebApp(chart, name, { ...common, balancer, kubernetesVersion: '1.34', ...props });
  return parse(app.synthYaml());
}

/** No balancer can do everything. The unit tests judge refusals; any other error fails here. */
function unlessRefused(write: () => any[]): any[][] {
  try {
    return [write()];
  } catch (error) {
    if ((error as Error).name !== 'EvenkeelError') throw error;
    return [];
  }
}

const BY_NAME = Object.fromEntries(BALANCERS.map((each) => [each.name, each]));
const AUTO_MODE = Object.entries(VARIANTS).filter(([name]) => name.endsWith('Auto Mode'));

test.each([...Object.entries(BY_NAME), ...AUTO_MODE])(
  'the API server accepts the output of %s',
  async (_, balancer) => {
    const outputs = intents(balancer).flatMap((props, index) =>
      unlessRefused(() => synth(balancer, `app-${index}`, props)),
    );
    expect(outputs.length).toBeGreaterThanOrEqual(4);
    expect(await admission.ofObjects(outputs.flat())).toBe('');
    expect(await admission.ofPods(outputs.flat())).toBe('');
  },
);

test.each([
  ['Deployment', 'GkeIngress'],
  ['BackendConfig', 'GkeIngress'],
  ['TargetGroupConfiguration', 'AwsAlbGateway'],
  ['HTTPRoute', 'TraefikGateway'],
] as const)('control: a misspelled field in a %s is refused', async (kind, balancer) => {
  const objects = synth(BY_NAME[balancer], 'shop', {});
  objects.find((object) => object.kind === kind).spec.timeoutSecs = 30;
  expect(await admission.ofObjects(objects)).toContain('timeoutSecs');
});

test('control: a pod that runs as root is not admitted', async () => {
  const objects = synth(BY_NAME.TraefikIngress, 'shop', {});
  const [container] = objects.find(({ kind }) => kind === 'Deployment').spec.template.spec.containers;
  container.securityContext = { ...container.securityContext, runAsUser: 0 };
  expect(await admission.ofObjects(objects)).toBe('');
  expect(await admission.ofPods(objects)).toMatch(/violates PodSecurity "restricted.*runAsUser=0/);
});

/** The output of a new project with one more file, in kubectl's order, and in namespaces that the server has never had. */
async function firstApplyOf(balancer: string, suffix: string): Promise<any[]> {
  const objects = parse(await admission.cluster.kubectl(['kustomize', (await grownProject(balancer)).dist]));
  for (const { kind, metadata } of objects) metadata[kind === 'Namespace' ? 'name' : 'namespace'] += `-${suffix}`;
  return objects;
}

const APPLY = ['apply', '--server-side', '--validate=strict', '-f', '-'];

test.each(STARTERS)('the first apply of the project from `init` succeeds for %s', async (balancer) => {
  const objects = await firstApplyOf(balancer, balancer.toLowerCase());
  expect(await admission.cluster.tryKubectl(APPLY, objects)).toMatchObject({ status: 0 });
});

test('control: without its Namespaces, that apply fails', async () => {
  const objects = (await firstApplyOf('TraefikIngress', 'control')).filter(({ kind }) => kind !== 'Namespace');
  expect((await admission.cluster.tryKubectl(APPLY, objects)).stderr).toContain('"chat-control" not found');
});
