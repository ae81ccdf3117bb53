import { trace, validate } from '../../../support/engine';
import { type Edit, edited, HOST, reported, type Scene, summaries } from './scene';

const AWS = 'service.beta.kubernetes.io/aws-load-balancer-';
const ARN = 'arn:aws:acm:eu-west-1:111122223333:certificate/0a1b2c3d-1111-2222-3333-444455556666';

const asIs = () => undefined;
const last = (s: Scene) => s.objects.at(-1);
const both =
  (...edits: Edit[]) =>
  (s: Scene) =>
    edits.forEach((edit) => edit(s));
const to = (subset: string, weight?: number) => ({
  destination: { host: 'web', port: { number: 80 }, subset },
  weight,
});
const traffic = (trafficPolicy: object) => (s: Scene) => (s.policy.spec.trafficPolicy = structuredClone(trafficPolicy));
const hash = (consistentHash: object) => traffic({ loadBalancer: { consistentHash } });
const cookie = hash({ httpCookie: { name: 'pod', path: '/', ttl: '0s' } });
const inMesh: Edit = (s) => Object.assign(s.route.spec, { hosts: ['web'], gateways: undefined });
const v2: Edit = (s) => s.version('v2');
const split: Edit = (s) => (s.rule.route = [to('v1', 90), to('v2', 10)]);
const retried: Edit = (s) => Object.assign(s.rule, { timeout: '60s', retries: { attempts: 2, perTryTimeout: '20s' } });
const strict: Edit = (s) => s.istio('PeerAuthentication', 'default', { mtls: { mode: 'STRICT' } });
const allow = (rule: object) => (s: Scene) =>
  s.istio('AuthorizationPolicy', 'web', { selector: { matchLabels: { app: 'web' } }, rules: [rule] });
const before =
  (uri: object, more = {}) =>
  (s: Scene) =>
    s.route.spec.http.unshift({ match: [{ uri }], route: [to('v1')], timeout: '60s', ...more });
const secondServer = (hosts: string[], credentialName: string) => (s: Scene) =>
  s.istio('Gateway', 'other', {
    ...s.gateway.spec,
    servers: [{ ...s.secure, hosts, tls: { mode: 'SIMPLE', credentialName } }],
  });
const secret = (s: Scene) => s.add('v1', 'Secret', 'shop-tls', undefined, 'istio-system');

function passThrough(s: Scene) {
  s.secure.tls = { mode: 'PASSTHROUGH' };
  s.app.readinessProbe.httpGet.scheme = 'HTTPS';
  s.port.name = 'tls';
  Object.assign(s.route.spec, { http: undefined, tls: [{ ...s.rule, match: [{ sniHosts: [HOST] }] }] });
}

function nlbEndsTls(s: Scene) {
  const keys = {
    type: 'external',
    'nlb-target-type': 'ip',
    scheme: 'internet-facing',
    'ssl-cert': ARN,
    'ssl-ports': '443',
  };
  s.front.metadata.annotations = Object.fromEntries(Object.entries(keys).map(([key, value]) => [AWS + key, value]));
  s.objects.unshift({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: 'istio-system', labels: { 'elbv2.k8s.aws/pod-readiness-gate-inject': 'enabled' } },
  });
  Object.assign(s.secure, { port: { ...s.secure.port, protocol: 'HTTP' }, tls: undefined });
}

function nginx(s: Scene) {
  const paths = [{ path: '/', pathType: 'Prefix', backend: { service: { name: 'web', port: { number: 80 } } } }];
  s.add('networking.k8s.io/v1', 'Ingress', 'web', {
    ingressClassName: 'nginx',
    rules: [{ host: 'old.example.com', http: { paths } }],
  });
}

function delegated(s: Scene) {
  s.route.spec.http = [{ match: [{ uri: { prefix: '/api' } }], delegate: { name: 'api' } }];
  s.istio('VirtualService', 'api', { http: [Object.assign(s.rule, { match: [{ uri: { prefix: '/api/v1' } }] })] });
}

/** A sound setup, a fault in it as a user would make it, and the kind of the one finding that the fault must get. */
type Pair = [title: string, sound: Edit, fault: Edit, kind: string];

