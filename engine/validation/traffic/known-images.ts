import type { Field } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';

// What the manifests of well-known images do not show, each from the program's source.

function runs(container: Field, image: string): boolean {
  return container.get('image').string?.split('/').at(-1)?.split(/[:@]/)[0] === image;
}

function wordsOf(container: Field): string[] {
  return [...container.get('command').strings, ...container.get('args').strings].flatMap((each) => each.split(/\s+/));
}

/** Argo CD's server takes TLS and plain HTTP on one port, unless it is told to be insecure (server/server.go). */
export function takesBothProtocols(container: Field | undefined, port: number | undefined): boolean {
  if (!container || port !== 8080 || !runs(container, 'argocd')) return false;
  const words = wordsOf(container);
  const isServer = [container.get('name').string, ...words].some((word) => word?.endsWith('argocd-server'));
  return isServer && !words.some((word) => /^--insecure(=true)?$/.test(word));
}

/** With TLS on, that server answers plain HTTP with a redirect. False if a setting outside the input may turn TLS off. */
export function redirectsPlainHttp(index: ManifestIndex, container: Field | undefined, port?: number): boolean {
  if (!container || !takesBothProtocols(container, port) || container.get('envFrom').exists) return false;
  const variable = container.get('env').items.find((each) => each.get('name').string === 'ARGOCD_SERVER_INSECURE');
  if (variable && !variable.get('valueFrom').exists) return variable.get('value').text?.toLowerCase() !== 'true';
  const ref = variable?.get('valueFrom', 'configMapKeyRef');
  const map = index.find('ConfigMap', ref ? ref.get('name').string : 'argocd-cmd-params-cm', container.manifest);
  if (!map) return !variable;
  return map.get('data', ref?.get('key').string ?? 'server.insecure').text?.toLowerCase() !== 'true';
}

/** podinfo serves for 3 s after SIGTERM, unless it logs at the level debug (pkg/signals/shutdown.go). */
export function delaysOwnShutdown(container: Field): boolean {
  return runs(container, 'podinfo') && !/--level[= ]debug/.test(wordsOf(container).join(' '));
}
