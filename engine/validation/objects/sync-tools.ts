import { commaList } from '../../balancers/shared/annotations';
import { groupBy, memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';

export const ARGO_SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

/** The `spec` of each Argo CD Application, and of each template for one. */
export const argoApplications = memoize((index: ManifestIndex): Field[] =>
  [
    ...index.ofKind('Application').map((application) => application.get('spec')),
    ...index.ofKind('ApplicationSet').map((set) => set.get('spec', 'template', 'spec')),
  ].filter((spec) => spec.manifest.group === 'argoproj.io'),
);

export function fluxKustomizations(index: ManifestIndex): Manifest[] {
  return index.ofKind('Kustomization').filter(({ group }) => group === 'kustomize.toolkit.fluxcd.io');
}

export function syncOptionsOf(application: Field): Field {
  return application.get('syncPolicy', 'syncOptions');
}

function isMarked(manifest: Manifest, tool: RegExp, key: RegExp): boolean {
  return (
    tool.test(manifest.get('metadata', 'labels', 'app.kubernetes.io/managed-by').string ?? '') ||
    ['annotations', 'labels'].some((map) => manifest.get('metadata', map).keys.some((each) => key.test(each)))
  );
}

export const usesArgoCd = memoize(
  (index: ManifestIndex): boolean =>
    argoApplications(index).length > 0 ||
    index.manifests.some((each) => isMarked(each, /^argo-?cd$/i, /^argocd\.argoproj\.io\//)),
);

/** Whether anything in the input shows that Argo CD or Flux applies it. */
export const usesGitOps = memoize((index: ManifestIndex): boolean => {
  const isFlux = (each: Manifest): boolean =>
    each.group.endsWith('.toolkit.fluxcd.io') || isMarked(each, /^flux(cd)?$/i, /^\w+\.toolkit\.fluxcd\.io\//);
  return usesArgoCd(index) || index.manifests.some(isFlux);
});

const allServerSide = memoize(
  (index: ManifestIndex): boolean =>
    fluxKustomizations(index).length > 0 ||
    argoApplications(index).some((spec) => syncOptionsOf(spec).strings.includes('ServerSideApply=true')),
);

export function appliedServerSide(index: ManifestIndex, manifest: Manifest): boolean {
  return allServerSide(index) || commaList(manifest.annotation(ARGO_SYNC_OPTIONS)).includes('ServerSideApply=true');
}

/** The ignore rules that hold during a sync, by `Kind/name`; either part is empty where a rule is for all. */
const ignoreRules = memoize((index: ManifestIndex): Map<string, Field[]> => {
  const respected = (spec: Field): boolean => syncOptionsOf(spec).strings.includes('RespectIgnoreDifferences=true');
  const rules = [
    ...argoApplications(index).flatMap((spec) => (respected(spec) ? spec.get('ignoreDifferences').items : [])),
    ...fluxKustomizations(index).flatMap((each) => each.get('spec', 'ignore').items),
  ];
  return groupBy(rules, (rule) => {
    const target = rule.get('target').exists ? rule.get('target') : rule;
    // A pattern is taken to match.
    return ['kind', 'name'].map((key) => /^[\w.-]+$/.exec(target.get(key).text ?? '')?.[0] ?? '').join('/');
  });
});

/** The keys that a jq path goes through, without its list positions and conditions. */
function keysOfJq(expression: string): string[] {
  const steps = expression.split(/\||\bselect\b/).filter((step) => step.trim().startsWith('.') && !/[=)]/.test(step));
  return [...steps.join('').matchAll(/"([^"]+)"|\.([A-Za-z_][\w-]*)/g)].map(([, quoted, bare]) => quoted ?? bare);
}

/** Whether Argo CD or Flux is told not to write a field, which one of these field managers edits. */
export function isLeftAlone(index: ManifestIndex, { manifest, path }: Field, managers: RegExp): boolean {
  if (/^(IfNotPresent|Ignore)$/i.test(manifest.annotation('kustomize.toolkit.fluxcd.io/ssa').text ?? '')) return true;
  const pointer = path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
  const keys = path.filter((key) => typeof key === 'string');
  const leadsThere = (steps: string[]): boolean => steps.length > 0 && steps.every((key, i) => key === keys[i]);
  const covers = (rule: Field): boolean =>
    [...rule.get('jsonPointers').strings, ...rule.get('paths').strings].some((each) =>
      `${pointer}/`.startsWith(`${each}/`),
    ) ||
    rule.get('jqPathExpressions').strings.map(keysOfJq).some(leadsThere) ||
    rule.get('managedFieldsManagers').strings.some((name) => managers.test(name));
  const { kind, name } = manifest;
  return [`${kind}/${name}`, `${kind}/`, `/${name}`, '/'].some((key) => ignoreRules(index).get(key)?.some(covers));
}
