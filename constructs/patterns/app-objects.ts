import type { ApiObject } from 'cdk8s';
import { refuse } from '../../engine/model/errors';
import type { JsonObject } from '../../engine/model/manifest';
import { AUTOSCALER_WAIT } from '../../engine/model/node-notice';
import { secondsOf } from '../../engine/model/props';
import { quote } from '../../engine/model/text';
import { describeScope } from '../output/scopes';
import { autoscalerFor } from '../workload/autoscaler';
import { budgetFor } from '../workload/budget';
import type { ObjectData } from '../workload/emit';
import { otherPortsRule } from '../workload/existing-ports';
import { headlessServiceFor } from '../workload/service';
import type { DrainPlan, PodsPlan } from './app-plan';
import { registerApp } from './callers';
import { configHash } from './config-hash';

/** How callers reach an app's pods. */
export interface Exposure {
  readonly service: ObjectData;
  /** A Service for the extra ports, if `service` cannot have them. */
  readonly extraPortsService?: ObjectData;
  /** The NetworkPolicy rules that admit balancers. A balancer may refuse, so it is asked only if there is a policy. */
  readonly balancerRules: () => readonly JsonObject[];
}

/** The objects that every kind of app has. */
export interface AppObjects {
  readonly deployment: ApiObject;
  readonly service: ApiObject;
  readonly disruptionBudget: ApiObject;
  readonly headlessService?: ApiObject;
  readonly internalService?: ApiObject;
  readonly autoscaler?: ApiObject;
  readonly networkPolicy?: ApiObject;
  readonly serviceAccount?: ApiObject;
}

export function emitApp(pods: PodsPlan, drain: DrainPlan, exposure: Exposure): AppObjects {
  const { construct, name, namespace, props, ports, workload, emit } = pods;
  const { existing } = props;
  describeScope(construct, { kubernetes: pods.kubernetes });
  const annotations = props.serviceAccountAnnotations;
  const serviceAccount = annotations && emit({ apiVersion: 'v1', kind: 'ServiceAccount', name, annotations });
  // Cloud controllers add their readiness gate only to pods that a Service already selects, so it comes first.
  const service = emit(withLiveAnnotations(exposure.service, existing?.serviceAnnotations));
  const headless = workload.kind === 'StatefulSet' ? headlessServiceFor(name, ports, workload, existing) : undefined;
  if (existing?.headlessPorts && (headless?.name ?? service.name) === service.name) {
    refuse('existing.headlessPorts', 'there is no second Service. Use servicePorts.');
  }
  const headlessService = headless && (headless.name === service.name ? service : emit(headless));
  const deployment = workload.finish({
    drain,
    mesh: pods.inherited.mesh,
    readiness: drain.readiness,
    settling: props.settlingTime && secondsOf(props.settlingTime),
    autoscaled: Boolean(props.autoscaling ?? props.scaledExternally),
    tradeOffs: [
      props.acceptDowntime && 'single-replica',
      props.recreate && 'rollout-stops-all-pods',
      drain.plan.grace > AUTOSCALER_WAIT && 'drain-outlasts-autoscaler',
    ].filter((id) => typeof id === 'string'),
    configHash: (pod) => configHash(construct, namespace, pod),
  });
  return {
    ...{ serviceAccount, service, headlessService, deployment },
    disruptionBudget: emit(budgetFor(name, workload, existing)),
    internalService: exposure.extraPortsService && emit(exposure.extraPortsService),
    autoscaler:
      props.autoscaling && emit(autoscalerFor(existing?.names?.autoscaler ?? name, deployment, props.autoscaling)),
    networkPolicy: registerApp(pods, () => [...exposure.balancerRules(), ...otherPortsRule(existing, workload, ports)]),
  };
}

function withLiveAnnotations(service: ObjectData, live: Record<string, string> = {}): ObjectData {
  const ours = new Map(Object.entries(service.annotations ?? {}));
  for (const [key, value] of Object.entries(live)) {
    if ((ours.get(key) ?? value) === value) continue;
    const wayOut = 'Leave it out and set the prop that decides it, or patch the Service.';
    refuse(`existing.serviceAnnotations.${key}`, `Evenkeel sets it to ${quote(ours.get(key))}. ${wayOut}`);
  }
  return { ...service, annotations: { ...service.annotations, ...live } };
}
