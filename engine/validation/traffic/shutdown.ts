import { Declared, DrainEnv } from '../../model/declared';
import { ProxyEnv } from '../../model/drain-proxy';
import type { Field } from '../../model/manifest';
import { closesConnections, type Loss, variableOf } from '../../model/pod-shutdown';
import { preStopOf } from '../../model/pre-stop';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { isMistyped, Topic } from './already-reported';
import { eachTarget, KUBERNETES_DOCS, sentences } from './each-path';
import { eachShutdown, nameOf, sleepHook, type ShutdownOnPath, TERMINATION_DOCS } from './each-shutdown';
import { hasNoSuccessor, severityOfNoDelay } from './stakes';

const HOOK_DOCS = `${KUBERNETES_DOCS}/containers/container-lifecycle-hooks/`;

/** No shorter sleep is advised, since a busy control plane is slower than any balancer's figure. */
const LEAST_SLEEP = 10;
/** What is advised for the app's own shutdown: the default grace period. */
const TIME_TO_STOP = 30;

/** A check that words one cause of a loss. */
function onLoss(
  cause: Loss['cause'],
  judge: (shutdown: ShutdownOnPath, loss: Loss) => Problem | undefined,
): Rule['check'] {
  return eachShutdown((shutdown) => {
    // No delay can move the traffic to a pod that is not there yet.
    if (hasNoSuccessor(shutdown.cluster.index, shutdown.target.workload.manifest)) return undefined;
    const problem = shutdown.loss?.cause === cause ? judge(shutdown, shutdown.loss) : undefined;
    return problem && shutdown.loss && { ...problem, extent: shutdown.released - shutdown.loss.from };
  });
}

const noDelay: Rule = {
  id: 'no-shutdown-delay',
  severity: Severity.WARNING,
  summary: 'A pod stops while its balancer still sends it requests.',
  explanation:
    'Deleting a pod signals the app and tells the balancer at the same moment, and the balancer is slower. A preStop ' +
    `sleep holds the signal back. An app that serves on after SIGTERM can say so with \`${Declared.DRAIN}: in-app\`.`,
  source: TERMINATION_DOCS,
  check: onLoss('no-delay', (shutdown) => {
    if (isMistyped(shutdown.container, 'lifecycle') || isMistyped(shutdown.container.get('lifecycle'), 'preStop')) {
      return undefined;
    }
    return {
      at: shutdown.preStop.at,
      severity: severityOfNoDelay(shutdown),
      message: `In each rollout ${nameOf(shutdown.container)} is stopped at once, with no preStop sleep, while ${shutdown.path.entry.label} sends it traffic for about ${secondsToLetGo(shutdown)} s more. Unless the app serves on after SIGTERM, those requests fail.`,
      fix: `${sleepFix(shutdown)} If the app drains itself, annotate the ${shutdown.target.workload.manifest.kind} with ${Declared.DRAIN}: in-app.`,
    };
  }),
};

const shortDelay: Rule = {
  id: 'shutdown-delay-too-short',
  severity: Severity.WARNING,
  summary: 'A pod waits before it stops, but not until its balancer has let go.',
  explanation:
    'A proxy in the cluster drops a pod within seconds; a cloud balancer can take a minute or two, and some must then ' +
    'finish their drain. The pod has to serve for all of that time.',
  source: TERMINATION_DOCS,
  check: onLoss(
    'short-delay',
    (shutdown, { from }) =>
      proxyStopsEarly(shutdown, from) ?? {
        at: shutdown.inApp ? delayVariable(shutdown) : shutdown.preStop.at,
        message: `In each rollout ${nameOf(shutdown.container)} stops serving after ${from} s${shutdown.inApp ? '' : ' of preStop sleep'}, but ${shutdown.path.route.internal ? '' : 'the balancer of '}${shutdown.path.entry.label} needs about ${secondsToLetGo(shutdown)} s to let go of it. Requests in between fail or time out.`,
        fix: shutdown.inApp ? delayFix(shutdown) : sleepFix(shutdown),
      },
  ),
};

