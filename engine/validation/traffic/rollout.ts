import { claimsOf, exclusiveClaimOf } from '../../model/disks';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { countOf, quote } from '../../model/text';
import type { TrafficPath } from '../../model/traffic-path';
import type { Workload } from '../../model/workload';
import { eachPathWithTraffic, eachTarget, KUBERNETES_DOCS } from './each-path';
import { controllerOf, scaleOf } from './replicas';
import { hasNoSuccessor } from './stakes';

const SERVICE_DOCS = `${KUBERNETES_DOCS}/services-networking/service/`;
const SURGE = 'maxUnavailable: 0 and maxSurge: 1';

const takesAll: Rule = {
  id: 'rollout-stops-all-pods',
  severity: Severity.WARNING,
  summary: 'A rollout stops every old pod before a new one is ready.',
  explanation: `\`Recreate\` does that, and so does a \`maxUnavailable\` that covers all replicas. With ${SURGE}, a pod stops only once its successor is ready.`,
  source: `${KUBERNETES_DOCS}/workloads/controllers/deployment/#strategy`,
  check: eachTarget(
    ({ backend }, { workload }, { index }) => {
      const { least } = scaleOf(index, workload.manifest);
      const fault =
        backend.targets.length === 1 && least > 0 && outageOf(controllerOf(index, workload.manifest), least);
      if (!fault) return undefined;
      return {
        ...fault,
        // Whoever forbids a second pod beside the only one has chosen the gap.
        ...(hasNoSuccessor(index, workload.manifest) && { severity: Severity.INFO }),
        ...forcedByDisk(index, workload),
        message: `${fault.message}, so Service/${backend.name} is down in each rollout until a new pod is ready.`,
      };
    },
    undefined,
    'traffic',
  ),
};

/** A surge would hang on a disk that only one node can have, and most claims are for such a disk. */
function forcedByDisk(index: ManifestIndex, workload: Workload): Pick<Problem, 'severity' | 'fix'> | undefined {
  const disk = exclusiveClaimOf(index, workload);
  if (disk) return { severity: Severity.INFO, fix: `Nothing, while the claim ${disk.name} is ${disk.mode}.` };
  const unseen = claimsOf(workload).find(
    ({ name, perPod }) => !perPod && !index.find('PersistentVolumeClaim', name, workload.manifest),
  );
  return (
    unseen && {
      severity: Severity.INFO,
      fix: `Nothing, unless the claim ${unseen.name}, which is not in the input, is ReadWriteMany.`,
    }
  );
}

function outageOf(workload: Manifest, replicas: number): Problem | undefined {
  const spec = workload.get('spec');
  if (spec.get('strategy', 'type').string === 'Recreate') {
    const fix = `Use type: RollingUpdate with ${SURGE}.`;
    return { at: spec.get('strategy', 'type'), message: 'Recreate stops all pods first', fix };
  }
  if (workload.kind === 'StatefulSet') {
    if (replicas > 1 || spec.get('updateStrategy', 'type').string === 'OnDelete') return undefined;
    const message = 'A StatefulSet stops its only pod before it starts the next';
    return {
      at: spec.get('replicas'),
      severity: Severity.INFO,
      message,
      fix: 'Run two or more replicas, if the app allows it.',
    };
  }
  const isDaemonSet = workload.kind === 'DaemonSet';
  const knobs = spec.get(
    isDaemonSet ? 'updateStrategy' : 'strategy',
    workload.kind === 'Rollout' ? 'canary' : 'rollingUpdate',
  );
  const [at, surge] = [knobs.get('maxUnavailable'), knobs.get('maxSurge')];
  const unavailable = Math.floor(podsIn(at, replicas));
  // When both round to nothing, the controller takes one pod. Two literal zeros are rejected instead.
  const takesOne = podsIn(surge, replicas) === 0 && podsIn(at, replicas) > 0;
  if (isDaemonSet ? at.string !== '100%' : Math.max(unavailable, Number(takesOne)) < replicas) return undefined;
  const pods = isDaemonSet ? 'every pod' : `all of ${countOf(replicas, 'replica')}`;
  return {
    at: at.exists ? at : surge,
    message: `The strategy lets ${pods} be unavailable at once`,
    fix: `Set ${SURGE}.`,
  };
}

function podsIn(knob: Field, replicas: number): number {
  return knob.number ?? (replicas * (Number.parseFloat(knob.string ?? '25%') || 0)) / 100;
}

