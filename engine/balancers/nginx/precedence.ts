import type { Cluster } from '../../model/cluster';
import { compareText, groupBy, memoize, unique } from '../../model/collections';
import { ingressClassOf, ingressLinks } from '../../model/ingress-routes';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Contest, createdAt, hasOldest, olderFirst } from '../../model/precedence';
import { podsOf } from '../../model/proxy';
import type { Link } from '../../model/route';
import { parseBoolean } from '../shared/annotations';
import { isCanary } from './canaries';
import { configMapFlag, configMapOf, configMaps, configured, NGINX_PROXY } from './controller';
import { DEFAULT_CLASS, NAME, PREFIX } from './facts';
import { serverOf } from './paths';
import { isServedByTraefik, type Setting } from './settings';

// The controller merges all Ingresses into one upstream for each Service port and one server for each host, oldest first.

/** The first Ingress to name a Service port decides these for it, even by leaving them out. */
const OF_UPSTREAM = ['upstream-hash-by', 'load-balance', 'service-upstream'];
/** The first Ingress of a host to set one of these decides it. */
const OF_SERVER = ['server-snippet', 'server-alias', 'ssl-ciphers', 'auth-tls-secret'];
/** The ConfigMap gives these their default. */
const INHERITED = [...OF_UPSTREAM, 'proxy-read-timeout', 'proxy-http-version', 'ssl-redirect', 'force-ssl-redirect'];

function upstreamOf(index: ManifestIndex, { entry, backend }: Pick<Link, 'entry' | 'backend'>): string {
  return `${ingressClassOf(index, entry).name ?? DEFAULT_CLASS} ${entry.namespace}/${backend.name}:${backend.port}`;
}

/** The Ingress that defines each upstream, where the input shows which is the oldest. */
const definers = memoize((index: ManifestIndex) => {
  const dated = index.ofKind('Ingress').filter((each) => createdAt(each) && !isCanary(each));
  const links = olderFirst(dated).flatMap((ingress) => ingressLinks(index, ingress));
  return new Map(
    [...groupBy(links, (link) => upstreamOf(index, link))].flatMap(([key, all]) =>
      hasOldest(unique(all.map(({ entry }) => entry))) ? [[key, all[0].entry] as const] : [],
    ),
  );
});

/** An Ingress's settings as they take effect: with the ConfigMap's defaults and, for a backend, its upstream's own. */
export function inEffect(index: ManifestIndex, ingress: Manifest, own: Setting, link?: Link): Setting {
  if (isServedByTraefik(index, ingress)) return own;
  const definer = link && definers(index).size ? definers(index).get(upstreamOf(index, link)) : undefined;
  return (key) => {
    const at = definer && OF_UPSTREAM.includes(key) ? definer.annotation(PREFIX + key) : own(key);
    return at.exists || !INHERITED.includes(key) ? at : (configured(index, ingress, key) ?? at);
  };
}

export function nginxContests(cluster: Cluster): Contest[] {
  const { index } = cluster;
  const isMerged = (ingress: Manifest): boolean => !isCanary(ingress) && !isServedByTraefik(index, ingress);
  const paths = cluster.pathsOf(NAME).filter(({ entry }) => isMerged(entry));
  const shared = (keyOf: (path: (typeof paths)[number]) => string): [(typeof paths)[number], Manifest[]][] =>
    [...groupBy(paths, keyOf).values()].flatMap((all) => {
      const ingresses = all.length > 1 ? unique(all.map(({ entry }) => entry)) : [];
      return ingresses.length > 1 ? [[all[0], olderFirst(ingresses)]] : [];
    });
  return [
    ...shared((path) => upstreamOf(index, path)).flatMap(([{ backend }, all]) => forUpstream(index, backend.name, all)),
    ...shared((path) => serverOf(index, path)).flatMap(([{ hosts }, all]) => forServer(hosts.at(0), all)),
    ...cluster
      .ownedBy(NAME)
      .filter(isMerged)
      .flatMap((ingress) => forcedRedirect(index, ingress)),
    ...unusedConfigMaps(index),
  ];
}

function annotations(ingresses: readonly Manifest[], key: string): Field[] {
  return ingresses.map((each) => each.annotation(PREFIX + key));
}

