import { validate } from '../../support/engine';
import { manifestsOf } from '../../support/manifests';

const found = (rule: string, annotation: string, tls = '') =>
  validate(
    manifestsOf(`
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web, annotations: { kubernetes.io/ingress.class: gce, ${annotation} } }
spec:
  tls: [${tls}]
  defaultBackend: { service: { name: web, port: { number: 80 } } }
`),
  )
    .findings.filter((finding) => finding.rule === rule)
    .map(({ severity }) => severity);

test('a key under the generic prefix is reported only if it would have changed traffic', () => {
  expect(found('annotation-other-controller', 'ingress.kubernetes.io/affinity: cookie')).toEqual(['warning']);
  expect(found('annotation-other-controller', 'ingress.kubernetes.io/ssl-redirect: "false"')).toEqual([]);
});

test('GKE needs a secretName in each tls entry', () => {
  expect(found('gke-config-missing', 'a: b', '{ hosts: [a.example.com] }')).toEqual(['warning']);
  expect(found('gke-config-missing', 'a: b', '{ hosts: [a.example.com], secretName: a }')).toEqual([]);
});
