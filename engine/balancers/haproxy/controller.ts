import { memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import type { Proxy } from '../../model/proxy';
import { fact, UNKNOWN } from '../../model/traffic-path';

/** The controller's ConfigMap, by the names that its chart and its manifests give it, if there is just one. */
const configMapIn = memoize((index: ManifestIndex): Manifest | undefined => {
  const maps = index.ofKind('ConfigMap').filter(({ name }) => /(^|-)kubernetes-ingress$|^haproxy-ingress$/.test(name));
  return maps.length === 1 ? maps[0] : undefined;
});

/** A key in the ConfigMap, which gives the annotation of that name its default. */
export function configured(index: ManifestIndex, key: string): Field | undefined {
  const at = configMapIn(index)?.get('data', key);
  return at?.text ? at : undefined;
}

export const HAPROXY_PROXY: Proxy = {
  name: 'HAProxy',
  image: /haproxytech\/kubernetes-ingress/,
  appLabel: /^kubernetes-ingress$/,
  namespace: 'haproxy-controller',
  expectsProxyProtocol(index) {
    // Its value lists the addresses of which the header is expected.
    const at = configured(index, 'proxy-protocol');
    return configMapIn(index) ? fact(at !== undefined, at) : UNKNOWN;
  },
  proxyProtocolAdvice: "set proxy-protocol to the balancer's address range in its ConfigMap",
  addressHeader: (index, list) =>
    [list.manifest.annotation('haproxy.org/src-ip-header'), configured(index, 'src-ip-header')].find((at) => at?.text),
};
