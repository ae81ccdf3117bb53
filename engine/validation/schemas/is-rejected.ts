import { memoize } from '../../model/collections';
import type { Cluster } from '../../model/cluster';
import { type Field, formatPath, type Manifest } from '../../model/manifest';
import { schemaOf } from '.';
import { mismatchesOf } from './mismatches';

const rejectedIn = memoize(({ registry }: Cluster) =>
  memoize((manifest: Manifest) => {
    const mismatches = mismatchesOf(manifest.get(), schemaOf(registry, manifest) ?? 'any');
    return new Set(mismatches.flatMap(({ type, path }) => (type === 'unknown' ? [] : [formatPath(path)])));
  }),
);

/** Whether the API server rejects a field, so that no controller gets to see it. */
export function isRejected(cluster: Cluster, at: Field): boolean {
  return rejectedIn(cluster)(at.manifest).has(formatPath(at.path));
}
