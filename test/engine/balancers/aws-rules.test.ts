import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REGISTRY } from '../../../engine/registry';
import type { Settings } from '../../../engine/model/settings';
import { changeFindings } from '../../support/changes';
import { manifestsOf } from '../../support/manifests';
import { deployment, ingress, service } from '../../support/objects';
import { validate } from '../../support/engine';

const under = (prefix: string) => (values: object) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [prefix + key, value]));
const onService = under('service.beta.kubernetes.io/aws-load-balancer-');
const onIngress = under('alb.ingress.kubernetes.io/');

const HTTP = { name: 'http', port: 80, targetPort: 8080 };
const HTTPS = { name: 'https', port: 443, targetPort: 8443 };
const TLS = { 'ssl-cert': 'arn', 'ssl-ports': '443' };
const BOTH = { 'listen-ports': '[{"HTTP":80},{"HTTPS":443}]', 'certificate-arn': 'arn' };
const STICKY = 'stickiness.enabled=true';
const AUTO = { loadBalancerClass: 'eks.amazonaws.com/nlb' };

const elb = (values: object = {}, spec: object = {}) =>
  service(onService({ subnets: 'a', ...values }), { type: 'LoadBalancer', ports: [HTTP, HTTPS], ...spec });
const nlb = (values: object = {}, spec: object = {}) =>
  elb(
    { scheme: 'internal', 'nlb-target-type': 'ip', ...values },
    { loadBalancerClass: 'service.k8s.aws/nlb', ...spec },
  );
const alb = (values: object = {}, spec: object = {}, name = 'web') =>
  ingress(
    onIngress({ scheme: 'internet-facing', 'target-type': 'ip', ...values }),
    { ingressClassName: 'alb', ...spec },
    name,
  );
const member = (name: string, values: object = {}, spec: object = {}) =>
  alb({ 'group.name': 'shared', ...values }, spec, name);
const routed = (path: object) => ({
  rules: [
    {
      http: {
        paths: [
          { path: '/', pathType: 'Prefix', backend: { service: { name: 'web', port: { number: 80 } } }, ...path },
        ],
      },
    },
  ],
});
const API = routed({ path: '/api', backend: { service: { name: 'api', port: { number: 80 } } } });
const GRPC = service({}, { ports: [{ ...HTTP, name: 'grpc' }] });
const ACTION = routed({ backend: { service: { name: 'split', port: { name: 'use-annotation' } } } });
const split = (config: object = {}) =>
  JSON.stringify({
    type: 'forward',
    forwardConfig: {
      targetGroups: ['a', 'b'].map((serviceName) => ({ serviceName, servicePort: 80, weight: 1 })),
      ...config,
    },
  });

function inShop(objects: any[], labels?: object) {
  const placed = [...objects, deployment()].map((object) => ({
    ...object,
    metadata: { ...object.metadata, namespace: 'shop' },
  }));
  return labels ? [...placed, { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels } }] : placed;
}

const findings = (input: string | object[], settings?: Settings) => validate(manifestsOf(input), settings).findings;
const awsReaders = REGISTRY.readers.filter(({ name }) => name.startsWith('Aws'));

type Case = [
  rule: string,
  severity: string,
  says: RegExp,
  bad: object | object[],
  good: object | object[],
  settings?: Settings,
];

