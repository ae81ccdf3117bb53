import type { Target } from '../../model/backend';
import type { Cluster } from '../../model/cluster';
import { Declared, isGenerated } from '../../model/declared';
import type { Field } from '../../model/manifest';
import { servingContainer } from '../../model/pod-shutdown';
import { podsOf, type Proxy } from '../../model/proxy';
import { readerOf } from '../../model/reader';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { quote } from '../../model/text';
import type { HealthCheck, TrafficPath } from '../../model/traffic-path';
import { runningContainers } from '../../model/workload';
import { Topic } from './already-reported';
import { checkedPort } from './checked-port';
import { eachTarget, sentences } from './each-path';
import { protocolMismatch } from './listeners';
import { httpProbesOf } from './port-protocol';

export const SOURCE = 'https://cloud.google.com/kubernetes-engine/docs/concepts/ingress#health_checks';
export const UNHEALTHY = 'the balancer marks every pod unhealthy although it is Ready';
const STATE_PATH = 'Set readinessPath to a path that answers 200, or make readiness an HTTP probe.';

/** Whether the constructs wrote the path, so that a fix is a change to a prop. */
function isOurs({ backend: { service } }: TrafficPath): boolean {
  return service !== undefined && isGenerated(service);
}

const otherPath: Rule = {
  id: 'health-check-path',
  severity: Severity.WARNING,
  summary: "The balancer's health check asks something that none of the pod's probes asks.",
  explanation:
    'A cloud balancer has a health check of its own. It does not follow the readiness probe, or only in simple cases, and ' +
    'by default it wants a 200 from `/`. An app that answers there with 404, 401 or a redirect is Ready and yet unhealthy.',
  source: SOURCE,
  check: eachTarget((path, target, cluster) => {
    const check = path.healthCheck.value;
    const container = servingContainer(target);
    const port = checkedPort(path, target);
    if (!check?.protocol.startsWith('HTTP') || !container || !port?.number || protocolMismatch(path)) return undefined;
    const asked = withoutQuery(check.path ?? '/');
    if (path.backend.service?.annotation(Declared.HEALTH_PATH).text === check.path && check.path) return undefined;
    const probes = runningContainers(target.workload.pod).flatMap(httpProbesOf);
    if (probes.some((probe) => probe.port === port.number && withoutQuery(probe.path) === asked)) return undefined;
    const proxy = check.path && port.number === target.number ? answeringProxy(cluster, target) : undefined;
    if (proxy) return asked === proxy.healthPath ? undefined : askedOfProxy(path, proxy, asked);
    // The same path on the TLS port is the nearest that such a check comes to a plain probe.
    const mustEncrypt = check.followsProtocol && check.protocol === 'HTTPS';
    if (mustEncrypt && probes.some((probe) => withoutQuery(probe.path) === asked)) return undefined;
    const probe = probes.find((each) => each.port === port.number) ?? httpProbesOf(container).at(0);
    if (!probe) return unprobed(path, container);
    // A check of another port, with a path of its own, is a health endpoint that the probes need not share.
    const isOwnEndpoint = port.number !== target.number && probe.port !== port.number && asked !== '/';
    // A targetPort that is neither declared nor probed is wrong for the traffic too, which is reported there.
    const isStray = !port.declared && container.get('ports').exists && probe.port !== port.number;
    if (probe.port === undefined || isOwnEndpoint || isStray) return undefined;
    const why = path.healthCheck.at ? undefined : readerOf(cluster.registry, path.balancer)?.whyProbeIgnored?.(path);
    return {
      at: path.healthCheck.at ?? path.at,
      subject: `${asked} ${probe.path}`,
      message: `The health check for Service/${path.backend.name} asks ${quote(asked)} on port ${port.number}, but the ${probe.kind} probe asks ${quote(probe.path)} on port ${probe.port}. ${why ? `${why} ` : ''}Unless the app answers the former with ${check.only200 ? '200' : 'success'} too, ${UNHEALTHY}.`,
      fix:
        isOurs(path) && probe.kind !== 'readiness'
          ? STATE_PATH
          : sentences(`Check ${probe.path} on port ${probe.port}.`, path.advice.healthCheck),
    };
  }, Topic.HEALTH),
};

