import { serviceType } from '../../../model/backend';
import { type Cluster, errorUnlessInferred } from '../../../model/cluster';
import { asList } from '../../../model/collections';
import type { Field } from '../../../model/manifest';
import { portNamesAndNumbers } from '../../../model/rests-on';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { listOf, quote } from '../../../model/text';
import type { TrafficPath } from '../../../model/traffic-path';
import { GKE_DOCS, INGRESS_GCE } from '../facts';
import { NEG, POD_BACKENDS } from '../annotations';
import { GKE_INGRESS, slowCheckProblem } from '../rules';
import { inferredProbe, type PortKeys, portKeysOf, settingsOf } from './backend';
import { balancerOf } from './facts';

/** A check of each path of a GKE Ingress, with severities as in `eachIngress`. */
function eachPath(find: (path: TrafficPath, cluster: Cluster) => Problem | Problem[] | undefined): Rule['check'] {
  return ({ cluster, report }) => {
    for (const path of cluster.pathsOf(GKE_INGRESS)) {
      const severity = errorUnlessInferred(path);
      for (const problem of asList(find(path, cluster))) report({ severity, ...problem });
    }
  };
}

const negMissing: Rule = {
  id: 'gke-neg-missing',
  severity: Severity.ERROR,
  summary: 'A backend of a GKE Ingress needs pod addresses as targets, and does not ask for them.',
  explanation:
    `Without ${NEG}, the balancer sends to node ports. GKE adds the annotation itself, but not on a Shared VPC, with ` +
    'network policy enforcement, or in a cluster that is not VPC-native.',
  source: `${GKE_DOCS}/concepts/ingress#container-native_load_balancing`,
  check: eachPath(({ entry, backend: { service }, target, affinity }) => {
    if (!service || serviceType(service) === 'ExternalName') return undefined;
    const [at, fix] = [service.annotation(NEG), `Annotate the Service with ${NEG}: '${POD_BACKENDS}'.`];
    const { internal } = balancerOf(entry);
    const clusterIp = serviceType(service) === 'ClusterIP';
    if (target.value === 'node' && internal && !clusterIp) {
      return { at, message: 'The Ingress never syncs: an internal Ingress cannot send to node ports.', fix };
    }
    const sticky = (affinity.value?.kind ?? 'none') !== 'none';
    if (at.exists || !(internal || clusterIp || sticky)) return undefined;
    const effect =
      internal || clusterIp ? 'the Ingress never syncs' : 'affinity holds a client on a node, not on a pod';
    const message = `Where GKE does not add ${NEG} itself, as on a Shared VPC or with network policy enforced, ${effect}.`;
    return { at, severity: Severity.WARNING, message, fix };
  }),
};

function strayKeyProblems({ at, usable, stray }: PortKeys, what: string): Problem[] {
  if (!at) return [];
  const choices = listOf(usable.filter(Boolean).map(quote));
  return stray.map((key) => ({
    at,
    subject: key,
    restsOn: portNamesAndNumbers(at.manifest),
    message: `The entry for ${quote(key)} is silently ignored: it is not the ${what} of a port of this Service.`,
    fix: choices ? `Use ${choices} as the key.` : 'Name the port, and use that name as the key.',
  }));
}

const portKey: Rule = {
  id: 'gke-port-key-unmatched',
  severity: Severity.ERROR,
  summary: 'A GKE annotation on a Service is keyed by a port that the Service does not have.',
  explanation:
    "The keys of backend-config are a Service port's name or number, and those of app-protocols its name. Any other " +
    'key, such as a targetPort, has no effect and raises no event.',
  source: `${INGRESS_GCE}/backendconfig/utils.go`,
  check: eachPath(({ backend: { service } }) => {
    if (!service) return undefined;
    const { config, protocol } = portKeysOf(service);
    return [...strayKeyProblems(config, 'name or number'), ...strayKeyProblems(protocol, 'name')];
  }),
};

/** The controller's figure for both timings of a health check, with pods as targets and with nodes. */
const [POD_TIMING, NODE_TIMING] = [15, 60];

function timingProblem({ backend, target }: TrafficPath, check: Field): Problem | undefined {
  const probe = inferredProbe(backend);
  const onNodes = target.value === 'node';
  const [timeout, interval] = [check.get('timeoutSec').number, check.get('checkIntervalSec').number];
  if (timeout !== undefined && interval !== undefined) return slowCheckProblem(check, timeout, interval);
  // The other figure comes from the pods, and an interval that is left out also from the kind of target.
  if (!backend.targets.length || (interval === undefined && (timeout === undefined || !target.value))) return undefined;
  const standard = onNodes ? NODE_TIMING : POD_TIMING;
  return slowCheckProblem(
    check,
    timeout ?? (probe ? (probe.get('timeoutSeconds').number ?? 1) : standard),
    interval ?? (probe ? (probe.get('periodSeconds').number ?? 10) + (onNodes ? NODE_TIMING : 0) : standard),
  );
}

function featureProblem({ entry }: TrafficPath, spec: Field): Problem | undefined {
  const [cdn, policy] = [spec.get('cdn', 'enabled'), spec.get('securityPolicy', 'name')];
  if (cdn.boolean && spec.get('iap', 'enabled').boolean) {
    const message = 'The whole Ingress stops syncing: a BackendConfig cannot enable both Cloud CDN and IAP.';
    return { at: cdn, message, fix: 'Set cdn.enabled or iap.enabled to false.' };
  }
  if (!balancerOf(entry).internal || !(cdn.boolean || policy.string)) return undefined;
  const [at, feature, off] = cdn.boolean ? [cdn, 'Cloud CDN', 'cdn'] : [policy, 'Cloud Armor', 'securityPolicy'];
  const message = `The Ingress stops syncing: an internal Ingress cannot use ${feature}.`;
  return { at, message, fix: `Remove spec.${off}.` };
}

function affinityProblem(affinity: Field): Problem[] {
  if (affinity.keys.join() !== 'affinityCookieTtlSec') return [];
  const message =
    'The cookie has a lifetime but is not turned on, so the requests of one client are spread over all pods.';
  return [{ at: affinity, severity: Severity.WARNING, message, fix: 'Add affinityType: GENERATED_COOKIE.' }];
}

const configRefused: Rule = {
  id: 'gke-backend-config-refused',
  severity: Severity.ERROR,
  summary: 'A BackendConfig has settings that do not go together.',
  explanation:
    'The API server accepts it, and the fault shows only as an event on the Ingress. A health check cannot time out ' +
    'later than its interval, Cloud CDN excludes IAP, and an internal Ingress has neither Cloud CDN nor Cloud Armor.',
  source: `${INGRESS_GCE}/backendconfig/validation.go`,
  check: eachPath((path, { index }) => {
    const { spec } = settingsOf(index, path.backend);
    return (
      spec &&
      [
        timingProblem(path, spec.get('healthCheck')) ?? [],
        featureProblem(path, spec) ?? [],
        affinityProblem(spec.get('sessionAffinity')),
      ].flat()
    );
  }),
};

export const BACKEND_RULES = [negMissing, portKey, configRefused];
