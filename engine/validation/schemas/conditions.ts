import { parseDuration } from '../../balancers/shared/go-duration';
import { groupBy, remember } from '../../model/collections';
import { type Field, formatPath } from '../../model/manifest';
import { countOf, listOf, quote } from '../../model/text';
import { existing, placeOf, select, valueOr, witnessOf } from './selectors';
import { shapeOf } from './shape';

/** One way in which an object breaks a condition. */
export interface Breach {
  readonly at: Field;
  /** What is wrong, as a clause. */
  readonly reason: string;
  readonly fix: string;
  /** The value that was plainly meant. */
  readonly meant?: string;
  /** Whether the fault is that something is absent. */
  readonly absent?: boolean;
  /** The other fields that make it a fault. */
  readonly restsOn?: readonly Field[];
}

type Verb = (holder: Field, words: readonly string[]) => Breach[];

const NONE: Breach[] = [];
const nameOf = (at: Field): string => formatPath(at.path) || 'it';
const keyOf = (at: Field): string => String([...at.path].reverse().find((key) => typeof key === 'string'));

const needs: Verb = (holder, paths) => {
  if (paths.some((path) => existing(holder, path).length)) return NONE;
  const places = paths.map((path) => placeOf(holder, path));
  const names = listOf(places.map((at) => formatPath(at.path.slice(holder.path.length))));
  const at = places.length > 1 ? holder : places[0];
  return [{ at, reason: `${nameOf(holder)} has no ${names}`, fix: `Add ${names}.`, absent: true }];
};

const forbids: Verb = (holder, paths) =>
  paths
    .flatMap((path) => existing(holder, path))
    .map((at) => ({
      at,
      reason: `${nameOf(at)} may not be ${at.string ? quote(at.string) : 'set'}`,
      fix: 'Remove it.',
    }));

const apart: Verb = (holder, paths) => {
  const set = paths.flatMap((path) => existing(holder, path).slice(0, 1));
  if (set.length < 2) return NONE;
  const reason = `${listOf(set.map(nameOf), 'and')} exclude each other`;
  return [{ at: set[1], reason, fix: 'Keep one of them.' }];
};

const picks: Verb = (holder, [chooser, ...choices]) => {
  const { at, text } = valueOr(holder, chooser);
  const blocks = choices.map((choice) => {
    const [value, key = value[0].toLowerCase() + value.slice(1)] = choice.split(':');
    return { value, key, block: holder.child(key) };
  });
  const own = blocks.find(({ value }) => value === text);
  const other = blocks.find((each) => each !== own && each.block.exists);
  const chosen = `${nameOf(at)} is ${text === undefined ? 'not set' : quote(text)}`;
  if (other) {
    const cure = own && !own.block.exists ? `put ${own.key} in its place` : `remove ${other.key}`;
    const fix = `Set ${keyOf(at)}: ${other.value}, or ${cure}.`;
    return [{ at: other.block, reason: `${chosen}, which does not go with ${other.key}`, fix, restsOn: [at] }];
  }
  if (!own || own.block.exists) return NONE;
  const fix = `Put its settings under ${own.key}, or change its ${keyOf(at)}.`;
  return [{ at: holder, reason: `${chosen}, but there is no ${own.key} beside it`, fix, absent: true }];
};

/** Judges the values that a path leads to or, for a map, its keys. */
const hasForm =
  (ofKeys: boolean): Verb =>
  (holder, [path, ...notation]) =>
    existing(holder, ofKeys ? `${path}.*` : path).flatMap((at) => {
      const [shape, value] = [shapeOf(notation.join(' ')), ofKeys ? at.path.at(-1) : at.value];
      if (shape.type !== 'scalar' || shape.accepts(value)) return NONE;
      const reason = `${ofKeys ? `a key of ${nameOf(placeOf(holder, path))}` : nameOf(at)} is ${quote(value)}`;
      const meant = at.string && !ofKeys && shape.accepts(`/${at.string}`) ? `/${at.string}` : undefined;
      return [{ at, reason: `${reason}, but must be ${shape.wanted}`, fix: `Make it ${shape.wanted}.`, meant }];
    });

const count: Verb = (holder, [path, range]) => {
  const [least, most] = range.split('..').map((bound) => (bound ? Number(bound) : Infinity));
  const { length } = existing(holder, path);
  if (length >= least && length <= most) return NONE;
  const at = placeOf(holder, path);
  const filter = /\[([^\]]+)\]$/.exec(path)?.[1].replace('=', ' ');
  const inner = /\]\.(\w+)\[\]$/.exec(path)?.[1];
  const items = `${inner ? `${length} ${inner} in all` : countOf(length, 'item')}${filter ? ` with ${listOf(filter.split('|'))}` : ''}`;
  const [bound, fix] = length < least ? [`needs at least ${least}`, 'Add one.'] : [`may have ${most}`, `Keep ${most}.`];
  return [{ at, reason: `${nameOf(at)} has ${items}, but ${bound}`, fix, absent: length < least }];
};

