import { reported, traefikWith } from '../../balancers/proxies';
import { deployment, ingress, service } from '../../../support/objects';

function app(container: object, annotations = {}) {
  const workload: any = deployment();
  workload.spec.replicas = 3;
  const [first] = workload.spec.template.spec.containers;
  delete first.lifecycle;
  Object.assign(first, container);
  const tls = [{ hosts: ['web.example.com'], secretName: 'web-tls' }];
  return [workload, service(), ingress(annotations, { ingressClassName: 'nginx', tls })];
}

const argo = (...flags: string[]) => ({
  image: 'quay.io/argoproj/argocd:v2.13.2',
  args: ['/usr/local/bin/argocd-server', ...flags],
  readinessProbe: { httpGet: { path: '/healthz', port: 8080 } },
});

test("Argo CD's server redirects plain HTTP unless it is insecure", () => {
  const env = [{ name: 'ARGOCD_SERVER_INSECURE', valueFrom: { configMapKeyRef: { name: 'elsewhere', key: 'k' } } }];
  expect(reported('redirect-loop', app(argo()))).toMatchObject([{ severity: 'warning' }]);
  expect(reported('redirect-loop', app(argo('--insecure')))).toEqual([]);
  expect(reported('redirect-loop', app({ ...argo(), env }))).toEqual([]);
});

test("Argo CD's server takes TLS on the port of its plain probe", () => {
  const https = { 'nginx.ingress.kubernetes.io/backend-protocol': 'HTTPS' };
  expect(reported('tls-to-plaintext-port', app(argo(), https))).toEqual([]);
  expect(reported('tls-to-plaintext-port', app(argo('--insecure'), https))).toHaveLength(1);
});

test.each([
  ['info', 'info'],
  ['debug', 'warning'],
])('podinfo with no preStop sleep at the log level %s gets: %s', (level, severity) => {
  const podinfo = { image: 'ghcr.io/stefanprodan/podinfo:6.7.0', args: [`--level=${level}`] };
  expect(reported('no-shutdown-delay', app(podinfo))).toMatchObject([{ severity }]);
});

test("a Middleware needs Traefik's CRD provider", () => {
  const annotations = { 'traefik.ingress.kubernetes.io/router.middlewares': 'shop-auth@kubernetescrd' };
  const route = ingress(annotations, { ingressClassName: 'traefik' });
  const under = (...flags: string[]) =>
    reported('controller-refuses', [route, traefikWith('--providers.kubernetesingress', ...flags)]);
  expect(under()).toMatchObject([{ severity: 'warning', message: expect.stringContaining('CRD provider') }]);
  expect(under('--providers.kubernetescrd')).toEqual([]);
});
