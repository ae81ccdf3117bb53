import { serviceType } from '../../model/backend';
import { type Cluster, errorUnlessInferred } from '../../model/cluster';
import type { Problem } from '../../model/rule';

/** The places where some balancers' routes name a Service of type ExternalName. The subject is that Service. */
export function externalNameBackends(
  cluster: Cluster,
  balancers: readonly string[],
): Pick<Problem, 'at' | 'subject' | 'severity'>[] {
  return balancers
    .flatMap((name) => cluster.pathsOf(name))
    .flatMap((path) => {
      const { service } = path.backend;
      if (!service || serviceType(service) !== 'ExternalName') return [];
      return [{ at: path.at, subject: service.label, severity: errorUnlessInferred(path) }];
    });
}
