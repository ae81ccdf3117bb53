import { append, memoize } from '../../model/collections';
import type { Field, FieldPath } from '../../model/manifest';
import { nearest } from '../../model/text';
import { fits, type Level } from './mismatches';
import { type ObjectShape, type Shape, shapeOf } from './shape';

/** How many levels up or down a field is looked for: from a Deployment's `spec` to its containers. */
const REACH = 3;

/** Fields of a removed API version, with the field that took their place and how to write it. */
const SUCCESSORS = new Map<string, readonly [field: string, written: string]>([
  ['serviceName', ['service', 'service.name and service.port.number']],
  ['servicePort', ['service', 'service.name and service.port.number']],
  ['backend', ['defaultBackend', 'defaultBackend']],
  ['version', ['versions', 'versions, a list of name, served, storage and schema']],
  ['targetCPUUtilizationPercentage', ['metrics', 'metrics, with a target of type Utilization']],
  ['targetAverageUtilization', ['target', 'target.averageUtilization, with target.type: Utilization']],
  ['targetAverageValue', ['target', 'target.averageValue, with target.type: AverageValue']],
]);

/** What replaces a field that was left behind when only the `apiVersion` was updated. */
export function successor(key: string, known: ObjectShape): readonly [field: string, written: string] | undefined {
  const found = SUCCESSORS.get(key);
  return found && known.fields.has(found[0]) ? found : undefined;
}

/** What other APIs call a field, with our names for it. */
const SYNONYMS = new Map([
  ['path', 'requestPath'],
  ['type', 'affinityType'],
  ['affinityType', 'type'],
  ['cookieTtlSec', 'affinityCookieTtlSec'],
  ['affinityCookieTtlSec', 'cookieTtlSec'],
]);

const withoutUnit = (name: string): string => name.replace(/Sec(ond)?s?$/, '');

/** The known field that an unknown one is a typo of. Beside that field it is more likely a new relative of it. */
export function misspelling(at: Field, known: ObjectShape): string | undefined {
  const key = String(at.path.at(-1)).replace(/[-_ ]/g, '');
  const names = [...known.fields.keys()];
  const meant =
    nearest(key, names, key.length < 9 ? 1 : 2) ??
    names.find((name) => withoutUnit(name) === withoutUnit(key) || name === SYNONYMS.get(key));
  if (meant === undefined || meant.toLowerCase() === key.toLowerCase()) return meant;
  return at.manifest.get(...at.path.slice(0, -1), meant).exists ? undefined : meant;
}

/** The known field that is most like an unknown one, if any is somewhat like it. */
export function resemblance(key: string, known: ObjectShape): string | undefined {
  const names = [...known.fields.keys()];
  const overlaps = (a: string, b: string): boolean => b.length > 2 && a.toLowerCase().includes(b.toLowerCase());
  return (
    nearest(key, names, Math.ceil(key.length / 3)) ??
    names.find((name) => overlaps(name, key) || overlaps(key, name)) ??
    nearest(key, names, Math.ceil(key.length * 0.6))
  );
}

/** The fields a few levels below an object, by name, the nearest first. */
const fieldsBelow = memoize((top: ObjectShape) => {
  const below = new Map<string, { path: FieldPath; shape: Shape }[]>();
  let parents = [{ path: [] as FieldPath, shape: top }];
  for (let depth = 0; depth <= REACH; depth++) {
    parents = parents.flatMap((parent) =>
      [...parent.shape.fields].flatMap(([key, schema]) => {
        const [path, shape] = [[...parent.path, key], shapeOf(schema)];
        if (depth) append(below, key, { path, shape });
        const inner = shape.type === 'list' ? shapeOf(shape.item) : shape;
        return inner.type === 'object' ? [{ path: inner === shape ? path : [...path, 0], shape: inner }] : [];
      }),
    );
  }
  return below;
});

/** Where a field that is known at a nearby level belongs, as after a slip of indentation. */
export function properPlace(at: Field, levels: readonly Level[]): FieldPath | undefined {
  const [key, here] = [String(at.path.at(-1)), at.path.slice(0, -1)];
  const [own, ...outer] = levels.slice(-REACH - 1).reverse();
  const above = outer.flatMap(({ shape, depth }, i) => {
    const schema = shape.fields.get(key);
    return schema ? [{ path: [...here.slice(0, depth), key], shape: shapeOf(schema), steps: i + 1 }] : [];
  });
  const below = (fieldsBelow(own.shape).get(key) ?? []).map(({ path, shape }) => {
    const parent = [...here, ...path.slice(0, -1)];
    // Under a field that the manifest has is likelier than under one that it lacks.
    const steps = path.filter((each) => each !== 0).length - (at.manifest.get(...parent).exists ? 1 : 0.5);
    return { path: [...parent, key], shape, steps };
  });
  const places = [...above, ...below].filter(({ shape }) => fits(at.value, shape));
  return places.sort((a, b) => a.steps - b.steps)[0]?.path;
}
