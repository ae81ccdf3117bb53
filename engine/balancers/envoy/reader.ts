import { attachmentsOf } from '../../model/gateway-parents';
import { gatewayOutlines, ruleOf } from '../../model/gateway-routes';
import type { Field } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { agreesToHttp2, AppProtocol } from '../../model/protocol';
import { type Advice, type Affinity, type Fact, fact, UNKNOWN } from '../../model/traffic-path';
import type { BalancerReader } from '../../model/reader';
import { type HopFacts, type Link, type Outline, routeOf } from '../../model/route';
import { parseDuration } from '../shared/go-duration';
import { rehashed } from '../shared/proxy';
import {
  backendTlsPolicy,
  claimGateway,
  gatewayProtocol,
  type GatewaySigns,
  sessionPersistenceOf,
} from '../shared/proxy-gateway';
import { CHANGE_RULES } from './changes';
import { CONTROLLER, DEFAULT_CLASS, NAME, POLICY, RELEASE, SECURITY_POLICY } from './facts';
import { featuresOf } from './features';
import { foreignClass } from './foreign-class';
import { hasPolicy, hasRivalPolicies, Policies, policyContests } from './policies';
import { RULES } from './rules';
import { timeoutsOf } from './timeouts';

const SIGNS: GatewaySigns = {
  controller: CONTROLLER,
  className: DEFAULT_CLASS,
  words: ['eg', 'envoy'],
  usesOwnKinds: (index, entry) =>
    [entry, ...attachmentsOf(index, entry).map(({ gateway }) => gateway)].some(
      (target) => target && (hasPolicy(index, target) || hasPolicy(index, target, SECURITY_POLICY)),
    ),
};

const ADVICE: Advice = {
  stickiness: `Add a ${POLICY} for the route whose loadBalancer.consistentHash is a Cookie with a name and a ttl. With the Gateway API's experimental CRDs, sessionPersistence on the rule also holds while pods come and go.`,
  timeout: `Set timeouts.request on the HTTPRoute's rule, to 3600s for example, and raise any shorter timeout in the ${POLICY}.`,
  webSockets: `Remove requestBuffer from the ${POLICY}; if it has httpUpgrade, list the type websocket there.`,
  backendTls: 'Add a BackendTLSPolicy for the Service, with the host name and the CA of its certificate.',
  backendPlain: "Remove the Service's BackendTLSPolicy, or limit it to the TLS port with sectionName.",
  http2: 'Set appProtocol: kubernetes.io/h2c on the Service port, or use a GRPCRoute.',
  podTargets: `Remove routingType from the ${POLICY}.`,
};

const REHASHED = rehashed(
  "Have clients reconnect, or use sessionPersistence on the rule, which needs the Gateway API's experimental CRDs.",
);

export const envoyGatewayReader: BalancerReader = {
  name: NAME,
  claim: (entry, { index }) => claimGateway(entry, index, SIGNS),
  read: (entry, { index }) =>
    gatewayOutlines(index, entry).map((each) =>
      routeOf(
        each,
        { features: featuresOf(index, each), pinsVersion: pinsVersion(index, each), advice: ADVICE },
        (link) => hopFacts(index, link),
      ),
    ),
  contests: ({ index }) => policyContests(index),
  annotations: [],
  rules: [...RULES, foreignClass],
  changeRules: CHANGE_RULES,
};

/** The backends of a rule share one cluster, so whatever picks the pod also picks the version. */
function pinsVersion(index: ManifestIndex, { at, hops }: Outline): Fact<boolean> | undefined {
  if (hops.length < 2) return undefined;
  const affinity = sessionPersistenceOf(at) ?? hashOf(Policies.forTraffic(index, at));
  return affinity.value ? fact(affinity.value.kind !== 'none', affinity.at) : UNKNOWN;
}

function hopFacts(index: ManifestIndex, link: Link): HopFacts {
  const rule = ruleOf(link);
  const policies = Policies.forTraffic(index, rule);
  const routing = policies.setting('routingType');
  const direct = routing?.string !== 'Service';
  const tls = backendTlsPolicy(index, link.backend);
  const keepAlive = parseDuration(policies.setting('timeout', 'http', 'connectionIdleTimeout')?.text);
  return {
    protocol: protocolOf(link, policies, tls),
    target: fact(direct ? 'pod' : 'service', routing),
    backendProtocol: fact(tls ? 'tls' : 'plain', tls),
    // Stickiness that is lost with an ignored policy is no second fault.
    affinity: persistenceOf(rule, link) ?? (hasRivalPolicies(index, link.entry) ? UNKNOWN : hashOf(policies)),
    ...timeoutsOf(index, rule, policies),
    upgrades: upgradesOf(policies),
    healthCheck: policies.setting('healthCheck', 'active') ? UNKNOWN : fact(null),
    release: { ...RELEASE, ...(keepAlive && { keepAlive }), ...(!direct && { pinsConnections: true }) },
  };
}

function protocolOf(link: Link, policies: Policies, tls: Field | undefined): Fact<AppProtocol> {
  if (policies.setting('useClientProtocol')?.boolean) return UNKNOWN;
  const at = link.backend.servicePort?.get('appProtocol');
  const stated = at?.string === 'grpc' ? fact(AppProtocol.GRPC, at) : gatewayProtocol(link);
  return tls && !stated.at && agreesToHttp2(link.backend) ? fact(AppProtocol.HTTP2, tls) : stated;
}

/** The persistence cookie takes the matched path as its own, and has no other attributes. */
function persistenceOf(rule: Field, { path }: Link): Fact<Affinity> | undefined {
  const found = sessionPersistenceOf(rule);
  if (!found?.value) return found;
  const literal = rule.get('matches').items.every((match) => match.get('path', 'type').string !== 'RegularExpression');
  const cookie = { ...found.value.cookie, path: found.value.cookie?.path ?? (literal ? path : undefined) };
  return fact({ kind: 'cookie', cookie }, found.at);
}

function hashOf(policies: Policies): Fact<Affinity> {
  if (policies.setting('loadBalancer', 'type')?.string !== 'ConsistentHash') return fact({ kind: 'none' });
  const at = policies.setting('loadBalancer', 'consistentHash');
  const type = at?.get('type').string;
  if (type === 'SourceIP') return fact({ kind: 'client-ip', ...REHASHED }, at);
  if (!at || type !== 'Cookie') return UNKNOWN;
  const attributes = new Map([...at.get('cookie', 'attributes').stringMap].map(([k, v]) => [k.toLowerCase(), v]));
  const cookie = {
    name: at.get('cookie', 'name').text,
    path: attributes.get('path'),
    secure: attributes.has('secure'),
    sameSite: attributes.get('samesite')?.toLowerCase(),
    ttlSeconds: parseDuration(at.get('cookie', 'ttl').text) || undefined,
  };
  return fact({ kind: 'cookie', ...REHASHED, cookie }, at);
}

function upgradesOf(policies: Policies): Fact<boolean> {
  const listed = policies.setting('httpUpgrade');
  const types = listed?.items.map((upgrade) => upgrade.get('type').text?.toLowerCase()) ?? [];
  if (types.length) return fact(types.includes('websocket'), listed);
  const buffer = policies.setting('requestBuffer');
  return fact(!buffer, buffer);
}
