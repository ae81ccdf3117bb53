import { ApiObject, type App, Lazy } from 'cdk8s';
import { isObject, type JsonObject } from '../../engine/model/manifest';
import { patchesOf, propsOf, usualMetadataOf } from '../cdk8s-private';

/** The resolvers that every cdk8s App has. */
const OWN_RESOLVERS = 3;
const NOT_PLAIN = Symbol('not plain');

/**
 * What `toJson()` gives for a bare, unpatched object of plain data, at a fraction of the cost: cdk8s offers each value
 * to each resolver, and then copies the whole again to sort it. Any other object gives `undefined`.
 */
export function plainJson(object: ApiObject): JsonObject | undefined {
  const isBare = object.toJson === ApiObject.prototype.toJson && !patchesOf(object).length;
  const hasResolvers = (object.node.root as Partial<App>).resolvers?.length !== OWN_RESOLVERS;
  if (!isBare || hasResolvers || process.env.CDK8S_DISABLE_SORT) return undefined;
  const json = sortedCopy({ ...propsOf(object), metadata: undefined });
  if (json === NOT_PLAIN) return undefined;
  const { apiVersion, kind } = json as JsonObject;
  return {
    apiVersion,
    kind,
    metadata: plainMetadata(object) ?? (object.metadata.toJson() as unknown),
    ...(json as JsonObject),
  };
}

/** cdk8s leaves empty maps out of the metadata, at any depth, so only maps of text are taken. */
function plainMetadata(object: ApiObject): JsonObject | undefined {
  const copy = sortedCopy(usualMetadataOf(object));
  if (!isObject(copy)) return undefined;
  const metadata: JsonObject = {};
  for (const key of Object.keys(copy)) {
    const texts = isObject(copy[key]) ? Object.values(copy[key]) : [copy[key]];
    if (texts.some((text) => typeof text !== 'string')) return undefined;
    if (texts.length) metadata[key] = copy[key];
  }
  return metadata;
}

function sortedCopy(value: unknown): unknown {
  if (typeof value !== 'object') return typeof value === 'function' ? NOT_PLAIN : value;
  if (value === null) return undefined;
  if (value instanceof Lazy) return sortedCopy(value.produce());
  if (Array.isArray(value)) {
    const items = value.map(sortedCopy);
    return items.includes(NOT_PLAIN) ? NOT_PLAIN : items;
  }
  if (value.constructor !== Object) return NOT_PLAIN;
  const copy: JsonObject = {};
  for (const key of Object.keys(value).sort()) {
    const item = sortedCopy((value as JsonObject)[key]);
    if (item === NOT_PLAIN) return item;
    if (item !== undefined) copy[key] = item;
  }
  return copy;
}
