import type { AnnotationCatalog } from '../../../model/annotation-catalog';
import { aBoolean, anInteger, oneOfValues, unchecked } from '../../shared/annotations';
import type { ValueCheck } from '../../../model/annotation-catalog';
import { NLB_CLASS, SERVICE_PREFIX } from '../facts';
import { balancerName, CLOUD_PROVIDER_KEYS, healthCheckPort, insteadOfServiceKeys } from '../annotations';
import { addresses, NLB_KEYS, onlyStar, SERVICE_KEYS, tagList } from '../annotations';
import { attributesWith, BALANCER_ATTRIBUTES, CROSS_ZONE, DRAIN, statusCodes } from '../attributes';
import { STICKY_TYPE, TARGET_GROUP_ATTRIBUTES, lacksStickiness } from '../attributes';
import { NLB_IDLE } from '../service';
import { CUT_AFTER_DRAIN, CUT_WHEN_UNHEALTHY, IDLE_TIMEOUT, PRESERVE_CLIENT_IP } from './facts';

const targetGroupAttributes = attributesWith({
  ...TARGET_GROUP_ATTRIBUTES,
  [STICKY_TYPE]: oneOfValues('source_ip'),
  [CUT_AFTER_DRAIN]: aBoolean,
  [CUT_WHEN_UNHEALTHY]: aBoolean,
  [PRESERVE_CLIENT_IP]: aBoolean,
  'proxy_protocol_v2.enabled': aBoolean,
  'target_health_state.unhealthy.draining_interval_seconds': anInteger(0, 360000),
});

export const NLB_ANNOTATIONS: AnnotationCatalog = {
  controller: 'the AWS Load Balancer Controller',
  prefix: SERVICE_PREFIX,
  on: ['Service'],
  complete: true,
  otherwise: 'it stops reconciling the NLB',
  topics: {
    stickiness: /group-attributes/i,
    target: /target-?type/i,
    timeout: /balancer-attributes/i,
    protocol: /backend-?protocol|ssl-?port/i,
  },
  keys: {
    ...SERVICE_KEYS,
    ...NLB_KEYS,
    ...unchecked(`type enable-icmp-for-path-mtu-discovery proxy-protocol-per-target-group
      quic-enabled-ports security-group-prefix-lists source-nat-ipv6-prefixes`),
    ...unchecked(
      'internal disable-nlb-sg enable-tcp-udp-listener manage-backend-security-group-rules multi-cluster-target-group',
      { value: aBoolean },
    ),
    ...unchecked('enable-prefix-for-ipv6-source-nat inbound-sg-rules-on-private-link-traffic', {
      value: oneOfValues('on', 'off'),
    }),
    'additional-resource-tags': { value: tagList },
    'ipv6-addresses': { value: addresses(6) },
    'alpn-policy': { value: oneOfValues('HTTP1Only', 'HTTP2Only', 'HTTP2Optional', 'HTTP2Preferred', 'None') },
    attributes: { value: attributesWith({ ...BALANCER_ATTRIBUTES, [CROSS_ZONE]: aBoolean }) },
    'healthcheck-port': { value: healthCheckPort(true) },
    'healthcheck-success-codes': { value: statusCodes(599) },
    'ip-address-type': { value: oneOfValues('ipv4', 'dualstack') },
    'minimum-load-balancer-capacity': { value: attributesWith({ CapacityUnits: anInteger(0) }) },
    name: { value: balancerName },
    'nlb-target-type': {
      value: oneOfValues('ip', 'instance'),
      otherwise: 'it sends to nodes, or without a loadBalancerClass makes no NLB',
    },
    'proxy-protocol': { value: onlyStar },
    'quic-enabled-containers': { on: ['pod template', 'Pod'] },
    scheme: { value: oneOfValues('internal', 'internet-facing') },
    'target-group-attributes': { value: targetGroupAttributes, lacks: lacksStickiness },
  },
  patterns: [
    [/^target-group-attributes\.\d+$/, { value: targetGroupAttributes }],
    [
      /^listener-attributes\.(TCP|TLS|UDP|TCP_UDP|QUIC|TCP_QUIC)-\d+$/,
      { value: attributesWith({ [IDLE_TIMEOUT]: anInteger(60, NLB_IDLE.most) }) },
    ],
  ],
  instead: insteadOfServiceKeys({
    'connection-idle-timeout': `Set ${SERVICE_PREFIX}listener-attributes.TCP-PORT: ${IDLE_TIMEOUT}=SECONDS; a TLS listener is fixed at ${NLB_IDLE.usual} s.`,
    'connection-draining-enabled connection-draining-timeout': `Set ${DRAIN} in ${SERVICE_PREFIX}target-group-attributes.`,
    'extra-security-groups': `Use ${SERVICE_PREFIX}security-groups.`,
  }),
};

const legacyAttributes: ValueCheck = (value) =>
  value.split(',').every((item) => /^\s*((preserve_client_ip|proxy_protocol_v2)\.enabled=(true|false))?\s*$/.test(item))
    ? undefined
    : `a list of only ${PRESERVE_CLIENT_IP} and proxy_protocol_v2.enabled, each true or false`;

export const LEGACY_NLB_ANNOTATIONS: AnnotationCatalog = {
  controller: "the AWS cloud provider's NLB controller",
  prefix: SERVICE_PREFIX,
  on: ['Service'],
  complete: true,
  otherwise: 'it stops creating or updating the NLB',
  keys: { ...CLOUD_PROVIDER_KEYS, ...NLB_KEYS, 'target-group-attributes': { value: legacyAttributes } },
  instead: insteadOfServiceKeys({
    'connection-idle-timeout': `Remove it: this NLB's idle timeout is fixed at ${NLB_IDLE.usual} s.`,
    'connection-draining-enabled connection-draining-timeout': 'Remove it: this NLB always drains nodes for 300 s.',
    'proxy-protocol': `Set proxy_protocol_v2.enabled=true in ${SERVICE_PREFIX}target-group-attributes.`,
    scheme: `This NLB is public unless ${SERVICE_PREFIX}internal is "true".`,
    'nlb-target-type attributes name': `Create the Service with loadBalancerClass: ${NLB_CLASS}.`,
  }),
};
