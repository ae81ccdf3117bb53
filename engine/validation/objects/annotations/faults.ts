import { serviceType } from '../../../model/backend';
import type { Cluster } from '../../../model/cluster';
import { memoize, unique } from '../../../model/collections';
import { isGenerated as isAppService } from '../../../model/declared';
import type { Field, Manifest } from '../../../model/manifest';
import { Severity } from '../../../model/rule';
import { listOf, quote } from '../../../model/text';
import { isGenerated, unlessPlaceholder } from '../input';
import { Controllers } from './controllers';
import { hasOwnBalancer, insteadOf, isBalancerKey, severityOfForeign } from './foreign';
import { jsonFault } from './json';
import { annotationsOf, kindsOf, type KnownAnnotations, type Use } from './known';

/** What is wrong with one annotation. Those of one object with the same rule and subject make one finding. */
export interface Fault {
  readonly rule: 'misspelled' | 'misplaced' | 'other-controller' | 'value' | 'incomplete';
  readonly at: Field;
  readonly key: string;
  /** The cause as data: a word for the case, and the names that it turns on. */
  readonly subject: string;
  /** Why it has no effect, as a clause; for a value, the whole message. */
  readonly cause: string;
  readonly fix: string;
  readonly severity: Severity;
}

const POD_TEMPLATE = 'pod template';

type Verdict = Omit<Fault, 'at' | 'key'> | undefined;

/** One annotation, on an object or on its pod template. */
interface Subject {
  readonly key: string;
  readonly at: Field;
  readonly kind: string;
  readonly controllers: Controllers;
  /** Whether another key is set beside this one. */
  has(key: string): boolean;
}

const atMostWarning = (severity: Severity): Severity => (severity === Severity.ERROR ? Severity.WARNING : severity);

/** Of the controllers that use a key, those that act on the object; or all, if none of them does. */
function preferOwn(uses: readonly Use[], controllers: Controllers): readonly Use[] {
  const own = uses.filter(({ catalog }) => controllers.read(catalog));
  return own.length ? own : uses;
}

/** The key that an unknown one stands for is the same but for a typo, or for the length of its prefix. */
function renamed({ key, controllers }: Subject, meant: string, isTypo: boolean): Verdict {
  const [{ catalog }] = preferOwn(controllers.annotations.usesOf(meant), controllers);
  const severity = controllers.severity(catalog);
  return {
    rule: 'misspelled',
    subject: `${isTypo ? 'key' : 'prefix'} ${catalog.controller}`,
    cause: `${catalog.controller} ${isTypo ? 'has no such key' : 'does not read that prefix'}`,
    fix: `Rename ${key} to ${meant}.`,
    severity: isTypo && catalog.complete ? severity : atMostWarning(severity),
  };
}

/** A key under the prefix that controllers once shared, if it would have changed traffic. */
function underGenericPrefix(subject: Subject): Verdict {
  const { key, kind, controllers } = subject;
  if (kind !== 'Ingress' || !key.startsWith('ingress.kubernetes.io/') || !controllers.known) return undefined;
  // HAProxy's controllers still read the prefix, and several others read this one key.
  if (/haproxy/i.test(controllers.names) || key.endsWith('/force-ssl-redirect')) return undefined;
  const verdict = controllers.catalogs.some(({ balancer }) => balancer) ? foreign(subject, []) : undefined;
  return verdict?.severity === Severity.WARNING ? verdict : undefined;
}

function judgeUnknown(subject: Subject, typo: string | undefined): Verdict {
  const { key, controllers } = subject;
  const { annotations } = controllers;
  const isOwn = (known: string): boolean => annotations.usesOf(known).some(({ catalog }) => controllers.read(catalog));
  const instead = insteadOf(key, controllers);
  const meant = annotations.keysUnderOtherPrefix(key).find(isOwn) ?? (instead ? undefined : typo);
  // With the right key beside it, this one is for an older release or another controller.
  if (meant) return subject.has(meant) ? undefined : renamed(subject, meant, meant === typo);
  const closed = annotations.catalogs.filter(({ complete, prefix }) => complete && prefix && key.startsWith(prefix));
  const catalog = closed.find((each) => controllers.read(each)) ?? closed[0];
  const own = catalog && controllers.read(catalog);
  if (instead && !own) return foreign(subject, []);
  if (!catalog) return underGenericPrefix(subject);
  return {
    rule: 'misspelled',
    subject: `${instead ? 'key' : 'newer-key'} ${catalog.controller}`,
    cause: `${catalog.controller} has no such key${instead ? '' : ', unless a release newer than we know added it'}`,
    fix: instead ?? `Look the setting up in the documentation of ${catalog.controller}, or remove the key.`,
    severity: own ? Severity.WARNING : Severity.INFO,
  };
}

