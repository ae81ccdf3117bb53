import { refuse } from '../../model/errors';
import { GATEWAY_GROUP } from '../../model/gateway-routes';
import type { EntranceIntent, RouteIntent } from '../../model/intent';
import type { JsonObject } from '../../model/manifest';
import { AppProtocol } from '../../model/protocol';
import { type Abilities, STICKY_CANARY_ADVICE } from '../abilities';
import { clientAddressFor } from '../shared/client-address';
import { gatewayPort, writeRoutes } from '../shared/gateway';
import type { ExistingGateway, GatewayOptions } from '../shared/gateway-options';
import { formatDuration } from '../shared/go-duration';
import { withEscapedHeaders } from '../shared/header-values';
import { neededTimeout, peersIn, type ProxyCookie, proxyCookie } from '../shared/proxy';
import { proxyGatewayWriter } from '../shared/proxy-gateway-writer';
import { speaksHttp2 } from '../shared/streams';
import type { BalancerWriter, RouteOutput } from '../writer';
import { GROUP, NAME, POLICY, RELEASE } from './facts';
import { assertPoliciesRead } from './foreign-class';
import { writeSecurity } from './security-writer';

/** The CRD's default, written out so that Argo CD sees no drift. */
const TABLE_SIZE = 65537;

const ABILITIES: Abilities = {
  ...{ allowCidrs: true, auth: true, maxBodySize: true, rewritePrefix: true, cors: true },
  ...{ responseHeaders: true, redirectFrom: true, certificates: true, namespaces: true, service: true },
  HTTP2: true,
  GRPC: true,
  canary: true,
  stickyCanary: `${NAME} hashes a cookie over the pods of both versions, and so ignores the weight. ${STICKY_CANARY_ADVICE}`,
  TCP: `${NAME} is given HTTP listeners only. Use ServiceLoadBalancer or AwsNlb.`,
};

export function envoyGatewayWriter(
  gateway: GatewayOptions,
  controllerNamespace: string,
  seesClientAddress?: boolean,
): BalancerWriter {
  return proxyGatewayWriter(NAME, gateway, {
    abilities: ABILITIES,
    release: () => RELEASE,
    route(entrance, route) {
      assertPoliciesRead(gateway.className, route);
      const annotations = clientAddressFor(NAME, seesClientAddress, route);
      const { service, objects } = writeRoute(entrance, route, gateway.existing);
      return {
        service,
        objects: [{ ...objects[0], annotations: { ...objects[0].annotations, ...annotations } }, ...objects.slice(1)],
      };
    },
    sources: () => peersIn(controllerNamespace),
  });
}

function writeRoute(entrance: EntranceIntent, route: RouteIntent, existing?: ExistingGateway): RouteOutput {
  if (route.tlsPort) {
    const reason = `${NAME} speaks TLS only to a pod whose CA and host name it is given, in a BackendTLSPolicy.`;
    refuse('tlsPort', `${reason} Remove tlsPort, or use TraefikGateway, which encrypts without them.`);
  }
  // The default is 15 s for the whole response. Any request timeout also lifts the limit on an idle stream from 5 min
  // to an hour or more, and zero lifts both.
  const request = formatDuration(speaksHttp2(route) ? 0 : neededTimeout(route));
  const grpc = route.protocol === AppProtocol.GRPC;
  const rule = grpc ? undefined : { timeouts: { request } };
  const routes = writeRoutes(entrance, withEscapedHeaders(route, escapeHeader), { existing, rule });
  const target = {
    targetRefs: [{ group: GATEWAY_GROUP, kind: routes[0].kind, name: route.name }],
    // Without this, the route would lose whatever the Gateway's owner has set, such as a rate limit.
    mergeType: existing && 'StrategicMerge',
  };
  const cookie = proxyCookie(NAME, entrance, route);
  const traffic = {
    loadBalancer: cookie && cookieHash(cookie),
    timeout: grpc ? { http: { requestTimeout: request } } : undefined,
    requestBuffer: requestBuffer(route),
  };
  const policy = { apiVersion: `${GROUP}/v1alpha1`, kind: POLICY, name: route.name, spec: { ...target, ...traffic } };
  return {
    service: { type: 'ClusterIP', ports: [gatewayPort(route)] },
    objects: [
      ...routes,
      ...(Object.values(traffic).some(Boolean) ? [policy] : []),
      ...writeSecurity(route, route.namespace ?? entrance.namespace, target),
    ],
  };
}

/** Envoy reads `%NAME%` as a variable. */
function escapeHeader(value: string, name: string): string {
  if (value.includes('  ')) {
    refuse('responseHeaders', `${NAME} rejects the route for two spaces in a row, as ${name} has. Use one.`);
  }
  return value.replaceAll('%', '%%');
}

function requestBuffer(route: RouteIntent): JsonObject | undefined {
  const bytes = route.features?.maxBodySize;
  if (bytes === undefined) return undefined;
  if (route.webSockets || route.protocol === AppProtocol.GRPC) {
    const reason = `${NAME} limits a body by waiting for all of it, which stops WebSockets and gRPC streams.`;
    refuse('maxBodySize', `${reason} Leave it out, and set the limit in the app.`);
  }
  if (bytes >= 2 ** 32) refuse('maxBodySize', `${NAME} holds the body in memory, and less than 4 GiB. Lower it.`);
  return { limit: String(bytes) };
}

function cookieHash(wanted: ProxyCookie): JsonObject {
  const cookie = {
    name: wanted.name,
    // Envoy issues the cookie only if it has a ttl; zero means the browser's session.
    ttl: formatDuration(wanted.ttlSeconds ?? 0),
    attributes: { Path: wanted.path, Secure: wanted.secure ? 'true' : undefined },
  };
  return { type: 'ConsistentHash', consistentHash: { type: 'Cookie', cookie, tableSize: TABLE_SIZE } };
}
