import { deployment, httpRoute, service } from '../../../../support/objects';
import { ALB, casesFor, type Scene } from '../scenes';

const parent = (s: Scene) => s.entry.spec.parentRefs[0];
const inNamespace = (namespace: string, ...objects: any[]) =>
  objects.forEach((object) => (object.metadata.namespace = namespace));
const REDIRECT = [{ type: 'RequestRedirect', requestRedirect: { scheme: 'https' } }];

function redirect(s: Scene) {
  const route = s.add(httpRoute({ backendRefs: undefined, filters: REDIRECT }));
  route.metadata.name = 'web-redirect';
  return route;
}

function gatewayElsewhere(s: Scene) {
  inNamespace('shop', ...s.objects);
  inNamespace('edge', s.front);
  parent(s).namespace = 'edge';
}

function backendElsewhere(s: Scene) {
  inNamespace('edge', s.front, s.entry);
  inNamespace('shop', s.workload, s.service);
  s.backend.namespace = 'shop';
}

function secondPath(s: Scene, path: string) {
  s.entry.spec.rules[0].http.paths.push({
    path,
    pathType: 'Prefix',
    backend: { service: { name: 'shop', port: { number: 80 } } },
  });
}

function renamed(s: Scene, name: string) {
  s.workload.metadata.name = name;
}

