import type { BalancerReader } from '../../model/reader';
import type { ServiceProvider } from '../../model/service-provider';
import type { Vendor } from '../../model/vendor';
import { cloudShownBy } from '../shared/service-providers';
import { BARE_METAL } from './bare-metal';
import { NAME } from './facts';
import { serviceLoadBalancerReader } from './reader';

/** Plain LoadBalancer Services, on these clouds and on bare metal. */
export function plainServices(clouds: readonly ServiceProvider[]): Vendor {
  const providers = [...clouds, BARE_METAL];
  const reader: BalancerReader = {
    ...serviceLoadBalancerReader,
    platformOf: (manifest) => (manifest.kind === 'Service' ? cloudShownBy(manifest, providers) : undefined),
    annotations: providers.flatMap(({ annotations }) => annotations),
    rules: providers.flatMap(({ rules }) => rules),
    changeRules: providers.flatMap(({ changeRules }) => changeRules),
  };
  return { readers: [reader], serviceProviders: providers, starters: { [NAME]: [] }, withoutRoutes: [NAME] };
}
