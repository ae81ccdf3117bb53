import { diff } from '../../changes/run';
import { append, groupBy } from '../../model/collections';
import { EvenkeelError } from '../../model/errors';
import { objectKey } from '../../model/finding';
import { type JsonObject, Manifest } from '../../model/manifest';
import type { Route } from '../../model/route';
import { Severity } from '../../model/rule';
import { validate } from '../../validation/run';
import { reconcile } from '../fit/patches';
import type { ImportedCluster } from '../plan';
import type { Build, BuiltObject, PlannedCluster } from '../program';
import { type Both, mapConstructs, withBoth } from './both';
import { exactPathPatches } from './exact-paths';
import { hostsOfRoute } from './hosts';
import type { Move } from './move';
import { type MigrationPlan, planMigration } from './plan';
import { afterDns, beforeDns, renewals, type Standing, withObjects, withoutOld } from './stages';
import { appsByRoute, targetOf } from './target';
import { mismatches } from './verify';

/** One cluster's move to another balancer. */
export interface Migration extends MigrationPlan {
  /** With the program of the first step. */
  readonly imported: ImportedCluster;
  /** The program at each step: with both balancers, with DNS on the new one, and without the old one. */
  readonly stages: readonly PlannedCluster[];
  /** The Certificates that the last step adds. */
  readonly renewals: readonly Manifest[];
}

interface Work {
  readonly imported: ImportedCluster;
  readonly build: Build;
  readonly apps: ReadonlyMap<Route, string>;
}

/** Plans a move, builds each of its steps, and leaves off every host for which one of them fails. */
export function migrate(imported: ImportedCluster, name: string, build: Build): Migration {
  const work = { imported, build, apps: appsByRoute(imported) };
  const target = targetOf(name, imported, work.apps, build);
  const faults = new Map<string, string[]>();
  // Each round that fails leaves off at least one more host.
  for (;;) {
    const plan = planMigration(imported.source, target, faults);
    if (!plan.moves.length) return { ...plan, imported, stages: Array(3).fill(imported.program), renewals: [] };
    const both = withBoth(imported, plan, work.apps);
    const result = attempt(work, plan, both);
    if (!Array.isArray(result)) return { ...plan, ...result, imported: asFirstStep(imported, result.stages[0], build) };
    for (const [{ host }, reason] of result) {
      if (!faults.get(host.name)?.includes(reason)) append(faults, host.name, reason);
    }
  }
}

function asFirstStep(imported: ImportedCluster, program: PlannedCluster, build: Build): ImportedCluster {
  const { registry, settings, index } = imported.source;
  const output = build(program).map(({ json }) => new Manifest(json));
  const all = diff(registry, index.manifests, output, { ...settings, apply: 'client-side' });
  const more = diff(registry, imported.output, output, { ...settings, apply: 'client-side' });
  // How the new routes differ from the old has sections of its own in the report.
  const news = more.findings.filter(({ rule, severity }) => severity === Severity.ERROR || !rule.startsWith('route-'));
  const findings = [...imported.firstApply.findings, ...news];
  return { ...imported, program, output, firstApply: { ...all, findings } };
}

function attempt(
  work: Work,
  plan: MigrationPlan,
  both: Both,
): Pick<Migration, 'stages' | 'renewals'> | [Move, string][] {
  const { build } = work;
  try {
    const standing = standingOf(work, plan, both);
    const bare = withoutOld(standing);
    const renewed = renewals(standing, build(bare));
    const stages = [beforeDns(standing), afterDns(standing), withObjects(bare, standing.entrances, renewed)];
    const faults = [stages[0], stages[2]].flatMap((stage) => faultsOf(work, plan, both, build(stage)));
    return faults.length ? faults : { stages, renewals: renewed };
  } catch (error) {
    if (!(error instanceof EvenkeelError)) throw error;
    return error.message.split('\n').flatMap((line) => {
      const [, id = '', reason = line] = /^[^/:]+\/[^/:]+\/([^/:]+)[^:]*: (.*)/.exec(line) ?? [];
      return (both.movesOf.get(id) ?? plan.moves).map((move): [Move, string] => [move, reason]);
    });
  }
}

