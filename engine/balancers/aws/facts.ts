import type { Surroundings } from '../../model/cluster';
import { isGenerated } from '../../model/declared';
import { refuse } from '../../model/errors';
import type { RouteIntent } from '../../model/intent';
import { serviceType } from '../../model/backend';
import type { Field, Manifest } from '../../model/manifest';
import type { Cloud } from '../../model/settings';
import type { Claim } from '../../model/reader';
import { hasAnnotationUnder } from '../shared/ingress';
import { classOf } from '../shared/service-providers';
import { hasStreams } from '../shared/streams';

/** The names of the readers. */
export const Aws = {
  CLASSIC: 'AwsClassicElb',
  LEGACY_NLB: 'AwsLegacyNlb',
  NLB: 'AwsNlb',
  ALB: 'AwsAlb',
  GATEWAY: 'AwsAlbGateway',
} as const;

/** The kinds of AWS cluster, from the one with the most in it. */
export const PLATFORMS: readonly Cloud[] = ['eks-auto', 'aws-lbc', 'aws'];

export const SERVICE_PREFIX = 'service.beta.kubernetes.io/aws-load-balancer-';
export const ALB_PREFIX = 'alb.ingress.kubernetes.io/';
export const NLB_CLASS = 'service.k8s.aws/nlb';
export const AUTO_MODE_NLB_CLASS = 'eks.amazonaws.com/nlb';

/** The repositories that the rules cite. */
export const CLOUD_PROVIDER = 'kubernetes/cloud-provider-aws';
export const CONTROLLER = 'kubernetes-sigs/aws-load-balancer-controller';

/** A Service annotation, by its key without the prefix. */
export function setting(service: Manifest, key: string): Field {
  return service.annotation(SERVICE_PREFIX + key);
}

/** The way out for a route feature that AWS's balancers lack. */
export const PROXIES = 'EnvoyGateway or TraefikIngress';

/** The idle timeout that an app needs, given the balancer's default and its limit. */
export function idleSecondsFor(balancer: string, route: RouteIntent, limits: { usual: number; most: number }): number {
  if (route.longestRequest > limits.most) {
    const reason = `${balancer} cuts a connection that is silent for ${limits.most} s.`;
    refuse('longestRequest', `${reason} Use Duration.seconds(${limits.most}) or less, and send data while working.`);
  }
  return Math.max(limits.usual, route.longestRequest, hasStreams(route) ? 3600 : 0);
}

/** Settings that only a Classic ELB has, and so show that one is meant. */
export function classicSettings(service: Manifest): Field[] {
  const keys = ['connection-draining-enabled', 'connection-idle-timeout', 'extra-security-groups'];
  const protocol = setting(service, 'backend-protocol');
  const layer7 = protocol.text === 'http' || protocol.text === 'https' ? [protocol] : [];
  return [...layer7, ...keys.map((key) => setting(service, key)).filter((field) => field.exists)];
}

/** Settings that the cloud provider does not act on, and so show that the Load Balancer Controller is meant. */
export function controllerSettings(service: Manifest): Field[] {
  const fields = ['nlb-target-type', 'scheme', 'attributes', 'name', 'ip-address-type'].map((k) => setting(service, k));
  const attributes = setting(service, 'target-group-attributes');
  if (/stickiness\.|deregistration_delay\./.test(attributes.text ?? '')) fields.push(attributes);
  return fields.filter((field) => field.exists);
}

/** Whether the user has said that new Services with no class are given one, and so become NLBs. */
export function webhookStated({ settings }: Surroundings): boolean {
  return settings.platform === 'aws-lbc' || settings.platform === 'eks-auto';
}

/** The balancer that a Service's own class and annotations ask for. `sure` is false if they could mean another. */
function askedFor(service: Manifest): { balancer: string; sure: boolean } | undefined {
  const className = service.get('spec', 'loadBalancerClass').string;
  if (className) {
    return [NLB_CLASS, AUTO_MODE_NLB_CLASS].includes(className) ? { balancer: Aws.NLB, sure: true } : undefined;
  }
  if (!hasAnnotationUnder(service, SERVICE_PREFIX)) return undefined;
  const otherClouds = ['service.beta.kubernetes.io/azure-', 'networking.gke.io/', 'cloud.google.com/'];
  const sure = !otherClouds.some((prefix) => hasAnnotationUnder(service, prefix));
  const type = setting(service, 'type').text;
  if (type === 'external' || type === 'nlb-ip') return { balancer: Aws.NLB, sure };
  const forController = controllerSettings(service).length > 0;
  const forClassic = type !== 'nlb' && !setting(service, 'nlb-target-type').exists && classicSettings(service).length;
  if (forController && !forClassic) return { balancer: Aws.NLB, sure: false };
  return { balancer: type === 'nlb' ? Aws.LEGACY_NLB : Aws.CLASSIC, sure: sure && !forController };
}

function isLoadBalancer(manifest: Manifest): boolean {
  return manifest.kind === 'Service' && serviceType(manifest) === 'LoadBalancer';
}

/**
 * Which balancer a Service gets. One with Classic settings is read as Classic even where the webhook runs, so that
 * the takeover is one finding and not one for each setting.
 */
function balancerOf(service: Manifest, surroundings: Surroundings): [string, Claim] | undefined {
  const asked = askedFor(service);
  if (service.get('spec', 'loadBalancerClass').string) return asked && [asked.balancer, 'stated'];
  if (webhookStated(surroundings)) {
    const classic = asked?.balancer === Aws.CLASSIC && classicSettings(service).length > 0;
    return [classic ? Aws.CLASSIC : Aws.NLB, 'stated'];
  }
  const { settings, platform } = surroundings;
  if (settings.platform === 'aws') {
    const type = setting(service, 'type').text;
    if (type === 'external' || type === 'nlb-ip') return [Aws.NLB, 'stated'];
    return [type === 'nlb' ? Aws.LEGACY_NLB : Aws.CLASSIC, 'stated'];
  }
  if (settings.platform) return undefined;
  if (asked) return [asked.balancer, asked.sure ? 'stated' : 'inferred'];
  if (platform === 'aws') return [Aws.CLASSIC, 'inferred'];
  return platform === 'aws-lbc' || platform === 'eks-auto' ? [Aws.NLB, 'inferred'] : undefined;
}

/**
 * Whether a Service was written for no cloud, and only its neighbours suggest AWS. The constructs declare both its
 * WebSockets and its stickiness, and for AWS they also annotate it.
 */
export function isPortable(service: Manifest, { platform, settings }: Surroundings): boolean {
  return (
    !settings.platform &&
    PLATFORMS.some((each) => each === platform) &&
    isLoadBalancer(service) &&
    !classOf(service) &&
    !hasAnnotationUnder(service, 'service.beta.kubernetes.io/aws-') &&
    isGenerated(service)
  );
}

export function claimService(balancer: string, entry: Manifest, surroundings: Surroundings): Claim | undefined {
  const [found, claim] = (isLoadBalancer(entry) && balancerOf(entry, surroundings)) || [];
  return found === balancer && !isPortable(entry, surroundings) ? claim : undefined;
}

export function platformOfService(manifest: Manifest): Cloud | undefined {
  const asked = isLoadBalancer(manifest) ? askedFor(manifest) : undefined;
  if (!asked) return undefined;
  if (manifest.get('spec', 'loadBalancerClass').string === AUTO_MODE_NLB_CLASS) return 'eks-auto';
  return asked.balancer === Aws.NLB ? 'aws-lbc' : 'aws';
}
