import type { Finding } from '../../engine/model/finding';

/** Text that takes the place of a region. Lines and columns count from 1, and the region's end is not in it. */
export interface Replacement {
  readonly region: { startLine: number; startColumn: number; endLine: number; endColumn: number };
  readonly text: string;
}

/** What `fix` would do for one finding. */
export interface FindingEdits {
  /** An empty `field` adds the object, and a `value` of null removes the field. A rendered object has no `file`. */
  readonly fields: readonly {
    file: string | null;
    kind: string;
    name: string;
    namespace: string;
    field: string;
    value: unknown;
  }[];
  /** The same as changes of files; nothing if one of the objects has no file to edit. */
  texts(): { file: string; replacements: Replacement[] }[] | undefined;
}

export type EditsOf = (finding: Finding) => FindingEdits | undefined;
