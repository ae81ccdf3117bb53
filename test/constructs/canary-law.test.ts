import { Size } from 'cdk8s';
import fc from 'fast-check';
import { AppProtocol, Auth, type Balancer, Drain, Entrance, PlainHttp, Stickiness, WebApp } from 'evenkeel';
import type { Canary, WebAppProps } from 'evenkeel';
import { featuresOfRoute } from '../../engine/translate/features';
import { intentsOf } from '../../engine/translate/intents';
import { BALANCERS, certificatesOf, KEEPS_VERSION, VARIANTS } from '../support/balancers';
import { diff, validate } from '../support/engine';
import { manifestsOf } from '../support/manifests';
import { BASICS, newChart, outputOf } from '../support/synth';

const IMAGE = 'registry.example.com/web:2';
const hosts = ['shop.example.com', 'shop.example.org'];
const EXTRAS: Record<string, Partial<WebAppProps>> = {
  allowCidrs: { allowCidrs: ['203.0.113.0/24', '198.51.100.7/32', '192.0.2.0/25'] },
  auth: { auth: Auth.basic('users') },
  maxBodySize: { maxBodySize: Size.mebibytes(2) },
  rewrite: { paths: ['/api', '/store'], rewritePrefix: '/' },
  responseHeaders: { responseHeaders: { 'X-Frame-Options': 'DENY' } },
  redirectFrom: { redirectFrom: ['www.example.com'] },
  grpc: { protocol: AppProtocol.GRPC },
  tlsPort: { tlsPort: 8443 },
  proxy: { drain: Drain.proxy() },
  inApp: { drain: Drain.inApp() },
  networkPolicy: { networkPolicy: true },
  autoscaling: { autoscaling: { maxReplicas: 20 } },
};

const intents = fc.record({
  sticky: fc.boolean(),
  weight: fc.constantFrom(0, 7, 50, 100),
  header: fc.constantFrom(undefined, 'X-Canary'),
  shared: fc.boolean(),
  plainHttp: fc.constantFrom(undefined, ...Object.values(PlainHttp)),
  extras: fc.subarray(Object.keys(EXTRAS), { maxLength: 2 }),
});
type Intent = typeof intents extends fc.Arbitrary<infer T> ? T : never;

const PLAIN: Intent = {
  sticky: false,
  weight: 20,
  header: 'X-Canary',
  shared: false,
  plainHttp: undefined,
  extras: [],
};

function write(balancer: Balancer, intent: Intent, canary?: Canary, image = BASICS.image): any[] | string {
  const { app, chart } = newChart();
  const front = {
    balancer,
    hosts,
    plainHttp: intent.plainHttp,
    certificate: intent.plainHttp && certificatesOf(balancer)[0],
  };
  const stickiness = intent.sticky ? Stickiness.cookie() : Stickiness.none();
  try {
    const place = intent.shared ? { entrance: new Entrance(chart, 'edge', front) } : front;
    const extras = Object.assign({}, ...intent.extras.map((name) => EXTRAS[name]));
    new WebApp(chart, 'web', { ...BASICS, ...place, ...extras, image, stickiness, canary });
    if (intent.shared) new WebApp(chart, 'other', { ...BASICS, ...place, paths: ['/v1', '/other'] });
    return outputOf(app).objects;
  } catch (error) {
    if ((error as Error).name !== 'EvenkeelError') throw error;
    return (error as Error).message;
  }
}

function read(objects: any[]) {
  const { cluster, findings } = validate(manifestsOf(objects));
  expect(findings.filter((finding) => finding.severity !== 'info')).toEqual([]);
  const all = intentsOf(cluster).filter(({ service }) => service.name.startsWith('web'));
  expect(all.map(({ service }) => service.name)).toEqual(['web']);
  return { cluster, intent: all[0] };
}

