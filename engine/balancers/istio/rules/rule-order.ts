import { append, groupBy } from '../../../model/collections';
import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import type { Problem } from '../../../model/rule';
import { quote } from '../../../model/text';
import { gatewayNameAt, gatewaysFor, MESH, virtualServicesIn } from '../bindings';
import { conditionKeys, matchAt, matchesOf, takesAll, uriOf } from '../matches';

interface RuleMatch {
  readonly rule: Field;
  readonly match: Field;
}

const same = (a: Field, b: Field): boolean => JSON.stringify(a.value) === JSON.stringify(b.value);
export const outcomeOf = (rule: Field): string =>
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
export class EarlierMatches {
  private readonly byPath = new Map<string, RuleMatch[]>();

  add(rule: Field, match: Field): void {
    const { path = '/', pathType } = matchAt(match);
    const key =
      pathType === 'regex' && /^\^?\/?\.\*\$?$/.test(path)
        ? 'starts-with '
        : `${pathType} ${path === '/' && pathType !== 'exact' ? '' : path}`;
    append(this.byPath, key, { rule, match });
  }

  /** Those that take every request of this match, or its requests for this path. */
  covering(match: Field, path = matchAt(match).path ?? '/'): RuleMatch[] {
    const { pathType, ignoresCase } = matchAt(match);
    const plain = ignoresCase
      ? ''
      : pathType === 'regex'
        ? (/^\^?([\w/-]*)(?![*?{])/.exec(path.includes('|') ? '' : path)?.[1] ?? '')
        : path;
    const prefixes = Array.from({ length: plain.length + 1 }, (_, i) => `starts-with ${plain.slice(0, i)}`);
    return [...prefixes, ...(ignoresCase ? [] : [`${pathType} ${path}`])]
      .flatMap((key) => this.byPath.get(key) ?? [])
      .filter((each) => hasConditionsOf(match, each.match));
  }
}

export function shadowed(rule: Field, match: Field, earlier: EarlierMatches): Problem | undefined {
  const first = earlier.covering(match).at(0);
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

/** A gateway joins the VirtualServices of one host by their age, and puts only the rules that take all requests last. */
export function rivals(index: ManifestIndex): Problem[] {
  const places = virtualServicesIn(index).flatMap((entry) =>
    gatewaysFor(entry)
      .filter(({ string }) => string !== MESH)
      .map((at) => Object.values(gatewayNameAt(at)).join('/'))
      .flatMap((gateway) => entry.get('spec', 'hosts').strings.map((host) => ({ entry, key: `${gateway} ${host}` }))),
  );
  return [...groupBy(places, ({ key }) => key).values()].flatMap((group) =>
    group.length > 1 ? rivalsAmong(group.map(({ entry }) => entry)) : [],
  );
}

function rivalsAmong(entries: readonly Manifest[]): Problem[] {
  const all = entries.flatMap((entry) =>
    entry.get('spec', 'http').items.flatMap((rule) => matchesOf(rule).map((match) => ({ rule, match }))),
  );
  const [table, reported] = [new EarlierMatches(), new Set<Field>()];
  for (const { rule, match } of all) table.add(rule, match);
  return all.toReversed().flatMap(({ rule, match }) => {
    const { name, namespace } = rule.manifest;
    const rival = table.covering(match).find((other) => {
      const { manifest } = other.rule;
      const differs =
        manifest.namespace !== namespace || (manifest.name !== name && outcomeOf(other.rule) !== outcomeOf(rule));
      return differs && !reported.has(other.match) && (takesAll(match) || !takesAll(other.match));
    });
    if (!rival) return [];
    reported.add(match);
    const { path } = matchAt(match);
    return {
      at: match.exists ? match : rule,
      subject: path,
      message: `${rival.rule.manifest.label} also takes ${quote(path)}, for the same host on the same Gateway. If it is the older of the two, this rule gets no request.`,
      fix: 'Put both rules in one VirtualService, the narrower first, or give one of them another host or path.',
    };
  });
}
