import { validate } from '../../support/engine';
import { manifestsOf } from '../../support/manifests';

const HOST = 'a.example.com';
const AWS = 'service.beta.kubernetes.io/aws-load-balancer-';
const prefixed = (prefix: string, values: object) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [prefix + key, value]));
const object = (apiVersion: string, kind: string, metadata: object, rest: object) => ({
  ...{ apiVersion, kind, metadata: { name: 'web', namespace: 'shop', ...metadata } },
  ...rest,
});
const pods = (container: object = {}, metadata: object = {}, name = 'web') => {
  const template = {
    metadata: { labels: { app: name }, ...metadata },
    spec: { containers: [{ name, image: 'web:1', ...container }] },
  };
  return object('apps/v1', 'Deployment', { name }, { spec: { selector: { matchLabels: { app: name } }, template } });
};
const service = (spec: object = {}, annotations = {}) => {
  const usual = { selector: { app: 'web' }, ports: [{ name: 'http', port: 80, targetPort: 8080 }] };
  return object('v1', 'Service', { annotations }, { spec: { ...usual, ...spec } });
};
const ingress = (ingressClassName?: string, annotations = {}, spec = {}, path = '/', name = 'web') => {
  const paths = [{ path, pathType: 'Prefix', backend: { service: { name: 'web', port: { number: 80 } } } }];
  const rules = [{ host: HOST, http: { paths } }];
  return object(
    'networking.k8s.io/v1',
    'Ingress',
    { name, annotations },
    { spec: { ingressClassName, rules, ...spec } },
  );
};
const nginx = (values: object, spec = {}) => ingress('nginx', prefixed('nginx.ingress.kubernetes.io/', values), spec);

/** A rule, what it says of the faulty objects, those, and the same with the fault cured. */
type Case = [string, RegExp, object[], object[]];
const pair = <T>(rule: string, says: RegExp, make: (value: T) => object[], bad: T, good: T): Case => [
  ...([rule, says] as const),
  make(bad),
  make(good),
];

const bare = service({ selector: undefined });
const slice = ({ label = 'web', port = 'http', namespace = 'shop' }) => [
  bare,
  object(
    'discovery.k8s.io/v1',
    'EndpointSlice',
    { name: 'web-1', namespace, labels: label ? { 'kubernetes.io/service-name': label } : {} },
    { addressType: 'IPv4', ports: [{ name: port, port: 8080 }], endpoints: [{ addresses: ['10.0.0.1'] }] },
  ),
];
const endpoints = (name: string) =>
  object('v1', 'Endpoints', { name }, { subsets: [{ ports: [{ name: 'http', port: 8080 }] }] });
const JOIN = 'endpoints-not-joined';
const ENDPOINTS = [
  pair<object>(JOIN, /label .* is "web-svc"/, slice, { label: 'web-svc' }, {}),
  pair<object>(JOIN, /label .* is missing/, slice, { label: '' }, {}),
  pair<object>(JOIN, /joined by name.*"web".*"http"/, slice, { port: 'web' }, {}),
  pair<object>(JOIN, /own namespace/, slice, { namespace: 'other' }, {}),
  pair(JOIN, /its name, which is "legacy"/, (name) => [bare, endpoints(name)], 'legacy', 'web'),
  pair(JOIN, /overwrites/, (each) => [each, endpoints('web')], service(), bare),
  pair(JOIN, /does not reach Deployment/, (each) => [each, pods()], bare, service()),
];

