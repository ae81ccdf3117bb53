import type { Cures } from '../model/cure';
import { settingRemedies } from './annotations';
import { drainBalancer } from './balancer-drain';
import { addReadiness, followProbe } from './health';
import type { Remedy } from './remedy';
import { surgeFirst } from './rollout';
import { keepMesh, stopLater } from './shutdown';
import { STICKINESS_REMEDIES } from './stickiness';
import { TIMEOUT_REMEDIES } from './timeouts';

/** In the order in which they are tried. The pod comes last, since its shutdown follows from the balancer's settings. */
export function remediesOf(cures: Cures): Remedy[] {
  return [
    ...settingRemedies(cures),
    ...STICKINESS_REMEDIES,
    ...TIMEOUT_REMEDIES,
    followProbe,
    addReadiness,
    surgeFirst,
    drainBalancer,
    stopLater,
    keepMesh,
  ];
}
