import { Duration } from 'cdk8s';
import { Auth, EnvoyGateway, GenericGateway, Stickiness } from 'evenkeel';
import { gateway, httpRoute } from '../../support/objects';
import { certificate, pathOf, reported, resource, synthChat } from './proxies';

const balancer = new GenericGateway({ gatewayClassName: 'cilium' });

describe('GenericGateway', () => {
  test("it writes only the standard's kinds, with a timeout and the word for WebSockets", () => {
    const { objects, get, faults } = synthChat({ balancer, certificate, webSockets: true, rewritePrefix: '/v1' });
    const groups = new Set(objects.map(({ apiVersion }) => apiVersion));
    expect(groups).toEqual(new Set(['v1', 'apps/v1', 'policy/v1', 'gateway.networking.k8s.io/v1']));
    expect(get('Gateway').spec.gatewayClassName).toBe('cilium');
    expect(get('HTTPRoute').spec.rules[0].timeouts).toEqual({ request: '3600s' });
    expect(get('Service').spec.ports[0].appProtocol).toBe('kubernetes.io/ws');
    expect(faults).toEqual([]);
    expect(synthChat({ balancer, longestRequest: Duration.seconds(90) }).paths[0].timeout.value?.seconds).toBe(90);
  });

  test('it needs a class or a Gateway', () => {
    expect(() => new (GenericGateway as any)()).toThrow(/gatewayClassName: is required.*'cilium'/);
    const joined = new GenericGateway({ gateway: { name: 'edge', httpListener: 'web' } });
    expect(synthChat({ balancer: joined }).namesOf('Gateway')).toEqual([]);
  });

  test.each([
    ['stickiness', Stickiness.cookie()],
    ['allowCidrs', ['10.0.0.0/8']],
    ['auth', Auth.basic('users')],
    ['cors', { origins: ['*'] }],
    ['tlsPort', 8443],
    ['responseHeaders', { 'X-Share': '5%' }],
  ])('it refuses %s, with a way out', (prop, value) => {
    expect(() => synthChat({ balancer, certificate, [prop]: value })).toThrow(new RegExp(`${prop}: .*(Use|use|Set) `));
  });

  test('a route is read as its own only beside its Gateway', () => {
    expect(pathOf([gateway('kgateway'), httpRoute()]).balancer).toBe('GenericGateway');
    expect(pathOf([httpRoute()]).balancer).toBe('OtherGateway');
  });

  test('a class that nobody knows is its own only where it wrote the Gateway', () => {
    expect(pathOf([gateway('in-house'), httpRoute()]).balancer).toBe('OtherGateway');
    const { paths, faults } = synthChat({ balancer: new GenericGateway({ gatewayClassName: 'in-house' }) });
    expect([paths[0].balancer, faults]).toEqual(['GenericGateway', []]);
  });
});

describe("EnvoyGateway with another controller's class", () => {
  const found = (gatewayClassName: string, props = {}) =>
    reported('envoy-foreign-class', synthChat({ balancer: new EnvoyGateway({ gatewayClassName }), ...props }).objects);

  test.each([
    ['cilium', 'GenericGateway'],
    ['istio', 'IstioGateway'],
    ['traefik', 'TraefikGateway'],
    ['aws-alb', 'AwsAlbGateway'],
    ['gke-l7-rilb', 'GkeGateway'],
  ])('%s is written, with one warning that names %s', (className, name) => {
    const fix = expect.stringContaining(`Use ${name} `);
    expect(found(className)).toMatchObject([{ severity: 'warning', fix }]);
  });

  test('what needs a policy is refused only where the class leaves no doubt', () => {
    expect(() => found('istio', { allowCidrs: ['10.0.0.0/8'] })).toThrow(/allowCidrs: .*Use IstioGateway /);
    expect(() => found('traefik', { stickiness: Stickiness.cookie() })).toThrow(/stickiness: .*Use TraefikGateway /);
    expect(found('cilium', { stickiness: Stickiness.cookie() })).toHaveLength(1);
  });

  test.each(['eg', 'public', 'cilium-envoy'])('%s may be its own', (className) => {
    expect(found(className, { stickiness: Stickiness.cookie() })).toEqual([]);
  });

  test('in manifests its policy shows it, and the GatewayClass decides', () => {
    const targetRefs = [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', name: 'web' }];
    const policy = resource('gateway.envoyproxy.io/v1alpha1', 'SecurityPolicy', 'web', { targetRefs });
    const classOf = (controllerName: string) =>
      resource('gateway.networking.k8s.io/v1', 'GatewayClass', 'cilium', { controllerName });
    const count = (...more: object[]) =>
      reported('envoy-foreign-class', [gateway('cilium'), httpRoute(), ...more]).length;
    const own = classOf('gateway.envoyproxy.io/gatewayclass-controller');
    expect([count(), count(policy), count(policy, own)]).toEqual([0, 1, 0]);
  });
});
