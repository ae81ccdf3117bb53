import { isIP } from 'node:net';
import { isPortName } from '../../model/names';
import { quote } from '../../model/text';
import type { AnnotationSpec, ValueCheck } from '../../model/annotation-catalog';
import { aBoolean, anInteger, oneOfAnyCase, unchecked } from '../shared/annotations';
import { isNlbBackendProtocol } from './service';
import { SERVICE_PREFIX } from './facts';

export function healthCheckPort(names: boolean): ValueCheck {
  const wanted = names ? '"traffic-port", a port number or a port name' : '"traffic-port" or a port number';
  return (value) =>
    value === 'traffic-port' || !anInteger(1, 65535)(value) || (names && isPortName(value)) ? undefined : wanted;
}

export const balancerName: ValueCheck = (value) =>
  /^[a-z\d]([-a-z\d]{0,30}[a-z\d])?$/i.test(value) ? undefined : 'up to 32 letters, digits and inner hyphens';

function eachItem(accepts: (item: string) => boolean, wanted: string): ValueCheck {
  return (value) => {
    const wrong = value
      .split(',')
      .map((item) => item.trim())
      .find((item) => item && !accepts(item));
    return wrong && `${wanted} with commas between them, which ${quote(wrong)} is not`;
  };
}

export const addresses = (family: 4 | 6): ValueCheck =>
  eachItem((item) => isIP(item) === family, `IPv${family} addresses`);

/** A backslash makes a comma part of a value. */
export const tagList: ValueCheck = (value) =>
  eachItem((item) => item.indexOf('=') > 0, 'key=value pairs')(value.replaceAll('\\,', ' '));

export const onlyStar: ValueCheck = (value) => (value === '*' || value === '' ? undefined : '"*"');

/** What every controller reads from a Service in the same way. */
export const SERVICE_KEYS: Readonly<Record<string, AnnotationSpec>> = {
  ...unchecked(`access-log-s3-bucket-name access-log-s3-bucket-prefix additional-resource-tags healthcheck-path
    security-groups ssl-cert ssl-negotiation-policy ssl-ports subnets target-node-labels`),
  ...unchecked('access-log-enabled cross-zone-load-balancing-enabled', { value: aBoolean }),
  ...unchecked('healthcheck-healthy-threshold healthcheck-unhealthy-threshold', { value: anInteger(2, 10) }),
  'healthcheck-interval': { value: anInteger(5, 300) },
};

/** What the cloud provider reads for both of its balancers. */
export const CLOUD_PROVIDER_KEYS: Readonly<Record<string, AnnotationSpec>> = {
  ...SERVICE_KEYS,
  'healthcheck-port': { value: healthCheckPort(false) },
  internal: {
    value: (value) => (/^(false|f|0|no|off)$/i.test(value) && value !== 'false' ? '"true" or "false"' : undefined),
    otherwise: 'it makes the balancer internal, as it does for any text but "false"',
  },
  type: {
    // Any other word gets a Classic ELB, which is what these say.
    value: (value) => (/^(nlb|elb|clb|classic|)$/.test(value) ? undefined : '"nlb", "external" or absent'),
    otherwise: 'it makes a Classic ELB',
  },
};

/** What both controllers read for an NLB. */
export const NLB_KEYS: Readonly<Record<string, AnnotationSpec>> = {
  'eip-allocations': { value: eachItem((item) => !isIP(item), 'allocation ids such as eipalloc-0a1b2c3d') },
  'private-ipv4-addresses': { value: addresses(4) },
  'healthcheck-protocol': { value: oneOfAnyCase('TCP', 'HTTP', 'HTTPS') },
  'healthcheck-timeout': { value: anInteger(2, 120) },
  'backend-protocol': {
    value: (value) => (isNlbBackendProtocol(value) ? undefined : '"ssl" to encrypt to the pod, or "tcp"'),
    otherwise: 'the NLB sends plaintext to the pod wherever it ends TLS',
  },
};

/** For a catalog's `instead`: one sentence for each list of Service keys. */
export function insteadOfServiceKeys(sentences: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(sentences).flatMap(([keys, sentence]) => keys.split(' ').map((k) => [SERVICE_PREFIX + k, sentence])),
  );
}
