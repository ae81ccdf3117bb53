import { meantTargets, type Target, targetPortOf } from '../../model/backend';
import type { Cluster } from '../../model/cluster';
import { asList, memoize } from '../../model/collections';
import { compareSeverity } from '../../model/finding';
import type { Manifest } from '../../model/manifest';
import { type Problem, type Rule, Severity } from '../../model/rule';
import type { TrafficPath } from '../../model/traffic-path';
import { hasFaultyAnnotation, type Topic } from './already-reported';
import { rollingInternalPaths } from './internal-paths';

export const KUBERNETES_DOCS = 'https://kubernetes.io/docs/concepts';

export type Problems = Problem | undefined | readonly (Problem | undefined)[];

/**
 * What a check is about, which decides where it speaks. Faults of `wiring` are reported on every path from outside.
 * Warnings about `traffic` are left out where a backend has weight 0. Those about a `rollout` are too, but are also
 * given inside the cluster. The others are also given on a mesh's routes.
 */
export type Concern = 'wiring' | 'traffic' | 'rollout';

const busyFirst = memoize(({ paths }: Cluster) => paths.toSorted((a, b) => Number(!a.share) - Number(!b.share)));

/**
 * A check that judges each path. Many paths may share one fault, so each place is reported once, at its worst. A path
 * with a faulty annotation on the check's topic is left to that annotation's finding.
 */
export function eachPath(
  judge: (path: TrafficPath, cluster: Cluster) => Problems,
  topic?: Topic,
  concern: Concern = 'wiring',
): Rule['check'] {
  return ({ cluster, report }) => {
    const kept = new Map<Manifest, Map<string, Problem & { paths: TrafficPath[] }>>();
    for (const path of busyFirst(cluster).concat(
      concern === 'rollout' ? rollingInternalPaths(cluster) : cluster.meshPaths,
    )) {
      const problems = judge(path, cluster);
      if (!problems) continue;
      for (const found of asList(problems)) {
        const problem = found && asItMatters(found, path, concern);
        if (!problem || (topic && hasFaultyAnnotation(path, cluster, topic))) continue;
        const places = kept.get(problem.at.manifest) ?? new Map<string, Problem & { paths: TrafficPath[] }>();
        const place = problem.at === path.at ? destinationOf(path) : problem.at.path.join('/');
        const rival = places.get(place);
        const paths = rival?.paths ?? [];
        paths.push(path);
        if (!rival || (path.share && isWorse(problem, rival))) {
          kept.set(problem.at.manifest, places.set(place, { ...problem, paths }));
        }
      }
    }
    for (const places of kept.values()) for (const problem of places.values()) report(problem);
  };
}

/** As `eachPath`, for a fault that harms only the clients whom a backend gets. */
export function eachPathWithTraffic(
  judge: (path: TrafficPath, cluster: Cluster) => Problems,
  topic?: Topic,
): Rule['check'] {
  return eachPath(judge, topic, 'traffic');
}

/** No problem is an error on a path inside the cluster, whose callers we do not know, or on one with no traffic yet. */
function asItMatters(problem: Problem, { share, route }: TrafficPath, concern: Concern): Problem | undefined {
  const isError = problem.severity === Severity.ERROR;
  if (route.internal && isError) return { ...problem, severity: Severity.WARNING };
  if (share > 0) return problem;
  if (concern !== 'wiring' && !isError) return undefined;
  return {
    ...problem,
    severity: problem.severity === Severity.INFO ? Severity.INFO : Severity.WARNING,
    message: `${problem.message} For now this backend has weight 0, so no request goes there.`,
  };
}

/** As `eachPath`, for each workload that a path's connections reach. */
export function eachTarget(
  judge: (path: TrafficPath, target: Target, cluster: Cluster) => Problems,
  topic?: Topic,
  concern?: Concern,
): Rule['check'] {
  const judgePath = (path: TrafficPath, cluster: Cluster): Problems =>
    problemsOn(servingTargets(path), (target) => judge(path, target, cluster));
  return eachPath(judgePath, topic, concern);
}

/** As `flatMap`, which is slow, with a short cut for the usual single item. */
export function problemsOn<T>(items: readonly T[], judge: (item: T) => Problems): Problems {
  return items.length === 1 ? judge(items[0]) : items.flatMap(judge);
}

/** Joins sentences, of which a balancer's advice may be absent. */
export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** The annotations of a path's entry and Service, as `key=value`. Evenkeel's own are left out. */
export function annotationsOn({ entry, backend }: TrafficPath): string[] {
  return [entry, backend.service ?? entry]
    .flatMap((manifest) => [...manifest.get('metadata', 'annotations').stringMap])
    .filter(([key]) => !key.includes('evenkeel.dev/') && !key.startsWith('kubectl.kubernetes.io/'))
    .map(([key, value]) => `${key}=${value}`);
}

/** The workloads that take a path's connections. If some declare the port, the others are selected by mistake. */
export function servingTargets({ listeners, backend: { targets } }: TrafficPath): readonly Target[] {
  if (listeners.length && listeners.every(({ protocol, redirects }) => protocol === 'UDP' || redirects)) return [];
  return meantTargets(targets);
}

function destinationOf({ backend: { name, port, servicePort } }: TrafficPath): string {
  return `${name}:${servicePort ? targetPortOf(servicePort) : port}`;
}

function isWorse(a: Problem, b: Problem): boolean {
  const order = compareSeverity(a.severity ?? Severity.ERROR, b.severity ?? Severity.ERROR);
  return order < 0 || (order === 0 && (a.extent ?? 0) > (b.extent ?? 0));
}
