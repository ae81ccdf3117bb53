import { isDeepStrictEqual } from 'node:util';
import { compareText, groupBy } from './collections';
import type { Field, Manifest } from './manifest';
import type { TrafficPath } from './traffic-path';

/** Several fields that set one thing, of which the controller uses one. */
export interface Contest {
  /** What they set, as a noun: `the protocol version of Service/web`. */
  readonly setting: string;
  /** The field that counts. It need not exist: an object can win by saying nothing. */
  readonly winner: Field;
  /** Those that are absent, or that agree with the winner, are not reported. */
  readonly losers: readonly Field[];
  /** The controller's order of precedence, as a clause: `a Service's annotation comes before the Ingress's`. */
  readonly because: string;
  /** A whole sentence. By default: give both one value, or remove one. */
  readonly fix?: string;
  /** Whether the winner is a guess, as when the older object wins and the input has no ages. */
  readonly unsure?: boolean;
}

/** A scalar or a list of them as text, so that a list equals the annotation that has its items between commas. */
export function plainValue(field: Field): string | undefined {
  const text = field.items.length && field.strings.length ? field.strings.join(', ') : field.text;
  return text?.trim().replace(/\s*,\s*/g, ',');
}

/** The fields of a contest that ask for something else than they get. */
export function overriddenIn({ winner, losers }: Contest): Field[] {
  const agrees = (loser: Field): boolean =>
    isDeepStrictEqual(loser.value, winner.value) ||
    (plainValue(loser) !== undefined && plainValue(loser) === plainValue(winner));
  return losers.filter((loser) => loser.exists && !agrees(loser));
}

/** When an object was made, in a form that sorts. Only an export from a cluster has it. */
export function createdAt(manifest: Manifest): string | undefined {
  const { value, string } = manifest.get('metadata', 'creationTimestamp');
  return value instanceof Date ? value.toISOString() : string;
}

/** The Gateway API's order, in which the first wins: by age, then by name. One with no age is yet to be made. */
export function compareAge(a: Manifest, b: Manifest): number {
  return (
    compareText(createdAt(a) ?? '~', createdAt(b) ?? '~') ||
    compareText(`${a.namespace}/${a.name}`, `${b.namespace}/${b.name}`)
  );
}

export function olderFirst(manifests: readonly Manifest[]): Manifest[] {
  return manifests.toSorted(compareAge);
}

/** Whether the input shows that one of these objects is older than all the others. */
export function hasOldest(manifests: readonly Manifest[]): boolean {
  const [first, second] = olderFirst(manifests).map(createdAt);
  return first !== undefined && first !== second;
}

/**
 * Where a Service's annotation comes before its Ingress's. To override it for some backends is what that is for, so an
 * Ingress's value loses only if no backend is left to it.
 */
export function serviceOverIngress(
  paths: readonly TrafficPath[],
  keys: readonly string[],
  fieldOf: (manifest: Manifest, key: string) => Field,
): Contest[] {
  const annotated = paths.filter(({ backend }) => backend.service?.get('metadata', 'annotations').keys.length);
  const byIngress = annotated.length ? groupBy(paths, ({ entry }) => entry) : [];
  return [...byIngress].flatMap(([ingress, own]) =>
    keys.flatMap((key) => {
      const loser = fieldOf(ingress, key);
      if (!loser.exists) return [];
      const winners = own.map(({ backend }) => backend.service && fieldOf(backend.service, key));
      const isLost = winners.every((each) => each?.exists && plainValue(each) !== plainValue(loser));
      if (!isLost || !winners[0]) return [];
      const because = "a Service's annotation comes before the Ingress's";
      return [{ setting: `${key} for ${winners[0].manifest.label}`, winner: winners[0], losers: [loser], because }];
    }),
  );
}
