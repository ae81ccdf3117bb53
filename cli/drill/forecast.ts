import { serviceType } from '../../engine/model/backend';
import { SUPPRESS_PREFIX } from '../../engine/model/declared';
import type { Finding } from '../../engine/model/finding';
import { coversHost } from '../../engine/model/gateway-parents';
import { isObject, jsonIn, type JsonObject, Manifest } from '../../engine/model/manifest';
import { podShutdown, type PodShutdown } from '../../engine/model/pod-shutdown';
import { parseKubernetesVersion, type Settings } from '../../engine/model/settings';
import type { TrafficPath } from '../../engine/model/traffic-path';
import { REGISTRY } from '../../engine/registry';
import { validate } from '../../engine/validation/run';
import { hasSchema } from '../../engine/validation/schemas';
import { type Kubectl, manifestsIn } from './kubectl';
import type { Options } from './options';
import type { LiveWorkload } from './workload';

/** What the engine makes of the live objects, before anything is disrupted. */
export interface Forecast {
  /** The route that leads from the URL to the workload, as `Kind/name`. */
  readonly route?: string;
  /** Absent when no Service leads to the pods. */
  readonly shutdown?: PodShutdown;
  /** On the workload, and on the objects that lead to it. */
  readonly findings: readonly Finding[];
  /** What it had to do without, as sentences. */
  readonly gaps: readonly string[];
}

const BUILT_IN_KINDS = ['Service', 'Ingress', 'IngressClass', 'HorizontalPodAutoscaler'];

/** Only reads, and goes on without whatever the user may not read. */
export async function forecastOf(workload: LiveWorkload, options: Options): Promise<Forecast> {
  const [{ objects, gaps }, kubernetes] = await Promise.all([
    surroundings(workload.kubectl),
    versionOf(workload.kubectl),
  ]);
  const settings = { kubernetes, platform: options.platform };
  const own = unsuppressed(workload.manifest);
  const forecast = judge(own, objects.map(unsuppressed), settings, options.request);
  if (forecast.shutdown) return { ...forecast, gaps };

  // Whatever brings the requests here, it is no quicker to drop a pod than kube-proxy is behind a node port.
  const assumed = judge(own, objects.map(unsuppressed).map(asNodePort), settings, options.request);
  const gap = assumed.shutdown
    ? "No route to the workload was found, so kube-proxy's timings are assumed."
    : 'No Service leads to the workload, so its manifests could not be judged.';
  return { ...assumed, gaps: [...gaps, gap] };
}

function judge(
  workload: Manifest,
  objects: readonly Manifest[],
  settings: Settings,
  request: Options['request'],
): Omit<Forecast, 'gaps'> {
  const { cluster, findings } = validate(REGISTRY, [workload, ...objects], settings);
  const paths = cluster.pathsThrough(workload);
  const named = pathsTaken(cluster.paths, request).find((path) => paths.includes(path));
  const path = named ?? paths.at(0);
  const target = path?.backend.targets.find((each) => each.workload.manifest === workload);
  const concerned = [workload, path?.entry, path?.backend.service];
  return {
    route: named?.entry.label,
    shutdown: path && target && podShutdown(path, target, settings),
    findings: findings.filter(({ at }) => concerned.includes(at.manifest)),
  };
}

/** Of the paths from the URL's host, those with the longest prefix of its path. Patterns are not evaluated. */
function pathsTaken(paths: readonly TrafficPath[], request: Options['request']): TrafficPath[] {
  const fit = ({ path = '' }: TrafficPath): number => (request.url.pathname.startsWith(path) ? path.length : -1);
  const fromHost = paths.filter((path) => leadsFrom(path, request));
  const best = fromHost.reduce((most, path) => Math.max(most, fit(path)), -1);
  return fromHost.filter((path) => fit(path) === best);
}

/** Whether the path is for the request's host, or its entry has the address or the node port that is dialled. */
function leadsFrom({ hosts, entry }: TrafficPath, { url, headers, address }: Options['request']): boolean {
  const host = headers?.host?.replace(/:\d+$/, '') ?? url.hostname;
  if (hosts.length) return hosts.some((pattern) => coversHost(pattern, host));
  const given = entry
    .get('status', 'loadBalancer', 'ingress')
    .items.flatMap((each) => [each.get('ip'), each.get('hostname')]);
  return (
    [...given, entry.get('spec', 'clusterIP')].some(({ string }) => string === (address ?? url.hostname)) ||
    entry.get('spec', 'ports').items.some((port) => port.get('nodePort').text === url.port)
  );
}

async function surroundings(kubectl: Kubectl): Promise<{ objects: Manifest[]; gaps: string[] }> {
  const { stdout } = await kubectl.attempt(['api-resources', '--verbs=list', '--no-headers']);
  const resources = stdout.split('\n').flatMap(routingResource);
  const isGateway = (resource: string): boolean => resource === 'gateways.gateway.networking.k8s.io';
  const [nearby, gateways] = await Promise.all([
    kubectl.attempt(['get', resources.join(',') || 'services', '--output=json']),
    // A route's Gateway is often in another namespace.
    resources.filter(isGateway).map((name) => kubectl.attempt(['get', name, '--all-namespaces', '--output=json']))[0],
  ]);
  const elsewhere = manifestsIn(gateways?.stdout ?? '').filter(({ namespace }) => namespace !== kubectl.namespace);
  return {
    objects: [...manifestsIn(nearby.stdout), ...elsewhere],
    gaps: nearby.ok ? [] : [`Some objects could not be read, so a cause may be missed: ${nearby.reason}`],
  };
}

/** From a row of `kubectl api-resources`: its full name, if objects of that kind can bear on traffic. Never a Secret. */
function routingResource(row: string): string[] {
  const columns = row.trim().split(/\s+/);
  const [apiVersion = '', , kind = ''] = columns.slice(-3);
  const sample = new Manifest({ apiVersion, kind });
  const isCustom = /\./.test(sample.group) && !/^[^.]+(\.authorization|\.apiserver)?\.k8s\.io$/.test(sample.group);
  const wanted = (isCustom || BUILT_IN_KINDS.includes(kind)) && hasSchema(REGISTRY, sample);
  return wanted ? [sample.group ? `${columns[0]}.${sample.group}` : columns[0]] : [];
}

async function versionOf(kubectl: Kubectl): Promise<number | undefined> {
  const json = jsonIn((await kubectl.attempt(['version', '--output=json'])).stdout);
  const server = isObject(json) ? json.serverVersion : undefined;
  return isObject(server) ? parseKubernetesVersion(String(server.gitVersion)) : undefined;
}

/** A finding that its owner has silenced can still be the cause. */
function unsuppressed(manifest: Manifest): Manifest {
  const all = [...manifest.get('metadata', 'annotations').stringMap];
  const annotations = Object.fromEntries(all.filter(([key]) => !key.startsWith(SUPPRESS_PREFIX)));
  return amended(manifest, 'metadata', { annotations });
}

function asNodePort(manifest: Manifest): Manifest {
  const isInternal = manifest.kind === 'Service' && serviceType(manifest) === 'ClusterIP';
  return isInternal ? amended(manifest, 'spec', { type: 'NodePort' }) : manifest;
}

function amended(manifest: Manifest, key: string, more: JsonObject): Manifest {
  const json = manifest.get().value as JsonObject;
  return new Manifest({ ...json, [key]: { ...(json[key] as JsonObject), ...more } });
}
