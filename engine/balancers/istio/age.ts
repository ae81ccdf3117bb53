import { compareText } from '../../model/collections';
import type { Manifest } from '../../model/manifest';

/** Those that a cluster has not dated yet come last, in the input's order. */
export function olderFirst(manifests: readonly Manifest[]): Manifest[] {
  const dateOf = (manifest: Manifest): string => manifest.get('metadata', 'creationTimestamp').text ?? '~';
  return manifests.toSorted((a, b) => compareText(dateOf(a), dateOf(b)));
}
