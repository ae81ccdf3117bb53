import { relative } from 'node:path';
import { unique } from '../../engine/model/collections';
import { type JsonObject, Manifest } from '../../engine/model/manifest';
import type { Target, Uninspected } from '../../engine/source/repository/target';
import type { ClusterPair, Side } from './sides';

/** The same for a file on either side. A side that is one file has only that one. */
function placeIn({ folder }: Side, file = ''): string {
  return folder === undefined ? '' : relative(folder, file);
}

/** Whether an object of the other side may be in a part of this one that cannot be read. */
function mayHide(side: Side, other: Side): (manifest: Manifest) => boolean {
  const { errors, texts, manifests, templates } = side.input;
  const files = unique([...errors.map(({ file }) => file), ...templates]);
  const words = new Set(files.flatMap((file) => texts.get(file)?.match(/[\w.-]+/g) ?? []));
  const partlyRead = new Set(manifests.map(({ origin }) => origin.file));
  const whollyLost = new Set(files.filter((file) => !partlyRead.has(file)).map((file) => placeIn(side, file)));
  return ({ kind, name, origin }) =>
    !manifests.length || (words.has(kind) && words.has(name)) || whollyLost.has(placeIn(other, origin.file));
}

/** Copies of the objects that a side lacks only because it cannot be read in full. */
function standIns(
  own: readonly Manifest[],
  others: readonly Manifest[],
  hides: (each: Manifest) => boolean,
): Manifest[] {
  const present = new Set(own.flatMap(({ label, namespace }) => [`${label} ${namespace}`, label]));
  const isPresent = ({ label, namespace }: Manifest): boolean =>
    namespace ? present.has(`${label} ${namespace}`) || present.has(`${label} `) : present.has(label);
  return others
    .filter((each) => !isPresent(each) && hides(each))
    .map((each) => new Manifest(each.get().value as JsonObject, each.origin));
}

/** An object in a file that cannot be read would look removed or new, so it is taken to be as on the other side. */
export function withUnreadableUnchanged(pairs: readonly ClusterPair[], old: Side, next: Side): readonly ClusterPair[] {
  const [oldHides, nextHides] = [
    [old, next],
    [next, old],
  ].map(([side, other]) => (side.input.errors.length || side.input.templates.size ? mayHide(side, other) : undefined));
  return pairs.map(({ before, after, targets }) => {
    const hides = [
      hasOwnGap(targets[0], targets[1]) ? all : oldHides,
      hasOwnGap(targets[1], targets[0]) ? all : nextHides,
    ];
    return {
      before: hides[0] ? [...before, ...standIns(before, after, hides[0])] : before,
      after: hides[1] ? [...after, ...standIns(after, before, hides[1])] : after,
      targets,
    };
  });
}

const all = (): boolean => true;

/** Whether a target lacks objects, for want of rendering, that it may have on the other side. */
function hasOwnGap(target?: Target, other?: Target): boolean {
  if (!target?.gaps.length) return false;
  return !target.manifests.length || target.gaps.some((gap) => !other?.gaps.includes(gap));
}

/** What either side left out. What both did is named once, as the new side has it. */
export function uninspectedIn(old: Side, next: Side): Uninspected[] {
  const keyed = (side: Side): [string, Uninspected][] =>
    side.input.uninspected.map((each) => [
      `${placeIn(side, each.file)} ${each.file.startsWith(each.name) ? '' : each.name}`,
      each,
    ]);
  return [...new Map([...keyed(old), ...keyed(next)]).values()];
}
