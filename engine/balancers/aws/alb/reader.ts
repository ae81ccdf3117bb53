import type { Surroundings } from '../../../model/cluster';
import { ingressClassOf } from '../../../model/ingress-routes';
import type { Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { AppProtocol } from '../../../model/protocol';
import type { Cloud } from '../../../model/settings';
import { type Advice, fact, type Fact, type HealthCheck, UNKNOWN } from '../../../model/traffic-path';
import type { BalancerReader } from '../../../model/reader';
import { type HopFacts, type Link, routeOf } from '../../../model/route';
import { ALB_PREFIX, Aws } from '../facts';
import { acceptsStatus, amount, DEFAULT_DRAIN, DRAIN } from '../attributes';
import { readAttributes, STICKY, STICKY_TYPE } from '../attributes';
import { AUTO_MODE_ALB, portNamed } from '../controller';
import { CONTROLLER_RULES } from '../controller-rules';
import { checkedPort } from '../service';
import { claimIngress, hasAnnotationUnder } from '../../shared/ingress';
import { acmCertificate } from '../certificates';
import { ALB_ANNOTATIONS } from './annotations';
import { ALB_CHANGE_RULES } from './changes';
import { conditionalOutlines } from './conditions';
import { featuresOf } from './features';
import { CLASS_NAME, IDLE, IDLE_TIMEOUT, releaseOf } from './facts';
import { annotationOf, groupOf, listenPorts, type Member, memberOf, SIGNS } from './group';
import { ipv6Only } from './ipv6-rule';
import { LISTENER_RULES } from './listener-rules';
import { albTarget, targetSetting } from './routes';
import { ROUTE_RULES } from './rules';
import { affinityOf } from './target-group';
import { albContests } from './precedence';

const ADVICE: Advice = {
  stickiness: `Set ${ALB_PREFIX}target-type: ip, and add ${STICKY}=true,${STICKY_TYPE}=lb_cookie to ${ALB_PREFIX}target-group-attributes.`,
  timeout: `Set ${IDLE_TIMEOUT}=3600 in ${ALB_PREFIX}load-balancer-attributes, on every Ingress of the group that sets it; the most is ${IDLE.most}.`,
  webSockets: `Set ${ALB_PREFIX}backend-protocol-version: HTTP1 on this Service.`,
  healthCheck: `Set ${ALB_PREFIX}healthcheck-path, and if need be healthcheck-port and healthcheck-protocol, to what the readiness probe asks.`,
  backendTls: `To encrypt, set ${ALB_PREFIX}backend-protocol: HTTPS.`,
  backendPlain: `For plaintext, set ${ALB_PREFIX}backend-protocol: HTTP.`,
  http2: `Annotate the Service with ${ALB_PREFIX}backend-protocol-version: GRPC (HTTP2 if it is not gRPC), and serve it on HTTPS listeners only.`,
  http1: `Give this port a Service of its own, with ${ALB_PREFIX}backend-protocol-version: HTTP1.`,
  podTargets: `Set ${ALB_PREFIX}target-type: ip.`,
  drain: `Set ${DRAIN} in ${ALB_PREFIX}target-group-attributes.`,
};

function healthCheckOf(link: Link, target: Fact<string>): Fact<HealthCheck> {
  const [pathAt, portAt, own] = ['path', 'port', 'protocol'].map((key) => targetSetting(link, `healthcheck-${key}`));
  const protocol = own.text ?? targetSetting(link, 'backend-protocol').text ?? 'HTTP';
  const port = checkedPort(portAt.text ?? 'traffic-port', portNamed(link.backend.service, target));
  const codes = targetSetting(link, 'success-codes').text ?? '200';
  const at = [pathAt, portAt, own].find((field) => field.exists);
  if (port === undefined || (protocol !== 'HTTP' && protocol !== 'HTTPS')) return UNKNOWN;
  if (targetSetting(link, 'backend-protocol-version').text === 'GRPC') return fact({ protocol: 'GRPC', port }, at);
  // A check that passes on 404 does not depend on its path.
  const path = acceptsStatus(codes, 404) ? undefined : (pathAt.text ?? '/');
  return fact({ protocol, port, path, only200: !acceptsStatus(codes, 302) }, at);
}

function backendProtocolOf(link: Link): Fact<'plain' | 'tls'> {
  const at = targetSetting(link, 'backend-protocol');
  if (at.text === 'HTTPS') return fact('tls', at);
  return (at.text ?? 'HTTP') === 'HTTP' ? fact('plain', at) : UNKNOWN;
}

function hopFacts(link: Link, member: Member, surroundings: Surroundings): HopFacts {
  const group = groupOf(surroundings, member);
  const idleAt = group.attributes.get(IDLE_TIMEOUT)?.at;
  const idle = idleAt ? amount(group.attributes, IDLE_TIMEOUT) : member.paramsUnseen ? undefined : IDLE.usual;
  const target = albTarget(link, member, surroundings);
  const attributes = readAttributes(targetSetting(link, 'target-group-attributes'));
  const version = targetSetting(link, 'backend-protocol-version');
  const protocol = [AppProtocol.HTTP2, AppProtocol.GRPC].find((each) => each === version.text) ?? AppProtocol.HTTP;
  // With instance targets it is nodes that are drained, and kept-alive connections stay on their pod.
  const letGo =
    target.value === 'node' ? { pinsConnections: true } : { drain: amount(attributes, DRAIN) ?? DEFAULT_DRAIN };
  return {
    protocol: fact(protocol, version),
    target,
    source: { kind: 'network' },
    backendProtocol: backendProtocolOf(link),
    affinity: affinityOf(attributes),
    timeout: idle === undefined ? UNKNOWN : fact({ seconds: idle, kind: 'idle' }, idleAt),
    upgrades: fact(protocol === AppProtocol.HTTP, version),
    healthCheck: healthCheckOf(link, target),
    release: { ...releaseOf(idle ?? IDLE.usual), ...letGo },
  };
}

function platformOf(manifest: Manifest, index: ManifestIndex): Cloud | undefined {
  if (manifest.group === 'elbv2.k8s.aws') return 'aws-lbc';
  if (manifest.group === 'eks.amazonaws.com') return 'eks-auto';
  if (manifest.kind !== 'Ingress') return undefined;
  const { name, controller } = ingressClassOf(index, manifest);
  if (controller === AUTO_MODE_ALB) return 'eks-auto';
  if (controller) return SIGNS.controller.test(controller) ? 'aws-lbc' : undefined;
  // A class may have any name, but only an ALB takes this key with a certificate in ACM.
  if (manifest.annotation(`${ALB_PREFIX}certificate-arn`).text?.startsWith('arn:aws')) return 'aws-lbc';
  return (name ? name.split(/[-_.]/).includes(CLASS_NAME) : hasAnnotationUnder(manifest, ALB_PREFIX))
    ? 'aws-lbc'
    : undefined;
}

export const awsAlbReader: BalancerReader = {
  name: Aws.ALB,
  platformOf,
  claim: (entry, surroundings) => claimIngress(entry, surroundings, SIGNS),
  loadBalancerOf(ingress, { index }) {
    const { groupName } = memberOf(index, ingress);
    return groupName ? `the ALB of group ${groupName}` : ingress;
  },
  read(ingress, surroundings) {
    const member = memberOf(surroundings.index, ingress);
    const group = groupOf(surroundings, member);
    const redirects = Boolean(group.redirect);
    const listeners = listenPorts(member).map((each) => ({
      ...each,
      redirects: redirects && each.protocol === 'HTTP',
    }));
    const certificate = acmCertificate(annotationOf(ingress, 'certificate-arn'));
    return conditionalOutlines(surroundings.index, ingress).map((outline) =>
      routeOf(
        outline,
        { listeners, certificate, features: featuresOf(outline, group, listeners), pathSyntax: 'own', advice: ADVICE },
        (link) => hopFacts(link, member, surroundings),
      ),
    );
  },
  contests: albContests,
  keptIds: { grpcOverHttp1: 'alb-grpc-over-http1' },
  annotations: [ALB_ANNOTATIONS],
  rules: [...LISTENER_RULES, ...ROUTE_RULES, ipv6Only, ...CONTROLLER_RULES],
  changeRules: ALB_CHANGE_RULES,
};
