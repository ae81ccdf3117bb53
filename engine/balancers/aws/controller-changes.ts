import type { ChangeContext, ChangeRule } from '../../model/change';
import type { Field, Manifest } from '../../model/manifest';
import { type Problem, Severity } from '../../model/rule';
import { quote } from '../../model/text';
import { CONTROLLER } from './facts';
import { type Attributes, DEFAULT_DRAIN, DRAIN, STICKY, flag } from './attributes';
import { type ControllerBalancer, type Describe, READERS, type TargetGroup } from './controller';

type Kind = 'NLB' | 'ALB';

/** A rule that compares what the controller made with what it will make. */
interface Comparison extends Omit<ChangeRule, 'check'> {
  compare(before: ControllerBalancer, after: ControllerBalancer, entry: Manifest): Problem[];
}

/** The objects that one balancer acts on, on both sides. Not only edited ones: a Service or a class may have changed. */
export function keptEntries(context: ChangeContext, balancer: string): [before: Manifest, after: Manifest][] {
  const recreated = new Set(context.edits.filter((edit) => edit.recreate === 'always').map((edit) => edit.after));
  return context.after.ownedBy(balancer).flatMap((after): [Manifest, Manifest][] => {
    const before = context.counterpart(after);
    const kept = before && context.before.owners.get(before)?.balancer === balancer && !recreated.has(after);
    return kept ? [[before, after]] : [];
  });
}

function isSameObject(a: Manifest, b: Manifest): boolean {
  return a.kind === b.kind && a.name === b.name && a.namespace === b.namespace;
}

function keptGroups(before: ControllerBalancer, after: ControllerBalancer): [TargetGroup, TargetGroup][] {
  return [...after.targetGroups].flatMap(([key, group]): [TargetGroup, TargetGroup][] => {
    const old = before.targetGroups.get(key);
    return old ? [[old, group]] : [];
  });
}

/** The first setting whose change makes a new target group. */
function remadeBy(old: TargetGroup, group: TargetGroup): string | undefined {
  return Object.keys(group.identity).find((what) => {
    const [from, to] = [old.identity[what].value, group.identity[what].value];
    return from !== undefined && to !== undefined && from !== to;
  });
}

const schemeChanged = (kind: Kind): Comparison => ({
  id: 'scheme-changed',
  severity: Severity.ERROR,
  summary: `A new scheme replaces the ${kind}.`,
  explanation: 'The controller deletes the old balancer first, and then makes one with another DNS name.',
  source: `${CONTROLLER}: pkg/deploy/elbv2/load_balancer_synthesizer.go`,
  compare({ scheme: from }, { scheme: to, schemeAt }, entry) {
    const at = to.at ?? schemeAt;
    if (from.value === 'internet-facing' && !to.value && from.at && isSameObject(from.at.manifest, at.manifest)) {
      const message = `Unless something outside the input still sets the scheme, the ${kind} is replaced by an internal one.`;
      return [{ at, severity: Severity.WARNING, message, fix: 'Keep the annotation.' }];
    }
    if (!from.value || !to.value || from.value === to.value) return [];
    const fix = `Add a second ${entry.kind} with the new scheme, move DNS to it, and then remove this one.`;
    if (kind === 'NLB' && to.state === 'default') {
      const message = `The NLB stays ${from.value} when its scheme is removed, and turns internal if the Service is recreated.`;
      return [{ at, severity: Severity.WARNING, message, fix: `Keep the annotation, or else: ${fix}` }];
    }
    const message = `The scheme goes from ${from.value} to ${to.value}, so the ${kind} is deleted and a new one made, with another DNS name. Nothing is served in between.`;
    return [{ at, message, fix }];
  },
});

const targetGroupRemade = (kind: Kind): Comparison => ({
  id: 'target-group-remade',
  severity: Severity.WARNING,
  summary: `The ${kind} switches to a new, empty target group.`,
  explanation: "A target group's type and protocol cannot be edited. The listener moves before any target is healthy.",
  source: `${CONTROLLER}: pkg/deploy/elbv2/target_group_synthesizer.go`,
  compare: (before, after) =>
    keptGroups(before, after).flatMap(([old, group]) => {
      const what = remadeBy(old, group);
      if (!what) return [];
      const { value, at } = group.identity[what];
      const edit = `The ${what} goes from ${quote(old.identity[what].value)} to ${quote(value)}`;
      const message = `${edit}, so the ${kind} switches to a new, empty target group. Requests fail until its targets are registered.`;
      return [
        {
          at,
          subject: `${what} ${old.identity[what].value} ${value}`,
          message,
          fix: 'Make the change in a quiet hour, or on a second balancer that you move DNS to.',
        },
      ];
    }),
});