export const WIRING_CASES = [
  ...casesFor(
    'selector-matches-no-pod',
    [
      'a typo',
      'nginx',
      (s) => [renamed(s, 'server'), (s.service.spec.selector.app = 'wbe')],
      /^error Service: .*lack app: wbe.*\{app: web\}/,
    ],
    ['a label too many', 'none', (s) => (s.service.spec.selector.tier = 'front'), /^error .*lack tier: front/],
    [
      'another key',
      'none',
      (s) => [renamed(s, 'server'), (s.service.spec.selector = { 'app.kubernetes.io/name': 'web' })],
      /^warning/,
    ],
    [
      "the Deployment's own labels",
      'none',
      (s) => [renamed(s, 'server'), (s.service.spec.selector = s.workload.metadata.labels = { team: 'shop' })],
      /^error/,
    ],
    ['another namespace', 'none', (s) => [inNamespace('a', s.service), inNamespace('b', s.workload)], /namespace b/],
    ['pods outside the input', 'none', (s) => s.add(service({}, {}, 'prometheus'))],
    [
      'one pod of a StatefulSet',
      'none',
      (s) => (s.service.spec.selector['statefulset.kubernetes.io/pod-name'] = 'web-0'),
    ],
    ['no selector', 'nginx', (s) => delete s.service.spec.selector],
    ['a bare Pod', 'nginx', (s) => [s.remove(s.workload), s.addKind('v1', 'Pod', s.pod, { labels: { app: 'web' } })]],
  ),
  ...casesFor(
    'backend-service-missing',
    ['a typo', 'nginx', (s) => (s.backend.name = 'webb'), /^error Ingress: .*Point the route at the Service web\./],
    ['a word more', 'gateway', (s) => (s.backend.name = 'web-service'), /^warning HTTPRoute/],
    [
      'another namespace',
      'nginx',
      (s) => [inNamespace('a', s.entry), inNamespace('b', s.service, s.workload)],
      /in one namespace/,
    ],
    ["the Deployment's name", 'nginx', (s) => [renamed(s, 'server'), (s.backend.name = 'server')], /^warning/],
    ['a Service outside the input', 'nginx', (s) => secondPath(s, '/shop')],
  ),
  ...casesFor(
    'backend-port-missing',
    ["the container's number", 'traefik', (s) => (s.backend.port.number = 8080), /^error Ingress: .*port number 80/],
    ['another name', 'alb', (s) => (s.backend.port = { name: 'web' }), /^error/],
    [
      'an action',
      'alb',
      (s) => [
        (s.backend.port = { name: 'use-annotation' }),
        s.annotate(
          s.entry,
          { 'actions.web': '{"type":"fixed-response","fixedResponseConfig":{"statusCode":"503"}}' },
          ALB,
        ),
      ],
    ],
    ['ExternalName', 'nginx', (s) => (s.service.spec = { type: 'ExternalName', externalName: 'example.com' })],
  ),
  ...casesFor(
    'route-conflict',
    ['in one Ingress', 'nginx', (s) => secondPath(s, '/'), /^error Ingress: "web\.example\.com\/" goes to shop:80/],
    [
      'on one Gateway',
      'gateway',
      (s) => s.add(httpRoute({}, { parentRefs: [parent(s)], hostnames: ['web.example.com'] }, 'shop')),
      /^warning HTTPRoute: .*HTTPRoute\/web/,
    ],
    [
      'on two listeners',
      'gateway',
      (s) => [s.add(httpRoute({}, { hostnames: ['web.example.com'] }, 'shop')), s.add(deployment('shop'))],
    ],
  ),
  ...casesFor(
    'gateway-missing',
    ['a typo', 'gateway', (s) => (parent(s).name = 'webb'), /^error HTTPRoute: .*Name the Gateway web\./],
    ['no namespace', 'gateway', (s) => [gatewayElsewhere(s), delete parent(s).namespace], /Set namespace: edge/],
    ['a Gateway outside the input', 'gateway', (s) => s.remove(s.front)],
  ),
  ...casesFor(
    'gateway-listener-missing',
    [
      'an unknown section',
      'gateway',
      (s) => (parent(s).sectionName = 'websecure'),
      /^error .*Set sectionName to http or https/,
    ],
    [
      'another host',
      'gateway',
      (s) => (s.front.spec.listeners[1].hostname = '*.example.org'),
      /^error .*within \*\.example\.org/,
    ],
    ['a wildcard that fits', 'gateway', (s) => (s.front.spec.listeners[1].hostname = '*.example.com')],
  ),
  ...casesFor(
    'gateway-route-not-allowed',
    ['by default', 'gateway', gatewayElsewhere, /^error .*from the namespace shop/],
    [
      'by a selector',
      'gateway',
      (s) => [
        gatewayElsewhere(s),
        s.add({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } }),
        (s.front.spec.listeners[1].allowedRoutes = {
          namespaces: { from: 'Selector', selector: { matchLabels: { public: 'yes' } } },
        }),
      ],
      /^error/,
    ],
    [
      'from all',
      'gateway',
      (s) => [gatewayElsewhere(s), (s.front.spec.listeners[1].allowedRoutes = { namespaces: { from: 'All' } })],
    ],
  ),
  ...casesFor(
    'reference-grant-missing',
    ['with the Service in the input', 'gateway', backendElsewhere, /^warning .*ReferenceGrant in shop/],
    [
      'with nothing of that namespace',
      'gateway',
      (s) => [backendElsewhere(s), s.remove(s.service), s.remove(s.workload)],
      /^info/,
    ],
    [
      'granted',
      'gateway',
      (s) => [
        backendElsewhere(s),
        s.addKind(
          'gateway.networking.k8s.io/v1beta1',
          'ReferenceGrant',
          {
            from: [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', namespace: 'edge' }],
            to: [{ group: '', kind: 'Service' }],
          },
          { namespace: 'shop' },
        ),
      ],
    ],
  ),
  ...casesFor(
    'redirect-loop',
    [
      'no sectionName',
      'gateway',
      (s) => delete redirect(s).spec.parentRefs[0].sectionName,
      /^error .*Set sectionName: http /,
    ],
    ['on the plain listener', 'gateway', redirect],
  ),
  ...casesFor(
    'redirect-bypassed',
    [
      'no sectionName',
      'gateway',
      (s) => [redirect(s), delete parent(s).sectionName],
      /^warning .*Set sectionName: https/,
    ],
    ['no redirect', 'gateway', (s) => delete parent(s).sectionName],
  ),
  ...casesFor(
    'redirect-with-backends',
    [
      'in one rule',
      'gateway',
      (s) => [(parent(s).sectionName = 'http'), (s.entry.spec.rules[0].filters = REDIRECT)],
      /^error/,
    ],
    ['in two routes', 'gateway', redirect],
  ),
  ...casesFor(
    'gateway-listener-tls',
    [
      'tls on HTTP',
      'gateway',
      (s) => (s.front.spec.listeners[0].tls = s.front.spec.listeners[1].tls),
      /^error Gateway/,
    ],
    ['Passthrough', 'gateway', (s) => (s.front.spec.listeners[1].tls.mode = 'Passthrough'), /^error .*Terminate/],
    ['no certificate', 'gateway', (s) => delete s.front.spec.listeners[1].tls, /^warning/],
    [
      'options alone',
      'gateway',
      (s) => (s.front.spec.listeners[1].tls = { options: { 'example.com/certificate': 'web' } }),
    ],
  ),
];