const held: Rule = {
  id: 'sticky-clients-not-drained',
  severity: Severity.WARNING,
  summary: 'The balancer keeps sticky clients on a stopping pod until its readiness fails, and it fails too late.',
  explanation:
    'A preStop sleep does not move these clients: they stay through the sleep and then meet a closed port. Readiness has ' +
    'to fail while the app still serves. Every `Drain` sees to that.',
  source: 'https://github.com/traefik/traefik/blob/v3.7.9/pkg/server/service/loadbalancer/wrr/wrr.go',
  check: onLoss('held', (shutdown, { from, to }) => {
    const { inApp, proxy, unready, container, path } = shutdown;
    const when = unready === undefined ? 'only once the app has stopped' : `only after ${unready} s`;
    const message = `${path.entry.label} keeps clients with a sticky cookie on a terminating pod until its readiness fails, which happens ${when}. In each rollout they get 502 from ${from} s to about ${to} s after the deletion.`;
    if ((proxy ?? inApp)?.failsReadiness === false) {
      return {
        at: variableOf(proxy?.container ?? container, DrainEnv.FAIL_READINESS) ?? inApp?.at ?? container,
        message,
        fix: `Set ${DrainEnv.FAIL_READINESS} to "true".`,
      };
    }
    const early =
      'Fail readiness while the app still serves: add a small container with no preStop and a tcpSocket readiness probe ' +
      '(periodSeconds 1, failureThreshold 2) that exits on SIGTERM, as Drain.auto() does, or have the preStop first write a file that fails an exec readiness probe.';
    const fix =
      unready === undefined
        ? early
        : `${inApp ? delayFix(shutdown) : sleepFix(shutdown)} A quicker readiness probe needs less.`;
    return { at: inApp ? delayVariable(shutdown) : shutdown.preStop.at, message, fix };
  }),
};

const failedHook: Rule = {
  id: 'prestop-cannot-run',
  severity: Severity.WARNING,
  summary: 'A preStop hook fails or is dropped, so it delays nothing.',
  explanation:
    'A hook that fails only records an event, and SIGTERM follows at once. An exec hook needs its program in the image, a ' +
    'tcpSocket hook never runs, and Kubernetes before 1.30 drops the sleep action.',
  source: HOOK_DOCS,
  check: onLoss('failed-hook', (shutdown) => ({
    at: shutdown.preStop.at,
    message: `The preStop hook of ${nameOf(shutdown.container)} delays nothing: ${shutdown.preStop.failure}. In each rollout the app stops while ${shutdown.path.entry.label} still sends it requests.`,
    fix: sleepFix(shutdown),
  })),
};

const graceTooShort: Rule = {
  id: 'grace-period-too-short',
  severity: Severity.ERROR,
  summary: 'The grace period ends before the shutdown does.',
  explanation:
    'The preStop hook counts against `terminationGracePeriodSeconds`, which defaults to 30. When that is over the pod is ' +
    'killed, with whatever requests it has. It must cover the hook and then the time that the app needs to stop.',
  source: HOOK_DOCS,
  check: eachShutdown((shutdown) => {
    const { grace, inApp, target, cluster } = shutdown;
    const at = target.workload.pod.get('spec', 'terminationGracePeriodSeconds');
    if (
      at.exists ? at.number === undefined : isMistyped(target.workload.pod.get('spec'), 'terminationGracePeriodSeconds')
    ) {
      return undefined;
    }
    const hooks = target.workload.pod.get('spec', 'containers').items.map((each) => preStopOf(each, cluster.settings));
    const longest = hooks.reduce((a, b) => (b.seconds > a.seconds ? b : a), shutdown.preStop);
    const serving = shutdown.preStop.seconds + (inApp?.delay ?? 0);
    const needed = Math.max(longest.seconds, serving, shutdown.preStop.seconds + (inApp?.deadline ?? 0));
    if (needed < grace) return undefined;
    const what = needed > longest.seconds ? "the app's drain takes up to" : 'the preStop hook takes';
    const period = `The grace period is ${grace} s${at.exists ? '' : ', the default'}`;
    const isRefused = longest.seconds > grace && longest.at.get('sleep').exists;
    const isIdle = shutdown.released + LEAST_SLEEP <= grace && needed === longest.seconds;
    const cut = isIdle
      ? 'Its balancer has let go by then, but the app gets no time to stop, and what is still open, such as a stream, is cut.'
      : 'The pod is killed before it has shut down, and its open requests are cut.';
    const outcome = isRefused ? 'The API server rejects a sleep action that is longer than the grace period.' : cut;
    return {
      at: at.exists || !longest.at.exists ? at : longest.at,
      severity: isRefused || (serving >= grace && !isIdle) ? Severity.ERROR : Severity.WARNING,
      message: `${period}${needed ? `, and ${what} ${needed} s` : ''}. ${outcome}`,
      fix: `Set terminationGracePeriodSeconds to ${Math.ceil(needed) + TIME_TO_STOP}.`,
    };
  }),
};

