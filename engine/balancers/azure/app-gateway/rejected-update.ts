import { groupBy } from '../../../model/collections';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import type { TrafficPath } from '../../../model/traffic-path';
import { copiedProbe, probesOverTls } from './backend';
import { isOn, NAME, PREFIX, setting, SOURCE } from './facts';
import { listenerKey } from './paths';

const OUTCOME = 'Azure then rejects the whole update, so no app on the gateway gets new routes or pod addresses.';

function probeProblem(path: TrafficPath): Problem | undefined {
  const { entry, backend, backendProtocol } = path;
  if (!backend.targets.length || !backendProtocol.value) return undefined;
  const copied = copiedProbe(path);
  const tls = backendProtocol.value === 'tls';
  const port = backend.targets[0].number;
  // A probe of the serving port shows the traffic's protocol to be wrong, which the rules for all balancers report.
  if (tls !== probesOverTls(path) && !(copied && copied.port === port)) {
    const [traffic, probe] = tls ? ['HTTPS', 'HTTP'] : ['HTTP', 'HTTPS'];
    const cause = copied ? "the pod's probe" : path.path === undefined ? 'the default probe' : 'the port number 443';
    const alsoPort = copied ? `, and ${PREFIX}health-probe-port: "${port}"` : '';
    return {
      at: setting(entry, 'backend-protocol'),
      subject: backend.name,
      message: `The gateway would speak ${traffic} to Service/${backend.name}, but probe it over ${probe}, after ${cause}. ${OUTCOME}`,
      fix: `Set ${PREFIX}backend-protocol: ${traffic.toLowerCase()}${alsoPort}.`,
    };
  }
  const at = copied?.get.get('path');
  if (!at?.string || at.string.startsWith('/') || setting(entry, 'health-probe-path').text) return undefined;
  const message = `The controller copies the path ${quote(at.string)} to the gateway's probe, where it needs a leading slash. ${OUTCOME}`;
  return { at, message, fix: `Write ${quote(`/${at.string}`)}.` };
}

/** Each listener has one rule, and an Ingress gives its priority to all of its listeners. */
function* priorityProblems(paths: readonly TrafficPath[]): Iterable<Problem> {
  for (const [priority, group] of groupBy(paths, ({ entry }) => setting(entry, 'rule-priority').text)) {
    if (!priority) continue;
    const first = listenerKey(group[0].route);
    const second = group.find(({ route, listeners }) => listeners.length > 1 || listenerKey(route) !== first);
    if (!second) continue;
    yield {
      at: setting(second.entry, 'rule-priority'),
      message: `Two listeners get the priority ${priority}: each host has one, and a redirect has its own. ${OUTCOME}`,
      fix: 'Keep a priority only on an Ingress with one host and no redirect, and give each host another number.',
    };
  }
}

/** One port of a frontend speaks either HTTP or HTTPS, whatever the host. */
function* portProblems(paths: readonly TrafficPath[]): Iterable<Problem> {
  const protocols = new Map<string, string>();
  const isMoved = ({ entry }: TrafficPath): number => Number(setting(entry, 'override-frontend-port').exists);
  for (const { entry, listeners } of paths.toSorted((a, b) => isMoved(a) - isMoved(b))) {
    for (const { port, protocol } of listeners.length > 1 && setting(entry, 'override-frontend-port').exists
      ? []
      : listeners) {
      const key = `${isOn(entry, 'use-private-ip')} ${port}`;
      if (!protocols.has(key)) protocols.set(key, protocol);
      if (protocols.get(key) === protocol) continue;
      const message = `Port ${port} would serve ${protocol} here, and ${protocols.get(key)} for another rule. ${OUTCOME}`;
      yield { at: setting(entry, 'override-frontend-port'), message, fix: 'Give HTTP and HTTPS different ports.' };
    }
  }
}

export const updateRejected: Rule = {
  id: 'agic-update-rejected',
  severity: Severity.WARNING,
  summary: 'One Ingress makes Azure reject every update of its Application Gateway.',
  explanation:
    "The controller sends the settings of all Ingresses as one. Azure refuses a probe whose protocol is not its backend's, or " +
    'whose path has no leading slash, two rules with one priority, and two protocols on one port.',
  source: `${SOURCE}/appgw/health_probes.go`,
  check({ cluster, report }) {
    const paths = cluster.pathsOf(NAME);
    for (const problem of [...paths.map(probeProblem), ...priorityProblems(paths), ...portProblems(paths)]) {
      if (problem) report(problem);
    }
  },
};
