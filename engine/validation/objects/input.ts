import type { Cluster } from '../../model/cluster';
import { groupBy, mapIn, memoize } from '../../model/collections';
import { type Field, isObject, type Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Problem, Severity } from '../../model/rule';
import type { Settings } from '../../model/settings';

/** What envsubst, Flux, Kustomize, a template, SOPS or the reader of an example is meant to replace. */
const PLACEHOLDER = /\$[{(]?[A-Za-z_]|\{\{|<[^<>]+>|__[A-Z]|^ENC\[|XXXX|xxxx/;

/** A word that stands for a value with no mark around it: `_`, `CHANGE_ME`, `YOUR_DOMAIN`. */
const BARE =
  /^_+$|placeholder|(?:change|replace|fill|patch)[-_ ]?(?:me|this|in)\b|\b(?:your|some)[-_]|base-?64|\b(?:todo|tbd)\b/i;
/** `APP_NAME` or `NAMESPACE`. Settings are spelled so too, as `CLIENT_IP` is, so the last word must be one for a blank. */
const BLANK_IN_CAPITALS =
  /\b(?:[A-Z\d]+_)*(?:NAME|NAMESPACE|DOMAIN|HOST(?:NAME)?|FQDN|REPLICAS|COUNT|IMAGE|TAG|VERSION|ID|ENV|HERE)\b/;

export function isPlaceholder(text = ''): boolean {
  const start = text.slice(0, 1000);
  return PLACEHOLDER.test(start) || BARE.test(start) || BLANK_IN_CAPITALS.test(start);
}

/** A port's number, but not its name or a Service's type, may be left as `PORT` or `APP_PORT`. */
function isBlankPort({ path, string = '' }: Field): boolean {
  return /port$/i.test(String(path.at(-1))) && /^(?:[A-Z\d]+_)*PORT$/.test(string);
}

/** Lowers a problem to a warning if the value at fault is yet to be filled in. The constructs' output is final. */
export function unlessPlaceholder(problem: Problem, { strict }: Settings, text = problem.at.string): Problem {
  if (strict || problem.severity === Severity.INFO || !(isPlaceholder(text) || isBlankPort(problem.at))) return problem;
  const fix = `It looks like a placeholder: see that it is filled in before the manifest is applied. ${problem.fix}`;
  return { ...problem, fix, severity: Severity.WARNING };
}

/** Whether an object was read back from a cluster, so that what the server set in it is no fault. */
export function isLiveExport(manifest: Manifest): boolean {
  const { value } = manifest.get('metadata');
  return isObject(value) && Boolean(value.managedFields || (value.uid && value.resourceVersion));
}

/** Whether a controller made the object from another, which is then the one to report. */
export function isGenerated(manifest: Manifest): boolean {
  return manifest.get('metadata', 'ownerReferences').items.some((owner) => owner.get('controller').boolean);
}

/** The objects whose kind and name another has too, in the input's order. Most input has none. */
export const namesakesIn = memoize(({ manifests }: ManifestIndex): Manifest[] => {
  const firsts = new Map<string, Map<string, Manifest>>();
  const found = new Set<Manifest>();
  for (const manifest of manifests) {
    const named = mapIn(firsts, manifest.kind);
    const first = named.get(manifest.name);
    if (first) found.add(first).add(manifest);
    else named.set(manifest.name, manifest);
  }
  return found.size ? manifests.filter((manifest) => found.has(manifest)) : [];
});

const inSeveralFiles = memoize((index: ManifestIndex) => {
  const namesakes = [...groupBy(namesakesIn(index), (manifest) => manifest.label).values()];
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