const noDrain: Rule = {
  id: 'balancer-drain-off',
  severity: Severity.WARNING,
  summary: 'The balancer cuts requests in flight when it drops a pod.',
  explanation:
    'With no connection draining it closes all that is open to a pod at once, however long the pod goes on serving.',
  source: 'https://cloud.google.com/load-balancing/docs/enabling-connection-draining',
  check: eachTarget(
    ({ at, release, backend, advice, target }) => {
      if (release.drain !== 0 || !(release.outlivesDrain || target.value === 'pod')) return undefined;
      return {
        at,
        message: `The balancer has no connection draining for Service/${backend.name}, so requests in flight are cut whenever a pod is removed.`,
        fix: sentences(
          advice.drain ?? 'Set a drain of 60 s.',
          release.outlivesDrain && 'Lengthen the preStop sleep by as much.',
        ),
      };
    },
    Topic.DRAIN,
    'traffic',
  ),
};

/** The app would serve on, but its proxy takes no more requests. */
function proxyStopsEarly(shutdown: ShutdownOnPath, from: number): Problem | undefined {
  const { proxy, path } = shutdown;
  if (!proxy || !closesConnections(shutdown)) return undefined;
  return {
    at: variableOf(proxy.container, ProxyEnv.LISTEN) ?? proxy.container,
    message: `In each rollout ${nameOf(proxy.container)} stops taking requests after ${from} s, but ${path.entry.label} sends them for about ${secondsToLetGo(shutdown)} s.`,
    fix: `Set ${ProxyEnv.LISTEN} to "${advisedDelay(shutdown)}", and lengthen the app's preStop sleep and the grace period by as much.`,
  };
}

/** Seconds from the balancer's learning of a deletion until it has let go. */
function secondsToLetGo({ path: { release }, released }: ShutdownOnPath): number {
  return release.holdsUntilUnready ? release.delay : released;
}

function advisedDelay(shutdown: ShutdownOnPath): number {
  return Math.max(shutdown.unready === undefined ? secondsToLetGo(shutdown) : shutdown.released, LEAST_SLEEP);
}

function sleepFix(shutdown: ShutdownOnPath): string {
  const seconds = advisedDelay(shutdown);
  const grace =
    shutdown.grace < seconds + LEAST_SLEEP
      ? `, and the pod terminationGracePeriodSeconds: ${seconds + TIME_TO_STOP}`
      : '';
  return `Give the container ${sleepHook(seconds, shutdown.cluster.settings)}${grace}.`;
}

function delayVariable({ container }: ShutdownOnPath): Field {
  return variableOf(container, DrainEnv.DELAY) ?? container;
}

function delayFix(shutdown: ShutdownOnPath): string {
  return `Set ${DrainEnv.DELAY} to "${advisedDelay(shutdown)}", and keep the deadline and the grace period above it.`;
}

export const SHUTDOWN_RULES = [noDelay, shortDelay, held, failedHook, graceTooShort, noDrain];
