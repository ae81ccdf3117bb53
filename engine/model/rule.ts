import type { Cluster } from './cluster';
import type { Field, Manifest } from './manifest';
import type { TrafficPath } from './traffic-path';
import type { TrafficRoute } from './traffic-route';

export enum Severity {
  /** Wrong on any cluster. */
  ERROR = 'error',
  /** Loses traffic under a stated, likely condition, or rests on an inference. */
  WARNING = 'warning',
  /** Cannot be known from the input, or is a trade-off that the user chose. */
  INFO = 'info',
}

/** What a rule reports. */
export interface Problem {
  /** The field at fault, or where the missing one belongs. It gives the finding its object and its line. */
  readonly at: Field;
  /** What will happen, and why. */
  readonly message: string;
  /** What exactly to change. */
  readonly fix: string;
  /**
   * A lower severity for this case.
   * @default - the rule's
   */
  readonly severity?: Severity;
  /**
   * Which fault this is, if the rule can find different ones at this field: the name that is missing, or a word for the
   * case. It is part of the finding's key, so it holds no wording, and nothing that an unrelated edit changes.
   * @internal
   */
  readonly subject?: string;
  /**
   * The other fields whose values make this a fault, such as the pod label that a selector misses. A placeholder in one
   * of them, or anywhere below it, makes an error uncertain.
   * @internal
   */
  readonly restsOn?: readonly Field[];
  /**
   * How large the fault is, such as the seconds for which requests fail. More is worse; the unit is the rule's own.
   * @internal
   */
  readonly extent?: number;
  /**
   * The paths that have this fault, if it was found on paths. `fix` cures each.
   * @internal
   */
  readonly paths?: readonly TrafficPath[];
}

/** What a rule sees: one cluster's final manifests. */
export interface RuleContext {
  readonly manifests: readonly Manifest[];
  /** The ways in from outside the cluster. */
  readonly paths: readonly TrafficPath[];
  /** All that a client can reach, from outside and from inside the cluster. Evenkeel always gives it. */
  readonly routes?: readonly TrafficRoute[];
  /** @internal */
  readonly cluster: Cluster;
  /** Problems with the same place and message count once. */
  report(problem: Problem): void;
}

/** What every kind of rule says about itself. The rule reference is generated from it. */
export interface RuleDescription {
  /** In kebab case. Users suppress by it, so it never changes. */
  readonly id: string;
  /** The highest that it reports. */
  readonly severity: Severity;
  /** The fault, in one line. */
  readonly summary: string;
  /** Why it matters and what cures it, in a few sentences. */
  readonly explanation: string;
  /**
   * The document or code that shows the behaviour.
   * @default - none
   */
  readonly source?: string;
}

export interface Rule extends RuleDescription {
  check(context: RuleContext): void;
}
