import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { loadAll } from 'js-yaml';
import { patchBetween } from '../../../cli/import/patch';
import { followSteps } from '../../support/cut-over';
import { evenkeel, folderWith } from '../support';

const PREFIX = 'nginx.ingress.kubernetes.io/';
const metadata = (name: string, annotations?: object) => ({ name, namespace: 'shop', annotations });

function workload(name: string): object[] {
  const [labels, readinessProbe] = [{ app: name }, { httpGet: { path: '/ok', port: 8080 } }];
  const containers = [{ name, image: `${name}:1`, ports: [{ containerPort: 8080 }], readinessProbe }];
  const spec = {
    replicas: 2,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers } },
  };
  const ports = [{ port: 80, targetPort: 8080 }];
  return [
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata: metadata(name), spec },
    { apiVersion: 'v1', kind: 'Service', metadata: metadata(name), spec: { selector: labels, ports } },
  ];
}

function ingress(name: string, settings: Record<string, string> = {}, more: Record<string, any> = {}): object {
  const { host = `${name}.example.com`, path = '/', pathType = 'Prefix', service = name, className = 'nginx' } = more;
  const annotations = Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [key.includes('/') ? key : PREFIX + key, value]),
  );
  const paths = [{ path, pathType, backend: { service: { name: service, port: { number: 80 } } } }];
  const spec = {
    ingressClassName: className,
    tls: [{ hosts: [host], secretName: `${name}-tls` }],
    rules: [{ host, http: { paths } }],
  };
  return { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: metadata(name, annotations), spec };
}

const controllerSettings = (data: object) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: metadata('ingress-nginx-controller'),
  data,
});

async function moved(objects: object[], to = 'TraefikGateway') {
  const cwd = folderWith({ 'live.yaml': objects.map((each) => JSON.stringify(each)).join('\n---\n') });
  const result = await evenkeel(['import', 'live.yaml', '--out', 'out', '--to', to, '--dependency', 'x'], { cwd });
  const commits = followSteps(result.stdout, join(cwd, 'out')).map((yaml) => loadAll(yaml).filter(Boolean) as any[]);
  return { ...result, commits, cwd };
}

const ofKind = (objects: any[], kind: string) => objects.filter((each) => each.kind === kind);
const routedHosts = (objects: any[]) => [
  ...new Set(ofKind(objects, 'HTTPRoute').flatMap(({ spec }) => spec.hostnames)),
];
const middlewares = (objects: any[]) => Object.assign({}, ...ofKind(objects, 'Middleware').map(({ spec }) => spec));
const isHeld = (object: any) => 'external-dns.alpha.kubernetes.io/controller' in (object.metadata.annotations ?? {});

test('GenericGateway takes its class from the GatewayClass in the input', async () => {
  const spec = { controllerName: 'io.cilium/gateway-controller' };
  const cilium = {
    apiVersion: 'gateway.networking.k8s.io/v1',
    kind: 'GatewayClass',
    metadata: { name: 'cilium' },
    spec,
  };
  const live = [...workload('web'), ingress('web')];
  const { commits } = await moved([...live, cilium], 'GenericGateway');
  expect(commits.map((commit) => ofKind(commit, 'Gateway')[0].spec.gatewayClassName)).toEqual(Array(3).fill('cilium'));
  const cwd = folderWith({ 'live.yaml': JSON.stringify(live.at(-1)) });
  const { stderr } = await evenkeel(['import', 'live.yaml', '--out', 'out', '--to', 'GenericGateway'], { cwd });
  expect(stderr).toContain('kubectl get gatewayclass NAME');
});