/** The attributes whose default is not `false`, where it is the same for every target type. */
const DEFAULTS = new Map([
  [DRAIN, String(DEFAULT_DRAIN)],
  ['idle_timeout.timeout_seconds', '60'],
  ['tcp.idle_timeout.seconds', '350'],
  ['slow_start.duration_seconds', '0'],
  ['load_balancing.algorithm.type', 'round_robin'],
  ['routing.http2.enabled', 'true'],
  ['target_health_state.unhealthy.connection_termination.enabled', 'true'],
]);

/** The one attribute that the controller always sends for an NLB, so that it does go back to its default. */
const ALWAYS_SENT = 'proxy_protocol_v2.enabled';

function staying(before: Attributes, after: Attributes, at: (old: Field) => Field): Problem[] {
  return [...before].flatMap(([key, old]) => {
    const usual = DEFAULTS.get(key) ?? (key.endsWith('.enabled') ? 'false' : undefined);
    // How stickiness works matters only while it is on, and its own removal is the one finding.
    const moot = key.startsWith('stickiness.') && key !== STICKY && !flag(after, STICKY);
    if (after.has(key) || old.value === usual || moot || key === ALWAYS_SENT) return [];
    const message = `${key} stays ${quote(old.value)} in AWS: the controller leaves alone an attribute that is no longer listed.`;
    return [
      {
        at: at(old.at),
        subject: `${key}=${old.value}`,
        message,
        fix: `Keep it in the list, as ${key}=${usual ?? 'the value that you want'}.`,
      },
    ];
  });
}

const attributeStays = (kind: Kind): Comparison => ({
  id: 'attribute-stays',
  severity: Severity.WARNING,
  summary: `An attribute that is removed stays in force on the ${kind}.`,
  explanation: 'The controller sets the attributes that are listed and never resets the others.',
  source: `${CONTROLLER}: pkg/deploy/elbv2/target_group_attributes_reconciler.go`,
  compare(before, after, entry) {
    // In a group, only the Ingress that had the attribute is told.
    const own = [...before.attributes].filter(
      ([, { at }]) => entry.kind === 'Gateway' || isSameObject(at.manifest, entry),
    );
    const groups = keptGroups(before, after).filter(([old, group]) => !remadeBy(old, group));
    return [
      ...staying(new Map(own), after.attributes, (old) => after.attributesAt ?? entry.get(...old.path)),
      ...groups.flatMap(([old, group]) => staying(old.attributes, group.attributes, () => group.attributesAt)),
    ];
  },
});

const nameIgnored = (kind: Kind): Comparison => ({
  id: 'name-ignored',
  severity: Severity.WARNING,
  summary: `An existing ${kind} is not renamed.`,
  explanation: 'The name annotation is read only when the balancer is created.',
  source: `${CONTROLLER}: docs/guide/${kind === 'NLB' ? 'service' : 'ingress'}/annotations.md`,
  compare({ nameAt: old }, { nameAt: at }) {
    if (!at.text || at.text === old.text) return [];
    const message = `The ${kind} keeps its name: ${quote(at.text)} takes effect only if it is created again.`;
    return [{ at, message, fix: 'Undo the edit, or make a second balancer under the new name and move DNS to it.' }];
  },
});

/** The change rules that NLBs and ALBs share. When the balancer is replaced, the other edits do not matter. */
export function controllerChangeRules(kind: Kind, describe: Describe): ChangeRule[] {
  const scheme = schemeChanged(kind);
  return [scheme, targetGroupRemade(kind), attributeStays(kind), nameIgnored(kind)].map(({ compare, ...rule }) => ({
    ...rule,
    id: `${kind.toLowerCase()}-${rule.id}`,
    check(context): void {
      for (const [old, entry] of READERS[kind].flatMap((reader) => keptEntries(context, reader))) {
        const [before, after] = [describe(old, context.before), describe(entry, context.after)];
        const replaced = scheme.compare(before, after, entry).some((problem) => !problem.severity);
        if (before.group !== after.group || (replaced && rule.id !== scheme.id)) continue;
        for (const problem of compare(before, after, entry)) context.report(problem);
      }
    },
  }));
}
