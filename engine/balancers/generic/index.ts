import { refuse } from '../../model/errors';
import { assertValid, dnsLabel, objectName, shape } from '../../model/props';
import type { Balancer } from '../balancer';
import { type ExistingGateway, existingGateway } from '../shared/gateway-options';
import { annotating, BALANCER_CHECKS, type BalancerProps } from '../shared/own-annotations';
import { refuseBesideGateway } from '../shared/proxy-gateway';
import type { BalancerWriter } from '../writer';
import { NAME } from './facts';
import { genericGatewayWriter } from './writer';

export interface GenericGatewayProps extends BalancerProps {
  /**
   * The GatewayClass, such as `cilium` or `kgateway`.
   * @default - none, so `gateway` must be set
   */
  readonly gatewayClassName?: string;
  /**
   * A Gateway that someone else runs, to attach to.
   * @default - a Gateway of the class is written
   */
  readonly gateway?: ExistingGateway;
  /**
   * Where the proxy's pods run, which is what a NetworkPolicy admits. Leave it out for Cilium, whose proxy is no pod.
   * @default - the policy admits any address
   */
  readonly controllerNamespace?: string;
}

const checks = shape<GenericGatewayProps>({
  ...BALANCER_CHECKS,
  gatewayClassName: objectName,
  gateway: existingGateway,
  controllerNamespace: dnsLabel,
});

/** Any implementation of the Gateway API, such as Cilium or kgateway. It writes only the standard's own fields. */
export class GenericGateway implements Balancer {
  readonly name: string = NAME;
  /** @internal */
  readonly _writer: BalancerWriter;

  constructor(props: GenericGatewayProps) {
    assertValid(checks, props ?? {}, NAME);
    const { gatewayClassName: className = '', gateway: existing, controllerNamespace } = props ?? {};
    if (!className && !existing) {
      const wayOut = "Set it to a class that kubectl get gatewayclass lists, such as 'cilium'.";
      refuse(`${NAME}.gatewayClassName`, `is required, since the standard names no class. ${wayOut}`);
    }
    refuseBesideGateway(NAME, props, ['gatewayClassName']);
    this._writer = annotating(NAME, props, genericGatewayWriter({ className, existing }, controllerNamespace));
  }
}
