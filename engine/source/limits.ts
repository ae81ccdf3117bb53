import { EvenkeelError } from '../model/errors';

export const Limits = {
  /** Of all the files of one call. */
  MEGABYTES: 128,
  /** Keys and values in one document, or in one item of a `List`. */
  DOCUMENT_VALUES: 5_000_000,
  /** Maps and lists inside each other. */
  DEPTH: 100,
  /** Values that aliases may add to a file; a longer file may add one for each of its characters. */
  ALIASED_VALUES: 1_000_000,
  /** To aliases, a long text counts as one more value for each so many characters. */
  CHARACTERS_PER_VALUE: 32,
  /** For one run of Helm or Kustomize. */
  RENDER_SECONDS: 30,
  RENDER_MEGABYTES: 32,
  /** For all the runs of one call. */
  ALL_RENDER_SECONDS: 300,
} as const;

/** Returns a function that adds up sizes, and refuses the file that passes the limit before it is read. */
export function sizeGuard(): (path: string, bytes: number) => void {
  let total = 0;
  return (path, bytes) => {
    total += bytes;
    if (total <= Limits.MEGABYTES * 2 ** 20) return;
    throw new EvenkeelError(
      `${path}: the input passes the limit of ${Limits.MEGABYTES} MB in all. Give one cluster or folder at a time.`,
    );
  };
}
