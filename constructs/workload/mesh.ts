import { load } from 'js-yaml';
import { parseDuration } from '../../engine/balancers/shared/go-duration';
import { refuse } from '../../engine/model/errors';
import { isObject, type JsonObject } from '../../engine/model/manifest';
import { ISTIO_INJECT, LINKERD_INJECT, LINKERD_WAIT, PROXY_CONFIG, ServiceMesh } from '../../engine/model/mesh';

interface PodMetadata {
  readonly labels?: JsonObject;
  readonly annotations?: JsonObject;
}

/**
 * A pod's metadata, asking for the mesh's sidecar and having that serve for `seconds` after the pod's deletion. A native
 * sidecar outlives the app anyway, and the setting does it no harm. A pod that declines the sidecar is left as it is.
 */
export function withSidecar<T extends PodMetadata>(metadata: T, mesh: ServiceMesh | undefined, seconds: number): T {
  const { labels = {}, annotations = {} } = metadata;
  if (mesh === ServiceMesh.ISTIO && (labels[ISTIO_INJECT] ?? annotations[ISTIO_INJECT]) !== 'false') {
    return {
      ...metadata,
      labels: { ...labels, [ISTIO_INJECT]: 'true' },
      annotations: { ...annotations, [PROXY_CONFIG]: proxyConfig(annotations[PROXY_CONFIG], seconds) },
    };
  }
  if (mesh !== ServiceMesh.LINKERD || annotations[LINKERD_INJECT] === 'disabled') return metadata;
  const own = annotations[LINKERD_WAIT];
  if (own !== undefined) assertOutlasts(LINKERD_WAIT, Number(own), seconds);
  return { ...metadata, annotations: { [LINKERD_INJECT]: 'enabled', [LINKERD_WAIT]: String(seconds), ...annotations } };
}

function proxyConfig(own: unknown, seconds: number): unknown {
  const terminationDrainDuration = `${seconds}s`;
  if (own === undefined) return `terminationDrainDuration: ${terminationDrainDuration}`;
  const config = parsed(String(own));
  if (config.terminationDrainDuration === undefined) return JSON.stringify({ ...config, terminationDrainDuration });
  assertOutlasts('terminationDrainDuration', parseDuration(String(config.terminationDrainDuration)) ?? 0, seconds);
  return own;
}

function parsed(text: string): JsonObject {
  try {
    const config = load(text);
    if (isObject(config)) return config;
  } catch {
    // Refused below.
  }
  return refuse('podAnnotations', `${PROXY_CONFIG} is no YAML object. Write it as in "concurrency: 2", or remove it.`);
}

function assertOutlasts(setting: string, own: number, seconds: number): void {
  if (own >= seconds) return;
  const reason = `${setting} would stop the sidecar before the app, which may serve for ${seconds} s.`;
  refuse('podAnnotations', `${reason} Remove it; with the Platform's mesh it is written for you.`);
}
