import { Chart } from 'cdk8s';
import { loadAll } from 'js-yaml';
import { AwsNlb, Certificate, ChartNamespace, Entrance, EnvoyGateway, GkeIngress, WebApp } from 'evenkeel';
import { errorsOf, programOver, WEB } from './support';

const HEAD = 'image: a:1\nport: 80\nhosts: [a.example.com]\n';
const named = (yaml: string, kind: string) =>
  (loadAll(yaml) as any[])
    .filter((each) => each.kind === kind)
    .map(({ metadata }) => `${metadata.namespace ?? ''}/${metadata.name}`);

test('one run reports every bad file, each fault at its line', () => {
  const { errors } = programOver({
    'a/syntax.yaml': 'image: a:1\nport: [80\n',
    'a/props.yml': 'image: a:1\nport: 99999\nreplica: 2\nlongestRequest: 30\nenv:\n  A: b\n  PORT: 80\n',
    'b/refused.yaml': `${HEAD.replace('a.example', 'b.example')}stickiness: clientIp\n`,
    'c/finding.yaml': `${HEAD}sidecars:\n  - name: b\n    image: b:1\n    imagePullPolicy: Sometimes\n`,
    'c/good.yaml': WEB,
    'c/Bad_Name.yaml': WEB,
    'c/deep/er.yaml': WEB,
    'c/empty.yaml': '# nothing',
    'c/two.yaml': `${HEAD}---\n${HEAD}`,
    'c/README.md': 'Passed over.',
  });
  expect(errors()).toEqual(
    [
      '^a/props.yml:2: port: 99999 is not a port number',
      '^a/props.yml:3: replica: .*Did you mean replicas',
      '^a/props.yml:4: longestRequest: 30 is not a duration such as 30s',
      '^a/props.yml:7: env.PORT: 80 is not text. Put it in quotes',
      '^a/syntax.yaml:2: ',
      '^b/refused.yaml:4: stickiness: .*stickiness: cookie',
      '^c/Bad_Name.yaml:1: "Bad_Name" cannot name an app',
      '^c/deep/er.yaml:1: .*NAMESPACE/NAME.yaml',
      '^c/empty.yaml:1: it has no props',
      '^c/two.yaml:5: a file holds one app',
      ': c/finding.yaml:7 at .*imagePullPolicy',
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test.each([
  ['stickiness: client-ip', ':4: stickiness: .*Did you mean clientIp'],
  ['stickiness:\n  cookie:\n    name: a b', ':6: stickiness.cookie.name: "a b" is not a cookie name'],
  ['protocol: grpc', ':4: protocol: .*Did you mean GRPC'],
  ['maxBodySize: big', ':4: maxBodySize: "big" is not a size'],
  ['longestRequest: 2h', ':4: longestRequest: 7200 s will not do'],
  ['paths: /a', ':4: paths: .*square brackets'],
  ['paths:\n  - /a\n  - b', ':6: paths\\[1\\]: '],
  ['entrance: edge', ':4: entrance: there is no Entrance "edge"'],
  ['allowFrom: [chat, chap]', ':4: allowFrom\\[1\\]: there is no app "chap". Did you mean chat'],
  ['readinessProbe: {}', ':4: readinessProbe: .*Use readiness'],
  ['kind: InternalService', ':3: hosts: .*It is for a balancer'],
])('%s gives one error', (lines, pattern) => {
  expect(errorsOf(HEAD + lines)).toEqual([expect.stringMatching(pattern)]);
});

test.each([undefined, {}])('a finding has its file and line, and a fix in YAML (Entrance: %j)', (sharedEntrance) => {
  const file = `${HEAD}replicas: 1\nenv:\n  A: b\n  HOST: 127.0.0.1\nreadiness:\n  tcpSocket:\n    port: 80\n`;
  const platform = { balancer: new GkeIngress() };
  const { app, folder } = programOver({ 'chat/chat.yaml': file }, { platform, sharedEntrance });
  const findings = app.check();
  expect(findings.filter((finding) => finding.file !== `${folder}/chat/chat.yaml`)).toEqual([]);
  expect(Object.fromEntries(findings.map(({ rule, line }) => [rule, line]))).toMatchObject({
    'single-replica': 4,
    'listens-on-loopback': 7,
    'health-check-path': 8,
  });
  expect(findings.map(({ fix }) => fix).join()).not.toContain('()');
});

test('callers go by name, in any order, and one with a fault adds no second error', () => {
  const cart = { kind: 'InternalService', image: 'a:1', port: 80, allowFrom: ['site', 'chat/chat'] };
  const files = { 'shop/cart.yaml': cart, 'shop/site.yaml': HEAD, 'chat/chat.yaml': WEB };
  const policy = (loadAll(programOver(files).app.synthYaml()) as any[]).find(({ kind }) => kind === 'NetworkPolicy');
  expect(JSON.stringify(policy.spec)).toMatch(/name":"site".*metadata.name":"chat"/);
  expect(programOver({ ...files, 'shop/site.yaml': 'image: a:1' }).errors()).toEqual([
    'shop/site.yaml:1: port: is required.',
  ]);
});

test('an Entrance whose only app has a fault adds no second error', () => {
  const before = (platform: any) => void new Entrance(new Chart(platform, 'base', { namespace: 'chat' }), 'edge');
  expect(errorsOf(`${HEAD}entrance: edge\nreplicas: -1`, { before })).toHaveLength(1);
  expect(
    errorsOf(`${HEAD}protocol: HTTP2`, { sharedEntrance: {}, platform: { balancer: new GkeIngress() } }),
  ).toHaveLength(1);
});

describe('sharedEntrance', () => {
  const files = {
    'chat/a.yaml': `${HEAD}entrance: edge`,
    'chat/chat.yaml': WEB,
    'shop/shop.yaml': { ...WEB, hosts: ['shop.example.com'] },
  };

  test("is one Gateway for all, which the program's apps can join", () => {
    const { app, cluster, teams } = programOver(files, {
      platform: { balancer: new EnvoyGateway() },
      sharedEntrance: { hosts: ['own.example.com'], namespaces: ['own'] },
      createNamespaces: true,
      before: (platform) => void new ChartNamespace(new Chart(platform, 'shop', { namespace: 'shop' }), 'namespace'),
    });
    const props = { ...WEB, hosts: ['own.example.com'], entrance: teams.entrance('own') };
    new WebApp(new Chart(cluster, 'own', { namespace: 'own' }), 'own', props).allowFrom(teams.app('chat', 'chat'));
    expect(named(app.synthYaml(), 'Gateway')).toEqual(['edge/edge']);
    expect(named(app.synthYaml(), 'Namespace')).toEqual(['/shop', '/edge', '/chat']);
    expect(() => teams.app('chat', 'none')).toThrow('there is no app "chat/none"');
  });

  test('is one Ingress for each namespace', () => {
    const { app } = programOver(files, { platform: { balancer: new GkeIngress() }, sharedEntrance: {} });
    expect(named(app.synthYaml(), 'Ingress')).toEqual(['chat/edge', 'shop/edge']);
  });

  test('blames a host that the balancer refuses on its file', () => {
    const platform = { balancer: new GkeIngress(), certificate: Certificate.googleManaged() };
    const more = { ...files, 'chat/any.yaml': { ...WEB, hosts: ['*.example.org'] } };
    expect(programOver(more, { platform, sharedEntrance: {} }).errors()).toEqual([
      expect.stringMatching(/^chat.any.yaml:3: hosts: /),
    ]);
  });

  test('needs hosts, and a balancer with routes', () => {
    expect(errorsOf('image: a:1\nport: 80', { sharedEntrance: {} })).toEqual([expect.stringContaining(':1: hosts: ')]);
    expect(() => programOver({}, { sharedEntrance: {}, platform: { balancer: new AwsNlb() } })).toThrow('no routes');
  });
});
