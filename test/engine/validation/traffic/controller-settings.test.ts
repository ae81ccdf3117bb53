import { validate } from '../../../support/engine';
import { clusterOf, manifestsOf } from '../../../support/manifests';
import { deployment, ingress, service } from '../../../support/objects';

const NGINX = 'nginx.ingress.kubernetes.io/';
const app = (annotations = {}) => [deployment(), service(), ingress(annotations, { ingressClassName: 'nginx' })];
const settings = (data: object) => ({
  ...{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'ingress-nginx-controller' } },
  data,
});
/** The controller's Service, with no pods in the input. */
const front = (annotations = {}) =>
  service(annotations, { type: 'LoadBalancer', selector: { 'app.kubernetes.io/name': 'ingress-nginx' } }, 'front');
const found = (rule: string, objects: object[]) =>
  validate(manifestsOf(objects)).findings.flatMap((each) =>
    each.rule === rule ? [`${each.kind}: ${each.message}`] : [],
  );

test("the ConfigMap gives a timeout its default, and an Ingress's own comes first", () => {
  const secondsWith = (annotations: object) =>
    clusterOf([...app(annotations), settings({ 'proxy-read-timeout': '300' })]).paths[0].timeout.value?.seconds;
  expect([secondsWith({}), secondsWith({ [`${NGINX}proxy-read-timeout`]: '20' })]).toEqual([300, 20]);
});

test("the ConfigMap's allow list needs the client's address, and a header that nobody adds does not give it", () => {
  const list = { 'whitelist-source-range': '203.0.113.0/24' };
  const about = (data: object, annotations = {}) =>
    found('nginx-allow-list-address', [...app(), front(annotations), settings({ ...list, ...data })]);
  expect(about({})).toEqual([expect.stringMatching(/^ConfigMap: .*a node's address/)]);
  expect(about({ 'use-forwarded-headers': 'true' })).toEqual([expect.stringContaining('adds none')]);
  expect(about({ 'use-proxy-protocol': 'true' }, { 'example.com/proxy-protocol': 'true' })).toEqual([]);
});

test('a ConfigMap that the controller does not read loses to the one that its flag names', () => {
  const about = (name: string) => {
    const pods = deployment('controller');
    Object.assign(pods.spec.template.spec.containers[0], {
      image: 'registry.example.com/ingress-nginx/controller:v1',
      args: [`--configmap=$(POD_NAMESPACE)/${name}`],
    });
    return found('setting-overridden', [...app(), pods, settings({ 'proxy-body-size': '8m' })]);
  };
  expect(about('other')).toEqual([expect.stringMatching(/^ConfigMap: .*flag names/)]);
  expect(about('ingress-nginx-controller')).toEqual([]);
});
