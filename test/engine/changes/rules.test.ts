import { Drain } from 'evenkeel';
import { NEUTRAL_RULES } from '../../../engine/changes/rules';
import { changeFindings } from '../../support/changes';
import { deployment, gateway, httpRoute, ingress, service } from '../../support/objects';
import { webApp } from '../../support/synth';
import { annotated, autoscaler, balanced, bump, containerOf, edited, workload } from './edits';
import { CHANGE_RULES, RULES } from '../../support/engine';

type Case = [name: string, before: object[], edit: (objects: any[]) => unknown, expected: string[], options?: object];

const ARGO = 'argocd.argoproj.io/sync-options';
const FLUX = 'kustomize.toolkit.fluxcd.io';
const ALB = 'alb.ingress.kubernetes.io/';
const NLB_ATTRIBUTES = 'service.beta.kubernetes.io/aws-load-balancer-target-group-attributes';
const STICKY = 'nginx.ingress.kubernetes.io/';
const nginx = (annotations: object = {}, spec: object = {}, name = 'web') =>
  ingress(annotations, { ingressClassName: 'nginx', ...spec }, name);
const app = (...more: object[]) => [deployment(), service(), ...more];
const tls = { tls: [{ hosts: ['web.example.com'], secretName: 'web' }] };
const relabel = (w: any) => (w.spec.selector.matchLabels.v = w.spec.template.metadata.labels.v = '2');
const renamePort = ([s]: any[]) => (s.spec.ports[0].name = 'web');
const byName = edited(nginx(), (i) => (i.spec.rules[0].http.paths[0].backend.service.port = { name: 'http' }));
const withPath = (path: string, name: string) =>
  edited(nginx(), (i) =>
    i.spec.rules[0].http.paths.push({ path, pathType: 'Prefix', backend: { service: { name, port: { number: 80 } } } }),
  );
const https = { name: 'https', protocol: 'HTTPS', port: 443, tls: { certificateRefs: [{ name: 'web' }] } };
const twoListeners = edited(gateway('example'), (g) => g.spec.listeners.push(https));
const onAll = httpRoute({}, { parentRefs: [{ name: 'web' }] });
const redirect = httpRoute(
  { backendRefs: undefined, filters: [{ type: 'RequestRedirect', requestRedirect: { scheme: 'https' } }] },
  { hostnames: ['web.example.com'] },
  'redirect',
);
const split = (weight: number) =>
  edited(httpRoute(), (r) => r.spec.rules[0].backendRefs.push({ name: 'next', port: 80, weight }));
const configMap = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { a: '1' } };
const configured = edited(deployment(), (d) => (containerOf(d).envFrom = [{ configMapRef: { name: 'settings' } }]));
const withDisks = edited(workload('StatefulSet', { volumeClaimTemplates: [{ metadata: { name: 'data' } }] }), (s) =>
  Object.assign(containerOf(s), { ports: [], volumeMounts: [{ name: 'data', mountPath: '/data' }] }),
);
const crd = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: {
    name: 'httproutes.gateway.networking.k8s.io',
    annotations: { 'gateway.networking.k8s.io/bundle-version': 'v1.5.1' },
  },
};
const release =
  (version: string) =>
  ([c]: any[]) =>
    (c.metadata.annotations['gateway.networking.k8s.io/bundle-version'] = version);
const quic = service(
  {},
  {
    ports: [
      { name: 'a', port: 443 },
      { name: 'b', port: 443, protocol: 'UDP' },
    ],
  },
);
const live = edited(balanced(), (s) => ((s.metadata.uid = 'u'), (s.spec.ports[0].nodePort = 31000)));
const unpin = ([s]: any[]) => delete s.spec.ports[0].nodePort;

const [proxied, unproxied] = [Drain.proxy(), Drain.auto()].map((drain) => webApp({ drain, networkPolicy: true }));

