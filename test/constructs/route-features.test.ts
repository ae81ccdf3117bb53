import { Chart, Duration, Size } from 'cdk8s';
import {
  AppProtocol,
  Auth,
  type Balancer,
  Certificate,
  Entrance,
  EnvoyGateway,
  GitOpsApp,
  InheritedFeature,
  InternalService,
  Platform,
  type RouteFeatures,
  TraefikGateway,
  WebApp,
} from 'evenkeel';
import { BALANCERS, REQUIRED_PROPS } from '../support/balancers';
import { BASICS, outputOf } from '../support/synth';
import { standardGateway } from '../support/standard-gateway';

const hosts = ['shop.example.com'];
const EACH: Required<Omit<RouteFeatures, 'optOut'>> = {
  allowCidrs: ['203.0.113.0/24'],
  auth: Auth.basic('users'),
  maxBodySize: Size.mebibytes(2),
  rewritePrefix: '/v1',
  cors: { origins: ['https://a.example.com'] },
  responseHeaders: { 'X-Frame-Options': 'DENY' },
  redirectFrom: ['www.example.com'],
};

/** An app beneath Platforms with these features, the last being its own. */
function nested(...layers: object[]) {
  const [app, balancer] = [new GitOpsApp(), standardGateway()];
  const scope = layers.slice(0, -1).reduce((above, props, i) => new Platform(above as any, `p${i}`, props), app);
  const chart = new Chart(scope as any, 'shop', { namespace: 'shop' });
  new WebApp(chart, 'web', { ...BASICS, hosts, balancer, ...layers.at(-1) });
  return { app, chart, balancer, features: balancer.routes[0].features! };
}

const specOf = (app: GitOpsApp, kind: string, name: string): any =>
  outputOf(app).objects.find((each: any) => each.kind === kind && each.metadata.name === name)?.spec;

describe('no balancer can drop a feature', () => {
  const stating = (abilities: object): Balancer => ({
    name: 'Plain',
    _writer: { ...new TraefikGateway()._writer, abilities },
  });
  test.each(Object.entries(EACH))('%s is refused by a writer that does not state it', (prop, value) => {
    expect(() => nested({ [prop]: value, balancer: stating({}) })).toThrow(`shop/web: ${prop}: Plain cannot do this.`);
    expect(() => nested({ [prop]: value }, { balancer: stating({ [prop]: 'No. Use another.' }) })).toThrow(
      `p0/shop/web: ${prop}: No. Use another.`,
    );
  });

  test('nor a protocol', () => {
    expect(() => nested({ protocol: AppProtocol.GRPC, balancer: stating({ HTTP2: true }) })).toThrow(
      'protocol: Plain cannot carry AppProtocol.GRPC.',
    );
  });
});

describe('inheritance', () => {
  test.each([
    [['10.0.0.0/8'], ['10.1.0.0/16', '10.2.3.4/32']],
    [['10.0.0.0/24', '10.0.1.0/24'], ['10.0.0.0/23']],
    [['2001:db8::/32'], ['2001:DB8:0:1::/64']],
    [['0.0.0.0/0', '::/0'], ['::ffff:10.0.0.0/104']],
  ])('%j narrows to %j', (outer, own) => {
    expect(nested({ allowCidrs: outer }, {}, { allowCidrs: own }).features.allowCidrs).toEqual(own);
    expect(nested({ allowCidrs: outer }, {}, {}).features.allowCidrs).toEqual(outer);
  });

  test.each([
    [['10.0.0.0/16'], '10.0.0.0/8'],
    [['10.0.0.0/24', '10.0.2.0/23'], '10.0.0.0/22'],
    [['0.0.0.0/0'], '::/0'],
    [['::/0'], '10.0.0.0/8'],
  ])('%j does not widen to %s, on an app or on a Platform', (outer, wider) => {
    const own = { allowCidrs: [wider] };
    expect(() => nested({ allowCidrs: outer }, {}, own)).toThrow(
      /shop\/web: allowCidrs: p0 allows only .* would widen/,
    );
    expect(() => nested({ allowCidrs: outer }, own, {})).toThrow(/^p0\/p1: allowCidrs: p0 allows only/);
  });

  test('logins add up, headers merge, and of the rest the nearest wins', () => {
    const sso = { auth: Auth.forward('http://sso.login.svc:4180/check') };
    const { features } = nested(
      { ...sso, maxBodySize: Size.mebibytes(1), responseHeaders: { A: '1', B: '1' }, rewritePrefix: '/a' },
      { ...sso, maxBodySize: Size.kibibytes(1.5) },
      { auth: Auth.basic({ name: 'users' }), responseHeaders: { b: '2' } },
    );
    expect(features).toEqual({
      auth: [
        { kind: 'forward', url: 'http://sso.login.svc:4180/check' },
        { kind: 'basic', secret: 'users' },
      ],
      maxBodySize: 1536,
      rewritePrefix: '/a',
      responseHeaders: { A: '1', b: '2' },
    });
  });

  test("an Entrance and another team's Platform each keep their limit", () => {
    const [app, balancer] = [new GitOpsApp(), standardGateway()];
    const chart = new Chart(app, 'shop', { namespace: 'shop' });
    const entrance = new Entrance(chart, 'edge', { balancer, hosts, allowCidrs: ['10.0.0.0/8', '192.0.2.0/28'] });
    const team = (id: string, allowCidrs: string[]) =>
      new WebApp(new Platform(chart, id, { allowCidrs }), id, { ...BASICS, entrance, paths: [`/${id}`] });
    team('a', ['10.1.0.0/16', '192.0.2.0/24', '198.51.100.0/24']);
    expect(balancer.routes[0].features?.allowCidrs).toEqual(['192.0.2.0/28', '10.1.0.0/16']);
    expect(() => team('b', ['198.51.100.0/24'])).toThrow('no address is allowed by all of shop/b and shop/edge');
  });

  test("a Platform's features leave its InternalServices as they are", () => {
    const written = (props: object) => {
      const app = new GitOpsApp();
      new InternalService(new Chart(new Platform(app, 'prod', props), 'shop'), 'cart', BASICS);
      return app.synthYaml();
    };
    expect(written(EACH)).toBe(written({}));
  });

  test("a Platform's redirectFrom cannot lead to two hosts", () => {
    const { chart, balancer } = nested({ redirectFrom: ['www.example.com'] }, {});
    expect(() => new WebApp(chart, 'blog', { ...BASICS, balancer, hosts: ['blog.example.com'] })).toThrow(
      'p0 redirects www.example.com to shop.example.com already',
    );
  });
});

