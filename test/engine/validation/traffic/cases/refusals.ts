import { ALB, AWS, casesFor, FRONTS, NGINX, type Scene, TRAEFIK } from '../scenes';

const rule = (s: Scene) => s.entry.spec.rules[0];
const filter =
  (...filters: object[]) =>
  (s: Scene) =>
    (rule(s).filters = filters);
const matching = (type: string, value: string) => (s: Scene) => (rule(s).matches = [{ path: { type, value } }]);
const path =
  (text: string, pathType = 'ImplementationSpecific') =>
  (s: Scene) =>
    Object.assign(rule(s).http.paths[0], { path: text, pathType });
const all =
  (...edits: ((s: Scene) => unknown)[]) =>
  (s: Scene) =>
    edits.forEach((edit) => edit(s));
const noted = (prefix: string) => (annotations: object) => (s: Scene) => s.annotate(s.entry, annotations, prefix);
const [nginx, alb, nlb, traefik] = [NGINX, ALB, AWS, TRAEFIK].map(noted);
const configMap = (data: object) => (s: Scene) =>
  s.add({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'ingress-nginx' }, data });
const inShop = (s: Scene) => s.objects.forEach((each) => (each.metadata.namespace = 'shop'));
const ipv6 = (s: Scene) => (s.service.spec.ipFamilies = ['IPv6']);

function onTraefik(s: Scene) {
  FRONTS.gateway(s);
  s.front.spec.gatewayClassName = 'traefik';
}

function ingressRoute(match: string, more: object = {}, kind = 'IngressRoute') {
  const route = { match, services: [{ name: 'web', port: 80 }], ...more };
  return (s: Scene) => s.addKind('traefik.io/v1alpha1', kind, { routes: [route] });
}

function external(s: Scene) {
  s.service.spec = { type: 'ExternalName', externalName: 'a.example.com', ports: [{ port: 80 }] };
}

const CORS = { type: 'CORS', cors: { allowOrigins: ['https://a.example.com'] } };
const MIRROR = { type: 'RequestMirror', requestMirror: { backendRef: { name: 'web', port: 80 } } };
const HOST = { type: 'RequestHeaderModifier', requestHeaderModifier: { set: [{ name: 'Host', value: 'a' }] } };
const V2_HOST = 'HostRegexp(`{name:[a-z]+}.example.com`)';
const V3_HOST = 'HostRegexp(`^.+\\.example\\.com$`)';
const ELSEWHERE = { middlewares: [{ name: 'auth', namespace: 'edge' }] };

