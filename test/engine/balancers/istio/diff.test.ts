import { diff } from '../../../support/engine';
import { type Edit, edited, type Scene, summaries } from './scene';

const last = (s: Scene) => s.objects.at(-1);
const remove: Edit = (s) => s.objects.pop();
const onGateway = (spec: object) => (s: Scene) =>
  s.istio(
    'AuthorizationPolicy',
    'edge',
    { selector: { matchLabels: { istio: 'ingressgateway' } }, ...structuredClone(spec) },
    'istio-system',
  );
const office = onGateway({
  action: 'DENY',
  rules: [{ from: [{ source: { notRemoteIpBlocks: ['203.0.113.0/24'] } }] }],
});
const login = onGateway({ action: 'CUSTOM', provider: { name: 'sso' }, rules: [{}] });
const onPods: Edit = (s) =>
  s.istio('AuthorizationPolicy', 'web', {
    selector: { matchLabels: { app: 'web' } },
    rules: [{ from: [{ source: { namespaces: ['istio-system'] } }] }],
  });
const strict: Edit = (s) => s.istio('PeerAuthentication', 'default', { mtls: { mode: 'STRICT' } });

function reported(base: Edit, edit: Edit) {
  const { findings } = diff(edited(base), edited(base, edit), {});
  return findings.filter(({ severity }) => severity !== 'info').map(({ severity, rule }) => `${severity} ${rule}`);
}

test.each<[string, Edit, Edit, string[]]>([
  ["a gateway's allow list goes", office, remove, ['error access-control-lost']],
  [
    'it takes in everyone',
    office,
    (s) => last(s).spec.rules[0].from[0].source.notRemoteIpBlocks.push('0.0.0.0/0'),
    ['error access-control-lost'],
  ],
  [
    "a gateway's login is for another host",
    login,
    (s) => (last(s).spec.rules = [{ to: [{ operation: { hosts: ['a.example.com'] } }] }]),
    ['error access-control-lost'],
  ],
  [
    'it is only for one path',
    login,
    (s) => (last(s).spec.rules = [{ to: [{ operation: { paths: ['/admin'] } }] }]),
    ['warning istio-policy-weakened'],
  ],
  ["the pods' policy goes", onPods, remove, ['error istio-policy-weakened']],
  [
    'it selects other pods',
    onPods,
    (s) => (last(s).spec.selector.matchLabels.app = 'api'),
    ['error istio-policy-weakened'],
  ],
  ['it gains a rule', onPods, (s) => last(s).spec.rules.push({}), ['warning istio-policy-weakened']],
  ['it gains a label', onPods, (s) => (last(s).metadata.labels = { team: 'shop' }), []],
  ['mutual TLS is optional', strict, (s) => (last(s).spec.mtls.mode = 'PERMISSIVE'), ['warning istio-policy-weakened']],
  ['a policy is added', () => undefined, onPods, []],
])('%s', (_, base, edit, expected) => {
  expect(reported(base, edit)).toEqual(expected);
});

test('a Gateway that is in use cannot go', () => {
  const found = reported(
    () => undefined,
    (s) => s.objects.splice(s.objects.indexOf(s.gateway), 1),
  );
  expect(found).toContain('error istio-reference-breaks');
});

test('a subset comes a change before its traffic, and goes a change after', () => {
  const pods: Edit = (s) => s.version('v3');
  const define: Edit = (s) => s.policy.spec.subsets.push({ name: 'v3', labels: { version: 'v3' } });
  const use: Edit = (s) => (s.destination.subset = 'v3');
  const [none, defined, used] = [edited(pods), edited(pods, define), edited(pods, define, use)];
  const rules = (before: typeof none, after: typeof none) => summaries(diff(before, after, {}).findings);
  expect([rules(none, defined), rules(defined, used), rules(used, defined), rules(defined, none)].flat()).toEqual([]);
  expect(rules(none, used)).toEqual(['istio-reference-breaks VirtualService']);
  expect(rules(used, none)).toEqual(['istio-reference-breaks DestinationRule']);
});

test('pods that leave the mesh lose their policy', () => {
  expect(reported(onPods, (s) => delete s.namespace.metadata.labels)).toContain('error istio-policy-weakened');
});
