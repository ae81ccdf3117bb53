import { Duration } from 'cdk8s';
import { Entrance, NginxIngress, PlainHttp, Stickiness, WebApp } from 'evenkeel';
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

const PREFIX = 'nginx.ingress.kubernetes.io/';
const keys = (annotations: Record<string, unknown>) => under(PREFIX, annotations);
const balancer = new NginxIngress();
const configMap = (data: object) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'controller' }, data });

function site(annotations: Record<string, unknown>, path: object = {}) {
  const routed = ingress(keys(annotations), { ingressClassName: 'nginx' });
  Object.assign(routed.spec.rules[0].http.paths[0], path);
  return [deployment(), service(), routed];
}

describe('writing', () => {
  test('a sticky WebSocket app gets a persistent cookie and an hour of silence', () => {
    const { get, paths, faults } = synthChat({
      balancer,
      certificate,
      stickiness: Stickiness.cookie(),
      webSockets: true,
    });
    expect(get('Ingress').metadata.annotations).toEqual(
      keys({
        affinity: 'cookie',
        'affinity-mode': 'persistent',
        'session-cookie-name': 'chat-affinity',
        'session-cookie-path': '/',
        'session-cookie-secure': 'true',
        'proxy-read-timeout': '3600',
        'proxy-send-timeout': '3600',
        'ssl-redirect': 'true',
      }),
    );
    expect(paths.map(schemesOf)).toEqual([['HTTP>', 'HTTPS']]);
    expect(faults).toEqual([]);
  });

  test('plain HTTP, a long request and a TLS port read back', () => {
    const props = { certificate, plainHttp: PlainHttp.SERVE, tlsPort: 8443, longestRequest: Duration.minutes(3) };
    const { paths, faults } = synthChat({ balancer, ...props });
    expect(paths.map(schemesOf)).toEqual([['HTTP', 'HTTPS']]);
    expect([paths[0].backendProtocol.value, paths[0].timeout.value?.seconds]).toEqual(['tls', 180]);
    expect(faults).toEqual([]);
  });

  test.each([
    [false, 1],
    [true, 2],
    [undefined, 2],
  ])('with servedByTraefik %s, a sticky pod has %i containers', (servedByTraefik, containers) => {
    const { get, paths, faults } = synthChat({
      balancer: new NginxIngress({ servedByTraefik }),
      stickiness: Stickiness.cookie(),
    });
    expect(get('Deployment').spec.template.spec.containers).toHaveLength(containers);
    expect(paths[0].release.holdsUntilUnready ?? false).toBe(servedByTraefik === true);
    expect(faults).toEqual([]);
  });

  test('on a shared entrance, each app has its own Ingress and settings', () => {
    const chart = newChart();
    const entrance = new Entrance(chart, 'site', { balancer, certificate, hosts: APP.hosts });
    new WebApp(chart, 'home', { image: APP.image, port: 3000, entrance });
    new WebApp(chart, 'chat', {
      image: APP.image,
      port: 3000,
      entrance,
      paths: ['/socket.io'],
      stickiness: Stickiness.cookie(),
    });
    const { namesOf, paths, faults } = outputOf(chart);
    expect(namesOf('Ingress')).toEqual(['home', 'chat']);
    expect(paths.map(({ affinity }) => affinity.value?.kind)).toEqual(['none', 'cookie']);
    expect(faults).toEqual([]);
  });

  test.each([
    [{ certificate, plainHttp: PlainHttp.OFF }, /plainHttp: .*PlainHttp\.REDIRECT/],
    [{ certificate, hosts: [] }, /hosts: .*Set hosts/],
    [{ stickiness: Stickiness.clientIp() }, /stickiness: .*Stickiness\.cookie\(\)/],
    [{ paths: ['/~user'] }, /paths: .*TraefikIngress/],
  ])('refuses what it cannot do (%#)', (props, message) => {
    expect(() => synthChat({ balancer, ...props })).toThrow(message);
  });
});

