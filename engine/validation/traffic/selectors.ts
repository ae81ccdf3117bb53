import { rolloutOfService } from '../../model/argo-rollouts';
import { serviceType, targetPortOf } from '../../model/backend';
import { append, groupBy, memoize } from '../../model/collections';
import { selectsPrimary } from '../../model/flagger';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { differingNamespaces } from '../../model/rests-on';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf } from '../../model/text';
import { findPodPort, hasLabels, type Workload } from '../../model/workload';
import { KUBERNETES_DOCS } from './each-path';
import { isTypo, labelFrom } from './lookalikes';

type Labels = ReadonlyMap<string, string>;

/** Among more workloads than this, some labels are always near, and the search would not stay linear. */
const MOST_CANDIDATES = 200;
/** Labels that a controller or the app puts on running pods, so that no template has them. */
const SET_AT_RUN_TIME = /pod-name$|pod-index$|-hash$|(^|[/-])(role|active|leader|master|primary)$/;

/** The Services that select each workload. */
export const servicesOf = memoize((index: ManifestIndex) => {
  const services = new Map<Manifest, Manifest[]>();
  for (const service of index.ofKind('Service')) {
    for (const { manifest } of index.behind(service)) append(services, manifest, service);
  }
  return services;
});

const neighbours = memoize((index: ManifestIndex) => {
  const namespaceOf = ({ manifest }: Workload): string => manifest.namespace || 'default';
  const unselected = index.workloads.filter(({ manifest }) => !servicesOf(index).has(manifest));
  return {
    named: groupBy(index.workloads, ({ manifest }) => manifest.name),
    all: groupBy(index.workloads, namespaceOf),
    unselected: groupBy(unselected, namespaceOf),
  };
});

const selectsNothing: Rule = {
  id: 'selector-matches-no-pod',
  severity: Severity.ERROR,
  summary: "A Service's selector just misses the workload that it is meant for.",
  explanation:
    'A pod must have every label of the selector, in its template and in the same namespace. A selector that resembles no ' +
    'workload is left alone, since its pods may be outside the input.',
  source: `${KUBERNETES_DOCS}/services-networking/service/`,
  check({ cluster: { index, pathsThrough, settings }, report }) {
    for (const service of index.ofKind('Service')) {
      const at = service.get('spec', 'selector');
      const selector = at.stringMap;
      if (!selectsNoPod(index, service)) continue;
      const [workload, severity] = likelyWorkload(index, service, selector) ?? [];
      if (!workload && settings.complete && selectsUnknownPods(index, service)) report(noWorkload(at));
      if (!workload) continue;
      // The pods of a weighted route's other backend are in the input, so these would be too.
      const isWeighted = pathsThrough(service).some(
        ({ share, route }) => share > 0 && route.hops.some(({ backend }) => backend.targets.length),
      );
      const wrong = [...selector].filter(([key, value]) => workload.labels.get(key) !== value);
      const label = labelFrom(service, workload.manifest);
      const reason = wrong.length
        ? `the pods of ${label} lack ${listOf(
            wrong.map((pair) => pair.join(': ')),
            'and',
          )}`
        : `it cannot reach ${label}`;
      report({
        at: wrong.length ? at.get(wrong[0][0]) : at,
        severity: isWeighted ? Severity.ERROR : severity,
        subject: wrong.join(),
        restsOn: [
          ...wrong.flatMap(([key]) => [at.get(key), workload.pod.get('metadata', 'labels', key)]),
          ...differingNamespaces(service, workload.manifest),
        ],
        message: `The selector matches no pod: ${reason}. The Service has no endpoints, and requests get 503 or are refused.`,
        fix: wrong.length
          ? `Set the selector to {${selectorFor(workload)}}, or label the pod template to match.`
          : 'Put the Service and the workload in one namespace.',
      });
    }
  },
};

/** It is no error, since an operator or a Job may make such pods. */
function noWorkload(at: Field): Problem {
  return {
    at,
    severity: Severity.WARNING,
    message:
      'No workload in the cluster has these labels. Unless an operator makes such pods, the Service has no endpoints.',
    fix: 'Add the workload, or remove the Service.',
  };
}

/** Whether a Service has a selector that no pod will match. A Rollout's own Services are judged with the Rollout. */
function selectsNoPod(index: ManifestIndex, service: Manifest): boolean {
  const selector = service.get('spec', 'selector').stringMap;
  if (!selector.size || serviceType(service) === 'ExternalName' || index.behind(service).length) return false;
  return (
    !rolloutOfService(index, service) &&
    !selectsPrimary(index, selector) &&
    !hasOutsideTemplate(index, service, selector)
  );
}

