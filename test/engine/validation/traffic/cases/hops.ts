import { deployment, ingress, service } from '../../../../support/objects';
import { ALB, AWS, casesFor, NGINX, type Scene } from '../scenes';

const policy = (s: Scene, ...from: object[]) =>
  s.addKind('networking.k8s.io/v1', 'NetworkPolicy', { podSelector: {}, ingress: [{ from }] });
const inNamespace = (name: string) => ({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } });
const block = (cidr: string, except?: string[]) => ({ ipBlock: { cidr, except } });
const envoyPolicy = (s: Scene, name: string, spec: object, metadata = {}) => {
  const targetRefs = [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', name: 'web' }];
  s.addKind('gateway.envoyproxy.io/v1alpha1', 'BackendTrafficPolicy', { targetRefs, ...spec }, { name, ...metadata });
};

/** A proxy's own pods and ConfigMap in namespace `edge`, behind an NLB that sends to pod addresses. */
function proxy(s: Scene, data: object = {}, annotations: object = {}, kind = 'ingress-nginx') {
  const [pods, front] = [s.add(deployment('proxy')), s.add(service({}, {}, 'proxy'))];
  const isNginx = kind === 'ingress-nginx';
  const name = isNginx ? 'settings' : 'haproxy-kubernetes-ingress';
  Object.assign(pods.spec.template.spec.containers[0], {
    image: isNginx ? 'registry.example.com/ingress-nginx/controller:v1' : 'haproxytech/kubernetes-ingress:3',
    args: [`--configmap=$(POD_NAMESPACE)/${name}`],
  });
  Object.assign(front.spec, { type: 'LoadBalancer', loadBalancerClass: 'service.k8s.aws/nlb' });
  s.annotate(front, { scheme: 'internal', 'nlb-target-type': 'ip', ...annotations }, AWS);
  const map = s.add({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
  for (const each of s.objects) each.metadata.namespace = [pods, front, map].includes(each) ? 'edge' : 'shop';
  return pods;
}

function secondIngress(s: Scene, annotations: object, host = 'other.example.com') {
  const other = s.add(ingress({}, { ingressClassName: 'nginx' }));
  other.metadata.name = 'other';
  other.spec.rules[0].host = host;
  other.spec.rules[0].http.paths[0].path = '/other';
  s.annotate(other, annotations, NGINX);
  return other;
}

function serveGrpc(s: Scene) {
  s.app.ports[0].name = s.port.name = s.port.targetPort = 'api';
  s.app.readinessProbe = { grpc: { port: 8080 } };
}

function haproxyList(s: Scene) {
  s.entry.spec.ingressClassName = 'haproxy';
  s.annotate(s.entry, { 'haproxy.org/allow-list': '203.0.113.0/24' });
}

const hash = { 'upstream-hash-by': '$request_uri' };

export const HOP_CASES = [
  ...casesFor(
    'network-policy-blocks-balancer',
    ['a namespace, for a cloud balancer', 'alb', (s) => policy(s, inNamespace('kube-system')), /VPC; only an ipBlock/],
    ['a private range, for it', 'alb', (s) => policy(s, block('10.0.0.0/16'))],
    ["clients' ranges, behind a proxy", 'nginx', (s) => policy(s, block('203.0.113.0/24')), /pods of ingress-nginx/],
    ["clients' ranges, behind kube-proxy", 'service', (s) => policy(s, block('203.0.113.0/24')), /a node's address/],
    [
      'the same, with the address kept',
      'service',
      (s) => [policy(s, block('203.0.113.0/24')), (s.service.spec.externalTrafficPolicy = 'Local')],
    ],
    [
      'all but the private ranges',
      'alb',
      (s) => policy(s, block('0.0.0.0/0', ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'])),
      /no ipBlock here holds/,
    ],
    ['another namespace than the proxy has', 'nginx', (s) => [policy(s, inNamespace('nginx')), proxy(s)], /name: edge/],
    ["the proxy's namespace", 'nginx', (s) => [policy(s, inNamespace('edge')), proxy(s)]],
    ['any namespace, with no proxy to compare', 'nginx', (s) => policy(s, inNamespace('platform'))],
    [
      "a proxy on the nodes' network",
      'nginx',
      (s) => [policy(s, inNamespace('edge')), (proxy(s).spec.template.spec.hostNetwork = true)],
      /hostNetwork/,
    ],
  ),
  ...casesFor(
    'allow-list-address',
    ['behind an NLB', 'nginx', (s) => [haproxyList(s), proxy(s, {}, {}, 'haproxy')], /the balancer's address.*PROXY/],
    [
      'with the PROXY protocol at both ends',
      'nginx',
      (s) => [haproxyList(s), proxy(s, { 'proxy-protocol': '10.0.0.0/8' }, { 'proxy-protocol': '*' }, 'haproxy')],
    ],
  ),
  ...casesFor(
    'protocol-mismatch',
    ['gRPC, by its probe', 'gateway', serveGrpc, /^warning HTTPRoute: .*probe uses gRPC.*kubernetes.io\/h2c/],
    ['gRPC over h2c', 'gateway', (s) => [serveGrpc(s), (s.port.appProtocol = 'kubernetes.io/h2c')]],
    ['a name that an HTTP probe refutes', 'gateway', (s) => (s.port.name = 'grpc')],
    [
      'a database',
      'nginx',
      (s) => [
        (s.port.name = 'postgres'),
        (s.port.targetPort = 8080),
        delete s.app.ports[0].name,
        (s.app.readinessProbe = { tcpSocket: { port: 8080 } }),
      ],
      /not HTTP.*layer 4/,
    ],
    [
      'gRPC to an HTTP port',
      'nginx',
      (s) => [(s.port.appProtocol = 'http'), s.annotate(s.entry, { 'backend-protocol': 'GRPC' }, NGINX)],
      /needs HTTP\/1.1.*speaks gRPC/,
    ],
    [
      'PROXY sent only',
      'nginx',
      (s) => proxy(s, {}, { 'proxy-protocol': '*' }),
      /^warning Service: .*use-proxy-protocol/,
    ],
    ['PROXY expected only', 'nginx', (s) => proxy(s, { 'use-proxy-protocol': 'true' }), /^warning ConfigMap: .*"\*"/],
    ['PROXY at both ends', 'nginx', (s) => proxy(s, { 'use-proxy-protocol': 'true' }, { 'proxy-protocol': '*' })],
  ),
  ...casesFor(
    'setting-overridden',
    [
      'one upstream',
      'nginx',
      (s) => secondIngress(s, hash),
      /Ingress\/web, which does not set it.*may well be ignored/,
    ],
    ['one upstream, set alike', 'nginx', (s) => [secondIngress(s, hash), s.annotate(s.entry, hash, NGINX)]],
    [
      'one upstream, set by the older',
      'nginx',
      (s) => (secondIngress(s, hash).metadata.creationTimestamp = '2024-01-01T00:00:00Z'),
    ],
    [
      'one host',
      'nginx',
      (s) => [
        secondIngress(s, { 'ssl-ciphers': 'A' }, 'web.example.com'),
        s.annotate(s.entry, { 'ssl-ciphers': 'B' }, NGINX),
      ],
      /ssl-ciphers for web.example.com/,
    ],
    [
      'a redirect that the ConfigMap forces',
      'nginx',
      (s) => [s.annotate(s.entry, { 'ssl-redirect': 'false' }, NGINX), proxy(s, { 'force-ssl-redirect': 'true' })],
      /ConfigMap\/settings.*force-ssl-redirect: "false"/,
    ],
    [
      "a Service's annotation",
      'alb',
      (s) => [
        s.annotate(s.entry, { 'success-codes': '204' }, ALB),
        s.annotate(s.service, { 'success-codes': '200' }, ALB),
      ],
      /^warning Ingress: .*"204" is ignored/,
    ],
    [
      "a class's parameters",
      'alb',
      (s) => {
        const parameters = { apiGroup: 'elbv2.k8s.aws', kind: 'IngressClassParams', name: 'web' };
        s.addKind(
          'networking.k8s.io/v1',
          'IngressClass',
          { controller: 'ingress.k8s.aws/alb', parameters },
          { name: 'alb' },
        );
        s.addKind('elbv2.k8s.aws/v1beta1', 'IngressClassParams', { scheme: 'internet-facing' });
      },
      /IngressClassParams\/web.*"internal" is ignored/,
    ],
    ...[
      ['a', 'b'],
      ['b', 'a'],
    ].map((names): Parameters<typeof casesFor>[1] => [
      `two policies, ${names[0]} first`,
      'gateway',
      (s) => names.forEach((name) => envoyPolicy(s, name, { retry: { numRetries: name === 'a' ? 1 : 2 } })),
      /Merge this policy into BackendTrafficPolicy\/a\./,
    ]),
  ),
  ...casesFor(
    'timeout-cut-short',
    [
      'the wrong one of two',
      'nginx',
      (s) => s.annotate(s.entry, { 'proxy-send-timeout': '600' }, NGINX),
      /allows 600 s.*default timeout is 60 s.*proxy-read-timeout/,
    ],
    [
      'the other in the ConfigMap',
      'nginx',
      (s) => [s.annotate(s.entry, { 'proxy-send-timeout': '300' }, NGINX), proxy(s, { 'proxy-read-timeout': '300' })],
    ],
    [
      'the balancer before the proxy',
      'nginx',
      (s) => [s.annotate(s.entry, { 'proxy-read-timeout': '600' }, NGINX), proxy(s)],
      /^warning Service: .*allows 600 s.*Service\/proxy.*350 s/,
    ],
    ["the app server's own", 'alb', (s) => (s.app.args = ['gunicorn', '--timeout', '300']), /allows 300 s.*60 s/],
    [
      'each try, and not the request',
      'gateway',
      (s) => Object.assign(s.entry.spec.rules[0], { retry: { attempts: 2 }, timeouts: { backendRequest: '2m' } }),
      /allows 120 s.*request timeout is 15 s/,
    ],
    [
      'silence, and not the request',
      'gateway',
      (s) => envoyPolicy(s, 'web', { timeout: { http: { streamIdleTimeout: '1h' } } }),
      /allows 3600 s.*15 s/,
    ],
    [
      'a short try by choice',
      'gateway',
      (s) =>
        Object.assign(s.entry.spec.rules[0], {
          retry: { attempts: 2 },
          timeouts: { request: '1m', backendRequest: '5s' },
        }),
    ],
  ),
];
