import { Certificate, PlainHttp, type WebAppProps } from 'evenkeel';
import { BALANCERS, CHECKING } from '../../support/balancers';
import { validate } from '../../support/engine';
import { clusterOf, manifestsOf } from '../../support/manifests';
import { ARN, webApp } from '../../support/synth';

const withHeader = (name: string) => ({
  httpGet: { path: '/ready', port: 8080, httpHeaders: [{ name, value: 'shop.example.com' }] },
});
const PROBES = {
  host: withHeader('Host'),
  https: { httpGet: { path: '/ready', port: 8443, scheme: 'HTTPS' } },
  tcp: { tcpSocket: { port: 9000 } },
  grpc: { grpc: { port: 9000, service: 'cart' } },
  exec: { exec: { command: ['true'] } },
};

const problems = (objects: object[]) =>
  validate(manifestsOf(objects)).findings.filter(({ severity }) => severity !== 'info');

function written(name: keyof typeof CHECKING, probe: keyof typeof PROBES, props: Partial<WebAppProps> = {}) {
  const certificate = name.startsWith('Aws') ? Certificate.fromAcm(ARN) : Certificate.fromSecret('tls');
  const tls = probe === 'https' && { tlsPort: 8443, certificate, plainHttp: PlainHttp.OFF };
  const output = webApp({
    balancer: new CHECKING[name](),
    readiness: PROBES[probe],
    extraPorts: { status: 9000 },
    ...tls,
    ...props,
  });
  const check = clusterOf(output.objects).paths[0].healthCheck.value;
  return { ...output, check: [check?.protocol, check?.port, check?.path].filter(Boolean).join(' ') };
}

test.each([
  ['GkeGateway', 'host', 'HTTP serving /ready'],
  ['GkeGateway', 'https', 'HTTPS 8443 /ready'],
  ['GkeGateway', 'tcp', 'TCP 9000'],
  ['GkeGateway', 'grpc', 'GRPC 9000'],
  ['GkeGateway', 'exec', 'TCP serving'],
  ['GkeIngress', 'https', 'HTTPS 8443 /ready'],
  ['AwsAlb', 'https', 'HTTPS 8443 /ready'],
  ['AwsNlb', 'https', 'HTTPS 8443 /ready'],
  ['AwsNlb', 'tcp', 'TCP 9000'],
  ['AwsNlb', 'grpc', 'TCP 9000'],
  ['AwsNlb', 'exec', 'TCP serving'],
] as const)('%s carries a %s probe over as %s', (name, probe, expected) => {
  const { check, objects } = written(name, probe);
  expect(check).toBe(expected);
  expect(problems(objects)).toEqual([]);
});

test('GkeGateway sends the Host header, and names the gRPC service', () => {
  const config = (probe: 'host' | 'grpc') => written('GkeGateway', probe).get('HealthCheckPolicy').spec.default.config;
  expect(config('host').httpHealthCheck.host).toBe('shop.example.com');
  expect(config('grpc').grpcHealthCheck.grpcServiceName).toBe('cart');
});

test.each(['GkeIngress', 'AwsAlb', 'AwsNlb'] as const)('%s warns that it cannot send a Host header', (name) => {
  const fix = expect.stringContaining('readiness prop');
  expect(problems(written(name, 'host').objects)).toMatchObject([
    { rule: 'health-check-header', severity: 'warning', fix },
  ]);
});

describe.each(['GkeIngress', 'AwsAlb', 'AwsAlbGateway', 'AzureAppGateway'] as const)(
  '%s has only HTTP checks',
  (name) => {
    test.each(['tcp', 'grpc', 'exec'] as const)('so a %s probe is a warning, which readinessPath clears', (probe) => {
      const fix = expect.stringContaining('readinessPath');
      expect(problems(written(name, probe).objects)).toMatchObject([
        { rule: 'health-check-path', severity: 'warning', fix },
      ]);
      for (const readinessPath of ['/', '/up']) {
        const { check, objects } = written(name, probe, { readinessPath });
        expect(check).toMatch(new RegExp(`^HTTP (serving|8080) ${readinessPath}$`));
        expect(problems(objects)).toEqual([]);
      }
    });
  },
);

test.each(BALANCERS.filter(({ name }) => !(name in CHECKING)))('$name goes by readiness alone', (balancer) => {
  for (const readiness of [PROBES.host, PROBES.exec])
    expect(problems(webApp({ balancer, readiness }).objects)).toEqual([]);
});

describe('in hand-written manifests', () => {
  function rulesOn(
    name: keyof typeof CHECKING,
    readiness: object,
    edit?: (output: ReturnType<typeof written>) => unknown,
  ) {
    const output = written(name, 'host', { readiness });
    delete output.get('Service').metadata.annotations['evenkeel.dev/websockets'];
    edit?.(output);
    return problems(output.objects).map(({ rule }) => rule);
  }

  test('a header that the app may need is reported, and no other', () => {
    expect(rulesOn('AwsAlb', withHeader('host'))).toEqual(['health-check-header']);
    expect(rulesOn('AwsAlb', withHeader('Authorization'))).toEqual(['health-check-header']);
    expect(rulesOn('AwsAlb', withHeader('Accept'))).toEqual([]);
  });

  test('a probe that passes without the header shows that it is not needed', () => {
    const livenessProbe = { httpGet: { path: '/ready', port: 8080 } };
    expect(rulesOn('AwsAlb', PROBES.host, ({ container }) => Object.assign(container, { livenessProbe }))).toEqual([]);
  });

  test('a HealthCheckPolicy needs the host, and a GKE Ingress copies it from the probe', () => {
    const dropHost = ({ get }: ReturnType<typeof written>) =>
      delete get('HealthCheckPolicy').spec.default.config.httpHealthCheck.host;
    expect(rulesOn('GkeGateway', PROBES.host, dropHost)).toEqual(['health-check-header']);
    expect(rulesOn('GkeIngress', PROBES.host)).toEqual([]);
  });
});
