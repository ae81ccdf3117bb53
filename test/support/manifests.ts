import { loadAll } from 'js-yaml';
import { toFinding } from '../../engine/model/finding';
import { Manifest } from '../../engine/model/manifest';
import type { Rule } from '../../engine/model/rule';
import type { Settings } from '../../engine/model/settings';
import { assertSoundAdvice } from './advice';
import { trace } from './engine';

/** Manifests from YAML text or from plain objects. */
export function manifestsOf(input: string | object[]) {
  const documents = typeof input === 'string' ? loadAll(input) : JSON.parse(JSON.stringify(input));
  return documents.filter(Boolean).map((json: any) => new Manifest(json)) as Manifest[];
}

export function clusterOf(input: string | object[], settings?: Settings) {
  return trace(manifestsOf(input), settings);
}

/** What one rule reports, on its own. */
export function findingsOf(rule: Rule, input: string | object[], settings?: Settings) {
  const cluster = clusterOf(input, settings);
  const findings: ReturnType<typeof toFinding>[] = [];
  const report = (problem: any) => findings.push(toFinding(rule, problem));
  rule.check({ manifests: cluster.index.manifests, paths: cluster.paths, cluster, report });
  assertSoundAdvice(findings, cluster);
  return findings;
}
