import type { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import type { Certificate } from '../../engine/model/certificate';
import { refuse } from '../../engine/model/errors';
import type { EntranceIntent, RouteIntent } from '../../engine/model/intent';
import { assertValid, distinct, dnsLabel, host, mapWith, type PropCheck, shape, text } from '../../engine/model/props';
import { listOf } from '../../engine/model/text';
import { clusterOf, describeScope } from '../output/scopes';
import { emitter } from '../workload/emit';
import { CLUSTER_CHECKS, type ClusterOptions } from './cluster-options';
import { building, chartOf, labelsOf, nameOf } from './construction';
import { answeringFor, answers, type EntrancePlan, planEntrance } from './entrance-plan';
import { redirectedHosts, withLayer } from './feature-layers';
import { inheritedBy, withInherited } from './platform';
import { FEATURE_CHECKS, type RouteFeatures } from './route-features';
import { SharedObjects } from './shared-objects';

export interface EntranceProps extends ClusterOptions, RouteFeatures {
  /**
   * The name of its objects.
   * @default - the construct's id
   */
  readonly name?: string;
  /**
   * The host names that it answers for.
   * @default - any host
   */
  readonly hosts?: string[];
  /**
   * A certificate for each host, by its name or by a wildcard. Secrets are in the Entrance's namespace.
   * @default - `certificate` is for every host
   */
  readonly certificates?: Record<string, Certificate>;
  /**
   * Other namespaces whose apps may use it. Only a Gateway can admit them.
   * @default - only its own
   */
  readonly namespaces?: string[];
}

/** @internal */
export const entranceChecks: PropCheck = shape<EntranceProps>({
  ...CLUSTER_CHECKS,
  ...FEATURE_CHECKS,
  name: text,
  hosts: distinct(host),
  certificates: mapWith(host, CLUSTER_CHECKS.certificate),
  namespaces: distinct(dnsLabel),
});

/** One real balancer that several apps share. It owns the Ingress or Gateway, the hosts and the certificates. */
export class Entrance extends Construct {
  /** The Ingress or Gateway, and whatever else the apps share. */
  readonly balancerObjects: ApiObject[];
  /** @internal */
  readonly _plan: EntrancePlan;
  /** @internal */
  readonly _kubernetesVersion?: string;
  /**
   * Whether an app file names it. If it has no app even so, that file's fault is the one to report.
   * @internal
   */
  _isNamed = false;

  private readonly routes: RouteIntent[] = [];
  private readonly objects: SharedObjects;
  /** The plan's, with the hosts that apps redirect. */
  private intent: EntranceIntent;

  constructor(scope: Construct, id: string, props: EntranceProps = {}) {
    super(scope, id);
    [this._plan, this.objects] = building(this, () => {
      assertValid(entranceChecks, props, '');
      const options = withInherited(props, inheritedBy(this));
      const plan = planShared(this, props, options);
      const [{ name, namespace }, writer] = [plan.intent, plan.balancer._writer];
      const emit = emitter(this, name, namespace, labelsOf(name, options.labels));
      const objects = new SharedObjects(emit, () => building(this, () => writer.entrance(this.intent, this.routes)));
      objects.include(writer.entrance(plan.intent, []));
      return [plan, objects] as const;
    });
    this.intent = this._plan.intent;
    this.balancerObjects = this.objects.list;
    this._kubernetesVersion = props.kubernetesVersion;
    const isUnfinished = (): boolean => this._isNamed && !this.routes.length;
    describeScope(this, { isShared: true, isUnfinished });
    this.node.addValidation({ validate: () => (isUnfinished() ? [] : this.faults()) });
  }

  /**
   * Refuses an app that is in the wrong place, before the balancer is asked to write for it.
   * @internal
   */
  _assertAdmits(app: Construct, namespace: string | undefined): void {
    const { path, root } = this.node;
    if (app.node.root !== root || clusterOf(app) !== clusterOf(this)) {
      refuse('entrance', `${path} is in another cluster. Give each cluster an Entrance of its own.`);
    }
    if (namespace === this.intent.namespace || this.intent.namespaces?.includes(namespace ?? '')) return;
    const wayOut = namespace ? `add ${namespace} to its namespaces` : 'give the chart one of its namespaces';
    refuse(
      'entrance',
      `${path} is in another namespace, and does not admit this one. Put the app beside it, or ${wayOut}.`,
    );
  }

  /** @internal */
  _admit(route: RouteIntent): void {
    const { balancer, claims, intent: planned } = this._plan;
    const foreign = planned.hosts.length ? route.hosts.filter((each) => !answers(planned.hosts, each)) : [];
    if (foreign.length) refuse('hosts', `the Entrance does not answer for ${listOf(foreign)}. Add that to its hosts.`);
    claims.assertFree(route);
    const intent = answeringFor(this._plan, this.intent, route.features?.redirectFrom?.hosts ?? []);
    // A refusal belongs to the app that causes it, so the balancer is asked now.
    const needed = balancer._writer.entrance(intent, [route]);
    if (!this.routes.length) this.objects.keepOnly(needed);
    this.objects.include(needed);
    claims.add(route);
    this.routes.push(route);
    this.intent = intent;
  }

  private faults(): string[] {
    if (!this.routes.length) return ['no app uses this Entrance. Pass it as `entrance` to one, or remove it.'];
    const { claims, featureLayers, hosts, balancer } = this._plan;
    const lost = redirectedHosts(featureLayers).filter((each) => !claims.redirects(each));
    return [
      ...lost.map(
        (each) => `redirectFrom: ${each} leads to ${hosts[0]}, which no app has as its first host. Put another first.`,
      ),
      ...this.objects
        .missing()
        .map(
          (what) => `${balancer.name} cannot write ${what} for these apps together. Give one an Entrance of its own.`,
        ),
    ];
  }
}

function planShared(entrance: Construct, props: EntranceProps, options: ClusterOptions): EntrancePlan {
  const [name, { namespace }] = [nameOf(entrance, props.name), chartOf(entrance)];
  const { hosts = [], plainHttp, certificates } = props;
  if (options.balancer?._writer.perService) {
    refuse(
      'balancer',
      `${options.balancer.name} serves one Service and has no routes to share. Use an Ingress or a Gateway, such as AwsAlb or GkeGateway.`,
    );
  }
  const namespaces = props.namespaces?.filter((each) => each !== namespace);
  if (namespaces?.length && !namespace) {
    refuse('namespaces', "routes in other namespaces must name the Entrance's, and it has none. Set one on its chart.");
  }
  return planEntrance({
    ...{ name, namespace, namespaces, options, plainHttp, certificates },
    shared: true,
    hosts: [...hosts],
    featureLayers: withLayer(inheritedBy(entrance).featureLayers, entrance, props),
  });
}
