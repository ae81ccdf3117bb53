import { assertValid, objectName, shape } from '../../model/props';
import type { Balancer } from '../balancer';
import { type ExistingGateway, existingGateway } from '../shared/gateway-options';
import { annotating, BALANCER_CHECKS, type BalancerProps } from '../shared/own-annotations';
import { refuseBesideGateway } from '../shared/proxy-gateway';
import type { BalancerWriter } from '../writer';
import { DEFAULT_CLASS, NAME } from './facts';
import { istioGatewayWriter } from './writer';

export interface IstioGatewayProps extends BalancerProps {
  /**
   * The GatewayClass that Istio serves.
   * @default 'istio'
   */
  readonly gatewayClassName?: string;
  /**
   * A Gateway of the Gateway API that someone else runs, to attach to.
   * @default - a Gateway is written, and beside it Istio starts a proxy and a load balancer
   */
  readonly gateway?: ExistingGateway;
}

const checks = shape<IstioGatewayProps>({ ...BALANCER_CHECKS, gatewayClassName: objectName, gateway: existingGateway });

/** Istio's gateway, through the Gateway API. Its cookie is a hash, so a rollout moves some clients. */
export class IstioGateway implements Balancer {
  readonly name: string = NAME;
  /** @internal */
  readonly _writer: BalancerWriter;

  constructor(props: IstioGatewayProps = {}) {
    assertValid(checks, props, NAME);
    refuseBesideGateway(NAME, props, ['gatewayClassName']);
    const writer = istioGatewayWriter({ className: props.gatewayClassName ?? DEFAULT_CLASS, existing: props.gateway });
    this._writer = annotating(this.name, props, writer);
  }
}
