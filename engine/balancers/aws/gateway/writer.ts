import { refuse } from '../../../model/errors';
import { type EntranceIntent, PlainHttp, type RouteIntent } from '../../../model/intent';
import type { JsonObject } from '../../../model/manifest';
import { AppProtocol } from '../../../model/protocol';
import { quote } from '../../../model/text';
import type { Abilities } from '../../abilities';
import { sidesOf } from '../../shared/canary';
import { usableCertificate } from '../../shared/certificates';
import { gatewayPort, writeGateway, writeRoutes } from '../../shared/gateway';
import type { ExistingGateway } from '../../shared/gateway-options';
import { statedHealthPath } from '../../shared/health-check';
import { serviceOf } from '../../shared/ingress';
import { speaksHttp2 } from '../../shared/streams';
import type { BalancerWriter, Emitted } from '../../writer';
import { IDLE, IDLE_TIMEOUT, releaseOf } from '../alb/facts';
import { healthCheck } from '../alb/health-check';
import { headerAttributes } from '../alb/response-headers';
import { assertHttp2Served, cookieSeconds, targetGroupAttributes } from '../alb/target-group';
import type { AttributeValues } from '../attributes';
import { certificateArns } from '../certificates';
import { gateLabel, TLS_POLICY } from '../controller';
import { Aws, idleSecondsFor, PROXIES } from '../facts';
import { API_VERSION, DEFAULT_CLASS, GROUP, Kind } from './facts';

interface Options {
  readonly internal?: boolean;
  readonly gatewayClassName?: string;
  readonly gateway?: ExistingGateway;
  readonly sourceCidrs?: readonly string[];
}

const NAME = Aws.GATEWAY;

const ABILITIES: Abilities = {
  ...{ allowCidrs: true, rewritePrefix: true, responseHeaders: true, redirectFrom: true, HTTP2: true, GRPC: true },
  ...{ certificates: true, namespaces: true, service: true, canary: true, stickyCanary: true },
  auth: `${NAME} logs in only through OIDC or Cognito. Patch in a ${Kind.RULE} for those, or use ${PROXIES}.`,
  maxBodySize: `${NAME} has no limit on a body. Set one in the app, or use ${PROXIES}.`,
  cors: `${NAME} passes a preflight on, and cannot choose among origins. Leave it to the app, or use ${PROXIES}.`,
  TCP: `${NAME} speaks only HTTP. Use AwsNlb.`,
};

export function albGatewayWriter(options: Options): BalancerWriter {
  const { gateway: existing, gatewayClassName: className = DEFAULT_CLASS } = options;
  return {
    strongestStickiness: 'cookie',
    perService: false,
    abilities: ABILITIES,
    bringsCertificate: Boolean(existing?.httpsListener),
    namespaceLabels: { [gateLabel(false)]: 'enabled' },
    release(entrance, route) {
      const own = idleSecondsFor(NAME, route, IDLE);
      // An app that joins later may raise the timeout, and must not change this one's pods.
      return releaseOf(entrance.shared || existing ? IDLE.most : own);
    },
    route(entrance, route, drain) {
      assertHttp2Served(NAME, entrance, route);
      assertWritable(route, existing);
      const pin = versionPin(route);
      const filters = pin.map(({ kind, name }) => ({
        type: 'ExtensionRef',
        extensionRef: { group: GROUP, kind, name },
      }));
      return {
        service: { type: 'ClusterIP', ports: [gatewayPort(route)], annotations: statedHealthPath(route) },
        objects: [
          ...writeRoutes(withOneListener(entrance), route, { existing, filters, without: ['responseHeaders'] }),
          ...sidesOf(route).map((side) => targetGroup(side.route, drain)),
          ...pin,
        ],
      };
    },
    entrance(entrance, routes) {
      if (existing) return writeGateway(entrance, { className, existing });
      usableCertificate(NAME, entrance, ['acm']);
      const [gateway, ...others] = writeGateway(withOneListener(entrance), { className });
      const infrastructure = { parametersRef: { group: GROUP, kind: Kind.BALANCER, name: entrance.name } };
      return [
        { ...gateway, spec: { ...gateway.spec, infrastructure } },
        balancer(options, entrance, routes),
        ...others,
      ];
    },
    sources: () => options.sourceCidrs?.map((cidr) => ({ ipBlock: { cidr } })),
  };
}

/** One HTTPS listener holds all the certificates, and the ALB picks among them. */
function withOneListener(entrance: EntranceIntent): EntranceIntent {
  return { ...entrance, hostCertificates: [] };
}

