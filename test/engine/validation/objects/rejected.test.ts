import { Manifest } from '../../../../engine/model/manifest';
import { deployment, gateway, httpRoute, ingress, service } from '../../../support/objects';
import { annotated, edit, fires, inFile, live, object, quiet, withContainer, withPod, withSpec } from './cases';

const spec = (fields: object) => service({}, fields);
const nodePort = (port: number, name = 'web') =>
  service({}, { type: 'NodePort', ports: [{ port: 80, nodePort: port }] }, name);

describe('invalid-name', () => {
  const error = 'error invalid-name';
  const host = (name: string) => edit(ingress(), { 'spec.rules.0.host': name });
  fires([
    ['a bad name once, wherever it recurs', [deployment('My App')], error, '"My App" is not a valid name'],
    ['a Service that starts with a digit', [service({}, {}, '2048')], error, 'starting with a letter'],
    ['a long port name', [withContainer({ 'ports.0.name': 'http-application' })], error, 'at most 15'],
    ['a bad label value', [edit(service(), { 'metadata.labels': { chart: 'web-1.0+build' } })], error, 'label value'],
    ['a bad annotation key', [service({ 'a/b/c': 'x' })], error, 'annotation key'],
    ['a URL as a host', [host('https://example.com')], error, 'no scheme'],
    ['an address as a host', [host('10.0.0.1')], error, 'leave the host out'],
    ['a route host in capitals', [httpRoute({}, { hostnames: ['App.example.com'] })], error, 'lower-case'],
    ['no name', [edit(service(), { 'metadata.name': undefined })], error, 'metadata.name'],
    ['a placeholder as a warning', [host('app.$DOMAIN')], 'warning invalid-name', 'placeholder'],
    ['a bare placeholder as a warning', [host('app.YOUR_DOMAIN')], 'warning invalid-name', 'placeholder'],
    [
      'a name that Kustomize replaces',
      [object('v1', 'Namespace', undefined, '_')],
      'warning invalid-name',
      'placeholder',
    ],
    ['a port name in capitals', [withContainer({ 'ports.0.name': 'HTTP_PORT' })], error, 'port name'],
    ['a placeholder as an error when strict', [host('app.${DOMAIN}')], error, 'host', { strict: true }],
  ]);
  quiet([
    [
      'a wildcard host, and a role with colons',
      [host('*.example.com'), object('rbac.authorization.k8s.io/v1', 'ClusterRole', undefined, 'system:web')],
    ],
    ['a wildcard and an address on a route', [httpRoute({}, { hostnames: ['*.example.com', '10.0.0.1'] })]],
    ['a Service that starts with a digit on 1.36', [service({}, {}, '2048')], { kubernetes: 36 }],
  ]);
});

describe('duplicate-object', () => {
  const from = (construct: string) => new Manifest(service(), { construct });
  fires([
    ['twins in one file', [inFile('a', service()), inFile('a', service())], 'error duplicate-object', 'overwrites'],
    [
      'twins in two files',
      [inFile('a', service()), inFile('b', service())],
      'warning duplicate-object',
      'here and in a',
    ],
    [
      'both constructs',
      [from('one/web'), from('two/web')],
      'error duplicate-object',
      'two/web and one/web',
      { strict: true },
    ],
  ]);
  quiet([['one name in two namespaces', ['a', 'b'].map((ns) => edit(service(), { 'metadata.namespace': ns }))]]);
});