const CASES: Case[] = [
  [
    'the proxy goes, and the NetworkPolicy closes its port at once',
    proxied.objects,
    (objects) => objects.splice(0, objects.length, ...unproxied.objects),
    ['warning proxy-port-pinned', 'info pods-restart'],
  ],
  [
    'a new image, and a health check that only it serves',
    app(ingress({ [`${ALB}target-type`]: 'ip' }, { ingressClassName: 'alb' })),
    ([d, , i]) => [bump(d), (i.metadata.annotations[`${ALB}healthcheck-path`] = '/up')],
    ['warning health-check-moved', 'info pods-restart'],
  ],
  [
    'a redirect to a certificate that is yet to be issued',
    app(nginx({ 'cert-manager.io/cluster-issuer': 'acme' })),
    ([, , i]) => Object.assign(i.spec, tls),
    ['warning certificate-not-ready'],
  ],
  [
    'an edit to what Argo CD skips',
    [annotated(balanced(), { 'argocd.argoproj.io/hook': 'Skip' })],
    renamePort,
    ['warning update-skipped'],
  ],
  [
    'the removal of what Flux ignores',
    [annotated(balanced(), { [`${FLUX}/ssa`]: 'Ignore' })],
    (objects) => objects.pop(),
    ['info object-removed'],
  ],
  [
    "PROXY protocol leaves an NLB's attributes, which turns it off",
    [
      annotated(balanced({ loadBalancerClass: 'service.k8s.aws/nlb' }), {
        [NLB_ATTRIBUTES]: 'proxy_protocol_v2.enabled=true',
      }),
    ],
    ([s]) => (s.metadata.annotations = {}),
    ['info object-changed'],
  ],
  ['an image bump', app(nginx()), ([d]) => bump(d), ['info pods-restart']],
  [
    'an image bump under an autoscaler, replaced',
    [workload('Deployment', { replicas: undefined }), autoscaler()],
    ([d]) => bump(d),
    ['info pods-restart'],
    { apply: 'replace' },
  ],
  ['a label', app(), ([d]) => (d.metadata.labels = { a: 'b' }), ['info object-changed']],
  ['a new object', app(), (all) => all.push(configMap), ['info object-changed']],

  ["a workload's selector", app(), ([d]) => relabel(d), ['error update-rejected']],
  [
    'a selector under Flux force',
    [annotated(deployment(), { [`${FLUX}/force`]: 'enabled' })],
    ([d]) => relabel(d),
    ['error object-recreated'],
  ],
  [
    'an image bump under Flux force',
    [annotated(deployment(), { [`${FLUX}/force`]: 'enabled' })],
    ([d]) => bump(d),
    ['info pods-restart'],
  ],
  [
    'a selector under Argo force',
    [annotated(deployment(), { [ARGO]: 'Force=true' })],
    ([d]) => relabel(d),
    ['error object-recreated'],
  ],
  [
    'any edit under a forced replace',
    [annotated(balanced(), { [ARGO]: 'Force=true, Replace=true' })],
    ([s]) => (s.metadata.labels = { a: 'b' }),
    ['error object-recreated'],
  ],
  [
    'the image of a Job that deletes itself',
    [workload('Job', { ttlSecondsAfterFinished: 0 })],
    ([j]) => bump(j),
    ['info object-changed'],
  ],
  ["a Job's image", [workload('Job')], ([j]) => bump(j), ['error update-rejected']],
  [
    "a hook's image",
    [annotated(workload('Job'), { 'argocd.argoproj.io/hook': 'PreSync' })],
    ([j]) => bump(j),
    ['info object-recreated'],
  ],
  [
    'Recreate under Argo server-side apply',
    [annotated(workload('Deployment'), { [ARGO]: 'ServerSideApply=true' })],
    ([d]) => (d.spec.strategy = { type: 'Recreate' }),
    ['error update-rejected'],
  ],
  [
    'an edit that Flux ignores',
    [annotated(deployment(), { [`${FLUX}/ssa`]: 'IfNotPresent' })],
    ([d]) => bump(d),
    ['warning update-skipped'],
  ],

  ['a renamed Service', [balanced()], ([s]) => (s.metadata.name = 'shop'), ['error object-renamed']],
  [
    'an Ingress in another namespace',
    [edited(nginx(), (i) => (i.metadata.namespace = 'a'))],
    ([i]) => (i.metadata.namespace = 'b'),
    ['error object-renamed'],
  ],
  [
    'a namespace that is first stated',
    [balanced()],
    ([s]) => (s.metadata.namespace = 'shop'),
    ['warning object-renamed'],
  ],
  ['a renamed Deployment', app(), ([d]) => (d.metadata.name = 'shop'), ['error object-renamed']],
  ['a renamed route', [httpRoute()], ([r]) => (r.metadata.name = 'shop'), ['warning object-renamed']],
  [
    'a renamed Gateway',
    [gateway('example'), httpRoute()],
    ([g, r]) => (g.metadata.name = r.spec.parentRefs[0].name = 'edge'),
    ['error object-renamed', 'info object-changed'],
  ],
  ['a removed Ingress', app(nginx()), (all) => all.pop(), ['error object-removed']],
  [
    'a removed Service that is not pruned',
    [annotated(balanced(), { [ARGO]: 'Prune=false' })],
    (all) => all.pop(),
    ['info object-removed'],
  ],
  [
    'a removed Gateway that Flux keeps',
    [annotated(gateway('a'), { [`${FLUX}/prune`]: 'disabled' })],
    (all) => all.pop(),
    ['info object-removed'],
  ],
  ['the last pods of a Service', app(), (all) => all.shift(), ['error object-removed']],
  [
    'a canary',
    app(edited(deployment(), (d) => (d.metadata.name = 'canary'))),
    (all) => all.pop(),
    ['info object-changed'],
  ],
  ['a ConfigMap in use', [configured, configMap], (all) => all.pop(), ['warning object-removed']],
  ['a ConfigMap that is not', app(configMap), (all) => all.pop(), ['info object-changed']],

  [
    'another Ingress class',
    app(nginx({}, tls)),
    ([, , i]) => (i.spec.ingressClassName = 'traefik'),
    ['error class-changed'],
  ],
  [
    'a class that moves to its field',
    [ingress({ 'kubernetes.io/ingress.class': 'nginx' })],
    (all) => (all[0] = nginx()),
    ['info object-changed'],
  ],
  ['another Gateway class', [gateway('a')], ([g]) => (g.spec.gatewayClassName = 'b'), ['error class-changed']],
  [
    'LoadBalancer to ClusterIP',
    [balanced({ externalTrafficPolicy: 'Local' })],
    (all) => (all[0] = service()),
    ['error service-type-changed'],
  ],
  [
    'NodePort to ClusterIP',
    [service({}, { type: 'NodePort' })],
    ([s]) => delete s.spec.type,
    ['error service-type-changed'],
  ],
  ['ClusterIP to LoadBalancer', [service()], ([s]) => (s.spec.type = 'LoadBalancer'), ['info object-changed']],
  [
    'another loadBalancerIP',
    [balanced({ loadBalancerIP: '203.0.113.7' })],
    ([s]) => (s.spec.loadBalancerIP = '203.0.113.8'),
    ['error address-changed'],
  ],
  [
    "a Gateway's first address",
    [gateway('a')],
    ([g]) => (g.spec.addresses = [{ value: '203.0.113.8' }]),
    ['warning address-changed'],
  ],

  [
    'another host',
    app(nginx({}, tls)),
    ([, , i]) => (i.spec.rules[0].host = i.spec.tls[0].hosts[0] = 'shop.example.com'),
    ['error route-removed'],
  ],
  [
    'a host that becomes a wildcard',
    [nginx()],
    ([i]) => (i.spec.rules[0].host = '*.example.com'),
    ['info object-changed'],
  ],
  ['a narrower path', [nginx()], ([i]) => (i.spec.rules[0].http.paths[0].pathType = 'Exact'), ['error route-removed']],
  [
    'a path that falls to another backend',
    [withPath('/api', 'api')],
    (all) => (all[0] = nginx()),
    ['warning route-removed'],
  ],
  [
    'a path that falls to the same backend',
    [withPath('/api', 'web')],
    (all) => (all[0] = nginx()),
    ['info object-changed'],
  ],
  ["a route's host", [httpRoute()], ([r]) => (r.spec.hostnames = ['shop.example.com']), ['error route-removed']],
  [
    'a switch to new pods',
    app(nginx()),
    (all) => {
      all.push(deployment('next'), service({}, {}, 'next'));
      all[2].spec.rules[0].http.paths[0].backend.service.name = 'next';
    },
    ['warning backend-not-ready', 'info object-changed', 'info object-changed'],
  ],
  ['another backend', [withPath('/api', 'api')], (all) => (all[0] = withPath('/api', 'b')), ['warning route-changed']],
  [
    'a login removed',
    [nginx({ [`${STICKY}auth-url`]: 'http://auth/' })],
    (all) => (all[0] = nginx()),
    ['error access-control-lost'],
  ],
  [
    'a snippet removed',
    [nginx({ [`${STICKY}server-snippet`]: 'deny all;' })],
    (all) => (all[0] = nginx()),
    ['warning route-setting-dropped'],
  ],
  ['another weight', [split(1)], (all) => (all[0] = split(2)), ['info weights-changed']],
  [
    'a weight on a backend that is new to the cloud',
    [httpRoute(), gateway('gke-l7-global-external-managed'), ...app(), deployment('next'), service({}, {}, 'next')],
    (all) => (all[0] = split(1)),
    ['warning backend-not-created', 'info weights-changed'],
  ],
  [
    'pods that go with their weight',
    [split(1), deployment('next'), service({}, {}, 'next')],
    (all) => ((all[0] = split(0)), (all[1].spec.replicas = 0)),
    ['warning backend-removed-early', 'info weights-changed'],
  ],
  ['TLS removed', app(nginx({}, tls)), ([, , i]) => delete i.spec.tls, ['error tls-removed']],
  [
    'TLS removed under an unknown controller',
    [ingress({}, { ingressClassName: 'x', ...tls })],
    ([i]) => delete i.spec.tls,
    ['error tls-removed'],
  ],
  ['TLS added', app(nginx()), ([, , i]) => Object.assign(i.spec, tls), ['info object-changed']],
  [
    'plain HTTP turned off',
    app(ingress({ 'kubernetes.io/ingress.class': 'gce' }, tls)),
    ([, , i]) => (i.metadata.annotations['kubernetes.io/ingress.allow-http'] = 'false'),
    ['error listener-removed'],
  ],
  ['a listener removed', [twoListeners, onAll], ([g]) => g.spec.listeners.pop(), ['error listener-removed']],
  [
    'a listener renamed under its route',
    [twoListeners, httpRoute()],
    ([g]) => (g.spec.listeners[0].name = 'plain'),
    ['error listener-removed'],
  ],
  [
    'a listener renamed with its route',
    [twoListeners, httpRoute()],
    ([g, r]) => (g.spec.listeners[0].name = r.spec.parentRefs[0].sectionName = 'plain'),
    ['warning listener-removed', 'info object-changed'],
  ],
  ['another parent', [httpRoute()], ([r]) => (r.spec.parentRefs[0].name = 'edge'), ['error parent-changed']],
  [
    'a route that leaves port 80',
    [twoListeners, onAll],
    ([, r]) => (r.spec.parentRefs[0].sectionName = 'https'),
    ['error parent-changed'],
  ],
  [
    'a route that leaves port 80 to a redirect',
    [twoListeners, onAll],
    (all) => ((all[1].spec.parentRefs[0].sectionName = 'https'), all.push(redirect)),
    ['info object-changed', 'info object-changed'],
  ],

  [
    'a selector that the running pods lack',
    app(),
    ([d, s]) => (d.spec.template.metadata.labels.v = s.spec.selector.v = '2'),
    ['error endpoints-lost', 'info pods-restart'],
  ],
  [
    'a selector that other running pods have',
    app(deployment('green')),
    ([, s]) => (s.spec.selector.app = 'green'),
    ['info object-changed'],
  ],
  [
    'a label that the Service selects',
    [edited(deployment(), (d) => (d.spec.template.metadata.labels.v = '1')), service({}, { selector: { v: '1' } })],
    ([d]) => (d.spec.template.metadata.labels.v = '2'),
    ['error endpoints-lost', 'info pods-restart'],
  ],
  ["a balancer's port renumbered", [balanced()], ([s]) => (s.spec.ports[0].port = 81), ['error service-port-changed']],
  [
    'a port renumbered under its route',
    app(nginx()),
    ([, s]) => (s.spec.ports[0].port = 81),
    ['error service-port-changed'],
  ],
  ['an inner port renumbered', app(), ([, s]) => (s.spec.ports[0].port = 81), ['warning service-port-changed']],
  ['a port renamed under its route', [service(), byName], renamePort, ['error service-port-changed']],
  ['a port renamed', [balanced()], renamePort, ['info object-changed']],
  ['a port renamed by replace', [balanced()], renamePort, ['warning node-port-changed'], { apply: 'replace' }],
  [
    'a port renamed by Argo replace',
    [annotated(balanced(), { [ARGO]: 'Replace=true' })],
    renamePort,
    ['warning node-port-changed'],
  ],
  ['a node port omitted by replace', [live], unpin, ['info node-port-omitted'], { apply: 'replace' }],
  ['the same before 1.22', [live], unpin, ['warning node-port-omitted'], { apply: 'replace', kubernetes: 21 }],
  [
    'a numeric target port',
    [deployment(), service({}, { ports: [{ port: 80, targetPort: 8080 }] })],
    ([d, s]) => (containerOf(d).ports[0].containerPort = s.spec.ports[0].targetPort = 9090),
    ['warning target-port-changed', 'info pods-restart'],
  ],
  [
    'the number behind a named target port',
    app(),
    ([d]) => (containerOf(d).ports[0].containerPort = 9090),
    ['info pods-restart'],
  ],
  [
    'a target port by number for its name',
    app(),
    ([, s]) => (s.spec.ports[0].targetPort = 8080),
    ['info object-changed'],
  ],
  ['a port on two protocols', [quic], ([s]) => (s.spec.ports[1].targetPort = 'quic'), ['warning port-merge-ambiguous']],
  [
    'the same, server-side',
    [quic],
    ([s]) => (s.spec.ports[1].targetPort = 'quic'),
    ['info object-changed'],
    { apply: 'server-side' },
  ],
  [
    'the traffic policy',
    [balanced()],
    ([s]) => (s.spec.externalTrafficPolicy = 'Local'),
    ['warning traffic-policy-changed'],
  ],
  [
    'headless dropped',
    [service({}, { clusterIP: 'None' })],
    ([s]) => delete s.spec.clusterIP,
    ['warning cluster-ip-fixed'],
  ],

  [
    "a cookie's name",
    app(nginx({ [`${STICKY}affinity`]: 'cookie' })),
    ([, , i]) => (i.metadata.annotations[`${STICKY}session-cookie-name`] = 'a'),
    ['warning clients-repinned'],
  ],
  [
    'stickiness turned off',
    app(nginx({ [`${STICKY}affinity`]: 'cookie' })),
    ([, , i]) => delete i.metadata.annotations,
    ['warning clients-repinned'],
  ],
  [
    'stickiness turned on',
    app(nginx()),
    ([, , i]) => (i.metadata.annotations[`${STICKY}affinity`] = 'cookie'),
    ['info object-changed'],
  ],
  [
    'ClientIP affinity turned off',
    [service({}, { sessionAffinity: 'ClientIP' })],
    ([s]) => delete s.spec.sessionAffinity,
    ['warning clients-repinned'],
  ],
  [
    'a new Gateway API release',
    [crd, httpRoute({ sessionPersistence: {} })],
    release('v1.6.1'),
    ['warning route-schema-changed'],
  ],
  [
    'a patch of the Gateway API',
    [crd, httpRoute({ sessionPersistence: {} })],
    release('v1.5.2'),
    ['info object-changed'],
  ],
  [
    'replicas handed to an autoscaler',
    app(),
    (all) => (delete all[0].spec.replicas, all.push(autoscaler())),
    ['warning replicas-dropped', 'info object-changed'],
  ],
  ['no replicas', app(), ([d]) => (d.spec.replicas = 0), ['error replicas-dropped']],
  ['a StatefulSet with disks that goes', [withDisks], (all) => all.pop(), ['error disk-dropped']],
  ['fewer disks', [withDisks], ([s]) => (s.spec.replicas = 1), ['warning disk-dropped']],
];

