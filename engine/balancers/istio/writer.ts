import { refuse } from '../../model/errors';
import type { EntranceIntent, RouteIntent } from '../../model/intent';
import type { JsonObject } from '../../model/manifest';
import { type Abilities, STICKY_CANARY_ADVICE } from '../abilities';
import { gatewayPort, writeRoutes } from '../shared/gateway';
import type { ExistingGateway, GatewayOptions } from '../shared/gateway-options';
import { formatDuration } from '../shared/go-duration';
import { withEscapedHeaders } from '../shared/header-values';
import { serviceOf } from '../shared/ingress';
import { neededTimeout, peersIn, type ProxyCookie, proxyCookie } from '../shared/proxy';
import { proxyGatewayWriter } from '../shared/proxy-gateway-writer';
import { speaksHttp2 } from '../shared/streams';
import type { BalancerWriter, Emitted, RouteOutput } from '../writer';
import { GATEWAY_NAME_LABEL, GROUP, NAME, RELEASE } from './facts';

const OTHERS = 'EnvoyGateway or TraefikGateway';

const ABILITIES: Abilities = {
  ...{ rewritePrefix: true, cors: true, responseHeaders: true, redirectFrom: true },
  ...{ certificates: true, namespaces: true, service: true, HTTP2: true, GRPC: true, canary: true },
  allowCidrs: `${NAME} can put an allow list only on the whole Gateway, and not on an app's route. Write an AuthorizationPolicy for the Gateway, or use ${OTHERS}.`,
  auth: `${NAME} asks only the servers that the mesh's own configuration lists. Write an AuthorizationPolicy with such a provider, or use ${OTHERS}.`,
  maxBodySize: `${NAME} has no setting that limits a body. Set the limit in the app, or use ${OTHERS}.`,
  stickyCanary: `${NAME} picks the version by weight before it hashes the cookie, so a client would flip between them. ${STICKY_CANARY_ADVICE}`,
  TCP: `${NAME} is given HTTP listeners only. Use ServiceLoadBalancer or AwsNlb.`,
};

export function istioGatewayWriter(gateway: GatewayOptions): BalancerWriter {
  const { existing } = gateway;
  return proxyGatewayWriter(NAME, gateway, {
    abilities: ABILITIES,
    release: () => RELEASE,
    route: (entrance, route) => writeRoute(entrance, route, existing),
    sources: (entrance) => entrance && gatewayPods(entrance, existing),
  });
}

/** Istio starts a Gateway's pods in its namespace, with its name as a label. */
function gatewayPods(entrance: EntranceIntent, existing?: ExistingGateway): JsonObject[] {
  const namespace = existing?.namespace ?? entrance.namespace;
  const podSelector = { matchLabels: { [GATEWAY_NAME_LABEL]: (existing ?? entrance).name } };
  return [{ ...(namespace && peersIn(namespace)[0]), podSelector }];
}

function writeRoute(entrance: EntranceIntent, route: RouteIntent, existing?: ExistingGateway): RouteOutput {
  if (route.tlsPort) {
    const reason = `${NAME} speaks the app's own TLS only if it is given the CA and host name, and encrypts by itself to a pod in the mesh.`;
    refuse('tlsPort', `${reason} Remove tlsPort and set the Platform's mesh, or use TraefikGateway.`);
  }
  // Istio has no timeout of its own, which is what a stream needs.
  const rule = speaksHttp2(route) ? undefined : { timeouts: { request: formatDuration(neededTimeout(route)) } };
  // The proxy reads `%NAME%` as a variable.
  const escaped = withEscapedHeaders(route, (value) => value.replaceAll('%', '%%'));
  const cookie = proxyCookie(NAME, entrance, route);
  return {
    service: { type: 'ClusterIP', ports: [gatewayPort(route)] },
    objects: [
      ...writeRoutes(entrance, escaped, { existing, rule }),
      ...(cookie ? [destinationRule(route, cookie)] : []),
    ],
  };
}

function destinationRule(route: RouteIntent, { name, path, secure, ttlSeconds = 0 }: ProxyCookie): Emitted {
  // The cookie is issued only if it has a ttl; zero means the browser's session.
  const httpCookie = { name, path, ttl: `${ttlSeconds}s`, attributes: secure ? [{ name: 'Secure' }] : undefined };
  const spec = { host: serviceOf(route).name, trafficPolicy: { loadBalancer: { consistentHash: { httpCookie } } } };
  return { apiVersion: `${GROUP}/v1`, kind: 'DestinationRule', name: route.name, spec };
}