/** Whether a Service selects no pod, by labels that no workload comes near and that nothing sets later. */
export function selectsUnknownPods(index: ManifestIndex, service: Manifest): boolean {
  const selector = service.get('spec', 'selector').stringMap;
  if (!selectsNoPod(index, service) || [...selector.keys()].some((key) => SET_AT_RUN_TIME.test(key))) return false;
  return !likelyWorkload(index, service, selector);
}

function likelyWorkload(index: ManifestIndex, service: Manifest, selector: Labels): [Workload, Severity] | undefined {
  const { named, all, unselected } = neighbours(index);
  const few = (found: Workload[] = []): Workload[] => (found.length > MOST_CANDIDATES ? [] : found);
  const namespace = service.namespace || 'default';
  const spare = few(unselected.get(namespace));
  const beside = few(all.get(namespace));
  const namesakes = few(named.get(service.name)).filter(
    ({ manifest, labels }) =>
      index.find(manifest.kind, manifest.name, service) === manifest ||
      (hasLabels(labels, selector) && !servicesOf(index).has(manifest)),
  );
  const lasting = (workload: Workload): Labels =>
    new Map([...selector].filter(([key]) => workload.labels.has(key) || !SET_AT_RUN_TIME.test(key)));
  const labelledLater = (workload: Workload): boolean =>
    lasting(workload).size < selector.size && hasLabels(workload.labels, lasting(workload));
  if ([...namesakes, ...beside].some(labelledLater)) return undefined;

  const sure = spare.find((workload) => isNearMatch(selector, workload));
  if (sure) return [sure, Severity.ERROR];
  const [namesake] = namesakes;
  if (namesake) return [namesake, servicesOf(index).has(namesake.manifest) ? Severity.WARNING : Severity.ERROR];
  const likely =
    beside.find((workload) => isNearMatch(selector, workload)) ??
    spare.find((workload) => resembles(service, selector, workload));
  return likely && [likely, Severity.WARNING];
}

/** Whether an Argo Rollout has such pods: from a template that the input may lack, or by labels that it adds. */
function hasOutsideTemplate(index: ManifestIndex, service: Manifest, selector: Labels): boolean {
  const rollouts = index.ofKind('Rollout');
  const candidates = rollouts.length > MOST_CANDIDATES ? [index.find('Rollout', service.name, service)] : rollouts;
  return candidates.some((each) => each && laterLabels(each).some((labels) => hasLabels(labels, selector)));
}

function laterLabels(rollout: Manifest): Labels[] {
  const [spec, strategy] = [rollout.get('spec'), rollout.get('spec', 'strategy')];
  const own = [
    ...spec.get('selector', 'matchLabels').stringMap,
    ...spec.get('template', 'metadata', 'labels').stringMap,
  ];
  const added = [
    ...['canaryMetadata', 'stableMetadata'].map((key) => strategy.get('canary', key)),
    ...['activeMetadata', 'previewMetadata'].map((key) => strategy.get('blueGreen', key)),
    ...strategy
      .get('canary', 'steps')
      .items.flatMap((step) => step.get('experiment', 'templates').items.map((each) => each.get('metadata'))),
  ].filter((metadata) => metadata.exists);
  const variants = added.map((metadata) => new Map([...own, ...metadata.get('labels').stringMap]));
  return spec.get('workloadRef').exists ? [new Map(own), ...variants] : variants;
}

/** The labels are on the workload instead of its pods, or differ only by typos. */
function isNearMatch(selector: Labels, { manifest, labels }: Workload): boolean {
  if (hasLabels(manifest.get('metadata', 'labels').stringMap, selector)) return true;
  return [...selector].every(([key, value]) => {
    const actual = labels.get(key);
    if (actual !== undefined) return actual === value || isTypo(value, actual);
    return [...labels].some(([other, its]) => its === value && isTypo(key, other));
  });
}

/** The workload shares a value or a key with the selector, and has the port that the Service sends to. */
function resembles(service: Manifest, selector: Labels, { labels, pod }: Workload): boolean {
  const values = new Set(labels.values());
  const shared = [...selector].filter(([, value]) => values.has(value)).length;
  if (shared === selector.size) return true;
  const targets = service.get('spec', 'ports').items.map(targetPortOf);
  const hasPort = targets.some((port) => port !== undefined && findPodPort(pod, port).declared);
  return hasPort && (shared > 0 || [...selector.keys()].every((key) => labels.has(key)));
}

function selectorFor({ manifest, labels }: Workload): string {
  const own = manifest.get('spec', 'selector', 'matchLabels').stringMap;
  return [...(own.size && hasLabels(labels, own) ? own : labels)].map((pair) => pair.join(': ')).join(', ');
}

export const SELECTOR_RULES = [selectsNothing];
