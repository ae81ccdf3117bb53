import type { Cluster } from './cluster';
import type { Field } from './manifest';
import type { Problem, Severity } from './rule';
import type { FieldCondition } from './schema';

/** Something that the API server takes and a controller does not. */
export interface Limit {
  readonly kinds: readonly string[];
  /** What must hold of the object's `spec`, with the fix. */
  readonly condition: FieldCondition;
  /** What happens if it does not, as a clause: `it answers 500 for the rule`. */
  readonly otherwise: string;
  /** A lower one, where a release or an installation may take it. */
  readonly severity?: Severity;
}

/** What one controller takes in the objects that it serves. What is left out is not judged. */
export interface Dialect {
  /** The names of the readers that it holds for. */
  readonly balancers: readonly string[];
  /** For messages: `Traefik`. */
  readonly controller: string;
  readonly limits?: readonly Limit[];
  /** How it reads a path that is a regular expression: with RE2 on the `whole` path or on `part` of it. */
  readonly re2?: 'whole' | 'part';
  /** Whether `*` and `?` are wildcards in a path of type ImplementationSpecific, which is otherwise plain text. */
  readonly globs?: boolean;
  /** How to ask for a regular expression in an Ingress, if there is a way. */
  readonly regexAdvice?: string;
  /** Whether a rule of the vendor's reports this entry of an Ingress's `paths`. */
  reportsPath?(entry: Field, cluster: Cluster): boolean;
  /** The matches that cannot fire in a rule language of its own. */
  deadMatches?(cluster: Cluster): Iterable<Problem>;
  /** What it refuses as it joins several values or objects, which no limit can say. */
  refusals?(cluster: Cluster): Iterable<Problem>;
}
