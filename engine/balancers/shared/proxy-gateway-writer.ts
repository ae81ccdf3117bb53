import type { BalancerWriter } from '../writer';
import { usableCertificate } from './certificates';
import { writeGateway } from './gateway';
import type { GatewayOptions } from './gateway-options';
import { IN_SECRETS } from './proxy';

/** The writer of a Gateway that runs in the cluster, with its certificates in Secrets, from the parts that differ. */
export function proxyGatewayWriter(
  balancer: string,
  gateway: GatewayOptions,
  parts: Pick<BalancerWriter, 'abilities' | 'release' | 'route' | 'sources'>,
): BalancerWriter {
  return {
    strongestStickiness: 'cookie',
    perService: false,
    bringsCertificate: Boolean(gateway.existing?.httpsListener),
    entrance(entrance) {
      if (!gateway.existing) usableCertificate(balancer, entrance, IN_SECRETS);
      return writeGateway(entrance, gateway);
    },
    ...parts,
  };
}
