import { Duration } from 'cdk8s';
import { Certificate, Entrance, PlainHttp, Stickiness, TraefikIngress, WebApp } from 'evenkeel';
import { changeFindings } from '../../support/changes';
import { clusterOf } from '../../support/manifests';
import { deployment, ingress, service } from '../../support/objects';
import {
  APP,
  certificate,
  newChart,
  outputOf,
  pathOf,
  reported,
  resource,
  schemesOf,
  synthChat,
  traefikWith,
  under,
} from './proxies';

const PREFIX = 'traefik.ingress.kubernetes.io/';
const keys = (annotations: Record<string, unknown>) => under(PREFIX, annotations);
const balancer = new TraefikIngress();
const tls = [{ hosts: ['web.example.com'], secretName: 'web-tls' }];
const routed = (annotations = {}, spec = {}) => ingress(keys(annotations), { ingressClassName: 'traefik', ...spec });
const twin = (annotations: Record<string, unknown>) => ({
  ...routed(),
  metadata: { name: 'twin', annotations: keys(annotations) },
});
const inShop = (object: any) => ({ ...object, metadata: { ...object.metadata, namespace: 'shop' } });
const middleware = (name: string, namespace?: string) =>
  resource('traefik.io/v1alpha1', 'Middleware', name, { redirectScheme: { scheme: 'https' } }, namespace);

describe('writing', () => {
  test("a page's scripts cannot read the sticky cookie", () => {
    const { annotations } = synthChat({ balancer, stickiness: Stickiness.cookie() }).get('Service').metadata;
    expect(annotations).toMatchObject(keys({ 'service.sticky.cookie.httponly': 'true' }));
  });

  test('HTTPS and its redirect are two Ingresses, and the Middleware is named in full', () => {
    const { get, paths, faults } = synthChat({ balancer, certificate });
    expect(get('Ingress').metadata.annotations).toEqual(
      keys({ 'router.entrypoints': 'websecure', 'router.tls': 'true' }),
    );
    expect(get('Ingress').spec.tls).toEqual([{ hosts: APP.hosts, secretName: 'chat-tls' }]);
    expect(get('Ingress', 'chat-redirect').metadata.annotations).toEqual(
      keys({ 'router.entrypoints': 'web', 'router.middlewares': 'talk-chat-redirect@kubernetescrd' }),
    );
    expect(get('Middleware', 'chat-redirect').spec).toEqual({ redirectScheme: { scheme: 'https', permanent: true } });
    expect(paths.map(schemesOf)).toEqual([['HTTP>', 'HTTPS']]);
    expect(faults).toEqual([]);
  });

  test('with no namespace, the redirect names its Middleware locally', () => {
    const { get, objects, paths, faults } = synthChat({ balancer, certificate }, newChart({}));
    expect(get('IngressRoute', 'chat-redirect').spec).toMatchObject({
      entryPoints: ['web'],
      routes: [{ match: 'Host("chat.example.com") && PathPrefix("/")', middlewares: [{ name: 'chat-redirect' }] }],
    });
    expect(JSON.stringify(objects)).not.toContain('@kubernetescrd');
    expect(paths.map(schemesOf)).toEqual([['HTTP>', 'HTTPS']]);
    expect(faults).toEqual([]);
  });

  test.each([
    [{}, ['chat'], ['HTTP']],
    [{ certificate, plainHttp: PlainHttp.SERVE }, ['chat', 'chat-http'], ['HTTP', 'HTTPS']],
    [{ certificate, plainHttp: PlainHttp.OFF }, ['chat'], ['HTTPS']],
  ])('each scheme has one Ingress (%#)', (props, names, schemes) => {
    const { namesOf, paths, faults } = synthChat({ balancer, ...props });
    expect(namesOf('Ingress')).toEqual(names);
    expect(paths.map(schemesOf)).toEqual([schemes]);
    expect(faults).toEqual([]);
  });

  test('the cookie is on the Service, and only a sticky app is held until it is unready', () => {
    const { get, paths, faults } = synthChat({
      balancer,
      certificate,
      stickiness: Stickiness.cookie({ ttl: Duration.hours(1) }),
    });
    expect(get('Service').metadata.annotations[`${PREFIX}service.sticky.cookie`]).toBe('true');
    expect(paths[0].affinity.value?.cookie).toEqual({
      name: 'chat-affinity',
      path: '/',
      secure: true,
      ttlSeconds: 3600,
    });
    expect(paths[0].release.holdsUntilUnready).toBe(true);
    expect(faults).toEqual([]);
    expect(synthChat({ balancer }).paths[0].release.holdsUntilUnready).toBeUndefined();
  });

  test('the cookie is not Secure while plain HTTP is served', () => {
    const { paths } = synthChat({ balancer, certificate, plainHttp: PlainHttp.SERVE, stickiness: Stickiness.cookie() });
    expect(paths[0].affinity.value?.cookie?.secure).toBe(false);
  });

  test('apps on one host share the Ingress and keep their cookies apart', () => {
    const chart = newChart();
    const entrance = new Entrance(chart, 'site', { balancer, certificate, hosts: APP.hosts });
    for (const name of ['api', 'chat']) {
      new WebApp(chart, name, {
        image: APP.image,
        port: 3000,
        entrance,
        paths: [`/${name}`],
        stickiness: Stickiness.cookie(),
      });
    }
    const { namesOf, paths, faults } = outputOf(chart);
    expect(namesOf('Ingress')).toEqual(['site', 'site-redirect']);
    expect(paths.map((path) => path.affinity.value?.cookie?.name).sort()).toEqual(['api-affinity', 'chat-affinity']);
    expect(faults).toEqual([]);
  });

  test('a TLS port is reached through a transport that accepts its certificate', () => {
    const { get, paths, faults } = synthChat({ balancer, certificate, tlsPort: 8443 });
    expect(get('Service').metadata.annotations[`${PREFIX}service.serverstransport`]).toBe('talk-chat@kubernetescrd');
    expect(get('ServersTransport').spec).toEqual({ insecureSkipVerify: true });
    expect(paths[0].backendProtocol.value).toBe('tls');
    expect(faults).toEqual([]);
  });

  test("the installation's names are used", () => {
    const named = {
      ingressClassName: 'edge',
      httpEntryPoint: 'in',
      httpsEntryPoint: 'safe',
      controllerNamespace: 'kube-system',
    };
    const { get, paths, faults } = synthChat({ balancer: new TraefikIngress(named), certificate, networkPolicy: true });
    expect(get('Ingress').spec.ingressClassName).toBe('edge');
    expect(get('Ingress').metadata.annotations[`${PREFIX}router.entrypoints`]).toBe('safe');
    expect(get('Ingress', 'chat-redirect').metadata.annotations[`${PREFIX}router.entrypoints`]).toBe('in');
    expect(JSON.stringify(get('NetworkPolicy').spec.ingress)).toContain('"kubernetes.io/metadata.name":"kube-system"');
    expect(paths.map(schemesOf)).toEqual([['HTTP>', 'HTTPS']]);
    expect(faults).toEqual([]);
  });

  test.each([
    [{ stickiness: Stickiness.clientIp() }, /stickiness: .*Stickiness\.cookie\(\)/],
    [{ stickiness: Stickiness.cookie({ name: '__Host-pod' }) }, /stickiness: .*only over HTTPS/],
    [{ certificate: Certificate.googleManaged() }, /certificate: .*Certificate\.fromSecret\(\)/],
    [{ certificate, tlsPort: 8443 }, /tlsPort: .*Give the Chart a namespace/],
    [
      { certificate, balancer: new TraefikIngress({ ingressClassName: 'edge' }) },
      /plainHttp: .*Give the Chart a namespace/,
    ],
  ])('refuses what it cannot do (%#)', (props, message) => {
    expect(() => synthChat({ balancer, ...props }, newChart({}))).toThrow(message);
  });

  test('bad props are refused', () => {
    expect(() => new TraefikIngress({ httpEntryPoint: 'web,other' })).toThrow(/httpEntryPoint: .*one entry point/);
    expect(() => new TraefikIngress({ httpsEntryPoint: 'web' })).toThrow(/two entry points/);
  });
});

