import { REGISTRY } from '../../../engine/registry';
import { manifestsOf } from '../../support/manifests';
import { ALB, ARN, AWS, type Case, type Scene, sceneOf, TRAEFIK } from './traffic/scenes';
import { RULES, validate } from '../../support/engine';

type Edit = (s: Scene) => unknown;
/** A sound setup, a fault in it as a user would make it, and the one finding that the fault must get. */
type Pair = [title: string, front: Case['front'], sound: Edit, fault: Edit, finding: string];

const asIs = () => undefined;
const last = (s: Scene) => s.objects.at(-1);
const firstPath = (s: Scene) => s.entry.spec.rules[0].http.paths[0];
const onAlb = (key: string, value: string) => (s: Scene) => s.annotate(s.entry, { [key]: value }, ALB);
const clientIp = (s: Scene) => (s.service.spec.sessionAffinity = 'ClientIP');

function run(front: Case['front'], ...edits: Edit[]) {
  return validate(manifestsOf(sceneOf({ front, edit: (s) => edits.forEach((edit) => edit(s)) }).objects));
}

function reported(front: Case['front'], ...edits: Edit[]) {
  const findings = run(front, ...edits).findings.filter(({ severity }) => severity !== 'info');
  return findings.map(({ severity, rule, kind }) => `${severity} ${rule} ${kind}`);
}

function ingressRoute(s: Scene) {
  s.front = { name: 'web', port: 80 };
  const routes = [{ kind: 'Rule', match: 'Host(`web.example.com`)', services: [s.front] }];
  s.addKind('traefik.io/v1alpha1', 'IngressRoute', { routes });
}

function virtualService(s: Scene) {
  s.front = { host: 'web' };
  const http = [{ route: [{ destination: s.front }] }];
  s.entry = s.addKind('networking.istio.io/v1', 'VirtualService', { hosts: ['*'], gateways: ['edge'], http });
}

function istioCookie(s: Scene) {
  virtualService(s);
  s.front = { name: 'affinity', ttl: '0s' };
  const trafficPolicy = { loadBalancer: { consistentHash: { httpCookie: s.front } } };
  s.addKind('networking.istio.io/v1', 'DestinationRule', { host: 'web', trafficPolicy });
}

