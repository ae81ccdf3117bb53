import type { Cluster } from '../../model/cluster';
import { addBeside, allOf, type BalancerCures, type Cure, type Cures, NO_SERVICE } from '../../model/cure';
import { raiseDuration, removeTargetSetting, setBelow } from '../../model/cure';
import type { Field } from '../../model/manifest';
import type { TrafficPath } from '../../model/traffic-path';
import { TRAEFIK_API, TRAEFIK_GROUP, traefikAnnotation } from './facts';
import { NAME as GATEWAY } from './gateway/facts';
import { traefikRouteReader } from './ingress-route/reader';
import { Key, NAME as INGRESS } from './ingress/facts';
import { entryOf, namesTraefikService } from './services';

const COMMON: BalancerCures = { podTargets: removeTargetSetting, timeout: raiseDuration };

const stickyFor = (name: string): object => ({ cookie: { name: `${name}-affinity` } });

/** The cookie is set on the entry that names the Service, in the route or in a TraefikService. */
function cookieOnEntry(path: TrafficPath, { index }: Cluster): Cure {
  const entry = namesTraefikService(path.at) ? entryOf(index, path) : path.at;
  return entry ? [{ at: entry.get('sticky'), value: stickyFor(path.backend.name) }] : NO_SERVICE;
}

/** The Gateway provider has no cookie of its own, so the route goes through a TraefikService. */
function cookieOnGateway(path: TrafficPath, cluster: Cluster): Cure {
  const { at, entry, backend } = path;
  if (namesTraefikService(at)) return cookieOnEntry(path, cluster);
  const { service, name, port } = backend;
  if (!service) return NO_SERVICE;
  const hasOwnProtocol = backend.servicePort?.get('appProtocol').exists || path.backendProtocol.value !== 'plain';
  if (entry.kind !== 'HTTPRoute' || at.get('namespace').exists || hasOwnProtocol) {
    return "It needs a TraefikService, which would not keep the backend's namespace or protocol.";
  }
  const spec = { weighted: { services: [{ name, port, sticky: stickyFor(name) }] } };
  return allOf([
    addBeside(cluster, service, { apiVersion: TRAEFIK_API, kind: 'TraefikService', spec }),
    setBelow(at, { group: TRAEFIK_GROUP, kind: 'TraefikService' }),
  ]);
}

/** Only a cookie on the list of a TraefikService with one entry has one plain meaning. */
function moveCookieToEntry(at: Field): Cure {
  if (at.path.at(-1) !== 'sticky') return 'It needs a TraefikService, whose cookie has other options.';
  return [{ at }, { at: at.manifest.get('spec', 'weighted', 'services', 0, 'sticky'), value: at.value }];
}

export const TRAEFIK_CURES: Cures = {
  [INGRESS]: {
    ...COMMON,
    cookie: ({ backend: { service } }) =>
      service ? [{ at: traefikAnnotation(service, Key.COOKIE), value: 'true' }] : NO_SERVICE,
  },
  [GATEWAY]: { ...COMMON, cookie: cookieOnGateway, rules: { 'traefik-gateway-not-sticky': moveCookieToEntry } },
  [traefikRouteReader.name]: { ...COMMON, cookie: cookieOnEntry },
};
