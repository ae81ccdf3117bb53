import type { ChangeRule } from '../../../model/change';
import { Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import { Aws, CONTROLLER } from '../facts';
import { controllerChangeRules, keptEntries } from '../controller-changes';
import { memberOf, settingOf } from './group';
import { describeAnyAlb } from '../gateway/describe';

const groupChanged: ChangeRule = {
  id: 'alb-group-changed',
  severity: Severity.ERROR,
  summary: 'An Ingress moves to another ALB.',
  explanation: 'Each group has its own ALB, and so has each Ingress with no group. An ALB left empty is deleted.',
  source: `${CONTROLLER}: docs/guide/ingress/annotations.md`,
  check(context) {
    const albOf = (name?: string): string => (name ? `the ALB of group ${quote(name)}` : 'an ALB of its own');
    for (const [old, ingress] of keptEntries(context, Aws.ALB)) {
      const [from, to] = [memberOf(context.before.index, old), memberOf(context.after.index, ingress)];
      if (from.groupName === to.groupName || from.paramsUnseen !== to.paramsUnseen) continue;
      context.report({
        at: settingOf(to, 'group.name'),
        message: `${ingress.label} moves from ${albOf(from.groupName)} to ${albOf(to.groupName)}, which has another DNS name. The old one stops serving it at once.`,
        fix: 'Add a second Ingress in the new group, move DNS to its ALB, and then remove this one.',
      });
    }
  },
};

export const ALB_CHANGE_RULES: readonly ChangeRule[] = [groupChanged, ...controllerChangeRules('ALB', describeAnyAlb)];
