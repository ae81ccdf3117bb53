import { errorUnlessInferred } from '../../../model/cluster';
import { ingressLinks } from '../../../model/ingress-routes';
import { type Rule, Severity } from '../../../model/rule';
import { parseJson } from '../../shared/annotations';
import { Aws, CONTROLLER } from '../facts';
import { weightProblems } from '../gateway/rules';
import { MOST_WEIGHT } from './facts';
import { actionOf, inAction, listIn, usesAction } from './routes';

export const weightInvalid: Rule = {
  id: 'alb-weight-invalid',
  severity: Severity.ERROR,
  summary: 'A forward action lacks a weight, or has one that AWS refuses.',
  explanation: `With several target groups each needs a weight, from 0 to ${MOST_WEIGHT}. Otherwise no change to the ALB lands.`,
  source: `${CONTROLLER}: pkg/ingress/config_types.go`,
  check({ cluster, report }) {
    weightProblems(cluster).forEach(report);
    for (const ingress of cluster.ownedBy(Aws.ALB)) {
      for (const at of ingressLinks(cluster.index, ingress).filter(usesAction).map(actionOf)) {
        const weights = listIn(parseJson(at.text), 'forwardConfig', 'targetGroups').map(
          (group) => inAction(group, 'weight') ?? undefined,
        );
        const wrong = weights.find((weight) => typeof weight === 'number' && (weight < 0 || weight > MOST_WEIGHT));
        if (wrong === undefined && (weights.length < 2 || !weights.includes(undefined))) continue;
        report({
          at,
          severity: errorUnlessInferred(cluster.owners.get(ingress)),
          message: `${wrong === undefined ? 'One of several target groups has no weight' : `AWS refuses the weight ${Number(wrong)}`}, so the controller stops reconciling the ALB.`,
          fix: `Give every target group a weight from 0 to ${MOST_WEIGHT}.`,
        });
      }
    }
  },
};
