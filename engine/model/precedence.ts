import type { Field } from './manifest';

/** Several fields that set one thing, of which the controller uses one. */
export interface Contest {
  /** What they set, as a noun: `the protocol version of Service/web`. */
  readonly setting: string;
  /** The field that counts. It need not exist: an object can win by saying nothing. */
  readonly winner: Field;
  /** Those that are absent, or that agree with the winner, are not reported. */
  readonly losers: readonly Field[];
  /** The controller's order of precedence, as a clause: `a Service's annotation comes before the Ingress's`. */
  readonly because: string;
  /** A whole sentence. By default: give both one value, or remove one. */
  readonly fix?: string;
  /** Whether the winner is a guess, as when the older object wins and the input has no ages. */
  readonly unsure?: boolean;
}
