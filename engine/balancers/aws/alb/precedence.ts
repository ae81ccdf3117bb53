import type { Cluster } from '../../../model/cluster';
import { type Contest, serviceOverIngress } from '../../../model/precedence';
import { Aws } from '../facts';
import { readAttributes } from '../attributes';
import { annotationOf, type Member, membersOf, PARAMS, settingOf } from './group';

/** The annotations of a target group, which a Service may set too. Its attributes have a rule of their own. */
const OF_TARGET_GROUP = [
  ...['backend-protocol', 'backend-protocol-version', 'target-type', 'success-codes'],
  ...['path', 'port', 'protocol', 'interval-seconds', 'timeout-seconds'].map((key) => `healthcheck-${key}`),
];

const because = "the parameters of an Ingress's class come before its annotations";

export function albContests(cluster: Cluster): Contest[] {
  return [
    ...membersOf(cluster).flatMap(byClass),
    ...serviceOverIngress(cluster.pathsOf(Aws.ALB), OF_TARGET_GROUP, annotationOf),
  ];
}

function byClass(member: Member): Contest[] {
  const { ingress, params } = member;
  if (!params) return [];
  const annotated = annotationOf(ingress, 'load-balancer-attributes');
  const attributes = readAttributes(annotated);
  const contested = params.get('loadBalancerAttributes').items.flatMap((item) => {
    const [key = '', winner] = [item.get('key').text, item.get('value')];
    return (attributes.get(key)?.value ?? winner.text) === winner.text ? [] : [{ setting: key, winner }];
  });
  return [
    ...[...PARAMS.keys()].map((key) => ({
      ...{ setting: `the ALB's ${key}`, because },
      ...{ winner: settingOf(member, key), losers: [annotationOf(ingress, key)] },
    })),
    ...contested.map((each) => ({ ...each, losers: [annotated], because })),
  ];
}
