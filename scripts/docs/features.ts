import { Chart, Size } from 'cdk8s';
import {
  AppProtocol,
  Auth,
  type Balancer,
  Certificate,
  Entrance,
  GitOpsApp,
  PlainHttp,
  ServiceRoute,
  Stickiness,
  WebApp,
  type WebAppProps,
} from 'evenkeel';
import { EvenkeelError } from '../../engine/model/errors';
import { table } from './table';

type Attempt = (chart: Chart, balancer: Balancer) => unknown;

const hosts = ['a.example.com', 'b.example.com'];
const canary = { image: 'web:2', weight: 10 };
const CERTIFICATES = [
  Certificate.fromSecret('tls'),
  Certificate.fromAcm('arn:aws:acm:us-east-1:111122223333:certificate/0a1b2c3d'),
];

function app(props: Partial<WebAppProps>, certificate?: Certificate): Attempt {
  const https = certificate && { certificate, plainHttp: PlainHttp.OFF };
  return (chart, balancer) =>
    new WebApp(chart, 'web', { image: 'web:1', port: 8080, hosts, balancer, ...props, ...https });
}

function protocol(chosen: AppProtocol): Attempt[] {
  const withTls = { protocol: chosen, certificate: CERTIFICATES[0] };
  return [
    ...[undefined, ...CERTIFICATES].map((certificate) => app({ protocol: chosen }, certificate)),
    app(withTls),
    app({ ...withTls, tlsPort: 8443, readiness: { httpGet: { path: '/', port: 8080 } } }),
  ];
}

/** For each column, the ways to ask for it. */
const COLUMNS: Record<string, Attempt[]> = {
  '`allowCidrs`': [app({ allowCidrs: ['203.0.113.0/24'] })],
  '`Auth.forward`': [app({ auth: Auth.forward('http://sso.login.svc.cluster.local/check') })],
  '`Auth.basic`': [app({ auth: Auth.basic('users') })],
  '`maxBodySize`': [app({ maxBodySize: Size.mebibytes(8) })],
  '`rewritePrefix`': [app({ paths: ['/api'], rewritePrefix: '/' })],
  '`cors`': [app({ cors: { origins: ['https://c.example.com'] } })],
  '`responseHeaders`': [app({ responseHeaders: { 'X-Frame-Options': 'DENY' } })],
  '`redirectFrom`': [app({ hosts: ['example.com'], redirectFrom: ['www.example.com'] })],
  'HTTP/2': protocol(AppProtocol.HTTP2),
  gRPC: protocol(AppProtocol.GRPC),
  TCP: protocol(AppProtocol.TCP),
  '`canary`': [app({ canary })],
  'Sticky `canary`': [app({ canary, stickiness: Stickiness.cookie() })],
  '`namespaces`': [(chart, balancer) => new Entrance(chart, 'edge', { balancer, hosts, namespaces: ['team'] })],
  '`certificates`': CERTIFICATES.map((certificate) => (chart, balancer) => {
    return new Entrance(chart, 'edge', { balancer, hosts, certificate, certificates: { [hosts[0]]: certificate } });
  }),
  '`ServiceRoute`': [
    (chart, balancer) => {
      const entrance = new Entrance(chart, 'edge', { balancer, hosts });
      return new ServiceRoute(chart, 'graphs', { entrance, service: 'graphs', port: 80 });
    },
  ],
};

function isAccepted(attempt: Attempt, balancer: Balancer): boolean {
  try {
    attempt(new Chart(new GitOpsApp(), 'web', { namespace: 'web' }), balancer);
    return true;
  } catch (error) {
    if (error instanceof EvenkeelError) return false;
    throw error;
  }
}

/** Which balancers write each route feature and protocol, and what their Entrances can do. */
export function featureTable(balancers: readonly Balancer[]): string {
  const rows = balancers.map((balancer) => [
    `\`${balancer.name}\``,
    ...Object.values(COLUMNS).map((ways) => (ways.some((way) => isAccepted(way, balancer)) ? 'yes' : 'no')),
  ]);
  return table(['Balancer', ...Object.keys(COLUMNS)], rows);
}
