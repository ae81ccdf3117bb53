/** The usual classes of the Gateway controllers that have no balancer of their own, and so take `GenericGateway`. */
export const GENERIC_CLASSES = /^(agentgateway|apisix|cilium|contour|gloo|kgateway|kong)(-|$)/;
