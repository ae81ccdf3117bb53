import { assertValid, boolean, cidr, listWith, objectName, shape } from '../../../model/props';
import type { Balancer } from '../../balancer';
import { type ExistingGateway, existingGateway } from '../../shared/gateway-options';
import { annotating, BALANCER_CHECKS, type BalancerProps } from '../../shared/own-annotations';
import { refuseBesideGateway } from '../../shared/proxy-gateway';
import type { BalancerWriter } from '../../writer';
import { Aws } from '../facts';
import { albGatewayWriter } from './writer';

export interface AwsAlbGatewayProps extends BalancerProps {
  /**
   * Whether only the VPC can reach it. A later edit replaces the ALB.
   * @default false
   */
  readonly internal?: boolean;
  /**
   * A GatewayClass with `controllerName: gateway.k8s.aws/alb`, which must exist in the cluster.
   * @default 'aws-alb'
   */
  readonly gatewayClassName?: string;
  /**
   * A Gateway that someone else runs, to attach to. Its owner sets the idle timeout.
   * @default - a Gateway is written, and with it the controller makes an ALB
   */
  readonly gateway?: ExistingGateway;
  /**
   * The ranges of the ALB's subnets, for an app's NetworkPolicy to admit. They do not limit who can reach the ALB.
   * @default - the policy admits any address
   */
  readonly sourceCidrs?: readonly string[];
}

const checks = shape<AwsAlbGatewayProps>({
  ...BALANCER_CHECKS,
  internal: boolean,
  gatewayClassName: objectName,
  gateway: existingGateway,
  sourceCidrs: listWith(cidr, 1),
});

/** An Application Load Balancer that sends to pod addresses, through the AWS Load Balancer Controller's Gateway API. */
export class AwsAlbGateway implements Balancer {
  readonly name: string = Aws.GATEWAY;
  /** @internal */
  readonly _writer: BalancerWriter;

  constructor(props: AwsAlbGatewayProps = {}) {
    assertValid(checks, props, this.name);
    refuseBesideGateway(this.name, props, ['gatewayClassName', 'internal']);
    this._writer = annotating(this.name, props, albGatewayWriter({ ...props }));
  }
}
