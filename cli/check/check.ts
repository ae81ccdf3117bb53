import { resolve } from 'node:path';
import type { KeyedFinding } from '../../engine/model/finding';
import { validate } from '../../engine/validation/run';
import { hasSchema } from '../../engine/validation/schemas';
import type { Manifest } from '../../engine/model/manifest';
import { STDIN } from '../../engine/source/read';
import type { Progress } from '../progress';
import type { Report } from '../report/report';
import { type Assumptions, assumptionsOf } from './assumptions';
import { Baseline, type Screen } from './baseline';
import type { ChangedFiles } from './changed';
import type { Config } from './config';
import { mergeFindings } from './merge';
import { type Suppression, Suppressor } from './suppressions';
import type { PlacedSurvey } from './survey';
import { REGISTRY } from '../../engine/registry';

export interface CheckReport extends Report {
  readonly clusters: readonly Assumptions[];
  readonly suppressed: number;
  /** How many findings the baseline accounts for, and how many of its entries match nothing. */
  readonly baselined: number;
  readonly stale: number;
  /** Objects whose kind has no schema. */
  readonly notValidated: readonly Manifest[];
  readonly unusedSuppressions: readonly Suppression[];
}

export interface CheckOptions extends Config {
  readonly createsBaseline?: boolean;
  readonly changed?: ChangedFiles;
}

/** Runs the rules on each cluster. The command and the plugin both come here. */
export function check(survey: PlacedSurvey, config: CheckOptions, progress?: Progress): CheckReport {
  const { input, clusters, cwd } = survey;
  const { changed } = config;
  // An overlay may build on a file that is excluded.
  const isIncluded = ({ file = '' }: KeyedFinding): boolean =>
    !config.excludes.some((test) => test(resolve(cwd, file)));
  const suppressor = new Suppressor(config.suppressions);
  const suppresses = (rule: string, manifest: Manifest): boolean => suppressor.suppresses(rule, manifest);
  const results = clusters.map(({ name, manifests, target }, i) => {
    progress?.update(`Checking ${manifests.length} objects, cluster ${i + 1} of ${clusters.length}`);
    const { cluster, findings, suppressed } = validate(REGISTRY, manifests, { ...config.settings, suppresses });
    return { findings: findings.filter(isIncluded), target, suppressed, assumptions: assumptionsOf(name, cluster) };
  });
  const { sift, known, stale } = screen(
    results.flatMap(({ findings }) => findings),
    survey,
    config,
  );
  const reported = (finding: KeyedFinding): KeyedFinding[] =>
    changed && !changed.bearOn(finding) ? [] : sift(finding);
  const releaseFiles = new Set(input.uninspected.flatMap(({ kind, file }) => (kind === 'release' ? file : [])));
  const given = new Set(survey.paths);
  const wasMet = (file: string): boolean => given.size > 0 && file !== STDIN && !given.has(file);
  return {
    findings: mergeFindings(
      results.map(({ findings, target }, i) => ({
        findings: findings.flatMap(reported),
        target,
        hasRelease: clusters[i].manifests.some(({ origin }) => releaseFiles.has(origin.file ?? '')),
      })),
      wasMet,
    ),
    baselined: known,
    stale,
    errors: input.errors,
    uninspected: input.uninspected,
    isBlind: !input.manifests.length && !changed,
    clusters: results.map(({ assumptions }) => assumptions),
    suppressed: results.reduce((sum, { suppressed }) => sum + suppressed, 0),
    notValidated: input.manifests.filter((manifest) => !hasSchema(REGISTRY, manifest)),
    unusedSuppressions: [...suppressor.unused],
  };
}

function screen(findings: readonly KeyedFinding[], { cwd, paths, input }: PlacedSurvey, config: CheckOptions): Screen {
  const { manifests, errors } = input;
  const isUsable = manifests.length > 0 && !errors.length;
  if (!config.baseline || (config.createsBaseline && !isUsable)) return { sift: (each) => [each], known: 0, stale: 0 };
  const targetNames = new Set(config.targets.map(({ name }) => name));
  const baseline = new Baseline(config.baseline, { cwd, paths, manifests, targetNames });
  if (config.createsBaseline) baseline.record(findings);
  const found = baseline.screen(findings);
  // What could not be read may still have its faults.
  return isUsable ? found : { ...found, stale: 0 };
}
