import type { ManifestIndex } from '../../model/manifest-index';
import { meshWideConfig, PROXY_CONFIG } from '../../model/mesh';
import { type Fact, fact, UNKNOWN } from '../../model/traffic-path';
import type { Vendor } from '../../model/vendor';
import type { Workload } from '../../model/workload';
import { WITH_CERT_MANAGER } from '../shared/starters';
import { GATEWAY, IMAGE, ROOT_NAMESPACE } from './facts';
import { istioGatewayReader, virtualServiceReader } from './readers';
import schemas from './schemas.json';

function expectsProxyProtocol(index: ManifestIndex, { pod }: Workload): Fact<boolean> {
  const at = pod.get('metadata', 'annotations', PROXY_CONFIG);
  if (at.text?.includes('proxyProtocol')) return fact(true, at);
  const mayBeSet = index.ofKind('EnvoyFilter').length > 0 || meshWideConfig(index).includes('proxyProtocol');
  return mayBeSet || !index.ofKind(GATEWAY).length ? UNKNOWN : fact(false);
}

export const ISTIO: Vendor = {
  readers: [istioGatewayReader, virtualServiceReader],
  proxy: {
    name: "Istio's gateway",
    image: IMAGE,
    namespace: ROOT_NAMESPACE,
    expectsProxyProtocol,
    proxyProtocolAdvice: `annotate its pods with ${PROXY_CONFIG}: '{"gatewayTopology": {"proxyProtocol": {}}}'`,
  },
  schemas,
  starters: { IstioGateway: WITH_CERT_MANAGER },
  classWords: ['istio'],
};
