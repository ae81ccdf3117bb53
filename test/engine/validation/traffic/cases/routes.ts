import { casesFor, NGINX, type Scene } from '../scenes';

const tlsFor = (s: Scene, ...hosts: string[]) => (s.entry.spec.tls = [{ hosts, secretName: 'tls' }]);
const firstPath = (s: Scene) => s.entry.spec.rules[0].http.paths[0];
const starred = (s: Scene, pathType: string) => Object.assign(firstPath(s), { path: '/api/*', pathType });

function job(s: Scene, app = 'web', kind = 'Job') {
  const template = {
    metadata: { labels: { app } },
    spec: { restartPolicy: 'Never', containers: [{ name: 'migrate', image: 'migrate:1' }] },
  };
  const spec = kind === 'Job' ? { template } : { schedule: '0 * * * *', jobTemplate: { spec: { template } } };
  s.addKind('batch/v1', kind, spec, { name: 'migrate' });
}

function twin(s: Scene, object: any) {
  return s.add({ ...structuredClone(object), metadata: { ...structuredClone(object.metadata), name: 'shop' } });
}

function pinnedTwin(s: Scene) {
  s.service.spec.loadBalancerIP = '203.0.113.7';
  return twin(s, s.service);
}

const STATIC_IP = 'kubernetes.io/ingress.global-static-ip-name';
const staticIp = (s: Scene, ingress: any, name: string) => s.annotate(ingress, { [STATIC_IP]: name });

const rewriteTo = (replaceFullPath: string) => [
  { type: 'URLRewrite', urlRewrite: { path: { type: 'ReplaceFullPath', replaceFullPath } } },
];

