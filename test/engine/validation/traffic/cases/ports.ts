import { deployment } from '../../../../support/objects';
import { ALB, ARN, AWS, casesFor, NGINX, type Scene } from '../scenes';

const probe = (s: Scene, path: string) => (s.app.readinessProbe.httpGet.path = path);
const policy = (s: Scene, ingress?: object[], podSelector: object = { matchLabels: { app: 'web' } }) =>
  s.addKind('networking.k8s.io/v1', 'NetworkPolicy', { podSelector, ingress });
const blocks = (...ranges: string[]) => ranges.map((cidr) => ({ ipBlock: { cidr } }));

function worker(s: Scene) {
  const { metadata, spec } = s.add(deployment());
  metadata.name = 'worker';
  spec.template.spec.containers = [{ name: 'worker', image: 'registry.example.com/web:1' }];
}

export const PORT_CASES = [
  ...casesFor(
    'tls-on-port-80',
    [
      'a certificate for all ports',
      'elb',
      (s) => s.unannotate(s.service, `${AWS}ssl-ports`),
      /^error Service: .*ssl-ports to "443"/,
    ],
    ['on an NLB', 'nlb', (s) => s.annotate(s.service, { 'ssl-cert': ARN }, AWS), /^error/],
    ['listed by name', 'elb', (s) => s.annotate(s.service, { 'ssl-ports': 'https' }, AWS)],
  ),
  ...casesFor(
    'plaintext-to-tls-port',
    ['shown by a probe', 'nginx', (s) => s.serveTls(), /^error Ingress: .*probe uses HTTPS.*backend-protocol/],
    ['on an ALB', 'alb', (s) => s.serveTls(), /^error Ingress/],
    ['on GKE', 'gke', (s) => s.serveTls(), /^error Ingress: .*app-protocols/],
    [
      'guessed with no workload',
      'elb',
      (s) => [s.remove(s.workload), delete s.service.spec.ports[1].targetPort],
      /^warning .*port 443.*number/,
    ],
    [
      "a listener's own appProtocol",
      'elb',
      (s) => [s.remove(s.workload), Object.assign(s.service.spec.ports[1], { appProtocol: 'https', targetPort: 3000 })],
    ],
    ['encrypted again', 'nginx', (s) => [s.serveTls(), s.annotate(s.entry, { 'backend-protocol': 'HTTPS' }, NGINX)]],
  ),
  ...casesFor(
    'tls-to-plaintext-port',
    [
      "Traefik's port 443",
      'traefik',
      (s) => [(s.port.port = 443), (s.backend.port.number = 443)],
      /^error Ingress: .*probe uses plain HTTP/,
    ],
    ['passed through', 'service', (s) => (s.port.port = 443), /^warning Service: .*certificate/],
    [
      'ended by a balancer that we do not know',
      'service',
      (s) => [(s.port.port = 443), s.annotate(s.service, { 'lb.example.com/certificate-id': '7' })],
    ],
  ),
  ...casesFor(
    'health-check-header',
    [
      'a Host header',
      'alb',
      (s) => (s.app.readinessProbe.httpGet.httpHeaders = [{ name: 'Host', value: 'a.test' }]),
      /^warning Deployment: .*header Host/,
    ],
    [
      'a Host header that GKE copies',
      'gke',
      (s) => (s.app.readinessProbe.httpGet.httpHeaders = [{ name: 'Host', value: 'a.test' }]),
    ],
  ),
  ...casesFor(
    'health-check-path',
    ['the default', 'alb', (s) => probe(s, '/ready'), /^warning Ingress: .*asks "\/".*Check \/ready on port 8080/],
    [
      'a slip',
      'gke',
      (s) => [probe(s, '/healthz'), (s.front.healthCheck = { type: 'HTTP', requestPath: '/health' })],
      /^warning BackendConfig/,
    ],
    [
      'a probe that GKE cannot copy',
      'gke',
      (s) => [probe(s, '/ready'), (s.app.readinessProbe.httpGet.httpHeaders = [{ name: 'X-Probe', value: '1' }])],
      /^warning/,
    ],
    ['a TCP probe', 'gke', (s) => (s.app.readinessProbe = { tcpSocket: { port: 8080 } }), /^warning .*not HTTP/],
    ['a probe that GKE copies', 'gke', (s) => probe(s, '/ready')],
    [
      "the liveness probe's path",
      'alb',
      (s) => [probe(s, '/ready'), (s.app.livenessProbe = { httpGet: { path: '/', port: 8080 } })],
    ],
  ),
  ...casesFor(
    'health-check-port',
    [
      "the Service's port on pods",
      'gke',
      (s) => (s.front.healthCheck = { type: 'HTTP', port: 80 }),
      /^error BackendConfig: .*Check port 8080/,
    ],
    [
      'a container port on nodes',
      'alb',
      (s) => [
        (s.service.spec.type = 'NodePort'),
        s.annotate(s.entry, { 'target-type': 'instance', 'healthcheck-port': '8080' }, ALB),
      ],
      /^error Ingress: .*each node/,
    ],
    ['on a Classic ELB', 'elb', (s) => s.annotate(s.service, { 'healthcheck-port': '8080' }, AWS), /^error Service/],
    ['a container port on pods', 'gke', (s) => (s.front.healthCheck = { type: 'HTTP', port: 8080 })],
  ),
  ...casesFor(
    'health-check-protocol',
    [
      'HTTPS to plaintext',
      'alb',
      (s) => s.annotate(s.entry, { 'healthcheck-protocol': 'HTTPS' }, ALB),
      /^error .*Make the check HTTP\./,
    ],
    [
      'HTTP to TLS',
      'alb',
      (s) => [s.serveTls(), s.annotate(s.entry, { 'backend-protocol': 'HTTPS', 'healthcheck-protocol': 'HTTP' }, ALB)],
      /Make the check HTTPS/,
    ],
    ['following the backend', 'alb', (s) => [s.serveTls(), s.annotate(s.entry, { 'backend-protocol': 'HTTPS' }, ALB)]],
  ),
  ...casesFor(
    'probe-port-unknown',
    [
      'in a readiness probe',
      'none',
      (s) => (s.app.readinessProbe.httpGet.port = 'web'),
      /^error .*never becomes ready/,
    ],
    ['in a liveness probe', 'none', (s) => (s.app.livenessProbe = { tcpSocket: { port: 'web' } }), /^warning/],
    [
      "the Service's port",
      'none',
      (s) => (s.app.readinessProbe.httpGet.port = 80),
      /^warning .*Use the targetPort, http/,
    ],
    [
      'a number that the liveness probe shares',
      'none',
      (s) => (s.app.readinessProbe = s.app.livenessProbe = { tcpSocket: { port: 9000 } }),
    ],
  ),
  ...casesFor(
    'target-port-unknown',
    ['another name', 'nginx', (s) => (s.port.targetPort = 'web'), /^error Service: .*Set targetPort to http/],
    ['another protocol', 'none', (s) => (s.port.protocol = 'UDP'), /UDP port named "http"/],
    ['no workload in the input', 'nginx', (s) => [(s.port.targetPort = 'web'), s.remove(s.workload)]],
  ),
  ...casesFor(
    'target-port-undeclared',
    ['left out', 'nginx', (s) => delete s.port.targetPort, /^warning Service: .*defaults to port/],
    ['behind a health check', 'alb', (s) => (s.port.targetPort = 3000), /^warning Service/],
    [
      'named by a variable',
      'none',
      (s) => [(s.port.targetPort = 3000), (s.app.env = [{ name: 'ADMIN_PORT', value: '3000' }])],
    ],
  ),
  ...casesFor(
    'selector-too-wide',
    [
      'a worker with the same labels',
      'nginx',
      (s) => [worker(s), (s.port.targetPort = 8080)],
      /^warning Service: .*pods of Deployment\/worker/,
    ],
    ['left out by a port name', 'nginx', worker],
  ),
  ...casesFor(
    'node-port-missing',
    [
      'instance targets',
      'alb',
      (s) => s.annotate(s.entry, { 'target-type': 'instance' }, ALB),
      /^error Ingress: .*ClusterIP/,
    ],
    ['by default', 'alb', (s) => s.unannotate(s.entry, `${ALB}target-type`), /^warning .*by default/],
    ['no NEG', 'gke', (s) => s.annotate(s.service, { 'cloud.google.com/neg': '{"ingress": false}' }), /^error Service/],
    ['none allocated', 'elb', (s) => (s.service.spec.allocateLoadBalancerNodePorts = false), /allocates no node ports/],
    ['none needed', 'nlb', (s) => (s.service.spec.allocateLoadBalancerNodePorts = false)],
  ),
  ...casesFor(
    'network-policy-blocks-balancer',
    [
      "one of Google's ranges",
      'gke',
      (s) => policy(s, [{ from: blocks('130.211.0.0/22') }]),
      /^error NetworkPolicy: .*admits 35\.191\.0\.0\/16, from/,
    ],
    ["the Service's port", 'nginx', (s) => policy(s, [{ ports: [{ port: 80 }] }]), /^warning .*port 8080/],
    ['deny all', 'nginx', (s) => policy(s, undefined, {}), /^warning/],
    ['its own namespace only', 'nginx', (s) => policy(s, [{ from: [{ podSelector: {} }] }]), /^warning/],
    [
      'wider ranges',
      'gke',
      (s) => policy(s, [{ from: blocks('130.0.0.0/8', '35.191.0.0/16'), ports: [{ port: 'http' }] }]),
    ],
    [
      'a second policy that allows',
      'nginx',
      (s) => [(policy(s, undefined, {}).metadata.name = 'deny'), policy(s, [{ from: [{ namespaceSelector: {} }] }])],
    ],
  ),
];
