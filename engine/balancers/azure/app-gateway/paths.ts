import { compareText, groupBy } from '../../../model/collections';
import type { Match, Route } from '../../../model/route';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import { isOn, NAME, PREFIX, setting, SOURCE } from './facts';

/** The root takes every request whatever its type. `Prefix` just gets a `*`, and a path with none matches only itself. */
export function matchOf(written: Match): Match {
  const { path, pathType } = written;
  if (path === undefined) return written;
  if (path === '/' || path === '/*') return { ...written, pathType: path === '/' ? 'prefix' : 'own' };
  if (pathType === 'exact') return { ...written, path: path.replace(/\*$/, '') };
  if (path.includes('*')) return { ...written, pathType: 'own' };
  return { ...written, pathType: pathType === 'prefix' ? 'starts-with' : 'exact' };
}

/** The path as the gateway gets it. */
function patternOf({ match: { path = '/', pathType } }: Route): string {
  return pathType === 'starts-with' ? `${path}*` : path;
}

/** Longer than any real path; it bounds the work for one that is not. */
const LONGEST_PATH = 256;

/** The gateway's own path rules, without the root, which is their default. */
function pathRules(routes: readonly Route[]): Route[] {
  const rank = ({ entry }: Route): string => `${entry.namespace}/${entry.name}`;
  return routes.filter((route) => !/^\/\*?$/.test(patternOf(route))).sort((a, b) => compareText(rank(a), rank(b)));
}

/** Routes with the same key share one list of path rules. */
export function listenerKey({ entry, hosts, listeners }: Route): string {
  return [hosts.join(), listeners.at(-1)?.port, isOn(entry, 'use-private-ip')].join(' ');
}

function* shadowedAmong(routes: readonly Route[]): Iterable<Problem> {
  const starts = new Map<string, Route>();
  for (const route of pathRules(routes)) {
    const pattern = patternOf(route);
    const text = pattern.replace(/\*$/, '');
    let earlier: Route | undefined;
    for (let i = 2; i <= Math.min(text.length, LONGEST_PATH) && !earlier; i++) earlier = starts.get(text.slice(0, i));
    // The rule for all controllers reports a path that is repeated.
    if (earlier && patternOf(earlier) !== pattern && !sameBackend(earlier, route)) yield shadowed(route, earlier);
    if (!earlier && text !== pattern) starts.set(text, route);
  }
}

function sameBackend(a: Route, b: Route): boolean {
  const [first, second] = [a, b].map(({ entry, hops: [{ backend }] }) => [entry.namespace, backend.name, backend.port]);
  return first.join() === second.join();
}

function shadowed(route: Route, earlier: Route): Problem {
  const together = earlier.entry === route.entry;
  return {
    at: route.at.get('path'),
    message: `The gateway takes the first path that matches, and ${quote(patternOf(earlier))}${together ? '' : ` of ${earlier.entry.label}`} comes before ${quote(patternOf(route))} and takes its requests.`,
    fix: together
      ? 'List the longer path first.'
      : `Ingresses go by namespace and name: give this one a name that sorts before ${earlier.entry.name}, or put both paths in one Ingress with the longer first.`,
  };
}

function unusable(route: Route): Problem | undefined {
  const pattern = patternOf(route);
  const start = pattern.search(/[?#()|^$[\\]|\.[*+]|\*./);
  if (start < 0) return undefined;
  const prefix = pattern.slice(0, start).replace(/(?<=.)\/$/, '') || '/';
  return {
    at: route.at.get('path'),
    message: `The gateway has no regular expressions, and takes a * only at the end of a path. So ${quote(route.match.path)} matches nothing, or Azure rejects the update.`,
    fix: `Write ${quote(prefix)} with pathType: Prefix. To strip it, set ${PREFIX}backend-path-prefix: "/".`,
  };
}

/** An ImplementationSpecific path with no `*` that is an app's only way in, or looks like a folder. */
function* onlyItselfAmong(routes: readonly Route[]): Iterable<Problem> {
  for (const group of groupBy(routes, ({ entry, hops }) => `${entry.namespace}/${hops[0].backend.name}`).values()) {
    if (group.some(({ match }) => match.pathType !== 'exact')) continue;
    for (const route of group.filter(({ at }) => at.get('pathType').string !== 'Exact')) {
      const { path = '' } = route.match;
      const isMeantAsPrefix =
        group.length === 1 || path.endsWith('/') || setting(route.entry, 'backend-path-prefix').text;
      if (!isMeantAsPrefix || unusable(route)) continue;
      yield {
        at: route.at.get('path'),
        message: `With no * and no pathType: Prefix, ${quote(path)} matches only itself. Requests below it go to the default backend, or get 502.`,
        fix: 'Set pathType: Prefix, or Exact if that is meant.',
      };
    }
  }
}

export const pathUnmatched: Rule = {
  id: 'agic-path-unmatched',
  severity: Severity.WARNING,
  summary: 'A path on Azure Application Gateway does not get the requests that it is meant for.',
  explanation:
    'The gateway takes the first path that matches and not the longest: Ingresses go by namespace and name, and paths as ' +
    'listed. Its only wildcard is a `*` at the end, which the controller adds for `pathType: Prefix` alone.',
  source: `${SOURCE}/appgw/requestroutingrules.go`,
  check({ cluster, report }) {
    const routes = cluster.pathsOf(NAME).map(({ route }) => route);
    for (const problem of routes.map(unusable)) if (problem) report(problem);
    for (const group of groupBy(routes, listenerKey).values()) {
      for (const problem of [...shadowedAmong(group), ...onlyItselfAmong(group)]) report(problem);
    }
  },
};
