import type { IConstruct } from 'constructs';
import { append } from '../../engine/model/collections';
import { nearest, quote, someOf } from '../../engine/model/text';

/** Constructs of one kind, as files name them: `NAME`, or `NAMESPACE/NAME`. */
export class Directory<T extends IConstruct | undefined> {
  private readonly byFullName = new Map<string, T>();
  private readonly byName = new Map<string, string[]>();

  /** `reachesOut` lets a bare name mean the only one of that name in another namespace. */
  constructor(
    private readonly what: string,
    private readonly reachesOut: boolean,
  ) {}

  add(namespace: string | undefined, name: string, construct: T): void {
    const fullName = `${namespace ?? ''}/${name}`;
    if (!this.byFullName.has(fullName)) append(this.byName, name, fullName);
    this.byFullName.set(fullName, construct);
  }

  /** The construct, or else why there is none. */
  find(name: string, from: string): T | string {
    const namesakes = this.byName.get(name) ?? [];
    const only = this.reachesOut && namesakes.length === 1 ? namesakes : [];
    const found = [name, `${from}/${name}`, ...only].find((each) => this.byFullName.has(each));
    if (found) return this.byFullName.get(found) as T;
    if (namesakes.length) return `${from} has no ${this.what} ${quote(name)}. Write one of ${someOf(namesakes)}.`;
    const near = nearest(name, [...(name.includes('/') ? this.byFullName : this.byName).keys()]);
    const wayOut = near ? `Did you mean ${near}?` : "A program's must be made before the AppFiles, in its cluster.";
    return `there is no ${this.what} ${quote(name)}. ${wayOut}`;
  }
}