const PAIRS: Record<string, Pair[]> = {
  'istio-route-not-attached': [
    ['a Gateway without its namespace', asIs, (s) => (s.route.spec.gateways = ['public']), 'VirtualService'],
    [
      'a typo in the Gateway',
      (s) => (s.route.spec.gateways = ['public.istio-system.svc.cluster.local']),
      (s) => (s.route.spec.gateways = ['istio-system/pubilc']),
      'VirtualService',
    ],
    ['no gateways', asIs, (s) => delete s.route.spec.gateways, 'VirtualService'],
    [
      'another host',
      (s) => (s.secure.hosts = ['*.example.com']),
      (s) => (s.route.spec.hosts = ['example.com']),
      'VirtualService',
    ],
    [
      'a host for another namespace',
      (s) => (s.plain.hosts = s.secure.hosts = [`shop/${HOST}`]),
      (s) => (s.plain.hosts = s.secure.hosts = [`./${HOST}`]),
      'VirtualService',
    ],
    ['a host that only redirects', asIs, (s) => (s.secure.hosts = ['www.example.com']), 'VirtualService'],
    [
      'exportTo',
      (s) => (s.route.spec.exportTo = ['.', 'istio-system']),
      (s) => s.route.spec.exportTo.pop(),
      'VirtualService',
    ],
    ['http rules behind passthrough', asIs, (s) => (s.secure.tls = { mode: 'PASSTHROUGH' }), 'VirtualService'],
    [
      'mesh left out',
      (s) => [s.route.spec.hosts.push('web'), s.route.spec.gateways.push('mesh')],
      (s) => s.route.spec.gateways.pop(),
      'VirtualService',
    ],
    ['half a host in the mesh', inMesh, (s) => (s.route.spec.hosts = ['web.shop']), 'VirtualService'],
    [
      "a match for the pods' port",
      (s) => (s.rule.match = [{ port: 443 }]),
      (s) => (s.rule.match = [{ port: 8443 }]),
      'VirtualService',
    ],
    ['a delegate elsewhere', delegated, (s) => (s.route.spec.http[0].delegate.namespace = 'api'), 'VirtualService'],
  ],
  'istio-match-ineffective': [
    ['the wide rule first', before({ prefix: '/api' }), (s) => s.route.spec.http.reverse(), 'VirtualService'],
    [
      'a header rule behind its path',
      both(before({ prefix: '/api' }), (s) => (s.rule.match = [{ headers: { beta: { exact: '1' } } }])),
      (s) => (s.rule.match[0].uri = { prefix: '/api/v2' }),
      'VirtualService',
    ],
    [
      'a regex as a prefix',
      (s) => (s.rule.match = [{ uri: { regex: '^/api.*' } }]),
      (s) => (s.rule.match[0].uri.regex = '^/api'),
      'VirtualService',
    ],
    [
      'a doubled slash',
      before({ prefix: '/api/' }, { rewrite: { uri: '/' } }),
      (s) => (s.route.spec.http[0].match[0].uri.prefix = '/api'),
      'VirtualService',
    ],
    [
      'a redirect to itself',
      before({ exact: '/' }, { route: undefined, redirect: { uri: '/app' } }),
      (s) => ((s.route.spec.http[0].match[0].uri = { prefix: '/' }), s.route.spec.http.pop()),
      'VirtualService',
    ],
    [
      'a redirect to HTTPS on HTTPS',
      (s) => s.route.spec.http.unshift({ match: [{ port: 80 }], redirect: { scheme: 'https' } }),
      (s) => (s.route.spec.http[0].match = [{ uri: { prefix: '/login' } }]),
      'VirtualService',
    ],
    [
      "another VirtualService's wider prefix",
      both(before({ prefix: '/api' }), (s) =>
        s.istio('VirtualService', 'v2', {
          ...s.route.spec,
          http: [{ match: [{ uri: { prefix: '/v2' } }], route: [to('v1')] }],
        }),
      ),
      (s) => (last(s).spec.http[0].match[0].uri.prefix = '/api/v2'),
      'VirtualService',
    ],
    ['a delegate outside its parent', delegated, (s) => (s.rule.match[0].uri.prefix = '/v1'), 'VirtualService'],
    [
      'two that take all',
      (s) =>
        s.istio('VirtualService', 'api', {
          ...s.route.spec,
          http: [{ match: [{ uri: { prefix: '/api' } }], route: [to('v1')], timeout: '60s' }],
        }),
      (s) => delete last(s).spec.http[0].match,
      'VirtualService',
    ],
  ],
  'istio-destination-unreachable': [
    ['an unknown subset', asIs, (s) => (s.destination.subset = 'v3'), 'VirtualService'],
    ['no DestinationRule', asIs, (s) => s.objects.pop(), 'VirtualService'],
    ['a hidden DestinationRule', asIs, (s) => (s.policy.spec.exportTo = ['.']), 'VirtualService'],
    ['a subset with no pods', (s) => (s.rule.route = [to('v1', 100), to('v2', 0)]), split, 'DestinationRule'],
    ['a Service for one version', both(v2, split), (s) => (s.service.spec.selector.version = 'v1'), 'Service'],
    [
      'half a host',
      (s) => (s.destination.host = 'web.shop.svc.cluster.local'),
      (s) => (s.destination.host = 'web.shop'),
      'VirtualService',
    ],
    [
      'no port among several',
      (s) => delete s.destination.port,
      (s) => s.service.spec.ports.push({ name: 'metrics', port: 9090, targetPort: 15020 }),
      'VirtualService',
    ],
    ['a weight left out', both(v2, split), (s) => delete s.rule.route[1].weight, 'VirtualService'],
    [
      'a subset within another',
      both(v2, split),
      (s) => (s.policy.spec.subsets[0].labels = { app: 'web' }),
      'VirtualService',
    ],
  ],
  'istio-server-not-serving': [
    ["another chart's selector", asIs, (s) => (s.gateway.spec.selector = { istio: 'ingress' }), 'Gateway'],
    [
      'a port that the Service lacks',
      (s) => (s.secure.port.number = 8443),
      (s) => (s.secure.port.number = 9443),
      'Gateway',
    ],
    ['the Secret beside the app', secret, (s) => (last(s).metadata.namespace = 'shop'), 'Gateway'],
    ['HTTPS with no certificate', asIs, (s) => delete s.secure.tls, 'Gateway'],
    [
      'two servers for a host',
      secondServer(['b.example.com'], 'b'),
      (s) => (last(s).spec.servers[0].hosts = [HOST]),
      'Gateway',
    ],
    [
      'two servers for a certificate',
      secondServer(['b.example.com'], 'b'),
      (s) => (last(s).spec.servers[0].tls = s.secure.tls),
      'Gateway',
    ],
    [
      'TLS ends before a port with no server',
      both(nlbEndsTls, (s) => delete s.plain.tls),
      (s) => s.gateway.spec.servers.pop(),
      'Service',
    ],
    [
      'TLS again with no server name',
      both(nlbEndsTls, (s) => [
        s.front.spec.ports.shift(),
        s.gateway.spec.servers.shift(),
        (s.front.metadata.annotations[`${AWS}backend-protocol`] = 'ssl'),
        Object.assign(s.secure, { hosts: ['*'], tls: { mode: 'SIMPLE', credentialName: 'a' } }),
        (s.secure.port.protocol = 'HTTPS'),
      ]),
      (s) => (s.secure.hosts = [HOST]),
      'Gateway',
    ],
  ],
  'istio-traffic-refused': [
    ['STRICT behind another proxy', strict, nginx, 'PeerAuthentication'],
    [
      'STRICT but for the port',
      both(nginx, strict, (s) =>
        s.istio('PeerAuthentication', 'web', {
          selector: { matchLabels: { app: 'web' } },
          portLevelMtls: { 8080: { mode: 'PERMISSIVE' } },
        }),
      ),
      (s) => s.objects.pop(),
      'PeerAuthentication',
    ],
    ['STRICT with TLS disabled', traffic({ tls: { mode: 'DISABLE' } }), strict, 'DestinationRule'],
    [
      'mutual TLS with no sidecar',
      traffic({ tls: { mode: 'ISTIO_MUTUAL' } }),
      (s) => delete s.namespace.metadata.labels,
      'DestinationRule',
    ],
    ['TLS twice', passThrough, traffic({ tls: { mode: 'SIMPLE' } }), 'DestinationRule'],
    [
      'an ALLOW without the gateway',
      allow({ from: [{ source: { namespaces: ['shop', 'istio-system'] } }] }),
      (s) => last(s).spec.rules[0].from[0].source.namespaces.pop(),
      'AuthorizationPolicy',
    ],
    [
      "an ALLOW for the Service's port",
      allow({ to: [{ operation: { ports: ['8080'] } }] }),
      (s) => (last(s).spec.rules[0].to[0].operation.ports = ['80']),
      'AuthorizationPolicy',
    ],
    [
      'probes that are not rewritten',
      strict,
      (s) => (s.pod.metadata.annotations = { 'sidecar.istio.io/rewriteAppHTTPProbers': 'false' }),
      'Deployment',
    ],
  ],
  'setting-overridden': [
    [
      'two traffic policies',
      both(cookie, (s) => s.istio('DestinationRule', 'z', { host: 'web' })),
      (s) => (last(s).spec.trafficPolicy = { loadBalancer: { simple: 'RANDOM' } }),
      'DestinationRule',
    ],
    [
      'two routes in the mesh',
      inMesh,
      (s) => s.istio('VirtualService', 'z', { hosts: ['web'], http: [{ route: [{ destination: { host: 'web' } }] }] }),
      'VirtualService',
    ],
    ['a try longer than the timeout', retried, (s) => (s.rule.retries.perTryTimeout = '90s'), 'VirtualService'],
    ['tries far shorter than the timeout', retried, (s) => (s.rule.retries.perTryTimeout = '2s'), 'VirtualService'],
  ],
  'allow-list-address': [
    [
      "ipBlocks behind a node's address",
      (s) => [
        (s.front.spec.externalTrafficPolicy = 'Local'),
        s.istio(
          'AuthorizationPolicy',
          'office',
          {
            rules: [{ from: [{ source: { ipBlocks: ['203.0.113.0/24'] } }] }],
            selector: { matchLabels: s.gateway.spec.selector },
          },
          'istio-system',
        ),
      ],
      (s) => delete s.front.spec.externalTrafficPolicy,
      'AuthorizationPolicy',
    ],
  ],
  'istio-setting-ineffective': [
    [
      'gRPC on a port named http, behind the gateway',
      (s) => [(s.port.name = 'grpc'), (s.app.readinessProbe = { grpc: { port: 8080 } })],
      (s) => (s.port.name = 'http'),
      'Service',
    ],
    [
      'a DestinationRule for the public host',
      both(cookie, (s) => delete s.destination.subset),
      (s) => (s.policy.spec.host = HOST),
      'DestinationRule',
    ],
    [
      "settings for the pods' port",
      traffic({ portLevelSettings: [{ port: { number: 80 } }] }),
      (s) => (s.policy.spec.trafficPolicy.portLevelSettings[0].port.number = 8080),
      'DestinationRule',
    ],
    [
      'a port that loses the hash',
      cookie,
      (s) => (s.policy.spec.trafficPolicy.portLevelSettings = [{ port: { number: 80 }, connectionPool: {} }]),
      'DestinationRule',
    ],
    [
      "a hash of a node's address",
      both(hash({ useSourceIp: true }), (s) => (s.front.spec.externalTrafficPolicy = 'Local')),
      (s) => delete s.front.spec.externalTrafficPolicy,
      'DestinationRule',
    ],
    ['a cookie behind passthrough', passThrough, cookie, 'DestinationRule'],
    ['a hash of a header beside weights', both(v2, hash({ httpHeaderName: 'user' })), split, 'VirtualService'],
    ['http rules for a tcp port', inMesh, (s) => (s.port.name = 'tcp-web'), 'Service'],
    [
      'gRPC on a port named http',
      both(inMesh, (s) => [
        s.objects.splice(s.objects.indexOf(s.route), 1),
        (s.port.name = 'grpc'),
        (s.app.readinessProbe = { grpc: { port: 8080 } }),
      ]),
      (s) => (s.port.name = 'http'),
      'Service',
    ],
    [
      'a hash for a headless Service',
      both(inMesh, cookie),
      (s) => (s.service.spec.clusterIP = 'None'),
      'DestinationRule',
    ],
    [
      "a Service's affinity",
      (s) => s.objects.splice(s.objects.indexOf(s.route), 1),
      (s) => (s.service.spec.sessionAffinity = 'ClientIP'),
      'Service',
    ],
    ['a policy with no sidecar', allow({}), (s) => delete s.namespace.metadata.labels, 'AuthorizationPolicy'],
  ],
  'istio-cookie-not-issued': [
    [
      'no path on a site with several',
      both(cookie, before({ prefix: '/api' })),
      hash({ httpCookie: { name: 'pod', ttl: '0s' } }),
      'DestinationRule',
    ],
  ],
  'redirect-loop': [
    ['TLS ends before a redirect', nlbEndsTls, (s) => (s.front.spec.ports[1].targetPort = 8080), 'Gateway'],
  ],
  'plaintext-to-tls-port': [
    [
      'TLS ends before an HTTPS server',
      nlbEndsTls,
      (s) => [(s.secure.port.protocol = 'HTTPS'), (s.secure.tls = { mode: 'SIMPLE', credentialName: 'a' })],
      'Service',
    ],
    [
      'a pod that speaks TLS',
      both(traffic({ tls: { mode: 'SIMPLE' } }), (s) => (s.app.readinessProbe.httpGet.scheme = 'HTTPS')),
      (s) => delete s.policy.spec.trafficPolicy,
      'VirtualService',
    ],
  ],
  'tls-to-plaintext-port': [['TLS to a plain pod', asIs, traffic({ tls: { mode: 'SIMPLE' } }), 'VirtualService']],
  'backend-port-missing': [
    ["the pods' port in the mesh", inMesh, (s) => (s.destination.port.number = 8080), 'VirtualService'],
  ],
  'version-not-pinned': [['a cookie beside weights', both(v2, cookie), split, 'VirtualService']],
  'sidecar-stops-first': [
    [
      "Istio's",
      (s) => (s.pod.metadata.annotations = { 'sidecar.istio.io/nativeSidecar': 'true' }),
      (s) => (s.pod.metadata.annotations['sidecar.istio.io/nativeSidecar'] = 'false'),
      'Deployment',
    ],
    [
      'a short drain',
      (s) => (s.pod.metadata.annotations = { 'proxy.istio.io/config': 'terminationDrainDuration: 2m30s' }),
      (s) => (s.pod.metadata.annotations = { 'proxy.istio.io/config': '{"drainDuration": "150s"}' }),
      'Deployment',
    ],
    [
      "Linkerd's",
      (s) => [
        (s.namespace.metadata = {
          name: 'shop',
          annotations: { 'linkerd.io/inject': 'enabled', 'config.linkerd.io/proxy-enable-native-sidecar': 'false' },
        }),
        (s.pod.metadata.annotations = { 'config.alpha.linkerd.io/proxy-wait-before-exit-seconds': '160' }),
      ],
      (s) => delete s.pod.metadata.annotations,
      'Deployment',
    ],
  ],
};

