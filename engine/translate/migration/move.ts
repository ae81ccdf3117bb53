import type { CertificateSource } from '../../model/certificate';
import type { Cluster } from '../../model/cluster';
import { unique } from '../../model/collections';
import { Refusal } from '../../model/errors';
import { PlainHttp } from '../../model/intent';
import type { Route } from '../../model/route';
import type { ReadFeatures } from '../features';
import type { Props } from '../program';
import { ANY_HOST, byDestination, certificateOf, type OldHost, plainHttpOf } from './hosts';
import { type Leg, legOf } from './leg';

/** What the new balancer does for all requests of one host. */
export interface Front {
  /** The host, and then those that redirect to it. Empty for any host. */
  readonly hosts: readonly string[];
  /** Where its certificate is. */
  readonly namespace: string;
  /** The other namespaces that have routes for it. */
  readonly namespaces: readonly string[];
  readonly certificate?: CertificateSource;
  readonly plainHttp: PlainHttp;
  /** What the old balancer did unasked. It goes on the new Entrance, so that the old routes stay as they are. */
  readonly defaults: Pick<ReadFeatures, 'allowCidrs' | 'maxBodySize' | 'responseHeaders'>;
}

/** The balancer to move to. */
export interface Target {
  readonly name: string;
  /** What the balancer cannot be made without. */
  readonly props?: Props;
  /** Whether an app of the project has this route among its props. Any other needs a ServiceRoute. */
  isAppRoute(route: Route): boolean;
  /** Writes one leg, and gives the route that is read back from it. Throws the Refusal that a synthesis would. */
  trial(front: Front, leg: Leg): Route;
}

/** How one host is served by the new balancer. */
export interface Move {
  readonly host: OldHost;
  /** The hosts that redirect to it. */
  readonly aliases: readonly OldHost[];
  readonly front: Front;
  readonly legs: readonly Leg[];
  /** Whether the certificate is one that the user has yet to provide. */
  readonly needsCertificate: boolean;
}

const LONGEST_REQUEST = 3600;
const PLACEHOLDER_ARN = 'arn:aws:acm:us-east-1:111122223333:certificate/put-yours-here';

/** Throws a Refusal if the target cannot do what the host cannot do without. */
export function moveOf(cluster: Cluster, host: OldHost, aliases: readonly OldHost[], target: Target): Move {
  const wanted = byDestination(host).map((routes) => legOf(cluster, routes, target.isAppRoute(routes[0].route)));
  if (aliases.length) wanted[0] = redirecting(wanted[0], aliases, host);
  const [bare, needsCertificate] = frontOf(host, aliases, wanted, target);
  const legs = wanted.map((leg) => withTimeout(bare, withoutLesser(bare, leg, target), target));
  return { host, aliases, legs, needsCertificate, front: withDefaults(bare, host, legs, target) };
}

function redirecting(leg: Leg, aliases: readonly OldHost[], { name: to }: OldHost): Leg {
  return { ...leg, features: { ...leg.features, redirectFrom: { hosts: aliases.map(({ name }) => name), to } } };
}

function attempt(target: Target, front: Front, leg: Leg): Route | undefined {
  try {
    return target.trial(front, leg);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Where a host's routes differ, plain HTTP redirects: that sends nothing in the clear that was not. */
function frontOf(host: OldHost, aliases: readonly OldHost[], legs: readonly Leg[], target: Target): [Front, boolean] {
  const [ways, { namespace, source }] = [
    unique(host.routes.flatMap((each) => plainHttpOf(each) ?? [])),
    certificateOf(host),
  ];
  const [allowCidrs] = host.routes.flatMap(({ unasked }) =>
    unasked.features.allowCidrs?.value ? [unasked.features.allowCidrs.value] : [],
  );
  const plainHttp = ways.length > 1 ? PlainHttp.REDIRECT : (ways.at(0) ?? PlainHttp.SERVE);
  const namespaces = unique(legs.map((leg) => leg.namespace)).filter((each) => each !== namespace);
  const hosts = [host, ...aliases].map(({ name }) => name).filter((name) => name !== ANY_HOST);
  const front = { hosts, namespace, namespaces, plainHttp, defaults: { allowCidrs } };
  if (!ways.length) return [front, false];
  const secret = `${host.name === ANY_HOST ? 'default' : host.name.replace('*', 'wildcard').replaceAll('.', '-')}-tls`;
  const candidates: CertificateSource[] = [
    ...(source ? [source] : []),
    { kind: 'secret', name: secret },
    { kind: 'acm', arn: PLACEHOLDER_ARN },
  ];
  const plain = { ...legs[0], features: {}, stickiness: { kind: 'none' } as const };
  const certificate = candidates.find((each) => attempt(target, { ...front, certificate: each, defaults: {} }, plain));
  return [{ ...front, certificate: certificate ?? candidates[0] }, certificate !== source];
}

/** A limit or a header is worth a line in the report, and no reason to stay. */
function withoutLesser(front: Front, leg: Leg, target: Target): Leg {
  const lesser = [{}, { maxBodySize: undefined }, { responseHeaders: undefined }];
  const choices = [...lesser, { ...lesser[1], ...lesser[2] }];
  const legs = choices.map((without) => ({ ...leg, features: { ...leg.features, ...without } }));
  return legs.find((each) => attempt(target, front, each)) ?? leg;
}

/** `longestRequest` lengthens the drain too, so it is set only where the new balancer would give up sooner. */
function withTimeout(front: Front, leg: Leg, target: Target): Leg {
  const timeoutOf = (each: Leg): number | undefined => target.trial(front, each).hops[0].timeout.value?.seconds;
  const [old, unchanged] = [leg.oldTimeout, timeoutOf(leg)];
  if (!old || !Number.isFinite(old) || (unchanged ?? 0) >= old) return { ...leg, newTimeout: unchanged };
  const longer = { ...leg, longestRequest: Math.min(Math.ceil(old), LONGEST_REQUEST) };
  return { ...longer, newTimeout: timeoutOf(longer) };
}

/** A default is carried over if every route of the host had it or its own, and if that costs no WebSocket. */
function withDefaults(bare: Front, { routes }: OldHost, legs: readonly Leg[], target: Target): Front {
  let front = bare;
  for (const key of ['maxBodySize', 'responseHeaders'] as const) {
    const facts = routes.map(({ features }) => features[key]);
    const value = facts.find((each) => each?.state === 'default')?.value;
    if (!value || !facts.every(Boolean)) continue;
    const [before, richer] = [front, { ...front, defaults: { ...front.defaults, [key]: value } }];
    const holds = (leg: Leg): boolean => {
      const [hop] = attempt(target, richer, leg)?.hops ?? [];
      return hop && hop.upgrades.value === target.trial(before, leg).hops[0].upgrades.value;
    };
    if (legs.every(holds)) front = richer;
  }
  return front;
}
