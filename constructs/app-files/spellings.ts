import { Duration, Size } from 'cdk8s';
import { parseDuration } from '../../engine/balancers/shared/go-duration';
import { Auth } from '../../engine/model/auth';
import { Certificate } from '../../engine/model/certificate';
import { parseQuantity } from '../../engine/model/quantity';
import { Stickiness } from '../../engine/model/stickiness';
import { Drain } from '../workload/drain';

interface Spelling {
  /** Completes "is not ...". */
  readonly wanted: string;
  read(text: string): unknown;
}

const NANOS = 10n ** 9n;

/** The types that a file gives as text, by their names in the schema. */
export const SPELLINGS: Readonly<Record<string, Spelling | undefined>> = {
  Duration: {
    wanted: 'a duration such as 30s, 2m or 1h30m',
    read(text) {
      const seconds = parseDuration(text);
      return seconds === undefined ? undefined : Duration.millis(Math.round(seconds * 1000));
    },
  },
  Size: {
    wanted: 'a size such as 512Ki or 10Mi',
    read(text) {
      const nanos = parseQuantity(text)?.nanos ?? 0n;
      return nanos > 0n && nanos % NANOS === 0n ? Size.kibibytes(Number(nanos / NANOS) / 1024) : undefined;
    },
  },
};

/** The classes whose factories a file names, as in `drain: proxy` or `auth: { basic: users }`. */
export const CHOICES: Readonly<Record<string, object | undefined>> = { Auth, Certificate, Drain, Stickiness };

/** Calls a factory that the schema lists. A list is given to it as several arguments. */
export function choose(choice: object, factory: string, argument?: unknown): unknown {
  const args: unknown[] = argument === undefined ? [] : Array.isArray(argument) ? argument : [argument];
  return (choice as Record<string, (...args: unknown[]) => unknown>)[factory](...args);
}
