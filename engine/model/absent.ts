import type { Field } from './manifest';
import type { Problem } from './rule';
import type { Settings } from './settings';
import { quote } from './text';

/**
 * The problem of a reference to an object that is not in the input, and that nothing resembles. It is a fault only when
 * the input is the whole cluster. `result` is a sentence.
 */
export function absent(
  { complete }: Settings,
  at: Field,
  kind: string,
  name: string,
  result: string,
): Problem | undefined {
  if (!complete) return undefined;
  return {
    at,
    subject: name,
    restsOn: [at],
    message: `The cluster has no ${kind} named ${quote(name)} where this ${at.manifest.kind} looks. ${result}`,
    fix: `Add the ${kind}, or remove this reference to it.`,
  };
}
