import { DRAIN_CASES } from './drain';
import { NODE_CASES } from './nodes';
import { PORT_CASES } from './ports';
import { REFUSAL_CASES } from './refusals';
import { ROUTE_CASES } from './routes';
import { STICKINESS_CASES } from './stickiness';
import { WIRING_CASES } from './wiring';
import { HOP_CASES } from './hops';

export const CASES = [
  ...STICKINESS_CASES,
  ...DRAIN_CASES,
  ...NODE_CASES,
  ...PORT_CASES,
  ...HOP_CASES,
  ...WIRING_CASES,
  ...ROUTE_CASES,
  ...REFUSAL_CASES,
];
