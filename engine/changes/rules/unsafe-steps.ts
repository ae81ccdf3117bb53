import type { Cluster } from '../../model/cluster';
import { memoize } from '../../model/collections';
import type { Manifest } from '../../model/manifest';
import { Severity } from '../../model/rule';
import { someOf } from '../../model/text';
import { ENDPOINT_DELAY } from '../../model/traffic-path';
import { type ComparisonContext, type NeutralRule, oncePerComparison } from '../comparison';
import { type Shift, shiftsOf } from '../reach';
import { type Destination, haveSamePlace } from '../reach/answers';
import { keepsABackend } from '../reach/losses';
import { isSpare } from '../reach/spare-backends';
import { merged, outcomeOf, percent, type RequestProblem, serviceOf } from '../reach/words';
import { isSticky, shareIn } from './weights';

function runs(workload: Manifest | undefined): boolean {
  return !!workload && workload.get('spec', 'replicas').number !== 0;
}

const renamedIn = oncePerComparison(({ renames }) => new Set(renames.values()));

/** The Services that each balancer has as backends, at any weight. */
const registeredIn = memoize(({ routes }: Cluster) => {
  const hops = routes.flatMap((route) => route.hops.map((hop) => ({ route, hop })));
  return new Set(
    hops.map(({ route, hop }) => `${route.balancer} ${route.entry.namespace} ${route.entry.name} ${hop.backend.name}`),
  );
});

/** Live requests that go to a backend before it can take them: its `pods` start only now, or the `cloud` must create it. */
export function earlyStepIn(
  { old, next, request }: Shift,
  context: ComparisonContext,
): { lacks: 'pods' | 'cloud'; to: Destination } | undefined {
  if (!next || !old.destinations.length || next.route.entry.kind === 'Service' || old.front !== next.front) {
    return undefined;
  }
  // A new path or a header for testers has no clients yet.
  if (!haveSamePlace(old, next) && (request.conditions.length > 0 || !keepsABackend(old, next))) return undefined;
  const { counterpart } = context;
  const gaining = next.destinations.filter(({ key, hop }) => hop.share > 0 && !shareIn(old, key));
  const starting = gaining.find(({ hop: { backend } }) => {
    const workloads = backend.targets.map(({ workload }) => workload.manifest);
    return workloads.some(runs) && workloads.every((each) => !runs(counterpart(each)) && !renamedIn(context).has(each));
  });
  if (starting) return { lacks: 'pods', to: starting };
  const { balancer, entry } = old.route;
  const unregistered = gaining.find(
    ({ hop }) =>
      hop.healthCheck.value &&
      hop.release.delay > ENDPOINT_DELAY &&
      !registeredIn(context.before).has(`${balancer} ${entry.namespace} ${entry.name} ${hop.backend.name}`),
  );
  return unregistered && { lacks: 'cloud', to: unregistered };
}

/** A cloud keeps a backend only while a route names its Service. The sentence for one that goes in this change. */
function droppedBackend({ old }: Shift, { after }: ComparisonContext): string {
  const { balancer, entry } = old.route;
  const dropped = old.destinations.find(
    ({ hop }) =>
      hop.share > 0 && !registeredIn(after).has(`${balancer} ${entry.namespace} ${entry.name} ${hop.backend.name}`),
  );
  return dropped
    ? ` No rule here names ${serviceOf(dropped)} any more, so its backend (a NEG, target group or pool) is removed at once, before the new one serves.`
    : '';
}

function reportEarlySteps(
  lacks: 'pods' | 'cloud',
  cause: string,
  context: ComparisonContext,
  fixOf: (service: string) => string,
): void {
  const problems = shiftsOf(context).map((shift): RequestProblem | undefined => {
    const { old, next, request } = shift;
    const step = earlyStepIn(shift, context);
    if (!next || step?.lacks !== lacks) return undefined;
    const { hop } = step.to;
    const service = serviceOf(step.to);
    const change =
      hop.share < 1
        ? `${percent(hop.share)} of the requests go to ${service}`
        : `${outcomeOf(old, request)} → ${service}`;
    const loss = lacks === 'cloud' ? droppedBackend(shift, context) : '';
    return {
      request,
      at: hop.at,
      subject: service,
      message: (names) => `${names}: ${change}, ${cause}${loss}`,
      fix: fixOf(service),
    };
  });
  merged(problems).forEach(context.report);
}

export const backendNotReady: NeutralRule = {
  id: 'backend-not-ready',
  severity: Severity.WARNING,
  summary: 'A route switches or gives weight to pods that start in the same change.',
  explanation: 'The route moves at once, while the pods have yet to start. Deploy them first, and switch afterwards.',
  check(context) {
    const cause = 'whose pods start only with this change. Those requests fail until the pods are ready.';
    reportEarlySteps(
      'pods',
      cause,
      context,
      (service) =>
        `Add ${service} and its pods first, at weight 0 if the route has weights. Send it requests in a later change.`,
    );
  },
};

export const backendNotCreated: NeutralRule = {
  id: 'backend-not-created',
  severity: Severity.WARNING,
  summary: 'A route sends live requests to a backend that the cloud must first create.',
  explanation:
    'A cloud balancer makes a backend only once a route names the Service, and its targets then take a while to register and pass their health checks.',
  check(context) {
    const cause =
      'for which the cloud must first create a backend. Those requests can fail until its targets are healthy.';
    reportEarlySteps(
      'cloud',
      cause,
      context,
      (service) =>
        `Add ${service} to the route at weight 0 first, or under a spare path if the balancer has no weights. Send it requests once its targets are healthy, and drop the old Service last.`,
    );
  },
};

export const backendRemovedEarly: NeutralRule = {
  id: 'backend-removed-early',
  severity: Severity.WARNING,
  summary: 'One side of a weighted route loses its pods while clients still go there.',
  explanation:
    'The pods may stop before the balancer has the new weights, and some balancers keep sticky clients on a backend at weight 0. Move the weight first, and remove the pods last.',
  check(context) {
    const { before, after, counterpart, renames } = context;
    const stopping = context.changes.some(
      (change) => change.before && before.index.workloadOf(change.before) && !runs(change.after),
    );
    const split = stopping ? before.routes.filter(({ hops }) => hops.length > 1) : [];
    for (const hop of split.flatMap(({ hops }) => hops)) {
      const { service, targets } = hop.backend;
      const workloads = targets.map(({ workload }) => workload.manifest).filter(runs);
      if (!service || !workloads.length || workloads.some((each) => runs(counterpart(each)) || renames.has(each))) {
        continue;
      }
      const kept = counterpart(service);
      const isListed = !!kept && after.pathsThrough(kept).length > 0;
      if (!isSpare(service, context) || !(hop.share > 0 || (isListed && isSticky(hop)))) continue;
      const state = hop.share > 0 ? `it still has ${percent(hop.share)} of the requests` : 'the route still lists it';
      const result = isSticky(hop)
        ? 'Clients that are pinned to them get errors, or lose their sessions'
        : 'Requests fail if they stop before the balancer has the new weights';
      context.report({
        at: counterpart(workloads[0])?.get('spec', 'replicas') ?? workloads[0].get(),
        message: `The pods of ${someOf(workloads.map(({ label }) => label))} are removed from ${service.label} while ${state}. ${result}.`,
        fix:
          hop.share > 0
            ? 'Set its weight to 0 first, and wait until its sessions have ended. Remove it in a later change.'
            : `Keep the pods until ${service.label} leaves the route.`,
      });
    }
  },
};
