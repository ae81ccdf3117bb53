import { CONTROLLER } from '../facts';

export const GROUP = 'gateway.k8s.aws';
export const CONTROLLER_NAME = `${GROUP}/alb`;
export const DEFAULT_CLASS = 'aws-alb';
export const GUIDE = `${CONTROLLER}: docs/guide/gateway/l7gateway.md`;

/** From the controller's release 3.5, which deprecates `v1beta1`. */
export const API_VERSION = `${GROUP}/v1`;

export const Kind = {
  BALANCER: 'LoadBalancerConfiguration',
  TARGET_GROUP: 'TargetGroupConfiguration',
  RULE: 'ListenerRuleConfiguration',
} as const;
