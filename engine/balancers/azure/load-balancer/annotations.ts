import { isIPv4, isIPv6 } from 'node:net';
import type { AnnotationCatalog } from '../../../model/annotation-catalog';
import { anInteger, needsSwitch, oneOfAnyCase, oneOfValues, unchecked } from '../../shared/annotations';
import { Azure, AZURE_IDLE, AZURE_PREFIX } from './facts';

const on = ['Service'];
const probeProtocol = { value: oneOfAnyCase('Tcp', 'Http', 'Https'), otherwise: 'it probes by TCP' };
const controller = "Azure's cloud provider";
const otherwise = 'it does not make or update the balancer';

const azure: AnnotationCatalog = {
  controller,
  prefix: AZURE_PREFIX,
  on,
  complete: false,
  otherwise,
  keys: {
    'load-balancer-internal': {
      value: oneOfValues('true', 'false'),
      otherwise: 'it makes an external balancer, open to the internet',
    },
    'load-balancer-internal-subnet': { lacks: needsSwitch(Azure.INTERNAL) },
    'load-balancer-tcp-idle-timeout': {
      value: (text) => anInteger(AZURE_IDLE.least, AZURE_IDLE.most)(text)?.replace('number', 'number of minutes'),
    },
    'load-balancer-ipv4': { value: (text) => (isIPv4(text) ? undefined : 'an IPv4 address') },
    'load-balancer-ipv6': { value: (text) => (isIPv6(text) ? undefined : 'an IPv6 address') },
    'load-balancer-health-probe-protocol': probeProtocol,
    'load-balancer-health-probe-interval': { value: anInteger(5) },
    'load-balancer-health-probe-num-of-probe': { value: anInteger(2) },
    ...unchecked(`load-balancer-health-probe-request-path load-balancer-mode
      load-balancer-resource-group load-balancer-configurations load-balancer-enable-high-availability-ports
      load-balancer-disable-tcp-reset disable-load-balancer-floating-ip deny-all-except-load-balancer-source-ranges
      dns-label-name shared-securityrule allowed-service-tags allowed-ip-ranges additional-public-ips pip-name
      pip-name-ipv6 pip-prefix-id pip-prefix-id-ipv6 pip-tags pip-ip-tags pls-create pls-name pls-resource-group
      pls-ip-configuration-subnet pls-ip-configuration-ip-address-count pls-ip-configuration-ip-address pls-fqdns
      pls-proxy-protocol pls-visibility pls-auto-approval`),
  },
};

const azurePorts: AnnotationCatalog = {
  controller,
  prefix: 'service.beta.kubernetes.io/port_',
  on,
  complete: true,
  otherwise,
  keys: {},
  patterns: [
    [/^\d+_health-probe_protocol$/, probeProtocol],
    [/^\d+_health-probe_interval$/, { value: anInteger(5) }],
    [/^\d+_health-probe_num-of-probe$/, { value: anInteger(2) }],
    [/^\d+_(health-probe_(port|request-path)|no_lb_rule|no_probe_rule)$/, {}],
  ],
};

export const SERVICE_ANNOTATIONS = [azure, azurePorts];
