import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../model/collections';
import type { ManifestIndex } from '../../model/manifest-index';
import { AppProtocol, portProtocol } from '../../model/protocol';
import { type Rule, Severity } from '../../model/rule';
import type { TrafficPath } from '../../model/traffic-path';
import { TRAEFIK_PREFIX, TRAEFIK_SOURCE, traefikAnnotation, traefikHasFlag } from './facts';
import { crdReference } from './ingress/facts';
import { entryOf } from './services';

const trustsPods = traefikHasFlag(/^--serverstransport\.(insecureskipverify(=true)?$|rootcas)/m);

/** A pod that looks like plaintext has another fault, which is reported for all balancers. */
function podSpeaksTls({ backend }: TrafficPath): boolean {
  return backend.targets.some(
    ({ number, declared }) => number === 443 || number === 8443 || /https|tls/.test(declared?.get('name').text ?? ''),
  );
}

function hasTransport(index: ManifestIndex, path: TrafficPath): boolean {
  const { service } = path.backend;
  if (path.entry.kind === 'Ingress') return !service || traefikAnnotation(service, 'service.serverstransport').exists;
  const byPolicy = path.backendProtocol.at?.manifest.kind === 'BackendTLSPolicy';
  return byPolicy || Boolean(entryOf(index, path)?.get('serversTransport').exists);
}

export const unverifiablePod: Rule = {
  id: 'traefik-pod-certificate',
  severity: Severity.WARNING,
  summary: 'Traefik speaks TLS to a pod whose certificate it cannot verify.',
  explanation:
    'Traefik dials a pod by its address and checks the certificate against that address. A ServersTransport gives it ' +
    'a name and a CA to check instead, or turns the check off.',
  source: `${TRAEFIK_SOURCE}/server/service/transport.go`,
  check({ cluster, report }) {
    if (trustsPods(cluster.index)) return;
    for (const path of [...cluster.pathsOf('TraefikIngress'), ...cluster.pathsOf('TraefikGateway')]) {
      const { value, at } = path.backendProtocol;
      if (value !== 'tls' || !at || !podSpeaksTls(path) || hasTransport(cluster.index, path)) continue;
      const message =
        `Traefik checks the certificate of each pod of ${path.backend.name} against the pod's address, so every ` +
        'request gets a 500 unless the installation turns that check off.';
      const transport = 'A ServersTransport needs serverName and rootCAs, or insecureSkipVerify.';
      const naming = `Annotate the Service with the name of a ServersTransport, in ${TRAEFIK_PREFIX}service.serverstransport.`;
      report({
        at,
        message,
        fix: `${path.balancer === 'TraefikIngress' ? naming : path.advice.backendTls} ${transport}`,
      });
    }
  },
};

const READERS = ['TraefikIngress', 'TraefikGateway', 'TraefikIngressRoute'];

const bufferedResponses: Rule = {
  id: 'traefik-buffered-responses',
  severity: Severity.WARNING,
  summary: 'A limit on the body makes Traefik hold back each response until it is complete.',
  explanation:
    'Traefik limits a body with the `buffering` Middleware, which buffers responses too. WebSockets pass, but gRPC ' +
    'fails, and an event stream reaches the client only when it ends.',
  source: `${TRAEFIK_SOURCE}/middlewares/buffering/buffering.go`,
  check({ cluster, report }) {
    for (const { route, protocol, backend } of READERS.flatMap((name) => cluster.pathsOf(name))) {
      const at = route.features.maxBodySize?.at;
      if (!at) continue;
      const grpc = protocol.value === AppProtocol.GRPC || portProtocol(backend).value === AppProtocol.GRPC;
      report({
        at,
        severity: grpc ? Severity.WARNING : Severity.INFO,
        message: `With this limit Traefik holds back each response until it is complete, so ${grpc ? 'gRPC calls fail' : 'an event stream arrives only when it ends'}.`,
        fix: grpc
          ? 'Take the limit off this route.'
          : 'If the app streams responses, take the limit off and check the size in the app.',
      });
    }
  },
};

const sharedName: Rule = {
  id: 'traefik-name-shared',
  severity: Severity.WARNING,
  summary: 'Two different resources have one name inside Traefik.',
  explanation:
    'Traefik joins namespace and name with a hyphen, so `shop/eu-api` and `shop-eu/api` are one to it. It keeps either, ' +
    "and a route may get the other's allow list or login.",
  source: `${TRAEFIK_SOURCE}/provider/kubernetes/crd/kubernetes.go`,
  check({ cluster: { index }, report }) {
    for (const kind of ['Middleware', 'ServersTransport', 'TraefikService']) {
      const placed = index.ofKind(kind).filter(({ namespace }) => namespace);
      for (const [id, [first, ...rest]] of groupBy(placed, ({ namespace, name }) => crdReference(namespace, name))) {
        for (const other of rest.filter(
          ({ namespace, name }) => namespace !== first.namespace || name !== first.name,
        )) {
          report({
            at: other.get('metadata', 'name'),
            restsOn: [first.get('metadata', 'name')],
            severity: isDeepStrictEqual(first.get('spec').value, other.get('spec').value) ? Severity.INFO : undefined,
            message: `Traefik calls both this ${kind} and ${first.namespace}/${first.name} ${id}, and uses one of them for the routes of both.`,
            fix: 'Rename one of the two, or the app that it is for.',
          });
        }
      }
    }
  },
};

export const FEATURE_RULES: readonly Rule[] = [bufferedResponses, sharedName];
