import { targetPortOf } from '../../model/backend';
import { type Cluster, errorUnlessInferred } from '../../model/cluster';
import { listensOn } from '../../model/listening';
import { type Problem, type Rule, Severity } from '../../model/rule';
import type { TrafficPath } from '../../model/traffic-path';
import { runningContainers } from '../../model/workload';
import { severityOnNodes } from './backends';
import { checkedPort } from './checked-port';
import { eachPath, sentences } from './each-path';
import { HEALTH_REQUEST_RULES, SOURCE, UNHEALTHY } from './health-request';
import { protocolMismatch } from './listeners';
import { type PortProtocol, protocolAt, servingProtocol } from './port-protocol';

/** The status ports of the proxies that Istio and Linkerd inject, which no manifest shows. */
const INJECTED_PORTS = [15020, 15021, 4191];
const KUBE_PROXY_PORT = 10256;
const LOWEST_NODE_PORT = 30000;

const wrongPort: Rule = {
  id: 'health-check-port',
  severity: Severity.ERROR,
  summary: "The balancer's health check asks a port on which nothing listens.",
  explanation:
    "A fixed port is opened on the balancer's target as it is: it must be a container port if the targets are pods, and a " +
    "node port if they are nodes. The Service's own port is neither.",
  source: SOURCE,
  check: eachPath((path) => {
    const port = path.healthCheck.value?.port;
    if (port === 'serving') return udpOnly(path);
    if (typeof port !== 'number' || !path.backend.servicePort) return undefined;
    const judge = { pod: closedOnPod, node: closedOnNode, service: undefined }[path.target.value ?? 'service'];
    const fault = judge?.(path, port);
    return (
      fault && { ...fault, at: path.healthCheck.at ?? path.at, fix: sentences(fault.fix, path.advice.healthCheck) }
    );
  }),
};

const wrongProtocol: Rule = {
  id: 'health-check-protocol',
  severity: Severity.ERROR,
  summary: "The balancer's health check speaks TLS to a plaintext port, or the reverse.",
  explanation:
    'Such a check never passes. What the port speaks is taken from its probes and its names, and never from its number alone.',
  source: SOURCE,
  check: eachPath((path, cluster) => {
    const check = path.healthCheck.value;
    if (!check || check.protocol === 'TCP' || check.protocol === 'GRPC' || trafficFailsToo(path, cluster)) {
      return undefined;
    }
    const [target] = path.backend.targets;
    const fixed = target && checkedPort(path, target);
    const port = check.port === 'serving' ? (servingProtocol(path) ?? asUnsecured(path)) : fixed && protocolAt(fixed);
    if (!port || port.byNumber || port.tls === (check.protocol !== 'HTTP')) return undefined;
    return {
      at: path.healthCheck.at ?? path.at,
      severity: port.sure ? errorUnlessInferred(path) : Severity.WARNING,
      message: `The health check for Service/${path.backend.name} speaks ${check.protocol} to a port that expects ${port.tls ? 'TLS' : 'plaintext'}: ${port.evidence}. It never passes, so ${UNHEALTHY}.`,
      fix: sentences(
        check.followsProtocol
          ? `Check the port that takes the traffic.`
          : `Make the check ${port.tls ? 'HTTPS' : 'HTTP'}.`,
        path.advice.healthCheck,
      ),
    };
  }),
};

/** Whether the traffic to the checked port has the wrong protocol too, which is then the one fault. */
function trafficFailsToo(path: TrafficPath, cluster: Cluster): boolean {
  const portOf = ({ backend: { servicePort } }: TrafficPath): unknown => servicePort && targetPortOf(servicePort);
  const sharing = path.entry.kind === 'Service' ? cluster.pathsThrough(path.entry) : [path];
  return sharing.some((other) => portOf(other) === portOf(path) && protocolMismatch(other));
}

/** With no other sign, a port whose traffic is passed on is plaintext, unless its listener's number is one for TLS. */
function asUnsecured({ backendProtocol, listeners }: TrafficPath): PortProtocol | undefined {
  const port = backendProtocol.value === 'passthrough' ? listeners.at(0)?.port : undefined;
  if (port === undefined || String(port).endsWith('443')) return undefined;
  return { tls: false, evidence: `it takes port ${port}'s traffic as it is`, sure: false };
}

/** No balancer checks over UDP, so a check of the serving port finds nothing unless the pod has it on TCP too. */
function udpOnly({ listeners, target, backend, healthCheck, at, advice }: TrafficPath): Problem | undefined {
  if (listeners.at(0)?.protocol !== 'UDP' || target.value !== 'pod') return undefined;
  const [first] = backend.targets;
  if (!first) return undefined;
  const declared = runningContainers(first.workload.pod)
    .flatMap((container) => container.get('ports').items)
    .filter((port) => port.get('containerPort').number === first.number);
  if (!declared.length || declared.some((port) => port.get('protocol').string !== 'UDP')) return undefined;
  return {
    at: healthCheck.at ?? at,
    severity: Severity.WARNING,
    message: `The health check for Service/${backend.name} connects over TCP to port ${first.number}, which the pod declares for UDP only. With nothing listening there, ${UNHEALTHY}.`,
    fix: sentences('Check a TCP port of the pod.', advice.healthCheck),
  };
}

function closedOnPod(path: TrafficPath, port: number): Omit<Problem, 'at'> | undefined {
  const { targets, servicePort, name } = path.backend;
  if (!servicePort || INJECTED_PORTS.includes(port) || targets.some((target) => listensOn(target, port))) {
    return undefined;
  }
  const serving = targets.at(0)?.number ?? targetPortOf(servicePort);
  const mistaken = ['port', 'nodePort'].find((key) => servicePort.get(key).number === port);
  if (typeof serving !== 'number' || serving === port || (!targets.length && !mistaken)) return undefined;
  return {
    severity: mistaken && targets.some(({ declared }) => declared) ? errorUnlessInferred(path) : Severity.WARNING,
    message: `The health check for Service/${name} asks port ${port} of each pod, which is ${mistaken ? `the Service's ${mistaken} and ` : ''}no container port. With nothing listening there, ${UNHEALTHY}.`,
    fix: `Check port ${serving}, or leave the port out.`,
  };
}

function closedOnNode(path: TrafficPath, port: number): Omit<Problem, 'at'> | undefined {
  const { targets, servicePort, name } = path.backend;
  const onHost = targets.some(
    ({ workload: { pod } }) =>
      pod.get('spec', 'hostNetwork').boolean ||
      runningContainers(pod).some((container) =>
        container.get('ports').items.some((each) => each.get('hostPort').number === port),
      ),
  );
  if (!servicePort || onHost || port === KUBE_PROXY_PORT || port >= LOWEST_NODE_PORT) return undefined;
  const isOfPod = targets.some((target) => listensOn(target, port));
  if (servicePort.get('nodePort').number === port) return undefined;
  return {
    severity: isOfPod ? severityOnNodes(path) : Severity.WARNING,
    message: `The health check for Service/${name} asks port ${port} of each node, but that is ${isOfPod ? 'a container port' : 'no node port'}. With nothing listening there, the balancer marks every node unhealthy.`,
    fix: 'Leave the port out, or pin a nodePort on the Service and check that.',
  };
}

export const HEALTH_RULES = [...HEALTH_REQUEST_RULES, wrongPort, wrongProtocol];
