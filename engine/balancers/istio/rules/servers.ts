import type { Cluster } from '../../../model/cluster';
import { groupBy, memoize } from '../../../model/collections';
import { isGatewayRoute } from '../../../model/gateway-parents';
import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import type { TrafficPath } from '../../../model/traffic-path';
import { COMMON_PROBLEMS, GATEWAY, ROOT_NAMESPACE } from '../facts';
import {
  type Fleet,
  fleetOf,
  fleetsIn,
  hostsOf,
  isGateway,
  passesThrough,
  podPortOf,
  portOf,
  protocolOf,
  routeKindOf,
  serversBehind,
  takesTls,
} from '../gateways';
import { mayBeSame, mayHoldGateway } from '../hosts';

export const serverNotServing: Rule = {
  id: 'istio-server-not-serving',
  severity: Severity.ERROR,
  summary: "A server of an Istio Gateway does not get or answer its clients' connections.",
  explanation:
    'A Gateway only configures pods that already run: it must select them, their Service must have its port, and its ' +
    'certificate must be in their namespace. Servers on one port must differ in host and in certificate.',
  source: COMMON_PROBLEMS,
  check({ cluster, report }) {
    const { index } = cluster;
    const problems = [
      ...index.ofKind(GATEWAY).map((gateway) => selectsNothing(index, gateway)),
      ...[...fleetsIn(index).values()].flatMap((fleet) => [
        ...fleet.servers.map(
          (server) => refusedTls(server) ?? notExposed(fleet, server) ?? secretElsewhere(cluster, fleet, server),
        ),
        ...[
          ...groupBy(fleet.servers.filter(portOf), (server) => `${portOf(server)} ${server.get('bind').text}`).values(),
        ].flatMap(clashes),
        ...fleet.services.flatMap((service) => cluster.pathsThrough(service).map((path) => frontProblem(index, path))),
      ]),
    ];
    for (const problem of problems) if (problem) report({ severity: Severity.WARNING, ...problem });
  },
};

const gatewayPods = memoize((index: ManifestIndex) => index.workloads.filter(isGateway));

function selectsNothing(index: ManifestIndex, gateway: Manifest): Problem | undefined {
  const fleet = fleetOf(index, gateway);
  if (!fleet?.labels.size || fleet.workloads.length || fleet.services.length) return undefined;
  const meant = gatewayPods(index).at(0);
  if (!meant) return undefined;
  const [key, value] =
    [...meant.labels].find(([name]) => fleet.labels.has(name) && fleet.labels.get(name) !== meant.labels.get(name)) ??
    [...meant.labels].at(0) ??
    [];
  return {
    at: gateway.get('spec', 'selector'),
    message: `The selector matches no pod in the input, not even those of ${meant.manifest.label}. No gateway opens these ports, so connections are refused or get 404.`,
    fix: `Select the gateway's pods, as with {${key}: ${value}}.`,
  };
}

/** What Istio's admission webhook refuses. */
function refusedTls(server: Field): Problem | undefined {
  const at = server.get('tls');
  const hasCertificate = ['credentialName', 'credentialNames', 'serverCertificate', 'tlsCertificates'].some(
    (key) => at.get(key).exists,
  );
  const mode = at.get('mode').string;
  const severity = Severity.ERROR;
  if (!takesTls(server) && protocolOf(server) && mode && !/PASSTHROUGH/.test(mode) && hasCertificate) {
    const message = `A server with the protocol ${protocolOf(server)} cannot end TLS, so Istio refuses the Gateway.`;
    return {
      at: server.get('port', 'protocol'),
      severity,
      message,
      fix: `Set the protocol to ${routeKindOf(server) === 'http' ? 'HTTPS' : 'TLS'}.`,
    };
  }
  if (!takesTls(server) || hasCertificate || (at.exists && mode !== 'SIMPLE' && mode !== 'MUTUAL')) return undefined;
  const fix =
    'Give it tls: {mode: SIMPLE, credentialName: SECRET}. If TLS ends before the gateway, set the protocol to HTTP.';
  return {
    at,
    severity,
    message: `This ${protocolOf(server)} server has no certificate, so Istio refuses the Gateway.`,
    fix,
  };
}

function notExposed(fleet: Fleet, server: Field): Problem | undefined {
  const [port, ports] = [portOf(server), fleet.services.flatMap((service) => service.get('spec', 'ports').items)];
  if (
    !port ||
    !ports.length ||
    ports.some((each) => each.get('port').number === port || podPortOf(fleet, each) === port)
  ) {
    return undefined;
  }
  return {
    at: server.get('port', 'number'),
    subject: String(port),
    message: `${fleet.services[0].label} has no port ${port}, and a Gateway adds none to it. Connections to this server time out or are refused.`,
    fix: `Add port ${port} to that Service, or use one that it has.`,
  };
}

/** The Secrets, and the Certificates that make one, by the Secret's name. */
const secretsIn = memoize((index: ManifestIndex) =>
  groupBy([...index.ofKind('Secret'), ...index.ofKind('Certificate')], (each) =>
    each.kind === 'Secret' ? each.name : each.get('spec', 'secretName').text,
  ),
);