const GATE = { 'elbv2.k8s.aws/pod-readiness-gate-inject': 'enabled' };
const CASES: Case[] = [
  [
    'elb-draining-off',
    'warning',
    /node leaves/,
    [elb(), deployment()],
    [elb({ 'connection-draining-enabled': 'true' }), deployment()],
  ],
  [
    'aws-session-affinity-refused',
    'error',
    /never created/,
    elb({}, { sessionAffinity: 'ClientIP' }),
    nlb({}, { sessionAffinity: 'ClientIP' }),
  ],
  [
    'aws-session-affinity-refused',
    'error',
    /ClientIP/,
    elb({ type: 'nlb' }, { sessionAffinity: 'ClientIP' }),
    elb({ type: 'nlb' }, { sessionAffinity: 'None' }),
  ],
  ['aws-service-refused', 'error', /loadBalancerIP/, elb({}, { loadBalancerIP: '203.0.113.7' }), elb()],
  [
    'aws-service-refused',
    'error',
    /but TCP/,
    elb({}, { ports: [{ ...HTTP, protocol: 'UDP' }] }),
    elb({ type: 'nlb' }, { ports: [{ ...HTTP, protocol: 'UDP' }] }),
  ],
  [
    'aws-service-refused',
    'error',
    /different protocols/,
    elb({ type: 'nlb' }, { ports: [HTTP, { ...HTTPS, protocol: 'UDP' }] }),
    elb({ type: 'nlb' }),
  ],
  [
    'aws-service-refused',
    'error',
    /target group/,
    elb({ 'target-group-attributes': 'preserve_client_ip.enabled=true' }),
    elb({ type: 'nlb', 'target-group-attributes': 'preserve_client_ip.enabled=true' }),
  ],
  [
    'aws-webhook-takeover',
    'info',
    /internal NLB/,
    elb(),
    { ...elb(), status: { loadBalancer: { ingress: [{ hostname: 'a.example.com' }] } } },
  ],
  ['aws-webhook-takeover', 'error', /On aws-lbc/, elb({ 'backend-protocol': 'http' }), nlb(), { platform: 'aws-lbc' }],
  [
    'aws-ssl-ports',
    'error',
    /" 443"/,
    elb({ ...TLS, 'ssl-ports': '80, 443' }),
    nlb({ ...TLS, 'ssl-ports': '80, 443' }),
  ],
  ['aws-ssl-ports', 'error', /stops reconciling/, nlb({ ...TLS, 'ssl-ports': '*' }), elb({ ...TLS, 'ssl-ports': '*' })],
  ['aws-ssl-ports', 'error', /"8443"/, elb({ ...TLS, 'ssl-ports': '8443' }), elb({ ...TLS, 'ssl-ports': '443,8443' })],
  ['aws-ssl-ports', 'warning', /Without ssl-cert/, elb({ 'ssl-ports': '443' }), elb(TLS)],
  [
    'aws-proxy-protocol',
    'error',
    /HTTP listeners/,
    elb({ 'proxy-protocol': '*', 'backend-protocol': 'http' }),
    elb({ 'proxy-protocol': '*' }, { externalTrafficPolicy: 'Local' }),
  ],
  [
    'aws-proxy-protocol',
    'error',
    /every node/,
    nlb({ 'proxy-protocol': '*', 'nlb-target-type': 'instance' }, { externalTrafficPolicy: 'Local' }),
    nlb({ 'proxy-protocol': '*' }, { externalTrafficPolicy: 'Local' }),
  ],
  [
    'aws-health-path-ignored',
    'warning',
    /"\/up"/,
    nlb({ 'healthcheck-path': '/up' }),
    nlb({ 'healthcheck-path': '/up', 'healthcheck-protocol': 'http' }),
  ],
  [
    'node-port-missing',
    'warning',
    /allocates no node ports/,
    elb({}, { allocateLoadBalancerNodePorts: false, ports: [HTTP] }),
    nlb({}, { allocateLoadBalancerNodePorts: false }),
  ],
  [
    'aws-readiness-gate',
    'warning',
    /no readiness gate/,
    inShop([alb(), service()], {}),
    inShop([alb(), service()], GATE),
  ],
  [
    'aws-readiness-gate',
    'info',
    /elbv2.k8s.aws\/pod-readiness-gate-inject/,
    inShop([nlb()]),
    inShop([nlb({ 'nlb-target-type': 'instance' })], {}),
  ],
  [
    'aws-readiness-gate',
    'warning',
    /Label the Namespace eks.amazonaws.com/,
    inShop([nlb({}, AUTO)], GATE),
    inShop([nlb({}, AUTO)], { 'eks.amazonaws.com/pod-readiness-gate-inject': 'enabled' }),
  ],
  [
    'aws-auto-mode-annotation',
    'warning',
    /proxy_protocol_v2/,
    nlb({ 'proxy-protocol': '*' }, AUTO),
    nlb({ 'proxy-protocol': '*' }),
  ],
  ['aws-auto-mode-annotation', 'warning', /IngressClassParams/, member('web'), alb(), { platform: 'eks-auto' }],
  [
    'elb-tcp-listener',
    'warning',
    /port 80 gets a plain TCP/,
    elb({ ...TLS, 'backend-protocol': 'https' }),
    elb({ ...TLS, 'backend-protocol': 'https' }, { ports: [HTTPS] }),
  ],
  [
    'health-check-protocol',
    'warning',
    /first port/,
    elb({ ...TLS, 'backend-protocol': 'ssl' }),
    elb({ ...TLS, 'backend-protocol': 'ssl' }, { ports: [HTTPS, HTTP] }),
  ],
  [
    'elb-health-check-timeout',
    'error',
    /\(5 s\).*\(5 s\)/,
    elb({ 'healthcheck-interval': '5' }),
    nlb({ 'healthcheck-interval': '5', 'healthcheck-timeout': '5' }),
  ],
  [
    'nlb-class-missing',
    'warning',
    /stays pending/,
    elb({ type: 'external' }),
    elb({ type: 'external', 'nlb-target-type': 'ip' }),
  ],
  [
    'nlb-class-missing',
    'error',
    /stays pending/,
    elb({ type: 'external' }),
    elb({ type: 'nlb-ip' }),
    { platform: 'aws' },
  ],
  [
    'nlb-class-missing',
    'warning',
    /does not honour nlb-target-type/,
    elb({ type: 'nlb', 'nlb-target-type': 'ip' }),
    nlb({ type: 'nlb' }),
  ],
  [
    'nlb-stickiness-with-tls',
    'error',
    /TLS target group/,
    nlb({ ...TLS, 'backend-protocol': 'ssl', 'target-group-attributes': STICKY }),
    nlb({ 'target-group-attributes': STICKY }),
  ],
  [
    'nlb-stickiness-with-tls',
    'warning',
    /TLS listener/,
    nlb({ ...TLS, 'target-group-attributes': STICKY }),
    nlb({ ...TLS, 'target-group-attributes.80': STICKY }),
  ],
  [
    'nlb-listener-attributes',
    'warning',
    /fixed at 350/,
    nlb({ ...TLS, 'listener-attributes.TCP-443': 'tcp.idle_timeout.seconds=900' }),
    nlb({ 'listener-attributes.TCP-443': 'tcp.idle_timeout.seconds=900' }),
  ],
  [
    'nlb-scheme-missing',
    'warning',
    /internal/,
    nlb({ scheme: undefined }),
    nlb({ scheme: undefined, internal: 'false' }),
  ],
  ['alb-scheme-missing', 'warning', /internal/, alb({ scheme: undefined }), member('web', { scheme: undefined })],
  [
    'alb-ssl-redirect',
    'error',
    /no HTTPS listener on 443/,
    alb({ 'ssl-redirect': '443' }),
    alb({ ...BOTH, 'ssl-redirect': '443' }),
  ],
  [
    'alb-ssl-redirect',
    'warning',
    /no HTTP listener/,
    alb({ 'certificate-arn': 'arn', 'ssl-redirect': '443' }),
    [member('a', { 'certificate-arn': 'arn', 'ssl-redirect': '443' }), member('b', BOTH)],
  ],
  [
    'alb-group-redirect',
    'error',
    /no request reaches it/,
    [member('a', { ...BOTH, 'ssl-redirect': '443' }), member('b')],
    [member('a', BOTH), member('b')],
  ],
  [
    'alb-no-https',
    'warning',
    /spec.tls opens no listener/,
    alb({}, { tls: [{ secretName: 'tls' }] }),
    alb({ 'certificate-arn': 'arn' }, { tls: [{ secretName: 'tls' }] }),
  ],
  [
    'alb-group-conflict',
    'error',
    /scheme is "internal" here/,
    [member('a'), member('b', { scheme: 'internal' })],
    [member('a'), alb({ scheme: 'internal' })],
  ],
  [
    'alb-group-conflict',
    'error',
    /idle_timeout/,
    ['60', '90'].map((n) => member(`a${n}`, { 'load-balancer-attributes': `idle_timeout.timeout_seconds=${n}` })),
    [
      member('a', { 'load-balancer-attributes': 'idle_timeout.timeout_seconds=90' }),
      member('b', { 'load-balancer-attributes': 'routing.http2.enabled=false' }),
    ],
  ],
  [
    'alb-group-conflict',
    'error',
    /inbound-cidrs on port 80/,
    [member('a', { ...BOTH, 'inbound-cidrs': '10.0.0.0/8' }), member('b', { ...BOTH, 'inbound-cidrs': '10.0.0.0/9' })],
    [
      member('a', { 'inbound-cidrs': '10.0.0.0/8' }),
      member('b', { 'certificate-arn': 'arn', 'inbound-cidrs': '10.0.0.0/9' }),
    ],
  ],
  [
    'alb-path-wildcard',
    'error',
    /Write "\/api\/"/,
    alb({}, routed({ path: '/api/*' })),
    alb({}, routed({ path: '/api/*', pathType: 'ImplementationSpecific' })),
  ],
  [
    'alb-path-shadowed',
    'warning',
    /lower .*group.order than Ingress\/a/,
    [member('a', {}, routed({})), member('b', {}, API)],
    [member('a', {}, routed({})), member('b', { 'group.order': '-1' }, API)],
  ],
  [
    'alb-grpc-over-http1',
    'warning',
    /backend-protocol-version: GRPC/,
    [alb({}, routed({})), GRPC],
    [alb({ 'backend-protocol-version': 'GRPC' }, routed({})), GRPC],
  ],
  [
    'alb-health-port-name',
    'error',
    /no port named "status"/,
    [alb({ 'healthcheck-port': 'status' }), service()],
    [alb({ 'healthcheck-port': 'http' }), service({}, { ports: [HTTP] })],
  ],
  [
    'nlb-health-port-name',
    'error',
    /no port named "status"/,
    nlb({ 'healthcheck-port': 'status' }),
    nlb({ 'healthcheck-port': 'http' }),
  ],
  ['alb-action-missing', 'error', /actions.split/, alb({}, ACTION), alb({ 'actions.split': split() }, ACTION)],
  [
    'alb-attributes-replaced',
    'warning',
    /do not get stickiness.enabled/,
    [
      alb({ 'target-group-attributes': STICKY }),
      service(onIngress({ 'target-group-attributes': 'slow_start.duration_seconds=30' })),
    ],
    [
      alb({ 'target-group-attributes': `${STICKY},stickiness.type=lb_cookie` }),
      service(onIngress({ 'target-group-attributes': 'stickiness.enabled=false' })),
    ],
  ],
  [
    'alb-stickiness-broken',
    'error',
    /no cookie name/,
    alb({ 'target-group-attributes': `${STICKY},stickiness.type=app_cookie` }),
    alb({ 'target-group-attributes': `${STICKY},stickiness.type=app_cookie,stickiness.app_cookie.cookie_name=sid` }),
  ],
  [
    'alb-stickiness-broken',
    'error',
    /cross-zone/,
    alb({ 'target-group-attributes': `${STICKY},load_balancing.cross_zone.enabled=false` }),
    alb({ 'target-group-attributes': 'load_balancing.cross_zone.enabled=false' }),
  ],
  [
    'alb-stickiness-broken',
    'error',
    /targetGroupStickinessConfig/,
    alb({ 'target-group-attributes': STICKY, 'actions.split': split() }, ACTION),
    alb(
      { 'target-group-attributes': STICKY, 'actions.split': split({ targetGroupStickinessConfig: { enabled: true } }) },
      ACTION,
    ),
  ],
  [
    'alb-weight-invalid',
    'error',
    /no weight/,
    alb({ 'actions.split': split().replace(/,"weight":\d+/i, '') }, ACTION),
    alb({ 'actions.split': split() }, ACTION),
  ],
  [
    'alb-http2-needs-https',
    'error',
    /GRPC/,
    alb({ ...BOTH, 'backend-protocol-version': 'GRPC' }),
    alb({ ...BOTH, 'backend-protocol-version': 'GRPC', 'ssl-redirect': '443' }),
  ],
  [
    'alb-health-check-timeout',
    'warning',
    /"14" or less/,
    alb({ 'healthcheck-timeout-seconds': '15' }),
    alb({ 'healthcheck-timeout-seconds': '14' }),
  ],
  [
    'annotation-value',
    'error',
    /sends plaintext/,
    nlb({ ...TLS, 'backend-protocol': 'https' }),
    nlb({ ...TLS, 'backend-protocol': 'http' }),
  ],
  [
    'annotation-value',
    'error',
    /makes the balancer internal/,
    elb({ internal: 'False' }),
    elb({ internal: '0.0.0.0/0' }),
  ],
  [
    'annotation-value',
    'error',
    /"HTTP" or "HTTPS"/,
    alb({ 'backend-protocol': 'https' }),
    alb({ 'backend-protocol': 'HTTPS' }),
  ],
  ['annotation-value', 'error', /bare numbers/, alb({ 'listen-ports': '[{"HTTP":"80"}]' }), alb(BOTH)],
  [
    'annotation-value',
    'error',
    /stickiness.type is "lb_cookie" or/,
    alb({ 'target-group-attributes': 'stickiness.type=source_ip' }),
    nlb({ 'target-group-attributes': 'stickiness.type=source_ip' }),
  ],
  [
    'annotation-value',
    'error',
    /says stickiness.enabled/,
    alb({ 'target-group-attributes': 'stickyness.enabled=true' }),
    alb({ 'target-group-attributes': 'some.new.attribute=1' }),
  ],
  [
    'annotation-value',
    'error',
    /a comma after/,
    alb({ 'target-group-attributes': `${STICKY}\nstickiness.type=lb_cookie` }),
    alb({ 'target-group-attributes': `${STICKY},\nstickiness.type=lb_cookie\n` }),
  ],
  [
    'annotation-other-controller',
    'warning',
    /listener-attributes/,
    nlb({ 'connection-idle-timeout': '600' }),
    elb({ 'connection-idle-timeout': '600' }),
  ],
];

