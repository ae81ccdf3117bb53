import { parseJson } from '../../../balancers/shared/annotations';
import { Field, formatPath, isObject } from '../../../model/manifest';
import type { Schema } from '../../../model/schema';
import { quote } from '../../../model/text';
import { mismatchesOf } from '../../schemas/mismatches';
import { shapeOf } from '../../schemas/shape';

/** A value as Go reads it: keys match in any case, and unknown ones are dropped. */
function asGoReads(value: unknown, schema: Schema): unknown {
  const shape = shapeOf(schema);
  if (shape.type === 'list' && Array.isArray(value)) return value.map((item) => asGoReads(item, shape.item));
  if (shape.type !== 'object' || !isObject(value)) return value;
  const written = new Map(Object.entries(value).map(([key, each]) => [key.toLowerCase(), each]));
  return Object.fromEntries(
    [...shape.fields].map(([key, field]) => [key, asGoReads(written.get(key.toLowerCase()), field)]),
  );
}

/** What an annotation's JSON must be like and is not, as the end of "it must be ...". */
export function jsonFault(at: Field, schema: Schema): string | undefined {
  const root = new Field(at.manifest, asGoReads(parseJson(at.text), schema));
  const [first] = mismatchesOf(root, schema);
  if (!first || first.type === 'unknown' || first.type === 'indented') return undefined;
  if (first.type === 'breach') return `JSON without this fault: ${first.breach.reason}`;
  const { shape, path } = first;
  if (first.type === 'missing') return `JSON that has ${formatPath(path)}`;
  const wanted = shape.type === 'scalar' ? shape.wanted : shape.type === 'list' ? 'a list' : 'an object';
  return path.length
    ? `JSON in which ${formatPath(path)} is ${wanted}, not ${quote(root.get(...path).value)}`
    : `${wanted} in JSON`;
}
