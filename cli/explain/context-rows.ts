import type { Cluster } from '../../engine/model/cluster';
import type { Manifest } from '../../engine/model/manifest';
import { frontsOf } from '../../engine/model/proxy';
import { fact, type Timeout, type TrafficPath } from '../../engine/model/traffic-path';
import { policiesOf } from '../../engine/validation/traffic/network-policy';
import { lossesIn } from '../../engine/validation/traffic/overridden';
import { describeOrigin, originOf } from '../../engine/validation/traffic/sources';
import { type Row, row, whereIs } from './rows';

const TIMEOUTS = { lifetime: 'for a whole request or WebSocket', idle: 'of silence', request: 'for a request' };

export function timeoutText({ seconds, kind }: Timeout): string {
  return seconds === Infinity ? 'none' : `${seconds} s ${TIMEOUTS[kind]}`;
}

/** A hop's further timeouts, those of the balancers before it, and its source if a NetworkPolicy makes that matter. */
export function hopContextRows(path: TrafficPath, cluster: Cluster): Row[] {
  const further = (path.timeouts ?? []).filter(({ value }) => value && value !== path.timeout.value && !value.onlyIf);
  const fronts = new Map(frontsOf(cluster, path).map((front) => [front.entry, front]));
  const isIsolated = path.backend.targets.some(({ workload }) => policiesOf(cluster.index, workload).length);
  const origin = isIsolated ? originOf(path, cluster) : undefined;
  return [
    ...further.map((timeout) => row('also limited to', timeout, timeoutText)),
    ...[...fronts].map(([entry, { timeout }]) =>
      row(`behind ${entry.label}`, timeout, (each) => `timeout: ${timeoutText(each)}`),
    ),
    ...(origin ? [row('comes from', fact(origin), describeOrigin)] : []),
  ];
}

/** The settings of an object that lose to another. */
export function overriddenRows(manifest: Manifest, cluster: Cluster): Row[] {
  return (lossesIn(cluster).get(manifest) ?? []).map(({ at, contest: { setting, winner, unsure } }) => [
    unsure ? 'may be ignored' : 'ignored',
    `${setting}, which ${winner.manifest.label} decides`,
    `set at ${whereIs(at)}`,
  ]);
}
