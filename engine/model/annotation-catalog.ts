import type { Field } from './manifest';
import type { Schema } from './schema';

/** Says what is wrong with an annotation's value, as the end of "it must be ...", or nothing if it is usable. */
export type ValueCheck = (value: string) => string | undefined;

export interface AnnotationSpec {
  /** The kinds that it is read from, when they differ from the catalog's. */
  readonly on?: readonly string[];
  readonly value?: ValueCheck;
  /** What its JSON must be like. As in Go, keys match in any case and unknown ones are dropped. */
  readonly json?: Schema;
  /** Whether some releases take a value that fails the check, which is then a warning at most. */
  readonly dependsOnRelease?: boolean;
  /** What the controller does with an unusable value, as a clause, when that differs from the catalog's. */
  readonly otherwise?: string;
  /** What must be added for it to have any effect, if that is missing; given the object's annotations. */
  readonly lacks?: (annotations: Field, value: string) => string | undefined;
  /** The controller writes it, so in a manifest it drifts; in a live export it is no fault and no change. */
  readonly written?: boolean;
}

/** What an annotation can bear on. The vendor-neutral rules ask by topic, and so need no vendor's keys. */
export enum Topic {
  STICKINESS = 'stickiness',
  /** Whether the balancer sends to pods or to nodes. */
  TARGET = 'target',
  TIMEOUT = 'timeout',
  DRAIN = 'drain',
  HEALTH = 'health',
  /** Whether a listener or a backend speaks TLS. */
  PROTOCOL = 'protocol',
  /** Ingresses that differ in it do not compete for a host and path, as a canary does not with its main Ingress. */
  SEPARATION = 'separation',
  /** It adds a condition to a path, such as a header. */
  CONDITION = 'condition',
}

/** The annotations of one controller. The rules for misspelled, misplaced, foreign and unusable ones all go by this. */
export interface AnnotationCatalog {
  /** For messages: `ingress-nginx`. */
  readonly controller: string;
  /** What its keys start with; empty when they are given whole. */
  readonly prefix: string;
  /** The kinds that its keys are read from. */
  readonly on: readonly string[];
  /** Whether every key under the prefix is listed, so that any other has no effect even if it resembles none. */
  readonly complete: boolean;
  /** What the controller does with an unusable value, as a clause: `it stops syncing the Ingress`. */
  readonly otherwise: string;
  /** By key, without the prefix. */
  readonly keys: Readonly<Record<string, AnnotationSpec>>;
  /** For keys with a variable part; matched without the prefix. */
  readonly patterns?: readonly (readonly [RegExp, AnnotationSpec])[];
  /** For each topic, a pattern for the keys that bear on it. It ignores the prefix, which may be what is wrong. */
  readonly topics?: Readonly<Partial<Record<Topic, RegExp>>>;
  /** By the whole key of another controller: a sentence on what to write here instead. */
  readonly instead?: Readonly<Record<string, string>>;
}
