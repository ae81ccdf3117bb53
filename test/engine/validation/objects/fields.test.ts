import { Manifest } from '../../../../engine/model/manifest';
import { REGISTRY } from '../../../../engine/registry';
import { hasSchema } from '../../../../engine/validation/schemas';
import { deployment, gateway, httpRoute, ingress, service } from '../../../support/objects';
import { check, edit, fires, inFile, object, quiet, withContainer, withPod, withSpec } from './cases';

const strict = { strict: true };
const backendConfig = (spec: object) => object('cloud.google.com/v1', 'BackendConfig', spec);
const secret = (data: object) => ({ ...object('v1', 'Secret'), data });
const { containers } = deployment().spec.template.spec;
const probe = { httpGet: { path: '/', port: 'http' } };

describe('unknown-field', () => {
  const error = 'error unknown-field';
  fires([
    ['a typo', [withContainer({ livenesProbe: probe })], error, 'Rename it to livenessProbe'],
    ['snake case', [withContainer({ image_pull_policy: 'Always' })], error, 'imagePullPolicy'],
    ['a misspelled required field once', [withContainer({ image: undefined, imgae: 'a' })], error, 'to image'],
    ['a misspelled handler once', [withContainer({ readinessProbe: { httpget: probe.httpGet } })], error, 'httpGet'],
    [
      'containers straight under spec',
      [withSpec({ template: undefined, containers })],
      error,
      'spec.template.spec.containers',
    ],
    [
      'a hook outside lifecycle',
      [withContainer({ lifecycle: undefined, preStop: { sleep: { seconds: 5 } } })],
      error,
      'containers[0].lifecycle.preStop',
    ],
    [
      'a pod field in a container',
      [withContainer({ terminationGracePeriodSeconds: 60 })],
      error,
      'Move it to spec.template.spec.terminationGracePeriodSeconds',
    ],
    ['a container field in the pod', [withPod({ livenessProbe: probe })], error, 'containers[0].livenessProbe'],
    ['annotations beside metadata', [{ ...service(), annotations: { a: 'b' } }], error, 'metadata.annotations'],
    ['a typo in a custom resource', [backendConfig({ timeoutSecs: 60 })], error, 'timeoutSec'],
    ['a name with a longer ending', [backendConfig({ timeoutSeconds: 60 })], error, 'timeoutSec'],
    ['a field that may be new as info', [withPod({ workloadRef: { name: 'a' } })], 'info unknown-field', 'newer'],
    ['a new relative of a field that is set as info', [service({}, { selectors: [] })], 'info unknown-field', 'newer'],
    ['any unknown field when strict', [withPod({ gracePeriod: 5 })], error, 'terminationGracePeriodSeconds', strict],
    ['a key that objects inherit', [withPod({ constructor: 1 })], 'info unknown-field', 'constructor'],
  ]);
  quiet([
    ['a sound app', [deployment(), service(), ingress(), gateway('any'), httpRoute()], strict],
    [
      'anything in status and in kinds with no schema',
      [{ ...service(), status: { novel: {} } }, object('a.io/v1', 'Thing', { x: 1 })],
    ],
    [
      "session persistence in each release's shape",
      [
        httpRoute({
          sessionPersistence: { sessionName: 's', idleTimeout: '1h', cookieConfig: { lifetimeType: 'Session' } },
        }),
        httpRoute({ sessionPersistence: { cookie: { name: 's', path: '/' } } }, {}, 'other'),
      ],
      strict,
    ],
  ]);

  test('calls none of the fields that later releases added a typo', () => {
    const volumes = [
      { name: 'a', emptyDir: { mode: 448 } },
      { name: 'b', secret: { secretName: 'b', defaultUser: 1, items: [{ key: 'k', path: 'k', user: 1 }] } },
    ];
    const newer = withPod({
      volumes,
      schedulingGroup: { podGroupName: 'a' },
      'containers.0.volumeMounts': [{ name: 'a', mountPath: '/a', bindMountOptions: ['noexec'] }],
      'containers.0.readinessProbe.httpGet.protocol': 'HTTP2',
      'containers.0.livenessProbe': { grpc: { port: 9000, mode: 'TLS' } },
    });
    expect(check([newer]).map(({ severity }) => severity)).toEqual(Array(7).fill('info'));
  });
});

