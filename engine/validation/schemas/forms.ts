import { isIP } from 'node:net';
import { parseDuration } from '../../balancers/shared/go-duration';
import { isRange } from '../../model/cidr';
import { isDnsLabel, isDnsSubdomain, isLabelValue, isQualifiedName } from '../../model/names';

/** A test of a text, and the texts that pass it, as the end of "it must be ...". */
export type Form = readonly [accepts: (text: string) => boolean, wanted: string];

const like =
  (pattern: RegExp): Form[0] =>
  (text) =>
    pattern.test(text);
const isWildcardHost = (text: string): boolean => isDnsSubdomain(text.replace(/^\*\./, ''));
const isUrlPath = (text: string): boolean => text !== '' && !/[^\w/.~!$&'()*+,;=:@%-]|%(?![\da-f]{2})/i.test(text);

function isController(text: string): boolean {
  const [, domain = ''] = /^([^/]+)\/[\w/.~%!$&'()*+,;=:-]+$/.exec(text) ?? [];
  return isDnsSubdomain(domain);
}

/** Go also has units below a millisecond, a sign, and fractions such as `.5s`. */
function lastsAMillisecond(text: string): boolean {
  const seconds = parseDuration(text);
  return seconds === undefined
    ? /^\+?((\d{1,18}(\.\d*)?|\.\d+)([nu\u00b5m]?s|m|h)){1,8}$/.test(text)
    : seconds >= 0.001;
}

const HOST = 'a lower-case DNS name with no scheme, port or path';

/** The forms of text that a schema can name. `npm run schemas` gives a CRD's pattern the form that behaves like it. */
export const FORMS: Readonly<Record<string, Form>> = {
  string: [() => true, 'a string'],
  duration: [like(/^(\d{1,5}(h|m|s|ms)){1,4}$/), 'a duration in whole h, m, s or ms, such as 30s or 1h30m'],
  wholeDuration: [like(/^(?:\d(?:[nu\u00b5m]?s|m|h)?)+$/), 'a duration in whole units, such as 500ms or 1m30s'],
  longDuration: [like(/^(\d+(\.\d+)?[smh])+$/), 'a duration in h, m or s, such as 1h30m'],
  realDuration: [lastsAMillisecond, 'a duration of at least 1ms with its unit, such as 30s'],
  dnsLabel: [isDnsLabel, 'lower-case letters, digits and inner hyphens'],
  dnsName: [isDnsSubdomain, HOST],
  host: [isWildcardHost, `${HOST}, which only "*." may lead`],
  serverName: [(text) => isWildcardHost(text) && !isIP(text), 'a DNS name, and no address'],
  group: [(text) => text === '' || isDnsSubdomain(text), 'an API group with no version, or "" for the core group'],
  kind: [like(/^[a-z]([a-z\d-]*[a-z\d])?$/i), 'the name of a kind, such as Service'],
  controller: [isController, 'a domain and a path, such as example.com/gateway-controller'],
  labelKey: [isQualifiedName, 'the key of a label, such as example.com/team'],
  labelValue: [isLabelValue, 'the value of a label: letters and digits, with hyphens, underscores and dots inside'],
  word: [like(/^[a-z\d-]+$/i), 'letters, digits and hyphens'],
  country: [like(/^[a-z]{2}$/i), "a country's two letters"],
  oneLine: [(text) => !/[\r\n\0]/.test(text), 'text on one line'],
  noStar: [(text) => !text.includes('*'), 'text with no *'],
  headerName: [like(/^[\w!#$%&'*+.^`|~-]+$/), 'one name, with no space, colon, comma, slash or bracket'],
  origin: [
    like(/^(\*|https?:\/\/(\*|(\*\.)?[A-Za-z\d-]+(\.[A-Za-z\d-]+)*)(:\d{1,5})?)$/),
    '* or an origin such as https://shop.example.com, with no path or final slash',
  ],
  anyOrigin: [
    like(/^(\*|[a-z][a-z\d+.-]*:\/\/(\*|(\*\.)?[\w-]+(\.[\w-]+)*)(:\d{1,5})?)$/i),
    '* or an origin such as https://shop.example.com, with no path or final slash',
  ],
  urlPath: [isUrlPath, 'a path with only the characters that a URL allows there'],
  rooted: [like(/^\//), 'a path that starts with a slash'],
  plainPath: [
    (text) => text[0] === '/' && isUrlPath(text) && !/\/\/|\/\.\.?(\/|$)|%2f/i.test(text),
    'a plain path that starts with a slash, with no //, /./, /../, %2f, query or pattern',
  ],
  statusRanges: [like(/^([1-5]\d\d[,-]?)+$/), 'status codes such as 404 or 500-599'],
  protocolAndPort: [
    (text) => Number(/^(?:HTTPS?|TLS|TCP|UDP|TCP_UDP)?:([1-9]\d*|)$/.exec(text)?.[1]) <= 65535,
    'a protocol and a port, such as HTTPS:443',
  ],
  subnet: [like(/subnet-[\da-f]/), "a subnet's id, such as subnet-0a1b2c3d"],
  grpcService: [like(/^\.?[a-z_]\w*(\.[a-z_]\w*)*$/i), "a service's full name, such as shop.v1.Cart, with no slash"],
  grpcMethod: [like(/^[a-z_]\w*$/i), "a method's bare name, such as AddItem"],
  address: [(text) => isIP(text) !== 0, 'an IP address'],
  range: [isRange, 'a CIDR range such as 203.0.113.7/32'],
};