describe('check', () => {
  test.each(CASES.map((each) => [...each, undefined].slice(0, 6) as Case))(
    '%s: %s %s',
    (rule, severity, says, bad, good, settings) => {
      const of = (input: object | object[]) =>
        findings([input].flat(), settings).filter((finding) => finding.rule === rule);
      expect(of(bad).map((found) => [found.severity, `${found.message} ${found.fix}`])).toEqual([
        [severity, expect.stringMatching(says)],
      ]);
      expect(of(good)).toEqual([]);
    },
  );

  test('every rule has a case', () => {
    // These have theirs beside the Gateway's and the plain Service's.
    const elsewhere = ['alb-allow-list-ipv6', 'alb-gateway-setting-ignored', 'aws-portable-service', 'nlb-hairpin'];
    const tested = [...CASES.map(([rule]) => rule), ...elsewhere];
    expect(awsReaders.flatMap(({ rules }) => rules.map(({ id }) => id)).filter((id) => !tested.includes(id))).toEqual(
      [],
    );
  });

  test('nothing is said of the webhook on a cluster that has none', () => {
    expect(findings([elb()], { platform: 'aws' }).map(({ rule }) => rule)).not.toContain('aws-webhook-takeover');
  });

  test('ClientIP on a Classic ELB is one fault', () => {
    const found = findings([
      elb({ 'connection-draining-enabled': 'true' }, { sessionAffinity: 'ClientIP', ports: [HTTP] }),
      deployment(),
    ]);
    expect(found.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule)).toEqual([
      'aws-session-affinity-refused',
    ]);
  });

  test.each([
    ['5a-elb-backend-https', /port 80 gets a plain TCP listener/],
    ['5b-elb-backend-http', /plaintext|plain HTTP/i],
  ])('incident %s names its cause', (name, cause) => {
    const found = findings(readFileSync(join(__dirname, `../../fixtures/incidents/${name}.yaml`), 'utf8'));
    expect(found.filter(({ severity }) => severity !== 'info').map(({ message }) => message)).toContainEqual(
      expect.stringMatching(cause),
    );
  });
});

