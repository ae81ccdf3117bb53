import { backendAt, type Target, targetPortOf } from '../../model/backend';
import type { Cluster } from '../../model/cluster';
import { unique } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import { networkHandlerOf } from '../../model/pod-shutdown';
import { type Rule, Severity } from '../../model/rule';
import { listOf, quote } from '../../model/text';
import { runningContainers, type Workload } from '../../model/workload';
import { selectedJobs } from './selected-jobs';
import { KUBERNETES_DOCS } from './each-path';
import { servicesOf } from './selectors';

const SOURCE = `${KUBERNETES_DOCS}/services-networking/service/#field-spec-ports`;
/** Ports of the proxies that a service mesh injects, which no manifest shows. */
const INJECTED = /^(linkerd-|http-envoy-prom$|150\d\d$|419\d$)/;

const PROBES = ['readinessProbe', 'livenessProbe', 'startupProbe'];

const unknownName: Rule = {
  id: 'target-port-unknown',
  severity: Severity.ERROR,
  summary: "A Service's targetPort is the name of no container port.",
  explanation:
    'The name is looked up in each pod, with its protocol. A pod that lacks it is left out of the endpoints, however Ready it is.',
  source: SOURCE,
  check({ cluster, report }) {
    for (const { at, port, targets } of undeclaredPorts(cluster)) {
      if (typeof port !== 'string' || /^\d+$/.test(port)) continue;
      const protocol = at.get('protocol').string ?? 'TCP';
      report({
        at: at.get('targetPort'),
        subject: port,
        restsOn: containerPorts(targets).map((each) => each.get('name')),
        message: `No container of ${targets[0].workload.manifest.label} has a ${protocol} port named ${quote(port)}, so this port of the Service has no endpoints.`,
        fix: containerPorts(targets).some((each) => each.get('name').string === port)
          ? `Give this port and the container's the same protocol.`
          : `Set targetPort to ${listOf(declaredPorts(targets, at)) || 'the port number'}, or name the container's port ${port}.`,
        // Charts keep the port of an exporter that is switched off.
        ...(isExtraPort(at, targets, cluster) && {
          severity: Severity.INFO,
          fix: `Remove this port, or give the pod a port named ${port}.`,
        }),
      });
    }
  },
};

const otherNumber: Rule = {
  id: 'target-port-undeclared',
  severity: Severity.WARNING,
  summary: 'A Service sends traffic to a port other than those that its pods declare.',
  explanation:
    'A container may listen on a port that it does not declare, but more often the number is wrong. An omitted `targetPort` equals `port`.',
  source: SOURCE,
  check({ cluster, report }) {
    for (const { at, port, targets } of undeclaredPorts(cluster)) {
      const listed = declaredPorts(targets, at);
      const declared =
        listed.length || !isOnlyWayIn(at, targets[0], cluster) ? listed : probedPorts(targets[0].workload);
      // A headless Service may have a port only because it must have one.
      const onlyForDns =
        at.manifest.get('spec', 'clusterIP').string === 'None' && !cluster.pathsThrough(at.manifest).length;
      if (
        typeof port !== 'number' ||
        !declared.length ||
        onlyForDns ||
        targets.some((target) => mentions(target, port))
      ) {
        continue;
      }
      const isSet = at.get('targetPort').exists;
      report({
        at: at.get('targetPort'),
        severity: isExtraPort(at, targets, cluster) ? Severity.INFO : undefined,
        message: `Traffic goes to port ${port}${isSet ? '' : ', since targetPort defaults to port'}, but ${targets[0].workload.manifest.label} declares no such ${at.get('protocol').string ?? 'TCP'} port. Unless it listens there anyway, connections are refused.`,
        fix: `Set targetPort to ${listOf(declared)}, or declare containerPort: ${port}.`,
      });
    }
  },
};

const tooWide: Rule = {
  id: 'selector-too-wide',
  severity: Severity.WARNING,
  summary: 'A Service also selects pods that do not have its port.',
  explanation:
    'A selector takes every pod that has its labels, such as a worker or a migration Job of the same release. With a numeric `targetPort`, each of them is an endpoint.',
  source: SOURCE,
  check({ cluster, report }) {
    const { index } = cluster;
    for (const problem of selectedJobs(cluster)) report(problem);
    for (const service of index.ofKind('Service')) {
      const [stray] = service.get('spec', 'ports').items.flatMap((at) => {
        const port = targetPortOf(at);
        const { targets } = backendAt(index, at);
        const meant = targets.find(({ declared }) => declared);
        if (typeof port !== 'number' || !meant) return [];
        const other = targets.find((target) => !target.declared && !mentions(target, port));
        return other ? [{ port, meant: meant.workload.manifest.label, other: other.workload.manifest.label }] : [];
      });
      if (!stray || service.get('spec', 'clusterIP').string === 'None') continue;
      report({
        at: service.get('spec', 'selector'),
        message: `The selector also matches the pods of ${stray.other}, which do not declare port ${stray.port}. Unless they listen there anyway, their share of the connections is refused.`,
        fix: `Add a label to the selector that only the pods of ${stray.meant} have.`,
      });
    }
  },
};

