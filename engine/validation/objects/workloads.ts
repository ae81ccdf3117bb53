import type { Field, Manifest } from '../../model/manifest';
import { parseQuantity } from '../../model/quantity';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf, nearest, quote } from '../../model/text';
import { hasLabels, matchesSelector, type Workload } from '../../model/workload';
import { isWhole } from './fields';
import { containersOf, podsOf, rejected, repeats } from './input';

const PROBES = ['readinessProbe', 'livenessProbe', 'startupProbe'];
const HANDLERS = ['httpGet', 'tcpSocket', 'exec', 'grpc', 'sleep'];
const DEFAULT_PROGRESS_DEADLINE = 600;

function* selectorProblems({ manifest, pod, labels }: Workload): Iterable<Problem> {
  const at = manifest.get('spec', 'selector');
  if (!at.exists || manifest.kind === 'Pod') return;
  const plain = manifest.kind === 'ReplicationController';
  if (!plain && !at.get('matchLabels').keys.length && !at.get('matchExpressions').items.length) {
    yield rejected(at, 'its selector is empty', "List the pod template's labels under spec.selector.matchLabels.");
  } else if (!(plain ? hasLabels(labels, at.stringMap) : matchesSelector(at, labels))) {
    const [selected, given] = [plain ? at : at.get('matchLabels'), pod.get('metadata', 'labels')];
    const wanted = [...selected.stringMap].filter(([key, value]) => labels.get(key) !== value);
    const lacking =
      wanted.map(([key, value]) => `${key}: ${value}`).join(', ') || 'labels that satisfy matchExpressions';
    const fix = `Give spec.template.metadata.labels ${lacking}. The selector of a live ${manifest.kind} is best left as it is.`;
    const restsOn = wanted.length ? wanted.flatMap(([key]) => [selected.get(key), given.get(key)]) : [at, given];
    yield { ...rejected(given, 'its selector does not match the labels of its own pods', fix), restsOn };
  }
}

function* rolloutProblems(deployment: Manifest): Iterable<Problem> {
  const spec = deployment.get('spec');
  const update = spec.get('strategy', 'rollingUpdate');
  const [surge, unavailable] = [update.get('maxSurge'), update.get('maxUnavailable')];
  if (spec.get('strategy', 'type').string === 'Recreate' && update.exists) {
    yield rejected(
      update,
      'the Recreate strategy takes no rollingUpdate',
      'Set type: RollingUpdate, or remove the block.',
    );
  } else if ([surge, unavailable].every((knob) => /^0+%?$/.test(knob.text ?? ''))) {
    yield rejected(surge, 'with maxSurge and maxUnavailable both 0, no pod could be replaced', 'Set maxSurge: 1.');
  } else if (unavailable.string?.endsWith('%') && parseInt(unavailable.string) > 100) {
    yield rejected(unavailable, 'maxUnavailable is over 100%', 'Set maxUnavailable: 0, with maxSurge: 1.');
  }
  const [deadline, ready] = [spec.get('progressDeadlineSeconds'), spec.get('minReadySeconds')];
  const [limit, wait] = [deadline.number ?? DEFAULT_PROGRESS_DEADLINE, ready.number ?? 0];
  if (limit <= wait) {
    const reason = `progressDeadlineSeconds (${limit}) must exceed minReadySeconds (${wait})`;
    yield rejected(deadline.exists ? deadline : ready, reason, `Set progressDeadlineSeconds above ${wait}.`);
  }
}

function* duplicates(list: readonly Field[], key: string, what: string): Iterable<Problem> {
  for (const [item] of repeats(list, (each) => each.get(key).text)) {
    const at = item.get(key);
    yield rejected(at, `two ${what} have the ${key} ${quote(at.text)}`, `Give each its own ${key}.`);
  }
}

function* resourceProblems(resources: Field): Iterable<Problem> {
  for (const name of resources.get('limits').keys) {
    const [at, limit] = [resources.get('requests', name), resources.get('limits', name)];
    const [asked, most] = [at, limit].map((field) => parseQuantity(field.text ?? ''));
    if (!asked || !most || asked.nanos <= most.nanos) continue;
    const reason = `the ${name} request (${at.text}) is above its limit (${limit.text})`;
    yield rejected(at, reason, `Raise the limit to ${at.text} or more, or lower the request.`);
  }
}

