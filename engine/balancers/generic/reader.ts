import { Declared } from '../../model/declared';
import { attachmentsOf, isGatewayRoute } from '../../model/gateway-parents';
import { gatewayOutlines, ruleOf } from '../../model/gateway-routes';
import { ingressOutlines } from '../../model/ingress-routes';
import type { Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Fact, fact, UNKNOWN } from '../../model/traffic-path';
import type { BalancerReader } from '../../model/reader';
import { type HopFacts, type Link, type Outline, routeOf } from '../../model/route';
import { GENERIC_CLASSES } from '../shared/gateway-classes';
import { webListeners } from '../shared/proxy';
import { backendTlsPolicy, gatewayProtocol, sessionPersistenceOf, timeoutAt } from '../shared/proxy-gateway';
import { NAME, WEB_SOCKETS } from './facts';
import { SESSION_PERSISTENCE_RULES } from './session-persistence';
import { UNKNOWN_HOP } from '../shared/unknown';

const stickiness = "Turn on the controller's own cookie affinity.";

export const otherIngressReader: BalancerReader = {
  name: 'OtherIngress',
  claim: (entry) => (entry.kind === 'Ingress' ? 'fallback' : undefined),
  read(ingress, { index }) {
    const listeners = webListeners(ingress.get('spec', 'tls').items.length ? 'serves' : 'only');
    return ingressOutlines(index, ingress).map((each) =>
      routeOf(each, { listeners, advice: { stickiness } }, () => UNKNOWN_HOP),
    );
  },
  annotations: [],
  rules: [],
  changeRules: [],
};

/** A Gateway of a class that nobody claims, and a route whose Gateway is not in the input. */
export const otherGatewayReader: BalancerReader = {
  name: 'OtherGateway',
  claim: (entry) => (entry.kind === 'Gateway' || isGatewayRoute(entry) ? 'fallback' : undefined),
  read(entry, { index }) {
    const advice = { stickiness, timeout: "Raise timeouts.request on the HTTPRoute's rule." };
    return gatewayOutlines(index, entry).map((each) =>
      routeOf(each, { advice, pinsVersion: persistsOn(each) }, (link) => standardHop(index, link)),
    );
  },
  annotations: [],
  rules: SESSION_PERSISTENCE_RULES,
  changeRules: [],
};

function isGeneric(index: ManifestIndex, entry: Manifest): boolean {
  const gateway = entry.kind === 'Gateway' ? entry : attachmentsOf(index, entry).find((each) => each.gateway)?.gateway;
  const className = gateway?.get('spec', 'gatewayClassName').text ?? '';
  return GENERIC_CLASSES.test(className) || gateway?.annotation(Declared.WRITTEN_FOR).text === NAME;
}

/** A Gateway of a well-known class, or one that `GenericGateway` wrote, and its routes. */
export const genericGatewayReader: BalancerReader = {
  ...otherGatewayReader,
  name: NAME,
  claim: (entry, { index }) =>
    (entry.kind === 'Gateway' || isGatewayRoute(entry)) && isGeneric(index, entry) ? 'fallback' : undefined,
  rules: [],
};

function persistsOn({ at, hops }: Outline): Fact<boolean> {
  return hops.length > 1 && at.get('sessionPersistence').exists ? fact(true, at.get('sessionPersistence')) : UNKNOWN;
}

/** What the standard's own fields say, and no more. */
function standardHop(index: ManifestIndex, link: Link): HopFacts {
  const rule = ruleOf(link);
  const [tls, protocol] = [backendTlsPolicy(index, link.backend), gatewayProtocol(link)];
  const appProtocol = link.backend.servicePort?.get('appProtocol');
  return {
    ...UNKNOWN_HOP,
    upgrades: appProtocol?.string === WEB_SOCKETS ? fact(true, appProtocol) : UNKNOWN,
    protocol: protocol.at ? protocol : UNKNOWN,
    backendProtocol: tls ? fact('tls', tls) : UNKNOWN,
    affinity: sessionPersistenceOf(rule) ?? UNKNOWN,
    timeout: timeoutAt(rule.get('timeouts', 'request'), 'request') ?? UNKNOWN,
  };
}