describe('invalid-value', () => {
  const error = 'error invalid-value';
  fires([
    ['an unquoted annotation', [service({ 'example.com/scrape': true })], error, 'Put it in quotes: "true"'],
    ['an unquoted env value', [withContainer({ env: [{ name: 'PORT', value: 8080 }] })], error, '"8080"'],
    ['a quoted number', [withSpec({ replicas: '2' })], error, 'Remove the quotes'],
    ['a quoted target port', [service({}, { ports: [{ port: 80, targetPort: '8080' }] })], error, 'Remove the quotes'],
    ['a bad quantity', [withContainer({ 'resources.requests.memory': '128MB' })], error, '512Mi'],
    ['a port out of range', [service({}, { ports: [{ port: 80800 }] })], error, '1 to 65535'],
    ['an enum in the wrong case', [service({}, { sessionAffinity: 'clientIP' })], error, 'Write ClientIP'],
    ['a map for a list, once', [service({}, { ports: { port: 80 } })], error, 'a list'],
    ['a missing selector', [withSpec({ selector: undefined })], error, 'spec.selector is required'],
    ['null for a required field', [withContainer({ image: null })], error, 'image is required'],
    ["a BackendConfig's limit", [backendConfig({ sessionAffinity: { affinityCookieTtlSec: 90000 } })], error, '86400'],
    ['a duration with no unit', [httpRoute({ timeouts: { request: '30' } })], error, '30s'],
    ['too many items', [httpRoute({}, { hostnames: Array(17).fill('a.example.com') })], error, 'at most 16'],
    ['a placeholder as a warning', [withSpec({ replicas: '${REPLICAS}' })], 'warning invalid-value', 'placeholder'],
    ['a placeholder as an error when strict', [withSpec({ replicas: '${REPLICAS}' })], error, 'whole number', strict],
    [
      'a value that may be new as info',
      [service({}, { trafficDistribution: 'PreferSameRack' })],
      'info invalid-value',
      'newer',
    ],
  ]);
  quiet([
    [
      'null and empty values',
      [withContainer({ env: null, imagePullPolicy: '' }), edit(service(), { 'metadata.annotations': null })],
    ],
    ['base64 over several lines', [secret({ a: 'aGVs\nbG8=\n', b: '' })]],
  ]);

  test("never prints a Secret's value", () => {
    const findings = check([secret({ a: 'hunter2!', b: 20240229 })]);
    expect(findings).toHaveLength(2);
    expect(JSON.stringify(findings)).not.toMatch(/hunter2|20240229/);
  });

  test('gives no error for what a Kustomize patch leaves out', () => {
    const patch = object('apps/v1', 'Deployment', {
      template: { spec: { containers: [{ name: 'web', volumeMounts: [{ name: 'a', mountPath: '/a' }] }] } },
    });
    const errors = (objects: object[]) => check(objects).filter(({ severity }) => severity === 'error');
    expect(errors([inFile('base.yaml', deployment()), inFile('patch.yaml', patch)])).toEqual([]);
    expect(errors([patch])).not.toEqual([]);
  });
});