type Edit = [
  rule: string,
  severity: string,
  says: RegExp,
  before: object | object[],
  after: object | object[],
  harmless: object | object[],
];

const attributes = (text?: string) => ({ 'target-group-attributes': text });
const IDLE = { 'load-balancer-attributes': 'idle_timeout.timeout_seconds=600' };
const EDITS: Edit[] = [
  [
    'elb-listener-remade',
    'warning',
    /ssl-cert deletes the listener on 443/,
    elb(TLS),
    elb({ ...TLS, 'ssl-cert': 'other' }),
    elb({ ...TLS, 'ssl-ports': 'https' }),
  ],
  [
    'elb-listener-remade',
    'warning',
    /backend-protocol deletes the listener on 80 and 443/,
    elb(TLS),
    elb({ ...TLS, 'backend-protocol': 'http' }),
    elb({ ...TLS, 'backend-protocol': 'tcp' }),
  ],
  ['aws-internal-ignored', 'warning', /stays public/, elb(), elb({ internal: 'true' }), elb({ internal: 'false' })],
  ['aws-type-changed', 'error', /in place of a Classic ELB/, elb(), elb({ type: 'nlb' }), elb({ type: 'classic' })],
  [
    'aws-type-changed',
    'error',
    /Controller's NLB in place/,
    elb({ type: 'nlb' }),
    elb({ type: 'nlb-ip' }),
    elb({ type: 'nlb', subnets: 'b' }),
  ],
  [
    'nlb-scheme-changed',
    'error',
    /deleted/,
    nlb(),
    nlb({ scheme: 'internet-facing' }),
    nlb({ scheme: undefined, internal: 'true' }),
  ],
  [
    'nlb-scheme-changed',
    'warning',
    /stays internet-facing/,
    nlb({ scheme: 'internet-facing' }),
    nlb({ scheme: undefined }),
    nlb({ scheme: undefined, internal: 'false' }),
  ],
  [
    'nlb-target-group-remade',
    'warning',
    /target type/,
    nlb(),
    nlb({ 'nlb-target-type': 'instance' }),
    nlb({ 'backend-protocol': 'ssl' }),
  ],
  [
    'nlb-attribute-stays',
    'warning',
    /stickiness.enabled=false/,
    nlb(attributes(`${STICKY},stickiness.type=source_ip`)),
    nlb(),
    nlb(attributes('stickiness.enabled=false')),
  ],
  ['nlb-name-ignored', 'warning', /keeps its name/, nlb({ name: 'a' }), nlb({ name: 'b' }), nlb()],
  ['alb-scheme-changed', 'error', /deleted/, alb(), alb({ scheme: undefined }), alb({ tags: 'a=b' })],
  [
    'alb-scheme-changed',
    'warning',
    /outside the input/,
    member('web'),
    member('web', { scheme: undefined }),
    [member('web', { scheme: undefined }), member('other')],
  ],
  [
    'alb-group-changed',
    'error',
    /an ALB of its own to the ALB of group "shared"/,
    alb(),
    member('web'),
    alb({ 'group.order': '1' }),
  ],
  [
    'alb-target-group-remade',
    'warning',
    /"HTTP" to "HTTPS"/,
    [alb(), service()],
    [alb(), service(onIngress({ 'backend-protocol': 'HTTPS' }))],
    [alb({ 'backend-protocol': 'HTTP' }), service()],
  ],
  [
    'alb-target-group-remade',
    'warning',
    /"80" to "http"/,
    [alb({}, routed({})), service()],
    [alb({}, routed({ backend: { service: { name: 'web', port: { name: 'http' } } } })), service()],
    [alb({}, routed({ path: '/new' })), service()],
  ],
  [
    'alb-attribute-stays',
    'warning',
    /idle_timeout.timeout_seconds=60/,
    [member('a', IDLE), member('b')],
    [member('a'), member('b')],
    [member('a'), member('b', IDLE)],
  ],
  [
    'alb-attribute-stays',
    'warning',
    /stays "true"/,
    [alb(attributes(STICKY)), service()],
    [alb(), service()],
    [alb(), service(onIngress(attributes(STICKY)))],
  ],
  ['alb-name-ignored', 'warning', /keeps its name/, alb(), alb({ 'load-balancer-name': 'shop' }), alb({ tags: 'a=b' })],
];

