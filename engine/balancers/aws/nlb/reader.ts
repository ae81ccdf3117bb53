import type { Features } from '../../../model/features';
import type { Field, Manifest } from '../../../model/manifest';
import { AppProtocol } from '../../../model/protocol';
import { type Advice, type Affinity, fact, type Fact, type HealthCheck } from '../../../model/traffic-path';
import { type Release, type Timeout, UNKNOWN } from '../../../model/traffic-path';
import type { BalancerReader } from '../../../model/reader';
import { routeOf } from '../../../model/route';
import { serviceOutlines } from '../../../model/service-routes';
import { Aws, claimService, SERVICE_PREFIX, setting } from '../facts';
import { acceptsStatus, amount, type Attributes, DEFAULT_DRAIN, DRAIN, flag } from '../attributes';
import { readAttributes, STICKY, STICKY_TYPE } from '../attributes';
import { typeChanged } from '../changes';
import { portNamed } from '../controller';
import { controllerChangeRules } from '../controller-changes';
import { CONTROLLER_RULES } from '../controller-rules';
import { isLocal, NLB_ADVICE, NLB_IDLE, nlbBackendProtocol, nlbListener, NODE_CHECK } from '../service';
import { nodeDelay, serviceHealthCheck } from '../service';
import { PROXY_PROTOCOL_ADVICE, sendsProxyProtocol, SERVICE_RULES } from '../service-rules';
import { acmCertificate } from '../certificates';
import { sourceRangesOf } from '../../shared/layer4';
import { NLB_ANNOTATIONS } from './annotations';
import { CUT_AFTER_DRAIN, CUT_WHEN_UNHEALTHY, describeNlb, IDLE_TIMEOUT, listenerAttributesAt } from './facts';
import { listenerProtocol, nlbTarget, POD_RELEASE, PRESERVE_CLIENT_IP, targetGroupAttributes } from './facts';
import { NLB_RULES } from './rules';
import { offersNoHttp2 } from './alpn';
import { hairpin } from './hairpin';

const ATTRIBUTES = `${SERVICE_PREFIX}target-group-attributes`;

const ADVICE: Advice = {
  ...NLB_ADVICE,
  stickiness: `With ip targets and TCP listeners, add ${STICKY}=true,${STICKY_TYPE}=source_ip to ${ATTRIBUTES}. For a cookie, use an ALB.`,
  proxyProtocol: PROXY_PROTOCOL_ADVICE,
  timeout: `Set ${SERVICE_PREFIX}listener-attributes.TCP-PORT: ${IDLE_TIMEOUT}=3600. A TLS listener is fixed at ${NLB_IDLE.usual} s, so ping more often than that.`,
  podTargets: `Set ${SERVICE_PREFIX}nlb-target-type: ip.`,
  drain: `Set ${DRAIN} in ${ATTRIBUTES}.`,
};

function affinityOf(port: Field, attributes: Attributes, target: Fact<string>): Fact<Affinity> {
  if (flag(attributes, STICKY)) {
    // A wrong type, and stickiness on a TLS listener, are faults of their own.
    const works =
      (attributes.get(STICKY_TYPE)?.value ?? 'source_ip') === 'source_ip' && listenerProtocol(port) !== 'TLS';
    const affinity = { kind: 'client-ip', movesWhen: 'whenever a pod is added or removed' } as const;
    return works ? fact(affinity, attributes.get(STICKY)?.at) : UNKNOWN;
  }
  if (!target.value) return UNKNOWN;
  const service = port.manifest.get('spec', 'sessionAffinity');
  const reachesKubeProxy = target.value === 'node' && flag(attributes, PRESERVE_CLIENT_IP) !== false;
  if (reachesKubeProxy && service.string === 'ClientIP') return fact({ kind: 'client-ip' }, service);
  return fact({ kind: 'none' }, attributes.get(STICKY)?.at);
}

function timeoutOf(port: Field): Fact<Timeout> {
  if (listenerProtocol(port) === 'UDP') return UNKNOWN;
  const at = listenerAttributesAt(port);
  const seconds = listenerProtocol(port) === 'TCP' ? amount(readAttributes(at), IDLE_TIMEOUT) : undefined;
  return fact({ seconds: seconds ?? NLB_IDLE.usual, kind: 'idle' }, seconds === undefined ? undefined : at);
}

function healthCheckOf({ manifest: service }: Field, target: Fact<string>): Fact<HealthCheck> {
  const codes = setting(service, 'healthcheck-success-codes').text;
  const usual: HealthCheck =
    target.value === 'node' && isLocal(service) ? NODE_CHECK : { protocol: 'TCP', port: 'serving' };
  const only200 = codes !== undefined && !acceptsStatus(codes, 302);
  return serviceHealthCheck(service, { ...usual, only200 }, portNamed(service, target));
}

function releaseOf(port: Field, attributes: Attributes, target: Fact<string>): Release {
  const resetsWhenUnhealthy = flag(attributes, CUT_WHEN_UNHEALTHY) !== false;
  if (target.value !== 'pod') return { delay: nodeDelay(port.manifest, 2), pinsConnections: true, resetsWhenUnhealthy };
  // Open connections outlive the deregistration delay unless the NLB is told to cut them.
  const drain = flag(attributes, CUT_AFTER_DRAIN) && { drain: amount(attributes, DRAIN) ?? DEFAULT_DRAIN };
  return { ...POD_RELEASE, resetsWhenUnhealthy, ...drain };
}

/** Security groups of the user's own take the place of the ranges, and prefix lists add to them. */
function accessOf(service: Manifest): Features {
  const [groups, lists] = [setting(service, 'security-groups'), setting(service, 'security-group-prefix-lists')];
  if (groups.text) return { unseen: [groups] };
  return { ...sourceRangesOf(service), ...(lists.text && { unseen: [lists] }) };
}

export const awsNlbReader: BalancerReader = {
  name: Aws.NLB,
  claim: (entry, surroundings) => claimService(Aws.NLB, entry, surroundings),
  read(service, surroundings) {
    const target = nlbTarget(service, surroundings);
    const certificate = acmCertificate(setting(service, 'ssl-cert'));
    const features = accessOf(service);
    return serviceOutlines(surroundings.index, service).map((outline) => {
      const port = outline.at;
      const attributes = targetGroupAttributes(port);
      const listeners = [nlbListener(port, 'controller')];
      return routeOf(outline, { listeners, certificate, features, advice: ADVICE }, () => ({
        protocol: fact(AppProtocol.TCP),
        target,
        source: { kind: (flag(attributes, PRESERVE_CLIENT_IP) ?? target.value !== 'pod') ? 'client' : 'network' },
        backendProtocol: nlbBackendProtocol(port, 'controller'),
        affinity: affinityOf(port, attributes, target),
        timeout: timeoutOf(port),
        upgrades: fact(true),
        healthCheck: healthCheckOf(port, target),
        release: releaseOf(port, attributes, target),
      }));
    });
  },
  sendsProxyProtocol,
  refusesHttp2: offersNoHttp2,
  annotations: [NLB_ANNOTATIONS],
  rules: [...NLB_RULES, ...CONTROLLER_RULES, ...SERVICE_RULES, hairpin],
  changeRules: [...controllerChangeRules('NLB', describeNlb), typeChanged],
};
