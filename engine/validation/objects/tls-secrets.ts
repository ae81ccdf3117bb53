import { groupBy, memoize } from '../../model/collections';
import { listenerHoldersIn } from '../../model/gateway-parents';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf, nearest, quote } from '../../model/text';
import { issuerProblems } from './issuers';

/** A route's or a listener's use of a TLS Secret. */
interface Use {
  readonly at: Field;
  readonly namespace: string;
  readonly hosts: readonly string[];
}

const RESULT = "Clients get the controller's default certificate, or no TLS at all.";
const TLS_TYPE = 'kubernetes.io/tls';
const TLS_KEYS = ['tls.crt', 'tls.key'];
/** Among more Secrets than this, some name is always near, and the search would not stay linear. */
const MOST_CANDIDATES = 200;

const usesIn = memoize((index: ManifestIndex): Use[] => {
  const use = (at: Field, hosts: string[], namespace = at.manifest.namespace): Use[] =>
    at.string ? [{ at, hosts, namespace }] : [];
  const listeners = [...listenerHoldersIn(index)].flatMap((each) => each.get('spec', 'listeners').items);
  return [
    ...index
      .ofKind('Ingress')
      .flatMap((each) => each.get('spec', 'tls').items)
      .flatMap((tls) => use(tls.get('secretName'), tls.get('hosts').strings)),
    ...index.ofKind('IngressRoute').flatMap((each) => use(each.get('spec', 'tls', 'secretName'), [])),
    ...listeners.flatMap((listener) => {
      const references = listener.get('tls', 'certificateRefs').items;
      const host = listener.get('hostname').string;
      // A wildcard listener may serve just the hosts that its certificate has.
      const hosts = host && references.length === 1 && !host.startsWith('*') ? [host] : [];
      return references
        .filter((each) => (each.get('kind').string ?? 'Secret') === 'Secret')
        .flatMap((each) => use(each.get('name'), hosts, each.get('namespace').string));
    }),
  ];
});

function secretNameOf(holder: Manifest): string {
  const names = [holder.get('spec', 'secretName'), holder.get('spec', 'target', 'name')];
  return names.find((each) => each.text)?.text ?? holder.name;
}

/** The Secrets, and the objects from which a controller makes one. */
const holdersIn = memoize((index: ManifestIndex) => {
  const all = ['Certificate', 'SealedSecret', 'ExternalSecret', 'Secret'].flatMap((kind) => index.ofKind(kind));
  const ofTls = all.filter((each) => each.kind === 'Certificate' || each.get('type').string === TLS_TYPE);
  return { byName: groupBy(all, secretNameOf), tlsByNamespace: groupBy(ofTls, ({ namespace }) => namespace) };
});

const usesByName = memoize((index: ManifestIndex) =>
  groupBy(usesIn(index), ({ at, namespace }) => `${namespace}/${at.string}`),
);

function isInUse(index: ManifestIndex, holder: Manifest): boolean {
  return usesByName(index).has(`${holder.namespace}/${secretNameOf(holder)}`);
}

/** The Secrets that cert-manager makes for an annotated object, as `namespace/name`. */
const issuedIn = memoize((index: ManifestIndex) => {
  const asks = ({ at }: Use): boolean =>
    at.manifest.get('metadata', 'annotations').keys.some((key) => /issuer$|tls-acme$/.test(key));
  return new Set([...usesByName(index)].flatMap(([name, uses]) => (uses.some(asks) ? name : [])));
});

function isCopied(holder: Manifest): boolean {
  const marks = [holder.get('metadata', 'annotations'), holder.get('spec', 'secretTemplate', 'annotations')];
  return marks.some(({ keys }) => keys.some((key) => /reflect|replicat|sync/.test(key)));
}