const notReady: Rule = {
  id: 'not-ready-pods-published',
  severity: Severity.WARNING,
  summary: 'A Service that takes traffic publishes pods that are not ready.',
  explanation:
    '`publishNotReadyAddresses` is for peers that must find each other. It marks every endpoint ready, so probes and drains count for nothing.',
  source: SERVICE_DOCS,
  check: eachPathWithTraffic(({ backend, entry }) => {
    const at = backend.service?.get('spec', 'publishNotReadyAddresses');
    if (!at?.boolean) return undefined;
    return {
      at,
      message: `publishNotReadyAddresses makes ${entry.label} send traffic to pods that are starting or stopping, and those requests fail.`,
      fix: 'Remove it. If peers need it to find each other, give them a second, headless Service.',
    };
  }),
};

const RELEASE_KEY = /(^|[/._-])(version|ver|revision|commit|sha|build|tag|chart|release)$/i;
/** `v2` or `blue` is a name that lasts; `2.5.0`, a commit or a build number is not. */
const RELEASE_VALUE = /\d\.\d|^(?=.*\d)[\da-f]{7,40}$|^\d{3,}$/;

const versioned: Rule = {
  id: 'selector-has-version',
  severity: Severity.WARNING,
  summary: "A Service's or workload's selector has a label that changes with each release.",
  explanation:
    'The Service switches to the new value at once, so it drops all old pods before any new one is ready. Blue/green and ' +
    'canary setups, which keep a workload for each version, are left alone. ' +
    "A workload's own selector cannot be edited, so there the upgrade is rejected.",
  source: SERVICE_DOCS,
  check(context) {
    inServices(context);
    // Where a Service has the label too, that is the finding.
    const { cluster, report } = context;
    for (const { manifest } of cluster.index.workloads) {
      const services = cluster.pathsThrough(manifest).map(({ backend }) => backend.service);
      if (!services.some((each) => CHART_LABELS.some((key) => each?.get('spec', 'selector', key).exists))) {
        inWorkload(manifest).forEach(report);
      }
    }
  },
};

const inServices = eachPathWithTraffic((path, { index }) => {
  const selector = path.backend.service?.get('spec', 'selector');
  const label = [...(selector?.stringMap ?? [])].find(
    ([key, value]) => RELEASE_KEY.test(key) && RELEASE_VALUE.test(value),
  );
  if (!selector || !label || !isRolledInPlace(index, path, selector, label)) return undefined;
  return {
    at: selector.get(label[0]),
    message: `The selector has the version label ${label[0]}: ${quote(label[1])}. A release that changes it deselects all old pods before a new one is ready, and the Service is down until then.`,
    fix: `Remove ${label[0]} from the selector, and keep it on the pods.`,
  };
});

/** The labels that Helm charts fill in anew with each release. */
const CHART_LABELS = ['helm.sh/chart', 'chart', 'app.kubernetes.io/version'];

function inWorkload(manifest: Manifest): Problem[] {
  const labels = manifest.get('spec', 'selector', 'matchLabels');
  const key = CHART_LABELS.find((each) => RELEASE_VALUE.test(labels.get(each).text ?? ''));
  const value = key && labels.get(key).text;
  // A workload that is named after its version is replaced, and never edited.
  if (!key || !value || manifest.name.replaceAll('.', '-').includes(value.replaceAll('.', '-'))) return [];
  return [
    {
      at: labels.get(key),
      message: `The selector has the version label ${key}: ${quote(value)}, and cannot be edited. A release that changes it is rejected or, if forced, stops all pods at once.`,
      fix: `Remove ${key} from the selector, and keep it on the pods. A ${manifest.kind} that already runs must be replaced once for that.`,
    },
  ];
}

function isRolledInPlace(
  index: ManifestIndex,
  { backend }: TrafficPath,
  selector: Field,
  [key, value]: [string, string],
): boolean {
  if (!backend.targets.length) return !index.workloads.length;
  const rest = new Map([...selector.stringMap].filter(([other]) => other !== key));
  const hasSibling =
    rest.size > 0 &&
    index.withLabels(rest, selector.manifest).some(({ labels }) => (labels.get(key) ?? value) !== value);
  const spelled = value.replaceAll('.', '-');
  const isDeliberate = (manifest: Manifest): boolean =>
    controllerOf(index, manifest).kind === 'Rollout' ||
    manifest.name.replaceAll('.', '-').includes(spelled) ||
    /-(blue|green|canary)$/.test(manifest.name);
  return !hasSibling && !backend.targets.some(({ workload }) => isDeliberate(workload.manifest));
}

export const ROLLOUT_RULES = [takesAll, notReady, versioned];
