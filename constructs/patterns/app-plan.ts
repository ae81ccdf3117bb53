import type { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { DrainEnv } from '../../engine/model/declared';
import { refuse } from '../../engine/model/errors';
import { secondsOf } from '../../engine/model/props';
import { AppProtocol } from '../../engine/model/protocol';
import { timeToFail } from '../../engine/model/pod-stop';
import { planShutdown } from '../../engine/model/shutdown-plan';
import type { Release } from '../../engine/model/traffic-path';
import { describeScope } from '../output/scopes';
import { adoptDeployment, apiObjectOf } from '../workload/adopted-deployment';
import { behindProxy } from '../workload/behind-proxy';
import { type Emit, emitter } from '../workload/emit';
import { hasPodDefaults } from '../workload/existing';
import { assertNamedPort } from '../workload/existing-ports';
import { ownWorkload } from '../workload/own-workload';
import { BEACON_TIME_TO_UNREADY, type PodDrain } from '../workload/pod-drain';
import type { Probe } from '../workload/pod-spec';
import { type AppPorts, portReference } from '../workload/ports';
import { defaultReadiness, type HealthTarget, healthTargetOf } from '../workload/probes';
import { probeForProtocol } from '../workload/protocol';
import { PROXY_TIME_TO_UNREADY } from '../workload/proxy';
import type { AppWorkload } from '../workload/workload';
import type { AppOptions } from './app-options';
import type { ClusterOptions } from './cluster-options';
import { chartOf, labelsOf, nameOf } from './construction';
import { type Inherited, inheritedBy } from './platform';

// Every app is made in the same steps: `placeApp`, `planPods`, `planDrain`, and then `emitApp`. Between them, each kind
// of app works out how its callers reach the pods.

/** Where an app is. */
export interface AppPlace {
  readonly construct: Construct;
  readonly name: string;
  readonly namespace?: string;
  readonly inherited: Inherited;
  /** The team's own Deployment. */
  readonly adopted?: ApiObject;
}

/** All that follows from the props about the pods, before any object is made. */
export interface PodsPlan extends AppPlace {
  readonly props: AppOptions;
  readonly serviceName: string;
  readonly ports: AppPorts;
  /** The minor version of Kubernetes. */
  readonly kubernetes: number;
  readonly protocol: AppProtocol;
  /** In seconds. */
  readonly longestRequest: number;
  readonly workload: AppWorkload;
  /** The readiness probe, unless it is our default GET, whose pace follows from the drain. */
  readonly probe?: Probe;
  /** What a balancer's health check is to ask. */
  readonly health: HealthTarget;
  readonly emit: Emit;
}

export interface DrainPlan extends PodDrain {
  /** Absent for a live app that has none. */
  readonly readiness?: Probe;
}

export function placeApp(construct: Construct, props: AppOptions): AppPlace {
  const [name, adopted, chart] = [nameOf(construct, props.name), apiObjectOf(props.deployment), chartOf(construct)];
  const namespace = adopted ? adopted.metadata.namespace : chart.namespace;
  describeScope(construct, { props: { ...props } });
  return { construct, name, namespace, adopted, inherited: inheritedBy(construct) };
}

export function planPods(
  place: AppPlace,
  props: AppOptions & Pick<ClusterOptions, 'labels'>,
  ports: AppPorts,
  kubernetes: number,
): PodsPlan {
  const { construct, name, namespace, inherited, adopted } = place;
  const { protocol = AppProtocol.HTTP, readinessPath, existing } = props;
  const given = { ...inherited.labels, ...props.labels };
  // A live app's own selector may have our label, with another value.
  const labels = existing?.selector ? given : labelsOf(name, given);
  const emit = emitter(construct, name, namespace, { ...labels, ...existing?.objectLabels });
  const podLabels = {
    ...labels,
    ...(existing?.selector ? props.podLabels : labelsOf(name, props.podLabels, 'podLabels')),
  };
  const plain = adopted
    ? adoptDeployment(adopted, ports, given, inherited.imagePullSecrets)
    : ownWorkload({ name, options: props, existing, ports, podLabels, inherited, kubernetes, emit });
  const proxy = props.drain?._drain.proxy;
  if (proxy && existing) assertNamedPort(plain, ports.main);
  const workload = proxy ? behindProxy(plain, ports, protocol, proxy.proxyImage) : plain;
  const probe = workload.app.readinessProbe ?? (readinessPath ? undefined : probeForProtocol(protocol, ports.main));
  const health = healthTargetOf({ ...workload.app, readinessProbe: probe }, [ports.main, ports.tls], readinessPath);
  const longestRequest = props.longestRequest ? secondsOf(props.longestRequest) : 30;
  const serviceName = existing?.names?.service ?? name;
  return { ...place, props, serviceName, ports, kubernetes, protocol, longestRequest, workload, probe, health, emit };
}

/** Plans a pod's last seconds, given how whatever sends to it lets go. `sender` names that in a refusal. */
export function planDrain(pods: PodsPlan, release: Release, sender: string): DrainPlan {
  const { props, workload, ports, health, longestRequest, kubernetes } = pods;
  const { inApp = false, sidecarImage = pods.inherited.sidecarImage } = props.drain?._drain ?? {};
  const appFailsProbe = inApp && release.holdsUntilUnready === true;
  const port = portReference([workload.app], ports.main);
  const isProbed = hasPodDefaults(props.existing) || Boolean(workload.app.readinessProbe ?? props.readinessPath);
  const readiness = isProbed ? (pods.probe ?? defaultReadiness(health.healthPath, port, appFailsProbe)) : undefined;
  if (appFailsProbe && (!readiness?.httpGet || health.healthPort)) {
    refuse(
      'drain',
      `${sender} keeps sticky clients until readiness fails, and the app can fail only an HTTP probe on its serving port. Use such a probe, or Drain.auto().`,
    );
  }
  const taken = inApp && workload.app.env?.find(({ name }) => Object.values<unknown>(DrainEnv).includes(name));
  if (taken) {
    refuse(`env.${String(taken.name)}`, 'Drain.inApp() sets it. Remove it, and set longestRequest or readinessPath.');
  }
  const { proxy } = workload;
  const plan = planShutdown({
    ...{ release, longestRequest, inApp },
    proxy: proxy && { spreadsSockets: pods.protocol === AppProtocol.HTTP },
    timeToUnready: inApp ? timeToFail(readiness ?? {}) : proxy ? PROXY_TIME_TO_UNREADY : BEACON_TIME_TO_UNREADY,
  });
  const ownGrace = props.existing?.terminationGracePeriod && secondsOf(props.existing.terminationGracePeriod);
  return { plan, kubernetes, ownGrace, readiness, readinessPath: health.healthPath, sidecarImage, proxy };
}
