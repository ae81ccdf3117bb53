import { ApiObject, Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Rule } from '../../engine/model/rule';
import { factsOf, type ScopeFacts } from './scopes';

/** The part of a construct tree that goes to one cluster. */
export interface ClusterTree {
  readonly name: string;
  /** Each chart's objects, and the ids from the cluster's Platform down to the chart. */
  readonly charts: { readonly chart: Chart; readonly ids: readonly string[]; readonly objects: ApiObject[] }[];
  readonly rules: { readonly scope: IConstruct; readonly rule: Rule }[];
  readonly audits: NonNullable<ScopeFacts['audit']>[];
  /** The newest version that anything in it was written for. */
  kubernetes?: number;
}

interface Position {
  readonly cluster: ClusterTree;
  readonly ids: readonly string[];
  readonly rules: ClusterTree['rules'];
  readonly objects?: ApiObject[];
}

/** Sorts a construct tree into clusters and charts, in one walk. */
export function clustersOf(root: IConstruct): ClusterTree[] {
  const clusters = new Map<string, ClusterTree>();
  const clusterNamed = (name: string): ClusterTree => {
    const cluster = clusters.get(name) ?? { name, charts: [], rules: [], audits: [] };
    clusters.set(name, cluster);
    return cluster;
  };
  const visit = (construct: IConstruct, above: Position): void => {
    if (factsOf(construct)?.isUnfinished?.()) return;
    const here = enter(construct, above, clusterNamed);
    if (ApiObject.isApiObject(construct)) here.objects?.push(construct);
    for (const child of construct.node.children) visit(child, here);
  };
  visit(root, { cluster: clusterNamed(''), ids: [], rules: [] });
  return [...clusters.values()];
}

function enter(construct: IConstruct, above: Position, clusterNamed: (name: string) => ClusterTree): Position {
  const facts = factsOf(construct);
  const starts = facts?.cluster !== undefined;
  const cluster = starts ? clusterNamed(facts.cluster) : above.cluster;
  const own = (facts?.rules ?? []).map((rule) => ({ scope: construct, rule }));
  const rules = own.length ? [...above.rules, ...own] : above.rules;
  cluster.rules.push(...(starts ? rules : own));
  if (facts?.audit) cluster.audits.push(facts.audit);
  if (facts?.kubernetes) cluster.kubernetes = Math.max(cluster.kubernetes ?? 0, facts.kubernetes);
  const ids = starts || !construct.node.scope ? [] : [...above.ids, construct.node.id];
  if (!Chart.isChart(construct)) return { cluster, ids, rules, objects: above.objects };
  const objects: ApiObject[] = [];
  cluster.charts.push({ chart: construct, ids, objects });
  return { cluster, ids, rules, objects };
}

/** A chart's objects, each after those of them that it depends on, and otherwise in the order that they were made. */
export function inDependencyOrder(objects: readonly ApiObject[]): ApiObject[] {
  const waiting = new Set<IConstruct>(objects);
  const ordered: ApiObject[] = [];
  const place = (object: IConstruct): void => {
    if (!ApiObject.isApiObject(object) || !waiting.delete(object)) return;
    for (let scope: IConstruct | undefined = object; scope && !Chart.isChart(scope); scope = scope.node.scope) {
      for (const dependency of scope.node.dependencies) dependency.node.findAll().forEach(place);
    }
    ordered.push(object);
  };
  objects.forEach(place);
  return ordered;
}
