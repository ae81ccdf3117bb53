import type { AnnotationSpec, ValueCheck } from '../../model/annotation-catalog';
import { isDnsLabel } from '../../model/names';
import { listOf, quote } from '../../model/text';
import { addressesOrRanges } from '../shared/address-ranges';
import { oneOfValues, unchecked } from '../shared/annotations';

/** Letters, digits and the marks of a bare URL, and some more. Most of its validators drop spaces first. */
function madeOf(more: string): ValueCheck {
  const allowed = `-._~/:${more}`;
  return (value) => {
    const stray = value
      .trim()
      .match(/[^A-Za-z\d]/g)
      ?.find((char) => !allowed.includes(char));
    return stray && `text without ${quote(stray)}: only letters, digits and ${allowed.replace(' ', '')} may be in it`;
  };
}

function eachItem(pattern: RegExp, wanted: string, between = /\s*,\s*/): ValueCheck {
  return (value) => {
    const wrong = value
      .trim()
      .split(between)
      .find((item) => item && !pattern.test(item));
    return wrong && `${wanted}, which ${quote(wrong)} is not`;
  };
}

const URL_MARKS = ',?&=';
const RETRIES =
  'error timeout invalid_header non_idempotent off http_500 http_502 http_503 http_504 http_403 http_404 http_429'.split(
    ' ',
  );
const DENIES = 'it rejects the Ingress, or answers 503';

/** What ingress-nginx's validation of annotations takes. It is on by default since 1.12. */
export const VALIDATED: Record<string, AnnotationSpec> = {
  ...unchecked('allowlist-source-range whitelist-source-range denylist-source-range', {
    value: addressesOrRanges,
    otherwise: DENIES,
  }),
  ...unchecked('limit-allowlist limit-whitelist', { value: addressesOrRanges }),
  ...sinceValidation('rewrite-target app-root', madeOf('$'), 'it ignores the annotation'),
  ...sinceValidation('x-forwarded-prefix', madeOf('$ ')),
  ...sinceValidation('permanent-redirect temporal-redirect', madeOf(URL_MARKS), 'it rejects the Ingress'),
  ...sinceValidation('auth-url auth-signin', madeOf(`${URL_MARKS}$ `)),
  ...sinceValidation(
    'auth-request-redirect auth-signin-redirect-param proxy-cookie-path proxy-redirect-from proxy-redirect-to session-cookie-path',
    madeOf(`${URL_MARKS} `),
  ),
  ...sinceValidation(
    'auth-realm auth-secret auth-tls-secret proxy-ssl-secret canary-by-cookie canary-by-header canary-by-header-value session-cookie-name session-cookie-domain',
    madeOf(' '),
  ),
  ...sinceValidation('auth-response-headers cors-allow-headers', eachItem(/^[\w -]+$/, 'a list of header names')),
  ...sinceValidation(
    'proxy-ssl-protocols',
    eachItem(/^TLSv1\.[23]$/, 'TLSv1.2 or TLSv1.3, with a space between', / +/),
  ),
  ...sinceValidation(
    'proxy-next-upstream',
    eachItem(new RegExp(`^(${RETRIES.join('|')})$`), `some of ${listOf(RETRIES, 'and')}, with spaces between`, /\s+/),
  ),
  ...sinceValidation('connection-proxy-header', oneOfValues('close', 'keep-alive')),
  ...sinceValidation(
    'load-balance',
    oneOfValues('round_robin', 'ewma', 'chash', 'chashsubset', 'sticky_balanced', 'sticky_persistent'),
  ),
  ...sinceValidation('mirror-request-body proxy-ssl-server-name proxy-ssl-verify', oneOfValues('on', 'off')),
  ...sinceValidation('auth-type', oneOfValues('basic', 'digest')),
  ...sinceValidation('auth-tls-verify-client', oneOfValues('on', 'off', 'optional', 'optional_no_ca')),
  'cors-allow-origin': {
    value: eachItem(
      /^(\*|null|[a-z]+:\/\/(\*\.)?[A-Za-z\d.-]*(:\d+)?)$/,
      '* or origins such as https://shop.example.com',
    ),
    otherwise: 'browsers on that origin are not let in as it says',
    dependsOnRelease: true,
  },
  'custom-http-errors': { value: eachItem(/^[45]\d\d$/, 'a list of statuses from 400 to 599'), dependsOnRelease: true },
  'default-backend': {
    value: (value) =>
      !value || isDnsLabel(value) ? undefined : "the bare name of a Service in the Ingress's namespace",
  },
};

/** For values that an older release, or one with the validation off, takes. */
function sinceValidation(
  keys: string,
  value: ValueCheck,
  outcome = 'it ignores the value, or rejects the Ingress',
): Record<string, AnnotationSpec> {
  return unchecked(keys, {
    value: (text) => (text ? value(text) : undefined),
    otherwise: `since 1.12, unless its validation is off, ${outcome}`,
    dependsOnRelease: true,
  });
}
