import { backendAt, serviceType } from '../../../model/backend';
import type { Cluster } from '../../../model/cluster';
import { append, memoize, unique } from '../../../model/collections';
import type { Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { isInIstio } from '../../../model/mesh';
import { nearMiss } from '../../../model/near-miss';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { listOf, quote } from '../../../model/text';
import type { TrafficPath } from '../../../model/traffic-path';
import { virtualServicesIn } from '../bindings';
import {
  destinationRulesIn,
  policiesIn,
  rulesOn,
  rulesNaming,
  subsetNamed,
  trafficPolicyOf,
} from '../destination-rules';
import { DOCS, NAME, VIRTUAL_SERVICE } from '../facts';
import { fleetWith, isGateway } from '../gateways';
import { hashOf } from '../hops';
import { fullHostOf, halfNamedService, serviceAt } from '../hosts';
import { SECURITY_GROUP, selectorOf } from '../policies';
import { hashPerZone } from './locality';
import { referenceTo } from './route-hosts';
import { grpcNamedHttp, misdeclaredPort, opaqueRoute, stickinessLost } from './service-ports';

export const cookieNotIssued: Rule = {
  id: 'istio-cookie-not-issued',
  severity: Severity.WARNING,
  summary: 'A DestinationRule hashes on a cookie that Istio never sets, or sets for a part of the site only.',
  explanation:
    'The proxy issues the cookie only if `httpCookie` has a `ttl`. Without one, the app must set it. Without a `path`, ' +
    'a browser keeps one cookie for each folder of the site.',
  source: 'https://github.com/istio/api/blob/master/networking/v1alpha3/destination_rule.proto',
  check({ cluster: { index, pathsThrough }, report }) {
    for (const policy of destinationRulesIn(index).flatMap(policiesIn)) {
      const at = policy.get('loadBalancer', 'consistentHash', 'httpCookie');
      if (at.exists && !at.get('ttl').exists) {
        report({
          at,
          message:
            'Without a ttl Istio never sets this cookie, so clients are not sticky unless the app sets it itself.',
          fix: "Add ttl: 0s for a cookie that lasts the browser's session, or a duration such as 3600s.",
        });
      } else if (at.exists && !at.get('path').exists) {
        const service = serviceAt(index, policy.manifest.get('spec', 'host'));
        report({
          at: at.get('path'),
          severity:
            service && unique(pathsThrough(service).map(({ path }) => path)).length > 1
              ? Severity.WARNING
              : Severity.INFO,
          message:
            'Without a path, a browser sends this cookie only below the folder where it was set. Other paths get another cookie, and another pod.',
          fix: 'Add path: /.',
        });
      }
    }
  },
};

export const settingIgnored: Rule = {
  id: 'istio-setting-ineffective',
  severity: Severity.WARNING,
  summary: "A DestinationRule, a policy or a port's name does not do what it says.",
  explanation:
    "A DestinationRule goes by the Service's host and port, and a policy by the pods' labels and port. Sidecars take a " +
    "port's protocol from its `appProtocol` or its name, and apply rules for HTTP only where that is HTTP.",
  source: `${DOCS}/ops/configuration/traffic-management/protocol-selection/`,
  check({ cluster, report }) {
    const { index } = cluster;
    const problems = [
      ...destinationRulesIn(index).flatMap((rule) => [
        wrongHost(index, rule),
        ...wrongPorts(index, rule),
        ...hashPerZone(index, rule),
      ]),
      ...[...cluster.pathsOf(VIRTUAL_SERVICE), ...cluster.meshPaths].map(
        (path) => hashProblem(cluster, path) ?? opaqueRoute(path),
      ),
      ...[...index.ofKind('PeerAuthentication'), ...index.ofKind('AuthorizationPolicy')].map((each) =>
        idlePolicy(index, each),
      ),
      ...[...cluster.pathsOf(VIRTUAL_SERVICE), ...cluster.pathsOf(NAME)].map(grpcNamedHttp),
      ...cluster.internalPaths.map((path) => misdeclaredPort(index, path) ?? stickinessLost(index, path)),
    ];
    for (const problem of problems) if (problem) report(problem);
  },
};

/** The Service to which the routes for a public host lead, if there is just one. */
const servicesByPublicHost = memoize((index: ManifestIndex) => {
  const found = new Map<string, Manifest | undefined>();
  for (const entry of virtualServicesIn(index)) {
    const destinations = entry.get('spec', 'http').items.flatMap((rule) => rule.get('route').items);
    const services = unique(destinations.map((each) => serviceAt(index, each.get('destination', 'host'))));
    for (const host of entry.get('spec', 'hosts').strings) {
      found.set(host, services.length === 1 ? services[0] : undefined);
    }
  }
  for (const entry of index.ofKind('ServiceEntry')) {
    for (const host of entry.get('spec', 'hosts').strings) found.delete(host);
  }
  return found;
});

function wrongHost(index: ManifestIndex, rule: Manifest): Problem | undefined {
  const at = rule.get('spec', 'host');
  const host = at.string ?? '*';
  if (host.startsWith('*') || serviceAt(index, at)) return undefined;
  const isTaken = (service: Manifest): boolean => rulesNaming(index, service).length > 0;
  const name = /^([^.]+)(\.[^.]+\.svc\.cluster\.local)?$/.exec(host)?.[1];
  const meant =
    halfNamedService(index, at) ??
    (name ? nearMiss(index, 'Service', name, rule, isTaken) : servicesByPublicHost(index).get(host));
  if (!meant) return undefined;
  return {
    at,
    message: `Istio does not read ${quote(host)} as Service ${referenceTo(meant)}, so this DestinationRule does not apply to it: its subsets, stickiness and TLS settings are not used.`,
    fix: `Write ${fullHostOf(meant)}.`,
  };
}

function wrongPorts(index: ManifestIndex, rule: Manifest): Problem[] {
  const service = serviceAt(index, rule.get('spec', 'host'));
  const ports = service?.get('spec', 'ports').items.flatMap((port) => port.get('port').number ?? []) ?? [];
  return policiesIn(rule).flatMap((policy): Problem | [] => {
    const at = policy.get('port', 'number');
    if (at.number && ports.length && !ports.includes(at.number)) {
      return {
        at,
        message: `${service?.label} has no port ${at.number}, so these settings apply to nothing.`,
        fix: `Name the Service's port, ${listOf(ports)}.`,
      };
    }
    const general = rule.get('spec', 'trafficPolicy');
    const lost =
      at.exists &&
      policy.path[1] === 'trafficPolicy' &&
      ['loadBalancer', 'tls'].find((key) => general.get(key).exists && !policy.get(key).exists);
    if (!lost || (lost === 'tls' && general.get('tls', 'mode').string === 'ISTIO_MUTUAL')) return [];
    return {
      at: policy,
      message: `The settings for a port inherit nothing, so port ${at.text} loses the rule's ${lost}.`,
      fix: `Repeat ${lost} here.`,
    };
  });
}

function hashProblem({ index }: Cluster, path: TrafficPath): Problem | undefined {
  const { backend, route, source } = path;
  const rules = rulesOn(index, path);
  const at = hashOf(trafficPolicyOf(rules, backend, subsetNamed(rules, path.at.get('subset').text)));
  if (!at) return undefined;
  if (at.get('useSourceIp').boolean) {
    const fleet = source?.kind === 'pods' && source.labels ? fleetWith(index, source.labels) : undefined;
    const hiding = fleet?.services.find(hidesAddress);
    if (!hiding) return undefined;
    const message = `Through ${hiding.label} the gateway sees the address of a node or a balancer, and not the client's. A client moves between pods, and many share one.`;
    return {
      at: at.get('useSourceIp'),
      message,
      fix: `Hash on httpCookie, or set externalTrafficPolicy: Local on ${hiding.label}.`,
    };
  }
  if (path.at.path[1] !== 'http') {
    return {
      at,
      message: `${path.entry.label} passes connections on unread, so there is no header or cookie to hash, and clients are not sticky.`,
      fix: 'End TLS at the gateway and route by http rules, or set useSourceIp: true.',
    };
  }
  // The rules for all balancers know a cookie.
  if (
    at.get('httpCookie').exists ||
    route.pinsVersion?.value !== false ||
    route.hops.filter(({ share }) => share).length < 2
  ) {
    return undefined;
  }
  const message =
    'Each request first picks a destination by weight, and only then a pod by the hash. A client flips between versions.';
  return { at: route.at.get('route'), message, fix: path.advice.pinVersion ?? '' };
}

function hidesAddress(service: Manifest): boolean {
  const isDirect = service.get('metadata', 'annotations').keys.some((key) => /target-type|proxy-?protocol/.test(key));
  return (
    serviceType(service) !== 'ClusterIP' && service.get('spec', 'externalTrafficPolicy').string !== 'Local' && !isDirect
  );
}

/** A policy whose pods cannot enforce it, or that names a port of their Service. */
function idlePolicy(index: ManifestIndex, policy: Manifest): Problem | undefined {
  if (policy.group !== SECURITY_GROUP || !selectorOf(policy).size) return undefined;
  const workloads = index.withLabels(selectorOf(policy), policy);
  if (workloads.length && workloads.every((each) => isInIstio(index, each) === false && !isGateway(each))) {
    const message = `The pods of ${workloads[0].manifest.label} have no sidecar, so nothing enforces this policy.`;
    return {
      at: policy.get('spec', 'selector'),
      message,
      fix: 'Label their Namespace istio-injection: enabled, and restart them.',
    };
  }
  const levels = policy.get('spec', 'portLevelMtls');
  const ports = levels.exists ? workloads.flatMap(({ manifest }) => portsOf(index).get(manifest) ?? []) : [];
  const wrong = ports.find(
    ({ port }) => levels.get(String(port)).exists && !ports.some(({ number }) => number === port),
  );
  if (!wrong) return undefined;
  const message = `portLevelMtls goes by the port of the pods, and ${wrong.port} is that of their Service, so this entry applies to nothing.`;
  return { at: levels.get(String(wrong.port)), message, fix: `Write ${wrong.number}.` };
}

/** Each workload's Service ports, with the port of its pods that they lead to. */
const portsOf = memoize((index: ManifestIndex) => {
  const found = new Map<Manifest, { port?: number; number?: number }[]>();
  for (const port of index.ofKind('Service').flatMap((service) => service.get('spec', 'ports').items)) {
    for (const { workload, number } of backendAt(index, port).targets) {
      append(found, workload.manifest, { port: port.get('port').number, number });
    }
  }
  return found;
});
