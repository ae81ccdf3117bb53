import type { Dialect, Limit } from '../../model/dialect';
import { Severity } from '../../model/rule';
import { externalNameBackends } from '../shared/external-name';
import { NAME } from './facts';

const ROUTES = ['HTTPRoute', 'GRPCRoute'];
const FAILS = 'requests for that rule get 500';
const limit = (condition: string, severity?: Severity): Limit => ({
  kinds: ROUTES,
  condition,
  otherwise: FAILS,
  severity,
});

/** From internal/gatewayapi/filters.go and validate.go of Envoy Gateway. */
export const ENVOY_DIALECT: Dialect = {
  balancers: [NAME],
  controller: 'Envoy Gateway',
  re2: 'whole',
  limits: [
    limit('forbids rules[].filters[type=ExternalAuth].type => Use extAuth in a SecurityPolicy.', Severity.WARNING),
    limit(
      'forbids rules[].backendRefs[].filters[type=RequestRedirect|RequestMirror|CORS].type => Move the filter to the rule.',
    ),
    limit('forbids rules[].backendRefs[].filters[].urlRewrite.path => Move the filter to the rule.'),
    ...['set', 'add'].map((list) => ({
      kinds: ROUTES,
      condition: `forbids rules[].filters[].requestHeaderModifier.${list}[name=Host|host|HOST].name => Use a URLRewrite filter with a hostname.`,
      otherwise: 'the route is not accepted, or the header is not changed',
    })),
    // An extension server may add kinds of its own.
    limit('is rules[].backendRefs[group=].kind Service => For a Backend, set group: gateway.envoyproxy.io.'),
    limit(
      'forbids rules[].filters[].extensionRef[kind=Middleware|SecurityPolicy|BackendTrafficPolicy].kind => Name an HTTPRouteFilter. A policy names its route in targetRefs.',
    ),
  ],
  refusals: (cluster) =>
    externalNameBackends(cluster, [NAME]).map((problem) => ({
      ...problem,
      message: `Envoy Gateway takes no Service of type ExternalName as a backend, so requests for ${problem.subject} fail.`,
      fix: "Use a Backend with an fqdn endpoint, and turn on enableBackend in Envoy Gateway's extensionApis.",
    })),
};
