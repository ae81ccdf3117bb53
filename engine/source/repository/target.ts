import type { Manifest } from '../../model/manifest';

/** A chart or overlay that the configuration names. Its paths are absolute. */
export interface NamedTarget {
  readonly name: string;
  readonly path: string;
  /** Helm's values files; a later one wins. */
  readonly values: readonly string[];
  readonly release?: string;
  readonly namespace?: string;
  /** The file and line of the entry. */
  readonly place: string;
  /** The folder of that file. */
  readonly base: string;
}

/** One chart or overlay, which is judged on its own. */
export interface Target {
  readonly name: string;
  /** Spelled as its files' paths are. */
  readonly folder: string;
  /** None if it could not be rendered. */
  readonly manifests: readonly Manifest[];
  /** Why some or all of its objects are absent. */
  readonly gaps: readonly string[];
  /** Set if it only lists files of its own folder, so that a finding's file says all that its name would. */
  readonly isFolder: boolean;
}

/** Something that makes objects, which the rules have not seen. */
export interface Uninspected {
  readonly kind: 'chart' | 'overlay' | 'release' | 'template' | 'file';
  readonly name: string;
  readonly file: string;
  /** A clause, with no full stop. */
  readonly reason: string;
  /** Whether the rest of it was inspected. */
  readonly partly: boolean;
}

/** Ends the rendering of one target. The message is the reason. */
export class Unrenderable extends Error {}
