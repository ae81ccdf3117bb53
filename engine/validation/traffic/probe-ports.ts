import { targetPortOf } from '../../model/backend';
import type { Field, Manifest } from '../../model/manifest';
import { networkHandlerOf } from '../../model/pod-shutdown';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf, quote } from '../../model/text';
import { findPodPort, runningContainers } from '../../model/workload';
import { PROBE_DOCS } from './containers';
import { servicesOf } from './selectors';
import { nameOf } from './each-shutdown';
import { configures } from './target-ports';

const OUTCOMES = Object.entries({
  readinessProbe: 'The pod never becomes ready, and gets no traffic.',
  startupProbe: 'The pod never starts, and gets no traffic.',
  livenessProbe: 'The probe cannot tell whether the pod is alive.',
});

const unknownPort: Rule = {
  id: 'probe-port-unknown',
  severity: Severity.ERROR,
  summary: 'A probe asks a port that its container does not have.',
  explanation:
    "The kubelet looks a name up in the container's own `ports`, and dials a number on the pod itself, never through the " +
    'Service. A readiness or startup probe that cannot pass keeps the pod unready for ever.',
  source: PROBE_DOCS,
  check({ cluster: { index }, report }) {
    for (const { pod, manifest } of index.workloads) {
      const services = servicesOf(index).get(manifest) ?? [];
      for (const container of runningContainers(pod)) {
        const seen = new Set<unknown>();
        for (const [probe, outcome] of OUTCOMES) {
          const at = networkHandlerOf(container.get(probe)).get('port');
          if (!at.exists || seen.has(at.value)) continue;
          seen.add(at.value);
          const fault =
            onNode(networkHandlerOf(container.get(probe)), pod) ??
            unknownName(at, container) ??
            portOfService(at, pod, services) ??
            (probe === 'readinessProbe' ? undeclared(at, container, pod, services) : undefined);
          if (!fault) continue;
          const severity = probe === 'livenessProbe' ? Severity.WARNING : fault.severity;
          report({ ...fault, severity, message: `The ${probe} of ${nameOf(container)} ${fault.message}. ${outcome}` });
        }
      }
    }
  },
};

/** The kubelet dials from the node, so a loopback address is the node's. */
function onNode(handler: Field, pod: Field): Problem | undefined {
  const at = handler.get('host');
  if (!/^(localhost|127\.0\.0\.1)$/.test(at.string ?? '') || pod.get('spec', 'hostNetwork').boolean) return undefined;
  return {
    at,
    severity: Severity.WARNING,
    message: `asks a port of ${at.string}, which to the kubelet is the node and not the pod`,
    fix: 'Remove host. For a Host header, use httpHeaders.',
  };
}

function unknownName(at: Field, container: Field): Problem | undefined {
  const names = container.get('ports').items.flatMap((port) => port.get('name').string ?? []);
  if (!at.string || /^\d+$/.test(at.string) || names.includes(at.string)) return undefined;
  return {
    at,
    subject: at.string,
    restsOn: container.get('ports').items.map((port) => port.get('name')),
    message: `asks the port ${quote(at.string)}, which that container does not declare`,
    fix: `Use ${listOf([...names, 'the port number'])}, or declare a port named ${at.string}.`,
  };
}

function portOfService(at: Field, pod: Field, services: readonly Manifest[]): Problem | undefined {
  if (at.number === undefined || findPodPort(pod, at.number).declared) return undefined;
  const ports = services.flatMap((service) => service.get('spec', 'ports').items);
  const mistaken = ports.find((port) => port.get('port').number === at.number);
  if (!mistaken || ports.some((port) => targetPortOf(port) === at.number)) return undefined;
  return {
    at,
    severity: Severity.WARNING,
    message: `asks port ${at.number}, which is the port of ${mistaken.manifest.label} and not one that the pod declares`,
    fix: `Use the targetPort, ${targetPortOf(mistaken)}.`,
  };
}

/** A management port is often left undeclared, but then the container's settings tend to show it. */
function undeclared(at: Field, container: Field, pod: Field, services: readonly Manifest[]): Problem | undefined {
  const ports = container.get('ports').items;
  const [port, declared] = [at.number, ports.at(0)?.get('containerPort').number];
  if (port === undefined || declared === undefined || ports.length !== 1 || pod.get('spec', 'containers', 1).exists) {
    return undefined;
  }
  const targets = services.flatMap((service) => service.get('spec', 'ports').items.map(targetPortOf));
  const isShown = findPodPort(pod, port).declared || targets.includes(port) || configures(pod, port);
  // Probes that agree on a port are a choice, and not a slip.
  const isRepeated = networkHandlerOf(container.get('livenessProbe')).get('port').number === port;
  if (isShown || isRepeated || !targets.length) return undefined;
  return {
    at,
    severity: Severity.WARNING,
    message: `asks port ${port}, but only ${declared} is declared, so we assume that nothing listens there`,
    fix: `Use port ${declared}, or declare containerPort: ${port}.`,
  };
}

export const PROBE_PORT_RULES = [unknownPort];