describe('the schemas that are generated from CRDs', () => {
  const api = 'gateway.networking.k8s.io/v1';
  const envoy = (kind: string, spec: object) => object('gateway.envoyproxy.io/v1alpha1', kind, spec);
  const binding = (spec: object) => object('elbv2.k8s.aws/v1beta1', 'TargetGroupBinding', spec);
  const redirect = (statusCode: unknown) => ({ type: 'RequestRedirect', requestRedirect: { statusCode } });
  const [field, value] = ['error unknown-field', 'error invalid-value'];
  fires([
    ['a typo in a GRPCRoute', [object(api, 'GRPCRoute', { hostname: ['a.example.com'] })], field, 'to hostnames'],
    [
      'a ListenerSet with no listeners',
      [object(api, 'ListenerSet', { parentRef: { group: 'gateway.networking.k8s.io', kind: 'Gateway', name: 'a' } })],
      value,
      'listeners',
    ],
    ['a typo in a SecurityPolicy', [envoy('SecurityPolicy', { basicauth: {} })], field, 'to basicAuth'],
    ['a duration in days', [envoy('ClientTrafficPolicy', { timeout: { http: { idleTimeout: '1d' } } })], value, '30s'],
    ['a binding with no Service', [binding({ targetGroupARN: 'arn' })], value, 'serviceRef is required'],
    ['a typo in a TLSOption', [object('traefik.io/v1alpha1', 'TLSOption', { minVerson: 'a' })], field, 'minVersion'],
    ['a number outside an enumeration', [httpRoute({ filters: [redirect(304)] })], value, '307 or 308'],
    ['such a number in quotes', [httpRoute({ filters: [redirect('301')] })], value, 'Remove the quotes'],
  ]);
  quiet([
    [
      'a required field that has a default',
      [
        envoy('BackendTrafficPolicy', {
          targetSelectors: [{ kind: 'Gateway', matchLabels: {} }],
          responseOverride: [{ match: { statusCodes: [{ value: 404 }] }, response: {} }],
        }),
      ],
    ],
    ['no spec where the CRD needs none', [{ ...backendConfig({}), spec: undefined }]],
  ]);
});

describe('kinds and API versions', () => {
  const flowSchema = object('flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema');
  const oldIngress = object('extensions/v1beta1', 'Ingress', { backend: { serviceName: 'web', servicePort: 80 } });
  const error = 'error unknown-kind';
  fires([
    ['an old Ingress, with no schema noise', [oldIngress], 'error removed-api-version', 'pathType', strict],
    [
      'an old autoscaler',
      [object('autoscaling/v2beta2', 'HorizontalPodAutoscaler')],
      'error removed-api-version',
      'autoscaling/v2,',
    ],
    ['a removal in the assumed release', [flowSchema], 'error removed-api-version', '1.32'],
    ['a misspelled kind', [object('apps/v1', 'Deploymnet')], error, 'Write kind: Deployment'],
    ['a kind in the wrong group', [object('v1', 'Deployment')], error, 'Write apiVersion: apps/v1'],
    ['a misspelled group', [object('networking.k8.io/v1', 'Ingress')], error, 'networking.k8s.io/v1'],
    [
      "a vendor's kind in its other group",
      [object('cloud.google.com/v1', 'FrontendConfig')],
      'warning unknown-kind',
      'networking.gke.io/v1beta1',
    ],
  ]);
  quiet([
    ['a version that the stated release still serves', [flowSchema], { kubernetes: 31 }],
    [
      "another project's kind of the same name",
      [
        object('serving.knative.dev/v1', 'Service'),
        object('apps.kruise.io/v1beta1', 'StatefulSet'),
        object('networking.istio.io/v1', 'Gateway'),
      ],
    ],
    [
      'newer and optional kinds',
      [
        object('admissionregistration.k8s.io/v1', 'MutatingAdmissionPolicy'),
        object('resource.k8s.io/v1beta2', 'DeviceClass'),
        object('gateway.networking.k8s.io/v1', 'TCPRoute'),
      ],
    ],
  ]);

  test('says which manifests have a schema', () => {
    const objects = [deployment(), backendConfig({}), oldIngress, object('serving.knative.dev/v1', 'Service')];
    expect(objects.map((json) => hasSchema(REGISTRY, new Manifest(json)))).toEqual([true, true, false, false]);
  });
});
