import { refuse } from '../../../model/errors';
import type { EntranceIntent, RouteIntent } from '../../../model/intent';
import { prefixed } from '../../shared/proxy';
import { AUTO_MODE_NLB_CLASS, Aws, idleSecondsFor, NLB_CLASS, PROXIES, SERVICE_PREFIX } from '../facts';
import { CROSS_ZONE, DRAIN, STICKY, STICKY_TYPE, writeAttributes } from '../attributes';
import { gateLabel, TLS_POLICY } from '../controller';
import { NLB_IDLE } from '../service';
import { usableCertificate } from '../../shared/certificates';
import { checkFor, statedHealthPath } from '../../shared/health-check';
import { hostAnnotations, httpsPort, listenerPorts, refuseRedirect } from '../../shared/service';
import type { BalancerWriter, ServiceNeeds } from '../../writer';
import { ipv4SourceRanges, layer4Abilities } from '../../shared/layer4';
import { speaksHttp2 } from '../../shared/streams';
import { CUT_AFTER_DRAIN, IDLE_TIMEOUT, POD_RELEASE, PRESERVE_CLIENT_IP } from './facts';

interface Options {
  readonly internal: boolean;
  readonly autoMode: boolean;
  readonly preserveClientIp: boolean;
}

const END_TLS_IN_POD = 'end TLS in the pod (a tlsPort and Certificate.none())';

function refuseWhatTcpCannotDo(entrance: EntranceIntent, { stickiness, longestRequest }: RouteIntent): void {
  if (stickiness.kind === 'cookie') {
    refuse(
      'stickiness',
      'a cookie needs an HTTP balancer, but AwsNlb forwards TCP. Use Stickiness.clientIp() or AwsAlb.',
    );
  }
  if (entrance.certificate && stickiness.kind === 'client-ip') {
    refuse('stickiness', `AwsNlb is not sticky on a listener that ends TLS. Use AwsAlb, or ${END_TLS_IN_POD}.`);
  }
  if (entrance.certificate && longestRequest > NLB_IDLE.usual) {
    const reason = `the TLS listener of AwsNlb always cuts a connection that is silent for ${NLB_IDLE.usual} s.`;
    refuse('longestRequest', `${reason} Use AwsAlb, or ${END_TLS_IN_POD}.`);
  }
  refuseRedirect(Aws.NLB, entrance, Aws.ALB);
}

/** An NLB that has no security group leaves the check to the nodes, which otherwise see only the NLB's own address. */
function sourceRanges({ preserveClientIp }: Options, route: RouteIntent): readonly string[] | undefined {
  if (route.features?.allowCidrs && !preserveClientIp) {
    const reason =
      "the controller may ignore the list unless the NLB keeps the client's address, which this one does not.";
    refuse('allowCidrs', `${reason} Use new AwsNlb({ preserveClientIp: true }).`);
  }
  return ipv4SourceRanges(Aws.NLB, route);
}

function serviceNeeds(options: Options, entrance: EntranceIntent, route: RouteIntent, drain: number): ServiceNeeds {
  const certificate = usableCertificate(Aws.NLB, entrance, ['acm']);
  refuseWhatTcpCannotDo(entrance, route);
  const ports = listenerPorts(entrance, route);
  const sticky = route.stickiness.kind === 'client-ip';
  const idle = writeAttributes({ [IDLE_TIMEOUT]: idleSecondsFor(Aws.NLB, route, NLB_IDLE) });
  const tcpPorts = ports.filter(({ name }) => name === 'http' || !certificate);
  const check = checkFor(route, ['TCP']);
  const settings = prefixed(SERVICE_PREFIX, {
    scheme: options.internal ? 'internal' : 'internet-facing',
    'nlb-target-type': 'ip',
    attributes: writeAttributes({ [CROSS_ZONE]: true }),
    'ssl-cert': certificate?.arn,
    'ssl-ports': certificate && String(httpsPort(route)),
    'ssl-negotiation-policy': certificate && TLS_POLICY,
    'alpn-policy': certificate && speaksHttp2(route) ? 'HTTP2Only' : undefined,
    'backend-protocol': certificate && route.tlsPort ? 'ssl' : 'tcp',
    // One check serves every target group, so it names its port when they go to two.
    'healthcheck-protocol': check.protocol,
    'healthcheck-port': check.followsTraffic ? 'traffic-port' : String(check.port),
    'healthcheck-path': check.path,
    // An attribute that is left out keeps its old value in AWS, so each is always written.
    'target-group-attributes': writeAttributes({
      [DRAIN]: drain,
      [CUT_AFTER_DRAIN]: true,
      [PRESERVE_CLIENT_IP]: options.preserveClientIp,
      [STICKY]: sticky,
      [STICKY_TYPE]: sticky ? 'source_ip' : undefined,
    }),
    ...Object.fromEntries(tcpPorts.map(({ port }) => [`listener-attributes.TCP-${port}`, idle])),
  });
  return {
    type: 'LoadBalancer',
    ports,
    annotations: { ...settings, ...hostAnnotations(entrance), ...statedHealthPath(route) },
    spec: {
      loadBalancerClass: options.autoMode ? AUTO_MODE_NLB_CLASS : NLB_CLASS,
      loadBalancerSourceRanges: sourceRanges(options, route),
    },
  };
}

export function nlbWriter(options: Options): BalancerWriter {
  return {
    strongestStickiness: 'client-ip',
    perService: true,
    abilities: layer4Abilities(Aws.NLB, PROXIES),
    namespaceLabels: { [gateLabel(options.autoMode)]: 'enabled' },
    release: () => POD_RELEASE,
    route: (entrance, route, drain) => ({ service: serviceNeeds(options, entrance, route, drain), objects: [] }),
    entrance: () => [],
    sources: () => undefined,
  };
}
