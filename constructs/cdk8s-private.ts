import { ApiObject, App, Chart, JsonPatch } from 'cdk8s';
import { EvenkeelError } from '../engine/model/errors';
import { isObject, type JsonObject } from '../engine/model/manifest';

// All that we read of cdk8s and cdk8s-plus beyond their public API. Nothing else may name these fields.

interface PrivateObject {
  readonly props: JsonObject;
  readonly patches: readonly JsonPatch[];
  readonly metadata: {
    readonly labels: object;
    readonly annotations: object;
    readonly finalizers: readonly unknown[];
    readonly ownerReferences: readonly unknown[];
    readonly _additionalAttributes: object;
  };
}

interface Operation {
  readonly op: string;
  readonly path: string;
}

interface SelfRendering {
  _toKube(argument: unknown): unknown;
}

const opened = (object: ApiObject): PrivateObject => object as unknown as PrivateObject;

/** What an object was made with, from which plain data is rendered faster than cdk8s does it. */
export function propsOf(object: ApiObject): JsonObject {
  return opened(object).props;
}

/** An object's patches. There is no other way to tell that one did nothing. */
export function patchesOf(object: ApiObject): readonly JsonPatch[] {
  return opened(object).patches;
}

export function operationOf(patch: JsonPatch): Operation {
  return (patch as unknown as { operation: Operation }).operation;
}

/** An object's JSON with only so many of its patches applied. */
export function jsonAfterPatches(object: ApiObject, count: number): unknown {
  return Object.create(object, { patches: { value: patchesOf(object).slice(0, count) } }).toJson();
}

/** The values of an object's labels and annotations, without the cost of rendering them. */
export function metadataValuesOf(object: ApiObject): unknown[] {
  const { labels, annotations } = opened(object).metadata;
  return [...Object.values(labels), ...Object.values(annotations)];
}

const USUAL_METADATA = new Set(['name', 'namespace', 'labels', 'annotations']);

/** An object's metadata before it is rendered, if it has no more than a name, a namespace, labels and annotations. */
export function usualMetadataOf(object: ApiObject): JsonObject | undefined {
  const { labels, annotations, finalizers, ownerReferences, _additionalAttributes: given } = opened(object).metadata;
  if (finalizers.length || ownerReferences.length || Object.keys(given).some((key) => !USUAL_METADATA.has(key))) {
    return undefined;
  }
  return { annotations, labels, name: object.metadata.name, namespace: object.metadata.namespace };
}

/** Whether it is a cdk8s-plus probe, volume, container or the like, which have no public way to give their JSON. */
export function rendersItself(value: unknown): boolean {
  return isObject(value) && typeof value._toKube === 'function';
}

/** The JSON of a value that renders itself. `argument` is what it is rendered for, as a probe is for its container. */
export function toKube(value: unknown, argument: unknown): unknown {
  return (value as SelfRendering)._toKube(argument);
}

let fits = false;

/** Tries each of the cdk8s fields once on an object of our own, so that a new cdk8s cannot give wrong output in silence. */
export function assertCdk8sFits(): void {
  if (fits) return;
  const metadata = { name: 'a', labels: { a: 'label' }, annotations: { a: 'annotation' } };
  const object = new ApiObject(new Chart(new App(), 'a'), 'a', { apiVersion: 'v1', kind: 'A', metadata, spec: 1 });
  object.addJsonPatch(JsonPatch.remove('/spec'));
  const trials: Record<string, () => boolean> = {
    'ApiObject.props': () => propsOf(object).spec === 1,
    'ApiObject.patches': () => patchesOf(object).length === 1 && (jsonAfterPatches(object, 0) as JsonObject).spec === 1,
    'JsonPatch.operation': () => operationOf(patchesOf(object)[0]).path === '/spec',
    'metadata.labels and metadata.annotations': () => metadataValuesOf(object).join() === 'label,annotation',
    'the other fields of metadata': () => usualMetadataOf(object)?.name === 'a',
  };
  const broken = Object.keys(trials).find((field) => !holds(trials[field]));
  if (broken) {
    throw new EvenkeelError(
      `The installed cdk8s has changed ${broken}, which Evenkeel reads. Upgrade Evenkeel, or run \`npm install cdk8s@2.70.106\`.`,
    );
  }
  fits = true;
}

function holds(trial: () => boolean): boolean {
  try {
    return trial();
  } catch {
    return false;
  }
}
