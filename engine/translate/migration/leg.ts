import type { Cluster } from '../../model/cluster';
import { unique } from '../../model/collections';
import { Refusal } from '../../model/errors';
import { AppProtocol, portProtocol } from '../../model/protocol';
import { pathsOfRoute } from '../../model/route';
import type { StickinessIntent } from '../../model/stickiness';
import { usesWebSockets } from '../../model/web-sockets';
import { featuresOfRoute, type ReadFeatures } from '../features';
import { type OldRoute, prefixOf } from './hosts';

/** The paths of one host that lead to one Service port in one way, as the new balancer is to have them. */
export interface Leg {
  readonly routes: readonly OldRoute[];
  /** Whether an app of the project states them, and can add the new balancer. Otherwise a ServiceRoute does. */
  readonly isApp: boolean;
  readonly namespace: string;
  readonly service: string;
  readonly port: number;
  readonly paths: readonly string[];
  readonly features: ReadFeatures;
  readonly protocol: AppProtocol;
  readonly stickiness: StickinessIntent;
  readonly webSockets: boolean;
  readonly speaksTls: boolean;
  /** In seconds, like the timeouts. Absent when the default will do. */
  readonly longestRequest?: number;
  readonly oldTimeout?: number;
  readonly newTimeout?: number;
}

export function legOf({ settings }: Cluster, routes: readonly OldRoute[], isApp: boolean): Leg {
  const [{ route, unasked }] = routes;
  const [path] = pathsOfRoute(route);
  const { backend, affinity, protocol, timeout } = path;
  const speaksTls = path.backendProtocol.value === 'tls';
  if (speaksTls && !isApp) {
    throw new Refusal(
      `${route.entry.label} speaks TLS to Service/${backend.name}, which only a WebApp can state. Add its workload to the input.`,
    );
  }
  const { kind = 'none', cookie } = (isApp && affinity.value) || {};
  const passesBytes = protocol.value === AppProtocol.TCP;
  return {
    ...{ routes, isApp, speaksTls, namespace: route.entry.namespace, service: backend.name },
    port: backend.servicePort?.get('port').number ?? Number(backend.port),
    paths: unique(routes.map((each) => prefixOf(each.route))),
    features: featuresOfRoute(route),
    protocol: (passesBytes ? portProtocol(backend).value : protocol.value) ?? AppProtocol.HTTP,
    stickiness: { kind, cookieName: cookie?.name, ttlSeconds: cookie?.ttlSeconds },
    webSockets: usesWebSockets(path, settings).value === true,
    oldTimeout: unasked.timeout ?? timeout.value?.seconds,
  };
}
