import type { Target } from '../../../model/backend';
import type { Cluster } from '../../../model/cluster';
import type { Field } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { isInIstio, ServiceMesh, sidecarOf } from '../../../model/mesh';
import { AppProtocol } from '../../../model/protocol';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import type { TrafficPath } from '../../../model/traffic-path';
import { probedPort, runningContainers, type Workload } from '../../../model/workload';
import { destinationRulesIn, rulesOn, subsetNamed, trafficPolicyOf } from '../destination-rules';
import { COMMON_PROBLEMS, NAME, VIRTUAL_SERVICE } from '../facts';
import { isGateway } from '../gateways';
import { covers } from '../hosts';
import { actionOf, authorizationOf, hasPolicies, mtlsModeOf } from '../policies';
import { callerOf } from './destinations';

export const trafficRefused: Rule = {
  id: 'istio-traffic-refused',
  severity: Severity.ERROR,
  summary: "A caller and the pods disagree on mutual TLS, or no AuthorizationPolicy lets the route's traffic in.",
  explanation:
    'Under STRICT, pods reset whatever does not come from the mesh, such as a cloud balancer and its health check. A ' +
    "DestinationRule's `tls` turns off Istio's own choice. Once pods have an ALLOW policy, all that it does not match gets 403.",
  source: COMMON_PROBLEMS,
  check({ cluster, report }) {
    const { index, paths, meshPaths, internalPaths } = cluster;
    if (!hasPolicies(index) && !destinationRulesIn(index).length) return;
    for (const path of [...paths, ...meshPaths, ...internalPaths]) {
      for (const target of path.share ? path.backend.targets : []) {
        if (isGateway(target.workload)) continue;
        const fromMesh = comesFromMesh(cluster, path);
        const problem =
          (fromMesh ? wrongTlsMode(index, path, target) : plainToStrict(index, path, target)) ??
          denied(index, path, target, fromMesh);
        if (problem) report({ severity: Severity.WARNING, ...problem });
      }
    }
    for (const workload of index.workloads) {
      const problem = probeRefused(index, workload);
      if (problem) report(problem);
    }
  },
};

/** Another proxy takes part in the mesh if it has a sidecar, and calls the Service and not its pods. */
function comesFromMesh({ registry }: Cluster, { balancer, route, target, entry }: TrafficPath): boolean {
  if (route.internal || balancer === NAME || balancer === VIRTUAL_SERVICE) return true;
  // An Ingress or a route that we cannot place may be Istio's own.
  if (balancer.startsWith('Other') && entry.kind !== 'Service') return true;
  return target.value === 'service' && entry.kind !== 'Service' && registry.vendorOf(balancer) !== undefined;
}

function plainToStrict(
  index: ManifestIndex,
  { entry }: TrafficPath,
  { workload, number }: Target,
): Problem | undefined {
  const at = mtlsModeOf(index, workload, number);
  const excluded = workload.pod
    .get('metadata', 'annotations', 'traffic.sidecar.istio.io/excludeInboundPorts')
    .text?.split(/\s*,\s*/);
  const included = workload.pod
    .get('metadata', 'annotations', 'traffic.sidecar.istio.io/includeInboundPorts')
    .text?.split(/\s*,\s*/);
  const isBypassed =
    excluded?.includes(String(number)) || (included && !included.includes('*') && !included.includes(String(number)));
  if (at?.string !== 'STRICT' || isInIstio(index, workload) === false || isBypassed) return undefined;
  return {
    at,
    subject: `${workload.manifest.label} ${number}`,
    message: `STRICT makes the pods of ${workload.manifest.label} take only Istio's mutual TLS, but ${entry.label} reaches them from outside the mesh. Its requests and health checks are reset, and clients get 502.`,
    fix: `Send the traffic through an Istio gateway, or add a PeerAuthentication that selects these pods, with portLevelMtls: {${number ?? 'PORT'}: {mode: PERMISSIVE}}.`,
  };
}