describe('Services', () => {
  const error = 'error invalid-service';
  const timeout = (timeoutSeconds: number) => ({ sessionAffinityConfig: { clientIP: { timeoutSeconds } } });
  const quic = [
    { name: 'https', port: 443 },
    { name: 'quic', port: 443, protocol: 'UDP' },
  ];
  const twoProtocols = spec({ type: 'LoadBalancer', ports: quic });
  fires([
    ['unnamed ports', [spec({ ports: [{ port: 80 }, { port: 443 }] })], error, 'Give each port a name'],
    [
      'a repeated port',
      [
        spec({
          ports: [
            { name: 'a', port: 80 },
            { name: 'b', port: 80, protocol: 'TCP' },
          ],
        }),
      ],
      error,
      '80/TCP',
    ],
    [
      'a repeated port name',
      [
        spec({
          ports: [
            { name: 'a', port: 80 },
            { name: 'a', port: 81 },
          ],
        }),
      ],
      error,
      'named "a"',
    ],
    ['no ports', [spec({ ports: [] })], error, 'no ports'],
    ['a node port on a ClusterIP', [spec({ ports: [{ port: 80, nodePort: 30080 }] })], error, 'NodePort'],
    ['a traffic policy on a ClusterIP', [spec({ externalTrafficPolicy: 'Local' })], error, 'externalTrafficPolicy'],
    [
      'source ranges on a NodePort',
      [spec({ type: 'NodePort', loadBalancerSourceRanges: ['10.0.0.0/8'] })],
      error,
      'type: LoadBalancer',
    ],
    [
      'a source range with no length',
      [spec({ type: 'LoadBalancer', loadBalancerSourceRanges: ['10.0.0.1'] })],
      error,
      'CIDR',
    ],
    ['a headless balancer', [spec({ type: 'LoadBalancer', clusterIP: 'None' })], error, 'headless'],
    ['none in lower case', [spec({ clusterIP: 'none' })], error, 'write None'],
    [
      'a health port under the Cluster policy',
      [spec({ type: 'LoadBalancer', healthCheckNodePort: 30999 })],
      error,
      'Local',
    ],
    ['an ExternalName with no name', [spec({ type: 'ExternalName' })], error, 'externalName'],
    ['an affinity of over a day', [spec({ sessionAffinity: 'ClientIP', ...timeout(86401) })], error, '86400'],
    ['affinity settings with no affinity', [spec(timeout(60))], 'warning affinity-config-ignored', 'ClientIP'],
    [
      'a node port pinned twice',
      [nodePort(30080), nodePort(30080, 'other')],
      'error node-port-collision',
      'Service/web',
    ],
    ['a node port out of range', [nodePort(8080)], 'warning node-port-range', '30000'],
    ['one number on two protocols', [twoProtocols], 'warning ambiguous-port', '--server-side'],
    [
      'a container port listed twice',
      [withContainer({ 'ports.1': { containerPort: 8080 } })],
      'warning ambiguous-port',
      '8080/TCP',
    ],
  ]);
  quiet([
    ['a headless Service with no ports', [spec({ clusterIP: 'None', ports: undefined })]],
    ['an ExternalName', [spec({ type: 'ExternalName', externalName: 'db.example.com', ports: undefined })]],
    [
      'a traffic policy with external addresses',
      [spec({ externalTrafficPolicy: 'Local', externalIPs: ['192.0.2.1'] })],
    ],
    ['an affinity of a day', [spec({ sessionAffinity: 'ClientIP', ...timeout(86400) })]],
    ['distinct node ports', [nodePort(30000), nodePort(32767, 'other')]],
    [
      'one port and node port on two protocols under server-side apply',
      [
        service(
          { 'argocd.argoproj.io/sync-options': 'ServerSideApply=true' },
          { type: 'NodePort', ports: quic.map((port) => ({ ...port, nodePort: 30443 })) },
        ),
      ],
    ],
  ]);
});

describe('invalid-workload', () => {
  const error = 'error invalid-workload';
  const mounts = [{ name: 'data', mountPath: '/data' }];
  const { template } = deployment().spec;
  const job = (restartPolicy?: string) =>
    object('batch/v1', 'Job', { template: edit(template, { 'spec.restartPolicy': restartPolicy }) });
  const claim = {
    metadata: { name: 'data' },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  };
  const statefulSet = edit(withContainer({ volumeMounts: mounts }), {
    kind: 'StatefulSet',
    'spec.strategy': undefined,
    'spec.volumeClaimTemplates': [claim],
  });
  fires([
    ['a selector that misses its pods', [withSpec({ 'selector.matchLabels.tier': 'front' })], error, 'tier: front'],
    ['an empty selector', [withSpec({ selector: {} })], error, 'matchLabels'],
    ['both knobs at 0', [withSpec({ 'strategy.rollingUpdate.maxSurge': '0%' })], error, 'maxSurge: 1'],
    ['Recreate with knobs', [withSpec({ 'strategy.type': 'Recreate' })], error, 'Recreate'],
    ['a wait as long as the deadline', [withSpec({ minReadySeconds: 600 })], error, 'progressDeadlineSeconds'],
    [
      'two containers of one name',
      [withPod({ initContainers: [{ name: 'web', image: 'a' }] })],
      error,
      'two containers',
    ],
    [
      'two ports of one name',
      [withContainer({ 'ports.1': { name: 'http', containerPort: 9090 } })],
      error,
      'two ports',
    ],
    ['two volumes of one name', [withPod({ volumes: [{ name: 'a' }, { name: 'a' }] })], error, 'two volumes'],
    [
      'a mount with no volume',
      [withPod({ volumes: [{ name: 'date' }], 'containers.0.volumeMounts': mounts })],
      error,
      'Write date',
    ],
    [
      'a request above its limit',
      [withContainer({ 'resources.limits': { memory: '128M' } })],
      error,
      'above its limit',
    ],
    ['a probe with no handler', [withContainer({ readinessProbe: { periodSeconds: 5 } })], error, 'httpGet'],
    ['a probe with two', [withContainer({ 'readinessProbe.tcpSocket': { port: 8080 } })], error, 'Keep one'],
    [
      'a liveness threshold',
      [withContainer({ livenessProbe: { tcpSocket: { port: 1 }, successThreshold: 2 } })],
      error,
      'must be 1',
    ],
    ['a Deployment that never restarts', [withPod({ restartPolicy: 'Never' })], error, 'restartPolicy'],
    ['a Job that always does', [job()], error, 'OnFailure'],
  ]);
  quiet([
    ['a Job', [job('Never')]],
    ['a mount of a claim template', [statefulSet]],
    ['a request equal to its limit', [withContainer({ 'resources.limits': { memory: '128Mi', cpu: '1' } })]],
    ['a selector by expression', [withSpec({ selector: { matchExpressions: [{ key: 'app', operator: 'Exists' }] } })]],
    ['a ReplicationController', [object('v1', 'ReplicationController', { selector: { app: 'web' }, template })]],
  ]);
});

