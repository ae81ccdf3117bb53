import { resolveBackend } from '../../../model/backend';
import { unique } from '../../../model/collections';
import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { certificateInSecret } from '../../../model/tls-secrets';
import type { Advice, Listener } from '../../../model/traffic-path';
import type { BalancerReader } from '../../../model/reader';
import type { AnnotationCatalog } from '../../../model/annotation-catalog';
import type { Hop, ReadRoute } from '../../../model/route';
import { TRAEFIK_PREFIX, TRAEFIK_TIMEOUT_ADVICE } from '../facts';
import { hostIsAnswered, looksSecure } from '../ingress/routers';
import { allowing, httpsRedirectIn, middlewareFeatures, toHttps, usedIn } from '../middleware-reader';
import { takenBy } from './matches';
import { namesTraefikService, PIN_VERSION, pinsVersion, throughEntry, weighted, weightedEntries } from '../services';

const ENTRY = "the Service's entry in the IngressRoute";
const STICKY = `Add sticky: {cookie: {}} to ${ENTRY}.`;

const ADVICE: Advice = {
  stickiness: STICKY,
  pinVersion: PIN_VERSION,
  timeout: TRAEFIK_TIMEOUT_ADVICE,
  backendTls: `Set scheme: https and a serversTransport in ${ENTRY}.`,
  backendPlain: `Set scheme: http in ${ENTRY}. Traefik speaks TLS to port 443 and to a port whose name starts with https.`,
  http2: `Set scheme: h2c in ${ENTRY}.`,
  podTargets: `Remove nativeLB and nodePortLB from ${ENTRY}.`,
};

/** An IngressRoute has fields for what an Ingress sets by annotations. */
const ANNOTATIONS: AnnotationCatalog = {
  controller: "Traefik's IngressRoute provider",
  prefix: TRAEFIK_PREFIX,
  on: [],
  complete: false,
  otherwise: 'it is ignored',
  keys: {},
  instead: { [`${TRAEFIK_PREFIX}service.sticky.cookie`]: STICKY },
};

export const traefikRouteReader: BalancerReader = {
  name: 'TraefikIngressRoute',
  keptIds: { allowListAddress: 'traefik-allow-list-address' },
  entryKinds: ['IngressRoute'],
  claim: ({ kind, group }) => (kind === 'IngressRoute' && group.startsWith('traefik.') ? 'stated' : undefined),
  read: (entry, { index }) => entry.get('spec', 'routes').items.flatMap((rule) => routesOf(index, rule)),
  annotations: [ANNOTATIONS],
  rules: [],
  changeRules: [],
};

/** Entry points belong to the installation. With none named and no `tls`, a route is on all, whatever they speak. */
function schemesOf(entry: Manifest): Listener['protocol'][] {
  const named = entry.get('spec', 'entryPoints').items.map(({ text = '' }) => (looksSecure(text) ? 'HTTPS' : 'HTTP'));
  return entry.get('spec', 'tls').exists ? ['HTTPS'] : unique(named);
}

function routesOf(index: ManifestIndex, at: Field): ReadRoute[] {
  const entry = at.manifest;
  // The parser takes either syntax, and there is only one kind.
  for (const key of ['kind', 'syntax']) at.get(key);
  const [schemes, priority, services] = [schemesOf(entry), at.get('priority').number, at.get('services')];
  const certificate = certificateInSecret(index, entry.get('spec', 'tls', 'secretName'));
  const lone = services.items.length === 1 ? usedIn(index, services.get(0, 'middlewares')) : [];
  const used = [...usedIn(index, at.get('middlewares')), ...lone];
  const redirects = !schemes.includes('HTTPS') && Boolean(httpsRedirectIn(index, used));
  return takenBy(at.get('match').string ?? '').map(({ hosts, clients, ...taken }) => {
    const match = priority ? { ...taken.match, priority } : taken.match;
    const base = clients && allowing(clients, at.get('match'), {});
    const features = redirects ? toHttps(index, used) : middlewareFeatures(index, used, { hosts, match }, base);
    const redirected = hostIsAnswered(index, { entry, hosts }, 'redirects');
    const listeners: Listener[] = [
      ...(redirected && schemes.join() === 'HTTPS' ? [{ protocol: 'HTTP', redirects: true } as const] : []),
      ...schemes.map((protocol) => ({
        protocol,
        redirects: protocol === 'HTTP' && Boolean(httpsRedirectIn(index, used)),
      })),
    ];
    const hops = hopsOf(index, services).map((hop) => ({ entry, hosts, path: match.path, ...hop }));
    return {
      entry,
      at,
      hosts,
      match,
      listeners,
      certificate,
      features,
      pinsVersion: pinsVersion(index, services),
      advice: ADVICE,
      hops: features.redirect ? [] : hops,
    };
  });
}

function hopsOf(index: ManifestIndex, services: Field): Omit<Hop, 'entry' | 'hosts'>[] {
  return weighted(services).flatMap(({ ref: listed, share }) =>
    (namesTraefikService(listed) ? weightedEntries(index, listed) : [{ ref: listed, share: 1 }]).flatMap((leaf) => {
      const [name, namespace] = [leaf.ref.get('name').text, leaf.ref.get('namespace').text];
      // A name with @ belongs to another provider.
      if (!name || name.includes('@')) return [];
      const backend = resolveBackend(index, leaf.ref.manifest, name, leaf.ref.get('port').intOrString, namespace);
      const weight = (services.get(1).exists ? listed : leaf.ref).get('weight');
      return [{ at: listed, backend, share: share * leaf.share, weight, ...throughEntry(index, backend, leaf.ref) }];
    }),
  );
}
