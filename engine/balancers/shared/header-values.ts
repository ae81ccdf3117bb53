import type { Features } from '../../model/features';
import type { RouteIntent } from '../../model/intent';
import { fact } from '../../model/traffic-path';

type Headers = Readonly<Record<string, string>>;

export function mapValues(headers: Headers, change: (value: string, name: string) => string): Headers {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, change(value, name)]));
}

/** The route with its response headers as a balancer must be given them, so that it reads no variable into them. */
export function withEscapedHeaders(route: RouteIntent, escape: (value: string, name: string) => string): RouteIntent {
  const headers = route.features?.responseHeaders;
  return headers ? { ...route, features: { ...route.features, responseHeaders: mapValues(headers, escape) } } : route;
}

/** The features with their response headers as clients get them, from a proxy that reads `%%` as `%`. */
export function withUnescapedHeaders(features: Features): Features {
  const { value, at } = features.responseHeaders ?? {};
  if (!value) return features;
  return {
    ...features,
    responseHeaders: fact(
      mapValues(value, (each) => each.replaceAll('%%', '%')),
      at,
    ),
  };
}
