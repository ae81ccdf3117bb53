import { append, groupBy } from '../../../model/collections';
import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import { delegateOf, gatewayAt, gatewaysFor, MESH, virtualServicesIn } from '../bindings';
import { DOCS } from '../facts';
import { conditionKeys, matchAt, matchesOf, uriOf } from '../matches';

export const matchIneffective: Rule = {
  id: 'istio-match-ineffective',
  severity: Severity.WARNING,
  summary: 'A rule of a VirtualService does not get, or does not pass on, the requests that it is written for.',
  explanation:
    'The first rule that fits wins, however narrow a later one is. A prefix is plain text, a regex must match the ' +
    'whole path, and a rewrite replaces exactly the characters of the prefix.',
  source: `${DOCS}/concepts/traffic-management/#routing-rule-precedence`,
  check({ cluster: { index }, report }) {
    for (const entry of virtualServicesIn(index)) {
      const earlier = new EarlierMatches();
      for (const rule of entry.get('spec', 'http').items) {
        for (const match of matchesOf(rule)) {
          const problem = shadowed(rule, match, earlier) ?? misread(match) ?? badSlash(rule, match, earlier);
          if (problem) report(problem);
          earlier.add(rule, match);
        }
        outsideParent(index, rule).forEach(report);
      }
    }
    rivals(index).forEach(report);
  },
};

const same = (a: Field, b: Field): boolean => JSON.stringify(a.value) === JSON.stringify(b.value);
const outcomeOf = (rule: Field): string =>
  JSON.stringify({ ...(rule.value as object), name: undefined, match: undefined });

/** Whether every request that the narrow match takes has what the wide one asks for besides a path. */
function hasConditionsOf(narrow: Field, wide: Field): boolean {
  return conditionKeys(wide).every((key) =>
    ['headers', 'queryParams'].includes(key)
      ? wide.get(key).keys.every((name) => same(wide.get(key, name), narrow.get(key, name)))
      : same(wide.get(key), narrow.get(key)),
  );
}

/** The matches so far, by their path. */
class EarlierMatches {
  private readonly byPath = new Map<string, { rule: Field; match: Field }[]>();

  add(rule: Field, match: Field): void {
    const { path = '/', pathType } = matchAt(match);
    const key =
      pathType === 'regex' && /^\^?\/?\.\*\$?$/.test(path)
        ? 'starts-with '
        : `${pathType} ${path === '/' && pathType !== 'exact' ? '' : path}`;
    append(this.byPath, key, { rule, match });
  }