describe('reading', () => {
  const behind = (annotations: Record<string, unknown>, spec = {}, ...more: object[]) =>
    pathOf([deployment(), service(keys(annotations), spec), routed(), ...more]);

  test.each([
    [{}, 'none'],
    [{ 'service.sticky.cookie.name': 'pod' }, 'cookie'],
    [{ 'service.Sticky.Cookie': 'True' }, 'cookie'],
    [{ 'service.sticky.cookie': 'false', 'service.sticky.cookie.name': 'pod' }, 'none'],
  ])('%j gives the affinity %s', (annotations, kind) => {
    expect(behind(annotations).affinity.value?.kind).toBe(kind);
  });

  test('native and node port balancing leave the pod to kube-proxy', () => {
    const native = behind({ 'service.nativeLB': 'true', 'service.sticky.cookie': 'true' });
    expect([native.target.value, native.release.holdsUntilUnready]).toEqual(['service', undefined]);
    expect(behind({ 'service.nodeportlb': 'true' }, { type: 'NodePort' }).target.value).toBe('node');
    expect(behind({ 'service.nodeportlb': 'true' }).target.value).toBe('pod');
  });

  test('a port named https gets TLS unless the scheme says otherwise', () => {
    const ports = [{ name: 'https-web', port: 80, targetPort: 'http' }];
    expect(behind({}, { ports }).backendProtocol.value).toBe('tls');
    expect(behind({ 'service.serversscheme': 'http' }, { ports }).backendProtocol.value).toBe('plain');
  });

  test('only a ServersTransport limits a response', () => {
    const named = { 'service.serverstransport': 'shop-quick@kubernetescrd' };
    const spec = { forwardingTimeouts: { responseHeaderTimeout: '20s' } };
    const transport = resource('traefik.io/v1alpha1', 'ServersTransport', 'quick', spec);
    expect(behind({}).timeout.value?.seconds).toBe(Infinity);
    expect(behind(named, {}, transport).timeout.value?.seconds).toBe(20);
    expect(behind(named).timeout.state).toBe('unknown');
  });

  test('a redirect on every entry point still leads to the pods', () => {
    const redirecting = routed({ 'router.middlewares': 'shop-redirect@kubernetescrd' });
    expect(schemesOf(pathOf([redirecting, middleware('redirect')]))).toEqual(['HTTP>', 'HTTPS']);
  });

  test("a stray annotation does not take an Ingress from its class's controller", () => {
    const stray = ingress(keys({ 'router.tls': 'true' }), { ingressClassName: 'nginx-internal' });
    expect(clusterOf([stray]).paths[0].balancer).toBe('NginxIngress');
  });
});

