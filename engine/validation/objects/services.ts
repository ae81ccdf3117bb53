import { isIP } from 'node:net';
import { serviceType } from '../../model/backend';
import { isRange } from '../../model/cidr';
import type { Field, Manifest } from '../../model/manifest';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { quote } from '../../model/text';
import { isWhole } from './fields';
import { rejected, repeats, unlessPlaceholder } from './input';

const TYPES = ['ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName'];
const BALANCER_FIELDS = ['loadBalancerClass', 'loadBalancerSourceRanges', 'allocateLoadBalancerNodePorts'];
const LONGEST_AFFINITY = 86400;

/** A port's number and protocol, which the server holds unique. */
export function portKey(port: Field, numberField: string): string | undefined {
  const number = port.get(numberField).number;
  return number ? `${number}/${port.get('protocol').string || 'TCP'}` : undefined;
}

function* portProblems(ports: Field[]): Iterable<Problem> {
  for (const [port] of repeats(ports, (each) => portKey(each, 'port'))) {
    yield rejected(port.get('port'), `port ${portKey(port, 'port')} is listed twice`, 'Remove or renumber one.');
  }
  for (const [port] of repeats(ports, (each) => portKey(each, 'nodePort'))) {
    const reason = `two ports have node port ${portKey(port, 'nodePort')}`;
    yield rejected(port.get('nodePort'), reason, 'Give each port its own nodePort.');
  }
  for (const [port] of repeats(ports, (each) => each.get('name').text)) {
    yield rejected(port.get('name'), `two ports are named ${quote(port.get('name').text)}`, 'Rename one.');
  }
}

function* missingParts(service: Manifest): Iterable<Problem> {
  const spec = service.get('spec');
  const ports = spec.get('ports').items;
  const unnamed = ports.length > 1 && ports.find((port) => !port.get('name').text);
  if (unnamed) yield rejected(unnamed, 'it has several ports, and not all have a name', 'Give each port a name.');
  if (serviceType(service) === 'ExternalName') {
    const at = spec.get('externalName');
    if (!at.text) yield rejected(at, 'its type is ExternalName, but it names no host', 'Add spec.externalName.');
  } else if (
    !ports.length &&
    spec.get('clusterIP').string !== 'None' &&
    !spec.get('clusterIPs').strings.includes('None')
  ) {
    yield rejected(spec.get('ports'), 'it has no ports and is not headless', 'Add a port under spec.ports.');
  }
}

/** Fields that the Service's type does not allow. */
function* typeProblems(spec: Field, type: string): Iterable<Problem> {
  const needs = (at: Field, wanted: string): Problem => ({
    ...rejected(at, `${at.path.at(-1)} needs ${wanted}`, `Remove it, or set ${wanted}.`),
    subject: 'type',
  });
  const exposed = type === 'NodePort' || type === 'LoadBalancer';
  const nodePort = spec.get('ports').items.find((port) => port.get('nodePort').number);
  if (nodePort && type === 'ClusterIP') yield needs(nodePort.get('nodePort'), 'type: NodePort or LoadBalancer');
  const policy = spec.get('externalTrafficPolicy');
  if (policy.string && !exposed && !spec.get('externalIPs').items.length) {
    yield needs(policy, 'type: NodePort or LoadBalancer');
  }
  for (const at of type === 'LoadBalancer' ? [] : BALANCER_FIELDS.map((key) => spec.get(key))) {
    if (at.text !== undefined || at.items.length) yield needs(at, 'type: LoadBalancer');
  }
  if (spec.get('healthCheckNodePort').number && (type !== 'LoadBalancer' || policy.string !== 'Local')) {
    yield needs(
      spec.get('healthCheckNodePort'),
      `${type === 'LoadBalancer' ? '' : 'type: LoadBalancer with '}externalTrafficPolicy: Local`,
    );
  }
  if (exposed && spec.get('clusterIP').string === 'None') {
    yield rejected(spec.get('clusterIP'), `a ${type} Service cannot be headless`, 'Remove clusterIP: None.');
  }
}

function* valueProblems(spec: Field): Iterable<Problem> {
  const address = spec.get('clusterIP');
  if (address.string && address.string !== 'None' && !isIP(address.string)) {
    const fix = 'Remove it, or write None for a headless Service.';
    yield rejected(address, `clusterIP ${quote(address.string)} is not an address`, fix);
  }
  for (const range of spec.get('loadBalancerSourceRanges').items) {
    if (range.string === undefined || isRange(range.string.trim())) continue;
    yield rejected(range, `${quote(range.string)} is not a CIDR range`, 'Write it like 203.0.113.7/32.');
  }
  const timeout = spec.get('sessionAffinityConfig', 'clientIP', 'timeoutSeconds');
  const seconds = timeout.number ?? 1;
  if (spec.get('sessionAffinity').string === 'ClientIP' && (seconds < 1 || seconds > LONGEST_AFFINITY)) {
    yield rejected(timeout, `an affinity timeout of ${seconds} s is out of range`, `Use 1 to ${LONGEST_AFFINITY}.`);
  }
}

export const invalidService: Rule = {
  id: 'invalid-service',
  severity: Severity.ERROR,
  summary: 'The fields of a Service contradict each other.',
  explanation:
    'The API server rejects the Service, so it is never created or keeps its old settings. Ports need distinct names ' +
    'and numbers, and the fields for node ports and load balancers need a type that has them.',
  source: 'https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/validation/validation.go',
  check({ cluster, report }) {
    for (const service of cluster.index.ofKind('Service')) {
      const [spec, type, whole] = [service.get('spec'), serviceType(service), isWhole(cluster, service)];
      const typed = TYPES.includes(type) && (whole || spec.get('type').exists);
      const problems = [
        ...portProblems(spec.get('ports').items),
        ...valueProblems(spec),
        ...(whole ? missingParts(service) : []),
        ...(typed ? typeProblems(spec, type) : []),
      ];
      for (const problem of problems) report(unlessPlaceholder(problem, cluster.settings));
    }
  },
};

export const affinityConfigIgnored: Rule = {
  id: 'affinity-config-ignored',
  severity: Severity.WARNING,
  summary: 'A Service has affinity settings that do nothing.',
  explanation:
    'Unless sessionAffinity is ClientIP, the API server discards the configuration without a word. A headless Service has no affinity at all.',
  source: 'https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/v1/defaults.go',
  check({ cluster, report }) {
    for (const service of cluster.index.ofKind('Service')) {
      const at = service.get('spec', 'sessionAffinityConfig');
      const affinity = service.get('spec', 'sessionAffinity').value || 'None';
      if (
        affinity === 'ClientIP' &&
        service.get('spec', 'clusterIP').string === 'None' &&
        !cluster.pathsThrough(service).length
      ) {
        report({
          at: service.get('spec', 'sessionAffinity'),
          message:
            'Clients do not stay on one pod: they find the pods of a headless Service by DNS, and never meet its affinity.',
          fix: 'Send those clients to a Service with a cluster IP, or remove sessionAffinity.',
        });
      }
      if (!at.keys.length || affinity !== 'None' || !isWhole(cluster, service)) continue;
      report({
        at,
        message:
          'Clients do not stay on one pod: without sessionAffinity: ClientIP, sessionAffinityConfig is discarded.',
        fix: 'Set spec.sessionAffinity: ClientIP, or remove sessionAffinityConfig.',
      });
    }
  },
};
