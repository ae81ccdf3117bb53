import { ENDPOINT_DELAY, type Release } from '../../model/traffic-path';
import type { Proxy } from '../../model/proxy';

export const NAME = 'EnvoyGateway';
export const DEFAULT_CLASS = 'eg';
export const CONTROLLER = 'gateway.envoyproxy.io/gatewayclass-controller';
export const POLICY = 'BackendTrafficPolicy';
export const SECURITY_POLICY = 'SecurityPolicy';
export const CLIENT_POLICY = 'ClientTrafficPolicy';
export const GROUP = 'gateway.envoyproxy.io';
export const SOURCE = 'https://github.com/envoyproxy/gateway/blob/v1.9.0';

/** Envoy moves all clients off a terminating pod at once, and keeps an idle connection to a pod for an hour. */
export const RELEASE: Release = { delay: ENDPOINT_DELAY, keepAlive: 3600 };

/** The controller makes the pods of each Gateway, by default in its own namespace. */
export const ENVOY_PROXY: Proxy = { name: 'Envoy', namespace: 'envoy-gateway-system' };
