import type { Construct } from 'constructs';
import { assertAble } from '../../engine/balancers/abilities';
import { unique } from '../../engine/model/collections';
import { refuse } from '../../engine/model/errors';
import type { HostRedirect } from '../../engine/model/feature-intent';
import type { EntranceIntent, RouteIntent } from '../../engine/model/intent';
import { distinct, host, type PropChecks } from '../../engine/model/props';
import { addToRefusals } from './construction';
import { answeringFor, answers, type EntrancePlan } from './entrance-plan';
import { type FeatureLayer, featuresOf, originsOf, redirectTo, withLayer } from './feature-layers';
import { claimHosts } from './host-claims';
import { inheritedBy } from './platform';
import { FEATURE_CHECKS, pathPrefix, type RouteFeatures } from './route-features';

/** Which requests go to an app, and what is done to them on the way. */
export interface RouteOptions extends RouteFeatures {
  /**
   * The host names that the app answers for. On a balancer without routes they go to external-dns.
   * @default - the Entrance's, or else any host
   */
  readonly hosts?: string[];
  /**
   * The path prefixes that go to the app, unchanged unless `rewritePrefix` is set.
   * @default ['/']
   */
  readonly paths?: string[];
}

/** @internal */
export const ROUTE_CHECKS: PropChecks<RouteOptions> = {
  ...FEATURE_CHECKS,
  hosts: distinct(host),
  paths: distinct(pathPrefix, 1),
};

/**
 * What a writer is given for one app on one entrance.
 * @internal
 */
export interface RoutePlan {
  readonly intent: EntranceIntent;
  readonly route: RouteIntent;
}

/**
 * Completes a route with its hosts, its paths and all its features, and refuses what the balancer cannot write.
 * @internal
 */
export function planRoute(
  owner: Construct,
  props: RouteOptions,
  entrance: EntrancePlan,
  backend: Omit<RouteIntent, 'hosts' | 'paths' | 'features'>,
): RoutePlan {
  const { balancer, featureLayers: ofEntrance } = entrance;
  const [hosts, paths] = [props.hosts?.length ? props.hosts : entrance.hosts, props.paths ?? ['/']];
  if (balancer._writer.perService && paths.join() !== '/') {
    refuse(
      'paths',
      `${balancer.name} does not route by path. Leave it out, or use an Ingress or a Gateway, such as AwsAlb or GkeGateway.`,
    );
  }
  const above = unique([...ofEntrance.slice(0, -1), ...inheritedBy(owner).featureLayers, ...ofEntrance.slice(-1)]);
  const layers = withLayer(above, owner, props);
  addToRefusals(owner, originsOf(layers));
  const redirect = redirectOf(entrance, hosts, layers);
  const route = { ...backend, hosts, paths, features: featuresOf(layers, redirect) };
  assertAble(balancer, entrance.intent, route);
  claimHosts(owner, {
    namespace: backend.namespace,
    balancer: balancer.name,
    hosts: [...hosts, ...(redirect?.hosts ?? [])],
    answersForAny: !hosts.length && !balancer._writer.perService,
  });
  return { intent: answeringFor(entrance, entrance.intent, redirect?.hosts ?? []), route };
}

/** What is inherited is written once: by the first route that serves the host to which it leads. */
function redirectOf(
  { claims, featureLayers: ofEntrance, hosts: entranceHosts }: EntrancePlan,
  hosts: readonly string[],
  layers: readonly FeatureLayer[],
): HostRedirect | undefined {
  const open = layers.filter(
    (layer) => layer.redirectFrom.length && (layer === layers.at(-1) || !claims.redirects(layer.redirectFrom[0])),
  );
  const own = open.filter((layer) => !ofEntrance.includes(layer));
  if (own.length) return redirectTo(hosts, hosts[0] === entranceHosts[0] ? open : own);
  return open.length && answers(hosts, entranceHosts[0]) ? redirectTo(entranceHosts, open) : undefined;
}
