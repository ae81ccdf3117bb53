import type { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Cluster } from '../../engine/model/cluster';
import { memoize } from '../../engine/model/collections';
import { type Finding, type KeyedFinding, published } from '../../engine/model/finding';
import type { Field, Manifest } from '../../engine/model/manifest';
import { Severity } from '../../engine/model/rule';
import { patchesOf } from '../cdk8s-private';
import { inPlainSpelling } from './plain-spelling';
import { adviceFor } from './prop-advice';
import { propPathOf } from './prop-path';
import { factsOf } from './scopes';

/** A finding in the words of whoever made the object. */
export interface Remark extends Finding {
  /** The app's construct path and the prop to change, where there is one. */
  readonly prop?: { readonly app: string; readonly name: string };
  /** Whether it is an `info` about what the props ask for. */
  readonly isChosen?: boolean;
}

/** The Service for which each rule of an Ingress or a route is there. */
const servicesByRule = memoize(({ paths }: Cluster) => {
  const entries = paths.map(({ at, backend }) => [at.manifest.get(...at.path.slice(0, -1)).value, backend.service]);
  return new Map(entries as [unknown, Manifest | undefined][]);
});

/** Gives a finding its prop and, in an app from a file, that file and the line. */
export function remarkOf(finding: KeyedFinding, cluster: Cluster, objects: ReadonlyMap<Manifest, ApiObject>): Remark {
  const { at, restsOn = [] } = finding;
  const appOf = (manifest: Manifest | undefined): IConstruct | undefined =>
    (manifest && objects.get(manifest))?.node.scopes.findLast((scope) => factsOf(scope)?.props);
  // An Entrance's object is about an app only in the rule that leads to it.
  const app = appOf(at.manifest) ?? appOf(serviceAt(at, cluster));
  const object = objects.get(at.manifest);
  const { props, source } = (app && factsOf(app)) ?? {};
  const isOurs = app ?? (object?.node.scope && factsOf(object.node.scope)?.isShared);
  const isPatched = [at, ...restsOn].some(({ manifest }) => patchesIn(objects.get(manifest)));
  const advice = isOurs && !isPatched ? adviceFor(finding.rule, props ?? {}) : undefined;
  const remark = {
    ...published(finding),
    fix: advice?.fix ?? finding.fix,
    prop: app && advice?.prop ? { app: app.node.path, name: advice.prop } : undefined,
    isChosen: finding.severity === Severity.INFO && advice?.isChosen,
  };
  if (!source?.value) return remark;
  const isCanary = object?.node.scope?.node.id === 'Canary' && at.path.at(-1) === 'image';
  const path = advice && advice.prop in source.value ? [advice.prop] : propPathOf(at, source.value);
  const line = source.lineOf(isCanary ? ['canary', 'image'] : path);
  return { ...remark, file: source.file, line, fix: inPlainSpelling(remark.fix) };
}

function patchesIn(object: ApiObject | undefined): number {
  return object ? patchesOf(object).length : 0;
}

function serviceAt({ manifest, path }: Field, cluster: Cluster): Manifest | undefined {
  const above = path.map((_, i) => manifest.get(...path.slice(0, path.length - i)).value);
  const rules = above.filter((value) => typeof value === 'object' && value !== manifest.get('spec').value);
  return rules.map((value) => servicesByRule(cluster).get(value)).find(Boolean);
}