describe('invalid-ingress', () => {
  const error = 'error invalid-ingress';
  const path = (key: string, value: unknown) => edit(ingress(), { [`spec.rules.0.http.paths.0.${key}`]: value });
  const classes = (name: string) =>
    annotated(ingress({}, { ingressClassName: 'nginx' }), { 'kubernetes.io/ingress.class': name });
  fires([
    ['no pathType', [path('pathType', undefined)], error, 'pathType: Prefix'],
    ['a relative path', [path('path', 'api')], error, '"/api"'],
    ['a doubled slash', [path('path', '//api')], error, '//'],
    ['a backend with no port', [path('backend.service.port', undefined)], error, 'service.port.number'],
    [
      'a backend in the old form, once',
      [path('backend', { serviceName: 'web', servicePort: 80 })],
      'error unknown-field',
      'service.name',
    ],
    ['two classes', [classes('traefik')], error, '"traefik"'],
    ['no route at all', [ingress({}, { rules: [] })], error, 'defaultBackend'],
  ]);
  quiet([
    ['one class given twice', [classes('nginx')]],
    ['two classes on a live Ingress', [live(classes('traefik'))]],
    ['a resource backend', [path('backend', { resource: { apiGroup: 'a.io', kind: 'Bucket', name: 'b' } })]],
  ]);
});

describe('Gateways and routes', () => {
  const error = 'error invalid-route';
  const [listener] = gateway('any').spec.listeners;
  const second = (fields: object) => gateway('any', { listeners: [listener, { ...listener, ...fields }] });
  const path = (type: string, value: string) => httpRoute({ matches: [{ path: { type, value } }] });
  fires([
    ['two listeners of one name', [second({ port: 8080 })], 'error invalid-gateway', 'named "http"'],
    ['two listeners at one address', [second({ name: 'other' })], 'error invalid-gateway', 'own hostname'],
    [
      'a Service backend with no port',
      [edit(httpRoute(), { 'spec.rules.0.backendRefs.0.port': undefined })],
      error,
      'Add port',
    ],
    ['a relative route path', [path('PathPrefix', 'api')], error, '"/api"'],
    ['a filter without its block', [httpRoute({ filters: [{ type: 'URLRewrite' }] })], error, 'urlRewrite'],
    [
      'an attempt longer than its request',
      [httpRoute({ timeouts: { request: '30s', backendRequest: '1m' } })],
      error,
      'Raise request',
    ],
  ]);
  quiet([
    ['listeners that differ by hostname', [second({ name: 'other', hostname: 'a.example.com' })]],
    [
      'a backend of another kind with no port',
      [httpRoute({ backendRefs: [{ group: 'traefik.io', kind: 'TraefikService', name: 'web', weight: 1 }] })],
    ],
    ['a pattern as a path', [path('RegularExpression', '^/api')]],
    ['any attempt when the request has no limit', [httpRoute({ timeouts: { request: '0s', backendRequest: '1m' } })]],
  ]);
});
