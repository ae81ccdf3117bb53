import type { Vendor } from '../../model/vendor';
import { WITH_CERT_MANAGER } from '../shared/starters';
import { NAME } from './facts';
import { genericGatewayReader, otherGatewayReader, otherIngressReader } from './reader';

const BALANCER = `balancer: new ${NAME}({ gatewayClassName: 'cilium' }), // Put your class here.`;

export const GENERIC: Vendor = {
  readers: [otherIngressReader, genericGatewayReader, otherGatewayReader],
  starters: { [NAME]: [BALANCER, ...WITH_CERT_MANAGER] },
  needsGatewayClass: true,
  classWords: ['apisix', 'cilium', 'contour', 'kong'],
};
