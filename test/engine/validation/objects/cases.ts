import { type Finding, type KeyedFinding, published, toFinding } from '../../../../engine/model/finding';
import { Manifest } from '../../../../engine/model/manifest';
import type { Settings } from '../../../../engine/model/settings';
import { OBJECT_RULES } from '../../../../engine/validation/objects';
import { assertSoundAdvice } from '../../../support/advice';
import { deployment } from '../../../support/objects';
import { RULES, trace } from '../../../support/engine';

/** What all the rules on objects report together, so that a case also shows that one fault gives one finding. */
export function check(objects: (object | Manifest)[], settings?: Settings): Finding[] {
  const manifests = objects.map((each) => (each instanceof Manifest ? each : new Manifest(each as any)));
  const cluster = trace(manifests, settings);
  const findings: KeyedFinding[] = [];
  for (const rule of [...OBJECT_RULES, ...RULES.filter(({ id }) => id === 'invalid-suppression')]) {
    rule.check({ manifests, paths: cluster.paths, cluster, report: (each) => findings.push(toFinding(rule, each)) });
  }
  assertSoundAdvice(findings, cluster);
  return findings.map(published);
}

/** The objects give exactly one finding, with this severity and rule, whose message or fix has these words. */
export type Fires = [title: string, objects: object[], expected: string, words: string, settings?: Settings];
export type Quiet = [title: string, objects: object[], settings?: Settings];

export function fires(cases: Fires[]) {
  for (const [title, objects, expected, words, settings] of cases) {
    test(`reports ${title}`, () => {
      const findings = check(objects, settings);
      expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual([expected]);
      expect(`${findings[0].message} ${findings[0].fix}`).toContain(words);
    });
  }
}

export function quiet(cases: Quiet[]) {
  for (const [title, objects, settings] of cases) {
    test(`accepts ${title}`, () => expect(check(objects, settings)).toEqual([]));
  }
}

/** A copy of an object with values set at dotted paths; `undefined` removes one. */
export function edit(object: any, edits: Record<string, unknown>): any {
  const copy = structuredClone(object);
  for (const [path, value] of Object.entries(edits)) {
    const keys = path.split('.');
    keys.slice(0, -1).reduce((parent, key) => (parent[key] ??= {}), copy)[keys.at(-1)!] = value;
  }
  return JSON.parse(JSON.stringify(copy));
}

const under = (prefix: string) => (edits: Record<string, unknown>) =>
  edit(deployment(), Object.fromEntries(Object.entries(edits).map(([path, value]) => [prefix + path, value])));

/** The sound Deployment, with edits to its spec, its pod's spec, or its container. */
export const withSpec = under('spec.');
export const withPod = under('spec.template.spec.');
export const withContainer = under('spec.template.spec.containers.0.');

export function object(apiVersion: string, kind: string, spec?: object, name = 'web'): any {
  return { apiVersion, kind, metadata: { name }, ...(spec && { spec }) };
}

export const annotated = (target: any, annotations: object) => edit(target, { 'metadata.annotations': annotations });
export const live = (target: any) => edit(target, { 'metadata.uid': '6f1c', 'metadata.resourceVersion': '42' });
export const inFile = (file: string, json: any) => new Manifest(json, { file });
export const argoApplication = (spec: object = {}) => object('argoproj.io/v1alpha1', 'Application', spec);
