import type { Cluster } from '../../model/cluster';
import { groupBy, memoize } from '../../model/collections';
import { type Field, formatPath, type Manifest } from '../../model/manifest';
import { type Problem, type Rule, Severity } from '../../model/rule';
import type { Settings } from '../../model/settings';
import { nearest, quote } from '../../model/text';
import { schemaOf } from '../schemas';
import type { Breach } from '../schemas/conditions';
import { fits, mismatchesOf } from '../schemas/mismatches';
import type { Shape } from '../schemas/shape';
import { mayBePatch, rejected, unlessPlaceholder } from './input';
import { indented, type Stray, stray } from './strays';

function describe(shape: Shape): string {
  if (shape.type === 'scalar') return shape.wanted;
  if (shape.type !== 'list') return 'a map of keys and values';
  return shape.most === Infinity ? 'a list' : `a list of at most ${shape.most} items`;
}

/** The exact cure for a value that only has the wrong quotes or spelling. */
function respelling({ value, text }: Field, shape: Shape): string | undefined {
  if (text === undefined || shape.type !== 'scalar') return undefined;
  if (typeof value !== 'string') return fits(text, shape) ? `Put it in quotes: ${quote(text)}.` : undefined;
  const bare = /^-?\d+$/.test(text) ? Number(text) : { true: true, false: false }[text];
  if (bare !== undefined && fits(bare, shape)) return `Remove the quotes: ${text}.`;
  const meant = nearest(text, shape.values ?? []);
  return meant && `Write ${meant}.`;
}

function wrongValue(at: Field, shape: Shape, settings: Settings): Problem {
  const name = formatPath(at.path);
  const secret = at.manifest.kind === 'Secret' && at.path[0] !== 'metadata';
  const shown =
    Array.isArray(at.value) && shape.type === 'list' ? `has ${at.value.length} items` : `is ${quote(at.value)}`;
  const exact = secret ? undefined : respelling(at, shape);
  const mayBeNew = shape.type === 'scalar' && shape.grows && at.string && !exact && !settings.strict;
  const general = shape.type === 'list' && !Array.isArray(at.value) ? 'Start each item with "- ".' : '';
  const empty = at.value === null ? 'Remove the dash that has nothing after it, or fill the item in.' : undefined;
  const fix = secret ? 'Put base64 text under data, or quoted plain text under stringData.' : (exact ?? empty);
  const problem = {
    at,
    subject: secret ? undefined : at.text,
    message:
      `${name}${secret ? '' : ` ${shown}, but`} must be ${describe(shape)}. ` +
      `${mayBeNew ? 'Unless that value is newer than our schemas, the' : 'The'} ${at.manifest.kind} is rejected.`,
    fix: fix ?? `Make it ${describe(shape)}. ${general}`.trim(),
    severity: mayBeNew ? Severity.INFO : undefined,
  };
  return unlessPlaceholder(problem, settings);
}

function missing(at: Field, shape: Shape, cluster: Cluster): Problem {
  const patch = mayBePatch(cluster, at.manifest);
  const unless = patch ? ', unless this is a patch of the one in another file' : '';
  return {
    at,
    message: `${formatPath(at.path)} is required, so the API server rejects this ${at.manifest.kind}${unless}.`,
    fix: `Add ${at.path.at(-1)}: ${describe(shape)}.`,
    severity: patch ? Severity.INFO : undefined,
  };
}

/** One walk of each manifest serves all the rules on schemas. Only those with a mismatch are kept. */
const mismatches = memoize((cluster: Cluster) => {
  const found = new Map<Manifest, { strays: Stray[]; values: Problem[]; breaches: Breach[] }>();
  for (const manifest of cluster.index.manifests) {
    const schema = schemaOf(cluster.registry, manifest);
    const all = schema ? mismatchesOf(manifest.get(), schema) : [];
    if (!all.length) continue;
    const strays = all.flatMap((each) => {
      if (each.type === 'indented') return [indented(manifest.get(...each.path), each.place)];
      return each.type === 'unknown' ? [stray(manifest.get(...each.path), each.levels, cluster.settings)] : [];
    });
    const meant = new Set(strays.flatMap((each) => each.meant));
    const values = all.flatMap((each) => {
      const at = manifest.get(...each.path);
      if (each.type === 'value') return [wrongValue(at, each.shape, cluster.settings)];
      return each.type === 'missing' && !meant.has(each.path[each.path.length - 1])
        ? [missing(at, each.shape, cluster)]
        : [];
    });
    const breaches = all.flatMap((each) => (each.type === 'breach' ? [each.breach] : []));
    found.set(manifest, { strays, values, breaches });
  }
  return found;
});

/**
 * Whether the absence of something from an object is a fault of its own. It is not if the object may be a patch, or has
 * a field that is misspelled, misplaced or of the wrong form, which is the likely cause and is reported already.
 */
export function isWhole(cluster: Cluster, manifest: Manifest): boolean {
  const { strays = [], values = [] } = mismatches(cluster).get(manifest) ?? {};
  const malformed = values.some(({ at }) => at.text === undefined);
  return !malformed && !strays.some((each) => each.meant.length) && !mayBePatch(cluster, manifest);
}

/** The Gateway API's routes and listeners have rules of their own for their CRDs' conditions. */
function ruleForConditions({ group, kind }: Manifest): string {
  if (group !== 'gateway.networking.k8s.io') return 'invalid-value';
  if (kind.endsWith('Route')) return 'invalid-route';
  return kind === 'Gateway' || kind === 'ListenerSet' ? 'invalid-gateway' : 'invalid-value';
}

/** The broken conditions of CRDs that one rule reports. */
export function brokenConditions(cluster: Cluster, rule: string): Problem[] {
  return [...mismatches(cluster)]
    .filter(([manifest]) => ruleForConditions(manifest) === rule)
    .flatMap(([manifest, { breaches }]) => breaches.filter(({ absent }) => !absent || isWhole(cluster, manifest)))
    .map(({ at, reason, fix, restsOn }) =>
      unlessPlaceholder({ ...rejected(at, reason, fix), restsOn }, cluster.settings),
    );
}

export const unknownField: Rule = {
  id: 'unknown-field',
  severity: Severity.ERROR,
  summary: 'A field is misspelled, at the wrong level, or not in the schema.',
  explanation:
    'With strict validation the API server rejects the object; without, it drops the field, and the probe or hook that ' +
    'you wrote does not exist. A field that resembles no known one may be newer than our schemas, so it is only info. ' +
    'In the output of the constructs every unknown field is an error, unless it is suppressed with a reason.',
  source: 'https://kubernetes.io/docs/reference/using-api/api-concepts/#field-validation',
  check({ cluster, report }) {
    for (const { strays } of mismatches(cluster).values()) {
      // Fields side by side that have the same cure, such as serviceName and servicePort, are one fault.
      const cureOf = ({ at, cure }: Stray): string => `${cure ? at.path.slice(0, -1) : at.path} ${cure}`;
      for (const [first] of groupBy(strays, cureOf).values()) report(first);
    }
  },
};

export const invalidValue: Rule = {
  id: 'invalid-value',
  severity: Severity.ERROR,
  summary: 'A value has the wrong type, form or range, a required field is missing, or fields do not go together.',
  explanation:
    'The API server rejects the object or, for some custom resources, its controller does. Annotations, labels and ' +
    'environment values are strings, so numbers and booleans there need quotes.',
  check({ cluster, report }) {
    for (const { values } of mismatches(cluster).values()) values.forEach((problem) => report(problem));
    for (const problem of brokenConditions(cluster, 'invalid-value')) report(problem);
  },
};
