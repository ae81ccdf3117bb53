import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ApiObject, Chart } from 'cdk8s';
import { AppFiles, Entrance, EnvoyGateway, GitOpsApp, ServiceLoadBalancer, WebApp } from 'evenkeel';
import schema from '../../../app-file.schema.json';
import { Guard } from '../../../constructs/app-files/guard';
import { OPEN_FIELDS, OPEN_VALUES } from '../../../constructs/app-files/open-fields';
import { folderWith } from '../../cli/support';
import { errorsOf, programOver, WEB } from './support';

const helper = (more: object) => [{ name: 'helper', image: WEB.image, ...more }];
const hostPath = { name: 'node', hostPath: { path: '/data' } };
const term = { topologyKey: 'zone', namespaces: ['shop'] };
const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';

test.each<[string, object]>([
  ['volumes.hostPath', { volumes: [hostPath] }],
  ['volumes.nfs', { volumes: [{ name: 'a', nfs: { server: 'files.example.com', path: '/' } }] }],
  ['volumeMounts.volume.hostPath', { volumeMounts: [{ path: '/a', volume: hostPath }] }],
  ['sidecars.volumeMounts.volume.hostPath', { sidecars: helper({ volumeMounts: [{ path: '/a', volume: hostPath }] }) }],
  ['sidecars.ports.hostPort', { sidecars: helper({ ports: [{ number: 81, hostPort: 81 }] }) }],
  ['initContainers.securityContext.privileged', { initContainers: helper({ securityContext: { privileged: true } }) }],
  ['securityContext.user', { securityContext: { user: 0 } }],
  ['securityContext.ensureNonRoot', { securityContext: { ensureNonRoot: false } }],
  ['securityContext.capabilities.add', { securityContext: { capabilities: { add: ['NET_ADMIN'] } } }],
  ['securityContext.capabilities.drop', { securityContext: { capabilities: { drop: [] } } }],
  ['podSecurityContext.runAsUser', { podSecurityContext: { runAsUser: 0 } }],
  ['podSecurityContext.seccompProfile.type', { podSecurityContext: { seccompProfile: { type: 'Unconfined' } } }],
  ['liveness.httpGet.host', { liveness: { httpGet: { port: 3000, host: 'other.example.com' } } }],
  ['podAnnotations.prometheus.io/scrape', { podAnnotations: { 'prometheus.io/scrape': 'true' } }],
  [
    'annotations.suppress.evenkeel.dev/single-replica',
    { annotations: { 'suppress.evenkeel.dev/single-replica': 'x' } },
  ],
  ['serviceAccountAnnotations.role', { serviceAccountAnnotations: { role: 'admin' } }],
  ['podLabels.example.com/mesh', { podLabels: { 'example.com/mesh': 'off' } }],
  ['labels.owner', { labels: { owner: 'another' } }],
  ['serviceAccount', { serviceAccount: 'deployer' }],
  ['priorityClassName', { priorityClassName: 'system-node-critical' }],
  ['tolerations', { tolerations: [{ operator: 'Exists' }] }],
  [`affinity.podAntiAffinity.${REQUIRED}.namespaces`, { affinity: { podAntiAffinity: { [REQUIRED]: [term] } } }],
  ['existing', { existing: {} }],
  ['auth.forward', { auth: { forward: 'http://login.shop.svc/check' } }],
  ['auth.forward', { auth: { forward: 'http://login.chat.svc.example.com/' } }],
])('%s is refused until it is allowed, for that namespace', (field, props) => {
  const [file, platform] = [{ ...WEB, ...props }, { labels: { owner: 'platform' } }];
  const refused = errorsOf(file, { platform, namespaces: { shop: { allow: [field] } } });
  expect(refused).toEqual([expect.stringContaining(`add "${field}" to allow.`)]);
  expect(refused[0]).toMatch(/^chat\/chat.yaml:\d+: /);
  expect(errorsOf(file, { platform, namespaces: { chat: { allow: [field] } } })).toEqual([]);
});

test('an allowed field keeps the guards that are beneath it', () => {
  const file = { ...WEB, existing: { serviceType: 'NodePort' }, sidecars: helper({ securityContext: { user: 0 } }) };
  expect(errorsOf(file, { allow: ['existing', 'sidecars'] })).toHaveLength(2);
});