describe('reading', () => {
  test("the default mode moves clients, and the cookie takes the rule's path", () => {
    expect(pathOf(site({ affinity: 'cookie' }, { path: '/app' })).affinity.value).toEqual({
      kind: 'cookie',
      cookie: { name: 'INGRESSCOOKIE', path: '/app' },
      movesWhen: 'whenever a pod is added',
      steadierIsFree: true,
      steadier: expect.stringContaining('affinity-mode: persistent'),
    });
  });

  test('a timeout with a unit is the default', () => {
    expect(pathOf(site({ 'proxy-read-timeout': '3600s' })).timeout.value?.seconds).toBe(60);
  });

  test('service-upstream leaves the pod to kube-proxy, and HTTP/1.0 cannot upgrade', () => {
    expect(pathOf(site({ 'service-upstream': 'true' })).target.value).toBe('service');
    expect(pathOf(site({ 'proxy-http-version': '1.0' })).upgrades.value).toBe(false);
  });

  test('clients are held only if a Traefik in the input serves the class', () => {
    const holds = (flag: string) =>
      pathOf([...site({ affinity: 'cookie' }), traefikWith(flag)]).release.holdsUntilUnready;
    expect(holds('--providers.kubernetesIngressNGINX')).toBe(true);
    expect(holds('--providers.kubernetesingressnginx=false')).toBeUndefined();
    expect(holds('--providers.kubernetesingress')).toBeUndefined();
  });

  test("F5's controller is told apart by its annotations or its IngressClass", () => {
    const f5 = ingress({ 'nginx.org/websocket-services': 'web' }, { ingressClassName: 'nginx' });
    const classOf = (controller: string) => resource('networking.k8s.io/v1', 'IngressClass', 'nginx', { controller });
    expect(pathOf([f5]).balancer).toBe('F5NginxIngress');
    expect(pathOf([f5, classOf('k8s.io/ingress-nginx')]).balancer).toBe('NginxIngress');
    expect(pathOf([...site({}), classOf('nginx.org/ingress-controller')]).balancer).toBe('F5NginxIngress');
  });
});

describe('rules', () => {
  const pattern = { path: '/app(/|$)(.*)', pathType: 'ImplementationSpecific' };

  test('a cookie on a regular expression needs a path', () => {
    const id = 'nginx-cookie-path-pattern';
    expect(reported(id, site({ affinity: 'cookie' }, pattern))).toHaveLength(1);
    expect(reported(id, site({ affinity: 'cookie', 'session-cookie-path': '/' }, pattern))).toEqual([]);
    expect(reported(id, site({ affinity: 'cookie', 'use-regex': 'true' }))).toEqual([]);
  });

  test('a cookie that is described must be turned on', () => {
    const found = (more: object) => reported('nginx-affinity-missing', site({ 'session-cookie-name': 'pod', ...more }));
    expect(found({})).toHaveLength(1);
    expect([...found({ affinity: 'cookie' }), ...found({ afinity: 'cookie' })]).toEqual([]);
  });

  test('a snippet must be allowed', () => {
    const objects = site({ 'configuration-snippet': 'set $a 1;' });
    expect(reported('nginx-snippet-disabled', objects)).toHaveLength(1);
    expect(
      reported('nginx-snippet-disabled', [
        ...objects,
        configMap({ 'allow-snippet-annotations': 'true', 'annotations-risk-level': 'Critical' }),
      ]),
    ).toEqual([]);
  });

  test('a regular expression is no Prefix', () => {
    const id = 'nginx-path-rejected';
    const asPrefix = site({}, { path: pattern.path });
    expect(reported(id, asPrefix)).toHaveLength(1);
    expect(reported(id, [...asPrefix, configMap({ 'strict-validate-path-type': 'false' })])).toEqual([]);
    expect([...reported(id, site({}, pattern)), ...reported(id, site({}, { path: '/socket.io' }))]).toEqual([]);
  });
});
