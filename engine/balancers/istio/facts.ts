import { ENDPOINT_DELAY, type Release } from '../../model/traffic-path';

export const NAME = 'IstioGateway';
/** The reader of Istio's own routes, for which no class writes. */
export const VIRTUAL_SERVICE = 'IstioVirtualService';
export const DEFAULT_CLASS = 'istio';
export const GROUP = 'networking.istio.io';
/** Istio's own Gateway, as the index calls it beside the Gateway API's. */
export const GATEWAY = `Gateway.${GROUP}`;
/** Where Istio is installed by default. What is set there holds for the whole mesh. */
export const ROOT_NAMESPACE = 'istio-system';
/** The label that the pods of a Gateway API Gateway get. */
export const GATEWAY_NAME_LABEL = 'gateway.networking.k8s.io/gateway-name';
/** The image of a gateway's pods. Its chart writes `auto`, which injection replaces. */
export const IMAGE = /^auto$|\/proxyv2\b/;
export const DOCS = 'https://istio.io/latest/docs';
export const COMMON_PROBLEMS = `${DOCS}/ops/common-problems/network-issues/`;

/** The proxy moves all clients off a terminating pod at once, and keeps an idle connection to a pod for an hour. */
export const RELEASE: Release = { delay: ENDPOINT_DELAY, keepAlive: 3600 };
