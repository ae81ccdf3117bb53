import type { Cluster } from '../model/cluster';
import { append, memoize, unique } from '../model/collections';
import type { CureEdit } from '../model/cure';
import type { KeyedFinding } from '../model/finding';
import type { Manifest } from '../model/manifest';
import type { TrafficPath } from '../model/traffic-path';
import { objectId, objectOf } from './draft';

/** One cure that was made. */
export interface Treatment {
  readonly findings: readonly KeyedFinding[];
  readonly edits: readonly CureEdit[];
}

const servicesOn = (paths: readonly TrafficPath[]): Manifest[] => paths.flatMap(({ backend }) => backend.service ?? []);

/** Finds the treatments that may have caused something, by how near they are to it. */
export class Suspects {
  private readonly near = new Map<string, Treatment[]>();

  constructor(
    private readonly all: readonly Treatment[],
    private readonly cluster: Cluster,
  ) {
    for (const treatment of all) {
      const objects = [
        ...treatment.edits.map(objectOf),
        ...treatment.findings.flatMap(({ paths = [] }) => servicesOn(paths)),
      ];
      for (const id of unique(objects.map(objectId))) append(this.near, id, treatment);
    }
  }

  /** Those on the same Service, or else on the same object, or else on a way through it, or else all. */
  of(object: Manifest, paths: readonly TrafficPath[] = []): readonly Treatment[] {
    return this.on(servicesOn(paths)) ?? this.around(object);
  }

  private readonly around = memoize((object: Manifest): readonly Treatment[] => {
    const paths = this.cluster.pathsThrough(object);
    const settings = paths.flatMap(({ entry, healthCheck, affinity, timeout }) => [
      entry,
      ...[healthCheck, affinity, timeout].flatMap(({ at }) => at?.manifest ?? []),
    ]);
    const workloads = paths.flatMap(({ backend }) => backend.targets.map(({ workload }) => workload.manifest));
    return this.on([object]) ?? this.on([...servicesOn(paths), ...workloads]) ?? this.on(settings) ?? this.all;
  });

  private on(objects: readonly Manifest[]): readonly Treatment[] | undefined {
    const lists = unique(objects).map((each) => this.near.get(objectId(each)) ?? []);
    const found = lists.length === 1 ? lists[0] : unique(lists.flat());
    return found.length ? found : undefined;
  }
}
