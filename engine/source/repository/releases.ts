import { dirname, posix, sep } from 'node:path';
import { unique } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { Input } from '../read';
import type { NamedTarget, Uninspected } from './target';

function isRelease({ group, kind }: Manifest): boolean {
  if (group === 'argoproj.io') return kind === 'Application' || kind === 'ApplicationSet';
  return kind === 'HelmRelease' && group.endsWith('fluxcd.io');
}

/** The Argo CD Applications and Flux HelmReleases whose objects are not in the input. */
export function uninspectedReleases(
  input: Input,
  named: readonly NamedTarget[],
  locate: (shown: string) => string,
): Uninspected[] {
  const releases = input.manifests.filter(isRelease);
  if (!releases.length) return [];
  const names = new Set(named.flatMap(({ name, release }) => [name, release]));
  const folders = [
    ...input.manifests.map(({ origin }) => dirname(origin.file ?? '')),
    ...input.targets.map(({ folder }) => folder),
  ];
  const read = runsOf(unique(folders).map(locate));
  const namedValues = runsOf(named.flatMap(({ values }) => values));
  const isRead = (source: Field): boolean => {
    const path = source.get('path').string;
    // One that has neither only lends its files to another.
    if (path === undefined) return !source.get('chart').exists;
    const helm = source.get('helm');
    const hasOwnValues = ['values', 'valuesObject', 'parameters'].some((key) => helm.get(key).exists);
    const files = helm.get('valueFiles').strings.filter((file) => file !== 'values.yaml');
    const isChanged = hasOwnValues || source.get('kustomize').exists || source.get('plugin').exists;
    return (
      !isChanged &&
      read.has(posix.join(path, '.').replace(/\/$/, '')) &&
      files.every((file) => namedValues.has(posix.join(path, file)))
    );
  };
  const missing = releases.filter((release) => {
    const spec = release.get('spec');
    const sources = [spec.get('source'), ...spec.get('sources').items].filter(({ exists }) => exists);
    const ownNames = [release.name, spec.get('releaseName').string, spec.get('source', 'helm', 'releaseName').string];
    return !ownNames.some((name) => name && names.has(name)) && !(sources.length && sources.every(isRead));
  });
  const entries = missing.map(({ label, kind, origin: { file = '' } }): [string, Uninspected] => {
    const reason = `${kind === 'HelmRelease' ? 'Flux' : 'Argo CD'} renders it`;
    return [`${file} ${label}`, { kind: 'release', name: label, file, reason, partly: false }];
  });
  return [...new Map(entries).values()];
}

/** Every run of steps in these paths, such as `apps/web`: an Application's path starts at a root that we may not know. */
function runsOf(paths: readonly string[]): Set<string> {
  const runs = new Set<string>();
  for (const steps of paths.map((path) => path.split(sep))) {
    for (let end = steps.length; end > 0; end--) {
      for (let start = 0; start < end; start++) runs.add(steps.slice(start, end).join('/'));
    }
  }
  return runs;
}
