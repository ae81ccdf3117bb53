import type { AnnotationCatalog, AnnotationSpec, ValueCheck } from '../../model/annotation-catalog';
import { aBoolean, anInteger, oneOfAnyCase, oneOfValues, unchecked } from '../shared/annotations';
import { DEFAULT_TIMEOUT, PREFIX, STICKY } from './facts';
import { VALIDATED } from './value-checks';

const aSize: ValueCheck = (value) =>
  /^\d+[bkmg]?$/i.test(value.trim()) ? undefined : 'a size with at most one letter for its unit, such as "8m"';

const KEYS: Record<string, AnnotationSpec> = {
  ...VALIDATED,
  ...unchecked(
    `auth-cache-duration auth-cache-key auth-method auth-proxy-set-headers auth-secret-type auth-snippet
    auth-tls-error-page auth-tls-match-cn canary-by-header-pattern configuration-snippet cors-allow-methods
    cors-expose-headers custom-headers fastcgi-index fastcgi-params-configmap mirror-host mirror-target
    modsecurity-snippet modsecurity-transaction-id opentelemetry-operation-name proxy-cookie-domain proxy-ssl-ciphers
    proxy-ssl-name satisfy server-alias server-snippet ssl-ciphers stream-snippet upstream-hash-by upstream-vhost`,
  ),
  ...unchecked(
    `auth-always-set-cookie auth-keepalive-share-vars auth-tls-pass-certificate-to-upstream canary
    cors-allow-credentials disable-proxy-intercept-errors enable-access-log enable-cors enable-global-auth
    enable-modsecurity enable-opentelemetry enable-owasp-core-rules enable-rewrite-log force-ssl-redirect
    from-to-www-redirect http2-push-preload opentelemetry-trust-incoming-span preserve-trailing-slash relative-redirects
    service-upstream session-cookie-change-on-failure session-cookie-conditional-samesite-none session-cookie-secure
    ssl-passthrough ssl-prefer-server-ciphers ssl-redirect upstream-hash-by-subset use-port-in-redirects use-regex`,
    { value: aBoolean },
  ),
  ...unchecked(
    `auth-keepalive auth-keepalive-requests auth-keepalive-timeout auth-tls-verify-depth canary-weight
    canary-weight-total cors-max-age limit-burst-multiplier limit-connections limit-rate limit-rate-after limit-rpm
    limit-rps permanent-redirect-code proxy-buffers-number proxy-connect-timeout proxy-next-upstream-timeout
    proxy-next-upstream-tries proxy-ssl-verify-depth temporal-redirect-code upstream-hash-by-subset-size`,
    { value: anInteger(0) },
  ),
  ...unchecked('proxy-read-timeout proxy-send-timeout', {
    value: anInteger(0),
    otherwise: `it falls back to the default, ${DEFAULT_TIMEOUT} s`,
  }),
  ...unchecked('session-cookie-expires session-cookie-max-age', { value: anInteger(-1) }),
  ...unchecked(
    'client-body-buffer-size proxy-body-size proxy-buffer-size proxy-busy-buffers-size proxy-max-temp-file-size',
    { value: aSize },
  ),
  ...unchecked('proxy-buffering proxy-request-buffering', { value: oneOfValues('on', 'off') }),
  affinity: { value: oneOfValues('cookie'), otherwise: 'it sets no cookie, and spreads each client over all pods' },
  'affinity-canary-behavior': { value: oneOfValues('sticky', 'legacy') },
  'affinity-mode': { value: oneOfValues('balanced', 'persistent') },
  'backend-protocol': {
    value: oneOfAnyCase('HTTP', 'HTTPS', 'AUTO_HTTP', 'GRPC', 'GRPCS', 'FCGI'),
    otherwise: 'it speaks plain HTTP to the pod',
  },
  'proxy-http-version': { value: oneOfValues('1.0', '1.1') },
  'session-cookie-samesite': { value: oneOfAnyCase('None', 'Lax', 'Strict') },
};

const WEB_SOCKETS = `Remove it: WebSockets need no switch, only a long ${PREFIX}proxy-read-timeout.`;
const BACKEND_TLS = `Write ${PREFIX}backend-protocol: HTTPS.`;

/** The same keys under the prefix that the controller once had, and under F5's. */
const renamed = (prefix: string, keys: string[]): Record<string, string> =>
  Object.fromEntries(keys.map((key) => [prefix + key, `Write ${PREFIX}${key}.`]));

export const NGINX_ANNOTATIONS: AnnotationCatalog = {
  controller: 'ingress-nginx',
  prefix: PREFIX,
  on: ['Ingress'],
  complete: true,
  otherwise: 'it ignores the value, or rejects the Ingress',
  topics: {
    protocol: /backend-?protocol|secure-backends/i,
    separation: /\/canary(-weight|-by-header|-by-cookie)?$/i,
  },
  keys: KEYS,
  instead: {
    ...renamed('ingress.kubernetes.io/', Object.keys(KEYS)),
    ...renamed('nginx.org/', ['proxy-connect-timeout', 'proxy-read-timeout', 'proxy-send-timeout']),
    'traefik.ingress.kubernetes.io/service.sticky.cookie': STICKY,
    'haproxy.org/cookie-persistence': STICKY,
    'nginx.com/sticky-cookie-services': STICKY,
    'nginx.org/client-max-body-size': `Write ${PREFIX}proxy-body-size.`,
    'nginx.org/ssl-services': BACKEND_TLS,
    'nginx.org/websocket-services': WEB_SOCKETS,
    [`${PREFIX}websocket-services`]: WEB_SOCKETS,
    [`${PREFIX}secure-backends`]: BACKEND_TLS,
  },
};
