import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';

/** Istio completes only a name with no dot; any other host may be outside the cluster. */
const SERVICE_HOST = /^([^.*]+)(?:\.([^.]+)\.svc\.cluster\.local)?$/;

/** The Service that a host names, with its namespace if the host has one. */
export function serviceNameAt(host: Field): { name: string; namespace?: string } | undefined {
  const [, name, namespace] = SERVICE_HOST.exec(host.string ?? '') ?? [];
  return name ? { name, namespace } : undefined;
}

export function serviceAt(index: ManifestIndex, host: Field): Manifest | undefined {
  const named = serviceNameAt(host);
  return named && index.find('Service', named.name, host.manifest, named.namespace);
}

/** The Service behind `NAME.NAMESPACE` or `NAME.NAMESPACE.svc`, which DNS resolves and Istio does not. */
export function halfNamedService(index: ManifestIndex, host: Field): Manifest | undefined {
  const [, name, namespace] = /^([^.*]+)\.([^.]+)(?:\.svc)?$/.exec(host.string ?? '') ?? [];
  const service = name ? index.find('Service', name, host.manifest, namespace) : undefined;
  return service && (service.namespace || 'default') === namespace ? service : undefined;
}

export function fullHostOf({ name, namespace }: Manifest): string {
  return `${name}.${namespace || 'default'}.svc.cluster.local`;
}

/** Whether a host, perhaps `*` or `*.example.com`, includes another. */
export function covers(pattern: string, host: string): boolean {
  const [wide, narrow] = [pattern.toLowerCase(), host.toLowerCase()];
  return wide === narrow || (wide.startsWith('*') && narrow.endsWith(wide.slice(1)));
}

export function overlap(a: string, b: string): boolean {
  return covers(a, b) || covers(b, a);
}

/** A namespace that is not stated may be any. */
export function mayBeSame(a: string | undefined, b: string | undefined): boolean {
  return !a || !b || a === b;
}

/** Whether an object's `exportTo` lets the proxies of a namespace see it. */
export function isExportedTo(manifest: Manifest, namespace: string | undefined): boolean {
  const annotated = manifest.annotation('networking.istio.io/exportTo').text?.split(',');
  const list = manifest.kind === 'Service' ? (annotated ?? []) : manifest.get('spec', 'exportTo').strings;
  const targets = list.map((each) => (each.trim() === '.' ? manifest.namespace : each.trim()));
  return !targets.length || targets.some((each) => each === '*' || mayBeSame(each, namespace));
}