describe('rules', () => {
  test('spec.tls alone does not serve HTTPS', () => {
    const id = 'traefik-no-tls-router';
    const plain = routed({ 'router.entrypoints': 'web' }, { tls });
    expect(reported(id, [routed({}, { tls })])).toMatchObject([{ field: 'spec.tls', severity: 'warning' }]);
    expect(reported('traefik-no-tls-entry-point', [plain])).toHaveLength(1);
    expect(reported('traefik-no-tls-entry-point', [plain, twin({ 'router.tls': 'true' })])).toEqual([]);
    expect(reported(id, [routed({ 'router.tls.certresolver': 'acme' }, { tls })])).toEqual([]);
    expect(reported(id, [routed({}, { tls }), traefikWith('--entryPoints.websecure.http.tls=true')])).toEqual([]);
  });

  test('a TLS router does not serve HTTP', () => {
    const id = 'traefik-no-plain-router';
    const both = routed({ 'router.tls': 'true', 'router.entrypoints': 'web, websecure' });
    expect(reported(id, [both])).toHaveLength(1);
    expect(reported(id, [both, twin({ 'router.entrypoints': 'web' })])).toEqual([]);
    expect(reported(id, [both, traefikWith('--entrypoints.web.http.redirections.entrypoint.to=:443')])).toEqual([]);
    expect(reported(id, [routed({ 'router.tls': 'true', 'router.entrypoints': 'websecure' })])).toEqual([]);
  });

  const referring = (reference: string, defined = middleware('redirect', 'shop')) =>
    reported('traefik-broken-reference', [inShop(routed({ 'router.middlewares': reference })), defined]);

  test.each([
    ['redirect', 'error'],
    ['shop-redirect', 'error'],
    ['redirect@kubernetes-crd', 'error'],
    ['shop-redirect@kubernetesCRD', 'error'],
    ['redirect@kubernetescrd', 'error'],
    ['shop/redirect@kubernetescrd', 'error'],
    ['default-redirect@kubernetescrd', 'warning'],
    ['shop-redirct@kubernetescrd', 'warning'],
  ])('the reference %s is an %s', (reference, severity) => {
    expect(referring(reference)).toMatchObject([{ severity, fix: 'Write shop-redirect@kubernetescrd.' }]);
  });

  test('a reference that resolves, or may do so outside the input, is left alone', () => {
    for (const reference of ['shop-redirect@kubernetescrd', 'auth@file', 'infra-auth@kubernetescrd']) {
      expect(referring(reference)).toEqual([]);
    }
    expect(referring('shop-redirect@kubernetescrd', middleware('redirect'))).toEqual([]);
  });

  test('TLS to a pod needs a transport', () => {
    const pod = deployment();
    pod.spec.template.spec.containers[0].ports[0].containerPort = 8443;
    const found = (annotations: object, ...more: object[]) =>
      reported('traefik-pod-certificate', [
        service(keys({ 'service.serversscheme': 'https', ...annotations })),
        routed(),
        ...more,
      ]);
    expect(found({}, pod)).toMatchObject([{ kind: 'Service', severity: 'warning' }]);
    expect(found({ 'service.serverstransport': 'trust@file' }, pod)).toEqual([]);
    expect(found({}, pod, traefikWith('--serversTransport.insecureSkipVerify=true'))).toEqual([]);
    expect(found({}, deployment())).toEqual([]);
  });

  test('leaving an entry point cuts off its clients; joining one does not', () => {
    const rulesFor = (entryPoints: string) =>
      changeFindings([routed({ 'router.entrypoints': 'web' })], [routed({ 'router.entrypoints': entryPoints })]).map(
        ({ rule }) => rule,
      );
    expect(rulesFor('internal')).toContain('traefik-entry-point-changed');
    expect(rulesFor('web,internal')).not.toContain('traefik-entry-point-changed');
  });
});
