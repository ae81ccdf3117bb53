import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from '../../../engine/model/finding';
import { manifestsOf } from '../../support/manifests';
import { validate } from '../../support/engine';

const FIXTURES = join(__dirname, '../../fixtures');
const read = (...path: string[]) => readFileSync(join(FIXTURES, ...path), 'utf8');
const findingsIn = (...path: string[]) => validate(manifestsOf(read(...path))).findings;
const matters = ({ severity }: Finding) => severity !== 'info';

test.each([
  ['1-client-ip-behind-load-balancer', 'client-ip-per-node', /each node keeps its own table/],
  ['2-rollout-without-drain', 'no-shutdown-delay', /stopped at once/],
  ['2-rollout-without-drain', 'no-readiness-probe', /before it listens/],
  ['3-socket-io-behind-gce-ingress', 'service-affinity-bypassed', /ClientIP is not sticky/],
  ['5a-elb-backend-https', 'elb-tcp-listener', /port 80 .*TCP/],
  ['5b-elb-backend-http', 'plaintext-to-tls-port', /plaintext HTTP to port 443/],
])('incident %s gets %s', (name, rule, cause) => {
  const findings = findingsIn('incidents', `${name}.yaml`).filter(
    (finding) => finding.rule === rule && matters(finding),
  );
  expect(findings.map(({ message }) => message)).toEqual([expect.stringMatching(cause)]);
});

/** The rule that names each report's fault. */
const CAUSES: Record<string, string> = {
  'alb-504-during-every-deploy': 'shutdown-delay-too-short',
  'alb-sticky-cookie-but-pods-alternate': 'stickiness-not-to-pod',
  'alb-targets-unhealthy-response-code-mismatch': 'health-check-path',
  'argocd-pod-count-keeps-flapping': 'autoscaler-with-replicas',
  'argocd-service-always-out-of-sync': 'gitops-drift',
  'elb-port-80-empty-reply': 'tls-on-port-80',
  'elb-websocket-handshake-fails': 'websocket-upgrade-blocked',
  'errors-right-after-new-pods-appear': 'no-readiness-probe',
  'gateway-backend-503': 'backend-port-missing',
  'gke-affinity-cookie-never-set': 'annotation-other-controller',
  'gke-backends-unhealthy-while-pods-ready': 'health-check-path',
  'gke-gateway-no-healthy-upstream': 'health-check-path',
  'gke-ingress-never-gets-an-address': 'gke-ingress-class-ignored',
  'gke-ingress-translation-failed': 'gke-config-missing',
  'gke-websocket-closes-every-30-seconds': 'websocket-timeout',
  'nginx-clientip-affinity-does-not-stick': 'service-affinity-bypassed',
  'nginx-sticky-annotations-do-nothing': 'annotation-misspelled',
  'nlb-400-plain-http-sent-to-https-port': 'plaintext-to-tls-port',
  'outage-at-the-start-of-each-upgrade': 'selector-has-version',
  'pods-killed-midway-through-shutdown': 'grace-period-too-short',
  'rollout-downtime-while-canary-gets-nothing': 'rollout-weight-ignored',
  'service-has-no-endpoints': 'target-port-unknown',
  'traefik-sticky-cookie-missing': 'annotation-misplaced',
  'alb-504-once-network-policy-is-applied': 'network-policy-blocks-balancer',
  'alb-protocol-version-annotation-has-no-effect': 'setting-overridden',
  'envoy-grpc-reset-with-protocol-error': 'protocol-mismatch',
  'envoy-long-poll-504-at-five-minutes': 'timeout-cut-short',
  'gke-internal-websockets-die-after-30s-of-silence': 'websocket-timeout',
  'haproxy-grpc-backend-unreachable': 'tls-to-plaintext-port',
  'nginx-504-despite-allow-policy': 'network-policy-blocks-balancer',
  'nginx-allow-list-locks-everyone-out': 'nginx-allow-list-address',
  'nginx-hash-stickiness-ignored-on-second-host': 'setting-overridden',
};

