import { rolloutOfService } from '../../../model/argo-rollouts';
import type { Cluster } from '../../../model/cluster';
import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import type { Hop, Route } from '../../../model/route';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { listOf, quote, someOf } from '../../../model/text';
import { rulesNaming, rulesOn, subsetNamed, subsetsOf } from '../destination-rules';
import { COMMON_PROBLEMS, VIRTUAL_SERVICE } from '../facts';
import { fullHostOf, halfNamedService, isExportedTo } from '../hosts';

export const destinationUnknown: Rule = {
  id: 'istio-destination-unreachable',
  severity: Severity.ERROR,
  summary: 'A destination of a VirtualService leads to no pod, or not to the pods that are meant.',
  explanation:
    'Its host is a bare name or a full one, its port is stated if the Service has several, and its subset is defined ' +
    "by a DestinationRule that the caller sees, with labels that some of the Service's pods have. Otherwise requests get 503.",
  source: COMMON_PROBLEMS,
  check({ cluster, report }) {
    for (const route of cluster.routes) {
      if (route.balancer !== VIRTUAL_SERVICE) continue;
      const destinations = route.at.get('route').items;
      const problems = [
        ...destinations.map((each) => halfName(cluster.index, each.get('destination', 'host'))),
        missingWeight(destinations),
        ...route.hops.map((hop) => hidden(hop) ?? noPort(route, hop) ?? subsetProblem(cluster, route, hop)),
      ];
      for (const problem of problems) if (problem) report(problem);
    }
  },
};

export function callerOf({ source }: Pick<Hop, 'source'>): string | undefined {
  return source?.kind === 'pods' ? source.namespace : undefined;
}

function halfName(index: ManifestIndex, at: Field): Problem | undefined {
  const service = halfNamedService(index, at);
  if (!service) return undefined;
  return {
    at,
    severity: Severity.WARNING,
    message: `Istio takes a host with a dot as it stands, so ${quote(at.string)} is not ${service.label}. Its requests get 503.`,
    fix: `Write ${fullHostOf(service)}.`,
  };
}

function missingWeight(destinations: readonly Field[]): Problem | undefined {
  const at = destinations.map((each) => each.get('weight')).find(({ exists }) => !exists);
  const total = destinations.reduce((sum, each) => sum + (each.get('weight').number ?? 0), 0);
  if (destinations.length < 2 || !at || total >= 100) return undefined;
  return {
    at,
    severity: total ? Severity.WARNING : Severity.ERROR,
    message: `A weight that is left out is 0, so ${total ? 'this destination gets no request' : 'the weights add up to 0 and Istio refuses the VirtualService'}.`,
    fix: 'Write a weight on every destination.',
  };
}

function hidden(hop: Hop): Problem | undefined {
  const { service } = hop.backend;
  if (!service || isExportedTo(service, callerOf(hop))) return undefined;
  return {
    at: service.annotation('networking.istio.io/exportTo'),
    message: `This hides the Service from the gateway in ${callerOf(hop)}, so the requests of ${hop.entry.label} get 503.`,
    fix: `Add ${callerOf(hop)} to the list.`,
  };
}

/** A sidecar then keeps the port that was called, and a gateway looks for its own. */
function noPort({ internal, listeners }: Route, { at, backend: { service, port } }: Hop): Problem | undefined {
  const ports = service?.get('spec', 'ports').items.flatMap((each) => each.get('port').number ?? []) ?? [];
  if (internal || at.get('port').exists || ports.length < 2) return undefined;
  const lacking = listeners.find((each) => !each.redirects && !ports.includes(each.port ?? 0));
  if (!lacking && (port !== undefined || ports.includes(80) || ports.includes(443))) return undefined;
  return {
    at: at.get('port'),
    severity: lacking ? Severity.ERROR : Severity.WARNING,
    message: `${service?.label} has several ports and the destination names none, so the gateway looks for its own port${lacking ? `, ${lacking.port},` : ''} there. Requests get 503.`,
    fix: `Set port.number to ${listOf(ports)}.`,
  };
}

function subsetProblem({ index, settings }: Cluster, route: Route, hop: Hop): Problem | undefined {
  const [at, { service }] = [hop.at.get('subset'), hop.backend];
  if (!service || !hop.share) return undefined;
  if (!at.text) return overlapping(route, hop);
  const rules = rulesOn(index, hop);
  const subset = subsetNamed(rules, at.text);
  if (subset) return emptySubset(index, hop, subset, service) ?? overlapping(route, hop);
  const unseen = subsetNamed(rulesNaming(index, service), at.text)?.manifest;
  const known = subsetsOf(rules).flatMap((each) => each.get('name').text ?? []);
  const defined = known.length ? `; ${rules[0].label} has ${someOf(known)}` : '';
  return {
    at,
    subject: at.text,
    restsOn: rules.map((rule) => rule.get('spec', 'subsets')),
    severity: known.length || settings.complete ? Severity.ERROR : Severity.WARNING,
    message: unseen
      ? `${unseen.label} defines the subset ${quote(at.text)}, but its namespace or its exportTo keeps this route's proxy from using it. Requests get 503.`
      : `No DestinationRule for ${service.label} defines the subset ${quote(at.text)}${defined}. Requests get 503.`,
    fix: unseen
      ? "Keep one DestinationRule for the host, in the Service's namespace and with no exportTo."
      : `Define it in a DestinationRule with host: ${fullHostOf(service)}, and apply that first; or remove subset.`,
  };
}

function emptySubset(index: ManifestIndex, { backend }: Hop, subset: Field, service: Manifest): Problem | undefined {
  const all = index.behind(service);
  // A Rollout labels its pods as it goes.
  const isLabelledLater = rolloutOfService(index, service) ?? all.some(({ manifest }) => manifest.kind === 'Rollout');
  if (backend.targets.length || !backend.servicePort || !all.length || isLabelledLater) return undefined;
  const labels = subset.get('labels').stringMap;
  const [outside] = index.withLabels(
    new Map([...service.get('spec', 'selector').stringMap].slice(0, 1).concat([...labels])),
    service,
  );
  const wanted = [...labels].map((pair) => pair.join(': ')).join(', ');
  return {
    at: outside ? service.get('spec', 'selector') : subset.get('labels'),
    subject: subset.get('name').text,
    severity: Severity.WARNING,
    message: `No pod of ${service.label} has the labels of the subset ${quote(subset.get('name').text)} (${wanted})${outside ? `: its selector leaves out ${outside.manifest.label}` : ''}. The requests for that subset get 503.`,
    fix: outside
      ? 'Select the pods of all subsets, by a label that they share.'
      : "Put those labels on the pod template, or give the subset the pods' own.",
  };
}

/** A destination that also takes in the pods of another on the same Service. */
function overlapping({ hops }: Route, hop: Hop): Problem | undefined {
  const workloads = new Set(hop.backend.targets.map(({ workload }) => workload));
  const other = hops.find(
    ({ backend, at }) =>
      at !== hop.at &&
      backend.service === hop.backend.service &&
      at.get('subset').exists &&
      backend.targets.length > 0 &&
      backend.targets.length < workloads.size &&
      backend.targets.every(({ workload }) => workloads.has(workload)),
  );
  if (!other) return undefined;
  return {
    at: hop.at,
    severity: Severity.WARNING,
    message: `This destination also has the pods of the subset ${quote(other.at.get('subset').text)}, so they get more than their weight, and weight 0 does not stop it.`,
    fix: 'Give each destination a subset with a label that only its own pods have.',
  };
}
