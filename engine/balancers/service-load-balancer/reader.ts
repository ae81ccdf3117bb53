import { serviceType } from '../../model/backend';
import { NO_FEATURES } from '../../model/features';
import type { Field, Manifest } from '../../model/manifest';
import { AppProtocol } from '../../model/protocol';
import type { ServiceProvider } from '../../model/service-provider';
import {
  type Advice,
  type Affinity,
  type Fact,
  fact,
  type Listener,
  type TrafficPath,
  UNKNOWN,
} from '../../model/traffic-path';
import type { BalancerReader } from '../../model/reader';
import { routeOf } from '../../model/route';
import { serviceOutlines } from '../../model/service-routes';
import { hasClientIpAffinity, isLocal, NO_TIMEOUT, NODE_HEALTH, providerOf } from '../shared/service-providers';
import { sourceRangesOf } from '../shared/layer4';
import { NAME, releaseOf } from './facts';

const advice: Advice = {
  stickiness:
    'Set sessionAffinity: ClientIP with externalTrafficPolicy: Local, or put an HTTP balancer with a cookie in front.',
};

export const serviceLoadBalancerReader: Pick<BalancerReader, 'name' | 'claim' | 'read'> = {
  name: NAME,
  claim: (entry) => (entry.kind === 'Service' ? 'fallback' : undefined),
  read(entry, surroundings) {
    const provider = providerOf(entry, surroundings);
    const release = releaseOf(entry, surroundings);
    const features = isNodePort(entry) ? NO_FEATURES : (provider?.features?.(entry) ?? sourceRangesOf(entry));
    const words = { ...advice, ...provider?.advice };
    return serviceOutlines(surroundings.index, entry).map((outline) =>
      routeOf(outline, { listeners: [listenerAt(outline.at)], features, advice: words }, ({ at }) => ({
        protocol: fact(AppProtocol.TCP),
        target: fact('node'),
        backendProtocol: fact('passthrough'),
        affinity: affinityOf(entry),
        timeout: isNodePort(entry) ? NO_TIMEOUT : (provider?.timeout(entry) ?? UNKNOWN),
        upgrades: fact(true),
        healthCheck: healthCheckAt(at, provider),
        release,
      })),
    );
  },
};

function isNodePort(service: Manifest): boolean {
  return serviceType(service) === 'NodePort';
}

function listenerAt(servicePort: Field): Listener {
  const port = servicePort.get(isNodePort(servicePort.manifest) ? 'nodePort' : 'port').number;
  return { port, protocol: servicePort.get('protocol').string === 'UDP' ? 'UDP' : 'TCP', redirects: false };
}

function affinityOf(service: Manifest): Fact<Affinity> {
  const at = service.get('spec', 'sessionAffinity');
  if (!hasClientIpAffinity(service)) return fact({ kind: 'none' }, at);
  return fact({ kind: 'client-ip', movesWhen: 'whenever they reach another node' }, at);
}

function healthCheckAt(servicePort: Field, provider: ServiceProvider | undefined): TrafficPath['healthCheck'] {
  const service = servicePort.manifest;
  if (isNodePort(service)) return fact(null);
  return provider?.healthCheck(servicePort) ?? (isLocal(service) ? NODE_HEALTH : UNKNOWN);
}