function forUpstream(index: ManifestIndex, service: string, ingresses: readonly Manifest[]): Contest[] {
  const unsure = !hasOldest(ingresses);
  const shared = `Ingresses for one Service port share one upstream`;
  const defined = OF_UPSTREAM.map((key): Contest => {
    const fields = annotations(ingresses, key);
    // With no ages any of them may be first, and the harm is done when that one says nothing.
    const first = (unsure && fields.find(({ exists }) => !exists)) || fields[0];
    const winner = first.exists ? first : (configured(index, first.manifest, key) ?? first);
    const losers = fields.filter(({ text }) => winner.exists || text !== 'false');
    const because = `${shared}, which the oldest of them defines`;
    return { setting: `${key} for Service/${service}`, winner, losers, unsure, because };
  });
  const sticky = ingresses.filter((each) => each.annotation(`${PREFIX}affinity`).text === 'cookie');
  const names = annotations(sticky, 'session-cookie-name');
  if (names.length < 2) return defined;
  const because = `${shared}, whose cookie the newest of them names`;
  const winner = (unsure && names.find(({ exists }) => !exists)) || names[names.length - 1];
  return [...defined, { setting: `the cookie's name for Service/${service}`, winner, losers: names, unsure, because }];
}

function forServer(host: string | undefined, ingresses: readonly Manifest[]): Contest[] {
  const secrets = ingresses.flatMap((each) =>
    each
      .get('spec', 'tls')
      .items.filter((tls) => host !== undefined && tls.get('hosts').strings.includes(host))
      .slice(0, 1)
      .map((tls) => tls.get('secretName')),
  );
  // cert-manager gives each a valid certificate, so either will do.
  const isIssued = ({ manifest }: Field): boolean =>
    manifest.get('metadata', 'annotations').keys.some((key) => key.startsWith('cert-manager.io/'));
  const settings = [
    ...OF_SERVER.map((key) => [key, annotations(ingresses, key)] as const),
    ['the certificate', secrets.every(isIssued) ? [] : secrets] as const,
  ];
  return settings.flatMap(([name, fields]) => {
    const stated = fields.filter(({ exists }) => exists);
    if (stated.length < 2) return [];
    const because = 'Ingresses for one host share one server, and the oldest to set this decides';
    const unsure = !hasOldest(stated.map(({ manifest }) => manifest));
    return [{ setting: `${name} for ${host ?? 'any host'}`, winner: stated[0], losers: stated, unsure, because }];
  });
}

function forcedRedirect(index: ManifestIndex, ingress: Manifest): Contest[] {
  const off = ingress.annotation(`${PREFIX}ssl-redirect`);
  if (parseBoolean(off.text) !== false || ingress.annotation(`${PREFIX}force-ssl-redirect`).exists) return [];
  const winner = configured(index, ingress, 'force-ssl-redirect');
  if (!winner || !parseBoolean(winner.text)) return [];
  const because = 'its force-ssl-redirect holds whatever ssl-redirect says';
  const fix = `Add ${PREFIX}force-ssl-redirect: "false".`;
  return [{ setting: 'the redirect to HTTPS', winner, losers: [off], because, fix }];
}

/** The ConfigMaps that are meant for a controller in the input, which reads another. */
function unusedConfigMaps(index: ManifestIndex): Contest[] {
  const all = podsOf(index, NGINX_PROXY).toSorted((a, b) => compareText(a.manifest.name, b.manifest.name));
  const flags = all.flatMap((pods) => configMapFlag(pods) ?? []);
  if (!flags.length || flags.length < all.length) return [];
  const used = new Set(all.map((pods) => configMapOf(index, pods)));
  const namespaces = new Set(all.map(({ manifest }) => manifest.namespace));
  const losers = configMaps(index)
    .filter(
      (map) => !used.has(map) && map.get('data').keys.length && (namespaces.has(map.namespace) || used.has(undefined)),
    )
    .map((map) => map.get('metadata', 'name'));
  const because = 'the controller reads only the ConfigMap that its flag names';
  const fix = 'Move these keys to the ConfigMap that the flag names, or name this one in the flag.';
  return [{ setting: "the controller's settings", winner: flags[0], losers, because, fix }];
}