/** The proxy that a workload runs, if it has a path for health checks on its serving ports. */
function answeringProxy({ index, registry }: Cluster, { workload }: Target): Proxy | undefined {
  return registry.vendors.find(({ proxy }) => proxy?.healthPath && podsOf(index, proxy).includes(workload))?.proxy;
}

function askedOfProxy({ healthCheck, backend, advice, at }: TrafficPath, proxy: Proxy, asked: string): Problem {
  const isImplied = healthCheck.at?.path.at(-1) === 'appProtocol';
  return {
    at: healthCheck.at ?? at,
    subject: `${asked} ${proxy.healthPath}`,
    message: sentences(
      isImplied && "The port's appProtocol makes the balancer's probe an HTTP request.",
      `The health check for Service/${backend.name} asks ${quote(asked)}, which ${proxy.name} answers with 404 unless a route with no host takes it. Then ${UNHEALTHY}.`,
    ),
    fix: sentences(`Check ${proxy.healthPath}.`, advice.healthCheck),
  };
}

/** A pod that is probed some other way gives no sign that it answers a GET of `/` that nobody chose. */
function unprobed(path: TrafficPath, container: Field): Problem | undefined {
  const { healthCheck, backend, advice, at } = path;
  const asked = healthCheck.value?.path ?? '/';
  if (healthCheck.state === 'default' && asked !== '/') {
    return {
      at,
      message: `With no HTTP probe to copy, the health check for Service/${backend.name} asks the route's own path, ${quote(asked)}. Unless the app answers that very path with success, ${UNHEALTHY}.`,
      fix: sentences('Name a path that answers 200.', advice.healthCheck),
    };
  }
  const isGuess = isOurs(path) ? healthCheck.value?.path === '/' : !healthCheck.at && healthCheck.value?.only200;
  if (!isGuess || !container.get('readinessProbe').exists) return undefined;
  return {
    at,
    message: `The readiness probe is not HTTP, but the health check for Service/${backend.name} asks "/" by default. Unless the app answers that with ${healthCheck.value?.only200 ? '200' : 'success'}, ${UNHEALTHY}.`,
    fix: isOurs(path) ? STATE_PATH : sentences('Name a path that answers 200.', advice.healthCheck),
  };
}

/** Whether the check lacks a header of the kind without which an app refuses or redirects. Others seldom matter. */
function lacks(check: HealthCheck, header: Field): boolean {
  const name = header.get('name').string?.toLowerCase();
  if (name === 'host') return check.host === undefined && Boolean(header.get('value').text);
  return name === 'authorization' || (name === 'x-forwarded-proto' && check.only200 === true);
}

const headerDropped: Rule = {
  id: 'health-check-header',
  severity: Severity.WARNING,
  summary: "The balancer's health check lacks a header that the pod's probe sends.",
  explanation:
    'A probe has a `Host`, `Authorization` or `X-Forwarded-Proto` header because the app refuses or redirects a request ' +
    "without it, as Django does for a host outside ALLOWED_HOSTS. Most balancers' checks cannot send one.",
  source: SOURCE,
  check: eachTarget((path, target) => {
    const check = path.healthCheck.value;
    const container = servingContainer(target);
    if (check?.path === undefined || !container || !checkedPort(path, target)) return undefined;
    const asked = withoutQuery(check.path);
    // Each probe of the same path is a witness: one that passes without such a header shows that none is needed.
    const missing = ['readinessProbe', 'startupProbe', 'livenessProbe']
      .map((probe) => container.get(probe, 'httpGet'))
      .filter((get) => get.exists && withoutQuery(get.get('path').string ?? '/') === asked)
      .map((get) => get.get('httpHeaders').items.find((header) => lacks(check, header)));
    const [at] = missing;
    if (!at || missing.includes(undefined)) return undefined;
    const name = at.get('name').string;
    const probes = isOurs(path) ? 'the readiness prop' : 'the probes';
    return {
      at,
      message: `The probe of ${quote(asked)} sends the header ${name}, but the health check for Service/${path.backend.name} does not. If the app needs it, ${UNHEALTHY}.`,
      fix: `Have the app answer ${asked} whatever the ${name} header, and then remove that header from ${probes}.`,
    };
  }, Topic.HEALTH),
};

function withoutQuery(path: string): string {
  return path.split('?')[0].replace(/^\/?/, '/');
}

export const HEALTH_REQUEST_RULES = [otherPath, headerDropped];
