import { Size } from 'cdk8s';
import { AppProtocol, Auth, Entrance, PlainHttp, Stickiness, TraefikGateway, TraefikIngress, WebApp } from 'evenkeel';
import { takenBy } from '../../../engine/balancers/traefik/ingress-route/matches';
import { clusterOf } from '../../support/manifests';
import { deployment, gateway, httpRoute, ingress, service } from '../../support/objects';
import { APP, certificate, newChart, outputOf, reported, resource, synthChat, traefikWith } from './proxies';

const MIDDLEWARES = 'traefik.ingress.kubernetes.io/router.middlewares';
const own = (kind: string, name: string, spec: object) => resource('traefik.io/v1alpha1', kind, name, spec);
const routeWith = (rule: object, spec: object = {}) =>
  own('IngressRoute', 'web', { ...spec, routes: [{ kind: 'Rule', services: [{ name: 'web', port: 80 }], ...rule }] });
const namedIngress = (...names: string[]) =>
  ingress({ [MIDDLEWARES]: names.map((name) => `shop-${name}@kubernetescrd`).join() }, { ingressClassName: 'traefik' });
const read = (...objects: object[]) => clusterOf([deployment(), service(), ...objects]);

/** The features of /api on one host, behind these Middlewares. */
function featuresBehind(...specs: object[]) {
  const middlewares = specs.map((spec, i) => own('Middleware', `m${i}`, spec));
  const rule = { match: 'Host(`a.test`) && PathPrefix(`/api`)', middlewares: specs.map((_, i) => ({ name: `m${i}` })) };
  return read(routeWith(rule), ...middlewares).routes[0].features;
}

describe('reading Middlewares', () => {
  const filters = ['chain', 'absent'].map((name) => ({
    type: 'ExtensionRef',
    extensionRef: { group: 'traefik.io', kind: 'Middleware', name },
  }));
  test.each([
    ['an Ingress', [namedIngress('chain', 'absent')]],
    ['an HTTPRoute', [gateway('traefik'), httpRoute({ filters })]],
    ['an IngressRoute', [routeWith({ match: 'Host(`a.test`)', middlewares: [{ name: 'chain' }, { name: 'absent' }] })]],
  ])('%s: a chain is followed, a cycle ends, and what is outside the input is unseen', (_, entries) => {
    const cluster = read(
      ...entries,
      own('Middleware', 'chain', {
        chain: { middlewares: ['wide', 'narrow', 'sso', 'rate', 'chain'].map((name) => ({ name })) },
      }),
      own('Middleware', 'wide', { ipWhiteList: { sourceRange: ['10.0.0.0/8'] } }),
      own('Middleware', 'narrow', { ipAllowList: { sourceRange: ['10.0.0.7', '192.0.2.0/24'] } }),
      own('Middleware', 'sso', { forwardAuth: { address: 'http://sso', authResponseHeaders: ['X-User'] } }),
      own('Middleware', 'rate', { rateLimit: { average: 5 } }),
    );
    expect(cluster.routes[0].features).toMatchObject({
      allowCidrs: { value: ['10.0.0.7/32'] },
      auth: [{ value: { kind: 'forward', url: 'http://sso' } }],
      unseen: { length: 1 },
    });
    const unread = cluster.index.ofKind('Middleware').flatMap((each) => cluster.unread(each));
    expect(unread.map(({ path }) => path.join('.'))).toEqual([
      'spec.forwardAuth.authResponseHeaders',
      'spec.rateLimit',
    ]);
  });

  test.each([
    [[{ stripPrefix: { prefixes: ['/other', '/api'] } }], { kind: 'prefix', to: '/' }],
    [[{ stripPrefix: { prefixes: ['/other'] } }], undefined],
    [[{ stripPrefix: { prefixes: ['/api/v1'] } }], { kind: 'regex', from: '^(?:/api/v1)/?(.*)', to: '/$1' }],
    [[{ addPrefix: { prefix: '/v2' } }], { kind: 'prefix', to: '/v2/api' }],
    [[{ stripPrefix: { prefixes: ['/api'] } }, { addPrefix: { prefix: '/v2' } }], { kind: 'prefix', to: '/v2' }],
    [[{ replacePath: { path: '/x' } }], { kind: 'path', to: '/x' }],
    [[{ replacePathRegex: { regex: '^/api(/|$)(.*)', replacement: '/$2' } }], { kind: 'prefix', to: '/' }],
    [
      [{ replacePathRegex: { regex: '^/api/(\\d+)', replacement: '/$1' } }],
      { kind: 'regex', from: '^/api/(\\d+)', to: '/$1' },
    ],
  ])('the rewrite of %j', (specs, rewrite) => expect(featuresBehind(...specs).rewrite?.value).toEqual(rewrite));

  test('a redirect counts only where it takes every request', () => {
    const by = (regex: string) => featuresBehind({ redirectRegex: { regex, replacement: 'https://b.test/${1}' } });
    expect(by('^https?://a\\.test/(.*)').redirect?.value).toEqual({ scheme: 'https', host: 'b.test', status: 302 });
    expect(by('^https?://c\\.test/(.*)')).toEqual({});
    expect(Object.keys(by('^https?://a.test/old/(.*)'))).toEqual(['unseen']);
  });

  test('security options are the headers that they stand for, and the first Middleware wins', () => {
    const first = { headers: { stsSeconds: 60, stsPreload: true, frameDeny: true } };
    expect(
      featuresBehind(first, { headers: { customFrameOptionsValue: 'SAMEORIGIN' } }).responseHeaders?.value,
    ).toEqual({
      'Strict-Transport-Security': 'max-age=60; preload',
      'X-Frame-Options': 'DENY',
    });
  });
});