function expectReadBack(plain: any[], objects: any[], { weight, header, sticky }: Intent) {
  const [{ intent: before }, { cluster, intent }] = [read(plain), read(objects)];
  expect(intent.canary && { ...intent.canary, service: 0, workload: 0, paths: 0 }).toMatchObject({
    image: IMAGE,
    weight,
    header,
  });
  const stated = ({ balancer, entrance, route, drainsInApp }: typeof intent) => ({
    balancer,
    entrance,
    route,
    drainsInApp,
  });
  expect(stated(intent)).toEqual(stated(before));

  // Every way to the canary is like the app's, on each listener.
  const [own] = intent.paths;
  const schemes = (name: string) =>
    new Set(
      cluster.routes
        .filter(({ hops, features }) => !features.redirect && hops.some(({ backend }) => backend.name === name))
        .flatMap(({ listeners }) => listeners.flatMap(({ protocol, redirects }) => (redirects ? [] : protocol))),
    );
  expect(schemes('web-canary')).toEqual(schemes('web'));
  for (const path of cluster.paths.filter(({ backend }) => backend.name === 'web-canary')) {
    expect(featuresOfRoute(path.route)).toEqual(featuresOfRoute(own.route));
    for (const fact of ['protocol', 'backendProtocol', 'affinity', 'timeout', 'healthCheck'] as const) {
      expect([fact, path[fact].value]).toEqual([fact, own[fact].value]);
    }
    if (sticky && path.route.hops.length > 1) expect(path.route.pinsVersion?.value).toBe(true);
  }

  // Nothing is renamed, and only routes change.
  const routing = ['Ingress', 'HTTPRoute', 'GRPCRoute'];
  const find = ({ kind, metadata }: any) => objects.find((o) => o.kind === kind && o.metadata.name === metadata.name);
  for (const old of plain) expect(find(old)).toEqual(routing.includes(old.kind) ? expect.anything() : old);
}

const cases = [...BALANCERS.map((balancer) => [balancer.name, balancer] as const), ...Object.entries(VARIANTS)];
const hasWeights = (name: string, balancer: Balancer) => balancer.name in KEEPS_VERSION && !name.endsWith('classic');
const weighted = cases.filter(([name, balancer]) => hasWeights(name, balancer));

test.each(cases)('%s writes a canary, or refuses it and names a balancer that can', (name, balancer) => {
  for (const sticky of [false, true]) {
    const result = write(balancer, { ...PLAIN, sticky }, { image: IMAGE, weight: 20 });
    if (hasWeights(name, balancer) && (!sticky || KEEPS_VERSION[balancer.name])) expect(result).toBeInstanceOf(Array);
    else expect(result).toMatch(/^shop\/web: canary: .*\. Use .*(TraefikGateway|GLOBAL_EXTERNAL)/);
  }
});

test.each(weighted)(
  '%s: a canary reads back with no warning, and changes nothing of the stable side',
  (name, balancer) => {
    const isVariant = name !== balancer.name;
    const alone = Object.keys(EXTRAS).map((extra): Intent => {
      return { ...PLAIN, extras: [extra], sticky: !!KEEPS_VERSION[balancer.name], plainHttp: PlainHttp.REDIRECT };
    });
    let written = 0;
    const law = fc.property(intents, (drawn) => {
      const intent = { ...drawn, sticky: drawn.sticky && !!KEEPS_VERSION[balancer.name] };
      const plain = write(balancer, intent);
      if (typeof plain === 'string') return;
      const objects = write(balancer, intent, { image: IMAGE, weight: intent.weight, header: intent.header });
      expect(objects).toBeInstanceOf(Array);
      expectReadBack(plain, objects as any[], intent);
      written++;
    });
    const examples = isVariant ? [] : alone.map((intent) => [intent] as [Intent]);
    fc.assert(law, { seed: 20261225, numRuns: isVariant ? 6 : 22, examples, endOnFailure: true });
    expect(written).toBeGreaterThan(2);
  },
);

describe.each(weighted.filter(([name, balancer]) => name === balancer.name))('the steps on %s', (name, balancer) => {
  const sticky = !!KEEPS_VERSION[name];
  const plainHttp = PlainHttp.REDIRECT;
  test.each<[string, Intent]>([
    ['alone', { ...PLAIN, sticky, plainHttp, extras: ['networkPolicy'] }],
    ['on an Entrance', { ...PLAIN, sticky, shared: true, extras: ['autoscaling'] }],
    [
      'with features',
      {
        ...PLAIN,
        plainHttp,
        extras: balancer._writer.abilities?.allowCidrs === true ? ['rewrite', 'allowCidrs'] : ['rewrite'],
      },
    ],
  ])('%s give no warning, unlike a start at 50%%', (_, intent) => {
    const at = (weight?: number, image?: string) => {
      const canary = weight === undefined ? undefined : { image: IMAGE, weight, header: intent.header };
      return write(balancer, intent, canary, image) as any[];
    };
    const warnings = (before: any[], after: any[]) =>
      diff(manifestsOf(before), manifestsOf(after), { apply: 'client-side' }).findings.filter(
        ({ severity }) => severity !== 'info',
      );
    const [none, zero, half] = [at(), at(0), at(50)];
    const promotion = [none, zero, half, at(100), at(100, IMAGE), at(0, IMAGE), at(undefined, IMAGE)];
    for (const steps of [promotion, [half, zero, none]]) {
      expect(steps.slice(1).flatMap((next, i) => warnings(steps[i], next))).toEqual([]);
    }
    expect(warnings(none, half)).not.toEqual([]);
  });
});
