import type { Cluster } from '../../model/cluster';
import type { BalancerCures, Cures } from '../../model/cure';
import type { Cloud } from '../../model/settings';
import type { TrafficPath } from '../../model/traffic-path';
import { providerOf } from '../shared/service-providers';
import { NAME } from './facts';

const UNKNOWN_PROVIDER = "No known setting of this platform's balancer cures it.";

/** A plain Service's settings are those of the platform that it runs on. */
export function plainServiceCures(byCloud: Partial<Record<Cloud, BalancerCures>>): Cures {
  const curesOf = ({ entry }: TrafficPath, cluster: Cluster): BalancerCures => {
    const cloud = providerOf(entry, cluster)?.cloud;
    return (cloud && byCloud[cloud]) ?? {};
  };
  return {
    [NAME]: {
      timeout: (path, cluster, seconds) => curesOf(path, cluster).timeout?.(path, cluster, seconds) ?? UNKNOWN_PROVIDER,
      healthCheck: (path, cluster, check) =>
        curesOf(path, cluster).healthCheck?.(path, cluster, check) ?? UNKNOWN_PROVIDER,
    },
  };
}
