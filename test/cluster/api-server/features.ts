// Route features, protocols and shared Entrances on every balancer, before a real API server with the vendors' CRDs.
// No controller runs here: this shows that the output is valid, not how it behaves.
import { Chart, Size } from 'cdk8s';
import { AppProtocol, Auth, type Balancer, Entrance, GitOpsApp, PlainHttp, ServiceRoute, WebApp } from 'evenkeel';
import { Stickiness, type WebAppProps } from 'evenkeel';
import { BALANCERS, certificatesOf, VARIANTS } from '../../support/balancers';
import { BASICS } from '../../support/synth';
import { parse } from '../harness/admission';
import { admission } from './cluster';

const hosts = ['shop.example.com'];
const allowCidrs = ['203.0.113.0/24', '198.51.100.7/32', '192.0.2.0/25', '10.0.0.0/8'];
const canary = { image: 'registry.example.com/web:2', weight: 20, header: 'X-Canary' };
const FEATURES: Partial<WebAppProps>[] = [
  { allowCidrs },
  { allowCidrs: ['2001:db8::/32'] },
  { auth: Auth.basic('users') },
  { auth: Auth.forward('http://auth.login.svc.cluster.local:4180/check') },
  { maxBodySize: Size.mebibytes(10) },
  { paths: ['/api', '/v2'], rewritePrefix: '/' },
  { cors: { origins: ['https://www.example.com'], credentials: true, exposeHeaders: ['X-Total'] } },
  { responseHeaders: { 'Content-Security-Policy': "default-src 'self', img-src *" } },
  { redirectFrom: ['www.shop.example.com'] },
  { canary, paths: ['/api', '/v2'], rewritePrefix: '/' },
  { canary, stickiness: Stickiness.cookie(), allowCidrs },
  { canary: { ...canary, weight: 0 }, protocol: AppProtocol.GRPC },
  ...[AppProtocol.HTTP2, AppProtocol.GRPC, AppProtocol.TCP].flatMap((protocol) => [
    { protocol },
    { protocol, allowCidrs },
    { protocol, tlsPort: 8443 },
  ]),
];

type Build = (chart: Chart, name: string) => unknown;

function cases(balancer: Balancer): Build[] {
  const [certificate] = certificatesOf(balancer);
  const secure = certificate && { certificate, plainHttp: PlainHttp.OFF };
  const alone = [...FEATURES, ...(secure ? FEATURES.map((props) => ({ ...props, ...secure })) : [])];
  const app = (chart: Chart, name: string, props: Partial<WebAppProps>) =>
    new WebApp(chart, name, { ...BASICS, kubernetesVersion: '1.34', ...props });
  const entrance = (chart: Chart, name: string, props = {}) =>
    new Entrance(chart, `${name}-edge`, { balancer, hosts, ...props });
  return [
    ...alone.map(
      (props): Build =>
        (chart, name) =>
          app(chart, name, { balancer, hosts, ...props }),
    ),
    (chart, name) => app(chart, name, { entrance: entrance(chart, name), paths: ['/admin'], allowCidrs }),
    (chart, name) => {
      const certificates = { 'shop.example.com': certificate, '*.example.org': certificate };
      const props = secure && { ...secure, hosts: [...hosts, '*.example.org', 'example.net'], certificates };
      return app(chart, name, { entrance: entrance(chart, name, props) });
    },
    (chart, name) => {
      const team = new Chart(chart.node.root, 'team', { namespace: 'team' });
      return app(team, name, { entrance: entrance(chart, name, { namespaces: ['team'] }) });
    },
    (chart, name) => new ServiceRoute(chart, name, { entrance: entrance(chart, name), service: 'grafana', port: 3000 }),
    // A balancer with no feature at all still writes this.
    (chart, name) => app(chart, name, { balancer, hosts }),
  ];
}

/** No balancer can do everything. The unit tests judge refusals; any other error fails here. */
function outputsOf(balancer: Balancer): any[][] {
  return cases(balancer).flatMap((build, index) => {
    const app = new GitOpsApp();
    try {
      build(new Chart(app, 'shop', { namespace: 'shop' }), `app-${index}`);
    } catch (error) {
      if ((error as Error).name !== 'EvenkeelError') throw error;
      return [];
    }
    // The pods are the same whatever the features.
    return [parse(app.synthYaml()).filter(({ kind }) => kind !== 'Deployment' && kind !== 'PodDisruptionBudget')];
  });
}

test.each([...BALANCERS.map((each) => [each.name, each] as const), ...Object.entries(VARIANTS)])(
  'the API server accepts the features and protocols of %s',
  async (_, balancer) => {
    const outputs = outputsOf(balancer);
    expect(outputs).not.toEqual([]);
    expect(await admission.ofObjects(outputs.flat())).toBe('');
  },
);

test('control: a misspelled field in a SecurityPolicy is refused', async () => {
  const envoy = BALANCERS.find(({ name }) => name === 'EnvoyGateway') as Balancer;
  const policy = outputsOf(envoy)[0].find(({ kind }) => kind === 'SecurityPolicy');
  policy.spec.authorization.defaultActions = 'Deny';
  expect(await admission.ofObjects([policy])).toContain('defaultActions');
});
