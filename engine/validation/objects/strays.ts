import { type Field, type FieldPath, formatPath } from '../../model/manifest';
import { type Problem, Severity } from '../../model/rule';
import type { Settings } from '../../model/settings';
import { listOf } from '../../model/text';
import { SCHEMA_RELEASE } from '../schemas';
import { misspelling, properPlace, resemblance, successor } from '../schemas/guess';
import { mapAbove } from '../indentation';
import type { Level } from '../schemas/mismatches';

/** An unknown field, with the names of the known ones that it accounts for. */
export interface Stray extends Problem {
  readonly meant: readonly (string | number)[];
  /** The key or the place that is right, if one is known. */
  readonly cure?: string;
}

export function stray(at: Field, levels: readonly Level[], { strict }: Settings): Stray {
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
  const map = strict ? undefined : mapAbove(at, shape);
  // An empty map just above is stronger evidence than a likeness to some field.
  if (map && (!map.exists || (!typo && !place))) return outdented(at, map, message);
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

function outdented(at: Field, map: Field, message: string): Stray {
  const cure = formatPath(map.path);
  const fix = `If the line lost its indent, indent it so that it is part of ${cure}. Otherwise remove it.`;
  return { at, message, fix, meant: map.path, cure };
}

/** A field that gained an indent. With a text as its value it may be a label after all, so that is no error. */
export function indented(at: Field, place: FieldPath): Stray {
  const cure = formatPath(place);
  return {
    at,
    message: `${at.path.at(-1)} is indented too far, so it is read as part of ${formatPath(at.path.slice(0, -1))}, and ${cure} is not set.`,
    fix: `Move it to ${cure}, by taking indent away.`,
    severity: at.string !== undefined && cure !== 'metadata.name' ? Severity.WARNING : undefined,
    meant: place,
    cure,
  };
}

function knownFields(names: string[]): string {
  if (!names.length) return 'No field is known here.';
  return `The fields here are ${names.length > 12 ? `${names.slice(0, 12).join(', ')} and others` : listOf(names, 'and')}.`;
}
