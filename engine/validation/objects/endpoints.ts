import { serviceType } from '../../model/backend';
import { memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { nearMiss } from '../../model/near-miss';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf, quote } from '../../model/text';

const SERVICE_NAME = 'kubernetes.io/service-name';

/** The field by which endpoints name their Service. */
function serviceNameOf(endpoints: Manifest): Field {
  return endpoints.kind === 'Endpoints'
    ? endpoints.get('metadata', 'name')
    : endpoints.get('metadata', 'labels', SERVICE_NAME);
}

function serviceOf(index: ManifestIndex, endpoints: Manifest): Manifest | undefined {
  return index.find('Service', serviceNameOf(endpoints).text, endpoints);
}

/** Those of a live export are left out: a controller made them. */
const handMadeIn = memoize((index: ManifestIndex) =>
  [
    ...index.ofKind('Endpoints').filter(({ group }) => !group),
    ...index.ofKind('EndpointSlice').filter(({ group }) => group === 'discovery.k8s.io'),
  ].filter((each) => !each.get('metadata', 'ownerReferences').exists && !each.get('metadata', 'uid').exists),
);

const suppliedIn = memoize((index: ManifestIndex) => new Set(handMadeIn(index).map((each) => serviceOf(index, each))));

function needsNone(index: ManifestIndex, service: Manifest): boolean {
  const selects = service.get('spec', 'selector').keys.length > 0;
  return selects || serviceType(service) === 'ExternalName' || suppliedIn(index).has(service);
}

const waitingIn = memoize((index: ManifestIndex) => index.ofKind('Service').filter((each) => !needsNone(index, each)));

function unjoined(index: ManifestIndex, endpoints: Manifest): Problem | undefined {
  const at = serviceNameOf(endpoints);
  const waiting = waitingIn(index);
  const alike = (name: string): Manifest | undefined =>
    index.find('Service', at.exists ? undefined : name, endpoints) ??
    nearMiss(index, 'Service', name, endpoints, (each) => needsNone(index, each));
  const meant =
    alike(at.text ?? endpoints.name) ??
    alike(endpoints.name) ??
    (waiting.length === 1 && waiting[0].namespace === endpoints.namespace ? waiting[0] : undefined);
  if (!meant || needsNone(index, meant)) return undefined;
  const result = `${meant.label}, which has no selector, gets no endpoints, and its connections fail.`;
  if (meant.name === at.text) {
    return {
      at: endpoints.get('metadata', 'namespace'),
      message: `Endpoints join only a Service of their own namespace. So ${result}`,
      fix: `Move this ${endpoints.kind} to the namespace of the Service.`,
    };
  }
  const key = endpoints.kind === 'Endpoints' ? 'name' : `label ${SERVICE_NAME}`;
  return {
    at,
    message: `This joins a Service by its ${key}, which is ${at.text ? quote(at.text) : 'missing'}. So ${result}`,
    fix: `Make the ${key} ${quote(meant.name)}.`,
  };
}

function misjoined(service: Manifest, endpoints: Manifest): Problem[] {
  if (service.get('spec', 'selector').keys.length && endpoints.kind === 'Endpoints') {
    const message = `${service.label} has a selector, so Kubernetes overwrites these addresses with those of the pods that it selects.`;
    return [{ at: endpoints.get('subsets'), message, fix: 'Remove the selector from the Service.' }];
  }
  const holders = endpoints.kind === 'Endpoints' ? endpoints.get('subsets').items : [endpoints.get()];
  const nameOf = (port: Field): string => port.get('name').text ?? '';
  const names = service.get('spec', 'ports').items.map(nameOf);
  const ports = holders.flatMap((each) => each.get('ports').items);
  const unserved = names.filter((name) => !ports.some((port) => nameOf(port) === name));
  // Clients of a headless Service connect to the addresses themselves.
  if (!unserved.length || service.get('spec', 'clusterIP').string === 'None') return [];
  const wanted = listOf(unserved.map((name) => (name ? quote(name) : 'no name')));
  return ports
    .filter((port) => !names.includes(nameOf(port)))
    .map((port) => ({
      at: port.get('name'),
      message: `Ports are joined by name. This one has ${nameOf(port) ? quote(nameOf(port)) : 'no name'} and that of ${service.label} has ${wanted}, so it gets no endpoints, and its connections fail.`,
      fix: "Give this port the same name as the Service's.",
    }));
}

/** A Service with neither a selector nor endpoints, beside a workload of its name. */
function forgottenSelector(index: ManifestIndex, service: Manifest): Problem | undefined {
  const workload = index.find('Deployment', service.name, service) ?? index.find('StatefulSet', service.name, service);
  // A stray or misspelled selector is reported as such.
  const hasStray = [service.get(), service.get('spec')].some(({ keys }) => keys.some((key) => /sel|labels/i.test(key)));
  if (!workload || hasStray || !service.get('spec', 'ports').items.length) return undefined;
  return {
    at: service.get('spec', 'selector'),
    severity: Severity.INFO,
    message: `With no selector, this Service does not reach ${workload.label}. Unless something else gives it endpoints, its connections fail.`,
    fix: 'Add a selector with the labels of those pods.',
  };
}

export const endpointsNotJoined: Rule = {
  id: 'endpoints-not-joined',
  severity: Severity.WARNING,
  summary: 'A Service has no selector, and no hand-made Endpoints or EndpointSlice joins it.',
  explanation:
    `Endpoints join the Service of their name, and an EndpointSlice the one in its label \`${SERVICE_NAME}\`. Both must ` +
    'be in its namespace, and give each port the same name. Nothing reports a miss.',
  source: 'https://kubernetes.io/docs/concepts/services-networking/service/#services-without-selectors',
  check({ cluster: { index }, report }) {
    if (!index.ofKind('Endpoints').length && !index.ofKind('EndpointSlice').length) {
      waitingIn(index)
        .flatMap((service) => forgottenSelector(index, service) ?? [])
        .forEach(report);
    }
    for (const endpoints of handMadeIn(index)) {
      const service = serviceOf(index, endpoints);
      for (const problem of service ? misjoined(service, endpoints) : [unjoined(index, endpoints)]) {
        if (problem) report(problem);
      }
    }
  },
};
