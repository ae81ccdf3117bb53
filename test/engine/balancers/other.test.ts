import { clusterOf } from '../../support/manifests';
import { deployment, gateway, httpRoute, ingress, service } from '../../support/objects';
import { pathOf, reported, schemesOf, under } from './proxies';

const tls = [{ secretName: 'web-tls' }];

describe('an unknown controller', () => {
  test('its Ingress is followed to the pods, with nothing else assumed', () => {
    const path = pathOf([deployment(), service(), ingress({}, { ingressClassName: 'kong' })]);
    expect([path.balancer, path.target.value, path.backend.targets.length]).toEqual(['OtherIngress', 'pod', 1]);
    for (const fact of [path.affinity, path.timeout, path.backendProtocol]) expect(fact.state).toBe('unknown');
  });

  test('an HTTPRoute gives what the Gateway API itself says', () => {
    const path = pathOf([gateway('cilium'), httpRoute({ timeouts: { request: '1m30s' }, sessionPersistence: {} })]);
    expect([path.balancer, path.timeout.value?.seconds, path.affinity.value?.kind]).toEqual([
      'GenericGateway',
      90,
      'cookie',
    ]);
  });
});

describe('sessionPersistence', () => {
  const on = (className: string, sessionPersistence: object) => [gateway(className), httpRoute({ sessionPersistence })];
  const crd = (channel: string) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: 'httproutes.gateway.networking.k8s.io',
      annotations: { 'gateway.networking.k8s.io/channel': channel },
    },
  });

  test('it needs the experimental CRDs', () => {
    const severities = (className: string, ...more: object[]) =>
      reported('session-persistence-experimental', [...on(className, { sessionName: 'pod' }), ...more]).map(
        ({ severity }) => severity,
      );
    expect(severities('acme')).toEqual(['warning']);
    expect(severities('eg')).toEqual(['info']);
    expect(severities('eg', crd('standard'))).toEqual(['warning']);
    expect(severities('acme', crd('experimental'))).toEqual([]);
    expect(severities('traefik')).toEqual([]);
  });

  test("another release's field is named", () => {
    const fields = (value: object) => reported('session-persistence-shape', on('eg', value)).map(({ field }) => field);
    expect(fields({ idleTimeout: '1h' })).toEqual(['spec.rules[0].sessionPersistence.idleTimeout']);
    expect(fields({ cookie: { name: 'pod' } })).toEqual(['spec.rules[0].sessionPersistence.cookie']);
    expect(fields({ sessionName: 'pod', absoluteTimeout: '1h' })).toEqual([]);
  });
});

describe('HAProxy', () => {
  const keys = (annotations: Record<string, string>) => under('haproxy.org/', annotations);
  const site = (onIngress: object, onService: object = {}) => [
    service(onService),
    ingress(onIngress, { ingressClassName: 'haproxy' }),
  ];

  test('the cookie counts only on the Service', () => {
    const cookie = keys({ 'cookie-persistence': 'pod' });
    expect(pathOf(site({}, cookie)).affinity.value?.cookie?.name).toBe('pod');
    expect(pathOf(site(cookie)).affinity.value?.kind).toBe('none');
  });

  test("the Service's timeout outweighs the Ingress's, and a bare number is milliseconds", () => {
    const timeout = (value: string) => keys({ 'timeout-server': value });
    expect(pathOf(site({})).timeout.value?.seconds).toBe(50);
    expect(pathOf(site(timeout('1d'))).timeout.value?.seconds).toBe(86400);
    expect(pathOf(site(timeout('1d'), timeout('3000'))).timeout.value?.seconds).toBe(3);
  });

  test("the community's controller is another", () => {
    expect(pathOf(site({ 'haproxy-ingress.github.io/affinity': 'cookie' })).balancer).toBe('OtherIngress');
  });

  test('the redirect needs a port', () => {
    const found = (more = {}) => reported('haproxy-redirect-port', site(keys({ 'ssl-redirect': 'true', ...more })));
    expect(found()).toHaveLength(1);
    expect(found({ 'ssl-redirect-port': '443' })).toEqual([]);
  });
});

describe('Azure Application Gateway', () => {
  const site = (annotations: Record<string, string>, spec = {}) => [
    ingress(
      {
        'kubernetes.io/ingress.class': 'azure/application-gateway',
        ...under('appgw.ingress.kubernetes.io/', annotations),
      },
      spec,
    ),
  ];

  test('it shows the platform, and lets go of a pod slowly', () => {
    expect(clusterOf(site({})).platform).toBe('azure');
    expect(pathOf(site({}))).toMatchObject({
      balancer: 'AzureAppGateway',
      inferred: false,
      timeout: { value: { seconds: 30 } },
    });
    expect(pathOf(site({ 'connection-draining': 'true' })).release).toEqual({ delay: 90, drain: 30 });
  });

  test('with a certificate, port 80 listens only to redirect', () => {
    expect(schemesOf(pathOf(site({}, { tls })))).toEqual(['HTTPS']);
    expect(schemesOf(pathOf(site({ 'ssl-redirect': 'true' }, { tls })))).toEqual(['HTTP>', 'HTTPS']);
  });

  test('its annotations set the cookie, the protocol and the health check', () => {
    const path = pathOf(
      site({ 'cookie-based-affinity': 'true', 'backend-protocol': 'HTTPS', 'health-probe-path': '/up' }),
    );
    expect([path.affinity.value?.kind, path.backendProtocol.value]).toEqual(['cookie', 'tls']);
    expect(path.healthCheck.value).toEqual({
      protocol: 'HTTPS',
      path: '/up',
      port: 'serving',
      host: 'web.example.com',
      followsProtocol: true,
    });
  });
});
