import { memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { argumentsOf, podsServing, type Proxy } from '../../model/proxy';
import { fact, UNKNOWN } from '../../model/traffic-path';
import type { Workload } from '../../model/workload';
import { parseBoolean } from '../shared/annotations';

// The controller's own pods, and the ConfigMap that holds its settings for all Ingresses.

export const NGINX_PROXY: Proxy = {
  name: 'ingress-nginx',
  image: /ingress-nginx\/controller|nginx-ingress-controller/,
  appLabel: /^(ingress-nginx|nginx-ingress)(-controller)?$/,
  namespace: 'ingress-nginx',
  healthPath: '/healthz',
  expectsProxyProtocol(index, pods) {
    const at = configMapOf(index, pods)?.get('data', 'use-proxy-protocol');
    return at ? fact(parseBoolean(at.text) ?? false, at) : UNKNOWN;
  },
  proxyProtocolAdvice: 'set use-proxy-protocol: "true" in its ConfigMap',
  addressHeader: (index, list) =>
    ['use-forwarded-headers', 'enable-real-ip']
      .map((key) => configured(index, list.manifest, key))
      .find((at) => parseBoolean(at?.text)),
};

/** Keys that only this controller's ConfigMap has. */
const OWN_KEYS = ['use-proxy-protocol', 'use-forwarded-headers', 'enable-real-ip', 'allow-snippet-annotations'];

/** The controller's ConfigMaps, by the names that its chart and its manifests give them, or by their keys. */
export const configMaps = memoize((index: ManifestIndex): Manifest[] =>
  index
    .ofKind('ConfigMap')
    .filter(
      (map) =>
        /(ingress-nginx|nginx-ingress)(-\w+)?-controller$|^nginx-configuration$/.test(map.name) ||
        OWN_KEYS.some((key) => map.get('data', key).exists),
    ),
);

export function configMapFlag(pods: Workload): Field | undefined {
  return argumentsOf(pods).find(({ string }) => string?.startsWith('--configmap='));
}

/** The one that the pods' flag names or, with no pods to say, the only one. */
export function configMapOf(index: ManifestIndex, pods: Workload | undefined): Manifest | undefined {
  const flag = pods && configMapFlag(pods)?.string;
  if (!flag) return configMaps(index).length === 1 ? configMaps(index)[0] : undefined;
  const [name, namespace = '$'] = flag
    .slice(flag.indexOf('=') + 1)
    .split('/')
    .reverse();
  return index.find('ConfigMap', name, pods.manifest, namespace.startsWith('$') ? undefined : namespace);
}

/** A key in the ConfigMap of the controller that serves an Ingress. */
export function configured(index: ManifestIndex, ingress: Manifest, key: string): Field | undefined {
  if (!index.ofKind('ConfigMap').length) return undefined;
  const at = configMapOf(index, podsServing(index, NGINX_PROXY, ingress))?.get('data', key);
  return at?.text ? at : undefined;
}
