import type { Cluster } from '../../model/cluster';
import { remember } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import { isDnsLabel, isDnsSubdomain, isHost, isLabelValue, isPortName, isQualifiedName } from '../../model/names';
import { isGatewayRoute, LISTENER_SETS } from '../../model/gateway-parents';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { Kubernetes } from '../../model/settings';
import { quote } from '../../model/text';
import { customKindsOf, hasSchema } from '../schemas';
import { isWhole } from './fields';
import { containersOf, podsOf, rejected, unlessPlaceholder } from './input';

/** A test of a name, and the names that pass it in words. */
type Form = readonly [accepts: (text: string) => boolean, words: string];

const ENDS = 'starting and ending with a letter or digit';
const LABEL: Form = [isDnsLabel, `at most 63 lower-case letters, digits and hyphens, ${ENDS}`];
const SUBDOMAIN: Form = [isDnsSubdomain, `at most 253 lower-case letters, digits, hyphens and dots, ${ENDS}`];
const SERVICE: Form = [
  (name) => isDnsLabel(name) && /^[a-z]/.test(name),
  'at most 63 lower-case letters, digits and hyphens, starting with a letter and not ending with a hyphen',
];
const CRON_JOB: Form = [(name) => name.length <= 52 && isDnsSubdomain(name), SUBDOMAIN[1].replace('253', '52')];
const PORT: Form = [isPortName, 'at most 15 lower-case letters, digits and single inner hyphens, with a letter in it'];
const VALUE: Form = [isLabelValue, `at most 63 letters, digits, hyphens, underscores and dots, ${ENDS}`];
const KEY: Form = [isQualifiedName, `an optional DNS name and a slash, then ${VALUE[1]}`];
const ANNOTATION_KEY: Form = [remember((key) => isQualifiedName(key.toLowerCase())), KEY[1]];
const DATA_KEY: Form = [
  (key) => /^[-\w.]{1,253}$/.test(key),
  'at most 253 letters, digits, hyphens, underscores and dots',
];
const DNS_NAME = 'a lower-case DNS name with no scheme, port or path; only "*." may lead it';
const HOST: Form = [(host) => isDnsSubdomain(host.replace(/^\*\./, '')), DNS_NAME];
const RULE_HOST: Form = [isHost, `${DNS_NAME}. To be reached by address, leave the host out`];

/** From this minor release on, a Service's name may start with a digit. */
const RELAXED_SERVICE_NAMES = 36;
const SUBDOMAIN_GROUPS = ['', 'apps', 'batch', 'autoscaling', 'networking.k8s.io'];

/** Takes one name to check. It is the field's value unless it is given, as a key is. */
type Visit = (at: Field, what: string, form: Form, text?: string) => void;

function formOfName({ apiVersion, group, kind }: Manifest, { registry, settings }: Cluster): Form | undefined {
  if (kind === 'Service') return (settings.kubernetes ?? Kubernetes.CURRENT) < RELAXED_SERVICE_NAMES ? SERVICE : LABEL;
  if (kind === 'Namespace' || kind === 'StatefulSet') return LABEL;
  if (kind === 'CronJob') return CRON_JOB;
  if (kind === 'Event' || kind === 'IPAddress') return undefined;
  return SUBDOMAIN_GROUPS.includes(group) || customKindsOf(registry).has(apiVersion) ? SUBDOMAIN : undefined;
}

function visitKeys(map: Field, what: string, form: Form, visit: Visit): void {
  for (const key of map.keys) if (!form[0](key)) visit(map.get(key), what, form, key);
}

function visitLabels(map: Field, visit: Visit): void {
  for (const key of map.keys) {
    const at = map.child(key);
    visit(at, 'label key', KEY, key);
    visit(at, 'label value', VALUE);
  }
}

