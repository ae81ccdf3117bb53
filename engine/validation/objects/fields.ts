import type { Cluster } from '../../model/cluster';
import { groupBy, memoize } from '../../model/collections';
import { type Field, formatPath, type Manifest } from '../../model/manifest';
import { type Problem, type Rule, Severity } from '../../model/rule';
import type { Settings } from '../../model/settings';
import { listOf, nearest, quote } from '../../model/text';
import { SCHEMA_RELEASE, schemaOf } from '../schemas';
import type { Breach } from '../schemas/conditions';
import { misspelling, properPlace, resemblance, successor } from '../schemas/guess';
import { fits, type Level, mismatchesOf } from '../schemas/mismatches';
import type { Shape } from '../schemas/shape';
import { mayBePatch, rejected, unlessPlaceholder } from './input';

/** An unknown field, with the names of the known ones that it accounts for. */
interface Stray extends Problem {
  readonly meant: readonly (string | number)[];
  /** The key or the place that is right, if one is known. */
  readonly cure?: string;
}

function stray(at: Field, levels: readonly Level[], { strict }: Settings): Stray {
  const [name, key] = [formatPath(at.path), String(at.path.at(-1))];
  const { shape, depth } = levels[levels.length - 1];
  const message = `${name} is not a field of ${at.manifest.kind}. The API server rejects the object, or drops the field so that it has no effect.`;
  const [field, written] = successor(key, shape) ?? [];
  if (field) {
    return {
      at,
      message,
      fix: `It is from an older API version. Write ${written} instead.`,
      meant: [field],
      cure: field,
    };
  }
  const typo = misspelling(at, shape);
  const place = properPlace(at, levels);
  const renamed = typo && (!place || typo.toLowerCase() === key.toLowerCase());
  if (renamed) return { at, message, fix: `Rename it to ${typo}.`, meant: [typo], cure: typo };
  if (place) {
    return {
      at,
      message,
      fix: `Move it to ${formatPath(place)}.`,
      meant: [key, ...place.slice(depth)],
      cure: formatPath(place),
    };
  }
  const similar = resemblance(key, shape);
  const hint = similar ? `The nearest known field is ${similar}.` : knownFields([...shape.fields.keys()]);
  if (strict) {
    const newer = `If it is newer than our schemas (Kubernetes ${SCHEMA_RELEASE}), suppress this rule with a reason.`;
    return { at, message, fix: `Rename or remove it. ${hint} ${newer}`, meant: [] };
  }
  return {
    at,
    message: `${name} is not a field that we know on ${at.manifest.kind}. Unless it is newer than our schemas, the API server rejects or drops it.`,
    fix: `Check that your cluster has this field. ${hint}`,
    severity: Severity.INFO,
    meant: [],
  };
}

function knownFields(names: string[]): string {
  if (!names.length) return 'No field is known here.';
  return `The fields here are ${names.length > 12 ? `${names.slice(0, 12).join(', ')} and others` : listOf(names, 'and')}.`;
}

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
  const fix = secret ? 'Put base64 text under data, or quoted plain text under stringData.' : exact;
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
    const strays = all.flatMap((each) =>
      each.type === 'unknown' ? [stray(manifest.get(...each.path), each.levels, cluster.settings)] : [],
    );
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