const TLS = { tls: [{ hosts: [HOST], secretName: 'web-tls' }] };
const secret = (metadata = {}, rest = {}) => {
  const usual = { type: 'kubernetes.io/tls', stringData: { 'tls.crt': 'a', 'tls.key': 'b' } };
  return object('v1', 'Secret', { name: 'web-tls', ...metadata }, { ...usual, ...rest });
};
const certificate = (spec = {}) => {
  const usual = { secretName: 'web-tls', dnsNames: ['*.example.com'], issuerRef: { name: 'ca' } };
  return object('cert-manager.io/v1', 'Certificate', { name: 'web-tls' }, { spec: { ...usual, ...spec } });
};
const listeners = [{ name: 'https', port: 443, protocol: 'HTTPS', tls: { certificateRefs: [{ name: 'web-tls' }] } }];
const gateway = object('gateway.networking.k8s.io/v1', 'Gateway', {}, { spec: { gatewayClassName: 'eg', listeners } });
const routes = [{ kind: 'Rule', match: `Host(\`${HOST}\`)`, middlewares: [{ name: 'strip' }] }];
const router = object('traefik.io/v1alpha1', 'IngressRoute', {}, { spec: { routes, tls: { secretName: 'web-tls' } } });
const issuer = (kind: string) => object('cert-manager.io/v1', kind, { name: 'ca' }, {});
const secured = (each: object) => [nginx({}, TLS), each];
const elsewhere = secret({ namespace: 'other' });
const SECRET = 'tls-secret-unusable';
const SECRETS = [
  ...[nginx({}, TLS), gateway, router].flatMap((user) => [
    pair(SECRET, /^warning .*in the namespace other/, (each) => [user, each], elsewhere, secret()),
    pair(SECRET, /gives "web-tsl"/, (each) => [user, each], secret({ name: 'web-tsl' }), secret({ name: 'unrelated' })),
  ]),
  pair(SECRET, /namespace/, (a) => [ingress('nginx', a, TLS), elsewhere], {}, { 'cert-manager.io/issuer': 'ca' }),
  pair(SECRET, /no key tls.crt/, secured, secret({}, { type: 'Opaque', stringData: { crt: 'a' } }), secret()),
  pair(SECRET, /^info .*not of the type/, (user) => [user, secret({}, { type: 'Opaque' })], gateway, nginx({}, TLS)),
  pair(SECRET, /gives "made"/, secured, certificate({ secretName: 'made' }), certificate()),
  pair(SECRET, /not issued for a.example.com/, secured, certificate({ dnsNames: ['*.com'] }), certificate()),
  pair(SECRET, /of the kind ClusterIssuer/, (kind) => [certificate(), issuer(kind)], 'ClusterIssuer', 'Issuer'),
];

const snippet = (kind: string, says: RegExp, bad: string, good: string) =>
  pair('controller-refuses', says, (text) => [nginx({ [`${kind}-snippet`]: text })], bad, good);
const UNMET = 'nginx-annotation-unmet';
const unmet = (says: RegExp, bad: object, cure: object) =>
  pair(UNMET, says, (values) => [nginx(values)], bad, { ...bad, ...cure });
const controller = (tag: string, args: string[] = []) =>
  pods({ image: `registry.k8s.io/ingress-nginx/controller:${tag}`, args }, {}, 'proxy');
const users = (key: string) => [nginx({ 'auth-secret': 'web-tls' }), secret({}, { stringData: { [key]: 'a' } })];
const login = nginx({ 'auth-signin': 'https://$host/oauth2/start' });
const passing = (flag: string) => [nginx({ 'ssl-passthrough': 'true' }), controller('v1.12.1', [flag])];
const NGINX = [
  snippet('server', /duplicate location/, 'location / { return 200; }', 'location /a { return 200; }'),
  snippet('configuration', /proxy-read-timeout/, 'proxy_read_timeout 9s;', '# proxy_read_timeout 9s;'),
  snippet('configuration', /header twice/, 'proxy_set_header Host a;', 'proxy_set_header X-A "}";'),
  snippet('configuration', /no semicolon/, 'add_header A b\nadd_header C d;', 'add_header A\n  "${b};#";'),
  snippet('server', /log format "main"/, 'access_log /dev/stdout main;', 'access_log /dev/stdout upstreaminfo;'),
  snippet('server', /braces/, 'if ($a) { return 403;', 'if ($a ~ "b{2}") { return 403; }'),
  unmet(/not turned on/, { 'cors-allow-origin': '*' }, { 'enable-cors': 'true' }),
  unmet(/does not see/, { 'ssl-passthrough': 'true', 'rewrite-target': '/' }, { 'ssl-passthrough': 'false' }),
  unmet(/with its namespace/, { 'auth-tls-secret': 'ca' }, { 'auth-tls-secret': 'shop/ca' }),
  unmet(/search domains/, { 'auth-url': 'http://auth:80/' }, { 'auth-url': 'http://auth.shop.svc.cluster.local/' }),
  unmet(/to itself/, { 'app-root': '/' }, { 'app-root': '/app' }),
  unmet(/loop/, { 'permanent-redirect': `https://${HOST}/new` }, { 'permanent-redirect': 'https://b.example.com' }),
  pair(UNMET, /no key "auth"/, users, 'users', 'auth'),
  pair(UNMET, /^info .*loop/, (path) => [login, ingress('nginx', {}, {}, path, 'login')], '/other', '/oauth2'),
  pair(UNMET, /runs without/, passing, '--v=2', '--enable-ssl-passthrough'),
];

const grpc = (spec: object) => nginx({ 'backend-protocol': 'GRPC' }, spec);
const nlb = (values: object, spec = {}) =>
  service(
    { type: 'LoadBalancer', ...spec },
    { ...prefixed(AWS, { type: 'external', ...values }), 'external-dns.alpha.kubernetes.io/hostname': HOST },
  );
