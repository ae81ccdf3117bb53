import { groupBy } from '../../model/collections';
import type { Manifest } from '../../model/manifest';
import { isClusterScoped } from '../../model/manifest-index';
import { type Problem, type Rule, Severity } from '../../model/rule';
import type { Registry } from '../../model/vendor';
import { namesakesIn, repeats } from './input';

/** A file that repeats this many objects of others is an alternative to them, which is one finding. */
const ALTERNATIVE_FROM = 3;

function identity(registry: Registry, manifest: Manifest): string {
  return `${manifest.group}/${manifest.label}/${isClusterScoped(registry, manifest.kind) ? '' : manifest.namespace}`;
}

function placeOf({ origin }: Manifest): string {
  const line = origin.lineOf?.([]);
  return origin.construct ?? (origin.file ? `${origin.file}${line ? `:${line}` : ''}` : 'an earlier document');
}

export const duplicateObject: Rule = {
  id: 'duplicate-object',
  severity: Severity.ERROR,
  summary: 'Two objects have the same kind, namespace and name.',
  explanation:
    'A cluster holds only one: kubectl lets the last overwrite the first, and Kustomize refuses both. In different ' +
    'files they may be meant for different clusters, so that is a warning.',
  check({ cluster, report }) {
    const { strict } = cluster.settings;
    // A Kustomization and the like configure a tool, and never reach a cluster.
    const named = namesakesIn(cluster.index).filter(({ name, group }) => name && !group.endsWith('config.k8s.io'));
    const unsure: Problem[] = [];
    for (const namesakes of groupBy(named, (each) => identity(cluster.registry, each)).values()) {
      const inOneFile = new Map(repeats(namesakes, ({ origin }) => `in ${origin.file}`));
      for (const manifest of namesakes.slice(1)) {
        const twin = inOneFile.get(manifest);
        const { construct } = manifest.origin;
        const places = `${construct ? `by both ${construct} and` : 'here and in'} ${placeOf(twin ?? namesakes[0])}`;
        const certain = strict || twin;
        const problem = {
          at: manifest.get('metadata', 'name'),
          message: `${manifest.label} is defined ${places}. ${certain ? 'One' : 'If both go to one cluster, one'} overwrites the other.`,
          fix: certain
            ? 'Give one of them another name or namespace, or remove it.'
            : 'Rename or remove one. If they are overlays or belong to different clusters, check each rendered set on its own.',
          severity: certain ? undefined : Severity.WARNING,
        };
        if (certain) report(problem);
        else unsure.push(problem);
      }
    }
    for (const problems of groupBy(unsure, ({ at }) => at.manifest.origin.file).values()) {
      const [first, ...rest] = problems;
      if (problems.length < ALTERNATIVE_FROM) problems.forEach(report);
      else {
        report({
          ...first,
          extent: problems.length,
          message: `${first.message} So it is with ${rest.length} more objects of this file.`,
        });
      }
    }
  },
};