interface Undeclared {
  readonly at: Field;
  readonly port: string | number;
  readonly targets: readonly Target[];
}

/** The ports of Services whose target none of their workloads declares. */
function undeclaredPorts({ index }: Cluster): Undeclared[] {
  return index.ofKind('Service').flatMap((service) =>
    service.get('spec', 'ports').items.flatMap((at) => {
      const port = targetPortOf(at);
      const { targets } = backendAt(index, at);
      const isMissing = port !== undefined && targets.length > 0 && !targets.some(({ declared }) => declared);
      return isMissing && !INJECTED.test(String(port)) ? [{ at, port, targets }] : [];
    }),
  );
}

function containerPorts([{ workload }]: readonly Target[]): Field[] {
  return runningContainers(workload.pod).flatMap((container) => container.get('ports').items);
}

/** The ports that could serve a Service's port. A name resolves only within its protocol, and a number in any. */
function declaredPorts(targets: readonly Target[], servicePort: Field): (string | number)[] {
  const protocolOf = (port: Field): string => port.get('protocol').string ?? 'TCP';
  const all = containerPorts(targets);
  const fitting = all.filter((port) => protocolOf(port) === protocolOf(servicePort));
  if (!fitting.length) return unique(all.flatMap((port) => port.get('containerPort').number ?? []));
  return unique(fitting.flatMap((port) => port.get('name').string ?? port.get('containerPort').number ?? []));
}

/** Whether no route uses a port, and another port of its Service is right, so that no other port can be meant. */
function isExtraPort(at: Field, targets: readonly Target[], cluster: Cluster): boolean {
  const isRouted = cluster
    .pathsThrough(at.manifest)
    .some(({ route, backend }) => !route.internal && backend.servicePort?.value === at.value);
  if (isRouted) return false;
  const reachedBy = (service: Manifest): unknown[] =>
    service
      .get('spec', 'ports')
      .items.flatMap((port) => backendAt(cluster.index, port).targets.flatMap(({ declared }) => declared?.value ?? []));
  if (!reachedBy(at.manifest).length) return false;
  // A declared port that no Service reaches is probably the one that was meant.
  const reached = new Set(servicesOf(cluster.index).get(targets[0].workload.manifest)?.flatMap(reachedBy));
  return containerPorts(targets).every((port) => reached.has(port.value) || port.get('protocol').string === 'UDP');
}

/** Whether this is a workload's only Service port, with targetPort equal to port. The probes then show the right port. */
function isOnlyWayIn(servicePort: Field, { workload }: Target, { index }: Cluster): boolean {
  const isAlone =
    servicesOf(index).get(workload.manifest)?.length === 1 && !servicePort.manifest.get('spec', 'ports', 1).exists;
  return isAlone && targetPortOf(servicePort) === servicePort.get('port').number;
}

function probedPorts({ pod }: Workload): number[] {
  const probes = runningContainers(pod).flatMap((each) => PROBES.map((probe) => each.get(probe)));
  return unique(probes.flatMap((probe) => networkHandlerOf(probe).get('port').number ?? []));
}

/** Whether a probe, an argument or a variable about ports shows that the pod listens on a port that it does not declare. */
function mentions({ workload }: Target, port: number): boolean {
  return probedPorts(workload).includes(port) || configures(workload.pod, port);
}

/** Whether an argument, a probe's command or a variable about ports has this number. */
export function configures(pod: Field, port: number): boolean {
  return runningContainers(pod).some((container) => {
    const variables = container
      .get('env')
      .items.filter((each) => /PORT$|LISTEN|BIND|ADDR/i.test(each.get('name').string ?? ''));
    const words = [
      ...container.get('command').strings,
      ...container.get('args').strings,
      ...PROBES.flatMap((probe) => container.get(probe, 'exec', 'command').strings),
      ...variables.map((each) => each.get('value').text ?? ''),
    ];
    return words.some((word) => word.split(/[\s=:]/).includes(String(port)));
  });
}

export const TARGET_PORT_RULES = [unknownName, otherNumber, tooWide];
