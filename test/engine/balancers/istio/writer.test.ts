import { Duration, Size } from 'cdk8s';
import { AppProtocol, Auth, IstioGateway, Stickiness } from 'evenkeel';
import { certificate, synthChat } from '../proxies';

const balancer = new IstioGateway();

test('a sticky app with WebSockets gets a cookie that Istio issues, and an hour', () => {
  const stickiness = Stickiness.cookie({ ttl: Duration.hours(48) });
  const { get, faults, paths } = synthChat({ balancer, certificate, stickiness, webSockets: true });
  expect(get('Gateway').spec.gatewayClassName).toBe('istio');
  expect(get('HTTPRoute').spec.rules[0].timeouts).toEqual({ request: '3600s' });
  const httpCookie = { name: 'chat-affinity', path: '/', ttl: '172800s', attributes: [{ name: 'Secure' }] };
  expect(get('DestinationRule').spec).toEqual({
    host: 'chat',
    trafficPolicy: { loadBalancer: { consistentHash: { httpCookie } } },
  });
  expect([faults, paths[0].affinity.value?.cookie?.secure]).toEqual([[], true]);
});

test('gRPC is declared on the port, and has no timeout', () => {
  const { get, faults, paths } = synthChat({ balancer, certificate, protocol: AppProtocol.GRPC });
  expect(get('Service').spec.ports[0].appProtocol).toBe('kubernetes.io/h2c');
  expect([faults, paths[0].timeout.value?.seconds]).toEqual([[], Infinity]);
});

test.each([
  [balancer, 'talk', 'chat'],
  [new IstioGateway({ gateway: { name: 'edge', namespace: 'ingress', httpListener: 'http' } }), 'ingress', 'edge'],
])("a NetworkPolicy admits the Gateway's own pods", (each, namespace, name) => {
  const { get, faults } = synthChat({ balancer: each, networkPolicy: true });
  expect(get('NetworkPolicy').spec.ingress[0].from).toContainEqual({
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
    podSelector: { matchLabels: { 'gateway.networking.k8s.io/gateway-name': name } },
  });
  expect(faults).toEqual([]);
});

test.each([
  { allowCidrs: ['203.0.113.0/24'] },
  { auth: Auth.basic('users') },
  { maxBodySize: Size.mebibytes(1) },
  { tlsPort: 8443 },
])('refuses %j with another balancer', (props) => {
  expect(() => synthChat({ balancer, certificate, ...props })).toThrow(
    new RegExp(`${Object.keys(props)}: .*TraefikGateway`),
  );
});
