import { drainProxyOf } from '../../model/drain-proxy';
import type { Field } from '../../model/manifest';
import { networkHandlerOf, servingContainer } from '../../model/pod-shutdown';
import { preStopOf } from '../../model/pre-stop';
import { AppProtocol, portProtocol } from '../../model/protocol';
import { type Rule, Severity } from '../../model/rule';
import { probedPort, runningContainers } from '../../model/workload';
import { isMistyped } from './already-reported';
import { eachTarget, KUBERNETES_DOCS } from './each-path';
import { eachShutdown, nameOf, sleepHook } from './each-shutdown';
import { checkMeshSidecars } from './sidecars';
import { severityOfLack } from './stakes';

export const PROBE_DOCS = `${KUBERNETES_DOCS}/configuration/liveness-readiness-startup-probes/`;
const PROXY = /proxy|nginx|openresty|envoy|caddy|traefik|httpd|varnish|pgbouncer|endpoints-runtime/;
const BYSTANDER = /exporter|metrics|fluent|filebeat|promtail|vector|reload|agent|collector|sync|\blog/;

const noReadiness: Rule = {
  id: 'no-readiness-probe',
  severity: Severity.WARNING,
  summary: 'A container that takes traffic has no readiness probe.',
  explanation:
    'Without one, a pod counts as ready as soon as its process starts. It gets traffic before it listens, and a rollout ' +
    'goes on to stop the old pods. `minReadySeconds` does not hold traffic back.',
  source: PROBE_DOCS,
  check: eachTarget(
    (path, target, { index }) => {
      const container = servingContainer(target);
      if (!container || container.get('readinessProbe').exists || isMistyped(container, 'readinessProbe')) {
        return undefined;
      }
      const standsIn = (other: Field): boolean =>
        other.get('readinessProbe').exists &&
        (is(PROXY, container) ||
          !target.container ||
          probedPort(other, networkHandlerOf(other.get('readinessProbe'))) === target.number);
      if (runningContainers(target.workload.pod).some(standsIn)) return undefined;
      // A startup probe holds traffic back too, so a rollout loses nothing.
      const waits = container.get('startupProbe').exists;
      const port = target.number ?? 'PORT';
      const isHttp = (portProtocol(path.backend).value ?? path.protocol.value) === AppProtocol.HTTP;
      const when = waits
        ? 'even when it has stopped answering'
        : 'before it listens, and requests fail in each rollout';
      return {
        at: container,
        severity: waits ? Severity.INFO : severityOfLack(index, path, target.workload),
        message: `There is no readiness probe on ${nameOf(container)}, so ${path.entry.label} sends a pod traffic ${when}.`,
        fix: isHttp
          ? `Add readinessProbe: {httpGet: {path: /, port: ${port}}} with a path that answers 200, or else a tcpSocket probe.`
          : `Add readinessProbe: {tcpSocket: {port: ${port}}}, or a probe that asks the app itself.`,
      };
    },
    undefined,
    'rollout',
  ),
};

const checkWrittenProxies = eachShutdown(({ container, servesUntil, loss, target, path, cluster: { settings } }) => {
  if (!servesUntil || loss) return undefined;
  return target.workload.pod.get('spec', 'containers').items.map((other) => {
    if (other.value === container.value || preStopOf(other, settings).delay !== 0 || is(BYSTANDER, other)) {
      return undefined;
    }
    if (other.value === drainProxyOf(target.workload.pod)?.container.value) return undefined;
    // A container that stops first and has a probe is how readiness is made to fail early.
    const failsReadinessEarly =
      path.release.holdsUntilUnready && other.get('readinessProbe').exists && !other.get('ports').exists;
    const isBehind = is(PROXY, container) && (other.get('ports').exists || is(/fpm|wsgi|\bapp\b/, other));
    if (failsReadinessEarly || !(isBehind || is(PROXY, other))) return undefined;
    const native = isBehind ? '' : ', or move it to initContainers with restartPolicy: Always';
    return {
      at: other.get('lifecycle', 'preStop'),
      extent: servesUntil,
      message: `In each rollout ${nameOf(other)} is stopped at once, while ${nameOf(container)} serves for ${servesUntil} s more. Requests that need both fail.`,
      fix: `Give it ${sleepHook(Math.ceil(servesUntil), settings)}${native}.`,
    };
  });
});

const stopsEarly: Rule = {
  id: 'sidecar-stops-first',
  severity: Severity.WARNING,
  summary: 'Of an app and the proxy beside it, one stops while the other still serves.',
  explanation:
    'Ordinary containers are all signalled at once, and a preStop hook delays only its own. A native sidecar, which is an ' +
    'init container with `restartPolicy: Always`, is stopped after the app. ' +
    "A mesh's sidecar that is not native stops after 5 s (Istio) or at once (Linkerd); where the input does not say " +
    'which it is, this is a note.',
  source: `${KUBERNETES_DOCS}/workloads/pods/sidecar-containers/`,
  check(context) {
    checkWrittenProxies(context);
    checkMeshSidecars(context);
  },
};

/** Whether a container's name, or the last part of its image's, says that it is of some kind. */
function is(kind: RegExp, container: Field): boolean {
  const image = container.get('image').string ?? '';
  return kind.test(`${container.get('name').string} ${image.slice(image.lastIndexOf('/') + 1).split(/[:@]/)[0]}`);
}

export const CONTAINER_RULES = [noReadiness, stopsEarly];
