import type { Cluster } from './cluster';
import type { Field, JsonObject, Manifest } from './manifest';
import type { TrafficPath } from './traffic-path';

/** Sets a field to a value or, with none, removes it. The position after a list's last item adds one. */
export interface FieldEdit {
  readonly at: Field;
  readonly value?: unknown;
}

/** An object to add, in the file of another. */
export interface NewObject {
  readonly beside: Manifest;
  readonly object: JsonObject;
}

export type CureEdit = FieldEdit | NewObject;

/** The edits that cure a fault, or else a sentence that says why the input does not settle them. */
export type Cure = readonly CureEdit[] | string;

/** What a balancer's health check is to ask. */
export interface WantedCheck {
  readonly tls: boolean;
  readonly path: string;
  /** A port of the pod. */
  readonly port: number;
  /** Whether that is the port that the traffic goes to. */
  readonly followsTraffic: boolean;
  /** Whether the check already reaches that port. */
  readonly hasPort: boolean;
}

/** How to change one balancer's settings in manifests that people wrote. `fix` leaves what it has no method for. */
export interface BalancerCures {
  /** Keeps each client on one pod by a cookie. */
  cookie?(path: TrafficPath, cluster: Cluster): Cure;
  /** The same by the client's address. */
  clientIp?(path: TrafficPath, cluster: Cluster): Cure;
  /** Makes a cookie hold while pods come and go. */
  steadier?(path: TrafficPath, cluster: Cluster): Cure;
  podTargets?(path: TrafficPath, cluster: Cluster): Cure;
  /** Raises the timeout to `seconds` or, with none, to what the balancer's writer gives WebSockets. */
  timeout?(path: TrafficPath, cluster: Cluster, seconds?: number): Cure;
  healthCheck?(path: TrafficPath, cluster: Cluster, check: WantedCheck): Cure;
  drain?(path: TrafficPath, cluster: Cluster, seconds: number): Cure;
  /** By the id of a rule of its own, given the field of the finding. */
  readonly rules?: Readonly<Record<string, (at: Field, cluster: Cluster) => Cure>>;
}

/** By the name of each balancer's reader. */
export type Cures = Readonly<Record<string, BalancerCures | undefined>>;

/** The timeout for WebSockets, in seconds, where a balancer counts silence. */
export const SOCKET_TIMEOUT = 3600;

export const NO_SERVICE = 'The Service is not in the input.';

/** All of these cures, or the reason of the first that has none. */
export function allOf(cures: readonly Cure[]): Cure {
  return cures.find((cure) => typeof cure === 'string') ?? (cures as CureEdit[][]).flat();
}

/** Sets several fields below one. */
export function setBelow(parent: Field, values: JsonObject): FieldEdit[] {
  return Object.entries(values).map(([key, value]) => ({ at: parent.get(key), value }));
}

/** Adds an object in the namespace of another, and under its name. */
export function addBeside(
  { index }: Cluster,
  beside: Manifest,
  { apiVersion, kind, spec }: { apiVersion: string; kind: string; spec: JsonObject },
): Cure {
  const { name, namespace } = beside;
  if (index.find(kind, name, beside)) return `It needs a new ${kind}, and the name ${name} is taken.`;
  return [{ beside, object: { apiVersion, kind, metadata: { name, ...(namespace && { namespace }) }, spec } }];
}

/** For a balancer that dials pods unless one setting tells it not to. */
export function removeTargetSetting({ target }: TrafficPath): Cure {
  return target.at ? [{ at: target.at }] : 'No setting in the input chooses the targets.';
}

/** For timeouts that only a field with a duration such as `30s` can have made too short. */
export function raiseDuration(path: TrafficPath, _: Cluster, seconds = SOCKET_TIMEOUT): Cure {
  const { timeout, timeouts = [timeout] } = path;
  return timeouts.flatMap(({ at, value }) => (at && value.seconds < seconds ? { at, value: `${seconds}s` } : []));
}
