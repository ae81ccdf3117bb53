import { isIP } from 'node:net';
import { Refusal, refuse } from './errors';
import { isObject, type JsonObject } from './manifest';
import { isDnsLabel, isDnsSubdomain, isHost } from './names';
import { listOf, nearest, quote } from './text';

/** Checks one prop at run time, where plain JavaScript has no compiler. Returns each problem, starting with `name`. */
export type PropCheck = (value: unknown, name: string) => string[];

/** A check for every prop of an interface; the compiler keeps the two in step. */
export type PropChecks<T> = { readonly [K in keyof T]-?: PropCheck };

/** A cdk8s `Duration`, from any copy of cdk8s. */
interface DurationLike {
  toMilliseconds(options: { integral: boolean }): number;
}

export function secondsOf(duration: DurationLike): number {
  return duration.toMilliseconds({ integral: false }) / 1000;
}

/** Accepts what passes a test; `wanted` completes "is not ...", and should carry an example. */
export function that(wanted: string, test: (value: unknown) => boolean): PropCheck {
  return (value, name) => (test(value) ? [] : [`${name}: ${quote(value)} is not ${wanted}.`]);
}

export function textThat(wanted: string, test: (text: string) => boolean): PropCheck {
  return that(wanted, (value) => typeof value === 'string' && test(value));
}

export function integer(min: number, max: number, what = 'a whole number'): PropCheck {
  return that(`${what} from ${min} to ${max}`, (v) => Number.isInteger(v) && Number(v) >= min && Number(v) <= max);
}

export function oneOf(values: readonly string[], wanted = listOf(values.map(quote))): PropCheck {
  return textThat(wanted, (value) => values.includes(value));
}

export function duration(min: number, max: number): PropCheck {
  return (value, name) => {
    const known = typeof (value as Partial<DurationLike> | null)?.toMilliseconds === 'function';
    if (!known) return [`${name}: ${quote(value)} is not a Duration. Write, say, Duration.seconds(30), from cdk8s.`];
    const seconds = secondsOf(value as DurationLike);
    const fits = Number.isInteger(seconds) && seconds >= min && seconds <= max;
    return fits ? [] : [`${name}: ${seconds} s will not do. Give whole seconds, from ${min} to ${max}.`];
  };
}

export function listWith(item: PropCheck, least = 0): PropCheck {
  return (value, name) => {
    if (!Array.isArray(value)) return [`${name}: ${quote(value)} is not a list. Put it in square brackets.`];
    if (value.length < least) return [`${name}: the list is empty. Give at least ${least}.`];
    return Array.from(value).flatMap((each, i) => item(each, `${name}[${i}]`));
  };
}

/** A list in which nothing stands twice. */
export function distinct(item: PropCheck, least = 0): PropCheck {
  return (value, name) => {
    const problems = listWith(item, least)(value, name);
    const twice = problems.length ? undefined : (value as string[]).find((each, i, all) => all.indexOf(each) !== i);
    return twice === undefined ? problems : [`${name}: ${twice} is there twice. Remove one.`];
  };
}

/** A `Map`, a `Promise` and their like have no entries to read, so they would pass for an empty object. */
export function isRecord(value: unknown): value is JsonObject {
  return isObject(value) && /Object]$|Module]$/.test(Object.prototype.toString.call(value));
}

export function mapWith(key: PropCheck, item: PropCheck): PropCheck {
  return (value, name) =>
    isRecord(value)
      ? Object.entries(value).flatMap(([k, v]) => [...key(k, name), ...item(v, `${name}.${k}`)])
      : [`${name}: ${quote(value)} is not a plain object of names and values.`];
}

/**
 * An object with these props and no others. A prop that is `undefined` counts as absent. `hints` has the way out for
 * names that users are likely to try.
 */
export function shape<T>(
  checks: PropChecks<T>,
  required: readonly (keyof T & string)[] = [],
  hints: Readonly<Record<string, string>> = {},
): PropCheck {
  const known = new Map<string, PropCheck>(Object.entries(checks));
  return (value, name) => {
    if (!isRecord(value)) return [`${name || 'props'}: ${quote(value)} is not a plain object of props.`];
    const prefix = name && `${name}.`;
    const missing = new Set<string>(required.filter((key) => value[key] === undefined));
    const problems = Object.entries(value).flatMap(([key, given]) => {
      if (given === undefined) return [];
      const check = known.get(key);
      if (check) return check(given, prefix + key);
      const wayOut = Object.hasOwn(hints, key) ? hints[key] : wayOutFor(key, [...known.keys()]);
      // A required prop under a wrong name is one fault.
      for (const each of missing) if (new RegExp(`(mean|Use) ${each}\\b`).test(wayOut)) missing.delete(each);
      return [`${prefix}${key}: there is no such prop. ${wayOut}`];
    });
    return [...[...missing].map((key) => `${prefix}${key}: is required.`), ...problems];
  };
}

const MOST_LISTED = 8;

/** What to do about a key that is none of the known ones. */
export function wayOutFor(key: string, known: string[]): string {
  const near = nearest(key, known);
  if (near) return `Did you mean ${near}?`;
  if (known.length > MOST_LISTED) return "Remove it; Evenkeel's docs/props.md lists the props.";
  return `Remove it; the props are ${listOf(known, 'and') || 'none'}.`;
}

/** Throws all of a value's problems at once. `name` is where the user wrote it, such as `GkeIngress`. */
export function assertValid(check: PropCheck, value: unknown, name: string): void {
  const problems = check(value, name);
  if (problems.length) throw new Refusal(problems.join('\n'));
}

/** For a factory, to which plain JavaScript can pass more than it reads. */
export function assertArguments(given: number, most: number, name: string, wayOut: string): void {
  if (given > most) refuse(name, `it takes ${most ? 'one argument' : 'no argument'}. ${wayOut}`);
}

/** A name, or an object that has one. A cdk8s-plus object says what it is, and must then be of this kind. */
export function nameOfA(kind: 'Secret' | 'Service' | 'ServiceAccount'): PropCheck {
  return (value, name) => {
    if (!isObject(value)) return objectName(value, name);
    const { resourceType = `${kind.toLowerCase()}s` } = value;
    if (resourceType === `${kind.toLowerCase()}s`) return objectName(value.name, `${name}.name`);
    return [`${name}: ${quote(value.name)} is one of the ${String(resourceType)}. Give a ${kind}, or its name.`];
  };
}

export const boolean = that('true or false', (value) => typeof value === 'boolean');
export const text = textThat('a string', () => true);
export const nonEmptyText = textThat('a string with some text', (value) => value.trim() !== '');
export const port = integer(1, 65535, 'a port number');
export const dnsLabel = textThat('a DNS label: up to 63 lower-case letters, digits and inner hyphens', isDnsLabel);
export const objectName = textThat(
  'an object name: lower-case letters, digits, inner hyphens and dots',
  isDnsSubdomain,
);
export const host = textThat('a host name such as "shop.example.com": lower case, no scheme, port or path', isHost);
export const ipAddress = textThat('an IP address such as "203.0.113.7"', (value) => isIP(value) !== 0);
export const cidr = textThat('a CIDR range such as "10.0.0.0/16"', (value) => {
  const [, address = '', bits] = /^(.+)\/(\d{1,3})$/.exec(value) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
});
