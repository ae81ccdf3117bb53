import { isDeepStrictEqual } from 'node:util';
import type { CureEdit, FieldEdit, NewObject } from '../model/cure';
import type { KeyedFinding } from '../model/finding';
import { withValue } from '../model/json-edit';
import { formatPath, type JsonObject, Manifest } from '../model/manifest';

/** What names an object in every version of a cluster's manifests. */
export function objectId({ origin, group, kind, namespace, name }: Manifest): string {
  return JSON.stringify([origin.file, group, kind, namespace, name]);
}

/** The same for a finding. No cure moves an item of a list, so positions hold. */
export function findingId({ rule, at, field, subject }: KeyedFinding): string {
  return JSON.stringify([rule, objectId(at.manifest), field, subject]);
}

export function isNew(edit: CureEdit): edit is NewObject {
  return 'object' in edit;
}

/** The object that an edit changes or adds. */
export function objectOf(edit: CureEdit): Manifest {
  if (!isNew(edit)) return edit.at.manifest;
  const { file, rendered } = edit.beside.origin;
  return new Manifest(edit.object, { file, rendered });
}

/** What names the field that an edit sets, or the object that it adds. */
export function placeOf(edit: CureEdit): string {
  return objectId(objectOf(edit)) + (isNew(edit) ? '' : formatPath(edit.at.path));
}

export function changesNothing(edit: CureEdit): boolean {
  return !isNew(edit) && isDeepStrictEqual(edit.at.value, edit.value);
}

/** One cluster's manifests while they are being edited. The input's own are never changed. */
export class Draft {
  /** By each object as it first was. */
  private readonly latest: Map<Manifest, Manifest>;
  private readonly firsts = new Map<Manifest, Manifest>();
  private readonly added = new Map<string, Manifest>();
  private readonly neighbours = new Map<Manifest, Manifest>();

  constructor(input: readonly Manifest[]) {
    this.latest = new Map(input.map((manifest) => [manifest, manifest]));
  }

  get manifests(): Manifest[] {
    return [...this.latest.values()];
  }

  apply(edits: readonly CureEdit[]): void {
    const changed = new Map<Manifest, unknown>();
    for (const edit of edits) {
      if (isNew(edit)) this.add(edit);
      else {
        const { manifest, path } = edit.at;
        changed.set(manifest, withValue(changed.get(manifest) ?? manifest.get().value, path, edit.value));
      }
    }
    for (const [manifest, json] of changed) {
      const [first, next] = [this.firstOf(manifest), new Manifest(json as JsonObject, manifest.origin)];
      this.firsts.set(next, first);
      this.latest.set(first, next);
    }
  }

  /** The same edit of the input's object; nothing if it is of an object that was added. */
  onInput(edit: CureEdit): CureEdit | undefined {
    if (isNew(edit)) return { ...edit, beside: this.firstOf(edit.beside) };
    const first = this.firstOf(edit.at.manifest);
    return this.neighbours.has(first) ? undefined : { ...edit, at: first.get(...edit.at.path) };
  }

  /** The edit of the input that gives the same place the value that it has by now. */
  settled(edit: CureEdit): CureEdit {
    const first = isNew(edit) ? this.added.get(objectId(objectOf(edit))) : this.firstOf(edit.at.manifest);
    const [latest, beside] = [first && this.latest.get(first), first && this.neighbours.get(first)];
    if (!first || !latest) return edit;
    if (beside) return { beside, object: latest.get().value as JsonObject };
    const { path } = (edit as FieldEdit).at;
    return { at: first.get(...path), value: latest.get(...path).value };
  }

  /** Each changed object as an edit of its whole, and each added one. */
  get changes(): CureEdit[] {
    const touched = [...this.latest].filter(([first, latest]) => first !== latest || this.neighbours.has(first));
    return touched.map(([first]) => this.settled({ at: first.get() })).filter((edit) => !changesNothing(edit));
  }

  private add(edit: NewObject): void {
    const manifest = objectOf(edit);
    if (this.added.has(objectId(manifest))) return;
    this.added.set(objectId(manifest), manifest);
    this.latest.set(manifest, manifest);
    this.neighbours.set(manifest, this.firstOf(edit.beside));
  }

  private firstOf(manifest: Manifest): Manifest {
    return this.firsts.get(manifest) ?? manifest;
  }
}
