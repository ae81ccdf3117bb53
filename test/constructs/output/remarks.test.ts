import { ApiObject, Chart } from 'cdk8s';
import { Drain, GitOpsApp, Stickiness, TraefikIngress, WebApp, type WebAppProps } from 'evenkeel';
import { LIST_INFOS } from '../../../constructs/output/messages';
import { folderWith } from '../../cli/support';
import { accepts, BALANCERS } from '../../support/balancers';
import { BASICS } from '../../support/synth';

function appWith(props: Partial<WebAppProps>, outdir?: string) {
  const app = new GitOpsApp({ outdir });
  const chart = new Chart(app, 'shop', { namespace: 'shop' });
  new WebApp(chart, 'web', { ...BASICS, hosts: ['shop.example.com'], balancer: new TraefikIngress(), ...props });
  return { app, chart };
}

function printed(props: Partial<WebAppProps>, env: object = {}): string {
  const write = jest.spyOn(process.stderr, 'write').mockImplementation(() => true);
  const replaced = jest.replaceProperty(process, 'env', { ...process.env, ...env });
  try {
    appWith(props, folderWith({})).app.synth();
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
    replaced.restore();
  }
}

test('infos are counted, and listed by their props when asked for', () => {
  expect(printed({ webSockets: true })).toMatch(/^\d infos?, which `evenkeel synth --infos` lists.\n$/);
  expect(printed({ webSockets: true }, { [LIST_INFOS]: 'true' })).toContain(
    'stickiness-missing: shop/web at stickiness\n',
  );
  expect(printed({ replicas: 1 })).toMatch(/^warning single-replica: shop\/web at replicas\n.*\n {2}Fix: Set replicas/);
});

test.each<[string, Partial<WebAppProps>]>([
  ['stickiness-missing', { webSockets: true, stickiness: Stickiness.none() }],
  ['single-replica', { replicas: 1, acceptDowntime: true }],
  ['rollout-stops-all-pods', { recreate: true }],
])('%s is not printed about an explicit choice', (rule, props) => {
  expect(printed(props, { [LIST_INFOS]: 'true' })).not.toContain(`info ${rule}`);
});

const CAUSES: Partial<WebAppProps>[] = [
  { webSockets: true, replicas: 1 },
  { webSockets: true, allowCidrs: ['10.0.0.0/8'] },
  { readiness: { httpGet: { path: '/', port: 8080, scheme: 'HTTPS' } } },
  { stickiness: Stickiness.cookie(), canary: { image: 'web:2', weight: 5 }, drain: Drain.auto() },
];

test.each(BALANCERS)('no fix for an app on $name names an annotation', (balancer) => {
  const findings = CAUSES.filter((props) => accepts(balancer, props)).flatMap((props) =>
    appWith({ ...props, balancer }).app.check(),
  );
  expect(findings.length).toBeGreaterThan(0);
  // A Namespace that someone else makes has no prop, so its label is named.
  const named = findings.filter(
    ({ rule, fix }) => rule !== 'aws-readiness-gate' && /annotat|\.(io|dev|com|aws)\//i.test(rule + fix),
  );
  expect(named.map(({ rule, fix }) => `${rule}: ${fix}`)).toEqual([]);
});

test("an object that is written by hand keeps the rule's own fix", () => {
  const { app, chart } = appWith({});
  const labels = { app: 'own' };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'own', image: 'own:1' }] } };
  const spec = { replicas: 1, selector: { matchLabels: labels }, template };
  new ApiObject(chart, 'own', { apiVersion: 'apps/v1', kind: 'Deployment', spec });
  const service = { type: 'LoadBalancer', selector: labels, ports: [{ port: 80 }] };
  new ApiObject(chart, 'service', { apiVersion: 'v1', kind: 'Service', spec: service });
  expect(app.check().find(({ rule }) => rule === 'no-readiness-probe')?.fix).toContain('readinessProbe');
});
