import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { changeFindings } from '../../support/changes';
import { validate } from '../../support/engine';
import { manifestsOf } from '../../support/manifests';

const REPORTS = join(__dirname, '../../fixtures/more-reports');

/** The rule that names each report's fault, and what it must say. */
const CAUSES: Record<string, [string, RegExp]> = {
  'aks-ingress-ip-stops-answering': ['health-check-path', /appProtocol makes .* an HTTP request.*asks "\/".*404/],
  'alb-502-once-mtls-is-strict': ['istio-traffic-refused', /only Istio's mutual TLS.*from outside the mesh/],
  'alb-downtime-after-editing-a-weighted-action': [
    'backend-not-created',
    /checkout-c, for which the cloud must first create a backend.*checkout-b any more.*target group.*removed at once/,
  ],
  'appgw-keeps-old-pod-addresses-for-every-app': ['backend-service-missing', /no Service.*its whole configuration/],
  'gke-502-after-pointing-a-rule-at-another-service': [
    'backend-not-created',
    /Service\/blue any more.*NEG.*removed at once, before the new one serves/,
  ],
  'istio-404-with-shared-gateway': ['istio-route-not-attached', /there is istio-system\/public.*binds to nothing/],
  'istio-503-after-adding-a-route-rule': ['istio-destination-unreachable', /No DestinationRule .* the subset "v1"/],
  'istio-redirect-loop-on-eks': ['redirect-loop', /ends TLS and sends plain HTTP.*redirects to HTTPS again/],
  'istio-sticky-users-flip-between-versions': ['version-not-pinned', /first picks a backend by weight/],
  'nlb-stuck-after-switching-traffic-policy': [
    'traffic-policy-changed',
    /between TCP and HTTP, which its target group refuses. Before Kubernetes 1.20 .* stuck.*replaces the target group/,
  ],
};

test.each(readdirSync(REPORTS))('%s is diagnosed by its cause', (name) => {
  const read = (file: string) => readFileSync(join(REPORTS, name, file), 'utf8');
  const { object, alsoAcceptable, flags = [] } = JSON.parse(read('case.json'));
  const check = (file: string) =>
    validate(manifestsOf(read(file)), { complete: flags.includes('--complete') }).findings;
  const [bad, good] = existsSync(join(REPORTS, name, 'old.yaml'))
    ? [changeFindings(read('old.yaml'), read('new.yaml')), changeFindings(read('old.yaml'), read('old.yaml'))]
    : [check('bad.yaml'), check('good.yaml')];
  const [id, says] = CAUSES[name];
  const found = bad.find(({ rule }) => rule === id)!;
  expect(found.message).toMatch(says);
  expect([object, ...alsoAcceptable]).toContain(`${found.kind}/${found.name}`);
  expect(good.filter(({ rule }) => rule === id)).toEqual([]);
});
