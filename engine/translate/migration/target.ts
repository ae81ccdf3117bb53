import { trace } from '../../balancers/trace';
import type { Cluster } from '../../model/cluster';
import { EvenkeelError, Refusal } from '../../model/errors';
import { Manifest } from '../../model/manifest';
import type { Route } from '../../model/route';
import type { Part } from '../fit/draft';
import { Workbench } from '../fit/draft';
import type { ImportedCluster } from '../plan';
import { type Build, type Props, Reference, stated } from '../program';
import { onlyLeadsToHttps } from './hosts';
import type { Leg } from './leg';
import type { Front, Target } from './move';
import { balancerCall, entranceProps, serviceRouteProps } from './props';

/** The id of the WebApp whose props state each route. */
export function appsByRoute({ choices }: ImportedCluster): Map<Route, string> {
  const pairs = choices.flatMap(({ apps, fitting }) =>
    (fitting?.draft ?? []).flatMap(({ type, id, props, candidates }) => {
      const app = type === 'WebApp' ? apps.find(({ workload }) => workload.manifest === candidates[0]) : undefined;
      // A default backend beside named hosts is a patch.
      const own = app?.paths.filter(
        ({ entry, route }) =>
          fitting?.claimed.includes(entry) &&
          (route.hosts.length || entry.kind === 'Service' || !stated({ hosts: props.hosts })),
      );
      return (own ?? []).map(({ route }) => [route, id] as const);
    }),
  );
  return new Map(pairs);
}

/** A balancer with no usual class gets that of the input's GatewayClass. */
function neededProps(name: string, { registry, index }: Cluster): Props | undefined {
  if (!registry.vendorOf(name)?.needsGatewayClass) return undefined;
  const classes = index.ofKind('GatewayClass');
  if (classes.length === 1) return { gatewayClassName: classes[0].name };
  const wayOut = 'Add just the one to move to: kubectl get gatewayclass NAME -o yaml';
  throw new EvenkeelError(
    `--to ${name} takes its class from a GatewayClass, and the input has ${classes.length}. ${wayOut}`,
  );
}

/** Asks the real constructs what a balancer can do, so that no list of that is kept here. */
export function targetOf(
  name: string,
  { source, program }: ImportedCluster,
  apps: ReadonlyMap<Route, string>,
  build: Build,
): Target {
  const bench = new Workbench(build, stated({ kubernetesVersion: program.props.kubernetesVersion }) ?? {});
  const part = (type: Part['type'], id: string, props: Props, namespace = ''): Part => ({
    ...{ type, id, props, namespace: namespace || undefined, candidates: [], shared: [] },
  });
  const props = neededProps(name, source);
  const balancer = balancerCall(name, props);
  const pod = { image: 'trial:1', port: 8080, entrance: new Reference('edge') };
  const unfit = bench.attempt([part('Entrance', 'edge', { balancer }), part('WebApp', 'app', pod)]);
  if (typeof unfit === 'string') throw new EvenkeelError(`--to ${name}: ${unfit}`);

  const trial = (front: Front, leg: Leg): Route => {
    const { service, port, readinessPath, ...route } = serviceRouteProps(leg, front.hosts.slice(0, 1));
    const built = bench.attempt([
      part('Entrance', 'edge', entranceProps([front], balancer), front.namespace),
      leg.isApp
        ? part('WebApp', 'app', { ...pod, ...route, ...(leg.speaksTls && { tlsPort: 8443 }) }, leg.namespace)
        : part(
            'ServiceRoute',
            'app',
            { ...route, service, port, readinessPath, entrance: pod.entrance },
            leg.namespace,
          ),
    ]);
    if (typeof built === 'string') throw new Refusal(built);
    const { routes } = trace(
      source.registry,
      built.map(({ json }) => new Manifest(json)),
    );
    const served = routes.find((each) => each.hops.length && !each.features.redirect && !onlyLeadsToHttps(each));
    if (!served) throw new Refusal(`What ${name} writes for it cannot be read back.`);
    return served;
  };
  return { name, props, trial, isAppRoute: (route) => apps.has(route) };
}
