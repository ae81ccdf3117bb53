import { AwsAlb, AwsNlb, Certificate, GkeGateway, GkeIngress, NginxIngress, PlainHttp } from 'evenkeel';
import { changeFindings } from '../../support/changes';
import { webApp } from '../../support/synth';

function found(balancer: object, before: object, after: object) {
  const [old, next] = [before, after].map(
    (props) => webApp({ balancer, hosts: ['web.example.com'], ...props }).objects,
  );
  return changeFindings(old, next).flatMap(({ severity, rule }) => (severity === 'info' ? [] : rule));
}

describe.each([new GkeIngress(), new GkeGateway(), new AwsAlb()])('the health check of %p', (balancer) => {
  const ready = { readinessPath: '/ready' };

  test('moves before the pods that serve its new path', () =>
    expect(found(balancer, ready, { readinessPath: '/up', image: 'web:2' })).toEqual(['health-check-moved']));

  test('may move while the program stays, and the program while it stays', () => {
    expect(found(balancer, ready, { readinessPath: '/up' })).toEqual([]);
    expect(found(balancer, ready, { ...ready, image: 'web:2' })).toEqual([]);
  });
});

test('a balancer that goes by readiness has no check to move', () =>
  expect(found(new NginxIngress(), { readinessPath: '/ready' }, { readinessPath: '/up', image: 'web:2' })).toEqual([]));

test("an NLB's check moves too", () => {
  const props = { hosts: undefined, readinessPath: '/ready' };
  expect(found(new AwsNlb(), props, { ...props, readinessPath: '/up', image: 'web:2' })).toEqual([
    'health-check-moved',
  ]);
});

describe.each([
  [new GkeIngress(), Certificate.googleManaged()],
  [new NginxIngress(), Certificate.fromCertManager({ issuer: 'acme' })],
])('a certificate that %p must wait for', (balancer, certificate) => {
  const beside = { certificate, plainHttp: PlainHttp.SERVE };

  test('cuts off clients when the redirect comes with it, or when it replaces another', () => {
    expect(found(balancer, {}, { certificate })).toEqual(['certificate-not-ready']);
    const old = { certificate: Certificate.fromSecret('old') };
    expect(found(balancer, old, { certificate })).toContainEqual(
      expect.stringMatching(/certificate-not-ready|tls-removed/),
    );
  });

  test('is safe in the two steps that the finding advises', () => {
    expect(found(balancer, {}, beside)).toEqual([]);
    expect(found(balancer, beside, { certificate })).toEqual([]);
  });
});

test('a certificate in a Secret is there at once', () =>
  expect(found(new NginxIngress(), {}, { certificate: Certificate.fromSecret('web') })).toEqual([]));

test('an address that GKE never reserved moves when port 80 opens', () => {
  const both = { certificate: Certificate.fromGooglePreShared('web') };
  const alone = { ...both, plainHttp: PlainHttp.OFF };
  expect(found(new GkeIngress(), alone, both)).toEqual(['gke-ingress-address-changed']);
  expect(found(new GkeIngress(), {}, both)).toEqual([]);
  expect(found(new GkeIngress(), both, alone)).toEqual(['listener-removed']);
  expect(found(new GkeIngress({ staticIpName: 'web' }), alone, both)).toEqual([]);
});

test.each([
  ['only a liveness probe shows', { liveness: { tcpSocket: { port: 9000 } } }, []],
  ['nothing shows', {}, ['health-check-moved']],
])('a check moves to a port that %s the pods to serve', (_, props, expected) => {
  const { objects } = webApp({ balancer: new AwsAlb(), hosts: ['web.example.com'], ...props });
  const next = structuredClone(objects);
  const { metadata } = next.find(({ kind }) => kind === 'Service');
  metadata.annotations = { ...metadata.annotations, 'alb.ingress.kubernetes.io/healthcheck-port': '9000' };
  const rules = changeFindings(objects, next).map(({ rule }) => rule);
  expect(rules.filter((rule) => rule === 'health-check-moved')).toEqual(expected);
});
