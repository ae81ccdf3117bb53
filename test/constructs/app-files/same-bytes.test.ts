import Ajv from 'ajv';
import { Chart, Duration, Size } from 'cdk8s';
import * as evenkeel from 'evenkeel';
import schema from '../../../app-file.schema.json';
import { CODE_ONLY, KINDS } from '../../../constructs/app-files/kinds';
import { CHOICES } from '../../../constructs/app-files/spellings';
import { ARN } from '../../support/synth';
import { programOver, WEB } from './support';

const { Auth, Certificate, Drain, Entrance, GitOpsApp, Platform, Stickiness } = evenkeel;
const definitions: Record<string, any> = schema.definitions;
const isValid = new Ajv({ strict: true }).compile(schema);

interface Case {
  yaml: Record<string, any>;
  /** Where TypeScript spells it otherwise. */
  ts?: object | ((made: Made) => object);
  balancer?: evenkeel.Balancer;
  allow?: string[];
}
type Made = ReturnType<typeof surroundings>;

const probe = { httpGet: { path: '/up', port: 3000 }, periodSeconds: 7 };
const helper = { name: 'helper', image: 'helper:1', env: { A: 'b' }, resources: { cpu: { request: 0.5 } } };
const volume = { name: 'settings', configMap: { name: 'settings' } };
const label = { tier: 'front' };
const plain = (yaml: object, allow: string[] = []): Case => ({ yaml, allow });
const certificate = (yaml: unknown, made: evenkeel.Certificate, balancer?: evenkeel.Balancer): Case => ({
  yaml: { certificate: yaml },
  ts: { certificate: made },
  allow: Object.keys(typeof yaml === 'object' ? yaml! : {}).map((factory) => `certificate.${factory}`),
  balancer,
});

const CASES: Case[] = [
  plain({ kind: 'StickyWebApp' }),
  {
    yaml: { kind: 'ElbWebService', certificate: { fromAcm: ARN } },
    ts: { certificate: Certificate.fromAcm(ARN) },
    balancer: new evenkeel.AwsClassicElb(),
    allow: ['certificate.fromAcm'],
  },
  plain({ kind: 'InternalService', servicePort: 80, protocol: 'GRPC' }),
  plain({ kind: 'InternalService', headless: true }),
  plain({ name: 'talk', command: ['run'], args: ['-v'], imagePullPolicy: 'Always', replicas: 3, paths: ['/a'] }),
  plain({ env: { A: '1', B: { valueFrom: { secretKeyRef: { name: 's', key: 'k' } } } } }),
  plain({ env: [{ name: 'A', value: 'on' }], envFrom: [{ secretRef: { name: 's' } }], imagePullSecrets: ['pull'] }),
  plain({
    volumes: [volume],
    volumeMounts: [
      { name: 'settings', mountPath: '/a' },
      { path: '/b', volume },
    ],
  }),
  plain({ resources: { memory: { limit: '1Gi' }, requests: { cpu: 1 } }, extraPorts: { metrics: 9090 } }),
  plain({ readiness: probe, liveness: probe, startup: probe, sidecars: [helper] }),
  plain({ securityContext: { user: 7 }, podSecurityContext: { fsGroup: 7 }, initContainers: [helper] }),
  plain({ labels: label, podLabels: { a: 'b' }, nodeSelector: label, kubernetesVersion: '1.29' }),
  plain({ readinessPath: '/up', networkPolicy: true, autoscaling: { maxReplicas: 4 }, webSockets: true }),
  plain({ recreate: true, acceptDowntime: true }),
  plain({ statefulSet: true, scaledExternally: true }),
  plain({ affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'a' }] } } }),
  plain({ topologySpreadConstraints: [{ maxSkew: 1, topologyKey: 'a', whenUnsatisfiable: 'DoNotSchedule' }] }),
  plain({ annotations: label, podAnnotations: label }, ['annotations', 'podAnnotations']),
  plain({ serviceAccount: 'chat', priorityClassName: 'high' }, ['serviceAccount', 'priorityClassName']),
  plain({ serviceAccountAnnotations: label }, ['serviceAccountAnnotations']),
  plain({ canary: { image: 'chat:2', weight: 10, env: { A: 'b' } }, tlsPort: 8443 }),
  plain({ allowCidrs: ['203.0.113.0/24'], rewritePrefix: '/b', responseHeaders: { 'X-A': 'b' }, optOut: ['cors'] }),
  plain({ redirectFrom: ['talk.example.com'] }),
  { yaml: { nodePorts: { http: 30080 } }, allow: ['nodePorts'], balancer: new evenkeel.ServiceLoadBalancer() },
  {
    yaml: { longestRequest: '1m30s', settlingTime: '0s', maxBodySize: '10Mi', storage: { path: '/d', size: '2Gi' } },
    ts: {
      longestRequest: Duration.seconds(90),
      settlingTime: Duration.seconds(0),
      maxBodySize: Size.mebibytes(10),
      storage: { path: '/d', size: Size.gibibytes(2) },
    },
  },
  {
    yaml: {
      cors: { origins: ['*'], maxAge: '1h' },
      tolerations: [{ operator: 'Exists', effect: 'NoExecute', evictAfter: '2m' }],
    },
    ts: {
      cors: { origins: ['*'], maxAge: Duration.hours(1) },
      tolerations: [{ operator: 'Exists', effect: 'NoExecute', evictAfter: Duration.minutes(2) }],
    },
    allow: ['tolerations'],
  },
  {
    yaml: { existing: { selector: label, names: { service: 'old' }, terminationGracePeriod: '1m' } },
    ts: { existing: { selector: label, names: { service: 'old' }, terminationGracePeriod: Duration.minutes(1) } },
    allow: ['existing'],
  },
  { yaml: { stickiness: 'cookie', drain: 'inApp' }, ts: { stickiness: Stickiness.cookie(), drain: Drain.inApp() } },
  { yaml: { stickiness: 'none', drain: 'proxy' }, ts: { stickiness: Stickiness.none(), drain: Drain.proxy() } },
  {
    yaml: { stickiness: 'clientIp', drain: 'auto' },
    ts: { stickiness: Stickiness.clientIp(), drain: Drain.auto() },
    balancer: new evenkeel.ServiceLoadBalancer(),
  },
  {
    yaml: { stickiness: { cookie: { name: 'seat', ttl: '2h' } }, drain: { auto: { sidecarImage: 'box:1' } } },
    ts: {
      stickiness: Stickiness.cookie({ name: 'seat', ttl: Duration.hours(2) }),
      drain: Drain.auto({ sidecarImage: 'box:1' }),
    },
  },
  {
    yaml: { drain: { proxy: { proxyImage: 'ha:3' } }, auth: { basic: 'users' } },
    ts: { drain: Drain.proxy({ proxyImage: 'ha:3' }), auth: Auth.basic('users') },
  },
  { yaml: { auth: { forward: 'http://login.chat.svc/a' } }, ts: { auth: Auth.forward('http://login.chat.svc/a') } },
  {
    yaml: { certificate: { fromSecret: 'tls' }, plainHttp: 'OFF' },
    ts: { certificate: Certificate.fromSecret('tls') },
  },
  certificate('none', Certificate.none()),
  certificate({ fromCertManager: { issuer: 'acme' } }, Certificate.fromCertManager({ issuer: 'acme' })),
  certificate('googleManaged', Certificate.googleManaged(), new evenkeel.GkeIngress()),
  certificate(
    { fromGooglePreShared: ['a', 'b'] },
    Certificate.fromGooglePreShared('a', 'b'),
    new evenkeel.GkeIngress(),
  ),
  certificate({ fromGoogleCertificateMap: 'a' }, Certificate.fromGoogleCertificateMap('a'), new evenkeel.GkeGateway()),
  { yaml: { entrance: 'edge', routeName: 'front' }, ts: ({ edge }) => ({ entrance: edge }) },
  { yaml: { alsoServedBy: ['base/edge'] }, ts: ({ edge }) => ({ alsoServedBy: [edge] }) },
  {
    yaml: { alsoServedBy: [{ entrance: 'edge', paths: ['/b'] }] },
    ts: ({ edge }) => ({ alsoServedBy: [{ entrance: edge, paths: ['/b'] }] }),
  },
  plain({ allowFrom: ['base/caller'] }),
];