test.each([
  ['securityContext: { runAsNonRoot: null }', 'it has no value'],
  ['securityContext: { privileged: "true" }', 'to allow'],
  ['sidecars: [{ name: a, image: a, hostNetwork: true }]', 'no such prop'],
  ['__proto__: { existing: {} }', 'no such prop'],
  ['drain: constructor', 'is not auto, inApp'],
  ['drain: { toString: {} }', 'is not auto, inApp'],
  ['kind: constructor', 'is not WebApp'],
  ['balancer: AwsNlb', 'only a program'],
  ['namespace: shop', "the file's folder names it"],
  ['name: !!js/function "() => 1"', 'is not a DNS label'],
])('%s is refused', (line, reason) => {
  expect(errorsOf(`image: a:1\nport: 80\n${line}`)).toEqual([expect.stringMatching(`^chat/chat.yaml:3: .*${reason}`)]);
});

test('a prop or a type that is added later is closed', () => {
  const guard = new Guard('chat', {});
  expect(guard.objections({ typeName: 'WebAppProps', names: ['replicas'], value: 2 })).toEqual([]);
  expect(guard.objections({ typeName: 'WebAppProps', names: ['hostNetwork'], value: true })).toHaveLength(1);
  expect(guard.objections({ typeName: 'Later', names: ['storage', 'node', 'path'], value: '/' })).toHaveLength(1);
});

test('each open field is in the schema', () => {
  const fields = Object.entries<any>(schema.definitions).flatMap(([name, definition]) =>
    (definition.anyOf ?? [definition])
      .flatMap((form: any) => form.enum ?? Object.keys(form.properties ?? {}))
      .flatMap((field: string) => name.split('-').map((type) => `${type}.${field}`)),
  );
  const open = Object.entries(OPEN_FIELDS).flatMap(
    ([type, all]) => all!.match(/\S+/g)?.map((key) => `${type}.${key}`) ?? [],
  );
  expect([...open, ...Object.keys(OPEN_VALUES)].filter((field) => !fields.includes(field))).toEqual([]);
});

test('props and registries can be limited', () => {
  expect(errorsOf({ ...WEB, replicas: 3 }, { props: ['hosts'] })).toEqual([expect.stringContaining(':5: replicas:')]);
  const registries = ['registry.example.com', 'docker.io/library'];
  const images = (image: string) => ({
    ...{ ...WEB, image, canary: { image, weight: 1 }, drain: { proxy: { proxyImage: image } } },
    ...{ sidecars: helper({ image }), initContainers: helper({ name: 'first', image }) },
  });
  for (const image of [WEB.image, 'haproxy:3']) expect(errorsOf(images(image), { registries })).toEqual([]);
  for (const image of [
    'registry.example.com.example.org/a',
    'registry.example.com:1',
    'acme/a',
    'docker.io/library/../a',
  ]) {
    if (image.endsWith(':1')) expect(errorsOf(images(image), { registries: [registries[0]] })).toHaveLength(5);
    else expect(errorsOf(images(image), { registries })).toHaveLength(5);
  }
});

test('a misspelled limit is refused', () => {
  expect(() => programOver({}, { allow: ['volumes.hostpath'] })).toThrow('allow[0]: "volumes.hostpath" is not a field');
});

test("the platform's own namespaces are closed until they are named", () => {
  const files = { 'kube-system/chat.yaml': WEB };
  expect(programOver(files).errors()).toEqual([expect.stringContaining("the platform's own")]);
  expect(programOver(files, { namespaces: { 'kube-system': {} } }).errors()).toEqual([]);
});

test('no link is followed', () => {
  const outside = folderWith({ 'a.yaml': 'kept: outside' });
  const folder = folderWith({ 'chat/a.yaml': '' });
  rmSync(join(folder, 'chat/a.yaml'));
  symlinkSync(join(outside, 'a.yaml'), join(folder, 'chat/a.yaml'));
  symlinkSync(outside, join(folder, 'shop'));
  const app = new GitOpsApp();
  new AppFiles(app, 'teams', { folder });
  expect(() => app.check()).toThrow(/2 errors[^]*a.yaml:1: it is a link[^]*shop:1: it is a link/);
});

