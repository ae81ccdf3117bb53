import { resolveBackend } from './backend';
import { append, memoize, unique } from './collections';
import { filterFeatures } from './gateway-filters';
import { type Attachment, attachmentsOf } from './gateway-parents';
import type { Field, Manifest } from './manifest';
import type { ManifestIndex } from './manifest-index';
import { type Condition, type Link, type Match, type Outline, sharesOf } from './route';
import { certificateInSecret } from './tls-secrets';
import type { Listener } from './traffic-path';
import { olderFirst } from './precedence';

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';

/** The filter with which a rule of an HTTPRoute redirects to HTTPS, if it has one. */
export function httpsRedirectOf(rule: Field): Field | undefined {
  return rule.get('filters').items.find((filter) => filter.get('requestRedirect', 'scheme').string === 'https');
}

/** The plain listeners on which a Gateway redirects a host; the host is empty for routes that name none. */
const redirects = memoize((index: ManifestIndex) => {
  const byGateway = new Map<Manifest, Map<string, Field[]>>();
  for (const route of index.ofKind('HTTPRoute')) {
    if (!route.get('spec', 'rules').items.some(httpsRedirectOf)) continue;
    const hosts = route.get('spec', 'hostnames').strings;
    for (const { gateway, listeners } of attachmentsOf(index, route)) {
      if (!gateway) continue;
      const byHost = byGateway.get(gateway) ?? new Map<string, Field[]>();
      byGateway.set(gateway, byHost);
      for (const listener of listeners.filter((each) => each.get('protocol').string === 'HTTP')) {
        for (const host of hosts.length ? hosts : ['']) append(byHost, host, listener);
      }
    }
  }
  return byGateway;
});

/** A reference with a Service's `name` and `port`, and its part of the traffic. */
export interface WeightedRef {
  readonly ref: Field;
  readonly share: number;
}

/** Follows a backend of another kind, such as a proxy's own resource, to the Services behind it. */
export type BackendFollower = (backendRef: Field) => readonly WeightedRef[];

/** The routes of an HTTPRoute or GRPCRoute: one for each match of each rule. */
export function gatewayOutlines(index: ManifestIndex, entry: Manifest, follow?: BackendFollower): Outline[] {
  const attachments = attachmentsOf(index, entry);
  const picked = attachments.flatMap(({ listeners }) => listeners);
  const named = entry.get('spec', 'hostnames').strings;
  const hosts = named.length ? named : hostsOf(picked);
  const listeners = listenersOf(index, attachments, named);
  const secure = picked.find((listener) => listener.get('protocol').string === 'HTTPS');
  const certificate = certificateInSecret(index, secure?.get('tls', 'certificateRefs', 0, 'name'));
  return entry.get('spec', 'rules').items.flatMap((at) => {
    const [backends, features, matches] = [backendsOf(index, at, follow), filterFeatures(at), at.get('matches')];
    return (matches.items.length ? matches.items : [matches.get(0)]).map((written) => {
      const match = entry.kind === 'GRPCRoute' ? grpcMatch(written) : httpMatch(written);
      const hops = backends.map((backend) => ({ entry, hosts: named, path: match.path, ...backend }));
      return { entry, at, hosts, match, listeners, certificate, features, hops };
    });
  });
}

/** The links of all of an HTTPRoute's or GRPCRoute's routes. */
export function gatewayLinks(index: ManifestIndex, entry: Manifest): Link[] {
  return gatewayOutlines(index, entry).flatMap(({ hops }) => hops);
}

/** A route that names no host answers for those of its listeners. */
function hostsOf(listeners: readonly Field[]): string[] {
  const hosts = listeners.map((listener) => listener.get('hostname').string ?? '');
  return hosts.includes('') ? [] : unique(hosts);
}