function visitMetadata(metadata: Field, visit: Visit): void {
  visitLabels(metadata.get('labels'), visit);
  visitKeys(metadata.get('annotations'), 'annotation key', ANNOTATION_KEY, visit);
}

function visitPod(pod: Field, visit: Visit): void {
  visitMetadata(pod.get('metadata'), visit);
  for (const container of containersOf(pod)) {
    visit(container.get('name'), 'container name', LABEL);
    for (const port of container.get('ports').items) visit(port.get('name'), 'container port name', PORT);
  }
  for (const volume of pod.get('spec', 'volumes').items) visit(volume.get('name'), 'volume name', LABEL);
}

function visitKind(manifest: Manifest, visit: Visit): void {
  const { kind } = manifest;
  const spec = manifest.get('spec');
  if (kind === 'Service') {
    visitLabels(spec.get('selector'), visit);
    for (const port of spec.get('ports').items) visit(port.get('name'), 'port name', LABEL);
  } else if (kind === 'Ingress') {
    for (const rule of spec.get('rules').items) visit(rule.get('host'), 'host', RULE_HOST);
    for (const tls of spec.get('tls').items) for (const host of tls.get('hosts').items) visit(host, 'host', HOST);
  } else if (isGatewayRoute(manifest)) {
    for (const host of spec.get('hostnames').items) visit(host, 'host', HOST);
  } else if (kind === 'Gateway' || LISTENER_SETS.includes(kind)) {
    for (const listener of spec.get('listeners').items) {
      visit(listener.get('hostname'), 'host', HOST);
      visit(listener.get('name'), 'listener name', SUBDOMAIN);
    }
  } else if (kind === 'ConfigMap' || kind === 'Secret') {
    for (const key of ['data', 'stringData', 'binaryData']) visitKeys(manifest.get(key), 'key', DATA_KEY, visit);
  }
}

function problemsOf(manifest: Manifest, pod: Field | undefined, cluster: Cluster): Problem[] {
  const problems: Problem[] = [];
  // One bad text, say a name that is also a label and a container's name, is one fault.
  let reported: Set<string> | undefined;
  const visit: Visit = (at, what, form, text = at.string) => {
    if (!text || form[0](text) || reported?.has(text)) return;
    (reported ??= new Set()).add(text);
    const problem = rejected(at, `${quote(text)} is not a valid ${what}`, `Use ${form[1]}.`);
    problems.push(unlessPlaceholder({ ...problem, subject: text }, cluster.settings, text));
  };
  const form = formOfName(manifest, cluster);
  const metadata = manifest.get('metadata');
  const name = metadata.get('name');
  if (form) visit(name, 'name', form);
  visit(metadata.get('namespace'), 'namespace', LABEL);
  visitMetadata(metadata, visit);
  visitKind(manifest, visit);
  if (pod) visitPod(pod, visit);
  // A review is a question to the API server, which stores nothing.
  const needsName = !manifest.kind.endsWith('Review') && !metadata.get('generateName').exists;
  if (needsName && !manifest.name && isWhole(cluster, manifest)) {
    problems.push(rejected(name, 'it has no name', 'Add metadata.name.'));
  }
  return problems;
}

export const invalidName: Rule = {
  id: 'invalid-name',
  severity: Severity.ERROR,
  summary: 'A name, label, key or host has a form that Kubernetes does not allow.',
  explanation:
    'The API server rejects the object. The limits differ: a Service or label value has 63 characters and a container ' +
    'port name only 15. A placeholder such as ${HOST} is a warning, since a later step may fill it in.',
  source: 'https://kubernetes.io/docs/concepts/overview/working-with-objects/names/',
  check({ manifests, cluster, report }) {
    const pods = new Map(podsOf(cluster.index).map((pod) => [pod.manifest, pod]));
    for (const manifest of manifests.filter((each) => hasSchema(cluster.registry, each))) {
      for (const problem of problemsOf(manifest, pods.get(manifest), cluster)) report(problem);
    }
  },
};
