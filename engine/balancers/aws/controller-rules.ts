import { type Cluster, errorUnlessInferred } from '../../model/cluster';
import { INGRESS_CLASS_ANNOTATION } from '../../model/ingress-routes';
import type { Field } from '../../model/manifest';
import { portNamesAndNumbers } from '../../model/rests-on';
import { type Rule, Severity } from '../../model/rule';
import { quote } from '../../model/text';
import type { TrafficPath } from '../../model/traffic-path';
import { parseInteger } from '../shared/annotations';
import { ALB_PREFIX, Aws, CONTROLLER, SERVICE_PREFIX } from './facts';
import { type Describe, gateLabel, isAutoMode, READERS } from './controller';

/** The labels that would do, the likeliest first. */
function gateLabels({ entry }: TrafficPath, cluster: Cluster): string[] {
  const autoMode = isAutoMode(entry, cluster);
  if (autoMode === undefined) return [gateLabel(false), gateLabel(true)];
  return [gateLabel(autoMode)];
}

const readinessGate: Rule = {
  id: 'aws-readiness-gate',
  severity: Severity.WARNING,
  summary: 'A rollout does not wait for the balancer to take the new pods.',
  explanation:
    'With ip targets a pod is Ready well before the balancer has registered it and found it healthy, so a rollout ' +
    'can stop every old pod first. A label on the Namespace makes the controller add a readiness gate to new pods.',
  source: `${CONTROLLER}: docs/deploy/pod_readiness_gate.md`,
  check({ cluster, report }) {
    for (const path of [...READERS.NLB, ...READERS.ALB].flatMap(cluster.pathsOf)) {
      const ungated = path.backend.targets.find(({ workload }) => !workload.pod.get('spec', 'readinessGates').exists);
      if (path.target.value !== 'pod' || !ungated) continue;
      const name = ungated.workload.manifest.namespace || path.entry.namespace;
      const namespace = name ? cluster.index.find('Namespace', name, path.entry, '') : undefined;
      const labels = gateLabels(path, cluster);
      if (labels.some((label) => namespace?.get('metadata', 'labels', label).text === 'enabled')) continue;
      const outcome = 'a rollout can stop the old pods before the balancer sends to the new ones, and requests fail';
      const onAutoMode = labels[1] ? ` (on EKS Auto Mode, ${labels[1]})` : '';
      const fix = `Label the Namespace ${labels[0]}: enabled${onAutoMode}.`;
      if (namespace) {
        const message = `Pods here get no readiness gate, so ${outcome}.`;
        report({ at: namespace.get('metadata', 'labels'), message, fix });
      } else {
        const message = `The Namespace is not in the input. Unless it has the label ${labels[0]}, ${outcome}.`;
        report({ at: path.entry.get('metadata', 'namespace'), severity: Severity.INFO, message, fix });
      }
    }
  },
};

const inAttributes = (what: string): string => `Set ${what} in ${SERVICE_PREFIX}attributes.`;

/** What to do instead of each annotation that Auto Mode does not support. */
const NOT_IN_AUTO_MODE = Object.entries({
  'service.beta.kubernetes.io/load-balancer-source-ranges': 'Use spec.loadBalancerSourceRanges.',
  [`${SERVICE_PREFIX}internal`]: `Use ${SERVICE_PREFIX}scheme.`,
  [`${SERVICE_PREFIX}proxy-protocol`]: `Set proxy_protocol_v2.enabled=true in ${SERVICE_PREFIX}target-group-attributes.`,
  [`${SERVICE_PREFIX}access-log-enabled`]: inAttributes('access_logs.s3.enabled'),
  [`${SERVICE_PREFIX}access-log-s3-bucket-name`]: inAttributes('access_logs.s3.bucket'),
  [`${SERVICE_PREFIX}access-log-s3-bucket-prefix`]: inAttributes('access_logs.s3.prefix'),
  [`${SERVICE_PREFIX}cross-zone-load-balancing-enabled`]: inAttributes('load_balancing.cross_zone.enabled'),
  [INGRESS_CLASS_ANNOTATION]: 'Use spec.ingressClassName.',
  [`${ALB_PREFIX}group.name`]: 'Set spec.group.name in the IngressClassParams.',
  [`${ALB_PREFIX}waf-acl-id`]: `Use ${ALB_PREFIX}wafv2-acl-arn.`,
  [`${ALB_PREFIX}web-acl-id`]: `Use ${ALB_PREFIX}wafv2-acl-arn.`,
  [`${ALB_PREFIX}shield-advanced-protection`]: 'Remove it, and turn Shield on outside the cluster.',
});

