import { refuse } from '../../../model/errors';
import { type EntranceIntent, PlainHttp, type RouteIntent } from '../../../model/intent';
import { prefixed } from '../../shared/proxy';
import { ALB_PREFIX, Aws, idleSecondsFor, PROXIES } from '../facts';
import { writeAttributes } from '../attributes';
import { certificateArns } from '../certificates';
import { gateLabel, TLS_POLICY } from '../controller';
import { usableCertificate } from '../../shared/certificates';
import { statedHealthPath } from '../../shared/health-check';
import { routedPort, writeIngress } from '../../shared/ingress';
import type { Annotations, BalancerWriter, Emitted } from '../../writer';
import type { Abilities } from '../../abilities';
import { speaksHttp2 } from '../../shared/streams';
import { CLASS_NAME, IDLE, IDLE_TIMEOUT, releaseOf } from './facts';
import { orderInGroup } from './group-order';
import { healthCheck } from './health-check';
import { headerAttributes } from './response-headers';
import { listenerRules } from './rule-writer';
import { assertHttp2Served, targetGroupAttributes } from './target-group';

interface Options {
  readonly internal?: boolean;
  readonly autoMode?: boolean;
  readonly ingressClassName?: string;
  readonly group?: string;
  readonly annotations?: Annotations;
  readonly sourceCidrs?: readonly string[];
}

const ABILITIES: Abilities = {
  ...{ allowCidrs: true, rewritePrefix: true, responseHeaders: true, redirectFrom: true },
  ...{ HTTP2: true, GRPC: true, certificates: true, service: true, canary: true, stickyCanary: true },
  auth: `AwsAlb logs in only through OIDC or Cognito. Set those in its annotations, or use ${PROXIES}.`,
  maxBodySize: `AwsAlb has no limit on a body. Set one in the app, or use ${PROXIES}.`,
  cors: `AwsAlb passes a preflight on, and cannot choose among origins. Leave it to the app, or use ${PROXIES}.`,
  TCP: 'AwsAlb speaks only HTTP. Use AwsNlb.',
  namespaces: "an Ingress reaches only the Services of its own namespace. Give each app's AwsAlb the same group.",
};

/** These go on the app's Service, so that apps behind one Ingress each have their own. */
function targetGroupAnnotations(route: RouteIntent, drain: number): Annotations {
  return prefixed(ALB_PREFIX, {
    'backend-protocol': route.tlsPort ? 'HTTPS' : 'HTTP',
    'backend-protocol-version': speaksHttp2(route) ? route.protocol : undefined,
    ...healthCheck(route),
    'target-group-attributes': writeAttributes(targetGroupAttributes(Aws.ALB, route, drain)),
  });
}

function ingress(options: Options, entrance: EntranceIntent, routes: readonly RouteIntent[]): Emitted {
  const certificate = usableCertificate(Aws.ALB, entrance, ['acm']);
  const { group, internal, ingressClassName: className = CLASS_NAME } = options;
  if (group && !entrance.hosts.length) {
    refuse('hosts', "with no hosts, an app in an AwsAlb group takes the other apps' requests. Set hosts.");
  }
  const needed = routes.reduce((most, route) => Math.max(most, idleSecondsFor(Aws.ALB, route, IDLE)), IDLE.usual);
  const http = entrance.plainHttp === PlainHttp.OFF ? [] : [{ HTTP: 80 }];
  const inbound = ownsAlb(options, entrance) ? routes.at(0)?.features?.allowCidrs : undefined;
  const rules = listenerRules(entrance, routes, !inbound);
  const anyGroup = group ?? options.annotations?.[`${ALB_PREFIX}group.name`];
  const headers = writeAttributes(headerAttributes(Aws.ALB, routes, anyGroup)) || undefined;
  const annotations = prefixed(ALB_PREFIX, {
    scheme: internal ? 'internal' : 'internet-facing',
    'target-type': 'ip',
    'group.name': group,
    'group.order': group && orderInGroup(routes),
    'listen-ports': JSON.stringify(certificate ? [...http, { HTTPS: 443 }] : http),
    'certificate-arn': certificate && certificateArns(entrance).join(','),
    'ssl-policy': certificate && TLS_POLICY,
    'ssl-redirect': entrance.plainHttp === PlainHttp.REDIRECT ? '443' : undefined,
    // Two values for one attribute would freeze a whole group.
    'load-balancer-attributes': writeAttributes({ [IDLE_TIMEOUT]: group ? IDLE.most : needed }),
    'inbound-cidrs': inbound?.join(','),
    'listener-attributes.HTTP-80': entrance.plainHttp === PlainHttp.SERVE ? headers : undefined,
    'listener-attributes.HTTPS-443': certificate && headers,
    ...rules.annotations,
  });
  return writeIngress(entrance, rules.routes, {
    name: entrance.name,
    className,
    annotations,
    backendsOf: rules.backendsOf,
  });
}

/** Whether the ALB's security group is this app's alone, and ours to fill. A class may name a group. */
function ownsAlb({ group, ingressClassName, autoMode, annotations }: Options, { shared }: EntranceIntent): boolean {
  const keys = ['group.name', 'security-groups', 'security-group-prefix-lists'];
  const byHand = keys.some((key) => annotations?.[ALB_PREFIX + key]);
  return !shared && !group && !ingressClassName && !autoMode && !byHand;
}

function serviceAnnotations(entrance: EntranceIntent, route: RouteIntent, drain: number): Annotations {
  assertHttp2Served(Aws.ALB, entrance, route);
  // Someone else's Service keeps its own settings, or AWS's defaults.
  const asksNothing =
    route.stickiness.kind === 'none' && !speaksHttp2(route) && !route.tlsPort && route.healthPath === '/';
  if (route.service?.foreign && asksNothing) return {};
  return { ...targetGroupAnnotations(route, drain), ...statedHealthPath(route) };
}

export function albWriter(options: Options): BalancerWriter {
  return {
    strongestStickiness: 'cookie',
    perService: false,
    abilities: ABILITIES,
    namespaceLabels: { [gateLabel(options.autoMode)]: 'enabled' },
    release(entrance, route) {
      const own = idleSecondsFor(Aws.ALB, route, IDLE);
      // An app that joins later may raise the timeout, and must not change this one's pods.
      return releaseOf(entrance.shared || options.group ? IDLE.most : own);
    },
    route: (entrance, route, drain) => ({
      service: {
        type: 'ClusterIP',
        ports: [routedPort(route)],
        annotations: serviceAnnotations(entrance, route, drain),
      },
      objects: [],
    }),
    entrance: (entrance, routes) => [ingress(options, entrance, routes)],
    sources: () => options.sourceCidrs?.map((cidr) => ({ ipBlock: { cidr } })),
  };
}
