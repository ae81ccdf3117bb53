import { serviceType } from '../../model/backend';
import type { Manifest } from '../../model/manifest';
import { ENDPOINT_DELAY, type Release } from '../../model/traffic-path';
import { type Around, isLocal, providerOf, SERVICE_LOAD_BALANCER } from '../shared/service-providers';

export const NAME = SERVICE_LOAD_BALANCER;

/** Seconds until the slowest balancer sees that a node has no pod left. */
const SLOWEST_NODE_CHECK = 24;

/** Under the policy `Local`, a node whose last pod has gone gets new connections until its health check fails. */
export function releaseOf(service: Manifest, around: Around): Release {
  const checked = isLocal(service) && serviceType(service) === 'LoadBalancer';
  return { delay: ENDPOINT_DELAY + (checked ? nodeCheckSeconds(service, around) : 0), pinsConnections: true };
}

function nodeCheckSeconds(service: Manifest, around: Around): number {
  return providerOf(service, around)?.nodeCheckSeconds(service, around.settings) ?? SLOWEST_NODE_CHECK;
}
