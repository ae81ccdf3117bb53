import { meantTargets } from '../../model/backend';
import type { Cluster } from '../../model/cluster';
import { memoize } from '../../model/collections';
import type { Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { servingContainer } from '../../model/pod-shutdown';
import { AppProtocol } from '../../model/protocol';
import { isHeadless } from '../../model/service-routes';
import type { TrafficPath } from '../../model/traffic-path';
import { controllerOf, scaleOf } from './replicas';

/** Names of ports and Services whose callers are scrapers, operators or the API server, and not an app's users. */
const NOT_THE_APP =
  /metric|monitor|prometheus|(^|-)prom($|-)|exporter|telemetry|health|probe|admin|manage?ment|mgmt|webhook|admission|debug|pprof/i;

function servesRequests({ protocol, entry, at, backend }: TrafficPath): boolean {
  if (!protocol.value || protocol.value === AppProtocol.TCP) return false;
  const portNames = [at, backend.targets.at(0)?.declared].map((port) => port?.get('name').string ?? '');
  // The last word of a Service's name says what it is for: `admin-api` is an app, and `shop-metrics-service` is not.
  const purpose =
    entry.name
      .replace(/-(service|svc)$/, '')
      .split('-')
      .at(-1) ?? '';
  return ![...portNames, purpose].some((name) => NOT_THE_APP.test(name));
}

/** Whether the Service is how the members of a cluster find each other. */
function isForPeers({ entry, backend }: TrafficPath): boolean {
  if (entry.get('spec', 'publishNotReadyAddresses').boolean) return true;
  return isHeadless(entry) && backend.targets.some(({ workload }) => workload.manifest.kind === 'StatefulSet');
}

/** Whether a rollout replaces the pods while others serve, so that it need lose no request. */
function rolls(index: ManifestIndex, workload: Manifest): boolean {
  const controller = controllerOf(index, workload);
  const types = ['strategy', 'updateStrategy'].map((key) => controller.get('spec', key, 'type').string);
  if (types.includes('Recreate') || types.includes('OnDelete')) return false;
  const { most } = scaleOf(index, workload);
  if (controller.kind === 'StatefulSet') return most > 1;
  return most > 0 && ['Deployment', 'DaemonSet', 'Rollout'].includes(controller.kind);
}

/**
 * The paths inside the cluster that plainly carry HTTP or gRPC to a rolling workload. A container that also takes
 * traffic from outside is left out, since its balancer asks at least as much of it.
 */
export const rollingInternalPaths = memoize(({ paths, internalPaths, index }: Cluster): TrafficPath[] => {
  const candidates = internalPaths.filter((path) => servesRequests(path) && !isForPeers(path));
  if (!candidates.length) return [];
  const outside = paths.flatMap(({ share, backend }) => (share > 0 ? backend.targets : []));
  const reached = new Set(outside.map((target) => servingContainer(target)?.value));
  // A route that misses its Service's port is the one fault, and was meant to reach these pods.
  const missed = new Set(paths.map(({ backend }) => !backend.servicePort && backend.service));
  return candidates.filter(
    ({ entry, backend }) =>
      !missed.has(entry) &&
      meantTargets(backend.targets).every(
        (target) => rolls(index, target.workload.manifest) && !reached.has(servingContainer(target)?.value),
      ),
  );
});
