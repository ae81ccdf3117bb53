import { type Cures, raiseDuration } from '../../model/cure';
import { GENERIC } from './vendor';

/** Only the standard's own timeout is known of these balancers. */
export const GENERIC_CURES: Cures = Object.fromEntries(
  GENERIC.readers.map(({ name }) => [name, { timeout: raiseDuration }]),
);
