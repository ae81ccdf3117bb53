import type { Field, Manifest } from '../../model/manifest';
import { listenerHoldersIn } from '../../model/gateway-parents';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { quote } from '../../model/text';
import { brokenConditions, isWhole } from './fields';
import { rejected, repeats } from './input';

const SOURCE = 'https://github.com/kubernetes-sigs/gateway-api/tree/v1.5.1/config/crd/standard';

/** Listeners on one port must be of one family. UDP has ports of its own, and a vendor's protocol is not judged. */
const FAMILIES = new Map([
  ['HTTP', 'plain'],
  ['HTTPS', 'secure'],
  ['TLS', 'secure'],
  ['TCP', 'raw'],
]);

function* portConflicts(gateway: Manifest): Iterable<Problem> {
  const familyOf = (listener: Field): string | undefined => FAMILIES.get(listener.get('protocol').string ?? '');
  const listeners = gateway.get('spec', 'listeners').items.filter(familyOf);
  for (const [listener, first] of repeats(listeners, (each) => each.get('port').number)) {
    if (familyOf(listener) === familyOf(first)) continue;
    const [own, other] = [listener, first].map(
      (each) => `${quote(each.get('name').text)} (${each.get('protocol').text})`,
    );
    yield {
      at: listener.get('port'),
      message: `The listeners ${other} and ${own} share port ${listener.get('port').text}, where their protocols conflict, so the controller refuses one or both.`,
      fix: 'Give each protocol its own port. Only HTTPS and TLS listeners may share one.',
    };
  }
}

function* listenerProblems(gateway: Manifest): Iterable<Problem> {
  const listeners = gateway.get('spec', 'listeners').items;
  const address = (listener: Field): string =>
    ['port', 'protocol', 'hostname'].map((key) => listener.get(key).text).join(' ');
  const namesakes = new Map(repeats(listeners, (listener) => listener.get('name').text));
  for (const at of [...namesakes.keys()].map((listener) => listener.get('name'))) {
    yield rejected(at, `two listeners are named ${quote(at.text)}`, 'Give each its own name.');
  }
  for (const [listener] of repeats(listeners, address)) {
    if (namesakes.has(listener)) continue;
    const fix = 'Give each its own hostname, or merge them: one listener can have several certificateRefs.';
    yield rejected(listener, 'two listeners have the same port, protocol and hostname', fix);
  }
}

export const invalidGateway: Rule = {
  id: 'invalid-gateway',
  severity: Severity.ERROR,
  summary: 'The listeners of a Gateway or ListenerSet conflict, or it breaks a condition of its CRD.',
  explanation:
    'The API server rejects the Gateway, or its controller the listeners. Each listener needs its own name, and its ' +
    'own combination of port, protocol and hostname. HTTP, HTTPS and TCP cannot share a port.',
  source: SOURCE,
  check({ cluster, report }) {
    for (const gateway of listenerHoldersIn(cluster.index).filter((each) => isWhole(cluster, each))) {
      for (const problem of [...listenerProblems(gateway), ...portConflicts(gateway)]) report(problem);
    }
    for (const problem of brokenConditions(cluster, 'invalid-gateway')) report(problem);
  },
};

export const invalidRoute: Rule = {
  id: 'invalid-route',
  severity: Severity.ERROR,
  summary: 'An HTTPRoute, GRPCRoute or TLSRoute breaks a condition of its CRD.',
  explanation:
    'The API server rejects the route. For example, a path starts with a slash, a Service backend has a port number, a filter has ' +
    'the block that its type names, and one attempt may not take longer than the whole request.',
  source: SOURCE,
  check({ cluster, report }) {
    for (const problem of brokenConditions(cluster, 'invalid-route')) report(problem);
  },
};
