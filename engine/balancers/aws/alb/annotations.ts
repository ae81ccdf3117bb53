import { isObject } from '../../../model/manifest';
import type { AnnotationCatalog, AnnotationSpec } from '../../../model/annotation-catalog';
import { onlyRanges } from '../../shared/address-ranges';
import { aBoolean, anInteger } from '../../shared/annotations';
import type { ValueCheck } from '../../../model/annotation-catalog';
import { oneOfValues, parseJson, someJson, unchecked } from '../../shared/annotations';
import { ALB_PREFIX } from '../facts';
import { balancerName, healthCheckPort, tagList } from '../annotations';
import { attributesWith, BALANCER_ATTRIBUTES, statusCodes, STICKY, STICKY_TYPE } from '../attributes';
import { TARGET_GROUP_ATTRIBUTES, lacksStickiness } from '../attributes';
import { APP_COOKIE_NAME, COOKIE, COOKIE_SECONDS, GROUP_NAME, IDLE, IDLE_TIMEOUT, isGroupName } from './facts';
import { parseListenPorts } from './group';
import { ACTION, COGNITO, CONDITIONS, JWT, MUTUAL_TLS, OIDC, TRANSFORMS } from './json-annotations';

const aScheme = oneOfValues('internal', 'internet-facing');
const anAction: ValueCheck = (value) =>
  someJson(value) ??
  (isObject(parseJson(value)) ? undefined : `a JSON object; a bare port belongs in ${ALB_PREFIX}ssl-redirect`);

const aProtocol = oneOfValues('HTTP', 'HTTPS');

const listenPorts: ValueCheck = (value) =>
  parseListenPorts(value) ? undefined : 'JSON such as [{"HTTP":80},{"HTTPS":443}], in upper case and with bare numbers';

const targetGroupAttributes = attributesWith({
  ...TARGET_GROUP_ATTRIBUTES,
  [STICKY_TYPE]: oneOfValues('lb_cookie', 'app_cookie'),
  [COOKIE_SECONDS]: anInteger(1, COOKIE.mostSeconds),
  [APP_COOKIE_NAME]: (name) =>
    name.startsWith(COOKIE.name) ? `a name that does not start with ${COOKIE.name}` : undefined,
  'stickiness.app_cookie.duration_seconds': anInteger(1, COOKIE.mostSeconds),
  'slow_start.duration_seconds': (value) => (value === '0' ? undefined : anInteger(30, 900)(value)),
  'load_balancing.algorithm.type': oneOfValues('round_robin', 'least_outstanding_requests', 'weighted_random'),
  'load_balancing.algorithm.anomaly_mitigation': oneOfValues('on', 'off'),
});

const balancerAttributes = attributesWith({
  ...BALANCER_ATTRIBUTES,
  [IDLE_TIMEOUT]: anInteger(1, IDLE.most),
  'client_keep_alive.seconds': anInteger(0),
  'routing.http2.enabled': aBoolean,
  'routing.http.drop_invalid_header_fields.enabled': aBoolean,
  'connection_logs.s3.enabled': aBoolean,
});

/** The keys of a target group, which its Service may set too. */
const PER_TARGET_GROUP: Record<string, AnnotationSpec> = {
  ...unchecked('auth-scope auth-session-cookie healthcheck-path'),
  ...unchecked('tags target-node-labels', { value: tagList }),
  'auth-idp-cognito': { value: someJson, json: COGNITO },
  'auth-idp-oidc': { value: someJson, json: OIDC },
  ...unchecked('backend-protocol healthcheck-protocol', { value: aProtocol }),
  ...unchecked('healthy-threshold-count unhealthy-threshold-count', { value: anInteger(2, 10) }),
  'auth-on-unauthenticated-request': { value: oneOfValues('authenticate', 'allow', 'deny') },
  'auth-session-timeout': { value: anInteger(0) },
  'auth-type': { value: oneOfValues('none', 'oidc', 'cognito') },
  'backend-protocol-version': { value: oneOfValues('HTTP1', 'HTTP2', 'GRPC') },
  'healthcheck-interval-seconds': { value: anInteger(5, 300) },
  'healthcheck-port': { value: healthCheckPort(true) },
  'healthcheck-timeout-seconds': { value: anInteger(2, 120) },
  'multi-cluster-target-group': { value: aBoolean },
  'success-codes': { value: statusCodes(499) },
  'target-group-attributes': { value: targetGroupAttributes, lacks: lacksStickiness },
  'target-type': { value: oneOfValues('ip', 'instance') },
};

