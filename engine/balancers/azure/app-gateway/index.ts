import { assertValid, boolean, cidr, listWith, objectName, shape } from '../../../model/props';
import type { Balancer } from '../../balancer';
import { annotating, BALANCER_CHECKS, type BalancerProps } from '../../shared/own-annotations';
import type { BalancerWriter } from '../../writer';
import { NAME } from './facts';
import { appGatewayWriter } from './writer';

export interface AzureAppGatewayProps extends BalancerProps {
  /**
   * Whether to listen on the gateway's private address, which it must have, and not on its public one.
   * @default false
   */
  readonly internal?: boolean;
  /**
   * The IngressClass, which must exist in the cluster.
   * @default 'azure-application-gateway'
   */
  readonly ingressClassName?: string;
  /**
   * The ranges of the gateway's subnet, for an app's NetworkPolicy to admit. They do not limit who can reach the gateway.
   * @default - the policy admits any address
   */
  readonly sourceCidrs?: readonly string[];
}

const checks = shape<AzureAppGatewayProps>({
  ...BALANCER_CHECKS,
  internal: boolean,
  ingressClassName: objectName,
  sourceCidrs: listWith(cidr, 1),
});

/** Azure Application Gateway, through its Ingress controller (AGIC). All apps of a cluster share the one gateway. */
export class AzureAppGateway implements Balancer {
  readonly name: string = NAME;
  /** @internal */
  readonly _writer: BalancerWriter;

  constructor(props: AzureAppGatewayProps = {}) {
    assertValid(checks, props, NAME);
    this._writer = annotating(NAME, props, appGatewayWriter({ ...props }));
  }
}
