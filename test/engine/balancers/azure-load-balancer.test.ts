import { deployment, service } from '../../support/objects';
import { reported, under } from './proxies';

const keys = (annotations: object) => under('service.beta.kubernetes.io/azure-load-balancer-', { ...annotations });

describe('a probe that appProtocol turns into a request', () => {
  function messages(image: string, path?: string) {
    const workload = deployment();
    const readinessProbe = { httpGet: { path: '/healthz', port: 10254 } };
    Object.assign(workload.spec.template.spec.containers[0], { image, readinessProbe });
    const front = service(keys({ internal: 'true', 'health-probe-request-path': path }), { type: 'LoadBalancer' });
    front.spec.ports[0].appProtocol = 'http';
    return reported('health-check-path', [workload, front]).map(({ message }) => message);
  }
  const nginx = 'registry.k8s.io/ingress-nginx/controller:v1.12.1';

  test("fails on ingress-nginx, unless it asks the proxy's own path", () => {
    expect(messages(nginx)).toEqual([expect.stringMatching(/appProtocol .* ingress-nginx answers with 404/)]);
    expect(messages(nginx, '/healthz')).toEqual([]);
  });

  test('may fail on an app that has that path on another port', () => {
    expect(messages('web:1', '/healthz')).toEqual([expect.stringContaining('on port 10254')]);
  });
});

test('a subnet needs an internal balancer', () => {
  const count = (more = {}) =>
    reported('annotation-incomplete', [service(keys({ 'internal-subnet': 'apps', ...more }), { type: 'LoadBalancer' })])
      .length;
  expect([count(), count({ internal: 'true' })]).toEqual([1, 0]);
});