test.each(CASES.map(([name, ...rest]) => [name, rest] as const))('%s', (_, [before, edit, expected, options]) => {
  const findings = changeFindings(before, edited(before, edit), options);
  expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(expected);
  for (const { message, fix } of findings) expect(message + fix).not.toMatch(/undefined|NaN|\[object/);
});

test('every neutral rule has a case', () => {
  const fired = new Set(CASES.flatMap(([, , , expected]) => expected.map((each) => each.split(' ')[1])));
  expect([...fired].sort()).toEqual(NEUTRAL_RULES.map(({ id }) => id).sort());
});

test('no two rules of diff and check share an id', () => {
  const ids = [...CHANGE_RULES, ...RULES].map(({ id }) => id);
  expect(ids.filter((id, i) => ids.indexOf(id) !== i)).toEqual([]);
});

describe('the rollout estimate', () => {
  const messageOf = (before: any, edit: (copy: any) => unknown = bump) =>
    changeFindings([before], [edited(before, edit)])[0].message;

  test('counts waves, probes, minReadySeconds and the shutdown', () => {
    const slow = edited(deployment(), (d) => Object.assign(d.spec, { replicas: 6, minReadySeconds: 45 }));
    expect(messageOf(slow)).toContain('about 9 min: 6 pods in 6 waves of 60 s, and 3 min for the last old pod');
    expect(messageOf(workload('Deployment', { replicas: 8 }))).toContain('8 pods in 2 waves of 15 s');
  });

  test("follows each kind's strategy", () => {
    expect(messageOf(workload('StatefulSet'))).toContain('about 6 min for 2 pods, one at a time');
    expect(messageOf(workload('DaemonSet'))).toContain('for each node');
    expect(messageOf(workload('Deployment', { strategy: { type: 'Recreate' } }))).toContain(
      'no pod is ready for about 3 min',
    );
    expect(messageOf(workload('StatefulSet', { updateStrategy: { type: 'OnDelete' } }))).toContain('running pods stay');
  });

  test('says that a new hook does not help its own rollout', () => {
    const bare = edited(deployment(), (d) => delete containerOf(d).lifecycle);
    expect(changeFindings([bare], [deployment()])[0].message).toContain(
      'still stops the old pods by their old preStop',
    );
    expect(messageOf(deployment())).not.toContain('old preStop');
  });
});
