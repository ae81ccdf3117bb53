import { coversHost } from '../../model/gateway-parents';
import type { Cluster } from '../../model/cluster';
import { groupBy, unique } from '../../model/collections';
import { Refusal } from '../../model/errors';
import { aliasTarget, ANY_HOST, hostLabel, hostsOfRoute, type OldHost, oldHostsOf } from './hosts';
import { type Move, moveOf, type Target } from './move';
import { obstaclesOf } from './obstacles';

/** A host that the new balancer does not get. */
export interface LeftOff {
  readonly host: OldHost;
  /** Whole sentences. */
  readonly reasons: readonly string[];
}

export interface MigrationPlan {
  readonly target: string;
  readonly targetProps: Target['props'];
  readonly moves: readonly Move[];
  readonly leftOff: readonly LeftOff[];
}

/** Decides for each host whether it moves to the target, and how. `faults` are reasons that an earlier plan showed. */
export function planMigration(cluster: Cluster, target: Target, faults: ReadonlyMap<string, string[]>): MigrationPlan {
  const hosts = oldHostsOf(cluster, target.name);
  const served = new Set(hosts.filter((host) => !aliasTarget(host)).map(({ name }) => name));
  const aliases = groupBy(hosts, (host) => (served.has(aliasTarget(host) ?? '-') ? aliasTarget(host) : undefined));
  const taken = new Set(cluster.routes.filter(({ balancer }) => balancer === target.name).flatMap(hostsOfRoute));
  const [moves, leftOff] = [[] as Move[], [] as LeftOff[]];
  const leave = (host: OldHost, reasons: string[]): void => {
    const followers = (aliases.get(host.name) ?? []).map((alias) => ({
      host: alias,
      reasons: [`It redirects to ${host.name}, which is left off.`],
    }));
    leftOff.push({ host, reasons }, ...followers);
  };
  // The narrowest first, since a wildcard would take the requests for a host that is left off.
  for (const host of (aliases.get(undefined) ?? []).toSorted((a, b) => widthOf(a) - widthOf(b))) {
    const reasons = [
      ...obstaclesOf(cluster, host),
      ...(faults.get(host.name) ?? []),
      ...(widthOf(host) ? exposed(host, leftOff) : []),
      ...(taken.has(host.name)
        ? [`${target.name} has routes for it already. Compare the two with evenkeel explain.`]
        : []),
    ];
    try {
      if (reasons.length) leave(host, reasons);
      else moves.push(moveOf(cluster, host, aliases.get(host.name) ?? [], target));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      leave(host, error.message.split('\n'));
    }
  }
  return { target: target.name, targetProps: target.props, moves, leftOff };
}

function widthOf({ name }: OldHost): number {
  if (name === ANY_HOST) return 2;
  return name.startsWith('*') ? 1 + 1 / name.length : 0;
}

/** An app that tells its hosts apart would serve the one that is left off to whoever asks the new balancer for it. */
function exposed(wide: OldHost, leftOff: readonly LeftOff[]): string[] {
  const servicesOf = ({ routes }: OldHost): string[] =>
    routes.flatMap(({ route }) => route.hops.map(({ backend }) => `${route.entry.namespace}/${backend.name}`));
  const own = new Set(servicesOf(wide));
  const covered = leftOff
    .map(({ host }) => host)
    .filter((host) => wide.name === ANY_HOST || coversHost(wide.name, host.name))
    .filter((host) => servicesOf(host).some((service) => own.has(service)));
  return unique(covered.map(({ name }) => `It would take the requests for ${hostLabel(name)} to the same Service.`));
}