function surroundings(platform: evenkeel.Platform) {
  const chart = new Chart(platform, 'base', { namespace: 'base' });
  const edge = new Entrance(chart, 'edge', { balancer: new evenkeel.EnvoyGateway(), namespaces: ['chat'] });
  const caller = new evenkeel.WebApp(chart, 'caller', { ...WEB, hosts: ['base.example.com'], entrance: edge });
  return { edge, caller };
}

function fileOf({ yaml }: Case) {
  const { hosts, ...internal } = WEB;
  return { ...(yaml.kind === 'InternalService' ? internal : { ...internal, hosts }), ...yaml } as Record<string, any>;
}

test.each(CASES)('the same bytes as TypeScript: $yaml', (each) => {
  const { balancer = new evenkeel.TraefikIngress(), allow, ts } = each;
  const file = fileOf(each);
  expect(isValid(file) || isValid.errors).toBe(true);
  const fromFile = programOver({ 'chat/chat.yaml': file }, { allow, platform: { balancer }, before: surroundings });

  const app = new GitOpsApp();
  const platform = new Platform(app, 'production', { balancer });
  const made = surroundings(platform);
  const { kind = 'WebApp', allowFrom, ...props } = { ...file, ...(typeof ts === 'function' ? ts(made) : ts) } as any;
  const chat = new (evenkeel as any)[kind](new Chart(platform, 'chat', { namespace: 'chat' }), 'chat', props);
  if (allowFrom) chat.allowFrom(made.caller);
  expect(fromFile.app.synthYaml()).toBe(app.synthYaml());
});

test('each kind, prop and factory has a case above', () => {
  const files = CASES.map(fileOf);
  const props = Object.values(KINDS).flatMap((kind) => Object.keys(definitions[kind.props].properties));
  expect(props.filter((prop) => !files.some((file) => prop in file))).toEqual([]);
  expect(Object.keys(KINDS).filter((kind) => !files.some((file) => (file.kind ?? 'WebApp') === kind))).toEqual([]);
  expect(Object.keys(CODE_ONLY)).toEqual(['balancer', 'deployment']);

  const choices = Object.keys(definitions).filter((name) => definitions[name].anyOf);
  expect(choices.sort()).toEqual(Object.keys(CHOICES));
  for (const name of choices) {
    const given = files.map((file) => file[name.toLowerCase()] ?? {});
    const used = given.flatMap((value) => (typeof value === 'string' ? value : Object.keys(value)));
    const all = definitions[name].anyOf.flatMap((form: any) => form.enum ?? Object.keys(form.properties));
    expect(new Set(used)).toEqual(new Set(all));
  }
});

test.each([{ prot: 1 }, { longestRequest: 30 }, { drain: 'fast' }, { kind: 'InternalService' }, { port: undefined }])(
  'an editor refuses %j',
  (wrong) => expect(isValid({ ...WEB, ...wrong })).toBe(false),
);