function* handlerProblems(container: Field, whole: boolean): Iterable<Problem> {
  const hooks = ['preStop', 'postStart'].map((key) => container.get('lifecycle', key));
  for (const at of [...PROBES.map((key) => container.get(key)), ...hooks].filter((each) => each.exists)) {
    const name = at.path.at(-1);
    const handlers = HANDLERS.filter((key) => at.get(key).exists);
    if (handlers.length > 1) yield rejected(at, `${name} has ${listOf(handlers, 'and')}`, 'Keep one of them.');
    if (!handlers.length && whole) {
      const fix = `Add ${hooks.includes(at) ? 'sleep, exec or httpGet' : 'httpGet, tcpSocket, grpc or exec'}.`;
      yield rejected(at, `${name} says nothing to do`, fix);
    }
    const threshold = at.get('successThreshold');
    if (name !== 'readinessProbe' && (threshold.number ?? 1) > 1) {
      yield rejected(threshold, `the successThreshold of a ${name} must be 1`, 'Remove it.');
    }
  }
}

function* containerProblems(container: Field, whole: boolean): Iterable<Problem> {
  yield* duplicates(container.get('ports').items, 'name', 'ports of a container');
  yield* duplicates(container.get('volumeMounts').items, 'mountPath', 'mounts of a container');
  yield* resourceProblems(container.get('resources'));
  yield* handlerProblems(container, whole);
  for (const entry of container.get('env').items) {
    if (!entry.get('value').text || !entry.get('valueFrom').exists) continue;
    yield rejected(
      entry,
      `variable ${quote(entry.get('name').text ?? '')} has value and valueFrom`,
      'Keep one of them.',
    );
  }
}

function* missingVolumes(pod: Field): Iterable<Problem> {
  const claims = pod.manifest.get('spec', 'volumeClaimTemplates').items.map((claim) => claim.get('metadata'));
  const names = [...pod.get('spec', 'volumes').items, ...claims].map((each) => each.get('name'));
  const volumes = new Set(names.map(({ text }) => text ?? ''));
  const mounts = containersOf(pod).flatMap((container) => container.get('volumeMounts').items);
  for (const at of mounts.map((mount) => mount.get('name'))) {
    if (at.text === undefined || volumes.has(at.text)) continue;
    const meant = nearest(at.text, volumes);
    const fix = meant ? `Write ${meant}.` : 'Add a volume of that name to the pod, or remove the mount.';
    const message = `No pod can be created: it mounts ${quote(at.text)}, which is not among its volumes.`;
    yield { at, subject: at.text, restsOn: names, message, fix };
  }
}

function* restartProblems(pod: Field, whole: boolean): Iterable<Problem> {
  const at = pod.get('spec', 'restartPolicy');
  const { kind, group } = pod.manifest;
  if (group === 'batch' && (at.value === 'Always' || (!at.exists && whole))) {
    yield rejected(at, 'the pods of a Job cannot always restart', 'Set restartPolicy: Never or OnFailure.');
  } else if (group !== 'batch' && kind !== 'Pod' && (at.value === 'Never' || at.value === 'OnFailure')) {
    yield rejected(at, 'its pods must always restart', 'Remove restartPolicy, or use a Job.');
  }
}

function* podProblems(pod: Field, whole: boolean): Iterable<Problem> {
  const containers = containersOf(pod);
  const main = pod.get('spec', 'containers');
  if (Array.isArray(main.value) && !main.value.length && whole) yield rejected(main, 'it has no container', 'Add one.');
  yield* duplicates(containers, 'name', 'containers');
  yield* duplicates(pod.get('spec', 'volumes').items, 'name', 'volumes');
  yield* restartProblems(pod, whole);
  for (const container of containers) yield* containerProblems(container, whole);
  if (whole) yield* missingVolumes(pod);
}

export const invalidWorkload: Rule = {
  id: 'invalid-workload',
  severity: Severity.ERROR,
  summary: 'The fields of a workload or of its pods contradict each other.',
  explanation:
    'The API server rejects the workload, so the release never starts. Its selector must match its own pods, a rollout ' +
    'must be able to move, names must be distinct, mounts need volumes, and no request may exceed its limit.',
  source: 'https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/apps/validation/validation.go',
  check({ cluster, report }) {
    for (const pod of podsOf(cluster.index)) {
      const { manifest } = pod;
      const [workload, whole] = [cluster.index.workloadOf(manifest), isWhole(cluster, manifest)];
      const problems = [
        ...(workload && whole ? selectorProblems(workload) : []),
        ...(manifest.kind === 'Deployment' ? rolloutProblems(manifest) : []),
        ...podProblems(pod, whole),
      ];
      for (const problem of problems) report(problem);
    }
  },
};
