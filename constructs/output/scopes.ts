import type { IConstruct } from 'constructs';
import type { Cluster } from '../../engine/model/cluster';
import type { FieldPath, JsonObject } from '../../engine/model/manifest';
import type { Rule } from '../../engine/model/rule';

/** A YAML file of props. */
export interface Source {
  readonly file: string;
  readonly value?: JsonObject;
  lineOf(path: FieldPath): number;
}

/** What a Platform or an app tells the output about the constructs beneath it. */
export interface ScopeFacts {
  /** Starts a cluster, whose folder has this name. */
  readonly cluster?: string;
  /** The minor version that manifests here are written for. */
  readonly kubernetes?: number;
  readonly rules?: readonly Rule[];
  /** Errors that stop the synthesis, each with its place. It is given the whole cluster. */
  readonly audit?: (cluster: Cluster) => string[];
  /** An app's props. */
  readonly props?: JsonObject;
  /** The file from which an app was made. */
  readonly source?: Source;
  /** Whether it is an Entrance. */
  readonly isShared?: boolean;
  /** Whether it is unfinished for a fault that an audit reports, so that findings on it would be noise. */
  readonly isUnfinished?: () => boolean;
}

const facts = new WeakMap<IConstruct, ScopeFacts>();

export function describeScope(scope: IConstruct, scopeFacts: ScopeFacts): void {
  facts.set(scope, { ...facts.get(scope), ...scopeFacts });
}

export function factsOf(scope: IConstruct): ScopeFacts | undefined {
  return facts.get(scope);
}

/** The cluster that a construct is in; empty for the one at the top of the output folder. */
export function clusterOf(construct: IConstruct | undefined): string {
  return construct ? (facts.get(construct)?.cluster ?? clusterOf(construct.node.scope)) : '';
}
