import type { Cluster } from '../../model/cluster';
import { groupBy, memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Problem, Severity } from '../../model/rule';
import type { Settings } from '../../model/settings';

/** What envsubst, Flux, Kustomize, a template, SOPS or the reader of an example is meant to replace. */
const PLACEHOLDER = /\$[{(]?[A-Za-z_]|\{\{|<[^<>]+>|__[A-Z]|^ENC\[|XXXX|xxxx/;

export function isPlaceholder(text = ''): boolean {
  return PLACEHOLDER.test(text.slice(0, 1000));
}

/** Lowers a problem to a warning if the value at fault is yet to be filled in. The constructs' output is final. */
export function unlessPlaceholder(problem: Problem, { strict }: Settings, text = problem.at.string): Problem {
  if (strict || problem.severity === Severity.INFO || !isPlaceholder(text)) return problem;
  const fix = `It looks like a placeholder: see that it is filled in before the manifest is applied. ${problem.fix}`;
  return { ...problem, fix, severity: Severity.WARNING };
}

/** Whether an object was read back from a cluster, so that what the server set in it is no fault. */
export function isLiveExport(manifest: Manifest): boolean {
  const has = (key: string): boolean => Boolean(manifest.get('metadata', key).value);
  return has('managedFields') || (has('uid') && has('resourceVersion'));
}

/** Whether a controller made the object from another, which is then the one to report. */
export function isGenerated(manifest: Manifest): boolean {
  return manifest.get('metadata', 'ownerReferences').items.some((owner) => owner.get('controller').boolean);
}

const inSeveralFiles = memoize((index: ManifestIndex) => {
  const namesakes = [...groupBy(index.manifests, (manifest) => manifest.label).values()];
  return new Set(namesakes.filter((all) => all.some((each) => each.origin.file !== all[0].origin.file)).flat());
});

/** Whether another file has an object of this kind and name, so that this one may be a Kustomize patch of it. */
export function mayBePatch({ index, settings }: Cluster, manifest: Manifest): boolean {
  return !settings.strict && inSeveralFiles(index).has(manifest);
}

/** Every pod or pod template that someone wrote, those of Jobs included. */
export const podsOf = memoize((index: ManifestIndex): Field[] => {
  const batch = (kind: string): Manifest[] => index.ofKind(kind).filter((m) => m.group === 'batch' && !isGenerated(m));
  return [
    ...index.workloads.map((workload) => workload.pod),
    ...batch('Job').map((job) => job.get('spec', 'template')),
    ...batch('CronJob').map((job) => job.get('spec', 'jobTemplate', 'spec', 'template')),
  ];
});

export const containersOf = memoize((pod: Field): readonly Field[] => [
  ...pod.get('spec', 'initContainers').items,
  ...pod.get('spec', 'containers').items,
]);

/** The items that repeat a key, each paired with the first item that has it. */
export function repeats<T>(items: readonly T[], keyOf: (item: T) => string | number | undefined): [T, T][] {
  if (items.length < 2) return [];
  const firsts = new Map<string | number, T>();
  const found: [T, T][] = [];
  for (const item of items) {
    const key = keyOf(item);
    if (!key) continue;
    const first = firsts.get(key);
    if (first === undefined) firsts.set(key, item);
    else found.push([item, first]);
  }
  return found;
}

/** A fault for which an object never reaches the cluster. The reason is a clause, and the subject is the text at fault. */
export function rejected(at: Field, reason: string, fix: string): Problem {
  return { at, subject: at.string, message: `The API server rejects this ${at.manifest.kind}: ${reason}.`, fix };
}
