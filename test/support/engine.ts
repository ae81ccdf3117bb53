import { trace as traceWith } from '../../engine/balancers/trace';
import { changeRulesOf } from '../../engine/changes';
import { type DiffOptions, diff as diffWith } from '../../engine/changes/run';
import { type KeyedFinding, published } from '../../engine/model/finding';
import type { Manifest } from '../../engine/model/manifest';
import { REGISTRY } from '../../engine/registry';
import { rulesOf } from '../../engine/validation/rules';
import { type RunOptions, validate as validateWith } from '../../engine/validation/run';
import { assertSoundAdvice } from './advice';

/** A finding without its fields, which are circular and would bury a failed test's output. */
export const plain = (finding: KeyedFinding) => {
  const { key, subject, extent } = finding;
  return { ...published(finding), key, subject, extent };
};

function printable<T extends { findings: KeyedFinding[] }>({ findings, ...rest }: T) {
  return { ...rest, findings: findings.map(plain) };
}

// The engine's entry points, with every vendor.
export const trace = traceWith.bind(undefined, REGISTRY);
export function validate(manifests: readonly Manifest[], options?: RunOptions) {
  const result = validateWith(REGISTRY, manifests, options);
  assertSoundAdvice(result.findings, result.cluster);
  return printable(result);
}
export const diff = (before: readonly Manifest[], after: readonly Manifest[], options: DiffOptions) =>
  printable(diffWith(REGISTRY, before, after, options));
export const RULES = rulesOf(REGISTRY);
export const CHANGE_RULES = changeRulesOf(REGISTRY);
