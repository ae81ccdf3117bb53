import type { CertificateSource } from '../../../model/certificate';
import type { Cluster } from '../../../model/cluster';
import { attachmentsOf, gatewayClassOf, isGatewayRoute } from '../../../model/gateway-parents';
import { gatewayLinks, gatewayOutlines } from '../../../model/gateway-routes';
import type { Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import type { Contest } from '../../../model/precedence';
import { AppProtocol } from '../../../model/protocol';
import type { BalancerReader, Claim } from '../../../model/reader';
import { type HopFacts, type Link, type Outline, routeOf } from '../../../model/route';
import { type Advice, type Fact, UNKNOWN } from '../../../model/traffic-path';
import { IDLE, IDLE_TIMEOUT, releaseOf } from '../alb/facts';
import { affinityOf } from '../alb/target-group';
import { amount, DEFAULT_DRAIN, DRAIN, STICKY, STICKY_TYPE } from '../attributes';
import { acmCertificate } from '../certificates';
import { Aws } from '../facts';
import { balancerLayers, gatewayOfRoute, listenerBlock, targetGroupOf, targetLayers } from './configuration';
import { CONTROLLER_NAME, DEFAULT_CLASS, GROUP, Kind } from './facts';
import { featuresOf, pinsVersion } from './features';
import { RULES } from './rules';
import { healthCheckOf, protocolOf, settled, targetOf } from './target-group';

const IN_GROUP = `in the Service's ${Kind.TARGET_GROUP}`;

const ADVICE: Advice = {
  stickiness: `Set targetType: ip ${IN_GROUP}, and there the targetGroupAttributes ${STICKY}: "true" and ${STICKY_TYPE}: lb_cookie.`,
  pinVersion: `Give the rule an ExtensionRef filter to a ${Kind.RULE} whose forward action has targetGroupStickinessConfig.enabled: true.`,
  timeout: `Set ${IDLE_TIMEOUT} to "3600" in the loadBalancerAttributes of the Gateway's ${Kind.BALANCER}; the most is ${IDLE.most}.`,
  webSockets: `Set protocolVersion: HTTP1 ${IN_GROUP}.`,
  http1: `Set protocolVersion: HTTP1 ${IN_GROUP}.`,
  http2: `Attach the route to an HTTPS listener, and set protocolVersion to GRPC or HTTP2 ${IN_GROUP}.`,
  healthCheck: `Set healthCheckConfig ${IN_GROUP} to what the readiness probe asks.`,
  backendTls: `To encrypt, set protocol: HTTPS ${IN_GROUP}.`,
  backendPlain: `For plaintext, set protocol: HTTP ${IN_GROUP}.`,
  podTargets: `Set targetType: ip ${IN_GROUP}.`,
  drain: `Set ${DRAIN} among the targetGroupAttributes ${IN_GROUP}.`,
};

/** The class has no fixed name. The controller's kinds serve its NLBs too, whose listeners are not HTTP. */
function claim(entry: Manifest, index: ManifestIndex): Claim | undefined {
  if (entry.kind !== 'Gateway' && !isGatewayRoute(entry)) return undefined;
  const gateway = entry.kind === 'Gateway' ? entry : gatewayOfRoute(index, entry);
  if (!gateway) {
    const mayBe = index.ofKind(Kind.TARGET_GROUP).length > 0 && attachmentsOf(index, entry).length > 0;
    return mayBe && gatewayLinks(index, entry).some((link) => targetGroupOf(index, link)) ? 'inferred' : undefined;
  }
  const { name = '', controller } = gatewayClassOf(index, gateway) ?? {};
  if (controller) return controller === CONTROLLER_NAME ? 'stated' : undefined;
  const isConfigured =
    gateway.get('spec', 'infrastructure', 'parametersRef', 'group').string === GROUP &&
    gateway.get('spec', 'listeners', 0, 'protocol').string?.startsWith('HTTP');
  if (isConfigured || name === DEFAULT_CLASS) return 'stated';
  return /(^|-)(aws|amazon|eks)-alb(-|$)|^alb(-gateway)?(-class)?$/.test(name) ? 'inferred' : undefined;
}

function hopFacts(index: ManifestIndex, link: Link, { listeners }: Outline): HopFacts {
  const [balancer, layers] = [balancerLayers(index, link.entry), targetLayers(index, link)];
  const [ofBalancer, attributes] = [
    balancer.attributes('loadBalancerAttributes'),
    layers.attributes('targetGroupAttributes'),
  ];
  const idle = amount(ofBalancer, IDLE_TIMEOUT) ?? IDLE.usual;
  const [target, protocol, encryption] = [
    targetOf(layers),
    protocolOf(layers, link, listeners),
    layers.get('protocol'),
  ];
  // With instance targets it is nodes that are drained, and kept-alive connections stay on their pod.
  const letGo =
    target.value === 'node' ? { pinsConnections: true } : { drain: amount(attributes, DRAIN) ?? DEFAULT_DRAIN };
  return {
    protocol,
    target,
    source: { kind: 'network' },
    backendProtocol: settled(layers, encryption.string === 'HTTPS' ? 'tls' : 'plain', encryption),
    affinity: layers.open && !attributes.has(STICKY) ? UNKNOWN : affinityOf(attributes),
    timeout: settled(balancer, { seconds: idle, kind: 'idle' }, ofBalancer.get(IDLE_TIMEOUT)?.at),
    upgrades: protocol.value ? settled(layers, protocol.value === AppProtocol.HTTP, protocol.at) : UNKNOWN,
    healthCheck: healthCheckOf(layers, link, protocol),
    release: { ...releaseOf(idle), ...letGo },
  };
}

/** A Secret in `certificateRefs` is not used. */
function certificateOf(index: ManifestIndex, { entry, listeners }: Outline): Fact<CertificateSource> | undefined {
  const secure = listeners.find(({ protocol }) => protocol === 'HTTPS');
  const block = secure && listenerBlock(balancerLayers(index, entry), secure.protocol, secure.port);
  return block && (block.get('certificates', 0).exists ? UNKNOWN : acmCertificate(block.get('defaultCertificate')));
}

/** The settings that both a Gateway and its class have. */
function contests({ index, ownedBy }: Cluster): Contest[] {
  return ownedBy(Aws.GATEWAY).flatMap((entry) => {
    const [strong, weak] = entry.kind === 'Gateway' ? balancerLayers(index, entry).blocks : [];
    if (!weak || strong.manifest === weak.manifest || weak.get('mergingMode').string === 'prefer-gateway') return [];
    const because = "the GatewayClass's configuration wins unless it has mergingMode: prefer-gateway";
    return ['scheme', 'sourceRanges', 'securityGroups', 'ipAddressType']
      .filter((key) => strong.get(key).exists)
      .map((key) => ({
        setting: `the ${key} of ${entry.label}`,
        winner: strong.get(key),
        losers: [weak.get(key)],
        because,
      }));
  });
}

export const awsAlbGatewayReader: BalancerReader = {
  name: Aws.GATEWAY,
  platformOf: (manifest) => (manifest.group === GROUP ? 'aws-lbc' : undefined),
  claim: (entry, { index }) => claim(entry, index),
  read: (entry, { index }) =>
    gatewayOutlines(index, entry).map((outline) =>
      routeOf(
        outline,
        {
          certificate: certificateOf(index, outline),
          features: featuresOf(index, outline),
          pinsVersion: pinsVersion(index, outline),
          advice: ADVICE,
        },
        (link) => hopFacts(index, link, outline),
      ),
    ),
  contests,
  annotations: [],
  rules: RULES,
  changeRules: [],
};