const FRONTEND_NLB: Record<string, AnnotationSpec> = {
  ...unchecked('attributes eip-allocations healthcheck-path listener-port-mapping security-groups subnets tags'),
  ...unchecked('healthcheck-healthy-threshold-count healthcheck-unhealthy-threshold-count', {
    value: anInteger(2, 10),
  }),
  'healthcheck-interval-seconds': { value: anInteger(5, 300) },
  'healthcheck-port': { value: healthCheckPort(false) },
  'healthcheck-protocol': { value: aProtocol },
  'healthcheck-success-codes': { value: statusCodes(599) },
  'healthcheck-timeout-seconds': { value: anInteger(2, 120) },
  scheme: { value: aScheme },
};

const NGINX = 'nginx.ingress.kubernetes.io/';

export const ALB_ANNOTATIONS: AnnotationCatalog = {
  controller: 'the AWS Load Balancer Controller',
  prefix: ALB_PREFIX,
  on: ['Ingress'],
  complete: true,
  otherwise: 'it stops reconciling the ALB, for every Ingress that shares it',
  topics: {
    stickiness: /group-attributes/i,
    target: /target-?type/i,
    timeout: /balancer-attributes/i,
    protocol: /backend-?protocol/i,
    condition: /\/conditions\./,
  },
  keys: {
    ...Object.fromEntries(
      Object.entries(PER_TARGET_GROUP).map(([k, spec]) => [k, { ...spec, on: ['Ingress', 'Service'] }]),
    ),
    ...Object.fromEntries(Object.entries(FRONTEND_NLB).map(([key, spec]) => [`frontend-nlb-${key}`, spec])),
    ...unchecked(`acm-pca-arn certificate-arn customer-owned-ipv4-pool ipam-ipv4-pool-id security-groups
      security-group-prefix-lists ssl-policy subnets waf-acl-id wafv2-acl-arn wafv2-acl-name web-acl-id`),
    ...unchecked(
      'create-acm-cert enable-frontend-nlb manage-backend-security-group-rules shield-advanced-protection use-regex-path-match',
      { value: aBoolean },
    ),
    'inbound-cidrs': { value: onlyRanges },
    'jwt-validation': { value: someJson, json: JWT },
    'mutual-authentication': { value: someJson, json: MUTUAL_TLS },
    'dry-run-plan': { written: true },
    'group.name': { value: (value) => (isGroupName(value) ? undefined : GROUP_NAME) },
    'group.order': { value: anInteger(-1000, 1000) },
    'ip-address-type': { value: oneOfValues('ipv4', 'dualstack', 'dualstack-without-public-ipv4') },
    'listen-ports': { value: listenPorts },
    'load-balancer-attributes': { value: balancerAttributes },
    'load-balancer-name': { value: balancerName },
    'minimum-load-balancer-capacity': { value: attributesWith({ CapacityUnits: anInteger(0) }) },
    scheme: { value: aScheme },
    'ssl-redirect': { value: (value) => anInteger(1, 65535)(value) && 'the number of the HTTPS port, such as "443"' },
  },
  patterns: [
    [/^actions\../, { value: anAction, json: ACTION }],
    [/^conditions\../, { value: someJson, json: CONDITIONS }],
    [/^transforms\../, { value: someJson, json: TRANSFORMS }],
    [/^listener-attributes\.HTTPS?-\d+$/, { value: attributesWith({}) }],
    [/^target-control-port\.[^.]+\../, { value: anInteger(1, 65535), on: ['Ingress', 'Service'] }],
  ],
  instead: {
    [`${NGINX}affinity`]: `Add ${STICKY}=true,${STICKY_TYPE}=lb_cookie to ${ALB_PREFIX}target-group-attributes, with ip targets.`,
    [`${NGINX}backend-protocol`]: `Use ${ALB_PREFIX}backend-protocol.`,
    [`${NGINX}proxy-read-timeout`]: `Set ${IDLE_TIMEOUT} in ${ALB_PREFIX}load-balancer-attributes.`,
    [`${NGINX}force-ssl-redirect`]: `Set ${ALB_PREFIX}ssl-redirect: "443".`,
    [`${NGINX}ssl-redirect`]: `Set ${ALB_PREFIX}ssl-redirect: "443".`,
    [`${NGINX}whitelist-source-range`]: `Use ${ALB_PREFIX}inbound-cidrs.`,
  },
};
