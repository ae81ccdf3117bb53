import { memoize } from '../../../model/collections';
import type { Manifest } from '../../../model/manifest';
import type { Listener } from '../../../model/traffic-path';
import { parseInteger } from '../../shared/annotations';
import { webListeners } from '../../shared/proxy';
import { isOn, setting } from './facts';

/** The hosts for which `spec.tls` has a Secret; the empty one stands for all. */
export const securedHosts = memoize((ingress: Manifest) => {
  const entries = ingress.get('spec', 'tls').items.filter((entry) => entry.get('secretName').text);
  return new Set(entries.map((entry) => entry.get('hosts').strings).flatMap((hosts) => (hosts.length ? hosts : [''])));
});

/** The controller compares hosts as text, so a wildcard in `spec.tls` covers only a rule with that very wildcard. */
export function hasCertificate(ingress: Manifest, host = ''): boolean {
  const secured = securedHosts(ingress);
  return Boolean(setting(ingress, 'appgw-ssl-certificate').text) || secured.has(host) || secured.has('');
}

/** With a certificate only HTTPS listens, unless the redirect is asked for. */
export function listenersOf(ingress: Manifest, host?: string): Listener[] {
  const port = parseInteger(setting(ingress, 'override-frontend-port').text);
  const secure = isOn(ingress, 'ssl-redirect') ? 'redirects' : 'closed';
  return webListeners(hasCertificate(ingress, host) ? secure : 'only').map((listener) =>
    port && !listener.redirects ? { ...listener, port } : listener,
  );
}
