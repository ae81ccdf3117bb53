import { Duration } from 'cdk8s';
import { AzureAppGateway, Entrance, PlainHttp, Stickiness, WebApp } from 'evenkeel';
import { validate } from '../../support/engine';
import { manifestsOf } from '../../support/manifests';
import { deployment, ingress, service } from '../../support/objects';
import { APP, certificate, newChart, outputOf, schemesOf, synthChat, under } from './proxies';

const PREFIX = 'appgw.ingress.kubernetes.io/';
const keys = (annotations: Record<string, string>) => under(PREFIX, annotations);
const balancer = new AzureAppGateway();

describe('the writer', () => {
  test('it states the cookie, the timeout, the drain and the probe', () => {
    const props = { stickiness: Stickiness.cookie(), webSockets: true, readinessPath: '/ready' };
    const { get, faults } = synthChat({ balancer: new AzureAppGateway({ internal: true }), certificate, ...props });
    expect(get('Ingress').spec.ingressClassName).toBe('azure-application-gateway');
    expect(get('Ingress').metadata.annotations).toEqual(
      keys({
        ...{ 'use-private-ip': 'true', 'ssl-redirect': 'true', 'backend-protocol': 'http', 'request-timeout': '3600' },
        ...{ 'connection-draining': 'true', 'connection-draining-timeout': '120' },
        ...{ 'cookie-based-affinity': 'true', 'cookie-based-affinity-distinct-name': 'true' },
        ...{ 'health-probe-path': '/ready', 'health-probe-port': '3000' },
        ...{ 'health-probe-interval': '5', 'health-probe-timeout': '5' },
      }),
    );
    expect(faults).toEqual([]);
  });

  test('HTTP beside HTTPS takes a second Ingress', () => {
    const { paths, faults } = synthChat({ balancer, certificate, plainHttp: PlainHttp.SERVE });
    expect([paths.map(schemesOf), faults]).toEqual([[['HTTPS'], ['HTTP']], []]);
  });

  test("a certificate on the gateway, and TLS to the pod, are named in the balancer's annotations", () => {
    const annotations = keys({ 'appgw-ssl-certificate': 'vault', 'backend-hostname': 'chat.internal' }) as any;
    const { paths, faults } = synthChat({ balancer: new AzureAppGateway({ annotations }), tlsPort: 8443 });
    expect([schemesOf(paths[0]), paths[0].backendProtocol.value, faults]).toEqual([['HTTP>', 'HTTPS'], 'tls', []]);
    expect(paths[0].healthCheck.value).toMatchObject({ protocol: 'HTTPS', port: 'serving' });
    expect(() => synthChat({ balancer, certificate, tlsPort: 8443 })).toThrow(/tlsPort: .*backend-hostname/);
  });

  test.each([
    ['stickiness', Stickiness.cookie({ name: 'pod' })],
    ['stickiness', Stickiness.cookie({ ttl: Duration.hours(1) })],
    ['rewritePrefix', '/v1'],
    ['readiness', { httpGet: { path: '/', port: 9443, scheme: 'HTTPS' } }],
  ])('it refuses a %s that the gateway would not honour', (prop, value) => {
    expect(() => synthChat({ balancer, extraPorts: { admin: 9443 }, [prop]: value })).toThrow(
      new RegExp(`${prop}: .*Use `),
    );
  });

  test('on an Entrance, the app with the longer path must sort first', () => {
    const write = (wide: string, narrow: string) => {
      const chart = newChart();
      const entrance = new Entrance(chart, 'edge', { balancer, hosts: APP.hosts });
      new WebApp(chart, wide, { ...APP, entrance, paths: ['/api'] });
      new WebApp(chart, narrow, { ...APP, entrance, paths: ['/api/v2'] });
      return outputOf(chart).faults;
    };
    expect(write('b', 'a')).toEqual([]);
    expect(() => write('a', 'b')).toThrow(/Give b a name that sorts before a/);
  });
});

function sceneOf() {
  const [workload, front] = [deployment(), service()];
  const entry = ingress({}, { ingressClassName: 'azure-application-gateway' });
  const [container] = workload.spec.template.spec.containers;
  const objects = [workload, front, entry];
  const { paths } = entry.spec.rules[0].http;
  return {
    ...{ objects, entry, container, paths, port: front.spec.ports[0] },
    set: (annotations: Record<string, string>) => Object.assign(entry.metadata.annotations, keys(annotations)),
    tls: (...hosts: string[]) => (entry.spec.tls = [{ hosts, secretName: 'tls' }]),
    addApp(path: string) {
      objects.push(deployment('api'), service({}, {}, 'api'));
      paths.push({ path, pathType: 'Prefix', backend: { service: { name: 'api', port: { number: 80 } } } });
    },
  };
}
type Edit = (scene: ReturnType<typeof sceneOf>) => unknown;

function found(...edits: Edit[]) {
  const scene = sceneOf();
  for (const edit of edits) edit(scene);
  const { findings } = validate(manifestsOf(scene.objects));
  return findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule);
}

const withTlsPort: Edit = ({ container, port }) => {
  container.ports.push({ name: 'https', containerPort: 443 });
  port.targetPort = 'https';
};

