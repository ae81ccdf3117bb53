import { absent } from '../../../model/absent';
import type { Cluster } from '../../../model/cluster';
import { gatewayClassOf } from '../../../model/gateway-parents';
import { targetRefsOf } from '../../../model/gateway-routes';
import type { Field, Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { nearMiss } from '../../../model/near-miss';
import { addressOf } from '../../../model/rests-on';
import { type Problem, type Rule, Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import { GKE_DOCS } from '../facts';
import { GKE_GATEWAY, slowCheckProblem } from '../rules';
import { balancerOfClass, STRONG_COOKIE, STRONG_COOKIE_MINOR, STRONG_COOKIE_RELEASE } from './facts';
import { GkeGatewayClass } from './gateway-class';
import { policyOf, requestOf, SERVICE_POLICIES } from './policies';
import { backendServices } from './rules';

const source = `${GKE_DOCS}/how-to/configure-gateway-resources`;
const DEFAULT_TIMING = 5;

type Policies = (index: ManifestIndex, service: Manifest) => Manifest[];

function targetProblem(cluster: Cluster, ref: Field, policiesOf: Policies): Problem | undefined {
  const { index } = cluster;
  const { manifest: policy } = ref;
  const [name = '', namespace] = [ref.get('name').text, ref.get('namespace').text];
  if (namespace && policy.namespace && namespace !== policy.namespace) {
    const message = 'The policy has no effect: it cannot target an object in another namespace.';
    return {
      at: ref.get('namespace'),
      restsOn: [policy.get('metadata', 'namespace')],
      message,
      fix: `Move the policy to the namespace ${quote(namespace)}.`,
    };
  }
  const kind = ref.get('kind');
  if (/^(Gateway|HTTPRoute|Ingress|Deployment)$/.test(kind.string ?? '')) {
    const message = `The policy has no effect: a ${policy.kind} attaches to a backend, not to the ${kind.string}.`;
    return { at: kind, message, fix: 'Target the Service, with group: "" and kind: Service.' };
  }
  if (kind.string !== 'Service') return undefined;
  const service = index.find('Service', name, policy);
  if (service) {
    const [first] = policiesOf(index, service);
    const message = `${first?.label} targets ${service.label} too. GKE applies only the older of the two.`;
    return first === policy ? undefined : { at: ref, message, fix: `Merge this policy into ${first?.label}.` };
  }
  const meant = nearMiss(index, 'Service', name, policy, (other) => !awaitsPolicy(cluster, other, policiesOf));
  if (!meant) return absent(cluster.settings, ref.get('name'), 'Service', name, 'The policy has no effect.');
  return {
    at: ref.get('name'),
    subject: name,
    restsOn: addressOf(meant, policy),
    message: `The policy has no effect: there is no Service ${quote(name)} beside it, and ${meant.label} has no such policy.`,
    fix:
      meant.name === name
        ? `Move the policy to the namespace ${quote(meant.namespace)}.`
        : `Target ${quote(meant.name)}.`,
  };
}

function awaitsPolicy(cluster: Cluster, service: Manifest, policiesOf: Policies): boolean {
  const routed = cluster.pathsThrough(service).some((path) => path.entry.kind === 'HTTPRoute');
  return routed && !policiesOf(cluster.index, service).length;
}

const unattached: Rule = {
  id: 'gke-policy-unattached',
  severity: Severity.ERROR,
  summary: 'A GKE policy does not attach to its Service.',
  explanation:
    'A policy must be in the namespace of its Service, and a Service takes one policy of each kind. Only the ' +
    "policy's status shows that it is not applied.",
  source,
  check({ cluster, report }) {
    for (const [kind, policiesOf] of Object.entries(SERVICE_POLICIES)) {
      for (const ref of cluster.index.ofKind(kind).flatMap(targetRefsOf)) {
        const problem = targetProblem(cluster, ref, policiesOf);
        if (problem) report(problem);
      }
    }
  },
};

function backendAffinityProblem(type: Field | undefined): Problem | undefined {
  if (!type?.string || !/^(HTTP_COOKIE|HEADER_FIELD|CLIENT_IP_.+)$/.test(type.string)) return undefined;
  return {
    at: type,
    message: `Clients are not kept on one pod: a GCPBackendPolicy takes ${type.string}, but does not apply it.`,
    fix: 'Use GENERATED_COOKIE or CLIENT_IP, or set the affinity in a GCPTrafficDistributionPolicy.',
  };
}

function distributionProblem(cluster: Cluster, service: Manifest, policy: Field): Problem | undefined {
  const [at, cookie] = [policy.get('sessionAffinity', 'type'), policy.get('sessionAffinity', 'cookie')];
  if (!at.string || at.string === 'NONE') return undefined;
  const notSticky = (reason: string, fix: string): Problem => ({
    at,
    message: `Clients are not kept on one pod: ${reason}.`,
    fix,
  });
  const useGenerated = 'Set sessionAffinity.type: GENERATED_COOKIE in a GCPBackendPolicy instead.';
  const routes = cluster.pathsThrough(service).filter((path) => path.balancer === GKE_GATEWAY);
  if (routes.some(({ entry }) => balancerOfClass(gatewayClassOf(cluster.index, entry)?.name).classic)) {
    return notSticky(`the class ${GkeGatewayClass.CLASSIC} does not apply this policy`, useGenerated);
  }
  const strong = at.string === STRONG_COOKIE;
  if (strong && (cluster.settings.kubernetes ?? Infinity) < STRONG_COOKIE_MINOR) {
    return notSticky(`the strong cookie needs GKE ${STRONG_COOKIE_RELEASE} or later`, useGenerated);
  }
  if ((strong || at.string === 'HTTP_COOKIE') && !cookie.get('name').string) {
    return notSticky(`${at.string} needs a cookie name`, 'Set spec.default.sessionAffinity.cookie.name.');
  }
  if (strong || ['MAGLEV', 'RING_HASH'].includes(policy.get('localityLbAlgorithm').string ?? '')) return undefined;
  return notSticky(`${at.string} needs an algorithm that hashes`, 'Set spec.default.localityLbAlgorithm: MAGLEV.');
}

const affinityIgnored: Rule = {
  id: 'gke-affinity-ignored',
  severity: Severity.ERROR,
  summary: 'A GKE policy asks for an affinity that it cannot give.',
  explanation:
    'A GCPBackendPolicy gives only a generated cookie or client-IP affinity. A GCPTrafficDistributionPolicy gives the ' +
    'other kinds, but not on the classic class, and all but the strong cookie only with MAGLEV or RING_HASH.',
  source: `${source}#session_affinity`,
  check({ cluster, report }) {
    for (const service of backendServices(cluster)) {
      const distribution = policyOf(cluster.index, 'GCPTrafficDistributionPolicy', service);
      const problem = distribution?.get('sessionAffinity').exists
        ? distributionProblem(cluster, service, distribution)
        : backendAffinityProblem(policyOf(cluster.index, 'GCPBackendPolicy', service)?.get('sessionAffinity', 'type'));
      if (problem) report(problem);
    }
  },
};

const healthPolicyRefused: Rule = {
  id: 'gke-health-policy-refused',
  severity: Severity.ERROR,
  summary: 'A HealthCheckPolicy has settings that do not go together.',
  explanation:
    'The timeout may not be over the interval, and each is 5 s unless it is set. The published CRD takes a port only ' +
    'with USE_FIXED_PORT. While the policy is refused, the balancer checks "/".',
  source: 'https://github.com/GoogleCloudPlatform/gke-gateway-api/blob/main/apis/networking/v1/healthcheck_types.go',
  check({ cluster, report }) {
    for (const manifest of cluster.index.ofKind('HealthCheckPolicy')) {
      const policy = manifest.get('spec', 'default');
      const [timeout, interval] = ['timeoutSec', 'checkIntervalSec'].map(
        (key) => policy.get(key).number ?? DEFAULT_TIMING,
      );
      const slow = slowCheckProblem(policy, timeout, interval);
      if (slow) report(slow);
      const [at, specification] = ['port', 'portSpecification'].map((key) => requestOf(policy).get(key));
      if (!at.exists || specification.string === 'USE_FIXED_PORT') continue;
      report({
        at,
        severity: Severity.WARNING,
        message:
          "Where GKE's published CRD is in force, the policy is rejected: it takes a port only with USE_FIXED_PORT.",
        fix: 'Set portSpecification: USE_FIXED_PORT beside it, or remove port.',
      });
    }
  },
};

export const POLICY_RULES = [unattached, affinityIgnored, healthPolicyRefused];
