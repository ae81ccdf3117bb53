import { memoize } from '../../model/collections';
import type { Field } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { meshWideConfig, PROXY_CONFIG } from '../../model/mesh';
import { type Fact, fact, UNKNOWN } from '../../model/traffic-path';
import type { Vendor } from '../../model/vendor';
import type { Workload } from '../../model/workload';
import { WITH_CERT_MANAGER } from '../shared/starters';
import { GATEWAY, IMAGE, NAME, ROOT_NAMESPACE, VIRTUAL_SERVICE } from './facts';
import { isGateway, trustsProxies } from './gateways';
import { istioGatewayReader, virtualServiceReader } from './readers';
import schemas from './schemas.json';

function expectsProxyProtocol(index: ManifestIndex, pods: Workload | undefined): Fact<boolean> {
  const at = pods?.pod.get('metadata', 'annotations', PROXY_CONFIG);
  if (at?.text?.includes('proxyProtocol')) return fact(true, at);
  const mayBeSet = index.ofKind('EnvoyFilter').length > 0 || meshWideConfig(index).includes('proxyProtocol');
  return mayBeSet || !pods || !index.ofKind(GATEWAY).length ? UNKNOWN : fact(false);
}

/** Only `remoteIpBlocks` goes by `X-Forwarded-For`, and only if the gateway trusts a proxy before it. */
function addressHeader(index: ManifestIndex, list: Field): Field | undefined {
  return /remote/i.test(String(list.path.at(-1))) && someGatewayTrusts(index) ? list : undefined;
}

const someGatewayTrusts = memoize((index: ManifestIndex) => {
  const gateways = index.workloads.filter(isGateway);
  return !gateways.length || gateways.some((each) => trustsProxies(index, each));
});

export const ISTIO: Vendor = {
  readers: [istioGatewayReader, virtualServiceReader],
  proxy: {
    name: "Istio's gateway",
    image: IMAGE,
    namespace: ROOT_NAMESPACE,
    expectsProxyProtocol,
    addressHeader,
    proxyProtocolAdvice: `annotate its pods with ${PROXY_CONFIG}: '{"gatewayTopology": {"proxyProtocol": {}}}'`,
  },
  dialects: [
    { balancers: [NAME], controller: 'Istio', re2: 'whole' },
    { balancers: [VIRTUAL_SERVICE], controller: 'Istio', re2: 'part' },
  ],
  schemas,
  starters: { IstioGateway: WITH_CERT_MANAGER },
  classWords: ['istio'],
};
