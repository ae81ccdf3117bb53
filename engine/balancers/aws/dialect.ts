import type { Dialect } from '../../model/dialect';
import { Severity } from '../../model/rule';
import { isGlob } from '../shared/glob-paths';
import { annotationOf } from './alb/group';
import { ALB_PREFIX, Aws } from './facts';
import { refusals } from './refusals';

const REGEX_SWITCH = 'use-regex-path-match';
const kinds = ['HTTPRoute', 'GRPCRoute'];
const otherwise = 'it stops reconciling the Gateway';

export const AWS_DIALECTS: readonly Dialect[] = [
  {
    balancers: [Aws.ALB],
    controller: 'the ALB',
    globs: true,
    regexAdvice: `For a regular expression, set pathType: ImplementationSpecific and ${ALB_PREFIX}${REGEX_SWITCH}: "true".`,
    reportsPath: (entry) =>
      isGlob(entry) ? annotationOf(entry.manifest, REGEX_SWITCH).exists : /[*?]/.test(entry.get('path').string ?? ''),
    refusals,
  },
  {
    balancers: [Aws.GATEWAY],
    controller: 'the AWS Load Balancer Controller',
    // From pkg/gateway/routeutils/route_rule_action.go of v3.5.0.
    limits: [
      {
        kinds,
        condition:
          'forbids rules[].filters[type!=RequestRedirect|URLRewrite|ExtensionRef].type => Remove the filter. An ALB sets response headers for a whole listener, by its attributes.',
        otherwise,
      },
      {
        kinds,
        condition: 'is rules[].filters[].extensionRef.kind ListenerRuleConfiguration',
        otherwise: 'the filter has no effect, or the route is refused',
        severity: Severity.WARNING,
      },
    ],
  },
];
