import type { Vendor } from '../../model/vendor';
import { genericGatewayReader, otherGatewayReader, otherIngressReader } from './reader';

export const GENERIC: Vendor = {
  readers: [otherIngressReader, genericGatewayReader, otherGatewayReader],
  needsGatewayClass: true,
  classWords: ['apisix', 'cilium', 'contour', 'kong'],
};
