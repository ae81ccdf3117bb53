import { isPortName } from '../../model/names';
import { parseQuantity } from '../../model/quantity';
import { listOf } from '../../model/text';
import { type Form, FORMS } from './forms';

/** A check of one value. */
export interface Scalar {
  readonly type: 'scalar';
  /** The end of "it must be ...". */
  readonly wanted: string;
  accepts(value: unknown): boolean;
  /** The values of an enumeration. */
  readonly values?: readonly string[];
  /** Whether a newer release may take more values. */
  readonly grows?: boolean;
}

const scalar = (wanted: string, accepts: Scalar['accepts']): Scalar => ({ type: 'scalar', wanted, accepts });
const isString = (value: unknown): value is string => typeof value === 'string';
const matches = (value: unknown, pattern: RegExp): boolean => isString(value) && pattern.test(value);
const isBetween = (value: unknown, min: number, max: number): boolean =>
  Number.isInteger(value) && (value as number) >= min && (value as number) <= max;
const isPortOrName = (value: unknown): boolean => isBetween(value, 1, 65535) || (isString(value) && isPortName(value));

const PORT_OR_NAME = 'a number from 1 to 65535, or a port name of at most 15 lower-case letters, digits and hyphens';

const NAMED = new Map<string, Scalar>([
  ['any', scalar('anything', () => true)],
  ['boolean', scalar('true or false', (value) => typeof value === 'boolean')],
  ['integer', scalar('a whole number', Number.isInteger)],
  ['number', scalar('a number', Number.isFinite)],
  ['intOrString', scalar('a whole number or a string', (value) => isString(value) || Number.isInteger(value))],
  [
    'intOrPercent',
    scalar('a count such as 1 or a percentage such as 25%', (v) => isBetween(v, 0, Infinity) || matches(v, /^\d+%$/)),
  ],
  ['answerStatus', scalar('a status of 2XX, 4XX or 5XX', (v) => isBetween(v, 200, 299) || isBetween(v, 400, 599))],
  ['portOrName', scalar(PORT_OR_NAME, isPortOrName)],
  ['targetPort', scalar(PORT_OR_NAME, (value) => value === 0 || value === '' || isPortOrName(value))],
  [
    'quantity',
    scalar(
      'a quantity such as 250m, 2 or 512Mi',
      (value) => Number.isFinite(value) || (isString(value) && parseQuantity(value.trim()) !== undefined),
    ),
  ],
  ['base64', scalar('base64 text', (value) => isString(value) && isBase64(value.replace(/[\r\n]/g, '')))],
]);

function isBase64(text: string): boolean {
  return text.length % 4 === 0 && !/[^A-Za-z0-9+/]/.test(text.replace(/==?$/, ''));
}

/** The check for a name, a range or an enumeration in the notation of model/schema.ts. */
export function scalarOf(notation: string): Scalar {
  const named = NAMED.get(notation);
  if (named) return named;
  const [, orInteger, form = '', least, most] = /^(integer or )?(\w+)(?: (\d+)\.\.(\d*))?$/.exec(notation) ?? [];
  if (Object.hasOwn(FORMS, form)) {
    const text = textOf(FORMS[form], Number(least ?? 0), Number(most || Infinity));
    return orInteger ? scalar(`a whole number or ${text.wanted}`, (v) => Number.isInteger(v) || text.accepts(v)) : text;
  }
  const range = /^(-?\d+(\.\d+)?)\.\.([\d.]*)$/.exec(notation);
  if (range) return rangeOf(Number(range[1]), range[3] ? Number(range[3]) : Infinity, !range[2]);
  if (/^\d+(,\d+)+$/.test(notation)) {
    const numbers = notation.split(',');
    return scalar(listOf(numbers), (value) => typeof value === 'number' && numbers.includes(String(value)));
  }
  const all = notation.split('|');
  const values = all.filter((value) => value && value !== '...');
  const accepts = (value: unknown): boolean => isString(value) && value !== '...' && all.includes(value);
  return { ...scalar(listOf(values), accepts), values, grows: all.includes('...') };
}

function textOf([accepts, wanted]: Form, least: number, most: number): Scalar {
  const length = most === Infinity ? `at least ${least}` : least ? `${least} to ${most}` : `at most ${most}`;
  // The API server counts characters, and one may take two units.
  const hasLength = (text: string): boolean =>
    text.length >= least && (text.length <= most || [...text.slice(0, 2 * most + 1)].length <= most);
  return scalar(
    least || most < Infinity ? `${wanted} (${length} characters)` : wanted,
    (value) => isString(value) && hasLength(value) && accepts(value),
  );
}

function rangeOf(min: number, max: number, whole: boolean): Scalar {
  const bounds = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  return scalar(`a ${whole ? 'whole ' : ''}number ${bounds}`, (value) =>
    whole ? isBetween(value, min, max) : typeof value === 'number' && value >= min && value <= max,
  );
}
