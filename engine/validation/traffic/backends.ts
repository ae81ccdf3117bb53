import { absent } from '../../model/absent';
import { resolveBackend, serviceType, targetPortOf } from '../../model/backend';
import { type Cluster, errorUnlessInferred } from '../../model/cluster';
import { Declared } from '../../model/declared';
import type { Field, Manifest } from '../../model/manifest';
import { addressOf, placesOfValue, portNamesAndNumbers } from '../../model/rests-on';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf, quote } from '../../model/text';
import type { TrafficPath } from '../../model/traffic-path';
import { Topic } from './already-reported';
import { eachPath, KUBERNETES_DOCS, sentences } from './each-path';
import { labelFrom, type Lookalike, findLookalike } from './lookalikes';
import { servicesOf } from './selectors';

const SOURCE = `${KUBERNETES_DOCS}/services-networking/ingress/`;

const noService: Rule = {
  id: 'backend-service-missing',
  severity: Severity.ERROR,
  summary: 'A route names a Service that does not exist.',
  explanation:
    'The route answers 503, and some controllers stop updating the whole balancer. A name that resembles nothing is left alone, since that Service may be outside the input, unless `--complete` says that it is not.',
  source: SOURCE,
  check: eachPath((path, cluster) => {
    const { backend, entry } = path;
    if (backend.service || backend.madeFrom || backend.port === 'use-annotation') return undefined;
    const outside = entry.annotation(Declared.OUTSIDE_SERVICES).text?.split(',') ?? [];
    if (outside.some((name) => name.trim() === backend.name)) return undefined;
    const likely = likelyService(path, cluster);
    if (!likely) return absent(cluster.settings, path.at, 'Service', backend.name, resultOn(path));
    // A Service with no namespace may be applied to the one where the route looks.
    const mayLandThere = likely.manifest.name === backend.name && !likely.manifest.namespace;
    return {
      at: path.at,
      subject: backend.name,
      restsOn: [...placesOfValue(path.at, backend.name), ...addressOf(likely.manifest, entry)],
      severity: cluster.settings.complete ? Severity.ERROR : mayLandThere ? Severity.INFO : likely.severity,
      message: `There is no Service named ${quote(backend.name)} where this route looks, but there is ${labelFrom(entry, likely.manifest)}${mayLandThere ? ', with no namespace' : ''}. ${resultOn(path)}`,
      fix:
        likely.manifest.name === backend.name
          ? `Put the ${entry.kind} and the Service in one namespace.`
          : `Point the route at the Service ${likely.manifest.name}.`,
    };
  }),
};

/** A balancer with health checks of its own is a cloud's, whose controller builds the whole configuration at once. */
function resultOn({ healthCheck }: TrafficPath): string {
  const others = ', and the controller can refuse its whole configuration, so that other routes stop being updated';
  return `Requests on the route fail${healthCheck.value ? others : ''}.`;
}

function likelyService({ backend: { name, port }, entry }: TrafficPath, cluster: Cluster): Lookalike | undefined {
  const { index } = cluster;
  // Paths from routes come before a Service's own, so the first path shows whether any route reaches it.
  const isRouted = (service: Manifest): boolean => (cluster.pathsThrough(service).at(0)?.entry ?? service) !== service;
  const workload = ['Deployment', 'StatefulSet', 'DaemonSet', 'Rollout']
    .map((kind) => index.find(kind, name, entry))
    .find(Boolean);
  const ofWorkload =
    workload &&
    servicesOf(index)
      .get(workload)
      ?.find((service) => !isRouted(service));
  // If the input has one Service, nothing reaches it and it has this port, the route probably means it.
  const services = index.ofKind('Service');
  const lone = services.length === 1 && !cluster.pathsThrough(services[0]).length ? services[0] : undefined;
  const fits = lone && resolveBackend(index, entry, lone.name, port).servicePort;
  const likely = ofWorkload ?? (fits && lone);
  return (
    findLookalike(index, 'Service', name, entry, isRouted) ??
    (likely && { manifest: likely, severity: Severity.WARNING })
  );
}