describe('reading an IngressRoute', () => {
  test.each([
    ['(Host(`a`) || Host("B")) && (Path(`/x`) || PathRegexp(`^/y|z`))', ['a,b exact /x', 'a,b regex ^/y|z']],
    ['Host(`a`) || Host(`b`) && PathPrefix(`/x`)', ['a starts-with /', 'b starts-with /x']],
    ['Host(`a`, `b`)', ['a,b starts-with /']],
    ['HostRegexp(`^.+\\.a\\.test$`)', ['*.a.test starts-with /']],
    ['HostRegexp(`^(a|b)\\.test$`)', [' own /']],
    ['Host(`a`) && !(PathPrefix(`/x`) || Path(`/y`))', ['a own /']],
    ['Host(`a`) &&', [' own /']],
    ['('.repeat(3000), [' own /']],
    [Array(40).fill('(Host(`a`) || Host(`b`))').join('&&'), [' own /']],
  ])('rule %#', (rule, routes) => {
    expect(takenBy(rule).map(({ hosts, match }) => `${hosts} ${match.pathType} ${match.path}`)).toEqual(routes);
  });

  test('conditions, addresses, priority, listeners and the certificate are all understood', () => {
    const match =
      'Host(`a`) && HeaderRegexp(`X-A`, `b+`) && Method(`get`) && (ClientIP(`192.0.2.1`) || ClientIP(`10.0.0.0/8`))';
    const cluster = read(routeWith({ match, priority: 9 }, { entryPoints: ['websecure'], tls: { secretName: 'tls' } }));
    expect(cluster.routes[0]).toMatchObject({
      match: {
        priority: 9,
        conditions: [
          { on: 'header', name: 'X-A', value: 'b+', regex: true },
          { on: 'method', value: 'GET' },
        ],
      },
      features: { allowCidrs: { value: ['192.0.2.1/32', '10.0.0.0/8'] } },
      listeners: [{ protocol: 'HTTPS', redirects: false }],
      certificate: { value: { kind: 'secret', name: 'tls' } },
    });
    expect(cluster.unread(cluster.routes[0].entry)).toEqual([]);
  });
});

