import { refuse } from '../../../model/errors';
import type { RouteIntent } from '../../../model/intent';
import { listOf } from '../../../model/text';
import { type Attributes, type AttributeValues, writeAttributes } from '../attributes';

/** The only headers that an ALB sets. Each is an attribute of a listener, and so holds for every app there. */
const CORS = ['Allow-Origin', 'Allow-Methods', 'Allow-Headers', 'Allow-Credentials', 'Expose-Headers', 'Max-Age'];
const SECURITY = ['Strict-Transport-Security', 'Content-Security-Policy', 'X-Content-Type-Options', 'X-Frame-Options'];
const BY_KEY = new Map(
  [...SECURITY, ...CORS.map((name) => `Access-Control-${name}`)].map((name) => [keyOf(name), name]),
);
const LONGEST_VALUE = 1024;

function keyOf(header: string): string {
  return `routing.http.response.${header.toLowerCase().replaceAll('-', '_')}.header_value`;
}

export function readHeaders(attributes: Attributes): [name: string, value: string][] {
  return [...BY_KEY].flatMap(([key, name]) => {
    const value = attributes.get(key)?.value;
    return value ? [[name, value]] : [];
  });
}

/** The listener attributes for the headers that all of an ALB's apps want. */
export function headerAttributes(balancer: string, routes: readonly RouteIntent[], group?: string): AttributeValues {
  const all = routes.map((route) => attributesFor(balancer, route));
  const wanted = new Set(all.map(writeAttributes));
  if (wanted.size > 1 || (group && [...wanted].some(Boolean))) {
    const wayOut = group ? 'Leave the group out' : 'Set them on the Entrance alone';
    const reason = 'an ALB sets headers for a whole listener, so they would reach the other apps there.';
    refuse('responseHeaders', `${reason} ${wayOut}, or set them in the app.`);
  }
  return all.at(0) ?? {};
}

function attributesFor(balancer: string, { features }: RouteIntent): AttributeValues {
  const pairs = Object.entries(features?.responseHeaders ?? {}).map(([name, value]) => {
    if (BY_KEY.get(keyOf(name))?.toLowerCase() !== name.toLowerCase()) {
      const known = listOf([...SECURITY, "CORS's"], 'and');
      refuse('responseHeaders', `${balancer} cannot set ${name}, only ${known}. Set it in the app.`);
    }
    if (value.length > LONGEST_VALUE) {
      refuse('responseHeaders', `${balancer} takes ${LONGEST_VALUE} characters for ${name}. Set it in the app.`);
    }
    return [keyOf(name), value];
  });
  return Object.fromEntries(pairs.sort()) as AttributeValues;
}