const noPort: Rule = {
  id: 'backend-port-missing',
  severity: Severity.ERROR,
  summary: 'A route names a port that its Service does not have.',
  explanation:
    "A route refers to the Service's `port` or to that port's name, not to `targetPort` or the container's port.",
  source: SOURCE,
  check: eachPath((path) => {
    const { service, servicePort, port } = path.backend;
    if (servicePort?.get('protocol').string === 'UDP' && path.entry !== service) return onlyUdp(path, servicePort);
    if (
      !service ||
      servicePort ||
      port === undefined ||
      port === 'use-annotation' ||
      serviceType(service) === 'ExternalName'
    ) {
      return undefined;
    }
    const ports = service.get('spec', 'ports').items;
    const byTarget = ports.find((each) => targetPortOf(each) === port);
    const numbers = (byTarget ? [byTarget] : ports).flatMap((each) => each.get('port').number ?? []);
    if (!numbers.length || numbers.includes(Number(port))) return undefined;
    const isTolerated = byTarget && path.acceptsTargetPort;
    return {
      at: path.at,
      subject: String(port),
      restsOn: [...placesOfValue(path.at, port), ...portNamesAndNumbers(service)],
      severity: isTolerated ? Severity.WARNING : Severity.ERROR,
      message: `${service.label} has no port ${quote(port)}${byTarget ? '; that is its targetPort' : ''}. ${isTolerated ? 'This controller accepts that, but on any other the route' : 'The route'} has no backend, and its requests fail.`,
      fix: `Use the port number ${listOf(numbers)}.`,
    };
  }),
};

function onlyUdp({ entry }: TrafficPath, servicePort: Field): Problem {
  return {
    at: servicePort.get('protocol'),
    severity: Severity.WARNING,
    message: `${entry.label} sends HTTP to this port, which is UDP only. The route has no TCP backend, and its requests fail.`,
    fix: "Make this port and the container's TCP, or route to another port.",
  };
}

const noNodePort: Rule = {
  id: 'node-port-missing',
  severity: Severity.ERROR,
  summary: 'The balancer sends traffic to nodes, and the Service has no node port.',
  explanation:
    'A ClusterIP Service has none, nor has one with `allocateLoadBalancerNodePorts: false`. The controller then cannot build the backend.',
  source: `${KUBERNETES_DOCS}/services-networking/service/#type-nodeport`,
  check: eachPath((path) => {
    const { service } = path.backend;
    if (!service || !lacksNodePort(path)) return undefined;
    const isClusterIp = serviceType(service) === 'ClusterIP';
    return {
      at: isClusterIp ? (path.target.at ?? path.at) : service.get('spec', 'allocateLoadBalancerNodePorts'),
      // A controller's default target can be changed where the input does not show it.
      severity: path.target.at ? errorUnlessInferred(path) : Severity.WARNING,
      message: `The balancer targets nodes${path.target.at ? '' : ' by default'}, but ${service.label} ${isClusterIp ? 'is of type ClusterIP' : 'allocates no node ports'}. No backend is built, and no traffic arrives.`,
      fix: sentences(
        isClusterIp ? 'Make the Service type: NodePort.' : 'Remove allocateLoadBalancerNodePorts.',
        path.advice.podTargets && `Or else target pods. ${path.advice.podTargets}`,
      ),
    };
  }, Topic.TARGET),
};

/** For a fault that follows from node targets. An Ingress's default target can be changed where the input does not show it. */
export function severityOnNodes(path: TrafficPath): Severity {
  return path.target.state === 'set' || path.entry.kind === 'Service' ? errorUnlessInferred(path) : Severity.WARNING;
}

export function lacksNodePort({ target, backend: { service, servicePort } }: TrafficPath): boolean {
  if (target.value !== 'node' || !service || !servicePort) return false;
  const allocates = service.get('spec', 'allocateLoadBalancerNodePorts').boolean !== false;
  return serviceType(service) === 'ClusterIP' || (!allocates && !servicePort.get('nodePort').number);
}

export const BACKEND_RULES = [noService, noPort, noNodePort];
