import { parseJson } from '../../engine/balancers/shared/annotations';
import type { Cluster } from '../../engine/model/cluster';
import type { KeyedFinding } from '../../engine/model/finding';
import { type Field, Manifest } from '../../engine/model/manifest';
import { annotationsOf, kindsOf } from '../../engine/validation/objects/annotations/known';
import { validate } from '../../engine/validation/run';

/** `key: value` or `Set key to value`, where the value is a word, quoted text or JSON on one level. */
const SETTING =
  /(?:([A-Za-z][\w./-]*):|\b[Ss]et ([A-Za-z][\w./-]*) to) ('[^']*'|"(?:[^"\\]|\\.)*"|\{"[^{}]*\}|[\w/*][^\s]*[\w/*]|[\w/])(?=$|[.,;)]? |[.,;)]$)/g;
/** What a reader is to fill in, or what is not a value. */
const NOT_LITERAL = /\b(NAME|NAMESPACE|PORT_NAME|PATH|SECONDS|ARN)\b|^(the|a|an|one|its|each)$/;
/** A way out that takes something away, or that rewrites a path: its settings are not the whole of it. */
const NOT_ONLY_SETTINGS = /^(remove|drop|delete|keep|move)\b|^(write|make|match|put) .* with /i;

interface Setting {
  readonly at: Field;
  readonly value: unknown;
}

/** The place that a piece of advice means, if it can be told: an annotation on the path, or a field at or beside the fault. */
function placeOf(key: string, { at }: KeyedFinding, cluster: Cluster): Field | undefined {
  const { manifest, path } = at;
  const uses = annotationsOf(cluster.registry).usesOf(key);
  if (uses.length) {
    const paths = cluster.pathsThrough(manifest).slice(0, 1);
    const near = [manifest, ...paths.flatMap(({ entry, backend }) => [entry, backend.service ?? entry])];
    return near.find(({ kind }) => uses.some((use) => kindsOf(use).includes(kind)))?.annotation(key);
  }
  const keys = key.split('.');
  if (path.slice(-keys.length).join('.') === key) return at;
  return [at, manifest.get(...path.slice(0, -1)), manifest.get('spec')]
    .map((each) => each.get(...keys))
    .find((each) => each.exists);
}

/** A broken manifest may have a scalar where a parent belongs. */
function canBeSet({ manifest, path }: Field): boolean {
  return path.every((_, i) => typeof (manifest.get(...path.slice(0, i)).value ?? {}) === 'object');
}

/** Each way out that a fix offers, as the settings in it that can be placed. */
function waysOut(finding: KeyedFinding, cluster: Cluster): Setting[][] {
  const ways = finding.fix.split(/\. (?=[A-Z])|[,;]? or (?:else )?/).filter((way) => !NOT_ONLY_SETTINGS.test(way));
  return ways.map((way) =>
    [...way.matchAll(SETTING)].flatMap(([, key, named, text]) => {
      const at = NOT_LITERAL.test(text) ? undefined : placeOf(key ?? named, finding, cluster);
      const plain = text.replace(/^'(.*)'$/, '$1');
      const isText = at?.path[1] === 'annotations' && !plain.startsWith('"');
      return at && canBeSet(at) ? [{ at, value: isText ? plain : (parseJson(plain) ?? plain) }] : [];
    }),
  );
}

function withSettings(manifest: Manifest, settings: Setting[]): Manifest {
  const json = structuredClone(manifest.get().value) as any;
  for (const { at, value } of settings.filter((each) => each.at.manifest === manifest)) {
    const parent = at.path.slice(0, -1).reduce((object, key) => (object[key] ??= {}), json);
    parent[at.path.at(-1)!] = value;
  }
  return new Manifest(json, manifest.origin);
}

/** What is wrong with a finding's advice: it is set already, or another rule refuses it. */
export function faultsOfAdvice(finding: KeyedFinding, cluster: Cluster): string[] {
  const { registry, index, settings } = cluster;
  const errorsIn = (manifests: readonly Manifest[]) =>
    validate(registry, manifests, settings).findings.filter(({ severity }) => severity === 'error');
  return waysOut(finding, cluster).flatMap((way) => {
    if (!way.length) return [];
    if (way.every(({ at, value }) => at.value === value)) return `${way[0].at.path.at(-1)} is set already`;
    // After `, and` comes a step in words, which may be what averts a refusal.
    if (finding.fix.includes(', and ')) return [];
    // An object that gets its right kind is judged for the first time.
    if (way.some(({ at }) => at.path.length === 1)) return [];
    const known = new Set([finding.rule, ...errorsIn(index.manifests).map(({ rule }) => rule)]);
    const refusals = errorsIn(index.manifests.map((manifest) => withSettings(manifest, way)));
    return refusals.flatMap(({ rule, message }) => (known.has(rule) ? [] : `${rule} refuses it: ${message}`));
  });
}

/** Larger inputs are fleets, which repeat what a small one shows. */
const MOST_OBJECTS = 30;

/** Every test that runs a rule passes its findings through here, so each rule's advice is tried in each case that fires it. */
export function assertSoundAdvice(findings: readonly KeyedFinding[], cluster: Cluster) {
  for (const finding of cluster.index.manifests.length > MOST_OBJECTS ? [] : findings) {
    const [fault] = faultsOfAdvice(finding, cluster);
    if (fault) throw new Error(`${finding.rule} advises "${finding.fix}", but ${fault}`);
  }
}
