import type { FieldPath, Manifest } from '../../model/manifest';

const KEY = /^([ -]*)["']?([\w./-]+)["']?:(?:\s|$)/;

/**
 * The line of a Helm template that most likely makes a field: the deepest of its keys that the template spells out.
 * Helm names only the file, and a loop or an `include` has no line for each thing that it makes.
 */
export function lineInTemplate(text: string, manifest: Manifest, path: FieldPath): number {
  const lines = text.split('\n');
  const kindAt = Math.max(
    0,
    lines.findIndex((line) => line.replace(/["'\s]/g, '') === `kind:${manifest.kind}`),
  );
  let [found, indent] = [kindAt, -1];
  for (const key of path.filter((step) => typeof step === 'string')) {
    const next = childOf(lines, indent < 0 ? found : found + 1, indent, key);
    if (!next) break;
    [found, indent] = next;
  }
  return found + 1;
}

/** The line and indent of a key that stands directly below a parent with the given indent. */
function childOf(lines: readonly string[], start: number, parent: number, key: string): [number, number] | undefined {
  let level = Infinity;
  for (let at = start; at < lines.length && !lines[at].startsWith('---'); at++) {
    const [, lead, name] = KEY.exec(lines[at]) ?? [];
    if (name === undefined) continue;
    if (lead.length <= parent) break;
    level = Math.min(level, lead.length);
    if (name === key && lead.length === level) return [at, level];
  }
  return undefined;
}
