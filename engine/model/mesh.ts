import { memoize } from './collections';
import type { Field } from './manifest';
import type { ManifestIndex } from './manifest-index';
import { runningContainers, type Workload } from './workload';

// A mesh adds its proxy as a pod is created, so a manifest shows only signs of it.

/** A service mesh that adds a proxy to each pod. */
export enum ServiceMesh {
  ISTIO = 'istio',
  LINKERD = 'linkerd',
}

/** @internal */
export const ISTIO_INJECT = 'sidecar.istio.io/inject';
/** @internal */
export const LINKERD_INJECT = 'linkerd.io/inject';
/**
 * Istio's settings for one pod's proxy, as YAML.
 * @internal
 */
export const PROXY_CONFIG = 'proxy.istio.io/config';
/** @internal */
export const LINKERD_WAIT = 'config.alpha.linkerd.io/proxy-wait-before-exit-seconds';

/**
 * A pod's `metadata`, and its Namespace's if that is in the input.
 * @internal
 */
export function metadataOf(index: ManifestIndex, { manifest, pod }: Workload): [Field, Field | undefined] {
  return [pod.get('metadata'), index.find('Namespace', manifest.namespace || 'default', manifest, '')?.get('metadata')];
}

/** Whether a pod gets Istio's sidecar; `undefined` if neither it nor its Namespace is there to say. */
function getsIstioSidecar(index: ManifestIndex, workload: Workload): boolean | undefined {
  const [own, namespace] = metadataOf(index, workload);
  const asked = own.get('labels', ISTIO_INJECT).text ?? own.get('annotations', ISTIO_INJECT).text;
  const inNamespace = namespace?.get('labels', 'istio-injection').text;
  if (runningContainers(workload.pod).some((each) => each.get('name').string === 'istio-proxy')) return true;
  if (asked === 'false' || inNamespace === 'disabled' || workload.pod.get('spec', 'hostNetwork').boolean) return false;
  const hasRevision = [own, namespace].some((each) => each?.get('labels', 'istio.io/rev').exists);
  return asked === 'true' || inNamespace === 'enabled' || hasRevision || (namespace && false);
}

/**
 * Whether a pod is in Istio's mesh, by a sidecar or in ambient mode; `undefined` if the input does not say.
 * @internal
 */
export function isInIstio(index: ManifestIndex, workload: Workload): boolean | undefined {
  const mode = metadataOf(index, workload).map((each) => each?.get('labels', 'istio.io/dataplane-mode').text);
  return mode.find(Boolean) === 'ambient' || getsIstioSidecar(index, workload);
}

/**
 * The mesh whose sidecar a pod gets.
 * @internal
 */
export function sidecarOf(index: ManifestIndex, workload: Workload): ServiceMesh | undefined {
  if (getsIstioSidecar(index, workload)) return ServiceMesh.ISTIO;
  const asked = metadataOf(index, workload).map((each) => each?.get('annotations', LINKERD_INJECT).text);
  return ['enabled', 'ingress'].includes(asked.find(Boolean) ?? '') ? ServiceMesh.LINKERD : undefined;
}

/**
 * Istio's settings for all proxies, as text, as far as the input has them.
 * @internal
 */
export const meshWideConfig = memoize((index: ManifestIndex): string =>
  [
    ...index
      .ofKind('ConfigMap')
      .flatMap((each) => (/^istio(-|$)/.test(each.name) && each.get('data', 'mesh').string) || []),
    ...index.ofKind('IstioOperator').map((each) => JSON.stringify(each.get('spec').value)),
  ].join('\n'),
);

/**
 * The text of an annotation on a pod, once it has the sidecar serve on for this long. Nothing if it is in a form that
 * takes no more.
 * @internal
 */
export function withSidecarWait({ path, text = '' }: Field, seconds: number): string | undefined {
  if (path.at(-1) === LINKERD_WAIT) return String(seconds);
  const duration = /(?<=terminationDrainDuration["']?\s*:\s*["']?)[\w.]+/;
  if (duration.test(text)) return text.replace(duration, `${seconds}s`);
  if (/^\s*\{\s*"/.test(text)) return text.replace('{', `{"terminationDrainDuration": "${seconds}s", `);
  return /^(\w|$)/.test(text)
    ? `${text.replace(/[^\n]$/, '$&\n')}terminationDrainDuration: ${seconds}s${text.endsWith('\n') ? '\n' : ''}`
    : undefined;
}
