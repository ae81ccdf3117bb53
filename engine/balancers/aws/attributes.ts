import type { Field } from '../../model/manifest';
import { nearest, quote } from '../../model/text';
import { aBoolean, anInteger, oneOfValues, parseBoolean, parseInteger } from '../shared/annotations';
import type { AnnotationSpec, ValueCheck } from '../../model/annotation-catalog';

/** The `key=value` pairs of an annotation, each with the field that set it. */
export type Attributes = ReadonlyMap<string, { readonly value: string; readonly at: Field }>;

/** Attributes to write; one whose value is `undefined` is left out. */
export type AttributeValues = Readonly<Record<string, string | number | boolean | undefined>>;

export const DRAIN = 'deregistration_delay.timeout_seconds';
export const STICKY = 'stickiness.enabled';
export const STICKY_TYPE = 'stickiness.type';
export const CROSS_ZONE = 'load_balancing.cross_zone.enabled';

/** AWS's deregistration delay, in seconds, when none is set. */
export const DEFAULT_DRAIN = 300;

function splitPair(item: string): [string, string | undefined] {
  const equals = item.indexOf('=');
  return equals < 1 ? [item, undefined] : [item.slice(0, equals), item.slice(equals + 1)];
}

/** The items of a list in which a backslash makes the next character plain text. */
function itemsOf(text = ''): string[] {
  const items = text.match(/(?:\\.?|[^,\\])+/gs) ?? [];
  return items.map((item) => item.replace(/\\(.)/gs, '$1').trim()).filter(Boolean);
}

/** A later annotation overrides an earlier one, key by key. */
export function readAttributes(...fields: Field[]): Attributes {
  const attributes = new Map<string, { value: string; at: Field }>();
  for (const at of fields) {
    for (const [key, value] of itemsOf(at.text).map(splitPair)) {
      if (value !== undefined) attributes.set(key, { value, at });
    }
  }
  return attributes;
}

export function writeAttributes(values: AttributeValues): string {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${String(value).replace(/[\\,]/g, '\\$&')}`)
    .join(',');
}

export function flag(attributes: Attributes, key: string): boolean | undefined {
  return parseBoolean(attributes.get(key)?.value);
}

export function amount(attributes: Attributes, key: string): number | undefined {
  return parseInteger(attributes.get(key)?.value);
}

/** Whose attribute a key is, for the families that are often put in the wrong list. */
function homeOf(key: string): string | undefined {
  if (/^(stickiness|deregistration_delay|slow_start|preserve_client_ip|proxy_protocol_v2)\./.test(key)) {
    return 'target group';
  }
  return /^(idle_timeout|deletion_protection|access_logs|client_keep_alive)\./.test(key) ? 'load balancer' : undefined;
}

/** Checks a list of attributes. AWS keeps adding them, so an unlisted key is a fault only if it looks like a typo. */
export function attributesWith(checks: Readonly<Record<string, ValueCheck>>): ValueCheck {
  const known = new Map(Object.entries(checks));
  const homes = new Set([...known.keys()].map(homeOf));
  const problemOf = (item: string): string | undefined => {
    const [key, value] = splitPair(item);
    if (value === undefined) return `key=value pairs with commas between them, which ${quote(item)} is not`;
    if (known.has(key) && /\s[\w.]+=/.test(value)) return `a list with a comma after the value of ${key}`;
    const wanted = known.get(key)?.(value);
    if (wanted) return `a list in which ${key} is ${wanted}`;
    const home = known.has(key) ? undefined : homeOf(key);
    if (home && !homes.has(home)) return `a list without ${key}, which is an attribute of the ${home}`;
    const meant = known.has(key) ? undefined : nearest(key, known.keys());
    return meant && `a list that says ${meant} and not ${quote(key)}`;
  };
  return (text) => itemsOf(text).map(problemOf).find(Boolean);
}

/** For a list of target group attributes that only describes stickiness. */
export const lacksStickiness: AnnotationSpec['lacks'] = (_annotations, value) => {
  const keys = value.split(',').map((item) => splitPair(item.trim())[0]);
  return keys.every((key) => key.startsWith('stickiness.') && key !== STICKY)
    ? `${STICKY}=true to the list`
    : undefined;
};

/** What the target groups of both ALBs and NLBs take. */
export const TARGET_GROUP_ATTRIBUTES: Readonly<Record<string, ValueCheck>> = {
  [DRAIN]: anInteger(0, 3600),
  [STICKY]: aBoolean,
  [CROSS_ZONE]: oneOfValues('true', 'false', 'use_load_balancer_configuration'),
};

/** What both kinds of balancer take. */
export const BALANCER_ATTRIBUTES: Readonly<Record<string, ValueCheck>> = {
  'deletion_protection.enabled': aBoolean,
  'access_logs.s3.enabled': aBoolean,
};

/** The ranges in a list of status codes such as `200,301-302`; `undefined` if it is not one. */
function statusRanges(text: string): [number, number][] | undefined {
  const matches = text.split(',').map((item) => /^\s*(\d{1,3})(?:-(\d{1,3}))?\s*$/.exec(item));
  const ranges = matches.flatMap((m): [number, number][] => (m ? [[Number(m[1]), Number(m[2] ?? m[1])]] : []));
  return ranges.length === matches.length ? ranges : undefined;
}

export function acceptsStatus(codes: string, status: number): boolean {
  return statusRanges(codes)?.some(([low, high]) => low <= status && status <= high) ?? false;
}

/** Codes below 100 are gRPC's. */
export function statusCodes(max: number): ValueCheck {
  const fits = ([low, high]: [number, number]): boolean => low <= high && (high < 100 || (low >= 200 && high <= max));
  return (value) =>
    statusRanges(value)?.every(fits) ? undefined : `status codes from 200 to ${max}, such as "200,204" or "200-399"`;
}
