import type { Balancer } from '../../engine/balancers/balancer';
import { NAME } from '../../engine/balancers/service-load-balancer/facts';
import { assertUsable, type ServiceLoadBalancerProps } from '../../engine/balancers/service-load-balancer/props';
import { serviceLoadBalancerWriter } from '../../engine/balancers/service-load-balancer/writer';
import { annotating } from '../../engine/balancers/shared/own-annotations';
import type { BalancerWriter } from '../../engine/balancers/writer';
import { REGISTRY } from '../../engine/registry';

// The other balancers' classes are in their vendors' folders. This one serves several vendors, so it needs the registry.

/** A plain Service of type LoadBalancer. It forwards TCP, so it has no certificate, redirect or cookie. */
export class ServiceLoadBalancer implements Balancer {
  readonly name: string = NAME;
  /** @internal */
  readonly _writer: BalancerWriter;

  constructor(props: ServiceLoadBalancerProps = {}) {
    assertUsable(props, REGISTRY);
    this._writer = annotating(NAME, props, serviceLoadBalancerWriter(REGISTRY, { ...props }));
  }
}
