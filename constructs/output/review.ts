import { types } from 'node:util';
import type { ApiObject, Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { EvenkeelError } from '../../engine/model/errors';
import { compareFindings } from '../../engine/model/finding';
import { Field, type JsonObject, Manifest } from '../../engine/model/manifest';
import type { Problem, Rule } from '../../engine/model/rule';
import { validate } from '../../engine/validation/run';
import { type Remark, remarkOf } from './remarks';
import { messageOf, render } from './render';
import { factsOf } from './scopes';
import { duringSynthesis } from './synthesis';
import { clustersOf, type ClusterTree, inDependencyOrder } from './tree';
import { REGISTRY } from '../../engine/registry';

export interface RenderedChart {
  readonly cluster: string;
  readonly chart: Chart;
  readonly ids: readonly string[];
  readonly documents: readonly JsonObject[];
}

export interface Review {
  readonly charts: readonly RenderedChart[];
  readonly findings: readonly Remark[];
  /** What could not be made or rendered, as when a patch does not apply. Each line starts with its place. */
  readonly failures: readonly string[];
}

/** Renders every object once, patches applied, and passes each cluster through the same rules as `evenkeel check`. */
export function review(root: IConstruct): Review {
  return duringSynthesis(root, () => {
    const failures: string[] = [];
    const results = clustersOf(root).map((cluster) => reviewCluster(cluster, failures));
    const findings = results.flatMap((result) => result.findings).sort(compareFindings);
    return { charts: results.flatMap((result) => result.charts), findings, failures };
  });
}

function reviewCluster(cluster: ClusterTree, failures: string[]): Pick<Review, 'charts' | 'findings'> {
  const made = new Map<Manifest, ApiObject>();
  const charts = cluster.charts.map(({ chart, ids, objects }) => {
    const documents: JsonObject[] = [];
    for (const object of inDependencyOrder(objects)) {
      const json = tryRender(object, failures);
      if (!json) continue;
      documents.push(json);
      made.set(new Manifest(json, { construct: object.node.path }), object);
    }
    return { cluster: cluster.name, chart, ids, documents };
  });
  const rules = cluster.rules.map(({ scope, rule }) => beneath(scope, rule));
  const run = validate(REGISTRY, [...made.keys()], { strict: true, kubernetes: cluster.kubernetes, rules });
  for (const fault of cluster.audits.flatMap((audit) => audit(run.cluster))) failures.push(fault);
  return { charts, findings: run.findings.map((finding) => remarkOf(finding, run.cluster, made)) };
}

function tryRender(object: ApiObject, failures: string[]): JsonObject | undefined {
  try {
    return render(object);
  } catch (error) {
    const source = object.node.scopes.map((scope) => factsOf(scope)?.source).find(Boolean);
    failures.push(`${source ? `${source.file}:${source.lineOf([])}: ` : ''}${messageOf(error)}`);
    return undefined;
  }
}

/** A team's rule sees only what is beneath its Platform. */
function beneath(scope: IConstruct, rule: Rule): Rule {
  const inScope = (manifest: Manifest): boolean =>
    manifest.origin.construct?.startsWith(`${scope.node.path}/`) === true;
  const { id, severity, summary, explanation } = rule;
  return {
    ...{ id, severity, summary, explanation },
    check(context) {
      const paths = context.paths.filter((path) => inScope(path.backend.service ?? path.entry));
      const routes = context.routes?.filter(({ entry, backends }) =>
        [entry, ...backends.flatMap(({ service }) => service ?? [])].some(inScope),
      );
      const report = (problem: Problem): void => {
        if (problem?.at instanceof Field && problem.message && problem.fix) return context.report(problem);
        throw new Error("report takes { at, message, fix }, where at is a field, such as manifest.get('metadata').");
      };
      try {
        const result: unknown = rule.check({
          ...context,
          manifests: context.manifests.filter(inScope),
          paths,
          routes,
          report,
        });
        if (types.isPromise(result)) throw new Error('what it reports later would be lost. Do not make check async.');
      } catch (error) {
        throw new EvenkeelError(`${scope.node.path}: the rule ${id} failed: ${messageOf(error)}`);
      }
    },
  };
}
