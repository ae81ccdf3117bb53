import { gatewayOutlines } from '../../../model/gateway-routes';
import type { ManifestIndex } from '../../../model/manifest-index';
import type { Link, Outline } from '../../../model/route';
import { UNKNOWN } from '../../../model/traffic-path';
import { describeAlb } from '../alb/routes';
import { type Describe, type TargetGroup, targetTypeOf } from '../controller';
import { balancerLayers, targetLayers } from './configuration';
import { protocolOf, settled, targetOf } from './target-group';

export const describeAnyAlb: Describe = (entry, surroundings) =>
  (entry.kind === 'Ingress' ? describeAlb : describeGateway)(entry, surroundings);

/** A Gateway stands for the ALB, and each route for its own target groups. */
const describeGateway: Describe = (entry, { index }) => {
  const layers = balancerLayers(index, entry);
  const schemeAt = layers.get('scheme');
  const isGateway = entry.kind === 'Gateway';
  const groups = gatewayOutlines(index, entry).flatMap((outline) =>
    outline.hops.map((link) => [`${link.backend.name}:${link.backend.port}`, groupOf(index, outline, link)] as const),
  );
  return {
    scheme: isGateway ? settled(layers, schemeAt.text ?? 'internal', schemeAt) : UNKNOWN,
    schemeAt,
    nameAt: isGateway ? layers.get('loadBalancerName') : entry.get('spec', 'loadBalancerName'),
    attributes: isGateway ? layers.attributes('loadBalancerAttributes') : new Map(),
    attributesAt: layers.get('loadBalancerAttributes'),
    targetGroups: new Map(groups),
  };
};

function groupOf(index: ManifestIndex, { listeners }: Outline, link: Link): TargetGroup {
  const layers = targetLayers(index, link);
  const [protocol, version] = [layers.get('protocol'), protocolOf(layers, link, listeners)];
  return {
    identity: {
      'target type': { value: targetTypeOf(targetOf(layers)), at: layers.get('targetType') },
      'backend protocol': { value: settled(layers, protocol.text ?? 'HTTP', protocol).value, at: protocol },
      'protocol version': { value: version.value, at: version.at ?? layers.get('protocolVersion') },
    },
    attributes: layers.attributes('targetGroupAttributes'),
    attributesAt: layers.get('targetGroupAttributes'),
  };
}