const autoModeAnnotation: Rule = {
  id: 'aws-auto-mode-annotation',
  severity: Severity.WARNING,
  summary: 'EKS Auto Mode does not support an annotation.',
  explanation: "Auto Mode reads most of the Load Balancer Controller's annotations, but not the older spellings.",
  source: 'Amazon EKS user guide: auto-configure-nlb, auto-configure-alb',
  check({ cluster, report }) {
    for (const entry of [...cluster.ownedBy(Aws.NLB), ...cluster.ownedBy(Aws.ALB)]) {
      if (!isAutoMode(entry, cluster)) continue;
      for (const [key, fix] of NOT_IN_AUTO_MODE) {
        const at = entry.annotation(key);
        if (at.exists) report({ at, message: `EKS Auto Mode does not support ${key}, so it has no effect.`, fix });
      }
      const at = entry.annotation(`${ALB_PREFIX}auth-type`);
      const message = 'EKS Auto Mode does not support OIDC authentication, so the ALB does not enforce it.';
      if (at.text === 'oidc') report({ at, message, fix: 'Authenticate in the app, or use the controller itself.' });
    }
  },
};

export const CONTROLLER_RULES: readonly Rule[] = [readinessGate, autoModeAnnotation];

export function healthPortName(kind: 'NLB' | 'ALB', settingOf: (path: TrafficPath) => Field): Rule {
  return {
    id: `${kind.toLowerCase()}-health-port-name`,
    severity: Severity.ERROR,
    summary: `The controller cannot resolve the name of an ${kind}'s health check port.`,
    explanation:
      "The name must be that of a Service port, not of a container's. With ip targets, that port's targetPort must be a number.",
    source: `${CONTROLLER}: pkg/${kind === 'NLB' ? 'service' : 'ingress'}/model_build_target_group.go`,
    check({ cluster, report }) {
      for (const path of cluster.pathsOf(Aws[kind])) {
        const [at, service] = [settingOf(path), path.backend.service];
        const name = at.text;
        // A value that is no name at all is the annotation's own fault.
        if (
          !service ||
          !name ||
          !/^[a-z\d-]+$/.test(name) ||
          name === 'traffic-port' ||
          parseInteger(name) !== undefined
        ) {
          continue;
        }
        const port = service.get('spec', 'ports').items.find((each) => each.get('name').string === name);
        if (port && (path.target.value !== 'pod' || !port.get('targetPort').string)) continue;
        report({
          at,
          severity: errorUnlessInferred(path),
          subject: name,
          restsOn: port ? [port.get('targetPort')] : portNamesAndNumbers(service),
          message: `${service.label} has ${port ? 'a named targetPort on its port' : 'no port named'} ${quote(name)}, so the controller cannot resolve the health check's port and stops reconciling the ${kind}.`,
          fix: 'Write traffic-port, or the name of a Service port whose targetPort is a number.',
        });
      }
    },
  };
}

export function schemeMissing(kind: 'NLB' | 'ALB', describe: Describe): Rule {
  return {
    id: `${kind.toLowerCase()}-scheme-missing`,
    severity: Severity.WARNING,
    summary: `An ${kind} with no scheme is internal.`,
    explanation: 'Nothing outside the VPC reaches it, and setting the scheme later replaces it and its DNS name.',
    source: `${CONTROLLER}: pkg/${kind === 'NLB' ? 'service' : 'ingress'}/model_build_load_balancer.go`,
    check({ cluster, report }) {
      for (const entry of READERS[kind].flatMap(cluster.ownedBy)) {
        const { scheme, schemeAt: at } = describe(entry, cluster);
        if (scheme.state !== 'default') continue;
        report({
          at,
          message: `With no scheme the ${kind} is internal, unless the controller's default was changed: clients outside the VPC cannot reach it.`,
          fix: `Set ${String(at.path.at(-1))}${entry.kind === 'Gateway' ? " in the Gateway's LoadBalancerConfiguration" : ''} to internet-facing, or to internal if that is meant.`,
        });
      }
    },
  };
}
