import { patternIn, re2Fault } from '../../balancers/shared/regex';
import type { Cluster } from '../../model/cluster';
import { errorUnlessInferred } from '../../model/cluster';
import type { Dialect } from '../../model/dialect';
import type { Field } from '../../model/manifest';
import type { Route } from '../../model/route';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { quote } from '../../model/text';
import { isRejected } from '../schemas/is-rejected';
import { isPlaceholder } from '../objects/input';
import { dialectsOf } from './controller-limits';

/** The field at or below a route's rule that has a text. */
function fieldWith(at: Field, text: string): Field | undefined {
  if (at.string !== undefined) return at.string.includes(text) ? at : undefined;
  for (const child of [...at.items, ...at.keys.map((key) => at.child(key))]) {
    const found = fieldWith(child, text);
    if (found) return found;
  }
  return undefined;
}

function* badExpressions(route: Route, { controller, re2 }: Dialect): Iterable<Problem> {
  const { path, pathType, conditions } = route.match;
  const onPath = pathType === 'regex' && path ? [path] : [];
  for (const pattern of [...onPath, ...conditions.flatMap(({ regex, value }) => (regex ? [value] : []))]) {
    const fault = re2Fault(pattern);
    const isGlob = re2 === 'whole' && pattern === path && /^[\w/.-]*\/\*$/.test(pattern);
    if (!fault && !isGlob) continue;
    yield {
      at: fieldWith(route.at, pattern) ?? route.at,
      subject: pattern,
      severity: fault ? errorUnlessInferred(route) : Severity.WARNING,
      message: fault
        ? `For ${controller}, ${quote(pattern)} is no regular expression, so this match never fires: ${fault}.`
        : `As a regular expression for the whole path, ${quote(pattern)} only repeats the slash, so requests below it are not matched.`,
      fix: fault
        ? 'Write it in the syntax of RE2, where .* is any text. To leave some requests out, give them a more specific route.'
        : `Write ${quote(pattern.replace(/\*$/, '.*'))}, or match the prefix.`,
    };
  }
}

function wayToPattern({ entry }: Route, dialect: Dialect | undefined): string {
  if (entry.kind === 'Ingress') return dialect?.regexAdvice ?? '';
  return entry.kind === 'HTTPRoute'
    ? 'For a pattern, set type: RegularExpression.'
    : 'For a pattern, match by a regular expression.';
}

/** The part of a path that is written as a pattern, if the balancer reads it as plain text. */
function literalPattern(
  { match: { path = '', pathType }, pathSyntax, entry }: Route,
  dialect?: Dialect,
): string | undefined {
  if (pathType === 'regex' || /^[\w/.-]*$/.test(path) || isPlaceholder(path)) return undefined;
  if (dialect?.globs) return patternIn(path.replace(/(?<!\.)\*|\?/g, 'x').replace(/(?<!\/)\.\*$/, 'x'));
  // An Ingress's controller may read any path as a pattern, unless we know better.
  const isPlain = entry.kind === 'Ingress' ? pathSyntax === 'plain' : pathType !== 'own';
  return isPlain ? patternIn(path) : undefined;
}

/** Whether the rule path-wildcard reports it. */
function endsInWildcard({ match, hops, entry, pathSyntax }: Route): boolean {
  const isJudged = pathSyntax !== 'own' && hops.length > 0 && ['Ingress', 'HTTPRoute'].includes(entry.kind);
  return isJudged && Boolean(match.path?.endsWith('/*'));
}

function patternAsText(route: Route, dialect: Dialect | undefined, cluster: Cluster): Problem | undefined {
  const { path = '' } = route.match;
  const part = literalPattern(route, dialect);
  const at = part && fieldWith(route.at, path);
  if (!at || endsInWildcard(route) || dialect?.reportsPath?.(route.at, cluster)) return undefined;
  const prefix = path.slice(0, path.search(/[*^?$([{\\]|\.[*+]/)).replace(/\/$/, '') || '/';
  return {
    at,
    subject: path,
    severity: Severity.WARNING,
    message: `For ${dialect?.controller ?? 'the controller'}, the ${quote(part)} in ${quote(path)} is plain text and no pattern, so the requests meant for this path get 404 or go to another route.`,
    fix: `Match the prefix ${quote(prefix)}. ${wayToPattern(route, dialect)}`.trim(),
  };
}

export const matchNeverFires: Rule = {
  id: 'match-never-fires',
  severity: Severity.ERROR,
  summary: 'A match is written in a syntax that its controller does not read that way.',
  explanation:
    "A prefix or an exact path is plain text, a cloud balancer's pattern has only * and ?, and most proxies read " +
    'regular expressions with RE2, which cannot look ahead. Traefik has a rule language of its own, which changed ' +
    'between versions 2 and 3.',
  check({ cluster, report }) {
    const dialects = dialectsOf(cluster.registry);
    const byBalancer = new Map(dialects.flatMap((dialect) => dialect.balancers.map((name) => [name, dialect])));
    const problems = dialects.flatMap((dialect) => [...(dialect.deadMatches?.(cluster) ?? [])]);
    for (const route of cluster.routes) {
      if (route.repeats || !route.match.path) continue;
      const dialect = byBalancer.get(route.balancer);
      // A rule language of its own is judged whole.
      if (dialect?.deadMatches) continue;
      const asText = patternAsText(route, dialect, cluster);
      problems.push(...(asText ? [asText] : []), ...(dialect?.re2 ? badExpressions(route, dialect) : []));
    }
    for (const problem of problems) if (!isRejected(cluster, problem.at)) report(problem);
  },
};
