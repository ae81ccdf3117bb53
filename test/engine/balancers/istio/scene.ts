import { validate } from '../../../support/engine';
import { manifestsOf } from '../../../support/manifests';

const NETWORKING = 'networking.istio.io/v1';
const SECURITY = 'security.istio.io/v1';
export const HOST = 'shop.example.com';

function deployment(labels: object, image: string, port: number) {
  const container = {
    name: 'main',
    image,
    ports: [{ containerPort: 8080 }],
    readinessProbe: { httpGet: { path: '/ready', port } },
    lifecycle: { preStop: { sleep: { seconds: 130 } } },
  };
  const spec = { terminationGracePeriodSeconds: 170, containers: [container] };
  return { replicas: 2, selector: { matchLabels: { ...labels } }, template: { metadata: { labels }, spec } };
}

/** A sound mesh: a gateway in istio-system, and a route through it to an app with a sidecar. */
export function scene() {
  const objects: any[] = [];
  const add = (apiVersion: string, kind: string, name: string, spec: any, namespace = 'shop') => {
    objects.push({ apiVersion, kind, metadata: { name, namespace }, spec });
    return objects.at(-1);
  };
  const istio = (kind: string, name: string, spec: any, namespace?: string) =>
    add(/Auth/.test(kind) ? SECURITY : NETWORKING, kind, name, spec, namespace);
  const version = (name: string) =>
    add('apps/v1', 'Deployment', `web-${name}`, deployment({ app: 'web', version: name }, 'example.com/web:1', 8080));
  const namespace: any = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } };
  namespace.metadata.labels = { 'istio-injection': 'enabled' };
  objects.push(namespace);

  const selector = { istio: 'ingressgateway' };
  const proxy = add('apps/v1', 'Deployment', 'ingress', deployment({ ...selector }, 'auto', 15021), 'istio-system');
  proxy.spec.template.spec.containers[0].ports.push({ containerPort: 8443 });
  const ports = [
    { name: 'http2', port: 80, targetPort: 8080 },
    { name: 'https', port: 443, targetPort: 8443 },
  ];
  const front = add(
    'v1',
    'Service',
    'ingress',
    { type: 'LoadBalancer', selector: { ...selector }, ports },
    'istio-system',
  );
  const plain: any = {
    port: { number: 80, name: 'http', protocol: 'HTTP' },
    hosts: [HOST],
    tls: { httpsRedirect: true },
  };
  const secure: any = { port: { number: 443, name: 'https', protocol: 'HTTPS' }, hosts: [HOST] };
  secure.tls = { mode: 'SIMPLE', credentialName: 'shop-tls' };
  const gateway = istio('Gateway', 'public', { selector, servers: [plain, secure] }, 'istio-system');

  const pod = version('v1').spec.template;
  const port: any = { name: 'http', port: 80, targetPort: 8080 };
  const service = add('v1', 'Service', 'web', { selector: { app: 'web' }, ports: [port] });
  const destination: any = { host: 'web', port: { number: 80 }, subset: 'v1' };
  const rule: any = { route: [{ destination }] };
  const route = istio('VirtualService', 'web', { hosts: [HOST], gateways: ['istio-system/public'], http: [rule] });
  const subsets = ['v1', 'v2'].map((name) => ({ name, labels: { version: name } }));
  const policy = istio('DestinationRule', 'web', { host: 'web', subsets });
  return {
    ...{ objects, add, istio, version, namespace, proxy, front, plain, secure, gateway },
    ...{ pod, app: pod.spec.containers[0], port, service, destination, rule, route, policy },
  };
}

export type Scene = ReturnType<typeof scene>;
export type Edit = (s: Scene) => unknown;

export function edited(...edits: Edit[]) {
  const s = scene();
  for (const edit of edits) edit(s);
  return manifestsOf(s.objects);
}

export function summaries(findings: readonly { severity: string; rule: string; kind: string }[]) {
  return findings.filter(({ severity }) => severity !== 'info').map(({ rule, kind }) => `${rule} ${kind}`);
}

export const reported = (...edits: Edit[]) => summaries(validate(edited(...edits)).findings);
