import { compareText } from './collections';
import { type Field, formatPath, type Manifest } from './manifest';
import { type Problem, type RuleDescription, Severity } from './rule';

/** A problem with its rule and its place. */
export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly kind: string;
  readonly name: string;
  /** Empty when the manifest states none. */
  readonly namespace: string;
  /** The field, such as `spec.ports[0].name`; empty for the whole object. */
  readonly field: string;
  readonly file?: string;
  readonly line?: number;
  /** The path of the construct that made the object. */
  readonly construct?: string;
  readonly message: string;
  readonly fix: string;
}

const ORDER = [Severity.ERROR, Severity.WARNING, Severity.INFO];

/**
 * Negative if `a` is the worse.
 * @internal
 */
export function compareSeverity(a: Severity, b: Severity): number {
  return ORDER.indexOf(a) - ORDER.indexOf(b);
}

/**
 * A finding with the data that logic goes by. Its `message` and `fix` are only ever shown.
 * @internal
 */
export interface KeyedFinding extends Finding, Pick<Problem, 'at' | 'subject' | 'restsOn' | 'extent' | 'paths'> {
  /**
   * The rule, the object, the field and the subject. It stays the same when lines move, lists are reordered or the
   * message is reworded. Like faults in two items of one list share a key, so count them when you compare.
   */
  readonly key: string;
}

/** @internal */
export function toFinding(rule: RuleDescription, problem: Problem): KeyedFinding {
  const { at, message, fix, severity = rule.severity, subject, restsOn, extent, paths } = problem;
  const { kind, name, namespace, origin } = at.manifest;
  const { path } = at;
  return {
    ...{ rule: rule.id, severity, kind, name, namespace, field: formatPath(path) },
    ...{ file: origin.file, line: origin.lineOf?.(path), construct: origin.construct, message, fix },
    ...origin.rendered?.patchAt?.(path),
    ...{ key: findingKey(rule.id, at.manifest, at, subject), at, subject, restsOn, extent, paths },
  };
}

/**
 * A finding as users get it: plain values alone.
 * @internal
 */
export function published(finding: Finding): Finding {
  const { rule, severity, kind, name, namespace, field, file, line, construct, message, fix } = finding;
  return { rule, severity, kind, name, namespace, field, file, line, construct, message, fix };
}

/** @internal */
export function objectKey({ kind, namespace, name }: Manifest | Finding): string {
  return `${kind}/${namespace}/${name}`;
}

/**
 * The key of a finding, were it on this object.
 * @internal
 */
export function findingKey(rule: string, object: Manifest, at: Field, subject = ''): string {
  return JSON.stringify([rule, objectKey(object), stablePath(at), subject]);
}

/**
 * A field's path that outlasts a reordering. A container is known by its name; other list positions are left out.
 * Baselines store it, so its form stays.
 * @internal
 */
export function stablePath({ manifest, path }: Field): string {
  const steps = path.map((step, i) => {
    if (typeof step === 'string') return step;
    const isContainer = path[i - 1] === 'containers' || path[i - 1] === 'initContainers';
    return (isContainer && manifest.get(...path.slice(0, i + 1), 'name').text) || '*';
  });
  return steps.join('.');
}

/**
 * Two problems that a rule reports on one object count once if this is the same for both.
 * @internal
 */
export function identityOf({ at, severity, subject, restsOn = [] }: Problem): string {
  return JSON.stringify([at.path, severity, subject, restsOn.map((field) => [objectKey(field.manifest), field.path])]);
}

/**
 * Worst first, then by place.
 * @internal
 */
export function compareFindings(a: Finding, b: Finding): number {
  return (
    compareSeverity(a.severity, b.severity) ||
    compareText(a.file ?? a.construct ?? '', b.file ?? b.construct ?? '') ||
    (a.line ?? 0) - (b.line ?? 0) ||
    compareText(a.rule, b.rule)
  );
}