function foreign({ key, at, controllers }: Subject, uses: readonly Use[]): Verdict {
  const meant = uses.length ? uses[0].catalog.controller : 'another controller or release';
  return {
    rule: 'other-controller',
    subject: uses.at(0)?.catalog.controller ?? '',
    cause: `this ${at.manifest.kind} is served by ${controllers.names}, not by ${meant}`,
    fix: insteadOf(key, controllers) ?? `Remove what is unused, or set the same for ${controllers.names}.`,
    severity: severityOfForeign(at.manifest, key, controllers),
  };
}

function misplaced({ key, kind, controllers }: Subject, uses: readonly Use[]): Verdict {
  const kinds = unique(uses.flatMap(kindsOf));
  const related = unique(controllers.paths.flatMap(({ entry, backend }) => [entry, backend.service ?? entry]));
  const homes = related.filter((manifest) => kinds.includes(manifest.kind));
  // Charts copy one set of annotations to every object.
  if (homes.some((home) => home.annotation(key).exists)) return undefined;
  const { catalog } = uses[0];
  const home = homes.length
    ? listOf(
        homes.slice(0, 3).map(({ label }) => label),
        'and',
      )
    : `the ${listOf(kinds)}`;
  return {
    rule: 'misplaced',
    subject: `${catalog.controller} ${kinds.join()} ${kind}`,
    cause: `${catalog.controller} looks on the ${listOf(kinds)}, not on the ${kind}`,
    fix: `Move each such key to metadata.annotations of ${home}.`,
    severity: controllers.severity(catalog),
  };
}

function withoutBalancer(service: Manifest, controllers: Controllers): Verdict {
  const routed = controllers.paths.some(({ entry }) => entry !== service);
  return {
    rule: 'misplaced',
    subject: 'no-balancer',
    cause: `a ${serviceType(service)} Service has no load balancer of its own`,
    fix: routed
      ? 'Configure the balancer of the Ingress or Gateway in front instead.'
      : 'Set spec.type: LoadBalancer, or remove what is unused.',
    severity: Severity.WARNING,
  };
}

function unusable({ key, at, controllers }: Subject, uses: readonly Use[], cluster: Cluster): Verdict {
  const value = at.string;
  const wanted =
    value === undefined
      ? [undefined]
      : uses.map(({ spec }) => spec.value?.(value) ?? (spec.json && jsonFault(at, spec.json)));
  if (wanted.includes(undefined)) return undefined;
  const { catalog, spec } = uses[0];
  const message = `${key} is ${quote(value)}, which ${catalog.controller} cannot use, so ${spec.otherwise ?? catalog.otherwise}.`;
  const most = controllers.severity(catalog);
  const problem = {
    at,
    message,
    fix: `It must be ${wanted[0]}.`,
    severity: spec.dependsOnRelease ? atMostWarning(most) : most,
  };
  const { fix, severity = problem.severity } = unlessPlaceholder(problem, cluster.settings);
  return { rule: 'value', subject: `${key}=${value}`, cause: message, fix, severity };
}

function incomplete({ at }: Subject, { spec }: Use): Verdict {
  const missing = spec.lacks?.(at.manifest.get(...at.path.slice(0, -1)), at.text ?? '');
  if (!missing) return undefined;
  const cause = 'what it describes is not turned on';
  return { rule: 'incomplete', subject: '', cause, fix: `Add ${missing}.`, severity: Severity.WARNING };
}

