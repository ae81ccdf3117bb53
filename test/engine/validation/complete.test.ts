import { validate } from '../../support/engine';
import { manifestsOf } from '../../support/manifests';
import { type Case, sceneOf, TRAEFIK } from './traffic/scenes';

function found(front: Case['front'], edit: Case['edit'], complete: boolean) {
  const { findings } = validate(manifestsOf(sceneOf({ front, edit }).objects), { complete });
  return findings.filter(({ severity }) => severity !== 'info').map(({ severity, rule }) => `${severity} ${rule}`);
}

test.each<[string, Case['front'], Case['edit']]>([
  ['error backend-service-missing', 'nginx', (s) => [s.remove(s.service), s.remove(s.workload)]],
  ['error backend-service-missing', 'gateway', (s) => [s.remove(s.service), s.remove(s.workload)]],
  ['error gateway-missing', 'gateway', (s) => s.remove(s.front)],
  ['warning selector-matches-no-pod', 'nginx', (s) => s.remove(s.workload)],
  ['error gke-config-missing', 'gke', (s) => s.objects.pop()],
  [
    'error traefik-broken-reference',
    'traefik',
    (s) => s.annotate(s.entry, { 'router.middlewares': 'default-auth@kubernetescrd' }, TRAEFIK),
  ],
])('%s behind %s, only when the input is complete', (finding, front, edit) => {
  expect(found(front, edit, false)).toEqual([]);
  expect(found(front, edit, true)).toEqual([finding]);
  expect(found(front, () => undefined, true)).toEqual([]);
});

test('a Service that is declared to be made elsewhere stays exempt', () => {
  const edit: Case['edit'] = (s) => {
    s.remove(s.service);
    s.annotate(s.entry, { 'evenkeel.dev/outside-services': 'web' });
  };
  expect(found('nginx', edit, true)).toEqual([]);
});
