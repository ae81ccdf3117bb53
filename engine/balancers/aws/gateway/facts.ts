import { CONTROLLER } from '../facts';

export const GROUP = 'gateway.k8s.aws';
export const CONTROLLER_NAME = `${GROUP}/alb`;
export const DEFAULT_CLASS = 'aws-alb';
export const GUIDE = `${CONTROLLER}: docs/guide/gateway/l7gateway.md`;

/** Every release of the controller from 2.14 serves it, while `v1` needs 3.5. */
export const API_VERSION = `${GROUP}/v1beta1`;

export const Kind = {
  BALANCER: 'LoadBalancerConfiguration',
  TARGET_GROUP: 'TargetGroupConfiguration',
  RULE: 'ListenerRuleConfiguration',
} as const;
