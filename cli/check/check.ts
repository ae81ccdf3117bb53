import { validate } from '../../engine/validation/run';
import { hasSchema } from '../../engine/validation/schemas';
import type { Manifest } from '../../engine/model/manifest';
import type { Progress } from '../progress';
import type { Report } from '../report/report';
import { type Assumptions, assumptionsOf } from './assumptions';
import type { Config } from './config';
import { mergeFindings } from './merge';
import { type Suppression, Suppressor } from './suppressions';
import type { Survey } from './survey';
import { REGISTRY } from '../../engine/registry';

export interface CheckReport extends Report {
  readonly clusters: readonly Assumptions[];
  readonly suppressed: number;
  /** Objects whose kind has no schema. */
  readonly notValidated: readonly Manifest[];
  readonly unusedSuppressions: readonly Suppression[];
}

/** Runs the rules on each cluster. The command and the plugin both come here. */
export function check({ input, clusters }: Survey, config: Config, progress?: Progress): CheckReport {
  const suppressor = new Suppressor(config.suppressions);
  const suppresses = (rule: string, manifest: Manifest): boolean => suppressor.suppresses(rule, manifest);
  const results = clusters.map(({ name, manifests, target }, i) => {
    progress?.update(`Checking ${manifests.length} objects, cluster ${i + 1} of ${clusters.length}`);
    const { cluster, findings, suppressed } = validate(REGISTRY, manifests, { ...config.settings, suppresses });
    return { findings, target, suppressed, assumptions: assumptionsOf(name, cluster) };
  });
  return {
    findings: mergeFindings(results),
    errors: input.errors,
    uninspected: input.uninspected,
    isBlind: !input.manifests.length,
    clusters: results.map(({ assumptions }) => assumptions),
    suppressed: results.reduce((sum, { suppressed }) => sum + suppressed, 0),
    notValidated: input.manifests.filter((manifest) => !hasSchema(REGISTRY, manifest)),
    unusedSuppressions: [...suppressor.unused],
  };
}