export const ROUTE_CASES = [
  ...casesFor(
    'address-conflict',
    ['two Services', 'service', pinnedTwin, /^warning Service: Service\/web .*80\/TCP/],
    ['two Ingresses', 'gke', (s) => [staticIp(s, s.entry, 'edge'), twin(s, s.entry)], /^warning Ingress: .*"edge"/],
    [
      'two Gateways',
      'gateway',
      (s) => [(s.front.spec.addresses = [{ type: 'NamedAddress', value: 'edge' }]), twin(s, s.front)],
      /^warning Gateway: .*"edge"/,
    ],
    ['different ports', 'service', (s) => (pinnedTwin(s).spec.ports[0].port = 81)],
    ['different addresses', 'gke', (s) => [staticIp(s, s.entry, 'edge'), staticIp(s, twin(s, s.entry), 'other')]],
  ),
  ...casesFor(
    'tls-host-mismatch',
    ['another host', 'nginx', (s) => tlsFor(s, 'www.example.com'), /^warning Ingress: .*List web.example.com/],
    [
      'a wildcard for two labels',
      'nginx',
      (s) => [tlsFor(s, '*.example.com'), (s.entry.spec.rules[0].host = 'a.web.example.com')],
      /a.web.example.com/,
    ],
    ['a wildcard', 'nginx', (s) => tlsFor(s, '*.example.com')],
    ['a spare name', 'nginx', (s) => tlsFor(s, 'web.example.com', 'example.com')],
    ['a wildcard rule', 'nginx', (s) => [tlsFor(s, 'a.example.com'), (s.entry.spec.rules[0].host = '*.example.com')]],
  ),
  ...casesFor(
    'path-wildcard',
    ['a prefix', 'unknown', (s) => starred(s, 'Prefix'), /^warning Ingress: .*Write "\/api" with pathType: Prefix/],
    ['a glob on a proxy', 'nginx', (s) => starred(s, 'ImplementationSpecific'), /404/],
    ['an HTTPRoute', 'gateway', (s) => (s.entry.spec.rules[0].matches[0].path.value = '/*'), /"\/" with type/],
    ['a glob on an ALB', 'alb', (s) => starred(s, 'ImplementationSpecific')],
    ['a glob on an unknown controller', 'unknown', (s) => starred(s, 'ImplementationSpecific')],
    [
      'a regular expression',
      'nginx',
      (s) => [starred(s, 'ImplementationSpecific'), s.annotate(s.entry, { 'use-regex': 'true' }, NGINX)],
    ],
  ),
  ...casesFor(
    'rewrite-capture-literal',
    [
      'a capture',
      'gateway',
      (s) => (s.entry.spec.rules[0].filters = rewriteTo('/$2')),
      /^error HTTPRoute: \$2 is not filled in/,
    ],
    ['a fixed path', 'gateway', (s) => (s.entry.spec.rules[0].filters = rewriteTo('/$metadata'))],
  ),
  ...casesFor(
    'route-serves-nothing',
    ['no weight', 'gateway', (s) => (s.backend.weight = 0), /^warning HTTPRoute: .*weight 0/],
    ['no parent', 'gateway', (s) => delete s.entry.spec.parentRefs, /name: web/],
    ['one idle backend', 'gateway', (s) => s.entry.spec.rules[0].backendRefs.push({ ...s.backend, weight: 0 })],
  ),
  ...casesFor(
    'selector-too-wide',
    ['a Job', 'none', (s) => [job(s), (s.port.targetPort = 8080)], /^warning Service: .*Job\/migrate.*refused/],
    ['a CronJob behind a route', 'nginx', (s) => job(s, 'web', 'CronJob'), /CronJob\/migrate.*named port/],
    ['a Job that lacks the named port', 'none', (s) => job(s)],
    ['a Job with its own label', 'nginx', (s) => job(s, 'migrate')],
  ),
  ...casesFor('backend-port-missing', [
    'a UDP port',
    'nginx',
    (s) => (s.port.protocol = s.app.ports[0].protocol = 'UDP'),
    /^warning Service: .*UDP only/,
  ]),
  ...casesFor(
    'backend-service-missing',
    [
      'the only Service is unrouted',
      'nginx',
      (s) => (s.backend.name = 'frontend'),
      /^warning .*Point the route at the Service web/,
    ],
    ['the only Service lacks the port', 'nginx', (s) => Object.assign(s.backend, { name: 'db', port: { number: 81 } })],
  ),
  ...casesFor('target-port-undeclared', [
    'only a probe shows the port',
    'none',
    (s) => [delete s.app.ports, delete s.port.targetPort, (s.app.readinessProbe.httpGet.port = 3000)],
    /Set targetPort to 3000/,
  ]),
  ...casesFor(
    'probe-port-unknown',
    [
      'a number that nothing shows',
      'none',
      (s) => (s.app.readinessProbe.httpGet.port = 3000),
      /^warning .*Use port 8080/,
    ],
    [
      'a number in a flag',
      'none',
      (s) => [(s.app.readinessProbe.httpGet.port = 3000), (s.app.args = ['--admin=:3000'])],
    ],
    ['a loopback host', 'none', (s) => (s.app.readinessProbe.httpGet.host = 'localhost'), /^warning .*the node/],
    [
      "a loopback host on the node's network",
      'none',
      (s) => [(s.app.readinessProbe.httpGet.host = 'localhost'), (s.pod.hostNetwork = true)],
    ],
  ),
  ...casesFor(
    'listens-on-loopback',
    ['a flag', 'nginx', (s) => (s.app.args = ['--host', '127.0.0.1']), /^warning Deployment: .*0.0.0.0/],
    ['a variable', 'nginx', (s) => (s.app.env = [{ name: 'BIND_ADDR', value: 'localhost:8080' }]), /localhost:8080/],
    ['another port', 'nginx', (s) => (s.app.args = ['--listen=127.0.0.1:9090'])],
    ['every address', 'nginx', (s) => (s.app.args = ['--host', '0.0.0.0'])],
  ),
  ...casesFor('stickiness-best-effort', [
    'a balanced cookie for several pods',
    'nginx',
    (s) => s.annotate(s.entry, { affinity: 'cookie' }, NGINX),
    /^warning .*persistent/,
  ]),
  ...casesFor(
    'websocket-timeout',
    ['a host', 'nginx', (s) => (s.entry.spec.rules[0].host = 'ws.example.com'), /the host "ws.example.com"/],
    ['a flag', 'nginx', (s) => (s.app.args = ['--websocket-port=8080']), /the flag/],
    ["a client's flag", 'nginx', (s) => (s.app.args = ['--websocket-url=wss://example.com'])],
  ),
];
