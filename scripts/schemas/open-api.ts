import { join } from 'node:path';
import { compareText } from '../../engine/model/collections';

export const ROOT = join(__dirname, '../..');

/** The parts of an OpenAPI schema that we read. */
export interface OpenApi {
  $ref?: string;
  allOf?: OpenApi[];
  oneOf?: OpenApi[];
  not?: OpenApi;
  type?: string;
  format?: string;
  pattern?: string;
  enum?: (string | number)[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  minProperties?: number;
  maxProperties?: number;
  items?: OpenApi;
  properties?: Record<string, OpenApi>;
  additionalProperties?: OpenApi;
  required?: string[];
  'x-kubernetes-list-type'?: string;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-group-version-kind'?: { group: string; version: string; kind: string }[];
}

/** One entry a line, in order, so that a new release gives a readable diff. */
export function block(entries: Record<string, unknown>, compare = compareText): string {
  const keys = Object.keys(entries).sort(compare);
  return `{\n${keys.map((key) => `${JSON.stringify(key)}:${JSON.stringify(entries[key])}`).join(',\n')}\n}`;
}