/** A fault, the one rule that reports it, and its cure. */
const FAULTS: [string, string, Edit, Edit][] = [
  ['a redirect with no certificate', 'agic-ingress-skipped', (s) => s.set({ 'ssl-redirect': 'true' }), (s) => s.tls()],
  [
    "the class's name in the annotation",
    'agic-ingress-skipped',
    (s) => {
      s.entry.metadata.annotations['kubernetes.io/ingress.class'] = s.entry.spec.ingressClassName;
      delete s.entry.spec.ingressClassName;
    },
    (s) => (s.entry.metadata.annotations['kubernetes.io/ingress.class'] = 'azure/application-gateway'),
  ],
  ['a wildcard in spec.tls', 'agic-tls-unusable', (s) => s.tls('*.example.com'), (s) => s.tls('web.example.com')],
  [
    'spec.tls with no Secret',
    'agic-tls-unusable',
    (s) => (s.entry.spec.tls = [{ hosts: ['web.example.com'] }]),
    (s) => s.set({ 'appgw-ssl-certificate': 'vault' }),
  ],
  [
    'a redirect on a port of its own',
    'agic-tls-unusable',
    (s) => [s.tls(), s.set({ 'ssl-redirect': 'true', 'override-frontend-port': '8443' })],
    (s) => s.set({ 'ssl-redirect': 'false' }),
  ],
  [
    'HTTPS by the port number, and a plain probe',
    'agic-update-rejected',
    withTlsPort,
    (s) => s.set({ 'backend-protocol': 'https', 'health-probe-port': '443' }),
  ],
  [
    'HTTPS by annotation, and a plain probe',
    'health-check-protocol',
    (s) => [withTlsPort(s), s.set({ 'backend-protocol': 'https' })],
    (s) => s.set({ 'health-probe-port': '443' }),
  ],
  [
    'plaintext on pod port 443',
    'tls-to-plaintext-port',
    (s) => (s.container.ports[0].containerPort = 443),
    (s) => s.set({ 'backend-protocol': 'http' }),
  ],
  [
    'an HTTPS probe, and no backend-protocol',
    'plaintext-to-tls-port',
    (s) => (s.container.readinessProbe.httpGet.scheme = 'HTTPS'),
    (s) => s.set({ 'backend-protocol': 'https' }),
  ],
  [
    'a probe path with no slash',
    'agic-update-rejected',
    (s) => (s.container.readinessProbe.httpGet.path = 'up'),
    (s) => (s.container.readinessProbe.httpGet.path = '/up'),
  ],
  [
    'one priority for a redirect and its target',
    'agic-update-rejected',
    (s) => [s.tls(), s.set({ 'ssl-redirect': 'true', 'rule-priority': '10' })],
    (s) => s.set({ 'ssl-redirect': 'false' }),
  ],
  [
    'a path, and no HTTP probe to copy',
    'health-check-path',
    (s) => [(s.paths[0].path = '/api'), (s.container.readinessProbe = { tcpSocket: { port: 8080 } })],
    (s) => s.set({ 'health-probe-path': '/api/up' }),
  ],
  [
    'a probe in a container that does not declare the port',
    'health-check-path',
    (s) => {
      delete s.container.ports;
      s.port.targetPort = 8080;
      s.container.readinessProbe = { httpGet: { path: '/up', port: 8080 } };
    },
    (s) => (s.container.ports = [{ containerPort: 8080 }]),
  ],
  [
    "the Service's port as the probe's",
    'health-check-port',
    (s) => s.set({ 'health-probe-port': '80' }),
    (s) => s.set({ 'health-probe-port': '8080' }),
  ],
  [
    'a shorter path first',
    'agic-path-unmatched',
    (s) => [(s.paths[0].path = '/api'), s.addApp('/api-docs')],
    (s) => s.paths.reverse(),
  ],
  [
    'a regular expression',
    'agic-path-unmatched',
    (s) => Object.assign(s.paths[0], { path: '/api(/|$)(.*)', pathType: 'ImplementationSpecific' }),
    (s) => (s.paths[0].path = '/api/*'),
  ],
  [
    'a path with no wildcard',
    'agic-path-unmatched',
    (s) => Object.assign(s.paths[0], { path: '/api', pathType: 'ImplementationSpecific' }),
    (s) => (s.paths[0].pathType = 'Prefix'),
  ],
  [
    'two sticky backends on a host',
    'agic-cookie-shared',
    (s) => [s.addApp('/api'), s.set({ 'cookie-based-affinity': 'true' })],
    (s) => s.set({ 'cookie-based-affinity-distinct-name': 'true' }),
  ],
];

test.each(FAULTS)('%s is %s, and its cure clears it', (_, rule, fault, cure) => {
  expect(found(fault)).toEqual([rule]);
  expect(found(fault, cure)).toEqual([]);
});

test.each<[Record<string, string>, Record<string, string>]>([
  [{ 'connection-draining-timeout': '60' }, { 'connection-draining': 'true' }],
  [{ 'backend-path-prefix': '/$1' }, { 'backend-path-prefix': '/' }],
  [{ 'health-probe-status-codes': '200 401' }, { 'health-probe-status-codes': '200-399, 401' }],
])('%j is a faulty annotation', (fault, cure) => {
  expect(found((s) => s.set(fault))).toEqual([expect.stringMatching(/^annotation-/)]);
  expect(found((s) => s.set({ ...fault, ...cure }))).toEqual([]);
});

test('in a whole cluster, a missing Service stops the updates of all apps', () => {
  const { findings } = validate(manifestsOf([sceneOf().entry]), { complete: true });
  const message = expect.stringContaining('other routes stop being updated');
  expect(findings).toContainEqual(expect.objectContaining({ rule: 'backend-service-missing', message }));
});