function isReadFrom(kind: string, use: Use): boolean {
  const kinds = kindsOf(use);
  return kind === POD_TEMPLATE ? kinds.includes('Pod') : kinds.includes(kind) || !kinds.length;
}

/** A generated Service has its balancer's keys even while another provider of that vendor serves it, as a canary's does. */
function isKeptForSibling({ key, at, controllers }: Subject, uses: readonly Use[], { registry }: Cluster): boolean {
  const vendor = registry.vendorOf(uses[0].catalog.balancer);
  return (
    isAppService(at.manifest) &&
    controllers.paths.some(({ balancer }) => registry.vendorOf(balancer) === vendor) &&
    severityOfForeign(at.manifest, key, controllers) === Severity.INFO
  );
}

function judgeKnown(subject: Subject, all: readonly Use[], cluster: Cluster): Verdict {
  const { key, kind, at, controllers } = subject;
  const uses = preferOwn(all, controllers);
  if (uses.some(({ spec }) => spec.written)) return undefined;
  const own = controllers.read(uses[0].catalog);
  const placed = uses.filter((use) => isReadFrom(kind, use));
  const needsBalancer = kind === 'Service' && placed.length > 0 && isBalancerKey(key);
  if (needsBalancer && !hasOwnBalancer(at.manifest) && !(own && controllers.known)) {
    return withoutBalancer(at.manifest, controllers);
  }
  if (!own && controllers.known) return isKeptForSibling(subject, uses, cluster) ? undefined : foreign(subject, uses);
  if (!placed.length) return misplaced(subject, uses);
  return unusable(subject, placed, cluster) ?? incomplete(subject, placed[0]);
}

/** A balancer's keys that stand among an object's labels. */
function amongLabels(manifest: Manifest, all: KnownAnnotations): Fault[] {
  const labels = manifest.get('metadata', 'labels');
  return labels.keys.flatMap((key) => {
    const use = all.usesOf(key).find((each) => each.catalog.balancer && isReadFrom(manifest.kind, each));
    if (!use || manifest.annotation(key).exists) return [];
    const cause = `${use.catalog.controller} looks in the annotations, not in the labels`;
    const fix = 'Move each such key to metadata.annotations.';
    return [
      {
        rule: 'misplaced',
        at: labels.get(key),
        key,
        subject: `labels ${use.catalog.controller}`,
        cause,
        fix,
        severity: Severity.WARNING,
      },
    ];
  });
}

/** Every fault in the annotations of the objects that bear on traffic. The rules share this one pass. */
export const faultsOf = memoize((cluster: Cluster): Fault[] => {
  const all = annotationsOf(cluster.registry);
  const byKey = new Map<string, { uses: readonly Use[]; typo?: string }>();
  const lookUp = (key: string): { uses: readonly Use[]; typo?: string } => {
    const uses = all.usesOf(key);
    return { uses, typo: uses.length ? undefined : all.misspelledKey(key) };
  };
  const faults: Fault[] = [];
  for (const manifest of all.kinds.flatMap((kind) => cluster.index.ofKind(kind))) {
    const template = cluster.index.workloadOf(manifest) && manifest.get('spec', 'template');
    let controllers: Controllers | undefined;
    if (cluster.owners.has(manifest) || manifest.kind === 'Service') faults.push(...amongLabels(manifest, all));
    for (const owner of isGenerated(manifest) ? [] : [manifest.get(), ...(template ? [template] : [])]) {
      const annotations = owner.get('metadata', 'annotations');
      const has = (key: string): boolean => annotations.get(key).exists;
      for (const key of annotations.keys.filter(has)) {
        const known = byKey.get(key) ?? lookUp(key);
        byKey.set(key, known);
        controllers ??= new Controllers(cluster, manifest);
        const kind = owner === template ? POD_TEMPLATE : manifest.kind;
        const subject = { key, at: annotations.get(key), kind, controllers, has };
        const verdict = known.uses.length
          ? judgeKnown(subject, known.uses, cluster)
          : judgeUnknown(subject, known.typo);
        if (verdict) faults.push({ ...verdict, key, at: subject.at });
      }
    }
  }
  return faults;
});
