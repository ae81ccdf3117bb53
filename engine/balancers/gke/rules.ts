import type { ChangeRule } from '../../model/change';
import type { Cluster } from '../../model/cluster';
import type { Field } from '../../model/manifest';
import type { SpotNodes } from '../../model/node-notice';
import { type Problem, type Rule, Severity } from '../../model/rule';
import type { TrafficPath } from '../../model/traffic-path';
import { healthCheckMove } from '../shared/health-check-moves';
import { spotCheck } from '../shared/spot-rule';
import { GKE_DOCS } from './facts';

export const GKE_INGRESS = 'GkeIngress';
export const GKE_GATEWAY = 'GkeGateway';

function googlePaths(cluster: Cluster): TrafficPath[] {
  return [...cluster.pathsOf(GKE_INGRESS), ...cluster.pathsOf(GKE_GATEWAY)];
}

/** Google Cloud refuses a health check whose timeout is over its interval. The figures are those in force. */
export function slowCheckProblem(check: Field, timeout: number, interval: number): Problem | undefined {
  if (timeout <= interval) return undefined;
  const written = check.get('timeoutSec');
  return {
    at: written.exists ? written : check.get('checkIntervalSec'),
    message:
      `The health check's timeout, ${timeout} s${written.exists ? '' : ' when it is not set'}, is over its interval ` +
      `of ${interval} s. Google Cloud refuses such a check, so the balancer is not updated.`,
    fix: `Set timeoutSec: ${interval}, or raise checkIntervalSec to ${timeout}.`,
  };
}

const SPOT: SpotNodes = {
  name: "Google's Spot nodes",
  seconds: 15,
  marks: {
    'cloud.google.com/gke-spot': 'true',
    'cloud.google.com/gke-preemptible': 'true',
    'cloud.google.com/gke-provisioning': 'spot',
    'cloud.google.com/compute-class': 'autopilot-spot',
  },
};

export const spotPods: Rule = {
  id: 'gke-spot-cuts-drain',
  severity: Severity.WARNING,
  summary: "Pods run on Google's Spot nodes, which leave no time to drain.",
  explanation:
    'A preempted pod gets about 15 s, whatever its grace period, and a Google balancer takes about 60 s to stop sending ' +
    'to it. Run such pods on ordinary nodes, or have clients retry.',
  source: `${GKE_DOCS}/how-to/autopilot-spot-pods`,
  check: spotCheck(() => [SPOT]),
};

export const healthPortMoved: ChangeRule = {
  id: 'gke-health-port-moved',
  severity: Severity.WARNING,
  summary: "A Google balancer's health check moves to a port that the running pods lack.",
  explanation:
    'One health check covers old and new pods, and changes at once. The old pods fail it within seconds, so nothing ' +
    'serves until the new ones are ready. Open the new port in one change and move the check in the next.',
  source: `${GKE_DOCS}/how-to/ingress-configuration#direct_health`,
  check(context) {
    for (const path of googlePaths(context.after)) {
      const problem = healthCheckMove(path, 'port', context);
      if (problem) context.report(problem);
    }
  },
};
