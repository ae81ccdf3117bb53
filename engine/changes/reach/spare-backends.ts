import { serviceType, type Target } from '../../model/backend';
import type { Cluster } from '../../model/cluster';
import { groupBy, memoize } from '../../model/collections';
import type { Manifest } from '../../model/manifest';
import type { TrafficPath } from '../../model/traffic-path';
import type { Workload } from '../../model/workload';
import { type ComparisonContext, oncePerComparison } from '../comparison';

const hopsByService = memoize(({ routes }: Cluster) =>
  groupBy(
    routes.flatMap((route) => (route.internal ? [] : route.hops.map((hop) => ({ route, hop })))),
    ({ hop }) => hop.backend.service,
  ),
);

/** The Services that routes still send requests to, whether or not they are in the input. */
const namesInUse = memoize(({ routes }: Cluster) => {
  const hops = routes.flatMap((route) => (route.internal ? [] : route.hops));
  const used = hops.filter(({ share }) => share > 0);
  return new Set(used.map(({ backend, entry }) => `${(backend.service ?? entry).namespace}/${backend.name}`));
});

const SECOND_VERSION = /(^|-)(canary|preview|blue|green|v\d+)($|-)/;

/** Its namespace, and its first image without the version. */
function imageNameOf({ manifest, pod }: Workload): string {
  return `${manifest.namespace} ${pod.get('spec', 'containers', 0, 'image').text?.replace(/(:[^/]*|@.*)$/, '')}`;
}

const routedPrograms = oncePerComparison(
  ({ after }) =>
    new Set(after.paths.flatMap(({ backend }) => backend.targets.map(({ workload }) => imageNameOf(workload)))),
);

/**
 * Whether an old Service is one side of a weighted release that gets no requests now, so that it and its pods may go. One
 * that had left its route already is known by its name, and by running the same program as a Service that is routed.
 */
export function isSpare(service: Manifest, context: ComparisonContext): boolean {
  const { before, after, counterpart } = context;
  const { namespace, name } = counterpart(service) ?? service;
  if (serviceType(service) === 'LoadBalancer' || namesInUse(after).has(`${namespace}/${name}`)) return false;
  const hops = hopsByService(before).get(service);
  if (hops) return hops.every(({ route }) => route.hops.length > 1 || route.match.conditions.length > 0);
  const workloads = before.index.behind(service);
  return (
    SECOND_VERSION.test(name) &&
    workloads.every((each) => routedPrograms(context).has(imageNameOf(each))) &&
    workloads.length > 0
  );
}

/** Whether routes led to an old Service, and all of its pods' ports had another way in, which stays. */
export function hasOtherWayIn(service: Manifest, { before, after, counterpart }: ComparisonContext): boolean {
  const own = before.pathsThrough(service).flatMap(({ backend }) => backend.targets);
  const isOwnBalancer = before.owners.has(service);
  const leadsTo = (path: TrafficPath, port?: number): boolean =>
    path.backend.targets.some(({ number }) => number === port);
  const isOther = ({ entry, backend }: TrafficPath): boolean =>
    entry !== service && (backend.service !== service || (isOwnBalancer && !!counterpart(service)));
  const hasOther = ({ workload: { manifest }, number }: Target): boolean => {
    const others = before.pathsThrough(manifest).filter((path) => isOther(path) && leadsTo(path, number));
    const entries = new Set(others.map(({ entry }) => counterpart(entry)));
    return after
      .pathsThrough(counterpart(manifest) ?? manifest)
      .some((path) => entries.has(path.entry) && leadsTo(path, number));
  };
  return (
    own.length > 0 &&
    own.every(hasOther) &&
    (!!counterpart(service) || !namesInUse(after).has(`${service.namespace}/${service.name}`))
  );
}