function assertWritable({ features, paths }: RouteIntent, existing: ExistingGateway | undefined): void {
  const ofGateway = (['allowCidrs', 'responseHeaders'] as const).find((feature) => features?.[feature]);
  if (existing && ofGateway) {
    const reason = `${NAME} sets it for a whole Gateway, and ${existing.name} is not ours.`;
    refuse(ofGateway, `${reason} Leave gateway out, or have its owner set it in the ${Kind.BALANCER}.`);
  }
  if (features?.allowCidrs?.every((range) => range.includes(':'))) {
    refuse('allowCidrs', `the ALB of ${NAME} has only IPv4 addresses, so nobody could reach it. Give an IPv4 range.`);
  }
  // The controller's pattern takes the path's last slash with it.
  const to = features?.rewritePrefix;
  const path = to === undefined || to.endsWith('/') ? undefined : paths.find((each) => each.endsWith('/'));
  if (path) {
    const reason = `${NAME} would turn ${quote(`${path}a`)} into ${quote(`${to}a`)}.`;
    refuse('rewritePrefix', `${reason} Use ${quote(`${to}/`)}.`);
  }
}

function attributeList(values: AttributeValues): JsonObject[] | undefined {
  const set = Object.entries(values).filter(([, value]) => value !== undefined);
  return set.length ? set.map(([key, value]) => ({ key, value: String(value) })) : undefined;
}

function targetGroup(route: RouteIntent, drain: number): Emitted {
  const check = healthCheck(route);
  const defaultConfiguration = {
    targetType: 'ip',
    protocol: route.tlsPort ? 'HTTPS' : 'HTTP',
    protocolVersion: speaksHttp2(route) ? route.protocol : 'HTTP1',
    healthCheckConfig: {
      healthCheckProtocol: check['healthcheck-protocol'],
      healthCheckPort: check['healthcheck-port'],
      healthCheckPath: check['healthcheck-path'],
      matcher: { [route.protocol === AppProtocol.GRPC ? 'grpcCode' : 'httpCode']: check['success-codes'] },
    },
    targetGroupAttributes: attributeList(targetGroupAttributes(NAME, route, drain)),
  };
  const targetReference = { group: '', kind: 'Service', name: serviceOf(route).name };
  const spec = { targetReference, defaultConfiguration };
  return { apiVersion: API_VERSION, kind: Kind.TARGET_GROUP, name: route.name, spec };
}

/** A target group's own cookie picks only among its pods, so a sticky canary needs a second one. */
function versionPin(route: RouteIntent): Emitted[] {
  const durationSeconds = cookieSeconds(NAME, route);
  if (!route.canary || !durationSeconds) return [];
  const forwardConfig = { targetGroupStickinessConfig: { enabled: true, durationSeconds } };
  const spec = { actions: [{ type: 'forward', forwardConfig }] };
  return [{ apiVersion: API_VERSION, kind: Kind.RULE, name: route.name, spec }];
}

function balancer({ internal }: Options, entrance: EntranceIntent, routes: readonly RouteIntent[]): Emitted {
  const idle = routes.reduce((most, route) => Math.max(most, idleSecondsFor(NAME, route, IDLE)), IDLE.usual);
  const listenerAttributes = attributeList(headerAttributes(NAME, routes));
  const [defaultCertificate, ...more] = certificateArns(entrance);
  const plain = entrance.plainHttp === PlainHttp.SERVE && listenerAttributes;
  const secure = {
    ...{ protocolPort: 'HTTPS:443', defaultCertificate, sslPolicy: TLS_POLICY, listenerAttributes },
    certificates: more.length ? more : undefined,
  };
  // The CRD's default is written out, so that Argo CD sees no drift.
  const listeners = [
    ...(plain ? [{ protocolPort: 'HTTP:80', listenerAttributes }] : []),
    ...(defaultCertificate ? [secure] : []),
  ].map((listener) => ({ ...listener, alpnPolicy: 'None' }));
  const spec = {
    scheme: internal ? 'internal' : 'internet-facing',
    sourceRanges: commonRanges(routes),
    listenerConfigurations: listeners.length ? listeners : undefined,
    loadBalancerAttributes: attributeList({ [IDLE_TIMEOUT]: idle }),
  };
  return { apiVersion: API_VERSION, kind: Kind.BALANCER, name: entrance.name, spec };
}

/** The ALB's security group holds the list. A rule's own condition would pass a refused request on to the next app. */
function commonRanges(routes: readonly RouteIntent[]): readonly string[] | undefined {
  if (new Set(routes.map(({ features }) => features?.allowCidrs?.toSorted().join())).size > 1) {
    const reason = `${NAME} has one allow list for a whole Gateway, and its apps want different ones.`;
    refuse('allowCidrs', `${reason} Set it on the Entrance alone, give the app its own balancer, or use AwsAlb.`);
  }
  return routes.at(0)?.features?.allowCidrs;
}
