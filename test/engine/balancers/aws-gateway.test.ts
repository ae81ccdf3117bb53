import { AwsAlb, AwsAlbGateway, Certificate, Entrance, Stickiness, WebApp, type WebAppProps } from 'evenkeel';
import { diff, validate } from '../../support/engine';
import { manifestsOf } from '../../support/manifests';
import { ARN } from '../../support/synth';
import { APP, newChart, outputOf, pathOf, resource, synthChat } from './proxies';

const balancer = new AwsAlbGateway();
const certificate = Certificate.fromAcm(ARN);
const sticky = { stickiness: Stickiness.cookie(), webSockets: true, readinessPath: '/ready' };
const [BALANCER, GROUP] = ['LoadBalancerConfiguration', 'TargetGroupConfiguration'];
const pairs = (list: { key: string; value: string }[]) => Object.fromEntries(list.map((a) => [a.key, a.value]));

describe('the writer', () => {
  test("it overrides each of the controller's defaults", () => {
    const { get, faults } = synthChat({ balancer, certificate, ...sticky });
    expect(get('Gateway').spec.infrastructure.parametersRef).toMatchObject({ kind: BALANCER, name: 'chat' });
    expect(get(BALANCER).spec).toMatchObject({
      scheme: 'internet-facing',
      listenerConfigurations: [
        { protocolPort: 'HTTPS:443', defaultCertificate: ARN, sslPolicy: expect.stringContaining('TLS13') },
      ],
      loadBalancerAttributes: [{ key: 'idle_timeout.timeout_seconds', value: '3600' }],
    });
    const { targetGroupAttributes, ...group } = get(GROUP).spec.defaultConfiguration;
    expect(group).toMatchObject({ targetType: 'ip', healthCheckConfig: { healthCheckPath: '/ready' } });
    expect(pairs(targetGroupAttributes)).toMatchObject({
      'deregistration_delay.timeout_seconds': '60',
      'stickiness.enabled': 'true',
    });
    expect(faults).toEqual([]);
  });

  test('an allow list holds for the whole Gateway, or is refused', () => {
    const allowCidrs = ['203.0.113.0/24'];
    const write = (onEntrance: object, onApp: object) => {
      const chart = newChart();
      const entrance = new Entrance(chart, 'edge', { balancer, hosts: APP.hosts, ...onEntrance });
      new WebApp(chart, 'a', { ...APP, entrance, paths: ['/a'], ...onApp });
      new WebApp(chart, 'b', { ...APP, entrance });
      return outputOf(chart).get(BALANCER, 'edge').spec.sourceRanges;
    };
    expect(write({ allowCidrs }, {})).toEqual(allowCidrs);
    expect(() => write({}, { allowCidrs })).toThrow(/allowCidrs: .*Entrance alone/);
    const joined = new AwsAlbGateway({ gateway: { name: 'edge', httpListener: 'http' } });
    expect(() => synthChat({ balancer: joined, allowCidrs })).toThrow(/allowCidrs: .*not ours/);
    expect(() => synthChat({ balancer, allowCidrs: ['2001:db8::/32'] })).toThrow(/allowCidrs: .*IPv4/);
  });

  test("a rewrite that the controller's pattern would garble is refused", () => {
    expect(() => synthChat({ balancer, rewritePrefix: '/v1' })).toThrow('would turn "/a" into "/v1a". Use "/v1/".');
    expect(synthChat({ balancer, paths: ['/api'], rewritePrefix: '/v1' }).faults).toEqual([]);
  });
});

type Output = ReturnType<typeof synthChat>;
const ruleIn = ({ get }: Output) => get('HTTPRoute').spec.rules[0];
const groupIn = ({ get }: Output) => get(GROUP).spec.defaultConfiguration;

function edited(edit: (output: Output) => unknown, props: Partial<WebAppProps> = {}) {
  const output = synthChat({ balancer, certificate, ...sticky, ...props });
  edit(output);
  return output.objects;
}

const rulesOf = ({ findings }: { findings: { severity: string; rule: string }[] }) =>
  findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule);