export const REFUSAL_CASES = [
  ...casesFor(
    'controller-refuses',
    [
      'CORS on Traefik',
      'none',
      all(onTraefik, filter(CORS)),
      /^warning HTTPRoute.*"CORS".*version 3\.7.*headers Middleware/,
    ],
    ['a mirror on Traefik', 'none', all(onTraefik, filter(MIRROR)), /HTTPRoute.*"RequestMirror".*500/],
    ['both on Envoy Gateway', 'gateway', filter(CORS, MIRROR)],
    ['a Host header on Envoy Gateway', 'gateway', filter(HOST), /"Host".*URLRewrite/],
    ['a Deployment as a backend', 'gateway', (s) => (s.backend.kind = 'Deployment'), /^error.*kind: Service/],
    ['a version as a group', 'gateway', (s) => (s.backend.group = 'v1'), /^error.*group: ""/],
    [
      'a Certificate in place of its Secret',
      'gateway',
      (s) => (s.front.spec.listeners[1].tls.certificateRefs[0].kind = 'Certificate'),
      /^error Gateway.*kind: Secret/,
    ],
    [
      'Selector with no selector',
      'gateway',
      (s) => (s.front.spec.listeners[0].allowedRoutes = { namespaces: { from: 'Selector' } }),
      /admits no route/,
    ],
    ['an ExternalName on Envoy Gateway', 'gateway', external, /ExternalName.*Backend/],
    ['an ExternalName on Traefik', 'traefik', external, /^warning.*allowExternalNameServices/],
    ['an ExternalName on ingress-nginx', 'nginx', external],
    [
      "another namespace's Middleware",
      'none',
      all(ingressRoute('Host(`a`)', ELSEWHERE), inShop),
      /^warning.*allowCrossNamespace/,
    ],
    ['that Middleware, from a route with no namespace', 'none', ingressRoute('Host(`a`)', ELSEWHERE)],
    [
      "Traefik's dashboard as a Service",
      'none',
      ingressRoute('Host(`a`)', { services: [{ name: 'api@internal' }] }),
      /^error.*kind: TraefikService/,
    ],
    [
      'a Middleware of two types',
      'none',
      (s) => s.addKind('traefik.io/v1alpha1', 'Middleware', { compress: {}, headers: {} }),
      /^error.*compress and headers/,
    ],
    ['a login with no users', 'nginx', nginx({ 'auth-type': 'basic' }), /503.*auth-secret/],
    ["another namespace's Secret", 'nginx', all(nginx({ 'auth-tls-secret': 'edge/ca' }), inShop), /^warning.*shop\/ca/],
    [
      'that Secret, where it is allowed',
      'nginx',
      all(nginx({ 'auth-tls-secret': 'edge/ca' }), configMap({ 'allow-cross-namespace-resources': 'true' }), inShop),
    ],
    [
      'a risk above the level',
      'nginx',
      all(nginx({ 'server-alias': 'b.example.com' }), configMap({ 'annotations-risk-level': 'Medium' })),
      /risk High/,
    ],
    [
      'a blocked word',
      'nginx',
      all(
        nginx({ 'upstream-vhost': 'root.example.com' }),
        configMap({ 'annotation-value-word-blocklist': 'lua, root' }),
      ),
      /"root"/,
    ],
    ['an IPv6 Service behind an IPv4 ALB', 'alb', ipv6, /Ingress.*IPv6.*dualstack/],
    ['an IPv6 Service behind a dual-stack ALB', 'alb', all(ipv6, alb({ 'ip-address-type': 'dualstack' }))],
    ['an ALB in one subnet', 'alb', alb({ subnets: 'subnet-a' }), /two zones/],
    ['an IPv6 Service behind an IPv4 NLB', 'nlb', ipv6, /^error Service.*dualstack/],
    [
      'one address for two subnets',
      'nlb',
      nlb({ 'private-ipv4-addresses': '10.0.0.5', subnets: 'a, b' }),
      /^error.*1 for 2 subnets/,
    ],
    ['an address for each subnet', 'nlb', nlb({ 'private-ipv4-addresses': '10.0.0.5, 10.0.1.5', subnets: 'a, b' })],
    ['an Elastic IP on an internal NLB', 'nlb', nlb({ 'eip-allocations': 'eipalloc-1' }), /^error.*internet-facing/],
  ),
  ...casesFor(
    'match-never-fires',
    [
      'a pattern with no use-regex',
      'nginx',
      path('/api/(.*)'),
      /^warning Ingress.*"\(\.\*\)".*prefix "\/api".*use-regex/,
    ],
    ['a pattern with use-regex', 'nginx', all(path('/api/(.*)'), nginx({ 'use-regex': 'true' }))],
    ['a pattern on Traefik', 'traefik', path('/api(/|$)(.*)'), /PathRegexp/],
    [
      'a pattern with PathRegexp',
      'traefik',
      all(path('/api(/|$)(.*)'), traefik({ 'router.pathmatcher': 'PathRegexp' })),
    ],
    ['a pattern on an unknown controller', 'unknown', path('/api/(.*)')],
    ['a regular expression on an ALB', 'alb', path('/api(/|$)(.*)'), /use-regex-path-match/],
    ['wildcards on an ALB', 'alb', path('/v?/*/logo.*')],
    ['a class on GKE', 'gke', path('/v[0-9]', 'Prefix'), /GKE, the "\[0-9\]"/],
    ['a pattern as a prefix', 'gateway', matching('PathPrefix', '/api/.*'), /RegularExpression/],
    ["OData's signs", 'gateway', matching('PathPrefix', '/items(1)/$value')],
    ['a look-ahead', 'gateway', matching('RegularExpression', '/(?!admin).*'), /look-ahead/],
    ['a glob as a regular expression', 'gateway', matching('RegularExpression', '/api/*'), /"\/api\/\.\*"/],
    ['brackets in a class', 'gateway', matching('RegularExpression', '/(?i)a[(?!][[:alpha:]]\\(')],
    ['single quotes in a rule', 'none', ingressRoute("Host('a.example.com')"), /^error.*backticks/],
    ['a misspelled matcher', 'none', ingressRoute('Host(`a`) && PathPrefx(`/a`)'), /^error.*Use PathPrefix/],
    ['a scheme in a host', 'none', ingressRoute('Host(`https://a.example.com`)'), /^error.*bare host/],
    ['a glob in a prefix', 'none', ingressRoute('PathPrefix(`/a/*`)'), /plain text/],
    ['two hosts in one matcher', 'none', ingressRoute('Host(`a`, `b`)'), /^warning.*Traefik 3.*one value/],
    ["version 2's variable", 'none', ingressRoute(V2_HOST), /^warning.*Traefik 3.*version 2/],
    ["version 2's variable with its syntax", 'none', ingressRoute(V2_HOST, { syntax: 'v2' })],
    ["version 3's expression", 'none', ingressRoute(`${V3_HOST} && PathRegexp(\`^/a{2}\`)`)],
    [
      "version 3's expression in the older syntax",
      'none',
      ingressRoute(V3_HOST, { syntax: 'v2' }),
      /^error.*Traefik 2/,
    ],
    [
      'a server name with no TLS',
      'none',
      ingressRoute('HostSNI(`db.example.com`)', {}, 'IngressRouteTCP'),
      /^error.*spec\.tls/,
    ],
    ['any server name with no TLS', 'none', ingressRoute('HostSNI(`*`)', {}, 'IngressRouteTCP')],
  ),
];