/** The groups of two or more items that agree in some fields or, with none named, in their value. */
function alike(items: readonly Field[], keys: readonly string[]): Field[][] {
  if (items.length < 2) return [];
  const identity = (item: Field): string =>
    JSON.stringify(keys.length ? keys.map((key) => valueOr(item, key).text ?? '') : item.value);
  return [...groupBy(items, identity).values()].filter((group) => group.length > 1);
}

const unique: Verb = (holder, [path, ...keys]) =>
  alike(select(holder, path), keys).map(([first, at]) => {
    const set = keys.map((key) => valueOr(at, key).at).filter((field) => field.exists);
    const same = listOf(set.length ? set.map((field) => `${keyOf(field)} ${quote(field.value)}`) : ['value'], 'and');
    return {
      at,
      reason: `${nameOf(at)} repeats the ${same} of ${nameOf(first)}`,
      fix: 'Merge the two, or remove one.',
    };
  });

const uniform: Verb = (holder, [path, field, ...keys]) =>
  alike(select(holder, path), keys).flatMap((group) => {
    const [has, lacks] = [true, false].map((wanted) => group.find((item) => Boolean(item.get(field).text) === wanted));
    if (!has || !lacks) return NONE;
    const reason = `${nameOf(has)} and ${nameOf(lacks)} name one object, and only the first sets ${field}`;
    return [{ at: lacks, reason, fix: `Give each its own ${field}, or keep one.` }];
  });

const ordered =
  (mayEqual: boolean): Verb =>
  (holder, words) => {
    const [low, high] = words.map((written) => valueOr(holder, written));
    const [a, b] = [low, high].map(({ text }) => parseDuration(text) ?? Number(text));
    if (!(a > b || (a === b && !mayEqual))) return NONE;
    const reason = `${nameOf(low.at)} (${low.text}) is ${mayEqual ? 'more than' : 'not less than'} ${keyOf(high.at)} (${high.text})`;
    const fix = `Raise ${keyOf(high.at)} ${mayEqual ? 'to' : 'above'} ${low.text}, or lower ${keyOf(low.at)}.`;
    return [{ at: low.at.exists ? low.at : high.at, reason, fix }];
  };

const VERBS: Readonly<Record<string, Verb>> = {
  needs,
  forbids,
  apart,
  one: (holder, paths) => [...needs(holder, paths), ...apart(holder, paths)],
  picks,
  is: hasForm(false),
  keys: hasForm(true),
  count,
  unique,
  uniform,
  below: ordered(false),
  upTo: ordered(true),
};

const parsed = remember((condition) => {
  const [, tests, clause, fix] = /^(?:if (.+?): )?(.+?)(?: => (.+))?$/.exec(condition) ?? [];
  const [name, ...words] = clause.split(' ');
  if (!VERBS[name]) throw new Error(`Unknown verb in the condition "${condition}".`);
  return { tests: tests?.split(' ') ?? [], verb: VERBS[name], words, fix: fix as string | undefined };
});

function stateOf(at: Field): string {
  return `${nameOf(at)} is ${at.text === undefined ? (at.exists ? 'set' : 'not set') : quote(at.value)}`;
}

/** How an object breaks a condition in the notation of model/schema.ts. */
export function breachesOf(holder: Field, condition: string): readonly Breach[] {
  const { tests, verb, words, fix } = parsed(condition);
  if (!tests.every((test) => witnessOf(holder, test))) return NONE;
  const breaches = verb(holder, words);
  if (!breaches.length) return NONE;
  const witnesses = tests.flatMap((test) => {
    const at = witnessOf(holder, test);
    // That a field has its default is not worth a mention.
    return at && (at.exists || test.includes('!')) ? [at] : [];
  });
  return breaches.map((breach) => {
    const causes = witnesses.filter((at) => nameOf(at) !== nameOf(breach.at));
    return {
      ...breach,
      reason: causes.length ? `${breach.reason}, since ${listOf(causes.map(stateOf), 'and')}` : breach.reason,
      fix: breach.meant ? `Write ${quote(breach.meant)}.` : (fix ?? breach.fix),
      restsOn: [...(breach.restsOn ?? []), ...causes.filter((at) => at.text !== undefined)],
    };
  });
}
