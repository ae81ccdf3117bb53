import { AppProtocol } from '../../../model/protocol';
import { type Advice, fact, type HealthCheck } from '../../../model/traffic-path';
import type { BalancerReader } from '../../../model/reader';
import { routeOf } from '../../../model/route';
import { serviceOutlines } from '../../../model/service-routes';
import { Aws, claimService, NLB_CLASS, setting } from '../facts';
import { typeChanged } from '../changes';
import { CLOUD_PROVIDER_ADVICE, CLOUD_PROVIDER_RULES } from '../cloud-provider';
import { cloudProviderAffinity, internalIgnored } from '../cloud-provider';
import { isLocal, NLB_ADVICE, NLB_IDLE, nlbBackendProtocol, nlbListener, NODE_CHECK } from '../service';
import { nodeDelay, serviceHealthCheck } from '../service';
import { sendsProxyProtocol, SERVICE_RULES } from '../service-rules';
import { acmCertificate } from '../certificates';
import { sourceRangesOf } from '../../shared/layer4';
import { LEGACY_NLB_ANNOTATIONS } from './annotations';
import { hairpin } from './hairpin';

const ADVICE: Advice = {
  ...NLB_ADVICE,
  ...CLOUD_PROVIDER_ADVICE,
  timeout: `Ping more often than every ${NLB_IDLE.usual} s; only an NLB of class ${NLB_CLASS} can raise that.`,
};

/** The NLB that the cloud provider makes for `type: nlb`. We read it, and write only the controller's. */
export const awsLegacyNlbReader: BalancerReader = {
  name: Aws.LEGACY_NLB,
  claim: (entry, surroundings) => claimService(Aws.LEGACY_NLB, entry, surroundings),
  read(service, { index }) {
    const usualCheck: HealthCheck = isLocal(service) ? NODE_CHECK : { protocol: 'TCP', port: 'serving' };
    const certificate = acmCertificate(setting(service, 'ssl-cert'));
    const features = sourceRangesOf(service);
    return serviceOutlines(index, service).map((outline) =>
      routeOf(
        outline,
        { listeners: [nlbListener(outline.at, 'cloud-provider')], certificate, features, advice: ADVICE },
        ({ at }) => ({
          protocol: fact(AppProtocol.TCP),
          target: fact('node'),
          backendProtocol: nlbBackendProtocol(at, 'cloud-provider'),
          affinity: cloudProviderAffinity(service),
          timeout: fact({ seconds: NLB_IDLE.usual, kind: 'idle' }),
          upgrades: fact(true),
          healthCheck: serviceHealthCheck(service, usualCheck),
          release: { delay: nodeDelay(service, 2), pinsConnections: true, resetsWhenUnhealthy: true },
        }),
      ),
    );
  },
  sendsProxyProtocol,
  // From ensureLoadBalancerv2 in pkg/providers/v1/aws_loadbalancer.go, and kubernetes/kubernetes pull request 94546.
  onNewTrafficPolicy: (service) =>
    setting(service, 'healthcheck-protocol').exists
      ? undefined
      : "The NLB's health check must change between TCP and HTTP, which its target group refuses. Before Kubernetes 1.20 the Service is then stuck; since 1.20 the cloud provider replaces the target group, which starts with no healthy node.",
  annotations: [LEGACY_NLB_ANNOTATIONS],
  rules: [...CLOUD_PROVIDER_RULES, ...SERVICE_RULES, hairpin],
  changeRules: [internalIgnored, typeChanged],
};