test('three commits add the new balancer, move DNS and remove the old one, and rename nothing', async () => {
  const settings = {
    'cert-manager.io/cluster-issuer': 'issuer',
    'rewrite-target': '/$2',
    affinity: 'cookie',
    'whitelist-source-range': '203.0.113.0/24',
    'auth-url': 'http://login.shop.svc.cluster.local/check',
    'limit-rps': '5',
  };
  const path = { path: '/api(/|$)(.*)', pathType: 'ImplementationSpecific' };
  const { code, stdout, commits } = await moved([...workload('web'), ingress('web', settings, path)]);
  expect(code).toBe(0);
  const held = commits.map((commit) => ['Ingress', 'HTTPRoute'].map((kind) => ofKind(commit, kind).map(isHeld)));
  expect(held).toEqual([
    [[false], [true, true]],
    [[true], [false, false]],
    [[], [false, false]],
  ]);
  for (const commit of commits) {
    expect(middlewares(commit)).toEqual({
      ipAllowList: { sourceRange: ['203.0.113.0/24'] },
      forwardAuth: { address: settings['auth-url'] },
      buffering: { maxRequestBodyBytes: 2 ** 20 },
      headers: { customResponseHeaders: { 'Strict-Transport-Security': 'max-age=31536000; includeSubDomains' } },
    });
  }
  expect(ofKind(commits[0], 'Ingress')[0].metadata.annotations).not.toHaveProperty([`${PREFIX}proxy-body-size`]);
  const others = (commit: any[]) => commit.filter(({ kind }) => kind !== 'Ingress' && kind !== 'Certificate');
  expect(others(commits[2])).toEqual(others(commits[1]));
  expect(ofKind(commits[2], 'Certificate')).toMatchObject([
    { spec: { secretName: 'web-tls', issuerRef: { name: 'issuer' } } },
  ]);
  for (const key of Object.keys(settings)) {
    expect(stdout).toMatch(new RegExp(`^ +${key === 'limit-rps' ? 'not ' : ''}translated +\\S*${key}\\b`, 'm'));
  }
  expect(stdout).toContain('it no longer takes "/API"');
});

test.each(['TraefikIngress', 'EnvoyGateway', 'GkeGateway', 'GkeIngress', 'AwsAlb'])(
  'an app moves to %s',
  async (to) => {
    const { stdout, commits } = await moved([...workload('web'), ingress('web', { 'proxy-body-size': '8m' })], to);
    expect(stdout).not.toContain('Left off');
    const old = (commit: any[]) => ofKind(commit, 'Ingress').filter(({ spec }) => spec.ingressClassName === 'nginx');
    expect(commits.map((commit) => old(commit).length)).toEqual([1, 1, 0]);
    expect(old(commits[0])[0].metadata.annotations[`${PREFIX}proxy-body-size`]).toBe('8m');
    const names = (commit: any[]) => commit.map(({ kind, metadata }) => `${kind}/${metadata.name}`);
    expect(names(commits[1])).toEqual(expect.arrayContaining(names(commits[2])));
    expect(stdout).toMatch(
      /Traefik|Envoy/.test(to) ? /^ +translated .*proxy-body-size/m : /not translated .*proxy-body-size/,
    );
  },
);

test('the unwritten timeout is kept where the new balancer would give up sooner, and WebSockets are not traded for a limit', async () => {
  const { commits, stdout } = await moved([ingress('web')], 'EnvoyGateway');
  const [rule] = ofKind(commits[0], 'HTTPRoute').flatMap(({ spec }) =>
    spec.rules.filter((each: any) => each.backendRefs),
  );
  expect(parseInt(rule.timeouts.request)).toBeGreaterThanOrEqual(60);
  expect(JSON.stringify(commits[0])).not.toContain('requestBuffer');
  expect(stdout).toContain("The limit of 1 MiB on a request's body is gone");
});