function backendsOf(
  index: ManifestIndex,
  rule: Field,
  follow?: BackendFollower,
): Pick<Link, 'at' | 'backend' | 'share' | 'weight'>[] {
  const refs = rule.get('backendRefs').items;
  const shares = sharesOf(refs.map((at) => at.get('weight').number ?? 1));
  return refs.flatMap((at, i) => {
    const isService = (at.get('kind').string ?? 'Service') === 'Service' && !at.get('group').string;
    return (isService ? [{ ref: at, share: 1 }] : (follow?.(at) ?? [])).map(({ ref, share }) => {
      const [name = '', namespace] = [ref.get('name').text, ref.get('namespace').text];
      const backend = resolveBackend(index, ref.manifest, name, ref.get('port').intOrString, namespace);
      return { at, backend, share: shares[i] * share, weight: (refs.length > 1 ? at : ref).get('weight') };
    });
  });
}

function conditionsAt(list: Field, on: Condition['on']): Condition[] {
  return list.items.map((each) => ({
    on,
    name: each.get('name').text ?? '',
    value: each.get('value').text ?? '',
    ...(each.get('type').string === 'RegularExpression' && { regex: true }),
  }));
}

function httpMatch(match: Field): Match {
  const [type, method] = [match.get('path', 'type').string, match.get('method').string];
  const conditions = [
    ...conditionsAt(match.get('headers'), 'header'),
    ...conditionsAt(match.get('queryParams'), 'query'),
  ];
  if (method) conditions.push({ on: 'method', name: '', value: method });
  const pathType = type === 'Exact' ? 'exact' : type === 'RegularExpression' ? 'regex' : 'prefix';
  return { path: match.get('path', 'value').string ?? '/', pathType, conditions };
}

/** A gRPC call is a request for `/SERVICE/METHOD`. */
function grpcMatch(match: Field): Match {
  const [service, method] = [match.get('method', 'service').string, match.get('method', 'method').string];
  const conditions = conditionsAt(match.get('headers'), 'header');
  if (match.get('method', 'type').string === 'RegularExpression' || (method && !service)) {
    return { path: `/${service ?? '[^/]+'}/${method ?? '[^/]+'}`, pathType: 'regex', conditions };
  }
  return {
    path: method ? `/${service}/${method}` : `/${service ?? ''}`,
    pathType: method ? 'exact' : 'prefix',
    conditions,
  };
}

/** The rule of an HTTPRoute or GRPCRoute that a link or a route belongs to. */
export function ruleOf({ entry, at }: Pick<Link, 'entry' | 'at'>): Field {
  return entry.get(...at.path.slice(0, 3));
}

/** The listeners that serve a route, and those that redirect its hosts to HTTPS. */
function listenersOf(index: ManifestIndex, attachments: readonly Attachment[], hosts: readonly string[]): Listener[] {
  const found = new Map<string, Listener>();
  const add = (listener: Field, redirecting: boolean): void => {
    const protocol = listener.get('protocol').string === 'HTTPS' ? 'HTTPS' : 'HTTP';
    const port = listener.get('port').number;
    found.set(`${protocol} ${port}`, { port, protocol, redirects: redirecting });
  };
  for (const { gateway } of attachments) {
    const byHost = gateway && redirects(index).get(gateway);
    for (const host of ['', ...hosts]) for (const listener of byHost?.get(host) ?? []) add(listener, true);
  }
  for (const { listeners } of attachments) for (const listener of listeners) add(listener, false);
  return [...found.values()];
}

/** Finds the policies of a kind by the object that their `targetRef` or `targetRefs` name. Make one for each kind. */
export function policiesOfKind(kind: string): (index: ManifestIndex, target: Manifest | undefined) => Manifest[] {
  const byTarget = memoize((index: ManifestIndex) => {
    const policies = new Map<Manifest | undefined, Manifest[]>();
    for (const policy of olderFirst(index.ofKind(kind))) {
      for (const ref of targetRefsOf(policy)) {
        const target = index.find(ref.get('kind').string ?? '', ref.get('name').text, policy);
        if (target) append(policies, target, policy);
      }
    }
    return policies;
  });
  return (index, target) => byTarget(index).get(target) ?? [];
}

export function targetRefsOf(policy: Manifest): Field[] {
  return [policy.get('spec', 'targetRef'), ...policy.get('spec', 'targetRefs').items].filter((ref) => ref.exists);
}