test.each([
  [{ allowCidrs: [] }, 'allowCidrs: the list is empty'],
  [{ allowCidrs: ['10.0.0.1'] }, 'allowCidrs[0]: "10.0.0.1" is not a CIDR range'],
  [{ allowCidrs: ['10.0.0.1/8'] }, 'starts in the middle of its range'],
  [{ allowCidrs: ['fe80::%eth0/64'] }, 'has a zone'],
  [{ auth: null }, 'auth: null is not Auth.forward(url) or Auth.basic(secret)'],
  [{ maxBodySize: 10 }, 'maxBodySize: 10 is not a Size'],
  [{ maxBodySize: Size.kibibytes(0) }, 'is not a Size above zero'],
  [{ rewritePrefix: '/$1' }, 'rewritePrefix: "/$1" is not a path prefix'],
  [{ cors: { origins: ['https://a.example.com/'] } }, 'cors.origins[0]'],
  [{ cors: { origins: ['*'], credentials: true } }, 'would let any site act as your users'],
  [{ responseHeaders: { A: 'a\r\nB: b' } }, 'is not a header value'],
  [{ responseHeaders: { A: '1', a: '2' } }, 'a is there twice'],
  [{ responseHeaders: { 'Content-Length': '1' } }, 'is for the balancer to set'],
  [{ redirectFrom: hosts }, 'shop.example.com is among hosts too'],
  [{ redirectFrom: ['www.example.com'], hosts: ['*.example.org'] }, 'must be a plain host name'],
  [{ protocol: AppProtocol.GRPC, rewritePrefix: '/' }, 'rewritePrefix: a GRPCRoute has no filter'],
  [{ protocol: AppProtocol.GRPC, paths: ['/a/b/c'] }, 'is not the path of a gRPC call'],
])('%j is refused', (props, message) => {
  expect(() => nested(props)).toThrow(message);
});

test.each(['sso:4180', 'http://user:pw@sso/', 'http://sso/$host', 'http://sso:99999/'])(
  '%s is no URL to ask',
  (url) => {
    expect(() => Auth.forward(url)).toThrow('is not a URL such as');
  },
);