describe('diff', () => {
  test.each(EDITS)('%s: %s %s', (rule, severity, says, before, after, harmless) => {
    const of = (input: object | object[]) =>
      changeFindings([before].flat(), [input].flat()).filter((finding) => finding.rule === rule);
    expect(of(after).map((found) => [found.severity, `${found.message} ${found.fix}`])).toEqual([
      [severity, expect.stringMatching(says)],
    ]);
    expect(of(harmless)).toEqual([]);
  });

  test('every rule has a case', () => {
    const tested = EDITS.map(([rule]) => rule);
    expect(
      awsReaders.flatMap(({ changeRules }) => changeRules.map(({ id }) => id)).filter((id) => !tested.includes(id)),
    ).toEqual([]);
  });

  test('a Classic ELB that loses its certificate is one finding', () => {
    expect(changeFindings([elb(TLS)], [elb()]).map(({ rule }) => rule)).toEqual(['tls-removed']);
  });

  test('once the ALB is replaced, its other edits do not matter', () => {
    const before = [alb({ ...IDLE, 'load-balancer-name': 'a' })];
    const rules = (after: object) =>
      changeFindings(before, [after])
        .filter(({ severity }) => severity !== 'info')
        .map(({ rule }) => rule);
    expect(rules(alb({ scheme: 'internal', 'load-balancer-name': 'b' }))).toEqual(['alb-scheme-changed']);
    expect(rules(member('web', { scheme: 'internal' }))).toEqual(['alb-group-changed']);
  });
});
