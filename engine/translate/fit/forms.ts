import { unique } from '../../model/collections';
import { gatewayClassOf } from '../../model/gateway-parents';
import type { Manifest } from '../../model/manifest';
import { attachedTo, gatewayOfApp, type LiveApp } from '../live-apps';
import { call, Code, type Props, Reference, stated, withValue } from '../program';
import { appProps, ownBudgetOf } from '../props/app';
import { entranceGuesses, existingGatewayOf, type Guess, matchProps, routeGuesses } from '../props/route';
import { type Draft, type Part, withProps } from './draft';
import { addedAnnotations, fit, type Fitting, type Surroundings } from './fitting';

// An app can take several forms: behind a shared Entrance, behind a balancer of its own, or with no balancer.

export interface Workshop extends Omit<Surroundings, 'context'> {
  idOf(object: Manifest): string;
  /** A workload without the fields that its schema rejects. */
  typed(workload: Manifest): Manifest;
}

/** The apps as WebApps: several behind one Entrance, or one by itself. If that will not do, the reason. */
export function asWebApps(shop: Workshop, apps: readonly LiveApp[], ownsGateway: boolean): Fitting | string {
  const { cluster } = shop;
  const [first] = apps;
  const [{ entry, balancer: name }] = first.paths;
  const gateway = gatewayOfApp(cluster, first);
  const attached = ownsGateway ? undefined : existingGatewayOf(cluster, first);
  const gatewayClassName =
    cluster.registry.vendorOf(name)?.needsGatewayClass && gatewayClassOf(cluster.index, entry)?.name;
  const needed = attached ? { gateway: attached } : stated({ gatewayClassName });
  const balancer = needed ? call(name, needed) : call(name);
  const plainHttp = attached?.httpsListener && !attached.httpListener ? new Code('PlainHttp.OFF') : undefined;
  const shared = ownsGateway && gateway ? gateway : entry;
  const entrance = apps.length > 1 ? entranceOf(shop, apps, shared, balancer) : undefined;
  const parts = apps.map((app) => {
    const way = entrance ? { entrance: new Reference(entrance.id) } : { balancer, plainHttp };
    const entries = unique([app.paths[0].entry, ...(entrance ? [] : [shared])]);
    return partOf(shop, app, { ...way, ...matchProps(app) }, entries);
  });
  const classes = ['IngressClass', 'GatewayClass'].flatMap((kind) => cluster.index.ofKind(kind));
  const namespace = cluster.index.find('Namespace', entry.namespace, entry, '');
  const around = { ...shop, context: [...classes, ...[gateway, namespace].filter((each) => each !== undefined)] };
  const guesses = [
    ...entranceGuesses(cluster, first).map((guess) => ({ ...guess, at: 0 })),
    ...apps.flatMap((app, i) => routeGuesses(app).map((guess) => ({ ...guess, at: entrance ? i + 1 : 0 }))),
  ];
  return refined(around, entrance ? [entrance, ...parts] : parts, guesses, entry.kind);
}

export function asInternalService(shop: Workshop, app: LiveApp): Fitting | string {
  return refined({ ...shop, context: [] }, [partOf(shop, app, undefined, [])], []);
}

function entranceOf(shop: Workshop, apps: readonly LiveApp[], shared: Manifest, balancer: Code): Part {
  const hosts = apps.map((app) => matchProps(app).hosts as string[]);
  const namespaces = unique(apps.map(({ service }) => service.namespace)).filter((each) => each !== shared.namespace);
  const props = stated({
    ...{ name: shared.name, balancer, namespaces },
    hosts: hosts.every((each) => each.length) ? unique(hosts.flat()) : undefined,
    labels: shared.get('metadata', 'labels').value,
  });
  return {
    ...{ type: 'Entrance', id: shop.idOf(shared), props: props ?? {}, namespace: shared.namespace || undefined },
    candidates: [shared, ...attachedTo(shop.cluster, [shared])],
    shared: [],
  };
}

function partOf(shop: Workshop, app: LiveApp, route: Props | undefined, entries: readonly Manifest[]): Part {
  const { cluster } = shop;
  const { manifest } = app.workload;
  const scaler = app.scaler?.kind === 'HorizontalPodAutoscaler' ? app.scaler : undefined;
  const own = [manifest, app.borrowsService ? undefined : app.service, app.headlessService, scaler];
  const objects = [...own, ownBudgetOf(cluster, app), ...(route?.entrance ? [] : entries.slice(0, 1))].filter(
    (each) => each !== undefined,
  );
  return {
    type: route ? 'WebApp' : 'InternalService',
    id: shop.idOf(manifest),
    namespace: manifest.namespace || undefined,
    props: appProps(cluster, app, { route, objects, workload: shop.typed(manifest) }),
    candidates: unique([...objects, ...entries, ...(route ? attachedTo(cluster, [app.service, ...entries]) : [])]),
    shared: app.budgets.length ? ['PodDisruptionBudget'] : [],
  };
}

/** A guess, with the position of the construct that it is for. The balancer is always the first one's. */
type PlacedGuess = Guess & { readonly at: number };

/** How many more patches a prop that states the input's intent is worth. */
const WORTH_OF_INTENT = 2;

function refined(around: Surroundings, given: Draft, guesses: PlacedGuess[], entryKind?: string): Fitting | string {
  const draft = around.bench.accepted(given);
  const first = typeof draft === 'string' ? draft : fit(around, draft);
  if (typeof first === 'string') return first;
  const scoreOf = ({ objections, cost }: Fitting): number => 1000 * objections.length + cost;
  const improve = (best: Fitting, guess: PlacedGuess): Fitting => {
    if (!scoreOf(best) && !guess.isIntent) return best;
    const next = fit(around, withGuess(best.draft, guess), best.declined);
    const isBetter =
      typeof next !== 'string' && scoreOf(next) < scoreOf(best) + (guess.isIntent ? WORTH_OF_INTENT + 1 : 0);
    return isBetter ? next : best;
  };
  let best = guesses.reduce(improve, first);
  // What did harm before the guesses may do none now.
  const afresh = best.declined.size && best !== first ? fit(around, best.draft) : best;
  if (typeof afresh !== 'string' && scoreOf(afresh) < scoreOf(best)) best = afresh;
  const annotations = entryKind && stated(addedAnnotations(best, entryKind));
  if (annotations) best = improve(best, { at: 0, balancer: { annotations } });
  const serviceAnnotations = best.draft.length === 1 && stated(addedAnnotations(best, 'Service'));
  if (serviceAnnotations) {
    best = improve(best, {
      at: 0,
      props: withValue(best.draft[0].props, ['existing', 'serviceAnnotations'], serviceAnnotations),
    });
  }
  return best.objections.at(0) ?? { ...best, draft: around.bench.pruned(best.draft) };
}

function withGuess(draft: Draft, { at, props, balancer }: PlacedGuess): Draft {
  const more = withProps(draft, at, { ...draft[at].props, ...props });
  if (!stated({ ...balancer })) return more;
  const { name, args = [] } = more[0].props.balancer as Code;
  return withProps(more, 0, { ...more[0].props, balancer: new Code(name, [{ ...(args[0] as Props), ...balancer }]) });
}
