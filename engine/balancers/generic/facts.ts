import { ENDPOINT_DELAY, type Release } from '../../model/traffic-path';

export const NAME = 'GenericGateway';

/** The `appProtocol` with which the standard asks for WebSockets. Plain HTTP passes too. */
export const WEB_SOCKETS = 'kubernetes.io/ws';

/** Most of these controllers run Envoy, which keeps an idle connection to a pod for an hour. */
export const RELEASE: Release = { delay: ENDPOINT_DELAY, keepAlive: 3600 };
