import { trace } from '../balancers/trace';
import type { Cluster } from '../model/cluster';
import { memoize } from '../model/collections';
import { Declared, SUPPRESS_PREFIX } from '../model/declared';
import { compareFindings, compareSeverity, identityOf, type KeyedFinding, toFinding } from '../model/finding';
import type { Manifest } from '../model/manifest';
import { type Problem, type Rule, Severity } from '../model/rule';
import type { Settings } from '../model/settings';
import { toTrafficRoute } from '../model/traffic-route';
import { restsOnPlaceholder } from './placeholders';
import { rulesOf } from './rules';
import type { Registry } from '../model/vendor';

export interface RunOptions extends Settings {
  /** A team's own rules, which run after ours. */
  readonly rules?: readonly Rule[];
  /** Suppressions from outside the manifests. */
  readonly suppresses?: (rule: string, manifest: Manifest) => boolean;
  /** By rule id. One below the rule's own is a ceiling; any other holds for all its findings. */
  readonly severities?: ReadonlyMap<string, Severity>;
}

export interface RunResult {
  readonly cluster: Cluster;
  /** Worst first. */
  readonly findings: KeyedFinding[];
  readonly suppressed: number;
}

/** The one validator: traces one cluster's manifests and runs every rule on them. */
export function validate(registry: Registry, manifests: readonly Manifest[], options: RunOptions = {}): RunResult {
  return judge(trace(registry, manifests, options), options);
}

/** Runs the rules on a traced cluster: all of them, or `only` those with these ids. */
export function judge(cluster: Cluster, options: RunOptions, only?: ReadonlySet<string>): RunResult {
  const {
    registry,
    index: { manifests },
  } = cluster;
  const findings: KeyedFinding[] = [];
  let suppressed = 0;
  for (const rule of [...rulesOf(registry), ...(options.rules ?? []).map(teamRule)]) {
    if (only && !only.has(rule.id)) continue;
    const seen = new Map<Manifest, Set<string>>();
    const report = (problem: Problem): void => {
      const { manifest } = problem.at;
      const reported = seen.get(manifest) ?? new Set();
      const key = identityOf(problem);
      if (reported.has(key)) return;
      seen.set(manifest, reported.add(key));
      if (isSuppressed(rule, manifest) || options.suppresses?.(rule.id, manifest)) suppressed++;
      else findings.push(toFinding(rule, { ...problem, severity: severityOf(rule, problem, cluster, options) }));
    };
    rule.check({ manifests, paths: cluster.paths, cluster, report });
  }
  return { cluster, findings: findings.sort(compareFindings), suppressed };
}

const routesOf = memoize(({ routes }: Cluster) => routes.map(toTrafficRoute));

/**
 * Only a team's rules get the public form of the routes. Their problems have no subject, and the public API promises
 * that the message serves as one.
 */
function teamRule(rule: Rule): Rule {
  const { id, severity, summary, explanation } = rule;
  const check: Rule['check'] = (context) =>
    rule.check({
      ...context,
      routes: routesOf(context.cluster),
      report: ({ at, message, fix, severity }) => context.report({ at, message, fix, severity, subject: message }),
    });
  return { id, severity, summary, explanation, check };
}

function isSuppressed(rule: Rule, manifest: Manifest): boolean {
  return Boolean(manifest.annotation(SUPPRESS_PREFIX + rule.id).string?.trim());
}

function severityOf(rule: Rule, problem: Problem, cluster: Cluster, { severities }: RunOptions): Severity {
  const { at, severity = rule.severity } = problem;
  const tradeOffs = (): string[] => at.manifest.annotation(Declared.TRADE_OFFS).string?.split(',') ?? [];
  if (severity !== Severity.ERROR && tradeOffs().some((id) => id.trim() === rule.id)) return Severity.INFO;
  const mayYield = severity === Severity.ERROR && !cluster.settings.strict && rulesOf(cluster.registry).includes(rule);
  const own = mayYield && restsOnPlaceholder(rule.id, problem) ? Severity.WARNING : severity;
  const wanted = severities?.get(rule.id);
  if (!wanted) return own;
  return compareSeverity(wanted, rule.severity) > 0 && compareSeverity(own, wanted) > 0 ? own : wanted;
}