function wrongTlsMode(index: ManifestIndex, path: TrafficPath, { workload, number }: Target): Problem | undefined {
  const { backend, at: destination, protocol, listeners } = path;
  const rules = rulesOn(index, path);
  const tls = trafficPolicyOf(rules, backend, subsetNamed(rules, destination.get('subset').text))('tls');
  if (!tls) return undefined;
  const [at, server, inMesh] = [tls.get('mode'), mtlsModeOf(index, workload, number), isInIstio(index, workload)];
  const [mode, pods] = [at.string ?? 'DISABLE', `the pods of ${workload.manifest.label}`];
  const problem = {
    at,
    subject: workload.manifest.label,
    fix: 'Remove tls here, so that Istio picks mutual TLS or plaintext for each pod.',
  };
  if (mode === 'ISTIO_MUTUAL') {
    const reason =
      inMesh === false
        ? 'have no sidecar'
        : server?.string === 'DISABLE' && `have it turned off by ${server.manifest.label}`;
    return reason
      ? { ...problem, message: `Callers use Istio's mutual TLS, but ${pods} ${reason}. Requests get 503.` }
      : undefined;
  }
  if (server?.string === 'STRICT' && inMesh !== false) {
    const message = `With mode ${mode} callers do not use Istio's mutual TLS, which ${server.manifest.label} requires of them for ${pods}. Requests get 503.`;
    return { ...problem, message, severity: inMesh ? Severity.ERROR : Severity.WARNING };
  }
  const isTlsAlready =
    protocol.value === AppProtocol.TCP &&
    destination.path[1] === 'tls' &&
    listeners.every((each) => each.protocol === 'TCP');
  const message = `${path.entry.label} passes the client's TLS on, and this wraps it in TLS once more. The handshake fails.`;
  return isTlsAlready && mode !== 'DISABLE' ? { ...problem, message } : undefined;
}

/** Whether a rule of an ALLOW policy can match some of a path's requests. */
function mayAllow(rule: Field, path: TrafficPath, { number }: Target, fromMesh: boolean): boolean {
  const caller = path.route.internal ? undefined : callerOf(path);
  const fitsSource = (source: Field): boolean => {
    const [namespaces, principals] = [source.get('namespaces').strings, source.get('principals').strings];
    if (!fromMesh) return !namespaces.length && !principals.length;
    const homes = principals.map((each) => /\/ns\/([^/]+)\//.exec(each)?.[1] ?? '*');
    return (
      !caller ||
      [namespaces, homes].every(
        (list) => !list.length || list.some((each) => each.includes('*') || covers(each, caller)),
      )
    );
  };
  const fitsPort = (to: Field): boolean => {
    const ports = to.get('operation', 'ports').items.map(({ text }) => text);
    return !ports.length || number === undefined || ports.includes(String(number));
  };
  const [from, to] = [rule.get('from').items, rule.get('to').items];
  return (!from.length || from.some((each) => fitsSource(each.get('source')))) && (!to.length || to.some(fitsPort));
}

function denied(index: ManifestIndex, path: TrafficPath, target: Target, fromMesh: boolean): Problem | undefined {
  const { workload, number } = target;
  if (path.entry.kind === 'Service' && path.route.internal) return undefined;
  const policies = authorizationOf(index, workload).filter((policy) => actionOf(policy) === 'ALLOW');
  const rules = policies.flatMap((policy) => policy.get('spec', 'rules').items);
  if (
    !policies.length ||
    isInIstio(index, workload) === false ||
    rules.some((rule) => mayAllow(rule, path, target, fromMesh))
  ) {
    return undefined;
  }
  const caller = fromMesh ? callerOf(path) : undefined;
  const origin = fromMesh ? (caller ? `from the namespace ${caller}` : 'from a proxy') : 'with no identity in the mesh';
  return {
    at: policies[0].get('spec', 'rules'),
    subject: workload.manifest.label,
    message: `No ALLOW rule for the pods of ${workload.manifest.label} matches the traffic of ${path.entry.label}, which comes ${origin} to their port ${number}. It gets 403, "RBAC: access denied".`,
    fix: `Add a rule ${caller ? `with from.source.namespaces: [${caller}] and ` : 'with '}to.operation.ports: ["${number}"], which is the port of the pods and not of the Service.`,
  };
}

/** The kubelet is outside the mesh, so Istio passes its probes on for it, unless it is told not to. */
function probeRefused(index: ManifestIndex, workload: Workload): Problem | undefined {
  const at = workload.pod.get('metadata', 'annotations', 'sidecar.istio.io/rewriteAppHTTPProbers');
  if (at.text !== 'false' || sidecarOf(index, workload) !== ServiceMesh.ISTIO) return undefined;
  const ports = runningContainers(workload.pod).flatMap((container) =>
    ['readinessProbe', 'livenessProbe'].flatMap(
      (probe) => probedPort(container, container.get(probe, 'httpGet')) ?? [],
    ),
  );
  if (!ports.some((port) => mtlsModeOf(index, workload, port)?.string === 'STRICT')) return undefined;
  return {
    at,
    severity: Severity.WARNING,
    message:
      "The kubelet's probes reach the sidecar as plaintext, which STRICT mutual TLS resets. The pods never become ready, or are restarted.",
    fix: 'Remove this annotation.',
  };
}
