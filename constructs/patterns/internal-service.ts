import type { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { refuse } from '../../engine/model/errors';
import { boolean, port, shape } from '../../engine/model/props';
import { AppProtocol } from '../../engine/model/protocol';
import { ENDPOINT_DELAY } from '../../engine/model/traffic-path';
import { portsTo } from '../workload/existing-ports';
import { PORT_NAMING } from '../workload/protocol';
import { clusterServiceFor } from '../workload/service';
import type { IApp } from './app';
import { type AppObjects, emitApp } from './app-objects';
import { APP_CHECKS, APP_HINTS, type AppOptions, assertAppProps, portClashes } from './app-options';
import { placeApp, planDrain, planPods } from './app-plan';
import { allowCallers } from './callers';
import { CLUSTER_CHECKS, kubernetesOf } from './cluster-options';
import { building } from './construction';
import { existingClashes } from './existing-props';
import { withInherited } from './platform';
import { FEATURE_CHECKS } from './route-features';
import { snapshot } from './snapshot';

export interface InternalServiceProps extends AppOptions {
  /**
   * The port that callers dial.
   * @default - `port`
   */
  readonly servicePort?: number;
  /**
   * Makes the Service's name resolve to every ready pod, so that a gRPC client with `round_robin` uses them all. It cannot
   * change on a live Service.
   * @default - one address, through which each connection stays on one pod
   */
  readonly headless?: boolean;
  /**
   * The cluster's version, such as `'1.34'`, from 1.27 on. Before 1.30 the image needs a `sleep` binary.
   * @default - the Platform's, or else 1.35
   */
  readonly kubernetesVersion?: string;
  /**
   * Labels for every object and pod, over the Platform's. They are never part of a selector.
   * @default - the Platform's
   */
  readonly labels?: Record<string, string>;
}

const OF_A_WEB_APP =
  'balancer entrance alsoServedBy routeName hosts paths certificate plainHttp stickiness webSockets tlsPort nodePorts canary';
const { kubernetesVersion, labels } = CLUSTER_CHECKS;
const checks = shape<InternalServiceProps>(
  { ...APP_CHECKS, servicePort: port, headless: boolean, kubernetesVersion, labels },
  ['port'],
  {
    ...APP_HINTS,
    ...Object.fromEntries(
      [...OF_A_WEB_APP.split(' '), ...Object.keys(FEATURE_CHECKS)].map((prop) => [
        prop,
        'It is for a balancer. Remove it, or use a WebApp.',
      ]),
    ),
    allowCidrs: 'It is for a balancer. Limit its callers with allowFrom(), or use a WebApp.',
  },
);

/** Cluster DNS may give out a pod's address for this long after the pod has left the Service. */
const DNS_CACHE = 30;

/** An app that only the cluster calls: its pods, a Service and a disruption budget. Each is a plain `ApiObject`. */
export class InternalService extends Construct implements IApp {
  /**
   * The host and port at which other pods reach it, such as `cart.shop.svc:7070`. With `headless` and `Drain.proxy()`,
   * the port is the proxy's.
   */
  readonly address: string;
  /** `address` after `http://` or, for a TCP app, after `tcp://`. */
  readonly url: string;
  /** The Deployment or the StatefulSet. */
  readonly deployment: ApiObject;
  readonly service: ApiObject;
  readonly disruptionBudget: ApiObject;
  /** The Service `NAME-headless`, which gives each pod of a StatefulSet its DNS name. */
  readonly headlessService?: ApiObject;
  readonly autoscaler?: ApiObject;
  readonly networkPolicy?: ApiObject;
  /** The account made for `serviceAccountAnnotations`. */
  readonly serviceAccount?: ApiObject;

  constructor(scope: Construct, id: string, props: InternalServiceProps) {
    super(scope, id);
    const { servicePort, ...objects } = building(this, () => {
      assertInternalServiceProps(props);
      return buildInternalService(this, snapshot(props));
    });
    const { name, metadata } = objects.service;
    // Without the cluster's domain, which is not `cluster.local` everywhere.
    const host = metadata.namespace ? `${name}.${metadata.namespace}.svc` : name;
    this.address = `${host}:${servicePort}`;
    this.url = `${props.protocol === AppProtocol.TCP ? 'tcp' : 'http'}://${this.address}`;
    this.deployment = objects.deployment;
    this.service = objects.service;
    this.disruptionBudget = objects.disruptionBudget;
    this.headlessService = objects.headlessService;
    this.autoscaler = objects.autoscaler;
    this.networkPolicy = objects.networkPolicy;
    this.serviceAccount = objects.serviceAccount;
  }

  /** Turns the app's NetworkPolicy on, and admits these apps to its `port`, from any namespace. */
  allowFrom(...callers: IApp[]): void {
    Object.assign(this, { networkPolicy: allowCallers(this, callers) });
  }
}

/** @internal */
export function assertInternalServiceProps(props: InternalServiceProps): void {
  assertAppProps(props, checks, [], contradictions);
}

function contradictions(props: InternalServiceProps): string[] {
  const { port, servicePort = port, protocol = AppProtocol.HTTP } = props;
  if (props.headless && servicePort !== port) {
    return [`servicePort: callers of a headless Service dial the pod itself, on ${port}. Leave servicePort out.`];
  }
  const own = servicePort === port ? { port } : { port, servicePort };
  return [...portClashes(own, [PORT_NAMING[protocol].name], props.extraPorts), ...existingClashes(props, false)];
}

function buildInternalService(app: Construct, props: InternalServiceProps): AppObjects & { servicePort: number } {
  const { port, protocol = AppProtocol.HTTP, headless = false, existing } = props;
  const place = placeApp(app, props);
  const { name: mainName, appProtocol } = PORT_NAMING[protocol];
  const ports = { main: port, mainName, extra: props.extraPorts ?? {} };
  const pods = planPods(place, props, ports, kubernetesOf(withInherited(props, place.inherited)));
  if (props.readinessPath && pods.probe && !pods.probe.httpGet) {
    refuse('readinessPath', 'the readiness probe is not an HTTP one, so nothing would ask it. Leave it out.');
  }
  const drain = planDrain(pods, { delay: ENDPOINT_DELAY + (headless ? DNS_CACHE : 0) }, 'the Service');
  // Nothing maps ports on the way to a headless Service's pods, so its callers must dial the proxy's.
  const live = existing?.servicePorts && portsTo(existing.servicePorts, pods.workload, port)[0].port;
  const servicePort = headless ? (pods.workload.proxy?.ports.traffic ?? port) : (live ?? props.servicePort ?? port);
  const service = clusterServiceFor(pods.serviceName, ports, pods.workload, {
    servicePort,
    appProtocol,
    headless,
    existing,
  });
  return { ...emitApp(pods, drain, { service, balancerRules: () => [] }), servicePort };
}
