import { commaList } from '../balancers/shared/annotations';
import type { ApplyMode, Change } from '../model/change';
import type { Field, Manifest } from '../model/manifest';

export const ARGO_OPTIONS = 'argocd.argoproj.io/sync-options';
const FLUX = 'kustomize.toolkit.fluxcd.io/';
const ARGO_HOOK = 'argocd.argoproj.io/hook';
const HOOKS = [ARGO_HOOK, 'helm.sh/hook'];

/** `Skip` makes no hook: Argo CD just leaves the object out. */
function argoSkip(manifest: Manifest | undefined): Field | undefined {
  const at = manifest?.annotation(ARGO_HOOK);
  return at?.text?.trim() === 'Skip' ? at : undefined;
}

function hasArgoOption(manifest: Manifest | undefined, option: string): boolean {
  return !!manifest && commaList(manifest.annotation(ARGO_OPTIONS)).includes(option);
}

/** Flux reads its switches from annotations and labels alike. */
function fluxSwitch(manifest: Manifest | undefined, key: string, ...values: string[]): Field | undefined {
  return ['annotations', 'labels']
    .map((where) => manifest?.get('metadata', where, FLUX + key))
    .find((field) => values.includes(field?.text?.toLowerCase() ?? ''));
}

function fluxIgnores(manifest: Manifest): Field | undefined {
  return fluxSwitch(manifest, 'ssa', 'ignore') ?? fluxSwitch(manifest, 'reconcile', 'disabled');
}

function isFromFlux(manifest: Manifest | undefined): boolean {
  return ['annotations', 'labels'].some((where) =>
    manifest?.get('metadata', where).keys.some((key) => key.startsWith(FLUX)),
  );
}

/** How one object is applied: as Argo CD's or Flux's annotations say, or else as the user does. */
export function applyOf(
  before: Manifest | undefined,
  after: Manifest | undefined,
  stated: ApplyMode,
): Pick<Change, 'apply' | 'recreate'> {
  // Argo CD reads these options from the live object too, so they outlast their removal by one sync.
  const argo = (option: string): boolean => hasArgoOption(after, option) || hasArgoOption(before, option);
  let apply = stated;
  if (argo('ServerSideApply=true')) apply = 'server-side';
  if (hasArgoOption(after, 'ServerSideApply=false') && apply === 'server-side') apply = 'client-side';
  if (isFromFlux(after) || isFromFlux(before)) apply = 'server-side';
  if (argo('Replace=true')) apply = 'replace';

  const isHook = !argoSkip(after) && HOOKS.some((key) => after?.annotation(key).exists);
  if (isHook || (argo('Force=true') && apply === 'replace')) return { apply, recreate: 'always' };
  const forced = fluxSwitch(after, 'force', 'enabled') || (argo('Force=true') && apply === 'client-side');
  return { apply, recreate: forced ? 'on-rejection' : 'never' };
}

/** The annotation or label that keeps an object in the cluster once it has left the repository. */
export function pruneGuard(manifest: Manifest): Field | undefined {
  if (hasArgoOption(manifest, 'Prune=false')) return manifest.annotation(ARGO_OPTIONS);
  return fluxSwitch(manifest, 'prune', 'disabled') ?? fluxIgnores(manifest);
}

/** The annotation or label that makes Argo CD or Flux leave an existing object as it is. */
export function updateGuard(manifest: Manifest): Field | undefined {
  return fluxSwitch(manifest, 'ssa', 'ifnotpresent') ?? fluxIgnores(manifest) ?? argoSkip(manifest);
}
