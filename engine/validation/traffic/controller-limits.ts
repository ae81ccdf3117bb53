import { type Cluster, errorUnlessInferred } from '../../model/cluster';
import { memoize } from '../../model/collections';
import type { Dialect, Limit } from '../../model/dialect';
import { gatewayRoutesIn, listenerHoldersIn } from '../../model/gateway-parents';
import type { Manifest } from '../../model/manifest';
import { type Problem, type Rule, Severity } from '../../model/rule';
import type { Registry } from '../../model/vendor';
import { isRejected } from '../schemas/is-rejected';
import { unlessPlaceholder } from '../objects/input';
import { breachesOf } from '../schemas/conditions';

export const dialectsOf = memoize(({ vendors }: Registry) => vendors.flatMap((vendor) => vendor.dialects ?? []));

const ROUTES = ['HTTPRoute', 'GRPCRoute'];
const HOLDERS = ['Gateway', 'ListenerSet'];
const SERVICE_GROUPS = 'v1|apps|gateway.networking.k8s.io|networking.k8s.io';

/** What no controller of the Gateway API takes. */
const OF_THE_STANDARD: readonly Limit[] = [
  {
    kinds: ROUTES,
    condition: `forbids rules[].backendRefs[kind=|Service][group=${SERVICE_GROUPS}].group => Write group: "" for a Service.`,
    otherwise: 'requests for that backend get 500',
  },
  {
    kinds: ROUTES,
    condition:
      'forbids rules[].backendRefs[kind=service|Deployment|StatefulSet|Pod|Ingress|Endpoints].kind => Name a Service, with kind: Service.',
    otherwise: 'requests for that backend get 500',
  },
  {
    kinds: ROUTES,
    condition: 'forbids parentRefs[kind=gateway|GatewayClass|Ingress].kind => Name a Gateway, with kind: Gateway.',
    otherwise: 'the route is attached to nothing',
  },
  {
    kinds: ROUTES,
    condition:
      'forbids parentRefs[kind=|Gateway][group=networking.istio.io|networking.k8s.io|v1].group => Name a Gateway of the group gateway.networking.k8s.io.',
    otherwise: 'the route is attached to nothing',
  },
  {
    kinds: HOLDERS,
    condition:
      'forbids listeners[protocol=http|https|tls|tcp|udp|Http|Https|GRPC|grpc|WS|WSS].protocol => Write HTTP, HTTPS, TLS, TCP or UDP.',
    otherwise: 'the listener is never opened',
  },
  {
    kinds: HOLDERS,
    condition:
      "forbids listeners[].tls.certificateRefs[kind=secret|Certificate|ManagedCertificate|ConfigMap].kind => Name the certificate's Secret, with kind: Secret.",
    otherwise: 'the listener has no certificate',
  },
  {
    kinds: HOLDERS,
    condition:
      'forbids listeners[].allowedRoutes.namespaces[from=Selector][!selector].from => Add a selector, or set from: All or Same.',
    otherwise: 'the listener admits no route while it has no selector',
  },
];

function* beyond(limits: readonly Limit[], manifest: Manifest, controller: string, most: Severity): Iterable<Problem> {
  for (const { kinds, condition, otherwise, severity = most } of limits) {
    if (!kinds.includes(manifest.kind)) continue;
    for (const { at, reason, fix, restsOn } of breachesOf(manifest.get('spec'), condition)) {
      yield {
        at,
        subject: at.string,
        restsOn,
        severity,
        message: `For ${controller}, ${reason}, so ${otherwise}.`,
        fix,
      };
    }
  }
}

function* refusedBy({ balancers, controller, limits = [], refusals }: Dialect, cluster: Cluster): Iterable<Problem> {
  for (const manifest of limits.length ? balancers.flatMap((name) => cluster.ownedBy(name)) : []) {
    yield* beyond(limits, manifest, controller, errorUnlessInferred(cluster.owners.get(manifest)));
  }
  yield* refusals?.(cluster) ?? [];
}

export const controllerRefuses: Rule = {
  id: 'controller-refuses',
  severity: Severity.ERROR,
  summary: 'The API server takes a filter, a reference or a mix of settings that the controller refuses.',
  explanation:
    "The sync succeeds, and only the object's status or the controller's log shows the fault. Each controller has its " +
    'own filters and kinds of backend, and its own terms for references across namespaces and for addresses. Where a ' +
    'newer release or an option of the installation lifts the limit, this is a warning.',
  check({ cluster, report }) {
    const standard = [...gatewayRoutesIn(cluster.index), ...listenerHoldersIn(cluster.index)].flatMap((manifest) => [
      ...beyond(OF_THE_STANDARD, manifest, 'any controller', Severity.ERROR),
    ]);
    const own = dialectsOf(cluster.registry).flatMap((dialect) => [...refusedBy(dialect, cluster)]);
    const places = new Set<string>();
    for (const problem of [...standard, ...own].filter(({ at }) => !isRejected(cluster, at))) {
      // A vendor's limit may repeat one of the standard.
      const { manifest, path } = problem.at;
      const place = [manifest.origin.file, manifest.namespace, manifest.label, ...path, problem.subject].join();
      if (!places.has(place)) report(unlessPlaceholder(problem, cluster.settings));
      places.add(place);
    }
  },
};
