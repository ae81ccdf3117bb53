import { Declared } from '../../model/declared';
import { refuse } from '../../model/errors';
import type { RouteIntent } from '../../model/intent';
import { AppProtocol } from '../../model/protocol';
import { type Abilities, STICKY_CANARY_ADVICE } from '../abilities';
import { gatewayPort, writeRoutes } from '../shared/gateway';
import { GENERIC_CLASSES } from '../shared/gateway-classes';
import type { GatewayOptions } from '../shared/gateway-options';
import { formatDuration } from '../shared/go-duration';
import { neededTimeout, peersIn } from '../shared/proxy';
import { proxyGatewayWriter } from '../shared/proxy-gateway-writer';
import { speaksHttp2 } from '../shared/streams';
import type { BalancerWriter } from '../writer';
import { NAME, RELEASE, WEB_SOCKETS } from './facts';

const BY_POLICY = "Use EnvoyGateway or TraefikGateway, or leave it out and attach the controller's own policy.";

const ABILITIES: Abilities = {
  ...{ rewritePrefix: true, responseHeaders: true, redirectFrom: true },
  ...{ HTTP2: true, GRPC: true, certificates: true, namespaces: true, service: true, canary: true },
  allowCidrs: `${NAME} has no allow list, since the Gateway API has none. ${BY_POLICY}`,
  auth: `${NAME} has no login, since the Gateway API's standard channel has none. ${BY_POLICY}`,
  maxBodySize: `${NAME} has no limit on a body, since the Gateway API has none. ${BY_POLICY}`,
  cors: `${NAME} does not write the CORS filter, which the standard CRDs lack before 1.5. Leave it to the app. ${BY_POLICY}`,
  stickyCanary: `${NAME} has no stickiness. ${STICKY_CANARY_ADVICE}`,
  TCP: `${NAME} is given HTTP listeners only. Use ServiceLoadBalancer or AwsNlb.`,
};

export function genericGatewayWriter(gateway: GatewayOptions, controllerNamespace?: string): BalancerWriter {
  const { existing } = gateway;
  const annotations = GENERIC_CLASSES.test(gateway.className) ? undefined : { [Declared.WRITTEN_FOR]: NAME };
  return proxyGatewayWriter(
    NAME,
    { ...gateway, annotations },
    {
      abilities: ABILITIES,
      release: () => RELEASE,
      route(entrance, route) {
        assertStandard(route);
        // The standard leaves the default timeout to the controller, and zero lifts it.
        const request = formatDuration(speaksHttp2(route) ? 0 : neededTimeout(route));
        const rule = route.protocol === AppProtocol.GRPC ? undefined : { timeouts: { request } };
        const port = gatewayPort(route);
        const appProtocol = port.appProtocol ?? (route.webSockets && !route.service?.foreign ? WEB_SOCKETS : undefined);
        return {
          service: { type: 'ClusterIP', ports: [{ ...port, appProtocol }] },
          objects: writeRoutes(entrance, route, { existing, rule }),
        };
      },
      sources: () => (controllerNamespace ? peersIn(controllerNamespace) : undefined),
    },
  );
}

function assertStandard({ stickiness, tlsPort, features }: RouteIntent): void {
  if (stickiness.kind !== 'none') {
    const reason = `${NAME} has no stickiness, since the Gateway API's standard channel has none.`;
    const wayOut = 'Use TraefikGateway or EnvoyGateway for a cookie, or ServiceLoadBalancer for stickiness by address.';
    refuse('stickiness', `${reason} ${wayOut}`);
  }
  if (tlsPort) {
    const reason = `${NAME} could speak TLS only to a pod whose CA and host name it is given, in a BackendTLSPolicy.`;
    refuse('tlsPort', `${reason} Remove tlsPort, or use TraefikGateway, which encrypts without them.`);
  }
  const [name] = Object.entries(features?.responseHeaders ?? {}).find(([, value]) => /[%$]/.test(value)) ?? [];
  if (name) {
    refuse('responseHeaders', `some controllers read the % or $ in ${name} as a variable. Set that header in the app.`);
  }
}
