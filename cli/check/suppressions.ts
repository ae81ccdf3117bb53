import { groupBy } from '../../engine/model/collections';
import type { Manifest } from '../../engine/model/manifest';
import { isGlob, matchesName } from './globs';

/** An entry of the configuration file. It silences one rule on the objects that match all its globs. */
export interface Suppression {
  readonly rule: string;
  readonly kind?: string;
  readonly name?: string;
  readonly namespace?: string;
  /** The file and line of the entry; absent for a rule that is turned off, which need not match anything. */
  readonly place?: string;
}

/** Applies suppressions, and remembers which of them have matched nothing. */
export class Suppressor {
  readonly unused: Set<Suppression>;
  private readonly byRuleAndName: Map<string, Suppression[]>;

  constructor(suppressions: readonly Suppression[]) {
    this.unused = new Set(suppressions.filter(({ place }) => place));
    this.byRuleAndName = groupBy(suppressions, ({ rule, name = '' }) => `${rule}/${isGlob(name) ? '' : name}`);
  }

  suppresses(rule: string, { kind, name, namespace }: Manifest): boolean {
    const matches = [name, '']
      .flatMap((named) => this.byRuleAndName.get(`${rule}/${named}`) ?? [])
      .filter((entry) => fits(entry.name, name) && fits(entry.kind, kind) && fits(entry.namespace, namespace));
    for (const match of matches) this.unused.delete(match);
    return matches.length > 0;
  }
}

function fits(glob: string | undefined, text: string): boolean {
  return glob === undefined || matchesName(glob, text);
}
