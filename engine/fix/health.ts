import type { Target } from '../model/backend';
import { unique } from '../model/collections';
import { allOf, type Cure, type WantedCheck } from '../model/cure';
import type { KeyedFinding } from '../model/finding';
import { servingContainer } from '../model/pod-shutdown';
import type { TrafficPath } from '../model/traffic-path';
import { servingTargets } from '../validation/traffic/each-path';
import { httpProbesOf } from '../validation/traffic/port-protocol';
import { onEachPath, type Remedy } from './remedy';

/** What the pod is known to answer: its readiness probe, or else another of its HTTP probes. */
function checkOf(target: Target): Omit<WantedCheck, 'hasPort'> | undefined {
  const container = servingContainer(target);
  const probe = container && httpProbesOf(container).at(0);
  if (probe?.port === undefined) return undefined;
  const { tls, port } = probe;
  return { tls, path: probe.path.replace(/^\/?/, '/'), port, followsTraffic: port === target.number };
}

function wantedOn(path: TrafficPath): WantedCheck | string {
  const checks = servingTargets(path).map(checkOf);
  const [check] = checks;
  if (!check) return 'No HTTP probe in the input shows what the pods answer.';
  if (unique(checks.map((each) => JSON.stringify(each))).length > 1) return "The Service's pods have different probes.";
  const [asked, reachesPods] = [path.healthCheck.value?.port, path.target.value === 'pod'];
  const hasPort = asked === 'serving' ? check.followsTraffic : asked === check.port && reachesPods;
  if (check.followsTraffic || reachesPods) return { ...check, hasPort };
  return `The probe asks port ${check.port}, which the balancer reaches only if it sends to pod addresses.`;
}

export const followProbe: Remedy = {
  rules: ['health-check-path', 'health-check-port', 'health-check-protocol'],
  props: 'readinessPath',
  keepsElsewhere: ({ healthCheck }) => healthCheck.value,
  cure: ([{ paths }], context) =>
    onEachPath(paths, context, (own, path) => {
      const wanted = wantedOn(path);
      return typeof wanted === 'string' ? wanted : own.healthCheck?.(path, context.cluster, wanted);
    }),
};

/** Traffic already goes to the port, so to wait until it is open takes no guess, as a path would. */
function probePort({ at: container, paths = [] }: KeyedFinding): Cure {
  const asksRoot = ({ healthCheck }: TrafficPath): boolean => !healthCheck.at && healthCheck.value?.only200 === true;
  if (paths.some(asksRoot) && !httpProbesOf(container).length) {
    return "The balancer's health check needs a path that answers 200, and the input shows none.";
  }
  const targets = paths.flatMap(servingTargets).filter((target) => servingContainer(target)?.value === container.value);
  const [target] = targets;
  const isSure = ({ number, declared, container: holder }: Target): boolean =>
    number !== undefined &&
    (declared ? declared.get('protocol').string !== 'UDP' : holder?.get('ports').exists === false);
  if (!target || !targets.every(isSure)) return 'The container does not declare the port that takes the traffic.';
  if (targets.some(({ number }) => number !== target.number)) return 'It serves several ports. Choose one to probe.';
  const probe = { tcpSocket: { port: target.declared?.get('name').string ?? target.number }, periodSeconds: 5 };
  return [{ at: container.get('readinessProbe'), value: probe }];
}

export const addReadiness: Remedy = {
  rules: ['no-readiness-probe'],
  props: 'readinessPath',
  cure: (findings) => allOf(findings.map(probePort)),
};