test.each<[string, object[], string?]>([
  ['a login with variables', [ingress('admin', { 'auth-url': 'https://$host/oauth2/auth' })]],
  [
    'a sign-in page',
    [ingress('admin', { 'auth-url': 'http://login/check', 'auth-signin': 'https://login.example.com' })],
  ],
  [
    'headers from the login',
    [ingress('admin', { 'auth-url': 'http://login/check', 'auth-response-headers': 'X-User' })],
  ],
  [
    'two logins',
    [ingress('admin', { 'auth-url': 'http://login/check', 'auth-type': 'basic', 'auth-secret': 'users' })],
  ],
  ['a deny list', [ingress('admin', { 'denylist-source-range': '198.51.100.0/24' })]],
  ['a client certificate', [ingress('admin', { 'auth-tls-secret': 'shop/ca' })]],
  ['a snippet', [ingress('admin', { 'configuration-snippet': 'allow 10.0.0.0/8; deny all;' })]],
  [
    'an optional client certificate',
    [ingress('admin', { 'auth-tls-secret': 'shop/ca', 'auth-tls-verify-client': 'optional' })],
  ],
  [
    'a balancer that is private by default',
    [ingress('admin', { 'alb.ingress.kubernetes.io/target-type': 'ip' }, { className: 'alb' })],
  ],
  ['a private class', [ingress('admin', {}, { className: 'nginx-internal' })]],
  [
    'an allow list that the target lacks',
    [ingress('admin', { 'whitelist-source-range': '203.0.113.0/24' })],
    'GkeGateway',
  ],
  [
    'a Middleware outside the input',
    [
      ingress(
        'admin',
        { 'traefik.ingress.kubernetes.io/router.middlewares': 'shop-login@kubernetescrd' },
        { className: 'traefik' },
      ),
    ],
  ],
  [
    'a guard on one of its paths',
    [ingress('admin'), ingress('part', { 'auth-tls-secret': 'shop/ca' }, { host: 'admin.example.com', path: '/a' })],
  ],
  [
    'a guard that a prefix would go round',
    [
      ingress('admin'),
      ingress(
        'part',
        { 'auth-url': 'http://login/check' },
        { host: 'admin.example.com', service: 'admin', path: '/a', pathType: 'ImplementationSpecific' },
      ),
    ],
  ],
  ['a pattern', [ingress('admin', { 'use-regex': 'true' }, { path: '/v[0-9]+', pathType: 'ImplementationSpecific' })]],
])('a host with %s is left off, and the others move', async (_, objects, to = 'TraefikGateway') => {
  const { code, stdout, commits } = await moved(
    [ingress('web', { 'configuration-snippet': 'more_set_headers "A: b;c";' }), ...objects],
    to,
  );
  expect(code).toBe(1);
  expect(stdout).toMatch(/^Left off .*\n {2}admin\.example\.com:\n/m);
  expect(commits.map(routedHosts)).toEqual(Array(3).fill(['web.example.com']));
  expect(ofKind(commits[2], 'Ingress').map((each) => [each.spec.rules[0].host, isHeld(each)])).toEqual(
    objects.map(() => ['admin.example.com', false]),
  );
});

describe("a cloud balancer's pattern", () => {
  const onAlb = (name: string, path: string, settings = {}) => {
    const annotations = { 'alb.ingress.kubernetes.io/scheme': 'internet-facing', ...settings };
    const more = { host: 'web.example.com', path, pathType: 'ImplementationSpecific', className: 'alb' };
    const made: any = ingress(name, annotations, more);
    return [...workload(name), { ...made, spec: { ...made.spec, tls: undefined } }];
  };

  test('that ends in /* moves as a prefix, and the report names what it gains', async () => {
    const { code, stdout, commits } = await moved([...onAlb('api', '/api/*'), ...onAlb('web', '/*')]);
    const rules = ofKind(commits[2], 'HTTPRoute').flatMap(({ spec }) => spec.rules);
    expect(rules.map(({ matches, backendRefs }) => [matches[0].path, backendRefs[0].name])).toEqual([
      [{ type: 'PathPrefix', value: '/api' }, 'api'],
      [{ type: 'PathPrefix', value: '/' }, 'web'],
    ]);
    expect([code, stdout.match(/"\S+" now takes "\S+"/g)]).toEqual([0, ['"/api/*" now takes "/api"']]);
  });

  test.each([
    ['with another wildcard', onAlb('api', '/*/api/*'), 'is a pattern'],
    [
      'whose prefix would take a guarded path',
      [...onAlb('api', '/api/*'), ...onAlb('web', '/*', { 'alb.ingress.kubernetes.io/inbound-cidrs': '192.0.2.0/24' })],
      'Ingress/web guards "/api"',
    ],
  ])('%s is left off', async (_, objects, reason) => {
    const cwd = folderWith({ 'live.yaml': objects.map((each) => JSON.stringify(each)).join('\n---\n') });
    const call = ['import', 'live.yaml', '--out', 'out', '--to', 'TraefikGateway', '--dependency', 'x'];
    expect(await evenkeel(call, { cwd })).toMatchObject({ code: 1, stdout: expect.stringContaining(reason) });
  });
});

