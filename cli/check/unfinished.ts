import type { KeyedFinding } from '../../engine/model/finding';
import type { Manifest } from '../../engine/model/manifest';
import { Severity } from '../../engine/model/rule';
import { isNamedPatch } from '../../engine/source/signs';
import { isPlaceholder } from '../../engine/validation/objects/input';

// A repository holds more than is applied as it stands: blanks to fill in, patches, and examples to choose from.

/** Whether a finding says no more than that a value is a placeholder. */
export function isAboutBlank({ rule, severity, at }: KeyedFinding): boolean {
  const isAboutValue = rule.startsWith('invalid-') || rule === 'annotation-value';
  return isAboutValue && severity === Severity.WARNING && isPlaceholder(at.string);
}

/**
 * Whether a finding in a file that was met in a folder, and that no kustomization lists, may be what its owner means.
 *
 * @param isDivided whether the input makes several clusters, and so is not applied as a whole
 */
export function mayBeMeant(finding: KeyedFinding, isDivided: boolean): boolean {
  const { rule, severity, at, file = '', extent = 1 } = finding;
  if (rule === 'duplicate-object') return severity === Severity.WARNING && (extent > 1 || isDivided);
  if (rule === 'invalid-value' && !at.exists) return isNamedPatch(file) || isPartOfWorkload(at.manifest);
  return isAboutBlank(finding);
}

/** Nobody forgets both the selector and the image. */
function isPartOfWorkload(manifest: Manifest): boolean {
  const spec = manifest.get('spec');
  const containers = spec.get('template', 'spec', 'containers').items;
  return (
    /^(?:Deployment|StatefulSet|DaemonSet)$/.test(manifest.kind) &&
    spec.keys.length > 0 &&
    !spec.get('selector').exists &&
    !containers.some((container) => container.get('image').exists)
  );
}