describe.each(Object.entries(PAIRS))('%s', (rule, pairs) => {
  test.each(pairs)('%s', (_, sound, fault, kind) => {
    expect(reported(sound)).toEqual([]);
    expect(reported(sound, fault)).toEqual([`${rule} ${kind}`]);
  });
});

test("a route has its servers' listeners, its subset's pods and its gateway as the source", () => {
  const { paths } = trace(edited(v2, split, cookie));
  const [stable, canary] = paths.filter(({ entry }) => entry.kind === 'VirtualService');
  expect(stable.listeners).toEqual([
    { port: 80, protocol: 'HTTP', redirects: true },
    { port: 443, protocol: 'HTTPS', redirects: false },
  ]);
  expect([canary.share, canary.backend.targets.map(({ workload }) => workload.manifest.name)]).toEqual([
    0.1,
    ['web-v2'],
  ]);
  expect([stable.source, stable.affinity.value?.kind]).toMatchObject([{ namespace: 'istio-system' }, 'cookie']);
});

test('a route in the mesh is no way in from outside', () => {
  const { paths, meshPaths } = trace(edited(inMesh));
  expect([paths, meshPaths].map((all) => all.filter(({ entry }) => entry.kind === 'VirtualService').length)).toEqual([
    0, 1,
  ]);
});

test('an absent Gateway is a fault only in a whole cluster', () => {
  const manifests = edited((s) => s.objects.splice(s.objects.indexOf(s.gateway), 1));
  expect(summaries(validate(manifests).findings)).toEqual([]);
  expect(summaries(validate(manifests, { complete: true }).findings)).toEqual([
    'istio-route-not-attached VirtualService',
  ]);
});

test("Istio's standard gateway is taken not to run beside the app", () => {
  const noPods: Edit = (s) => [s.proxy, s.front].map((each) => s.objects.splice(s.objects.indexOf(each), 1));
  expect(reported(noPods, (s) => (s.policy.spec.exportTo = ['.', 'istio-ingress']))).toEqual([]);
  expect(reported(noPods, (s) => (s.policy.spec.exportTo = ['.']))).toEqual([
    'istio-destination-unreachable VirtualService',
  ]);
});

test('before Kubernetes 1.33 a sidecar is not native', () => {
  expect(summaries(validate(edited(), { kubernetes: 32 }).findings)).toEqual(['sidecar-stops-first Deployment']);
});