test.each(['TraefikGateway', 'TraefikIngress'])('an exact path stays exact on %s', async (to) => {
  const exact = { path: '/status', pathType: 'Exact' };
  const { code, commits } = await moved(
    [...workload('web'), ingress('web', {}, exact), ingress('other', {}, exact)],
    to,
  );
  const paths = commits[2]
    .flatMap(({ spec }) => spec?.rules ?? [])
    .flatMap((rule) => rule.http?.paths ?? rule.matches ?? []);
  const types = paths
    .filter(({ path }) => (path.value ?? path) === '/status')
    .map(({ path, pathType }) => pathType ?? path.type);
  expect([code, new Set(types)]).toEqual([0, new Set(['Exact'])]);
});

test('a wildcard stays off if it would serve a host that is left off', async () => {
  const { code, stdout, cwd } = await moved([
    ingress('admin', { 'auth-tls-secret': 'shop/ca' }),
    ingress('all', {}, { host: '*.example.com', service: 'admin' }),
  ]);
  expect([code, existsSync(join(cwd, 'out/cut-over'))]).toEqual([1, false]);
  expect(stdout).toContain('It would take the requests for admin.example.com');
});

test("the controller's ConfigMap counts for every Ingress", async () => {
  const data = { 'whitelist-source-range': '203.0.113.0/24', 'proxy-body-size': '50m', hsts: 'false' };
  const { commits } = await moved([ingress('web'), controllerSettings(data)]);
  expect(middlewares(commits[0])).toEqual({
    ipAllowList: { sourceRange: ['203.0.113.0/24'] },
    buffering: { maxRequestBodyBytes: 50 * 2 ** 20 },
  });
  const guarded = await moved([ingress('web'), controllerSettings({ 'global-auth-url': 'http://login/check' })]);
  expect([guarded.code, guarded.commits]).toEqual([1, []]);
});

test('a balancer that has no routes is refused, and nothing is written', async () => {
  const { code, stderr, cwd } = await moved([ingress('web')], 'AwsNlb');
  expect([code, existsSync(join(cwd, 'out'))]).toEqual([2, false]);
  expect(stderr).toContain('Use an Ingress or a Gateway');
});

test('git applies the patch between any two sets of files', () => {
  const text = fc
    .array(fc.constantFrom('a\n', 'b\n', '\n', '-- c\n', '  }\n'), { minLength: 1, maxLength: 14, size: 'max' })
    .map((lines) => lines.join(''));
  const pairs = fc.sample(fc.tuple(text, text), { seed: 1, numRuns: 200 });
  const [before, after] = [0, 1].map((side) =>
    Object.fromEntries(pairs.map((pair, i) => [`file-${i + side}`, pair[side]])),
  );
  const cwd = folderWith(before);
  execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd, input: patchBetween(before, after) });
  expect(existsSync(join(cwd, 'file-0'))).toBe(false);
  for (const [name, content] of Object.entries(after)) expect(readFileSync(join(cwd, name), 'utf8')).toBe(content);
});
