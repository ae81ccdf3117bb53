import type { Features, Rewrite } from '../../model/features';
import type { Field } from '../../model/manifest';
import type { Condition, Match } from '../../model/route';
import { fact } from '../../model/traffic-path';
import { parseDuration } from '../shared/go-duration';

/** A rule's matches. With none it has one, which does not exist and takes every request. */
export function matchesOf(rule: Field): Field[] {
  const { items } = rule.get('match');
  return items.length ? items : [rule.get('match', 0)];
}

function conditionAt(at: Field, on: Condition['on'], name: string): Condition {
  const [exact, prefix, regex] = ['exact', 'prefix', 'regex'].map((key) => at.get(key).text);
  const start = prefix?.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') ?? '';
  return { on, name, value: exact ?? regex ?? `${start}.*`, regex: exact === undefined };
}

export function uriOf(match: Field): Field {
  return match.get('uri', ['exact', 'regex'].find((key) => match.get('uri', key).exists) ?? 'prefix');
}

export function matchAt(match: Field): Match {
  const uri = uriOf(match);
  const type = uri.path.at(-1);
  const named = (key: string, on: Condition['on']): Condition[] =>
    match.get(key).keys.map((name) => conditionAt(match.get(key, name), on, name));
  const single = (key: string, on: Condition['on'], name: string): Condition[] =>
    match.get(key).exists ? [conditionAt(match.get(key), on, name)] : [];
  return {
    path: uri.string ?? '/',
    pathType: type === 'exact' || type === 'regex' ? type : 'starts-with',
    ...(match.get('ignoreUriCase').boolean && { ignoresCase: true }),
    conditions: [
      ...named('headers', 'header'),
      ...named('queryParams', 'query'),
      ...single('method', 'method', ''),
      ...single('authority', 'header', ':authority'),
      ...single('scheme', 'header', ':scheme'),
    ],
  };
}

/** Whether a match takes every request that reaches its rule. */
export function takesAll(match: Field): boolean {
  const { path, pathType } = matchAt(match);
  const anyPath = pathType === 'regex' ? path === '.*' : pathType === 'starts-with' && path === '/';
  return anyPath && conditionKeys(match).length === 0;
}

/** What a match asks for besides a path. */
export function conditionKeys(match: Field): string[] {
  return match.keys.filter((key) => !['name', 'uri', 'ignoreUriCase', 'statPrefix'].includes(key));
}

function rewriteAt(at: Field, { pathType }: Match): Rewrite | undefined {
  const [to, regex] = [at.get('uri').string, at.get('uriRegexRewrite')];
  if (to !== undefined) return { kind: pathType === 'starts-with' ? 'prefix' : 'path', to };
  return regex.exists
    ? { kind: 'regex', from: regex.get('match').text ?? '', to: regex.get('rewrite').text ?? '' }
    : undefined;
}

/** What a rule of a VirtualService does besides forwarding. */
export function featuresAt(rule: Field, match: Match): Features {
  const [redirect, cors, headers] = [
    rule.get('redirect'),
    rule.get('corsPolicy'),
    rule.get('headers', 'response', 'set'),
  ];
  const rewrite = rewriteAt(rule.get('rewrite'), match);
  const to = redirect.get('uri').string;
  const target = {
    scheme: redirect.get('scheme').string,
    host: redirect.get('authority').string,
    path: to === undefined ? undefined : ({ kind: 'path', to } as const),
    status: redirect.get('redirectCode').number ?? 301,
  };
  const list = (key: string): string[] | undefined => (cors.get(key).exists ? cors.get(key).strings : undefined);
  const policy = {
    origins: [
      ...cors.get('allowOrigins').items.flatMap((each) => each.get('exact').string ?? []),
      ...(list('allowOrigin') ?? []),
    ],
    methods: list('allowMethods'),
    headers: list('allowHeaders'),
    exposeHeaders: list('exposeHeaders'),
    credentials: cors.get('allowCredentials').boolean,
    maxAgeSeconds: parseDuration(cors.get('maxAge').text),
  };
  return {
    ...(redirect.exists && { redirect: fact(target, redirect) }),
    ...(rewrite && { rewrite: fact(rewrite, rule.get('rewrite')) }),
    ...(cors.exists && { cors: fact(policy, cors) }),
    ...(headers.exists && { responseHeaders: fact(Object.fromEntries(headers.stringMap), headers) }),
  };
}
