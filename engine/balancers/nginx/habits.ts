import type { Habits, Unasked } from '../../model/habits';
import type { Field } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import type { Route } from '../../model/route';
import { fact } from '../../model/traffic-path';
import { asRange } from '../shared/address-ranges';
import { commaList, parseBoolean, parseInteger } from '../shared/annotations';
import { PREFIX } from './facts';
import { bytesIn } from './feature-reader';
import { isOn, isServedByTraefik, settingFor } from './settings';
import { configMaps } from './controller';

const YEAR = 31536000;
/** The ConfigMap's keys that keep clients out of every Ingress. */
const GLOBAL_GUARDS = ['denylist-source-range', 'block-cidrs', 'block-user-agents', 'block-referers'];
const GLOBAL_SNIPPETS = ['http-snippet', 'server-snippet', 'location-snippet'];
/** They change how a login looks or how fast it is, and not who passes. */
const HARMLESS = /^(auth-(realm|cache-.*|keepalive.*)|limit-.*|proxy-ssl-.*|ssl-.*|cors-.*)$/;
const SETS_RESPONSE_HEADER = /^(more_set_headers|more_clear_headers|add_header)\s/;

/** Which Ingresses each of several controllers serves is in their flags, so a key of any counts for all. */
function globalSetting(index: ManifestIndex, key: string): Field | undefined {
  return configMaps(index)
    .map((map) => map.get('data', key))
    .find(({ text }) => text);
}

function mayKeepOut(snippet: Field): boolean {
  const directives = (snippet.text ?? '').replace(/^\s*#.*/gm, '').replace(/"[^"]*"|'[^']*'/g, '""');
  return directives.split(';').some((each) => each.trim() && !SETS_RESPONSE_HEADER.test(each.trim()));
}

function unasked(route: Route, index: ManifestIndex): Unasked {
  const own = settingFor(route.entry);
  const inherited = (key: string): Field | undefined => (own(key).exists ? undefined : globalSetting(index, key));
  const [login, size] = [inherited('global-auth-url'), inherited('proxy-body-size')];
  const allow = route.features.allowCidrs ? undefined : inherited('whitelist-source-range');
  const asksLogin = login && !own('auth-url').exists && isOn(own, 'enable-global-auth') !== false;
  const bytes = bytesIn(size?.text);
  const isSecure = route.listeners.some(({ protocol }) => protocol === 'HTTPS');
  const hsts = isSecure && !isServedByTraefik(index, route.entry) ? hstsOf(index) : undefined;
  return {
    features: {
      ...(allow && { allowCidrs: fact(commaList(allow).map(asRange), allow) }),
      ...(bytes !== undefined && { maxBodySize: bytes ? fact(bytes) : undefined }),
      ...(hsts && { responseHeaders: fact({ 'Strict-Transport-Security': hsts }) }),
    },
    timeout: parseInteger(inherited('proxy-read-timeout')?.text),
    servesPlainHttp: parseBoolean(inherited('ssl-redirect')?.text) === false && !isOn(own, 'force-ssl-redirect'),
    redirectStatus: parseInteger(globalSetting(index, 'http-redirect-code')?.text) ?? 308,
    guards: [
      // The app decides by a header, which any client could send through another balancer.
      ...(own('auth-tls-verify-client').text?.startsWith('optional') ? [own('auth-tls-verify-client')] : []),
      ...(asksLogin ? [login] : []),
      ...GLOBAL_GUARDS.flatMap((key) => inherited(key) ?? []),
      ...GLOBAL_SNIPPETS.flatMap((key) => globalSetting(index, key) ?? []).filter(mayKeepOut),
    ],
  };
}

function hstsOf(index: ManifestIndex): string | undefined {
  const isSet = (key: string): boolean | undefined => parseBoolean(globalSetting(index, key)?.text);
  if (isSet('hsts') === false) return undefined;
  return [
    `max-age=${parseInteger(globalSetting(index, 'hsts-max-age')?.text) ?? YEAR}`,
    ...(isSet('hsts-include-subdomains') === false ? [] : ['includeSubDomains']),
    ...(isSet('hsts-preload') ? ['preload'] : []),
  ].join('; ');
}

export const NGINX_HABITS: Habits = {
  unasked,
  guards(field) {
    const key = String(field.path.at(-1));
    if (!key.startsWith(PREFIX)) return undefined;
    if (key.endsWith('-snippet')) return mayKeepOut(field);
    return HARMLESS.test(key.slice(PREFIX.length)) || field.text === 'false' ? false : undefined;
  },
  notes: (index) => [
    'ingress-nginx tries a failed request on up to three pods, and drops request headers with "_" in their names. Neither is carried over.',
    ...(configMaps(index).length
      ? []
      : [
          "The controller's ConfigMap is not in the input, so its defaults are assumed. If it sets a login, an allow list, a body size or a timeout for all Ingresses, add it to the input and import again.",
        ]),
  ],
};
