import { Topic } from '../model/annotation-catalog';
import type { Cluster } from '../model/cluster';
import { groupBy, memoize, unique } from '../model/collections';
import { allOf, type Cure } from '../model/cure';
import type { KeyedFinding } from '../model/finding';
import type { Manifest } from '../model/manifest';
import { Controllers } from '../validation/objects/annotations/controllers';
import { type Fault, faultsOf } from '../validation/objects/annotations/faults';
import { annotationsOf, kindsOf } from '../validation/objects/annotations/known';
import { bearsOn } from '../validation/traffic/topics';
import { type CureContext, NEEDS_A_CHOICE, onEachPath, type Remedy } from './remedy';
import { turnOnStickiness } from './stickiness';

/** Besides stickiness. Other keys, such as a login or a rewrite, change what clients get once they start to work. */
const SAFE_TOPICS = [Topic.TIMEOUT, Topic.DRAIN, Topic.HEALTH];

const UNSAFE = 'The setting would start to act, and it is about more than stickiness, timeouts, drain or health.';

function isAboutStickiness(key: string, { registry }: Cluster): boolean {
  return key.includes('session-cookie') || bearsOn(registry, key, Topic.STICKINESS);
}

function isSafe(key: string, cluster: Cluster): boolean {
  return isAboutStickiness(key, cluster) || SAFE_TOPICS.some((topic) => bearsOn(cluster.registry, key, topic));
}

const faultsOn = memoize((cluster: Cluster) => groupBy(faultsOf(cluster), ({ at }) => at.manifest));

/** The keys that one finding stands for. */
function faultsIn({ at, rule, subject }: KeyedFinding, cluster: Cluster): Fault[] {
  const all = faultsOn(cluster).get(at.manifest) ?? [];
  return all.filter((fault) => `annotation-${fault.rule}` === rule && fault.subject === subject);
}

/** The objects on which a balancer that acts on this one reads a key. */
function homesOf({ at: { manifest }, key }: Fault, cluster: Cluster): Manifest[] {
  const uses = annotationsOf(cluster.registry).usesOf(key);
  const homes = cluster.pathsThrough(manifest).flatMap(({ balancer, entry, backend }) => {
    const kinds = uses.filter(({ catalog }) => catalog.balancer === balancer).flatMap(kindsOf);
    return [backend.service ?? entry, entry].find(({ kind }) => kinds.includes(kind)) ?? [];
  });
  return unique(homes);
}

function move(fault: Fault, cluster: Cluster): Cure {
  const { at, key } = fault;
  if (!isSafe(key, cluster)) return UNSAFE;
  const homes = at.path.at(-2) === 'labels' ? [at.manifest] : homesOf(fault, cluster);
  if (!homes.length) return `No object in the input is the place for ${key}.`;
  return [{ at }, ...homes.map((home) => ({ at: home.annotation(key), value: at.text }))];
}

/** A key under a retired prefix has one meaning. What a typo stands for would be a guess. */
function renewPrefix({ at, key }: Fault, cluster: Cluster): Cure {
  if (!isSafe(key, cluster)) return UNSAFE;
  const controllers = new Controllers(cluster, at.manifest);
  const { annotations } = controllers;
  const [meant, other] = annotations
    .keysUnderOtherPrefix(key)
    .filter((known) => annotations.usesOf(known).some(({ catalog }) => controllers.read(catalog)));
  if (!meant || other) return `Which key ${key} stands for is a guess.`;
  return [{ at }, { at: at.manifest.get(...at.path.slice(0, -1), meant), value: at.text }];
}

/** Another controller's cookie becomes this one's. */
function translate(finding: KeyedFinding, context: CureContext): Cure {
  const faults = faultsIn(finding, context.cluster);
  const sticky = faults.filter(({ key }) => isAboutStickiness(key, context.cluster));
  const isOn = sticky.some(({ at, key }) => /^(cookie|true)$/.test(at.text ?? '') && /(affinity|cookie)$/.test(key));
  if (!isOn) return NEEDS_A_CHOICE;
  const paths = context.cluster
    .pathsThrough(finding.at.manifest)
    .filter(({ affinity }) => affinity.value?.kind === 'none');
  if (!paths.length) return NEEDS_A_CHOICE;
  const cookies = onEachPath(paths, context, (own) => own.cookie && []);
  return allOf([cookies, turnOnStickiness(paths, context), sticky.map(({ at }) => ({ at }))]);
}

/** A vendor's cure for a rule that only it has, or for a value that only it can read. */
function byVendor({ rule, at }: KeyedFinding, { cluster, cures }: CureContext): Cure {
  const balancers = unique(cluster.pathsThrough(at.manifest).map(({ balancer }) => balancer));
  const cure = balancers.map((balancer) => cures[balancer]?.rules?.[rule]).find(Boolean);
  return cure?.(at, cluster) ?? NEEDS_A_CHOICE;
}

export function settingRemedies(cures: CureContext['cures']): Remedy[] {
  return [
    {
      rules: ['annotation-misspelled'],
      cure: ([finding], { cluster }) => allOf(faultsIn(finding, cluster).map((fault) => renewPrefix(fault, cluster))),
    },
    {
      rules: ['annotation-misplaced'],
      cure: ([finding], { cluster }) => allOf(faultsIn(finding, cluster).map((fault) => move(fault, cluster))),
    },
    { rules: ['annotation-other-controller'], cure: ([finding], context) => translate(finding, context) },
    {
      rules: unique(Object.values(cures).flatMap((own) => Object.keys(own?.rules ?? {}))),
      cure: ([finding], context) => byVendor(finding, context),
    },
  ];
}
