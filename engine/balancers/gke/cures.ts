import type { Cures } from '../../model/cure';
import { GATEWAY_CURES } from './gateway/cures';
import { INGRESS_CURES } from './ingress/cures';
import { GKE_GATEWAY, GKE_INGRESS } from './rules';

export const GKE_CURES: Cures = { [GKE_INGRESS]: INGRESS_CURES, [GKE_GATEWAY]: GATEWAY_CURES };