function asRollout(s: Scene, canary: object) {
  Object.assign(s.workload, { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout' });
  s.workload.spec.strategy = { canary };
}

function steeredAlb(s: Scene) {
  const alb = { ingress: 'web', servicePort: 80, rootService: 'root' };
  asRollout(s, { stableService: 'stable', canaryService: 'next', trafficRouting: { alb } });
  Object.assign(s.backend, { name: 'root', port: { name: 'use-annotation' } });
}

function autopilot(s: Scene) {
  s.pod.nodeSelector = { 'cloud.google.com/compute-class': 'autopilot' };
}

function healthPolicy(s: Scene) {
  s.addKind('networking.gke.io/v1', 'HealthCheckPolicy', {
    default: { config: { type: 'HTTP', httpHealthCheck: { requestPath: '/' } } },
    targetRef: { group: '', kind: 'Service', name: 'web' },
  });
}

function opaqueElb(s: Scene) {
  s.remove(s.workload);
  s.annotate(s.service, { 'backend-protocol': 'ssl' }, AWS);
  s.service.spec.ports = [
    { name: 'secure', port: 443, targetPort: 9001 },
    { name: 'open', port: 3000, targetPort: 9000 },
  ];
}

const PAIRS: Pair[] = [
  [
    "an IngressRoute to the container's port",
    'none',
    ingressRoute,
    (s) => (s.front.port = 8080),
    'error backend-port-missing IngressRoute',
  ],
  ['ClientIP behind an IngressRoute', 'none', ingressRoute, clientIp, 'warning service-affinity-bypassed Service'],
  [
    'no delay behind an IngressRoute',
    'none',
    ingressRoute,
    (s) => delete s.app.lifecycle,
    'warning no-shutdown-delay Deployment',
  ],
  [
    "an Ingress's sticky key behind an IngressRoute",
    'none',
    ingressRoute,
    (s) => s.annotate(s.service, { 'service.sticky.cookie': 'true' }, TRAEFIK),
    'warning annotation-other-controller Service',
  ],
  ['ClientIP behind an Istio gateway', 'none', virtualService, clientIp, 'warning service-affinity-bypassed Service'],
  [
    "a VirtualService to the container's port",
    'none',
    virtualService,
    (s) => (s.front.port = { number: 8080 }),
    'error backend-port-missing VirtualService',
  ],
  [
    'no delay, once a VirtualService has a gateway',
    'none',
    (s) => [
      virtualService(s),
      delete s.app.lifecycle,
      (s.port.appProtocol = 'tcp'),
      Object.assign(s.entry.spec, { gateways: ['mesh'], hosts: ['web'], tcp: s.entry.spec.http, http: undefined }),
    ],
    (s) => s.entry.spec.gateways.push('edge'),
    'warning no-shutdown-delay Deployment',
  ],
  [
    "Istio's cookie with no ttl",
    'none',
    istioCookie,
    (s) => delete s.front.ttl,
    'warning istio-cookie-not-issued DestinationRule',
  ],
  ['an action that no Rollout writes', 'alb', steeredAlb, (s) => asRollout(s, {}), 'error alb-action-missing Ingress'],
  [
    'a label that no Rollout adds',
    'none',
    (s) => [
      asRollout(s, { canaryMetadata: { labels: { track: 'canary' } } }),
      (s.service.spec.selector.track = 'canary'),
    ],
    (s) => asRollout(s, {}),
    'error selector-matches-no-pod Service',
  ],
  [
    'only the root on an ALB',
    'alb',
    asIs,
    (s) => (firstPath(s).pathType = 'ImplementationSpecific'),
    'warning alb-path-wildcard Ingress',
  ],
  [
    "an ALB's cookie that is not turned on",
    'alb',
    asIs,
    onAlb('target-group-attributes', 'stickiness.type=lb_cookie'),
    'warning annotation-incomplete Ingress',
  ],
  [
    "Traefik's sticky key with no cookie",
    'traefik',
    asIs,
    (s) => s.annotate(s.service, { 'service.sticky': 'true' }, TRAEFIK),
    'warning annotation-incomplete Service',
  ],
  [
    "an ELB's drain that is not turned on",
    'elb',
    (s) => s.annotate(s.service, { 'connection-draining-enabled': 'true', 'connection-draining-timeout': '60' }, AWS),
    (s) => s.unannotate(s.service, `${AWS}connection-draining-enabled`),
    'warning annotation-incomplete Service',
  ],
  [
    "a Service's certificate key on an ALB",
    'alb',
    asIs,
    (s) => s.annotate(s.entry, { 'ssl-cert': ARN }, AWS),
    'warning annotation-other-controller Ingress',
  ],
  [
    "GKE's cookie with no type",
    'gke',
    asIs,
    (s) => (s.front.sessionAffinity = { affinityCookieTtlSec: 60 }),
    'warning gke-backend-config-refused BackendConfig',
  ],
  [
    "a Gateway policy's field in a BackendConfig",
    'gke',
    asIs,
    (s) => (s.front.sessionAffinity = { type: 'CLIENT_IP' }),
    'error unknown-field BackendConfig',
  ],
  [
    "a chart's version in a Deployment's selector",
    'none',
    (s) => (s.workload.spec.template.metadata.labels['helm.sh/chart'] = 'web-1.2.3'),
    (s) => (s.workload.spec.selector.matchLabels['helm.sh/chart'] = 'web-1.2.3'),
    'warning selector-has-version Deployment',
  ],
  [
    "stickiness among the balancer's attributes",
    'alb',
    asIs,
    onAlb('load-balancer-attributes', 'stickiness.enabled=true'),
    'error annotation-value Ingress',
  ],
  [
    "the idle timeout among the target group's attributes",
    'alb',
    asIs,
    onAlb('target-group-attributes', 'idle_timeout.timeout_seconds=600'),
    'error annotation-value Ingress',
  ],
  [
    "an ELB's unsecured port first",
    'elb',
    opaqueElb,
    (s) => s.service.spec.ports.reverse(),
    'warning health-check-protocol Service',
  ],
  [
    'an annotation among the labels',
    'service',
    asIs,
    (s) => (s.service.metadata.labels = { [`${AWS}type`]: 'nlb' }),
    'warning annotation-misplaced Service',
  ],
  [
    'ClientIP on a headless Service',
    'none',
    clientIp,
    (s) => (s.service.spec.clusterIP = 'None'),
    'warning affinity-config-ignored Service',
  ],
  ['a node port of 0', 'service', asIs, (s) => (s.port.nodePort = 0), 'warning gitops-drift Service'],
  [
    'a BackendConfig that nothing names',
    'gke',
    asIs,
    (s) => s.unannotate(s.service, 'cloud.google.com/backend-config'),
    'warning gke-config-unused Service',
  ],
  [
    'a health policy on the Gateway',
    'none',
    healthPolicy,
    (s) => Object.assign(last(s).spec.targetRef, { group: 'gateway.networking.k8s.io', kind: 'Gateway' }),
    'error gke-policy-unattached HealthCheckPolicy',
  ],
  [
    'a long grace period on Autopilot',
    'none',
    (s) => (s.pod.terminationGracePeriodSeconds = 3600),
    autopilot,
    'warning gke-autopilot-limits Deployment',
  ],
  [
    'a small pod with anti-affinity on Autopilot',
    'none',
    autopilot,
    (s) =>
      (s.pod.affinity = {
        podAntiAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'kubernetes.io/hostname' }],
        },
      }),
    'warning gke-autopilot-limits Deployment',
  ],
  [
    'too much memory for the CPU on Autopilot',
    'none',
    autopilot,
    (s) => (s.app.resources.requests.memory = '4Gi'),
    'warning gke-autopilot-limits Deployment',
  ],
];

test.each(PAIRS)('%s', (_, front, sound, fault, finding) => {
  expect(reported(front, sound)).toEqual([]);
  expect(reported(front, sound, fault)).toEqual([finding]);
});

test('a certificate in ACM shows the platform, whatever the class is called', () => {
  const { cluster } = run('alb', (s) => (s.entry.spec.ingressClassName = 'public'), onAlb('certificate-arn', ARN));
  expect(cluster.platform).toBe('aws-lbc');
});

test('a Service that declares client-ip is not told to declare it', () => {
  const { findings } = run('service', clientIp, (s) => s.declare({ stickiness: 'client-ip' }));
  expect(findings.find(({ rule }) => rule === 'client-ip-per-node')?.fix).toBe(
    'Use cookie stickiness on an Ingress or Gateway.',
  );
});

test('the constructs, which cannot state a platform, are not told to', () => {
  const { findings } = validate(manifestsOf(sceneOf({ front: 'elb', edit: asIs }).objects), { strict: true });
  expect(findings.find(({ rule }) => rule === 'aws-webhook-takeover')?.fix).toMatch(/suppress this rule\.$/);
});

test('every summary ends with a full stop', () => {
  expect(
    [...RULES, ...REGISTRY.readers.flatMap(({ changeRules }) => changeRules)]
      .filter(({ summary }) => !summary.endsWith('.'))
      .map(({ id }) => id),
  ).toEqual([]);
});
