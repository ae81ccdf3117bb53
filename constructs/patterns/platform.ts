import { Construct } from 'constructs';
import type { Named } from '../../engine/model/certificate';
import { refuse } from '../../engine/model/errors';
import { isObject } from '../../engine/model/manifest';
import { ServiceMesh } from '../../engine/model/mesh';
import {
  assertValid,
  listWith,
  nonEmptyText,
  oneOf,
  type PropCheck,
  shape,
  textThat,
  that,
} from '../../engine/model/props';
import { type Rule, Severity } from '../../engine/model/rule';
import { clusterOf, describeScope } from '../output/scopes';
import { rulesOf } from '../../engine/validation/rules';
import { image } from '../workload/container-options';
import { nameOf, type PodDefaults } from '../workload/own-pod';
import { POD_CHECKS } from '../workload/pod-options';
import { type Resources, resources } from '../workload/resources';
import { CLUSTER_CHECKS, type ClusterOptions, kubernetesOf } from './cluster-options';
import { building, findChart } from './construction';
import { type FeatureLayer, withLayer } from './feature-layers';
import { FEATURE_CHECKS, type RouteFeatures } from './route-features';
import { snapshot } from './snapshot';
import { REGISTRY } from '../../engine/registry';

export interface PlatformProps extends ClusterOptions, RouteFeatures {
  /**
   * The name of the cluster, which is its folder in the output. Platforms with one name share the folder.
   * @default - that of the Platform above it, or else its own id in lower case
   */
  readonly cluster?: string;
  /**
   * Requests and limits for each app's own container.
   * @default - those of the Platform above it, or else requests of 100m and 128Mi
   */
  readonly resources?: Resources;
  /**
   * Secrets for pulling images, for every app's pods. Each namespace needs a Secret of that name.
   * @default - those of the Platform above it, to which these are added
   */
  readonly imagePullSecrets?: (string | Named)[];
  /**
   * The BusyBox image for `Drain.auto()`.
   * @default - a pinned `busybox` from Docker Hub
   */
  readonly sidecarImage?: string;
  /**
   * The mesh whose sidecar each app's pods get, behind any balancer. The drain keeps that proxy alive as long as the app.
   * @default - that of the Platform above it, or else none
   */
  readonly mesh?: ServiceMesh;
  /**
   * The team's own rules, run with ours on everything beneath the Platform.
   * @default - none
   */
  readonly rules?: Rule[];
}

/**
 * What a construct inherits from the Platforms above it.
 * @internal
 */
export interface Inherited extends ClusterOptions, PodDefaults {
  readonly featureLayers: readonly FeatureLayer[];
  readonly mesh?: ServiceMesh;
  readonly sidecarImage?: string;
}

/** @internal */
export const ruleId: PropCheck = textThat('a rule id in kebab case, such as "team-label"', (id) =>
  /^(?=.{1,63}$)[a-z][a-z\d]*(-[a-z\d]+)*$/.test(id),
);

const folderName = textThat('a folder name: lower-case letters, digits, ".", "_" and "-"', (name) =>
  /^[a-z\d][a-z\d._-]*$/.test(name),
);

/** A rule may be an instance of a class with state of its own, so more fields are no fault. */
const rule: PropCheck = (value, name) => {
  if (!isObject(value)) return that('a rule', isObject)(value, name);
  const taken = rulesOf(REGISTRY).some(({ id }) => id === value.id)
    ? [`${name}.id: ${String(value.id)} is a rule of Evenkeel's. Choose another id.`]
    : [];
  const check = that('a function', (given) => typeof given === 'function');
  const fields = {
    id: ruleId,
    severity: oneOf(Object.values(Severity)),
    summary: nonEmptyText,
    explanation: nonEmptyText,
    check,
  };
  return [...taken, ...Object.entries(fields).flatMap(([key, fieldCheck]) => fieldCheck(value[key], `${name}.${key}`))];
};

const checks = shape<PlatformProps>({
  ...CLUSTER_CHECKS,
  ...FEATURE_CHECKS,
  cluster: folderName,
  resources,
  imagePullSecrets: POD_CHECKS.imagePullSecrets,
  sidecarImage: image,
  mesh: oneOf(Object.values(ServiceMesh), 'ServiceMesh.ISTIO or ServiceMesh.LINKERD'),
  rules: listWith(rule),
});

const inheritedBeneath = new WeakMap<Construct, Inherited>();

/** @internal */
export function inheritedBy(construct: Construct | undefined): Inherited {
  return construct
    ? (inheritedBeneath.get(construct) ?? inheritedBy(construct.node.scope))
    : { resources: [], imagePullSecrets: [], featureLayers: [] };
}

/**
 * Options over those that are inherited.
 * @internal
 */
export function withInherited(own: ClusterOptions, inherited: ClusterOptions): ClusterOptions {
  return {
    balancer: own.balancer ?? inherited.balancer,
    certificate: own.certificate ?? inherited.certificate,
    plainHttp: own.plainHttp ?? inherited.plainHttp,
    kubernetesVersion: own.kubernetesVersion ?? inherited.kubernetesVersion,
    labels: { ...inherited.labels, ...own.labels },
  };
}

/**
 * A cluster's defaults and a team's rules, for the apps beneath it. Above charts it is a cluster, with its own folder
 * and kustomization; inside a chart, or beneath another Platform, it only adds to the defaults and the rules.
 */
export class Platform extends Construct {
  constructor(scope: Construct, id: string, props: PlatformProps = {}) {
    super(scope, id);
    building(this, () => {
      assertValid(checks, props, '');
      const above = inheritedBy(scope);
      const options = withInherited(props, above);
      const sidecarImage = props.sidecarImage ?? above.sidecarImage;
      inheritedBeneath.set(this, {
        ...options,
        resources: [...above.resources, snapshot(props.resources)],
        imagePullSecrets: [...above.imagePullSecrets, ...(props.imagePullSecrets ?? []).map(nameOf)],
        sidecarImage,
        mesh: props.mesh ?? above.mesh,
        featureLayers: withLayer(above.featureLayers, this, props),
      });
      const kubernetes = options.kubernetesVersion ? kubernetesOf(options) : undefined;
      describeScope(this, { cluster: startedCluster(this, props.cluster), kubernetes, rules: props.rules?.slice() });
    });
  }
}

function startedCluster(platform: Platform, given: string | undefined): string | undefined {
  if (findChart(platform)) {
    return (
      given && refuse('cluster', 'a chart goes to one cluster. Put the Platform above the chart, or leave cluster out.')
    );
  }
  if (given || clusterOf(platform)) return given;
  const name = platform.node.id.toLowerCase();
  if (folderName(name, '').length) {
    refuse(
      'cluster',
      'the id names the folder, and has more than letters, digits and hyphens. Change it, or set cluster.',
    );
  }
  return name;
}
