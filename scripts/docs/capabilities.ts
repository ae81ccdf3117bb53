import { Chart } from 'cdk8s';
import * as evenkeel from 'evenkeel';
import { type Balancer, Certificate, GitOpsApp, PlainHttp, Stickiness, WebApp, type WebAppProps } from 'evenkeel';
import { REGISTRY } from '../../engine/registry';
import { EvenkeelError } from '../../engine/model/errors';
import { featureTable } from './features';
import { table } from './table';

const CERTIFICATES = {
  Secret: Certificate.fromSecret('tls'),
  'cert-manager': Certificate.fromCertManager({ issuer: 'acme' }),
  ACM: Certificate.fromAcm('arn:aws:acm:us-east-1:111122223333:certificate/0a1b2c3d'),
  'Google-managed': Certificate.googleManaged(),
  'pre-shared': Certificate.fromGooglePreShared('tls'),
  'certificate map': Certificate.fromGoogleCertificateMap('tls'),
};

function tryApp(balancer: Balancer, props: Partial<WebAppProps>): WebApp | undefined {
  const chart = new Chart(new GitOpsApp(), 'web', { namespace: 'web' });
  try {
    return new WebApp(chart, 'web', { image: 'web:1', port: 8080, hosts: ['www.example.com'], balancer, ...props });
  } catch (error) {
    if (error instanceof EvenkeelError) return undefined;
    throw error;
  }
}

function rowOf(balancer: Balancer): string[] {
  const usable = Object.entries(CERTIFICATES).filter(([, certificate]) =>
    tryApp(balancer, { certificate, plainHttp: PlainHttp.SERVE }),
  );
  const certificate = usable.at(0)?.[1];
  const can = (props: Partial<WebAppProps>): string => (tryApp(balancer, props) ? 'yes' : 'no');
  const sticky = (stickiness: Stickiness): string => {
    const withTls = !certificate || tryApp(balancer, { stickiness, certificate, plainHttp: PlainHttp.SERVE });
    return withTls || !tryApp(balancer, { stickiness }) ? can({ stickiness }) : 'with no certificate';
  };
  const onBothPorts = tryApp(balancer, { certificate, tlsPort: 8443, plainHttp: PlainHttp.SERVE });
  const httpsOnly = tryApp(balancer, { certificate, tlsPort: 8443, plainHttp: PlainHttp.OFF });
  const pod = tryApp(balancer, {})?.deployment.toJson().spec.template.spec;
  return [
    `\`${balancer.name}\``,
    sticky(Stickiness.cookie()),
    sticky(Stickiness.clientIp()),
    can({ webSockets: true }),
    can({ certificate, plainHttp: PlainHttp.REDIRECT }),
    onBothPorts ? 'yes' : httpsOnly ? 'without layer 7 on 80' : 'no',
    can({ paths: ['/api'] }),
    usable.map(([name]) => name).join(', ') || 'in the pod',
    `${pod.containers[0].lifecycle.preStop.sleep.seconds} s, ${pod.terminationGracePeriodSeconds} s`,
  ];
}

/** What each balancer can do with no props of its own, found by asking the constructs for it. */
export function capabilities(): string {
  const exported: unknown[] = Object.values(evenkeel);
  const balancers = REGISTRY.readers.flatMap(({ name }) => {
    const Class = exported.find((value) => typeof value === 'function' && value.name === name);
    const props = REGISTRY.vendorOf(name)?.needsGatewayClass ? { gatewayClassName: 'any' } : undefined;
    return Class ? [new (Class as new (props?: object) => Balancer)(props)] : [];
  });
  const head = [
    'Balancer',
    'Cookie',
    'Client IP',
    'WebSockets',
    'Redirect',
    'TLS to the pod',
    'Paths',
    'Certificates',
    'preStop, grace',
  ];
  return `${table(head, balancers.map(rowOf))}\n\n${featureTable(balancers)}`;
}
