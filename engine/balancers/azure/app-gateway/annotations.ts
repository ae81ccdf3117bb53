import { type AnnotationCatalog, Topic, type ValueCheck } from '../../../model/annotation-catalog';
import type { Advice } from '../../../model/traffic-path';
import { aBoolean, anInteger, needsSwitch, oneOfAnyCase, unchecked } from '../../shared/annotations';
import { PREFIX } from './facts';

const STICKY = `Annotate the Ingress with ${PREFIX}cookie-based-affinity: "true".`;
const TIMEOUT = `Annotate the Ingress with ${PREFIX}request-timeout, in seconds, such as "3600".`;

export const ADVICE: Advice = {
  stickiness: STICKY,
  timeout: TIMEOUT,
  healthCheck: `Set ${PREFIX}health-probe-path and ${PREFIX}health-probe-port on the Ingress. Without them, the HTTP readiness probe of the container that declares the target port is copied.`,
  backendTls: `Annotate the Ingress with ${PREFIX}backend-protocol: https.`,
  backendPlain: `Annotate the Ingress with ${PREFIX}backend-protocol: http.`,
  http2: 'Application Gateway speaks only HTTP/1.1 to a pod, so use a LoadBalancer Service or a Gateway for this port.',
  drain: `Annotate the Ingress with ${PREFIX}connection-draining: "true" and ${PREFIX}connection-draining-timeout, in seconds.`,
};

const REJECTED = 'Azure rejects the update, and no app on the gateway gets any change';

const aPath: ValueCheck = (value) => (/^(\/|$)/.test(value) ? undefined : 'a path that starts with "/"');

const aPrefix: ValueCheck = (value) =>
  /\$\d|\*/.test(value) ? 'a plain path such as "/", with no * and no capture such as $1' : aPath(value);

const statusCodes: ValueCheck = (value) =>
  !value || value.split(',').every((item) => /^\s*[1-5]\d\d(-[1-5]\d\d)?\s*$/.test(item))
    ? undefined
    : 'status codes and ranges with commas between them, such as "200-399, 401"';

export const ANNOTATIONS: AnnotationCatalog = {
  controller: 'Azure Application Gateway',
  prefix: PREFIX,
  on: ['Ingress'],
  complete: true,
  otherwise: 'it ignores the value',
  keys: {
    ...unchecked(
      `appgw-ssl-certificate appgw-ssl-profile appgw-trusted-root-certificate backend-hostname health-probe-hostname
      hostname-extension rewrite-rule-set rewrite-rule-set-custom-resource waf-policy-for-path`,
    ),
    ...unchecked('connection-draining cookie-based-affinity ssl-redirect use-private-ip', { value: aBoolean }),
    ...unchecked('health-probe-interval health-probe-timeout request-timeout', { value: anInteger(1) }),
    'backend-path-prefix': {
      value: aPrefix,
      otherwise: 'Azure rejects the update, or sends that very text as the path',
    },
    'backend-protocol': { value: oneOfAnyCase('http', 'https'), otherwise: 'it speaks plain HTTP to the pod' },
    'connection-draining-timeout': {
      value: anInteger(1, 3600),
      otherwise: 'it ignores the value, or Azure rejects the update',
      lacks: needsSwitch(`${PREFIX}connection-draining`),
    },
    'cookie-based-affinity-distinct-name': { value: aBoolean, lacks: needsSwitch(`${PREFIX}cookie-based-affinity`) },
    'health-probe-path': { value: aPath, otherwise: REJECTED },
    'health-probe-port': { value: anInteger(1, 65535) },
    'health-probe-status-codes': { value: statusCodes, otherwise: REJECTED },
    'health-probe-unhealthy-threshold': {
      value: anInteger(1, 20),
      otherwise: 'it ignores the value, or Azure rejects the update',
    },
    'override-frontend-port': { value: anInteger(1, 64999) },
    'rule-priority': { value: anInteger(1, 20000) },
  },
  topics: {
    [Topic.STICKINESS]: /cookie-based-affinity$/,
    [Topic.TIMEOUT]: /request-timeout/,
    [Topic.DRAIN]: /connection-draining/,
    [Topic.HEALTH]: /health-probe|backend-path-prefix/,
    [Topic.PROTOCOL]: /backend-protocol/,
    [Topic.SEPARATION]: /use-private-ip|override-frontend-port/,
  },
  instead: {
    'nginx.ingress.kubernetes.io/affinity': STICKY,
    'nginx.ingress.kubernetes.io/backend-protocol': `Write ${PREFIX}backend-protocol.`,
    'nginx.ingress.kubernetes.io/proxy-read-timeout': TIMEOUT,
    'nginx.ingress.kubernetes.io/ssl-redirect': `Write ${PREFIX}ssl-redirect: "true".`,
    'nginx.ingress.kubernetes.io/rewrite-target': `Write ${PREFIX}backend-path-prefix.`,
  },
};
