import type { Dialect } from '../../model/dialect';
import { hasRefusedWildcard } from './ingress/route-rules';
import { GKE_GATEWAY, GKE_INGRESS } from './rules';

export const GKE_DIALECTS: readonly Dialect[] = [
  { balancers: [GKE_INGRESS], controller: 'GKE', globs: true, reportsPath: hasRefusedWildcard },
  { balancers: [GKE_GATEWAY], controller: 'GKE', re2: 'whole' },
];
