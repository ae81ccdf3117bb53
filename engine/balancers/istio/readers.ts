import type { Cluster } from '../../model/cluster';
import { groupBy, unique } from '../../model/collections';
import { attachmentsOf } from '../../model/gateway-parents';
import { gatewayOutlines, ruleOf } from '../../model/gateway-routes';
import type { Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Contest, hasOldest, olderFirst } from '../../model/precedence';
import type { BalancerReader } from '../../model/reader';
import { type HopFacts, type Link, type ReadRoute, routeOf } from '../../model/route';
import { type Advice, fact } from '../../model/traffic-path';
import { parseDuration } from '../shared/go-duration';
import { withUnescapedHeaders } from '../shared/header-values';
import {
  backendTlsPolicy,
  claimGateway,
  type GatewaySigns,
  sessionPersistenceOf,
  shortest,
  timeoutAt,
} from '../shared/proxy-gateway';
import { gatewaysFor, isForMesh, virtualServicesIn } from './bindings';
import { destinationRuleContests, rulesFor, trafficPolicyOf } from './destination-rules';
import { DEFAULT_CLASS, GATEWAY_NAME_LABEL, GROUP, NAME, VIRTUAL_SERVICE } from './facts';
import { listenerBehind } from './gateways';
import { ADVICE, istioHop } from './hops';
import { serviceAt } from './hosts';
import { accessAt, authorizationTargeting, policiesOn } from './policies';
import { policyWeakened } from './policy-changes';
import { referenceBreaks } from './reference-changes';
import { RULES } from './rules';
import { triesEndEarly, virtualServiceRoutes } from './virtual-services';

/** Istio's own routes: at its gateways, and between sidecars. */
export const virtualServiceReader: BalancerReader = {
  name: VIRTUAL_SERVICE,
  entryKinds: ['VirtualService', 'DestinationRule'],
  claim: ({ kind, group }) => (group === GROUP && kind !== 'Gateway' ? 'stated' : undefined),
  read: (entry, { index }) => (entry.kind === 'VirtualService' ? virtualServiceRoutes(index, entry) : []),
  listenerBehind,
  contests: (cluster) => [
    ...destinationRuleContests(cluster.index),
    ...meshContests(cluster),
    ...retryContests(cluster),
  ],
  annotations: [],
  rules: RULES,
  changeRules: [policyWeakened, referenceBreaks],
};

/** A gateway merges the VirtualServices of one host, and a sidecar does not. */
function meshContests({ index }: Cluster): Contest[] {
  const hosts = olderFirst(virtualServicesIn(index))
    .filter((each) => isForMesh(gatewaysFor(each)) && each.get('spec', 'http').exists)
    .flatMap((each) => each.get('spec', 'hosts').items);
  const rivals = groupBy(hosts, (at) => {
    const { namespace = '', name = at.string } = serviceAt(index, at) ?? {};
    return `${at.manifest.namespace} ${namespace} ${name} ${at.manifest.get('spec', 'exportTo').strings.join()}`;
  });
  return [...rivals.values()].map(([first, ...others]) => ({
    setting: `the routes to ${first.string} inside the mesh`,
    winner: first.manifest.get('spec', 'http'),
    losers: others.map(({ manifest }) => manifest.get('spec', 'http')),
    because: 'a sidecar uses only the oldest VirtualService for a host',
    fix: 'Put the rules of both in one VirtualService.',
    unsure: !hasOldest([first, ...others].map(({ manifest }) => manifest)),
  }));
}

function retryContests({ index }: Cluster): Contest[] {
  const setting = 'the time that a request may take';
  return virtualServicesIn(index)
    .flatMap((each) => each.get('spec', 'http').items)
    .flatMap((rule) => {
      const [whole, perTry] = [rule.get('timeout'), rule.get('retries', 'perTryTimeout')];
      if ((parseDuration(perTry.text) ?? 0) > (parseDuration(whole.text) || Infinity)) {
        const fix = 'Set timeout to perTryTimeout times the number of tries, or remove it.';
        return {
          setting,
          winner: whole,
          losers: [perTry],
          because: "the route's timeout covers all tries together",
          fix,
        };
      }
      if (!triesEndEarly(rule) || !parseDuration(whole.text)) return [];
      const fix = 'Raise perTryTimeout to the longest request, or remove it.';
      return {
        setting,
        winner: perTry,
        losers: [whole],
        because: 'each try is cut, and the last ends long before the timeout',
        fix,
      };
    });
}

const SIGNS: GatewaySigns = {
  controller: 'istio.io/gateway-controller',
  className: DEFAULT_CLASS,
  words: ['istio'],
  usesOwnKinds: () => false,
};

const GATEWAY_ADVICE: Advice = {
  ...ADVICE,
  timeout: "Raise or remove timeouts.request on the HTTPRoute's rule.",
  pinVersion: 'Choose the version by a header or a cookie that the app sets, and not by weight.',
};

/** The Gateway API, as Istio implements it. */
export const istioGatewayReader: BalancerReader = {
  name: NAME,
  claim: (entry, { index }) => claimGateway(entry, index, SIGNS),
  read: (entry, { index }) => gatewayRoutes(index, entry),
  annotations: [],
  rules: [],
  changeRules: [],
};

function gatewayRoutes(index: ManifestIndex, entry: Manifest): ReadRoute[] {
  const gateways = unique(attachmentsOf(index, entry).flatMap(({ gateway }) => gateway ?? []));
  const labelsOf = ({ name }: Manifest): Map<string, string> => new Map([[GATEWAY_NAME_LABEL, name]]);
  const policies = gateways.flatMap((gateway) => [
    ...authorizationTargeting(index, gateway.namespace, gateway.label),
    ...policiesOn(index, 'AuthorizationPolicy', gateway.namespace, labelsOf(gateway)),
  ]);
  // Istio starts a Gateway's pods beside it.
  const only = gateways.length === 1 ? gateways[0] : undefined;
  const source = {
    kind: 'pods',
    namespace: only && (only.namespace || entry.namespace || 'default'),
    labels: only && labelsOf(only),
  } as const;
  return gatewayOutlines(index, entry).map((each) => {
    const features = { ...withUnescapedHeaders(each.features), ...accessAt(policies, each.hosts) };
    const pinsVersion = each.hops.length > 1 ? fact(false) : undefined;
    return routeOf(each, { features, pinsVersion, advice: GATEWAY_ADVICE }, (link) => ({
      ...gatewayHop(index, link, source.namespace),
      source,
    }));
  });
}

function gatewayHop(index: ManifestIndex, link: Link, namespace?: string): HopFacts {
  const [rule, { backend }] = [ruleOf(link), link];
  const timeout = shortest(['request', 'backendRequest'].map((key) => timeoutAt(rule.get('timeouts', key), 'request')));
  const hop = istioHop(
    backend,
    trafficPolicyOf(rulesFor(index, backend.service, namespace), backend),
    [timeout],
    false,
  );
  const tls = backendTlsPolicy(index, backend);
  return {
    ...hop,
    affinity: sessionPersistenceOf(rule) ?? hop.affinity,
    ...(tls && { backendProtocol: fact('tls', tls) }),
  };
}