const overTls = (values: object) => [
  nlb(
    { 'ssl-cert': 'arn:aws:acm:us-east-1:111122223333:certificate/a', ...values },
    { ports: [{ name: 'grpc', port: 443 }] },
  ),
];
const caller = (value: string, metadata = {}) => pods({ env: [{ name: 'URL', value }] }, metadata, 'caller');
const meshed = (annotations: object) => (port: object) => [
  service({ ports: [{ name: 'db', port: 6033, ...port }] }),
  pods(),
  caller('web.shop:6033', { annotations }),
];
const [istio, linkerd] = [meshed({ 'sidecar.istio.io/inject': 'true' }), meshed({ 'linkerd.io/inject': 'enabled' })];
const MISMATCH = 'protocol-mismatch';
const PROTOCOLS = [
  pair<object>(MISMATCH, /^info .*only over TLS/, (spec) => [grpc(spec)], {}, TLS),
  pair(MISMATCH, /^warning .*only over TLS/, (tag) => [grpc({}), controller(tag)], 'v1.9.6', 'v1.10.0'),
  pair<object>(MISMATCH, /does not offer HTTP.2/, overTls, {}, { 'alpn-policy': 'HTTP2Preferred' }),
  pair<object>(MISMATCH, /server speaks first.*hang/, istio, {}, { appProtocol: 'tcp' }),
  pair<object>(MISMATCH, /server speaks first.*hang/, istio, { targetPort: 3306 }, { port: 3306 }),
  pair<object>(MISMATCH, /^info .*stalls for 10 s/, linkerd, {}, { targetPort: 3306 }),
];

const called = (values: object) => [nlb(values), pods(), caller(`https://${HOST}/api`)];
const hashed = (more: object) => {
  const loadBalancer = { consistentHash: { httpHeaderName: 'user' }, ...more };
  const spec = { host: 'web', trafficPolicy: { loadBalancer, outlierDetection: { interval: '9s' } } };
  return [object('networking.istio.io/v1', 'DestinationRule', {}, { spec })];
};
const probed = (name: string) => (ports: object[]) => [
  pods({ ports, readinessProbe: { httpGet: { path: '/ready', port: 8080 } } }),
  service({ type: 'NodePort' }),
  ingress(undefined, { 'kubernetes.io/ingress.class': name }),
];
const classed = (name?: string) => [
  ingress(name),
  object(
    'networking.k8s.io/v1',
    'IngressClass',
    { name: 'edge', namespace: undefined },
    { spec: { controller: 'k8s.io/ingress-nginx' } },
  ),
];
const middleware = (metadata: object) => [
  router,
  object('traefik.io/v1alpha1', 'Middleware', { name: 'strip', ...metadata }, { spec: { compress: {} } }),
];
const codes = (value: string) => [
  ingress(
    'alb',
    prefixed('alb.ingress.kubernetes.io/', { 'backend-protocol-version': 'GRPC', 'success-codes': value }),
  ),
];
const [ON_NODES, DECLARED] = [{ 'nlb-target-type': 'instance' }, [{ containerPort: 8080 }]];
const OTHERS = [
  pair<object>('nlb-hairpin', /caller's own node/, called, ON_NODES, { 'nlb-target-type': 'ip' }),
  pair<object>('nlb-hairpin', /internal NLB/, called, ON_NODES, { ...ON_NODES, scheme: 'internet-facing' }),
  pair<object>('istio-setting-ineffective', /own zone/, hashed, {}, { localityLbSetting: { enabled: false } }),
  pair('health-check-path', /AGIC ignores .* containerPort/, probed('azure/application-gateway'), [], DECLARED),
  pair('health-check-path', /GKE does not copy .* containerPort/, probed('gce'), [], DECLARED),
  pair('ingress-class-unmatched', /names no class/, classed, undefined, 'edge'),
  pair('ingress-class-unmatched', /is named "egde"/, classed, 'egde', 'edge'),
  pair<object>('controller-refuses', /no Middleware .* one in other/, middleware, { namespace: 'other' }, {}),
  pair<object>('controller-refuses', /no Middleware .* "strips"/, middleware, { name: 'strips' }, {}),
  pair('controller-refuses', /only gRPC's codes/, codes, '200', '0'),
];

test.each([...ENDPOINTS, ...SECRETS, ...NGINX, ...PROTOCOLS, ...OTHERS])('%s: %s', (id, says, bad, good) => {
  const reported = (objects: object[]) =>
    validate(manifestsOf(objects))
      .findings.filter(({ rule }) => rule === id)
      .map(({ severity, message, fix }) => `${severity} ${message} ${fix}`);
  expect(reported(bad)).toEqual([expect.stringMatching(says)]);
  expect(reported(good)).toEqual([]);
});
