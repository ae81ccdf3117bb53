import { ApiObject, type App } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { assertCdk8sFits, metadataValuesOf, patchesOf } from '../cdk8s-private';
import { redirected } from './folder';
import { errorsOf, printRemarks, throwIfAny } from './messages';
import { review } from './review';
import { currentSynthesis, duringSynthesis } from './synthesis';

const guarded = new WeakSet<IConstruct>();
const plainApps = new WeakSet<IConstruct>();

/** Whether cdk8s itself synthesizes this root, which `guardApp` has met. */
export function isPlainApp(root: IConstruct): boolean {
  return plainApps.has(root);
}

/**
 * Makes a plain `cdk8s.App` validate. cdk8s runs the whole tree's validations again for each chart, so ours is run once
 * ahead of a synthesis, and stands aside during it.
 */
export function guardApp(root: IConstruct): void {
  if (guarded.has(root)) return;
  guardCharts(root);
  plainApps.add(root);
  const app = root as App;
  if (app.outdir) Object.assign(app, { outdir: redirected(app.outdir) });
  const checkFirst =
    <T>(synth: () => T, remarks: boolean) =>
    (): T =>
      duringSynthesis(root, () => {
        const result = review(root);
        throwIfAny(errorsOf(result));
        if (remarks) printRemarks(result);
        return synth.call(app);
      });
  app.synth = checkFirst(app.synth, true);
  app.synthYaml = checkFirst(app.synthYaml, false);
}

/** Validates when one chart is rendered by itself, as by `Testing.synth`; again only once the tree has changed. */
export function guardCharts(root: IConstruct): void {
  assertCdk8sFits();
  guarded.add(root);
  let last: { mark: string; errors: string[] } | undefined;
  root.node.addValidation({
    validate() {
      if (currentSynthesis(root)) return [];
      const mark = markOf(root);
      if (last?.mark !== mark) last = { mark, errors: errorsOf(review(root)) };
      return last.errors;
    },
  });
}

/** Changes with any new construct, patch, label or annotation, and costs far less than rendering. */
function markOf(root: IConstruct): string {
  let mark = '';
  for (const construct of root.node.findAll()) {
    if (!ApiObject.isApiObject(construct)) continue;
    mark += `${patchesOf(construct).length} ${metadataValuesOf(construct).join()};`;
  }
  return mark;
}
