import { parseDuration } from '../../balancers/shared/go-duration';
import type { Field } from '../../model/manifest';
import { LINKERD_WAIT, meshWideConfig, metadataOf, PROXY_CONFIG, ServiceMesh, sidecarOf } from '../../model/mesh';
import { type Problem, Severity } from '../../model/rule';
import { runningContainers } from '../../model/workload';
import { eachShutdown, nameOf, type ShutdownOnPath } from './each-shutdown';

/** Istio's sidecar is native by default only from this version of Kubernetes on. */
const ISTIO_NATIVE = 33;
const ISTIO_DRAIN = 5;
const ISTIO_NATIVE_KEY = 'sidecar.istio.io/nativeSidecar';

/** How a mesh's sidecar stops, if it is an ordinary container. A native one is stopped after the app. */
interface SidecarStop {
  readonly mesh: string;
  /** The annotation that says for how long it serves on, or where that belongs. */
  readonly at: Field;
  readonly seconds: number;
  /** Absent if the input does not say. */
  readonly isNative?: boolean;
  /** The annotation for a number of seconds. */
  readonly setting: (seconds: number) => string;
}

export const checkMeshSidecars = eachShutdown((shutdown) => {
  const mesh = sidecarOf(shutdown.cluster.index, shutdown.target.workload);
  const stop = mesh && (mesh === ServiceMesh.ISTIO ? istioStop(shutdown) : linkerdStop(shutdown));
  return stop && !stop.isNative ? earlyStop(shutdown, stop) : undefined;
});

function earlyStop(
  shutdown: ShutdownOnPath,
  { mesh, at, seconds, isNative, setting }: SidecarStop,
): Problem | undefined {
  const { inApp, preStop, grace, servesUntil = 0, container, target } = shutdown;
  const needed = Math.min(grace, Math.max(servesUntil, preStop.seconds + (inApp?.deadline ?? 0)));
  if (seconds >= needed) return undefined;
  const key = String(at.path.at(-1));
  const misplaced = !at.exists && target.workload.manifest.annotation(key).exists;
  // Nobody sets a time for a native sidecar.
  const isSure = isNative === false || at.exists || misplaced;
  const annotation = setting(Math.ceil(Math.max(needed, grace - 5)));
  return {
    at: misplaced ? target.workload.manifest.annotation(key) : at,
    severity: isSure ? Severity.WARNING : Severity.INFO,
    extent: needed - seconds,
    message: `${isSure ? 'In' : 'Unless it is a native sidecar, in'} each rollout ${mesh}'s proxy stops ${seconds ? `after ${seconds} s` : 'at once'}, while ${nameOf(container)} serves for ${needed} s. Requests in between fail, and so do the app's own calls.${misplaced ? ' This annotation counts only on the pod template.' : ''}`,
    fix: `Annotate the pod template with ${annotation}, or set mesh on the Platform.`,
  };
}

function istioStop({ cluster: { index, settings }, target: { workload } }: ShutdownOnPath): SidecarStop | undefined {
  const annotations = workload.pod.get('metadata', 'annotations');
  const at = annotations.get(PROXY_CONFIG);
  const written = runningContainers(workload.pod).find((each) => each.get('name').string === 'istio-proxy');
  // A gateway is no sidecar, and a hook of the proxy's own holds it back for a time that we do not know.
  if (
    written?.get('lifecycle', 'preStop').exists ||
    workload.pod.get('spec', 'containers', 0).value === written?.value
  ) {
    return undefined;
  }
  const config = `${at.text ?? ''}\n${meshWideConfig(index)}`;
  const valueOf = (key: string): string | undefined =>
    new RegExp(`${key}["']?\\s*:\\s*["']?([\\w.]+)`).exec(config)?.[1];
  // It then waits for the last connection, which a balancer keeps open while it still sends.
  if (valueOf('EXIT_ON_ZERO_ACTIVE_CONNECTIONS') === 'true' || /preStop/.test(config)) return undefined;
  const duration = parseDuration(valueOf('terminationDrainDuration'));
  const asked = annotations.get(ISTIO_NATIVE_KEY).text;
  const isOld = (settings.kubernetes ?? ISTIO_NATIVE) < ISTIO_NATIVE;
  const isClassic = isOld || /ENABLE_NATIVE_SIDECARS"?:\s*"?false/.test(config);
  return {
    ...{ mesh: 'Istio', at, seconds: duration ?? ISTIO_DRAIN },
    isNative: asked ? asked === 'true' : written?.path.includes('initContainers') || (isClassic ? false : undefined),
    setting: (seconds) => `${PROXY_CONFIG}: "terminationDrainDuration: ${seconds}s"`,
  };
}

function linkerdStop({ cluster: { index }, target: { workload } }: ShutdownOnPath): SidecarStop {
  const annotation = (key: string): Field | undefined =>
    metadataOf(index, workload)
      .map((each) => each?.get('annotations', key))
      .find((each) => each?.exists);
  const native = ['config', 'config.beta', 'config.alpha']
    .map((prefix) => annotation(`${prefix}.linkerd.io/proxy-enable-native-sidecar`)?.text)
    .find(Boolean);
  return {
    mesh: 'Linkerd',
    at: workload.pod.get('metadata', 'annotations', LINKERD_WAIT),
    seconds: Number(annotation(LINKERD_WAIT)?.text) || 0,
    isNative: native ? native === 'true' : undefined,
    setting: (seconds) => `${LINKERD_WAIT}: "${seconds}"`,
  };
}
