import { Declared } from '../../model/declared';
import { refuse } from '../../model/errors';
import { gatewayClassOf, gatewayRoutesIn } from '../../model/gateway-parents';
import type { RouteIntent } from '../../model/intent';
import { type Rule, Severity } from '../../model/rule';
import { quote } from '../../model/text';
import { GENERIC_CLASSES } from '../shared/gateway-classes';
import type { Annotations } from '../writer';
import { CONTROLLER, NAME, POLICY, SECURITY_POLICY } from './facts';
import { hasPolicy } from './policies';

/** The classes that other controllers are installed with, and the balancer for each. */
const OTHERS: readonly (readonly [RegExp, string])[] = [
  [/^istio(-|$)/, 'IstioGateway'],
  [/^traefik(-|$)/, 'TraefikGateway'],
  [/^gke-l7-/, 'GkeGateway'],
  [/^aws-alb(-|$)/, 'AwsAlbGateway'],
  [/^(azure-alb|haproxy|nginx)(-|$)/, 'GenericGateway'],
  [GENERIC_CLASSES, 'GenericGateway'],
];

function balancerFor(className: string): string | undefined {
  return /(^|[-.])(eg|envoy)([-.]|$)/.test(className)
    ? undefined
    : OTHERS.find(([pattern]) => pattern.test(className))?.[1];
}

/** For a Gateway of such a class: tells the rule whom it was written for. */
export function markIfForeign(className: string): Annotations | undefined {
  return balancerFor(className) ? { [Declared.WRITTEN_FOR]: NAME } : undefined;
}

/** These names leave no doubt, so what only a policy of Envoy Gateway's gives could never hold. */
const CERTAIN = /^(istio|traefik|aws-alb|gke-l7-.*)$/;

export function assertPoliciesRead(className: string, { stickiness, features }: RouteIntent): void {
  const feature = (['allowCidrs', 'auth', 'maxBodySize'] as const).find((each) => features?.[each]);
  const prop = feature ?? (stickiness.kind === 'cookie' ? 'stickiness' : undefined);
  const balancer = CERTAIN.test(className) && balancerFor(className);
  if (!prop || !balancer) return;
  refuse(
    prop,
    `the class ${className} is another controller's, which ignores the policy for this. ${wayOut(balancer)}`,
  );
}

function wayOut(balancer: string): string {
  return `Use ${balancer} in place of ${NAME}, or give a class that Envoy Gateway serves.`;
}

export const foreignClass: Rule = {
  id: 'envoy-foreign-class',
  severity: Severity.WARNING,
  summary: "A Gateway is set up for Envoy Gateway, and its class is another controller's.",
  explanation:
    'Only Envoy Gateway reads its policies, so any other controller serves the routes without their stickiness, allow ' +
    'list or login. The class is judged by its name, unless the GatewayClass is in the input.',
  source: 'https://gateway-api.sigs.k8s.io/api-types/gatewayclass/',
  check({ cluster: { index }, report }) {
    const hasPolicies = [POLICY, SECURITY_POLICY].some((kind) => index.ofKind(kind).length);
    const reported = new Set<string>();
    for (const entry of [...index.ofKind('Gateway'), ...(hasPolicies ? gatewayRoutesIn(index) : [])]) {
      const isMarked = entry.annotation(Declared.WRITTEN_FOR).text === NAME;
      if (!isMarked && !hasPolicy(index, entry) && !hasPolicy(index, entry, SECURITY_POLICY)) continue;
      const { name = '', controller } = gatewayClassOf(index, entry) ?? {};
      const balancer = balancerFor(name) ?? (controller && 'GenericGateway');
      if (!balancer || controller === CONTROLLER || (!isMarked && reported.has(name))) continue;
      reported.add(name);
      report({
        at: entry.get('spec', entry.kind === 'Gateway' ? 'gatewayClassName' : 'parentRefs'),
        subject: name,
        message: `This is set up for Envoy Gateway, but the class ${quote(name)} is another controller's, which ignores a ${POLICY} or ${SECURITY_POLICY}: no stickiness, allow list or login in one holds.`,
        fix: isMarked
          ? wayOut(balancer)
          : "Use a class that Envoy Gateway serves, or replace the policies with that controller's own.",
      });
    }
  },
};