function secretElsewhere({ index }: Cluster, { namespace }: Fleet, server: Field): Problem | undefined {
  const at = server.get('tls', 'credentialName');
  if (!at.text || passesThrough(server)) return undefined;
  const holders = secretsIn(index).get(at.text) ?? [];
  const outcome = 'The server has no certificate, and resets each TLS connection.';
  if (!holders.length) {
    const made = index.find('Certificate', at.text, at.manifest, namespace)?.get('spec', 'secretName').text;
    const message = `${quote(at.text)} is the name of a Certificate, and not of its Secret. ${outcome}`;
    return made ? { at, message, fix: `Write credentialName: ${made}.` } : undefined;
  }
  const isBesidePods = (each: Manifest): boolean =>
    namespace ? mayBeSame(each.namespace, namespace) : mayHoldGateway(each.namespace);
  if (holders.some(isBesidePods)) return undefined;
  return {
    at,
    message: `${holders[0].label} is in the namespace ${holders[0].namespace}, but a gateway reads Secrets only where its pods run, ${namespace ? `in ${namespace}` : `usually in ${ROOT_NAMESPACE}`}. ${outcome}`,
    fix: `Put the ${holders[0].kind} in ${namespace ?? "the namespace of the gateway's pods"}.`,
  };
}

/** The faults among the servers on one port of the same pods. */
function clashes(servers: readonly Field[]): (Problem | undefined)[] {
  const [byHost, byCertificate] = [new Map<string, Field>(), new Map<string | undefined, Field>()];
  const familyOf = (server: Field): string => (takesTls(server) ? 'tls' : routeKindOf(server));
  const [first] = servers;
  return servers.map((server) => {
    const nameOf = ({ manifest }: Field): string =>
      manifest === server.manifest ? 'An earlier server' : `A server of ${manifest.label}`;
    if (server !== first && (familyOf(server) !== familyOf(first) || familyOf(server) === 'tcp')) {
      const message = `${nameOf(first)} has port ${portOf(server)} of the same pods for ${protocolOf(first)}. Istio keeps only one of the two.`;
      return { at: server.get('port'), message, fix: 'Give one of them another port.' };
    }
    if (!takesTls(server)) return undefined;
    const hosts = hostsOf(server).map(({ host, namespace = '*' }) => `${namespace}/${host}`);
    const taken = hosts.find((host) => byHost.has(host));
    const rival = byHost.get(taken ?? '');
    if (rival) {
      const message = `${nameOf(rival)} takes TLS for ${quote(taken?.split('/')[1])} on the same port of the same pods. Istio drops the newer server, so its routes get 404.`;
      return {
        at: server.get('hosts'),
        subject: taken,
        message,
        fix: 'Keep one server for the host, and bind all of its VirtualServices to that Gateway.',
      };
    }
    for (const host of hosts) byHost.set(host, server);
    const at = server.get('tls', 'credentialName').exists
      ? server.get('tls', 'credentialName')
      : server.get('tls', 'serverCertificate');
    if (!at.exists || routeKindOf(server) !== 'http') return undefined;
    const twin = byCertificate.get(at.text) ?? server;
    byCertificate.set(at.text, twin);
    if (twin === server) return undefined;
    const message = `${nameOf(twin)} has the same certificate on the same port. A browser reuses its HTTP/2 connection for both hosts, and gets 404 for the one that it visits second.`;
    return {
      at,
      message,
      fix: 'Serve all hosts of the certificate from one server, and bind their VirtualServices to that Gateway.',
    };
  });
}

/** A balancer that ends TLS before the gateway. */
function frontProblem(index: ManifestIndex, path: TrafficPath): Problem | undefined {
  const { backend, backendProtocol, entry, listeners } = path;
  if (!backend.servicePort || !listeners.some(({ protocol }) => protocol === 'HTTPS' || protocol === 'TLS')) {
    return undefined;
  }
  const servers = serversBehind(index, backend);
  if (!servers.length && (backend.port === 80 || backend.port === 443)) {
    const message = `${entry.label} sends to port ${backend.port} of the gateway, where no Gateway in the input has a server. Those connections are refused.`;
    return { at: path.at, message, fix: `Add a server for port ${backend.port}, or send to a port that has one.` };
  }
  const namesHost = entry
    .get('metadata', 'annotations')
    .keys.some((key) => /backend-hostname|server-name|ssl-name|transport/.test(key));
  if (
    backendProtocol.value !== 'tls' ||
    namesHost ||
    isGatewayRoute(entry) ||
    !servers.length ||
    !servers.every(takesTls)
  ) {
    return undefined;
  }
  if (servers.flatMap(hostsOf).some(({ host }) => host === '*')) return undefined;
  return {
    at: servers[0].get('hosts'),
    message: `The balancer of ${entry.label} opens its own TLS connection with no server name (SNI), and this server takes only the names in its hosts. The gateway resets the connection, and clients get 502.`,
    fix: 'Set the hosts of this server to "*", and keep the names in the VirtualServices.',
  };
}
