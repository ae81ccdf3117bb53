import { findingId, objectOf } from '../../engine/fix/draft';
import { groupBy } from '../../engine/model/collections';
import type { CureEdit } from '../../engine/model/cure';
import type { KeyedFinding } from '../../engine/model/finding';
import { formatPath } from '../../engine/model/manifest';
import type { EditsOf, FindingEdits } from '../report/edits';
import type { Plan } from './plan';
import { orReason, ownerOf, type Sources } from './sources';

/** Gives each of `check`'s findings its part of the plan. */
export function editsByFinding({ solutions, sources }: Plan): EditsOf {
  const keyOf = (finding: KeyedFinding): string =>
    `${finding.at.manifest.origin.rendered?.target} ${findingId(finding)}`;
  const cures = new Map(
    solutions.flatMap(({ cured, editsOf }) => cured.map((each) => [keyOf(each), () => editsOf(each)])),
  );
  return (finding) => {
    const edits = 'at' in finding ? cures.get(keyOf(finding as KeyedFinding))?.() : undefined;
    return edits?.length
      ? { fields: edits.map((edit) => fieldOf(edit, sources)), texts: () => textsOf(edits, sources) }
      : undefined;
  };
}

function fieldOf(edit: CureEdit, sources: Sources): FindingEdits['fields'][number] {
  const { kind, name, namespace } = objectOf(edit);
  const [field, value] = 'at' in edit ? [formatPath(edit.at.path), edit.value ?? null] : ['', edit.object];
  return { file: sources.fileOf(ownerOf(edit))?.name ?? null, kind, name, namespace, field, value };
}

function textsOf(edits: readonly CureEdit[], sources: Sources): ReturnType<FindingEdits['texts']> {
  const texts = [];
  for (const [file, own] of groupBy(edits, (edit) => sources.fileOf(ownerOf(edit)))) {
    const replacements = file && orReason(() => file.replacementsFor(own));
    if (!file || typeof replacements !== 'object') return undefined;
    texts.push({ file: file.name, replacements });
  }
  return texts;
}