/** What that finding must say. */
const SAYS: Record<string, RegExp> = {
  'alb-504-during-every-deploy': /after 5 s of preStop sleep.*30 s to let go/,
  'alb-sticky-cookie-but-pods-alternate': /only to a node.*kube-proxy then picks any pod/,
  'alb-targets-unhealthy-response-code-mismatch': /asks "." on port 8888.*workbench.api.health/,
  'argocd-pod-count-keeps-flapping': /sync resets it to replicas: 2/,
  'argocd-service-always-out-of-sync': /replaces clusterIP: ""/,
  'elb-port-80-empty-reply': /port 80 has the certificate and expects TLS/,
  'elb-websocket-handshake-fails': /does not pass an upgrade/,
  'errors-right-after-new-pods-appear': /no readiness probe.*before it listens/,
  'gateway-backend-503': /no port 2342; that is its targetPort/,
  'gke-affinity-cookie-never-set': /GKE Ingress controller, not by ingress-nginx/,
  'gke-backends-unhealthy-while-pods-ready': /does not copy the probe, because it asks another port/,
  'gke-gateway-no-healthy-upstream': /asks "." on port 8085.*HealthCheckPolicy/,
  'gke-ingress-never-gets-an-address': /only in spec.ingressClassName/,
  'gke-ingress-translation-failed': /no BackendConfig "dashboards"/,
  'gke-websocket-closes-every-30-seconds': /closed after 30 s.*timeoutSec/,
  'nginx-clientip-affinity-does-not-stick': /ClientIP is not sticky.*straight to pods/,
  'nginx-sticky-annotations-do-nothing': /does not read that prefix/,
  'nlb-400-plain-http-sent-to-https-port': /plaintext HTTP to port 8443.*expects TLS/,
  'outage-at-the-start-of-each-upgrade': /version label.*deselects all old pods/,
  'pods-killed-midway-through-shutdown': /30 s, the default, and the preStop hook takes 60 s/,
  'rollout-downtime-while-canary-gets-nothing': /no trafficRouting.*only the stable pods/,
  'service-has-no-endpoints': /No container .* port named "http"/,
  'traefik-sticky-cookie-missing': /on the Service, not on the Ingress/,
  'alb-504-once-network-policy-is-applied': /addresses in the VPC; only an ipBlock/,
  'alb-protocol-version-annotation-has-no-effect': /"HTTP2" is ignored: a Service.s annotation comes before/,
  'envoy-grpc-reset-with-protocol-error': /speaks HTTP.1.1.*appProtocol: kubernetes.io.h2c/,
  'envoy-long-poll-504-at-five-minutes': /allows 900 s.*default stream idle timeout is 300 s/,
  'gke-internal-websockets-die-after-30s-of-silence': /silent for 30 s.*timeoutSec/,
  'haproxy-grpc-backend-unreachable': /gRPC without TLS.*server-ssl.*server-proto: h2/,
  'nginx-504-despite-allow-policy': /podSelector with no namespaceSelector/,
  'nginx-allow-list-locks-everyone-out': /a node's address.*externalTrafficPolicy: Local/,
  'nginx-hash-stickiness-ignored-on-second-host': /upstream-hash-by.*share one upstream/,
};

/** Envoy Gateway 1.0 mended this fault, and the report's files show no version, so it gets a note. */
const NOTED = ['envoy-long-poll-504-at-five-minutes'];

/** This report's cure turns on Traefik's cookie beside a plain sleep, which does lose requests. */
const STILL_AT_FAULT: Record<string, string[]> = { 'traefik-sticky-cookie-missing': ['sticky-clients-not-drained'] };

/** Other faults, which both files of a report have. */
const IN_BOTH: Record<string, string[]> = {
  'rollout-downtime-while-canary-gets-nothing': ['traefik-no-tls-router'],
  'envoy-long-poll-504-at-five-minutes': ['drain-outlasts-autoscaler'],
  'gke-internal-websockets-die-after-30s-of-silence': ['shutdown-delay-too-short', 'stickiness-missing'],
};

describe.each(readdirSync(join(FIXTURES, 'reports')))('report %s', (name) => {
  const { object, alsoAcceptable, flags = [] } = JSON.parse(read('reports', name, 'case.json'));
  const settings = flags.includes('--websockets') ? { webSockets: true } : {};
  const findingsOf = (file: string) => validate(manifestsOf(read('reports', name, file)), settings).findings;

  test('bad.yaml gets one finding about its cause, on its object', () => {
    const findings = findingsOf('bad.yaml').filter((each) => matters(each) || each.rule === CAUSES[name]);
    expect(findings.map(({ rule }) => rule).sort()).toEqual([CAUSES[name], ...(IN_BOTH[name] ?? [])].sort());
    const cause = findings.find(({ rule }) => rule === CAUSES[name])!;
    expect(matters(cause)).toBe(!NOTED.includes(name));
    expect([object, ...alsoAcceptable]).toContain(`${cause.kind}/${cause.name}`);
    expect(`${cause.message} ${cause.fix}`).toMatch(SAYS[name]);
  });

  test('good.yaml gets neither that rule nor a false alarm', () => {
    const findings = findingsOf('good.yaml').filter((each) => matters(each) || each.rule === CAUSES[name]);
    expect(findings.map(({ rule }) => rule).sort()).toEqual(STILL_AT_FAULT[name] ?? IN_BOTH[name] ?? []);
  });
});
