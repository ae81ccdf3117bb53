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

/** Stands for the namespace of Istio's standard gateway, where its pods are not in the input. */
export const USUAL_GATEWAY = '?';

export function mayHoldGateway(namespace: string): boolean {
  return /^$|istio|ingress|gateway/.test(namespace);
}

/** The namespace from which a proxy sees the mesh's configuration. */
export function viewerOf(proxy?: { namespace?: string; labels?: ReadonlyMap<string, string> }): string | undefined {
  return proxy?.namespace ?? (proxy?.labels?.get('istio') === 'ingressgateway' ? USUAL_GATEWAY : undefined);
}

/** Whether an object's `exportTo` lets the proxies of a namespace see it. */
export function isExportedTo(manifest: Manifest, namespace: string | undefined): boolean {
  const annotated = manifest.annotation('networking.istio.io/exportTo').text?.split(',');
  const list = manifest.kind === 'Service' ? (annotated ?? []) : manifest.get('spec', 'exportTo').strings;
  const targets = list.map((each) => (each.trim() === '.' ? manifest.namespace : each.trim()));
  const fits = (each: string): boolean =>
    namespace === USUAL_GATEWAY ? mayHoldGateway(each) : mayBeSame(each, namespace);
  return !targets.length || targets.some((each) => each === '*' || fits(each));
}
