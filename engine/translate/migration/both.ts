import { append, groupBy, unique } from '../../model/collections';
import type { Route } from '../../model/route';
import { RESERVED_IDS, slugOf } from '../arrange';
import type { ImportedCluster } from '../plan';
import {
  namer,
  type PlannedChart,
  type PlannedCluster,
  type PlannedConstruct,
  type Props,
  Reference,
  stated,
} from '../program';
import { certificateOf } from './hosts';
import type { Leg } from './leg';
import type { Front, Move } from './move';
import type { MigrationPlan } from './plan';
import { balancerCall, entranceProps, legProps, serviceRouteProps } from './props';

/** The program with both balancers. */
export interface Both {
  readonly program: PlannedCluster;
  /** The moves that each new or changed construct takes part in, by its id. */
  readonly movesOf: ReadonlyMap<string, readonly Move[]>;
}

/** A Gateway takes 64 listeners, and a host with its twin needs two. */
const MOST_MOVES = 30;

/** Adds the new Entrances, names them in each app that moves, and gives each other Service a ServiceRoute. */
export function withBoth(
  { program, source }: ImportedCluster,
  plan: MigrationPlan,
  apps: ReadonlyMap<Route, string>,
): Both {
  const names = source.index.manifests.map(({ name }) => name);
  const idOf = namer([...RESERVED_IDS, ...program.charts.map(({ id }) => id), ...names]);
  const [movesOf, changes] = [new Map<string, Move[]>(), new Map<string, { leg: Leg; entrance: string }[]>()];
  const [entrances, routes]: PlannedChart[][] = [[], []];
  const groups = sharing(plan.moves);
  for (const moves of groups) {
    const { namespace } = moves[0].front;
    const entrance = idOf(groups.length > 1 && namespace ? `${slugOf(namespace)}-edge` : 'edge');
    const props = entranceProps(moves.flatMap(frontsOf), balancerCall(plan.target, plan.targetProps), program.props);
    entrances.push(chartOf({ type: 'Entrance', id: entrance, props, children: [] }, namespace));
    movesOf.set(entrance, moves);
    const legs = moves.flatMap((move) => move.legs.map((leg) => ({ move, leg })));
    const keyOf = ({ leg }: { leg: Leg }): string =>
      apps.get(leg.routes[0].route) ??
      JSON.stringify([leg.namespace, serviceRouteProps(leg, []), leg.features.redirectFrom]);
    for (const [key, alike] of groupBy(legs, keyOf)) {
      const [{ leg }] = alike;
      const id = leg.isApp ? key : idOf(`${slugOf(leg.service)}-route`);
      for (const each of alike) append(movesOf, id, each.move);
      const hosts = alike.flatMap(({ move }) => move.front.hosts.slice(0, 1));
      const own = { entrance: new Reference(entrance), ...serviceRouteProps(leg, hosts) };
      if (leg.isApp) append(changes, id, { leg, entrance });
      else routes.push(chartOf({ type: 'ServiceRoute', id, props: own, children: [] }, leg.namespace));
    }
  }
  const changed = mapConstructs(program, (each) => {
    const all = changes.get(each.id);
    return all
      ? {
          ...each,
          props: alsoOn(
            each.props,
            all[0].leg,
            all.map(({ entrance }) => entrance),
          ),
        }
      : each;
  });
  return { program: { ...changed, charts: [...entrances, ...changed.charts, ...routes] }, movesOf };
}

/** The hosts that can share an Entrance. */
function sharing(moves: readonly Move[]): Move[][] {
  const keyOf = ({ front: { namespace, plainHttp, certificate, hosts, defaults } }: Move): string =>
    JSON.stringify([namespace, plainHttp, certificate?.kind, !hosts.length, defaults]);
  return [...groupBy(moves, keyOf).values()].flatMap((alike) =>
    Array.from({ length: Math.ceil(alike.length / MOST_MOVES) }, (_, i) =>
      alike.slice(i * MOST_MOVES, (i + 1) * MOST_MOVES),
    ),
  );
}

/** A host that only redirects may have a certificate of its own. */
function frontsOf({ front, aliases, needsCertificate }: Move): Front[] {
  const own = aliases.map((alias) => {
    const { namespace, source } = certificateOf(alias);
    const fits = front.certificate && !needsCertificate && namespace === front.namespace;
    return { ...front, hosts: [alias.name], certificate: (fits && source) || front.certificate };
  });
  return [{ ...front, hosts: front.hosts.slice(0, 1) }, ...own];
}

/** A feature that the import left to a patch must be a prop now, and one that the new balancer refuses must not. */
function alsoOn(props: Props, leg: Leg, entrances: readonly string[]): Props {
  const { maxBodySize, responseHeaders, longestRequest = props.longestRequest, ...rest } = legProps(leg);
  const alsoServedBy = unique(entrances).map((id) => new Reference(id));
  const lesser = { maxBodySize, responseHeaders, longestRequest };
  return Object.fromEntries(
    Object.entries({ ...rest, ...props, ...stated({ alsoServedBy }), ...lesser }).filter(
      ([, value]) => value !== undefined,
    ),
  );
}

function chartOf(construct: PlannedConstruct, namespace: string): PlannedChart {
  return { id: construct.id, namespace: namespace || undefined, constructs: [construct], objects: [] };
}

/** A copy of a program with other constructs. */
export function mapConstructs(
  program: PlannedCluster,
  change: (each: PlannedConstruct) => PlannedConstruct | [],
): PlannedCluster {
  return {
    ...program,
    charts: program.charts.map((chart) => ({ ...chart, constructs: chart.constructs.flatMap(change) })),
  };
}
