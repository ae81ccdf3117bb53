import { append, memoize, unique } from './collections';
import type { Field, Manifest } from './manifest';
import type { ManifestIndex } from './manifest-index';
import { runningContainers, type Workload } from './workload';

/** A container's arguments and environment, with the ConfigMaps that it takes whole. */
function settingsOf(index: ManifestIndex, container: Field): string[] {
  const maps = container
    .get('envFrom')
    .items.flatMap((each) => index.find('ConfigMap', each.get('configMapRef', 'name').text, container.manifest) ?? []);
  return [
    ...container.get('command').strings,
    ...container.get('args').strings,
    ...container.get('env').items.flatMap((each) => each.get('value').string ?? []),
    ...maps.flatMap((map) => [...map.get('data').stringMap.values()]),
  ];
}

const byWord = memoize((index: ManifestIndex) => {
  const found = new Map<string, Workload[]>();
  for (const workload of index.workloads) {
    const text = runningContainers(workload.pod).flatMap((container) => settingsOf(index, container));
    for (const word of unique(text.join(' ').match(/[\w.-]+/g) ?? [])) append(found, word, workload);
  }
  return found;
});

/** The workloads whose settings name a host, and which so probably call it. */
export function callersOfHost(index: ManifestIndex, host: string): readonly Workload[] {
  return byWord(index).get(host) ?? [];
}

/** Those that name a Service, in any of the forms that the cluster's DNS answers. */
export function callersOfService(index: ManifestIndex, { name, namespace }: Manifest): Workload[] {
  const full = ['', '.svc', '.svc.cluster.local'].map((end) => `${name}.${namespace || 'default'}${end}`);
  return [
    ...callersOfHost(index, name).filter(({ manifest }) => manifest.namespace === namespace),
    ...full.flatMap((host) => callersOfHost(index, host)),
  ];
}
