import { Lazy } from 'cdk8s';
import { Declared } from '../../engine/model/declared';
import { refuse } from '../../engine/model/errors';
import type { JsonObject } from '../../engine/model/manifest';
import { quote } from '../../engine/model/text';
import type { Emit } from './emit';
import { type Existing, hasPodDefaults } from './existing';
import { type OwnPod, podOf, TMP } from './own-pod';
import { withSidecar } from './mesh';
import { drainPod } from './pod-drain';
import { portReference } from './ports';
import { defaultStartup } from './probes';
import { paceOf } from '../../engine/model/pod-stop';
import { DEFAULT_SETTLING, safeStrategy } from './rollout';
import { headlessNameOf } from './service';
import { spreadIfPatched } from './spread';
import { claimTemplateOf } from './storage';
import { type AppWorkload, type Finish, withDeclared } from './workload';

/** The only label in our selectors, which cannot change once they are applied. */
export const NAME_LABEL = 'app.kubernetes.io/name';

/** Its pods get a label of 63 characters at most, which holds the name and a hash. */
const LONGEST_STATEFUL_NAME = 52;

export interface OwnWorkload extends OwnPod {
  readonly podLabels: Record<string, string>;
  readonly emit: Emit;
}

/** The Deployment or StatefulSet that an app makes from its props. */
export function ownWorkload(wanted: OwnWorkload): AppWorkload {
  const { options, existing, emit } = wanted;
  const name = existing?.names?.workload ?? wanted.name;
  const kind = options.storage || options.statefulSet ? 'StatefulSet' : 'Deployment';
  const selector = existing?.selector ?? { [NAME_LABEL]: wanted.name };
  const podLabels = withSelectors(wanted.podLabels, existing);
  const pod = podOf(wanted);
  const [app] = pod.containers;
  return {
    ...{ kind, selector, pod, app },
    serviceSelector: existing?.serviceSelector,
    targetPort: (port) => (existing ? port : portReference([app], port)),
    finish(finish) {
      const { drain, readiness, configHash } = finish;
      app.readinessProbe = readiness;
      if (readiness && hasPodDefaults(existing)) app.startupProbe ??= defaultStartup(readiness);
      const outlast = drainPod(pod, app, drain);
      const annotations = {
        // Otherwise the cluster autoscaler never removes a node that has a pod with an emptyDir.
        'cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes': hasPodDefaults(existing) ? TMP : undefined,
        ...options.podAnnotations,
        [Declared.CONFIG_HASH]: Lazy.any({ produce: () => configHash(pod) }),
      };
      const spec = {
        ...(kind === 'StatefulSet' ? statefulSetSpec(name, wanted, finish) : deploymentSpec(wanted, finish)),
        revisionHistoryLimit: existing?.revisionHistoryLimit,
        selector: { matchLabels: selector },
        template: { metadata: withSidecar({ labels: podLabels, annotations }, finish.mesh, outlast), spec: pod },
      };
      const declared = withDeclared(options.annotations, finish);
      const workload = emit({ apiVersion: 'apps/v1', kind, name, annotations: declared, spec });
      if (kind === 'Deployment') spreadIfPatched(workload, pod, selector);
      return workload;
    },
  };
}

function withSelectors(labels: Record<string, string>, existing: Existing = {}): Record<string, string> {
  const all = { ...labels };
  for (const prop of ['selector', 'serviceSelector'] as const) {
    for (const [key, value] of Object.entries(existing[prop] ?? {})) {
      if (Object.hasOwn(all, key) && all[key] !== value) {
        refuse(`existing.${prop}.${key}`, `the pods' label is ${quote(all[key])}. Give both the same value.`);
      }
      all[key] = value;
    }
  }
  return all;
}

/** A second pod would split a disk's data, or wait for a claim that the first one holds. */
function replicasOf({ options, existing }: OwnPod, { autoscaled }: Finish): number | undefined {
  const { replicas, storage, recreate } = options;
  return autoscaled ? undefined : (replicas ?? (storage || recreate || !hasPodDefaults(existing) ? 1 : 2));
}

function waitOf({ settling = DEFAULT_SETTLING, drain }: Finish): number {
  return Math.max(settling, drain.plan.minReady);
}

function deploymentSpec(wanted: OwnPod, finish: Finish): JsonObject {
  const replicas = replicasOf(wanted, finish);
  const surge = replicas === undefined ? '25%' : Math.max(1, Math.ceil(replicas / 4));
  const strategy = wanted.options.recreate ? { type: 'Recreate' } : safeStrategy(surge);
  return { replicas, ...paceOf(waitOf(finish)), strategy };
}

function statefulSetSpec(name: string, wanted: OwnPod, finish: Finish): JsonObject {
  const { options, existing } = wanted;
  if (name.length > LONGEST_STATEFUL_NAME) {
    refuse(
      'name',
      `a StatefulSet can make no pods if its name is over ${LONGEST_STATEFUL_NAME} characters. Shorten it.`,
    );
  }
  return {
    replicas: replicasOf(wanted, finish),
    minReadySeconds: waitOf(finish) || undefined,
    podManagementPolicy: existing?.podManagementPolicy,
    serviceName: headlessNameOf(wanted.name, existing),
    volumeClaimTemplates: options.storage && [claimTemplateOf(options.storage, existing?.names?.claim)],
  };
}