function notFound(index: ManifestIndex, { at, namespace }: Use, name: string): Problem | undefined {
  const { byName, tlsByNamespace } = holdersIn(index);
  const beside = tlsByNamespace.get(namespace) ?? [];
  const unused = beside.length > MOST_CANDIDATES ? [] : beside.filter((each) => !isInUse(index, each));
  const typo = nearest(name, unused.map(secretNameOf));
  const meant = unused.find((each) => each.name === name || secretNameOf(each) === typo);
  if (meant) {
    const made = secretNameOf(meant);
    const fix = `Name the Secret ${quote(made)} here.`;
    return {
      at,
      message: `No Secret here is named ${quote(name)}; ${meant.label} gives ${quote(made)}. ${RESULT}`,
      fix,
    };
  }
  const elsewhere = byName.get(name)?.at(0);
  if (!elsewhere || isCopied(elsewhere)) return undefined;
  return {
    at,
    // One that serves its own namespace may well have a twin here, outside the input.
    severity: isInUse(index, elsewhere) ? Severity.INFO : Severity.WARNING,
    message: `${elsewhere.label} is in the namespace ${elsewhere.namespace}, but this ${at.manifest.kind} looks for its TLS Secret in ${namespace}. Unless something copies it there, it is not found. ${RESULT}`,
    fix: `Put the ${elsewhere.kind} in the namespace ${namespace}.`,
  };
}

function unfit({ at, hosts }: Use, holder: Manifest): Problem | undefined {
  if (holder.kind === 'Certificate') {
    const names = [...holder.get('spec', 'dnsNames').strings, holder.get('spec', 'commonName').string];
    const left = hosts.filter((host) => !names.includes(host) && !names.includes(host.replace(/^[^.]+/, '*')));
    if (!left.length || !names[0]) return undefined;
    const message = `${holder.label} is not issued for ${listOf(left)}, so clients there get a certificate that they refuse. A wildcard covers just one label.`;
    return { at, message, fix: `Add ${listOf(left, 'and')} to its dnsNames.` };
  }
  const keys = [...holder.get('data').keys, ...holder.get('stringData').keys];
  // The API server holds a Secret of the TLS type to its keys.
  if (holder.kind !== 'Secret' || !keys.length || holder.get('type').string === TLS_TYPE) return undefined;
  const fix = `Give the Secret the type ${TLS_TYPE}, with the keys ${listOf(TLS_KEYS, 'and')}.`;
  const missing = TLS_KEYS.filter((key) => !keys.includes(key));
  const isGateway = at.path[1] === 'listeners';
  if (missing.length && !(isGateway && keys.includes('cert') && keys.includes('key'))) {
    return { at, message: `${holder.label} has no key ${listOf(missing)}. ${RESULT}`, fix };
  }
  const message = `${holder.label} is not of the type ${TLS_TYPE}, the only one that every Gateway takes. Some leave the listener without a certificate.`;
  return isGateway ? { at, severity: Severity.INFO, message, fix } : undefined;
}

function problemOf(index: ManifestIndex, use: Use): Problem | undefined {
  const name = use.at.string ?? '';
  if (issuedIn(index).has(`${use.namespace}/${name}`)) return undefined;
  const holder = holdersIn(index)
    .byName.get(name)
    ?.find(({ namespace }) => !namespace || !use.namespace || namespace === use.namespace);
  return holder ? unfit(use, holder) : notFound(index, use, name);
}

export const tlsSecretUnusable: Rule = {
  id: 'tls-secret-unusable',
  severity: Severity.WARNING,
  summary: 'A TLS Secret, its Certificate or its issuer is in the input, but not where or as it is needed.',
  explanation:
    'An Ingress, a Gateway or an IngressRoute looks for the Secret by its exact name, in its own namespace. The Secret ' +
    'needs `tls.crt` and `tls.key`, for the hosts that are served. cert-manager tells an Issuer from a ClusterIssuer.',
  source: 'https://kubernetes.io/docs/concepts/services-networking/ingress/#tls',
  check({ cluster: { index }, report }) {
    const problems = holdersIn(index).byName.size ? usesIn(index).map((use) => problemOf(index, use)) : [];
    for (const problem of [...problems, ...issuerProblems(index)]) if (problem) report(problem);
  },
};