describe("the Gateway API's own filters", () => {
  test('each path has a rule of its own when its prefix is replaced, and every rule has every filter', () => {
    const cors = { origins: ['https://a.example.com'], credentials: true, maxAge: Duration.minutes(1) };
    const { app } = nested({ paths: ['/a', '/b'], rewritePrefix: '/', cors, responseHeaders: { A: '1' } });
    const filters = [
      {
        type: 'CORS',
        cors: expect.objectContaining({ allowOrigins: cors.origins, allowCredentials: true, maxAge: 60 }),
      },
      { type: 'ResponseHeaderModifier', responseHeaderModifier: { set: [{ name: 'A', value: '1' }] } },
      { type: 'URLRewrite', urlRewrite: { path: { type: 'ReplacePrefixMatch', replacePrefixMatch: '/' } } },
    ];
    expect(specOf(app, 'HTTPRoute', 'web').rules).toMatchObject(
      ['/a', '/b'].map((value) => ({ matches: [{ path: { value } }], filters })),
    );
  });

  test('a redirected host is in the certificate, and never reaches the app', () => {
    const { app } = nested({
      redirectFrom: ['www.example.com'],
      certificate: Certificate.fromCertManager({ issuer: 'a' }),
    });
    expect(specOf(app, 'Certificate', 'web').dnsNames).toEqual(['shop.example.com', 'www.example.com']);
    expect(specOf(app, 'HTTPRoute', 'web-redirect').hostnames).toEqual(['shop.example.com', 'www.example.com']);
    expect(specOf(app, 'HTTPRoute', 'web').hostnames).toEqual(hosts);
    const { hostnames, rules } = specOf(app, 'HTTPRoute', 'web-from');
    expect([hostnames, rules[0].backendRefs]).toEqual([['www.example.com'], undefined]);
    expect(rules[0].filters[0].requestRedirect).toEqual({ scheme: 'https', hostname: hosts[0], statusCode: 301 });
  });

  test('gRPC gets a GRPCRoute, with its paths as services and methods', () => {
    const { app } = nested({ protocol: AppProtocol.GRPC, paths: ['/shop.Cart', '/shop.Pay/Charge'] });
    expect(specOf(app, 'GRPCRoute', 'web').rules[0].matches).toEqual([
      { method: { type: 'Exact', service: 'shop.Cart' } },
      { method: { type: 'Exact', service: 'shop.Pay', method: 'Charge' } },
    ]);
    expect(specOf(app, 'Service', 'web').ports[0].appProtocol).toBe('kubernetes.io/h2c');
  });
});

describe.each(BALANCERS.map((each) => [each.name, each.constructor as any, each._writer.perService] as const))(
  'the annotations of %s',
  (name, Kind, perService) => {
    const write = (annotations: object) => {
      const balancer = new Kind({ annotations, ...(REQUIRED_PROPS as Record<string, object>)[name] });
      const web = new WebApp(new Chart(new GitOpsApp(), 'shop'), 'web', { ...BASICS, hosts, balancer });
      const objects = perService ? [web.service] : web.balancerObjects;
      return objects.map((object) => object.toJson().metadata.annotations ?? {});
    };

    test('reach all of its objects', () => {
      const written = write({ 'example.com/team': 'shop' }).map((each) => each['example.com/team']);
      expect(new Set(written)).toEqual(new Set(['shop']));
    });

    test('are text, and do not contradict ours', () => {
      expect(() => write({ a: 1 })).toThrow(`${name}.annotations.a: 1 is not a string`);
      for (const [key, value] of write({}).flatMap(Object.entries)) {
        expect(() => write({ [key]: `${value}0` })).toThrow(`annotations: Evenkeel sets ${key} to`);
      }
    });
  },
);

describe('optOut', () => {
  const inherited = { ...EACH, redirectFrom: undefined };

  test.each(Object.values(InheritedFeature))('drops %s alone, on an app or on a Platform between', (feature) => {
    const rest = { ...nested(inherited, {}).features, [feature]: undefined };
    expect(nested(inherited, {}).features[feature]).toBeDefined();
    expect(nested(inherited, { optOut: [feature] }).features).toEqual(rest);
    expect(nested(inherited, { optOut: [feature] }, {}).features).toEqual(rest);
  });

  test('keeps what is stated beside it or beneath it', () => {
    const own = { optOut: [InheritedFeature.RESPONSE_HEADERS], responseHeaders: { A: '1' } };
    expect(nested(inherited, own, { responseHeaders: { B: '2' } }).features.responseHeaders).toEqual({
      A: '1',
      B: '2',
    });
  });

  test.each(['allowCidrs', 'auth'])('cannot drop %s', (feature) => {
    expect(() => nested(inherited, { optOut: [feature] })).toThrow(/optOut\[0\]: .* Access control stays/);
  });

  test('is what a refusal of an inherited feature names, and clears it', () => {
    const [above, grpc] = [{ cors: EACH.cors }, { protocol: AppProtocol.GRPC, balancer: new EnvoyGateway() }];
    const write = (platform: object, own: object) => {
      const app = new GitOpsApp();
      new WebApp(new Chart(new Platform(app, 'prod', platform), 'shop'), 'web', { ...BASICS, ...grpc, ...own });
      return outputOf(app);
    };
    expect(() => write(above, {})).toThrow(/cors: .* inherited from prod; .* optOut: \[InheritedFeature.CORS\]\.$/);
    expect(() => write(above, above)).toThrow(/routed by an HTTPRoute\.$/);
    expect(write(above, { optOut: [InheritedFeature.CORS] }).get('GRPCRoute')).toBeDefined();
  });
});
