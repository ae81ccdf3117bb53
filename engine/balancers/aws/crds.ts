import type { CrdSelection } from '../../model/schema';

/** From the AWS Load Balancer Controller v3.5.0. */
export const CRDS: CrdSelection = {
  kinds: {
    'elbv2.k8s.aws': ['TargetGroupBinding', 'IngressClassParams'],
    'gateway.k8s.aws': ['LoadBalancerConfiguration', 'TargetGroupConfiguration', 'ListenerRuleConfiguration'],
  },
  growing: ['ipAddressType', 'targetGroupProtocol'],
  corrections: { 'IngressClassParams.spec.inboundCIDRs': ['range'] },
  conditions: {
    'IngressClassParams.spec': ['apart prefixListsIDs PrefixListsIDs'],
    'ListenerRuleConfiguration.spec': [
      'count actions[type=authenticate-oidc|authenticate-cognito|jwt-validation] 0..1',
      'count actions[type=fixed-response|forward|redirect] 0..1',
    ],
    actions: [
      'picks type forward:forwardConfig redirect:redirectConfig fixed-response:fixedResponseConfig authenticate-cognito:authenticateCognitoConfig authenticate-oidc:authenticateOIDCConfig jwt-validation:jwtValidationConfig',
    ],
    fixedResponseConfig: ['is statusCode answerStatus'],
    conditions: ['picks field source-ip:sourceIPConfig'],
    mutualAuthentication: [
      'if mode=verify: needs trustStore',
      'if mode!=verify: forbids trustStore ignoreClientCertificateExpiry advertiseTrustStoreCaNames',
    ],
  },
};