describe('writing', () => {
  const balancer = new TraefikIngress();
  const guards = { allowCidrs: ['192.0.2.0/24'], auth: Auth.basic('users') };

  test.each([PlainHttp.SERVE, PlainHttp.REDIRECT])('with %s, each Ingress has the guards', (plainHttp) => {
    const { objects, faults } = synthChat({ balancer, certificate, plainHttp, ...guards });
    const guarded = expect.stringMatching(/talk-chat-allow@kubernetescrd,talk-chat-auth@kubernetescrd$/);
    const ingresses = objects.filter(({ kind }) => kind === 'Ingress');
    expect(ingresses.map(({ metadata }) => metadata.annotations[MIDDLEWARES])).toEqual([guarded, guarded]);
    expect(faults).toEqual([]);
  });

  test('an app with a Middleware leaves the shared Ingress, which stays valid', () => {
    const chart = newChart();
    const entrance = new Entrance(chart, 'edge', { balancer, certificate, hosts: APP.hosts, ...guards });
    new WebApp(chart, 'chat', { ...APP, entrance });
    const { get, paths, faults } = outputOf(chart);
    expect(get('Ingress', 'edge').spec.rules).toEqual([{ host: 'chat.example.com' }]);
    expect(paths.map(({ entry, route }) => [entry.name, route.features.allowCidrs?.value])).toEqual([
      ['chat-app', guards.allowCidrs],
    ]);
    expect(faults).toEqual([]);
  });

  test('sticky gRPC takes an HTTPRoute, since a GRPCRoute cannot name a TraefikService', () => {
    const props = { balancer: new TraefikGateway(), protocol: AppProtocol.GRPC };
    expect(synthChat(props).namesOf('GRPCRoute')).toEqual(['chat']);
    const { get, namesOf } = synthChat({ ...props, stickiness: Stickiness.cookie() });
    expect([namesOf('GRPCRoute'), get('TraefikService').spec.weighted.services[0].scheme]).toEqual([[], 'h2c']);
  });

  test.each([TraefikIngress, TraefikGateway])('%p refuses what it cannot keep', (Balancer) => {
    const blind = new Balancer({ seesClientAddress: false });
    expect(() => synthChat({ balancer: blind, ...guards })).toThrow(/allowCidrs: .*externalTrafficPolicy: Local/);
    const grpc = { protocol: AppProtocol.GRPC, maxBodySize: Size.mebibytes(1) };
    expect(() => synthChat({ balancer: blind, ...grpc })).toThrow(/maxBodySize: .*breaks gRPC/);
  });

  test('an Ingress needs a namespace to name a Middleware', () => {
    expect(() => synthChat({ balancer, ...guards }, newChart({}))).toThrow(/allowCidrs: .*Give the Chart a namespace/);
  });
});

describe('rules', () => {
  const severities = (id: string, spec: object, ...more: object[]) =>
    reported(id, [deployment(), namedIngress('m'), own('Middleware', 'm', spec), ...more]).map(
      ({ severity }) => severity,
    );

  test('an allow list needs the address of the client', () => {
    const about = (range: string, ...more: object[]) =>
      severities('traefik-allow-list-address', { ipAllowList: { sourceRange: [range] } }, service(), ...more);
    const installed = (spec: object, ...flags: string[]) => {
      const traefik: any = traefikWith(...flags);
      traefik.spec.template.metadata = { labels: { app: 'traefik' } };
      return [traefik, service({}, { type: 'LoadBalancer', ...spec }, 'traefik')];
    };
    expect([about('192.0.2.0/24'), about('10.0.0.0/8')]).toEqual([[], ['info']]);
    expect(about('192.0.2.0/24', ...installed({}))).toEqual(['warning']);
    expect(about('10.0.0.0/8', ...installed({ externalTrafficPolicy: 'Local' }))).toEqual([]);
    // The PROXY protocol helps only if the balancer sends it.
    const [traefik, front] = installed({}, '--entryPoints.web.proxyProtocol.insecure');
    expect(about('10.0.0.0/8', traefik, front)).toEqual(['warning']);
    front.metadata.annotations = { 'example.com/uses-proxyprotocol': 'true' };
    expect(about('10.0.0.0/8', traefik, front)).toEqual([]);
    const told = synthChat({ balancer: new TraefikIngress({ seesClientAddress: true }), allowCidrs: ['10.0.0.0/8'] });
    expect(reported('traefik-allow-list-address', told.objects)).toEqual([]);
  });

  test('a body limit holds back responses, which gRPC does not survive', () => {
    const about = (port: object) =>
      severities(
        'traefik-buffered-responses',
        { buffering: { maxRequestBodyBytes: 9 } },
        service({}, { ports: [{ port: 80, ...port }] }),
      );
    expect([about({ name: 'http' }), about({ name: 'grpc' })]).toEqual([['info'], ['warning']]);
  });
});