function standingOf({ imported, build, apps }: Work, plan: MigrationPlan, both: Both): Standing {
  const { moves, target, targetProps } = plan;
  const asPrefixes = keepingOldRoutes(both, imported, build);
  const exact = exactPathPatches(imported.source.registry, plan, build(asPrefixes));
  const program = mapConstructs(asPrefixes, (each) => ({
    ...each,
    children: [...each.children, ...(exact.get(each.id) ?? [])],
  }));
  const hosts = new Set(moves.flatMap(({ host, aliases }) => [host, ...aliases].map(({ name }) => name)));
  const old = imported.source.routes.filter(({ internal, balancer }) => !internal && balancer !== target);
  const hasMoved = (route: Route): boolean =>
    hostsOfRoute(route).length > 0 && hostsOfRoute(route).every((host) => hosts.has(host));
  const entries = [...groupBy(old, ({ entry }) => entry)].filter(([, routes]) => routes.every(hasMoved));
  const leaving = new Map(entries.map(([entry]) => [objectKey(entry), entry]));
  const byApp = [...groupBy(apps, ([, id]) => id)].filter(([, all]) =>
    all.every(([{ entry }]) => leaving.has(objectKey(entry))),
  );
  const constructs = program.charts.flatMap((chart) => chart.constructs);
  const entrances = new Set(
    constructs.filter(({ type, id }) => type === 'Entrance' && both.movesOf.has(id)).map(({ id }) => id),
  );
  return {
    program,
    built: build(program),
    target,
    targetProps,
    entrances,
    leaving,
    newChildren: new Set([...exact.values()].flat()),
    leavingApps: new Set(byApp.map(([id]) => id)),
  };
}

/** An app's props change for the new balancer's sake, so patches keep its old Ingress or route just as it was. */
function keepingOldRoutes(
  { program, movesOf }: Both,
  { output, source }: ImportedCluster,
  build: Build,
): PlannedCluster {
  const entries = new Set([...source.owners.keys()].filter(({ kind }) => kind !== 'Service').map(objectKey));
  const originals = new Map(
    output.filter((each) => entries.has(objectKey(each))).map((each) => [objectKey(each), each]),
  );
  const isRoute = (id: string): boolean => /^(Ingress|\w+Route)(-|$)/.test(id);
  const unpatched = mapConstructs(program, (each) => ({
    ...each,
    children: each.children.filter(({ id, dropped }) => dropped || !isRoute(id)),
  }));
  const built = new Map(build(unpatched).map((each) => [`${each.owner.id}/${each.id}`, each]));
  return mapConstructs(program, (app) => {
    const children = app.children.map((child) => {
      const object = movesOf.has(app.id) ? built.get(`${app.id}/${child.id}`) : undefined;
      const original = object && isRoute(child.id) ? originals.get(objectKey(new Manifest(object.json))) : undefined;
      const patches = original
        ? reconcile(original, object?.json as JsonObject, () => undefined).patches
        : child.patches;
      return object ? { ...child, member: object.member, patches } : child;
    });
    return { ...app, children };
  });
}

/** The errors that a synthesis of one step would stop at, and the hosts that it would serve differently. */
function faultsOf(
  { imported }: Work,
  { moves, target }: MigrationPlan,
  { movesOf }: Both,
  built: readonly BuiltObject[],
): [Move, string][] {
  const { registry, settings } = imported.source;
  const owners = new Map(built.map(({ json, owner }) => [new Manifest(json), owner.id]));
  const { findings, cluster } = validate(registry, [...owners.keys()], {
    kubernetes: settings.kubernetes,
    strict: true,
  });
  const byHost = new Map(moves.map((move) => [move.host.name, move]));
  const errors = findings
    .filter(({ severity }) => severity === Severity.ERROR)
    .flatMap(({ at: { manifest }, message, fix }) => {
      const through = cluster
        .pathsThrough(manifest)
        .flatMap(({ route }) => hostsOfRoute(route).flatMap((host) => byHost.get(host) ?? []));
      const blamed = through.length ? through : (movesOf.get(owners.get(manifest) ?? '') ?? moves);
      return blamed.map((move): [Move, string] => [move, `${manifest.label}: ${message} ${fix}`]);
    });
  return [...errors, ...mismatches(cluster, target, moves)];
}