describe('hosts', () => {
  const shop = { ...WEB, hosts: ['shop.example.com'] };
  const beside = (chat: object, setup = {}) =>
    programOver({ 'shop/shop.yaml': shop, 'chat/chat.yaml': { ...WEB, ...chat } }, setup).errors();
  const owned = { namespaces: { shop: { hosts: shop.hosts } } };

  test.each([
    { hosts: shop.hosts, paths: ['/login'] },
    { hosts: ['*.example.com'] },
    { redirectFrom: shop.hosts },
    { hosts: [] },
  ])("%j takes another namespace's requests", (chat) => {
    expect(beside(chat, owned)).toEqual([expect.stringMatching(/^chat\/chat.yaml:\d+: .*namespace "shop"/)]);
    expect(beside(chat)).toContainEqual(expect.stringMatching(/^chat\/chat.yaml:\d+: .*namespace "shop"/));
  });

  test("a host in DNS is its namespace's too", () => {
    expect(beside({ hosts: shop.hosts }, { platform: { balancer: new ServiceLoadBalancer() } })).toHaveLength(2);
  });

  test('the platform team can share a host, give a narrower one away, and limit all', () => {
    const both = { namespaces: { shop: { hosts: shop.hosts }, chat: { hosts: shop.hosts } } };
    expect(beside({ hosts: shop.hosts, paths: ['/chat'] }, both)).toEqual([]);
    const nested = { namespaces: { ...owned.namespaces, chat: { hosts: ['*.example.com'] } } };
    expect(beside({}, nested)).toEqual([]);
    expect(beside({ hosts: shop.hosts, paths: ['/chat'] }, nested)).toHaveLength(1);
    const wide = { hosts: ['*.example.com'] };
    expect(beside({ hosts: shop.hosts, paths: ['/chat'] }, { namespaces: { shop: wide, chat: wide } })).toHaveLength(2);
    expect(beside({ hosts: ['example.org'] }, { hosts: ['*.example.com'] })).toEqual([
      expect.stringContaining('chat/chat.yaml:4: hosts[0]: example.org is not among'),
    ]);
  });

  test("a file that redirects another's host is named, though the other's app is the one that fails", () => {
    const files = { 'chat/chat.yaml': { ...WEB, redirectFrom: shop.hosts }, 'shop/shop.yaml': shop };
    const { errors } = programOver(files, { platform: { balancer: new EnvoyGateway() }, sharedEntrance: {} });
    expect(errors()).toContainEqual(expect.stringMatching(/^chat\/chat.yaml:\d+: redirectFrom\[0\]: .*"shop" has/));
  });

  test("the program's hosts count, made before or after, by a construct or by hand", () => {
    const later = programOver({ 'chat/chat.yaml': WEB });
    new WebApp(new Chart(later.cluster, 'shop', { namespace: 'shop' }), 'shop', { ...WEB, paths: ['/a'] });
    expect(later.errors()).toEqual([expect.stringContaining('"shop" has chat.example.com')]);

    const raw = programOver({ 'chat/chat.yaml': WEB });
    const paths = [{ path: '/a', pathType: 'Prefix', backend: { service: { name: 'a', port: { number: 80 } } } }];
    const spec = { ingressClassName: 'traefik', rules: [{ host: WEB.hosts[0], http: { paths } }] };
    const chart = new Chart(raw.cluster, 'shop', { namespace: 'shop' });
    new ApiObject(chart, 'a', { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', spec });
    expect(raw.errors()).toContainEqual(expect.stringContaining('"shop" has chat.example.com'));
  });

  test("an app with no hosts has its Entrance's, and an Entrance must admit the namespace", () => {
    const edge = (namespaces: string[]) => (platform: any) => {
      const props = { balancer: new EnvoyGateway(), hosts: shop.hosts, namespaces };
      const chart = new Chart(platform, 'shop', { namespace: 'shop' });
      new WebApp(chart, 'shop', { ...shop, entrance: new Entrance(chart, 'edge', props) });
    };
    const file = 'image: a:1\nport: 80\nentrance: edge\npaths: [/login]';
    expect(errorsOf(file, { before: edge(['chat']) })).toEqual([expect.stringMatching(/:3: entrance: .*"shop" has/)]);
    expect(errorsOf(file, { before: edge([]) })).toEqual([expect.stringMatching(/:3: entrance: .*does not admit/)]);
  });
});

test("createNamespaces makes none of Kubernetes' own", () => {
  const files = { 'chat/chat.yaml': WEB, 'default/shop.yaml': { ...WEB, hosts: ['shop.example.com'] } };
  const objects = programOver(files, { createNamespaces: true }).app.node.findAll().filter(ApiObject.isApiObject);
  expect(objects.filter(({ kind }) => kind === 'Namespace').map(({ name }) => name)).toEqual(['chat']);
});
