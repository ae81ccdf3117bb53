import { Chart, Duration } from 'cdk8s';
import fc from 'fast-check';
import { type Balancer, Certificate, Drain, GitOpsApp, PlainHttp, Stickiness, WebApp } from 'evenkeel';
import type { Listener } from '../../engine/model/traffic-path';
import { intentsOf } from '../../engine/translate/intents';
import { BALANCERS, VARIANTS } from '../support/balancers';
import { manifestsOf } from '../support/manifests';
import { ARN, BASICS, outputOf } from '../support/synth';
import { validate } from '../support/engine';

const CERTIFICATES = {
  none: undefined,
  secret: Certificate.fromSecret('tls'),
  certManager: Certificate.fromCertManager({ issuer: 'acme' }),
  acm: Certificate.fromAcm(ARN),
  googleManaged: Certificate.googleManaged(),
  googlePreShared: Certificate.fromGooglePreShared('shop'),
  googleCertificateMap: Certificate.fromGoogleCertificateMap('shop'),
};
const STICKINESS = { none: Stickiness.none(), cookie: Stickiness.cookie(), 'client-ip': Stickiness.clientIp() };

const intents = fc.record({
  stickiness: fc.constantFrom('none', 'cookie', 'client-ip'),
  webSockets: fc.boolean(),
  certificate: fc.constantFrom(
    ...(Object.keys(CERTIFICATES) as (keyof typeof CERTIFICATES)[]),
    'none',
    'secret',
    'acm',
  ),
  plainHttp: fc.constantFrom(undefined, ...Object.values(PlainHttp)),
  tlsPort: fc.constantFrom(undefined, 8443),
  drain: fc.constantFrom('auto', 'proxy', 'inApp'),
  longestRequest: fc.constantFrom(1, 30, 90, 400),
  kubernetesVersion: fc.constantFrom(undefined, '1.27', '1.29', '1.37'),
  namespace: fc.constantFrom(undefined, 'shop', 'shop'),
  port: fc.constantFrom(8080, 80),
  replicas: fc.constantFrom(1, 3),
  networkPolicy: fc.constantFrom(false, false, true),
});
type Intent = typeof intents extends fc.Arbitrary<infer T> ? T : never;

/** A refusal names its prop, and then something to write instead. */
const REFUSAL =
  /^shop\/web: [\w.]+: .*(Stickiness\.|Certificate\.|PlainHttp\.|Drain\.|Aws[A-Z]|Gke[A-Z]|Traefik[A-Z]|\b(Set|Leave|Lower|Give|Use) )/;

function write(balancer: Balancer, { namespace, ...intent }: Intent): GitOpsApp | string {
  const app = new GitOpsApp();
  try {
    new WebApp(new Chart(app, 'shop', { namespace }), 'web', {
      ...BASICS,
      ...intent,
      acceptDowntime: intent.replicas === 1,
      balancer,
      hosts: ['shop.example.com'],
      readinessPath: '/ready',
      stickiness: STICKINESS[intent.stickiness],
      certificate: CERTIFICATES[intent.certificate],
      longestRequest: Duration.seconds(intent.longestRequest),
      drain: Drain[intent.drain](),
    });
    return app;
  } catch (error) {
    return (error as Error).message;
  }
}

function expectReadBack(app: GitOpsApp, balancer: Balancer, intent: Intent) {
  const { cluster, findings } = validate(manifestsOf(outputOf(app).objects));
  expect(findings.filter((finding) => finding.severity !== 'info')).toEqual([]);

  const { perService } = balancer._writer;
  const terminates = intent.certificate !== 'none';
  const secure = terminates || (perService && !!intent.tlsPort);
  const isSecure = (listener: Listener) => ['HTTPS', 'TLS'].includes(listener.protocol) || listener.port === 443;
  const [read, ...more] = intentsOf(cluster);
  expect(more).toEqual([]);
  expect(read).toMatchObject({
    balancer: balancer.name,
    drainsInApp: intent.drain === 'inApp',
    proxyImage: intent.drain === 'proxy' ? expect.stringContaining('haproxy') : undefined,
    entrance: {
      certificate: CERTIFICATES[intent.certificate]?._certificate,
      plainHttp: intent.plainHttp ?? (terminates ? PlainHttp.REDIRECT : PlainHttp.SERVE),
    },
    route: {
      name: 'web',
      hosts: ['shop.example.com'],
      paths: ['/'],
      port: intent.port,
      tlsPort: intent.tlsPort,
      healthPath: '/ready',
      stickiness: { kind: intent.stickiness },
      webSockets: intent.webSockets,
      // An app that drains itself takes 10 s to close its WebSockets, so a shorter request changes nothing.
      longestRequest: Math.max(intent.longestRequest, intent.drain === 'inApp' ? 10 : 0),
    },
  });

  // What the intent needs of each hop.
  const serving = read.paths;
  expect(serving.flatMap((path) => path.listeners).some(isSecure)).toBe(secure);
  for (const path of serving) {
    const encrypted = !!intent.tlsPort && (!perService || path.listeners.some(isSecure));
    expect(path.balancer).toBe(balancer.name);
    expect(path.backend.targets.map((target) => target.number)).toEqual([encrypted ? 8443 : intent.port]);
    // The standard leaves these two to the controller, which does neither unasked.
    const isOpen = balancer.name === 'GenericGateway';
    expect(isOpen ? 'plain' : path.backendProtocol.value).toMatch(
      encrypted ? /^(tls|passthrough)$/ : /^(plain|passthrough)$/,
    );
    expect(isOpen ? 'none' : path.affinity.value?.kind).toBe(intent.stickiness);
    if (intent.stickiness === 'cookie') expect(path.target.value).toBe('pod');
    if (intent.webSockets) expect(path.upgrades.value).toBe(true);
    expect(path.timeout.value?.seconds ?? Infinity).toBeGreaterThanOrEqual(
      Math.max(intent.longestRequest, intent.webSockets ? 60 : 0),
    );
    const check = path.healthCheck.value;
    if (check?.path && check.port !== 'node') expect(check.path).toBe('/ready');
    if (!perService) expect(path.hosts).toEqual(['shop.example.com']);
  }
}

describe('the writer refuses, or its output reads back as the intent with no error and no warning', () => {
  const cases = [
    ...BALANCERS.map((balancer) => [balancer.name, balancer, 250] as const),
    ...Object.entries(VARIANTS).map(([name, balancer]) => [name, balancer, 80] as const),
  ];
  test.each(cases)('%s', (_, balancer, numRuns) => {
    const outcomes = { written: 0, refused: 0 };
    const law = fc.property(intents, (intent) => {
      const result = write(balancer, intent);
      outcomes[typeof result === 'string' ? 'refused' : 'written']++;
      if (typeof result === 'string') expect(result).toMatch(REFUSAL);
      else expectReadBack(result, balancer, intent);
    });
    fc.assert(law, { seed: 20261225, numRuns });
    expect(Math.min(outcomes.written, outcomes.refused)).toBeGreaterThan(numRuns / 80);
  });
});
