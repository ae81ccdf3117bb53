import type { Rule } from '../../../model/rule';
import { routeNotAttached } from './attachment';
import { destinationUnknown } from './destinations';
import { matchIneffective } from './matches';
import { trafficRefused } from './refused-traffic';
import { serverNotServing } from './servers';
import { cookieNotIssued, settingIgnored } from './settings';

/** The faults that no fact of a route can express. */
export const RULES: readonly Rule[] = [
  routeNotAttached,
  matchIneffective,
  destinationUnknown,
  serverNotServing,
  trafficRefused,
  settingIgnored,
  cookieNotIssued,
];
