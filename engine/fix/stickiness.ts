import { allOf, type BalancerCures, type Cure } from '../model/cure';
import { Declared } from '../model/declared';
import type { KeyedFinding } from '../model/finding';
import type { TrafficPath } from '../model/traffic-path';
import { pollsFirst, usesWebSockets } from '../model/web-sockets';
import { type CureContext, onEachPath, type Remedy } from './remedy';

const props = 'stickiness';

/** The kind that the Service declares, or else a cookie where the balancer has one. */
export function turnOnStickiness(paths: readonly TrafficPath[] | undefined, context: CureContext): Cure {
  const { cluster } = context;
  return onEachPath(paths, context, (own: BalancerCures, path) => {
    const declared = path.backend.service?.annotation(Declared.STICKINESS).string;
    if (declared === 'none') return `The Service declares ${Declared.STICKINESS}: none.`;
    if (declared === 'client-ip') return own.clientIp?.(path, cluster);
    return own.cookie?.(path, cluster) ?? (declared === 'cookie' ? undefined : own.clientIp?.(path, cluster));
  });
}

/** The Service's affinity goes, unless clients also reach the Service by an address of its own. */
function moveToBalancer({ at, paths }: KeyedFinding, context: CureContext): Cure {
  const service = at.manifest;
  const isUsed = context.cluster
    .pathsThrough(service)
    .some(({ affinity }) => affinity.at?.path.join() === at.path.join());
  const removals = isUsed ? [] : [{ at }, { at: service.get('spec', 'sessionAffinityConfig') }];
  return allOf([turnOnStickiness(paths, context), removals]);
}

function addIfNeeded({ paths = [] }: KeyedFinding, context: CureContext): Cure {
  const isNeeded = (path: TrafficPath): boolean =>
    path.backend.service?.annotation(Declared.STICKINESS).exists === true ||
    (usesWebSockets(path, context.cluster.settings).state !== 'unknown' && pollsFirst(path));
  if (paths.every(isNeeded)) return turnOnStickiness(paths, context);
  return `Nothing shows whether its clients poll. Annotate the Service with ${Declared.STICKINESS}: cookie or none.`;
}

/** Where a hash is the best that a cure could turn on, the Service declares it, as the constructs do. An info stays. */
function steady(finding: KeyedFinding, context: CureContext): Cure {
  return onEachPath(finding.paths, context, (own, path) => {
    const at = context.isSequel(finding) ? path.backend.service?.annotation(Declared.STICKINESS) : undefined;
    return own.steadier?.(path, context.cluster) ?? (at && [{ at, value: path.affinity.value?.kind }]);
  });
}

export const STICKINESS_REMEDIES: readonly Remedy[] = [
  { rules: ['service-affinity-bypassed'], props, cure: ([finding], context) => moveToBalancer(finding, context) },
  { rules: ['stickiness-missing'], props, cure: ([finding], context) => addIfNeeded(finding, context) },
  {
    rules: ['stickiness-not-to-pod'],
    props,
    cure: ([{ paths }], context) => onEachPath(paths, context, (own, path) => own.podTargets?.(path, context.cluster)),
  },
  { rules: ['stickiness-best-effort'], props, cure: ([finding], context) => steady(finding, context) },
];