  /** The first that takes every request of this match, or those for this path. */
  covering(match: Field, path = matchAt(match).path ?? '/'): { rule: Field; match: Field } | undefined {
    const { pathType, ignoresCase } = matchAt(match);
    const plain = ignoresCase
      ? ''
      : pathType === 'regex'
        ? (/^\^?([\w/-]*)(?![*?{])/.exec(path.includes('|') ? '' : path)?.[1] ?? '')
        : path;
    const prefixes = Array.from({ length: plain.length + 1 }, (_, i) => `starts-with ${plain.slice(0, i)}`);
    return [...prefixes, ...(ignoresCase ? [] : [`${pathType} ${path}`])]
      .flatMap((key) => this.byPath.get(key) ?? [])
      .find((each) => hasConditionsOf(match, each.match));
  }
}

function shadowed(rule: Field, match: Field, earlier: EarlierMatches): Problem | undefined {
  const first = earlier.covering(match);
  if (!first || outcomeOf(first.rule) === outcomeOf(rule)) return undefined;
  const takes = uriOf(first.match).exists ? `all that matches ${quote(uriOf(first.match).string)}` : 'every path';
  return {
    at: match.exists ? match : rule,
    subject: matchAt(match).path,
    message: `This ${match.exists ? 'match' : 'rule'} never fires: http[${first.rule.path.at(-1)}] comes first and takes ${takes}, and Istio goes by order and not by the closest match.`,
    fix: match.exists
      ? 'Put the narrower rule first.'
      : 'Give the earlier rule a match, or make the two one rule with weighted destinations.',
  };
}

function misread(match: Field): Problem | undefined {
  const at = uriOf(match);
  const { path = '/', pathType } = matchAt(match);
  const fault = (what: string, fix: string): Problem => ({
    ...{ at, subject: path, fix },
    message: `${quote(path)} ${what}, so the requests meant for it get 404 or go to a later rule.`,
  });
  if (pathType === 'regex') {
    const isGlob = /^[\w/-]*\/\*$/.test(path);
    const isStart = /^\^[\w/-]+$/.test(path);
    const prefix = path.replace(/^\^|\*$/g, '');
    return isGlob || isStart
      ? fault('is a regex that must match the whole path, and takes nothing below it', `Write prefix: ${prefix}.`)
      : undefined;
  }
  if (path.includes('?')) {
    return fault('has a query, which is no part of the path', 'Match the query with queryParams.');
  }
  return path && !path.startsWith('/')
    ? fault('does not start with a slash, as every path does', `Write /${path}.`)
    : undefined;
}

/** A prefix and its replacement must agree on the last slash. */
function badSlash(rule: Field, match: Field, earlier: EarlierMatches): Problem | undefined {
  const { path = '/', pathType } = matchAt(match);
  const at = rule.get('rewrite', 'uri');
  const to = at.string;
  if (!to?.startsWith('/') || pathType !== 'starts-with' || path.endsWith('/') === to.endsWith('/')) return undefined;
  const below = `${path.replace(/\/$/, '')}/`;
  if (path !== below && earlier.covering(match, below)) return undefined;
  return {
    at,
    subject: path,
    message: `The rewrite replaces exactly ${quote(path)}, so ${below}a reaches the app as ${to}${path === below ? '' : '/'}a, which most apps answer with 404.`,
    fix: path === below ? `Rewrite to ${to}/.` : `Put a match with prefix: ${below} before this one.`,
  };
}

/** Istio drops the rules of a delegate that are not within the rule that hands requests to it. */
function outsideParent(index: ManifestIndex, parent: Field): Problem[] {
  const rules = delegateOf(index, parent)?.get('spec', 'http').items ?? [];
  const scopes = matchesOf(parent).map(matchAt);
  if (!rules.length || scopes.some(({ pathType }) => pathType === 'regex')) return [];
  return rules.flatMap(matchesOf).flatMap((match) => {
    const [at, { path = '/', pathType }] = [uriOf(match), matchAt(match)];
    if (!at.exists || pathType === 'regex' || scopes.some((scope) => path.startsWith(scope.path ?? '/'))) return [];
    const message = `${parent.manifest.label} hands over only ${quote(scopes[0].path)}, and ${quote(path)} is not within that. The rule is dropped, and its requests get 404.`;
    return { at, message, fix: `Write the whole path, starting with ${scopes[0].path}.` };
  });
}

/** A gateway joins the VirtualServices of one host by their age, so of two that have the same match one gets nothing. */
function rivals(index: ManifestIndex): Problem[] {
  const placesOf = (entry: Manifest): string[] =>
    gatewaysFor(entry)
      .filter(({ string }) => string !== MESH)
      .map(
        (at) =>
          `${gatewayAt(index, at)?.namespace ?? (at.string?.includes('/') ? '' : entry.namespace)}/${gatewayAt(index, at)?.name ?? at.string}`,
      )
      .flatMap((gateway) => entry.get('spec', 'hosts').strings.map((host) => `${gateway} ${host}`));
  const claims = virtualServicesIn(index).flatMap((entry) =>
    entry.get('spec', 'http').items.flatMap((rule) =>
      matchesOf(rule)
        .filter((match) => !conditionKeys(match).length)
        .flatMap((match) => {
          const { path, pathType } = matchAt(match);
          return placesOf(entry).map((place) => ({ rule, match, path, key: `${place} ${pathType} ${path}` }));
        }),
    ),
  );
  return [...groupBy(claims, ({ key }) => key).values()].flatMap(([first, ...others]) =>
    others
      .filter(
        ({ rule }) =>
          rule.manifest.name !== first.rule.manifest.name || rule.manifest.namespace !== first.rule.manifest.namespace,
      )
      .filter(
        ({ rule }) =>
          outcomeOf(rule) !== outcomeOf(first.rule) || rule.manifest.namespace !== first.rule.manifest.namespace,
      )
      .map(({ rule, match, path }) => ({
        at: match.exists ? match : rule,
        subject: path,
        message: `${first.rule.manifest.label} takes ${quote(path)} for the same host on the same Gateway. Only the older of the two gets those requests.`,
        fix: 'Give one of the two another host or path, or remove it.',
      })),
  );
}