describe('the reader', () => {
  const IGNORED = 'alb-gateway-setting-ignored';
  test.each<[string, string, (output: Output) => unknown]>([
    ['no scheme', 'alb-scheme-missing', ({ get }) => delete get(BALANCER).spec.scheme],
    ['no idle timeout', 'websocket-timeout', ({ get }) => delete get(BALANCER).spec.loadBalancerAttributes],
    ['no target type', 'node-port-missing', (output) => delete groupIn(output).targetType],
    ['no health check', 'health-check-path', (output) => delete groupIn(output).healthCheckConfig],
    ['TLS to a plain port', 'tls-to-plaintext-port', (output) => (groupIn(output).protocol = 'HTTPS')],
    ['a weight of 1000', 'alb-weight-invalid', (output) => (ruleIn(output).backendRefs[0].weight = 1000)],
    ["a rule's timeout", IGNORED, (output) => (ruleIn(output).timeouts = { request: '1h' })],
    ['sessionPersistence', IGNORED, (output) => (ruleIn(output).sessionPersistence = { sessionName: 'pod' })],
    ['a stray listener', IGNORED, ({ get }) => (get(BALANCER).spec.listenerConfigurations[0].protocolPort = 'TLS:443')],
    [
      'a Secret',
      IGNORED,
      ({ get }) => {
        delete get(BALANCER).spec.listenerConfigurations;
        get('Gateway').spec.listeners[1].tls = { certificateRefs: [{ name: 'tls' }] };
      },
    ],
    [
      'two configurations for a Service',
      IGNORED,
      ({ objects, get }) => objects.push({ ...get(GROUP), metadata: { name: 'second', namespace: 'talk' } }),
    ],
    ['an IPv6 list', 'alb-allow-list-ipv6', ({ get }) => (get(BALANCER).spec.sourceRanges = ['2001:db8::/32'])],
  ])('%s is %s', (_, rule, edit) => {
    expect(rulesOf(validate(manifestsOf(edited(edit))))).toEqual([rule]);
  });

  test('a sticky split needs its second cookie', () => {
    const objects = edited((output) => delete ruleIn(output).filters, { canary: { image: 'chat:2', weight: 10 } });
    const findings = validate(manifestsOf(objects)).findings.filter(({ severity }) => severity !== 'info');
    expect(findings).toMatchObject([{ fix: expect.stringContaining('targetGroupStickinessConfig') }]);
  });

  test("a route's block wins over the Service's default, and that over the Gateway's", () => {
    const protocolWith = (own?: string, forRoute?: string) => {
      const objects = edited((output) => {
        const base = { defaultConfiguration: { protocol: 'HTTPS' } };
        output.objects.push(resource('gateway.k8s.aws/v1', GROUP, 'base', base, 'talk'));
        output.get(BALANCER).spec.defaultTargetGroupConfiguration = { name: 'base' };
        groupIn(output).protocol = own;
        const entry = { routeIdentifier: { kind: 'HTTPRoute' }, targetGroupProps: { protocol: forRoute } };
        output.get(GROUP).spec.routeConfigurations = [entry];
      });
      return pathOf(objects).backendProtocol.value;
    };
    expect([protocolWith(), protocolWith('HTTP'), protocolWith('HTTP', 'HTTPS')]).toEqual(['tls', 'plain', 'tls']);
  });

  test('without the Gateway in the input, its settings are unknown', () => {
    const path = pathOf(edited(() => 0).filter(({ kind }) => kind !== 'Gateway'));
    expect([path.balancer, path.timeout.state, path.affinity.value?.kind]).toEqual([
      balancer.name,
      'unknown',
      'cookie',
    ]);
  });
});

test.each<[string, (output: Output) => unknown]>([
  ['alb-scheme-changed', ({ get }) => (get(BALANCER).spec.scheme = 'internal')],
  ['alb-target-group-remade', (output) => (groupIn(output).protocolVersion = 'HTTP2')],
  ['alb-attribute-stays', ({ get }) => delete get(BALANCER).spec.loadBalancerAttributes],
])('diff reports %s', (rule, edit) => {
  const changes = diff(manifestsOf(edited(() => 0)), manifestsOf(edited(edit)), { apply: 'client-side' });
  expect(rulesOf(changes)).toContain(rule);
});

test('AwsAlb warns of an IPv6-only list, unless it is dualstack', () => {
  const faults = (allowCidrs: string[], annotations = {}) =>
    synthChat({ balancer: new AwsAlb({ annotations }), allowCidrs }).faults;
  expect(faults(['2001:db8::/32'])).toEqual([expect.stringContaining('alb-allow-list-ipv6')]);
  expect(faults(['2001:db8::/32', '203.0.113.0/24'])).toEqual([]);
  expect(faults(['2001:db8::/32'], { 'alb.ingress.kubernetes.io/ip-address-type': 'dualstack' })).toEqual([]);
});
