import type { EntranceIntent, RouteIntent } from '../../../model/intent';
import type { JsonObject } from '../../../model/manifest';
import { canaryRoute } from '../../shared/canary';
import { clientAddressFor } from '../../shared/client-address';
import { writeRoutes } from '../../shared/gateway';
import type { OwnBackends } from '../../shared/gateway-backends';
import type { GatewayOptions } from '../../shared/gateway-options';
import { peersIn, type ProxyCookie, proxyCookie } from '../../shared/proxy';
import { proxyGatewayWriter } from '../../shared/proxy-gateway-writer';
import { TRAEFIK_GROUP, traefikRelease, unverifiedTransport } from '../facts';
import type { BalancerWriter, Emitted } from '../../writer';
import { featureMiddlewares, TRAEFIK_ABILITIES, traefikPort } from '../middleware-writer';
import { sideService, splitService } from '../service-writer';
import { NAME } from './facts';

interface Installation {
  readonly gateway: GatewayOptions;
  readonly controllerNamespace: string;
  readonly seesClientAddress?: boolean;
}

export function traefikGatewayWriter(traefik: Installation): BalancerWriter {
  const { gateway } = traefik;
  return proxyGatewayWriter(NAME, gateway, {
    abilities: { ...TRAEFIK_ABILITIES, namespaces: true },
    release: (_entrance, route) => traefikRelease(route.stickiness.kind === 'cookie'),
    route: (entrance, route) => ({
      service: { type: 'ClusterIP', ports: [traefikPort(route)] },
      objects: routeObjects(traefik, entrance, route),
    }),
    sources: () => peersIn(traefik.controllerNamespace),
  });
}

/**
 * The Gateway provider has neither cookies nor transports, so a route that needs one goes through a TraefikService,
 * which only an HTTPRoute can name. Its CORS filter is recent and its GRPCRoute sets no response header, so those two
 * features are Middlewares as well.
 */
function routeObjects(traefik: Installation, entrance: EntranceIntent, route: RouteIntent): Emitted[] {
  const cookie = proxyCookie(NAME, entrance, route);
  const indirect = cookie || route.tlsPort ? throughServices(route, cookie) : undefined;
  const middlewares = featureMiddlewares(route, { ...route.features, rewritePrefix: undefined });
  const [own, ...redirects] = writeRoutes(entrance, route, {
    existing: traefik.gateway.existing,
    backends: indirect?.backends,
    grpcAsHttp: Boolean(indirect) || route.features?.rewritePrefix !== undefined,
    without: ['cors', 'responseHeaders'],
    filters: middlewares.map(({ kind, name }) => ({
      type: 'ExtensionRef',
      extensionRef: { group: TRAEFIK_GROUP, kind, name },
    })),
  });
  return [
    { ...own, annotations: { ...own.annotations, ...clientAddressFor(NAME, traefik.seesClientAddress, route) } },
    ...redirects,
    ...(indirect?.services ?? []),
    ...(route.tlsPort ? [unverifiedTransport(route.name)] : []),
    ...middlewares,
  ];
}

/** The TraefikServices, and how the rules name them. With a canary, the stable side's rule stands behind the split's. */
function throughServices(
  route: RouteIntent,
  cookie: ProxyCookie | undefined,
): { backends: OwnBackends; services: Emitted[] } {
  const canary = canaryRoute(route);
  const usual = [...(canary ? [splitService(route, cookie)] : []), sideService(route, route, cookie)];
  const chosen = canary && route.canary?.header ? [sideService(route, canary, cookie)] : [];
  const refTo = ({ kind, name }: Emitted): JsonObject => ({ group: TRAEFIK_GROUP, kind, name });
  return { backends: { usual: usual.map(refTo), canary: chosen.map(refTo).at(0) }, services: [...usual, ...chosen] };
}
