import { isIPv6 } from 'node:net';
import { refuse } from '../../model/errors';
import { Manifest } from '../../model/manifest';
import { isQualifiedName } from '../../model/names';
import { assertValid, boolean, ipAddress, oneOf, shape, textThat } from '../../model/props';
import type { ServiceProvider } from '../../model/service-provider';
import type { Registry } from '../../model/vendor';
import { listOf } from '../../model/text';
import { BALANCER_CHECKS, type BalancerProps } from '../shared/own-annotations';
import { providerOfClass } from '../shared/service-providers';
import { type ExternalTrafficPolicy, externalTrafficPolicy } from '../shared/traffic-policy';
import { NAME } from './facts';

/** What gives a Service its balancer. A cloud that is not listed has balancers of its own. */
export enum LoadBalancerProvider {
  /** A passthrough network load balancer with a backend service. */
  GKE = 'GKE',
  /** Azure Load Balancer, with an idle timeout that fits the app. */
  AZURE = 'AZURE',
  /** MetalLB, kube-vip, Cilium and the like, which need nothing but the Service's own fields. */
  BARE_METAL = 'BARE_METAL',
}

export interface ServiceLoadBalancerProps extends BalancerProps {
  /**
   * A fixed IP address, which must be reserved or in the balancer's pool.
   * @default - one that the provider picks
   */
  readonly address?: string;
  /**
   * What runs the balancer.
   * @default - none: the Service has no provider's annotations, and allows for the slowest health check
   */
  readonly provider?: LoadBalancerProvider;
  /**
   * Whether it is reached from inside the network only. Needs the provider GKE or Azure.
   * @default false
   */
  readonly internal?: boolean;
  /**
   * Which of a cluster's balancer controllers takes the Service. It cannot be added, changed or removed later.
   * @default - the cluster's default controller
   */
  readonly loadBalancerClass?: string;
  /**
   * Choose `LOCAL` for a new balancer if drained nodes are switched off, as by an autoscaler or an upgrade. Pods then
   * take longer to stop. A later edit loses connections for a moment.
   * @default - `LOCAL` for an app with client-IP stickiness, and otherwise `CLUSTER`
   */
  readonly externalTrafficPolicy?: ExternalTrafficPolicy;
}

const providerNames = Object.keys(LoadBalancerProvider).map((name) => `LoadBalancerProvider.${name}`);
const checks = shape<ServiceLoadBalancerProps>({
  ...BALANCER_CHECKS,
  address: ipAddress,
  provider: oneOf(Object.values(LoadBalancerProvider), listOf(providerNames)),
  internal: boolean,
  externalTrafficPolicy,
  loadBalancerClass: textThat('a class name such as "example.com/internal"', isQualifiedName),
});

/**
 * The provider that the props name. Each value of the enum is a provider's `cloud` in capitals.
 * @internal
 */
export function chosenProvider(
  { provider }: ServiceLoadBalancerProps,
  providers: readonly ServiceProvider[],
): ServiceProvider | undefined {
  return providers.find(({ cloud }) => cloud.toUpperCase().replace('-', '_') === provider);
}

/** @internal */
export function assertUsable(props: ServiceLoadBalancerProps, registry: Registry): void {
  assertValid(checks, props, NAME);
  const inCloud = chosenProvider(props, registry.serviceProviders)?.isInternal !== undefined;
  if (props.internal && !inCloud) {
    refuse(
      `${NAME}.internal`,
      'only a cloud has such a switch. Set provider to LoadBalancerProvider.GKE or LoadBalancerProvider.AZURE; on ' +
        'bare metal, give an address from a private pool.',
    );
  }
  if (inCloud && isIPv6(props.address ?? '')) {
    refuse(`${NAME}.address`, 'the Service is IPv4 on GKE and Azure. Give an IPv4 address.');
  }
  assertClassFits(props, registry);
}

function assertClassFits(props: ServiceLoadBalancerProps, { vendors, serviceProviders: providers }: Registry): void {
  const { loadBalancerClass, provider, internal = false } = props;
  if (loadBalancerClass === undefined) return;
  const prop = `${NAME}.loadBalancerClass`;
  const refusal = vendors.map((vendor) => vendor.refusalForClass?.(loadBalancerClass)).find(Boolean);
  if (refusal) refuse(prop, refusal);
  const [chosen, owner] = [chosenProvider(props, providers), providerOfClass(providers, loadBalancerClass)];
  if (chosen && chosen !== owner && (owner || chosen.cloud !== 'bare-metal')) {
    refuse(prop, `the provider ${provider} does not act on that class. Remove loadBalancerClass or provider.`);
  }
  if (chosen && owner?.isInternal?.(new Manifest({ spec: { loadBalancerClass } })) === !internal) {
    refuse(prop, `that class contradicts internal: ${internal}. Set internal: ${!internal}, or remove the class.`);
  }
}
