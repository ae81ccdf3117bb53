import { serviceType, type Target, targetPortOf } from '../../engine/model/backend';
import type { Cluster } from '../../engine/model/cluster';
import type { Field } from '../../engine/model/manifest';
import { servingContainer } from '../../engine/model/pod-shutdown';
import type { Route } from '../../engine/model/route';
import { isHeadless } from '../../engine/model/service-routes';
import type { Settings } from '../../engine/model/settings';
import {
  type Affinity,
  type Fact,
  fact,
  type HealthCheck,
  type Listener,
  type TrafficPath,
} from '../../engine/model/traffic-path';
import { usesWebSockets } from '../../engine/model/web-sockets';
import { objectOf } from '../report/report';
import { featureRows, matchRows, unreadRows } from './route-rows';
import { type Row, row } from './rows';
import { hopContextRows, overriddenRows, timeoutText } from './context-rows';
import { featuresInEffect } from '../../engine/model/proxy';

/** One stage on the way from a client to a container. */
export interface Stage {
  readonly role: 'Listener' | 'Balancer' | 'Service' | 'Container';
  readonly name: string;
  readonly rows: readonly Row[];
}

const TARGETS = {
  pod: 'pod addresses',
  node: 'node ports, then kube-proxy',
  service: 'the cluster IP, then kube-proxy',
};
const PROTOCOLS = { HTTP: 'HTTP/1.1', HTTP2: 'HTTP/2', GRPC: 'gRPC', TCP: 'bytes, passed on unread' };
const ENCRYPTION = { plain: 'plaintext', tls: 'TLS', passthrough: 'whatever the client sent' };
const AFFINITY_SECONDS = 10800;

/** The listener, the balancer and the Service, then one container for each workload behind it. */
export function stagesOf(path: TrafficPath, cluster: Cluster): Stage[] {
  const containers = path.backend.targets.map((target) => containerStage(target, webSocketRow(path, cluster.settings)));
  const service = serviceStage(path, cluster);
  return path.route.internal
    ? [service, ...containers]
    : [
        ...routeStages(path.route, cluster, [...hopRows(path), ...hopContextRows(path, cluster)]),
        service,
        ...containers,
      ];
}

/** The listener and the balancer. A route that the balancer answers by itself has no more. */
export function routeStages(route: Route, cluster: Cluster, ofHop: readonly Row[] = []): Stage[] {
  const listeners = route.listeners.map(listenerText).join(', ') || 'not known from the input';
  const name = `${route.balancer}${route.inferred ? ' (inferred)' : ''}, for ${objectOf(route.entry)}`;
  const unread = route.entry.kind === 'Service' ? [] : unreadRows(cluster.unread(route.entry), route.at);
  return [
    { role: 'Listener', name: listeners, rows: [] },
    {
      role: 'Balancer',
      name,
      rows: [
        ...matchRows(route),
        ...featureRows(featuresInEffect(cluster, route)),
        ...ofHop,
        ...overriddenRows(route.entry, cluster),
        ...unread,
      ],
    },
  ];
}

function hopRows(path: TrafficPath): Row[] {
  const weight = fact(path.share, path.at);
  return [
    ...(path.share === 1 && path.route.hops.length === 1
      ? []
      : [row('weight', weight, (share) => `${Number((share * 100).toFixed(2))}% of requests`)]),
    row('sends to', path.target, (target) => TARGETS[target]),
    row('protocol', path.protocol, (protocol) => PROTOCOLS[protocol]),
    row('encryption', path.backendProtocol, (encryption) => ENCRYPTION[encryption]),
    row('stickiness', path.affinity, (affinity) => affinityText(affinity, path.target.value)),
    row('timeout', path.timeout, timeoutText),
    row('upgrades', path.upgrades, (passes) => (passes ? 'WebSockets pass' : 'WebSockets fail')),
    row('health check', path.healthCheck, healthCheckText),
  ];
}

function serviceStage({ route, backend, target, protocol }: TrafficPath, cluster: Cluster): Stage {
  const { name, port, service, servicePort, targets } = backend;
  const title = port === undefined ? name : `${name}:${port}`;
  if (!service) return { role: 'Service', name: `${title}, which is not in the input`, rows: [] };
  const spec = service.get('spec');
  const rows = [row('type', fact(isHeadless(service) ? 'headless' : serviceType(service), spec.get('type')))];
  if (!servicePort) return { role: 'Service', name: `${title}, a port that it does not list`, rows };
  const seconds = spec.get('sessionAffinityConfig', 'clientIP', 'timeoutSeconds').number ?? AFFINITY_SECONDS;
  const bypassed =
    target.value === 'pod' ? `, but ${route.internal ? 'clients go' : 'the balancer goes'} straight to pods` : '';
  rows.push(
    row('transport', textOr('TCP', servicePort.get('protocol'))),
    ...(route.internal ? [row('protocol', protocol, (each) => PROTOCOLS[each])] : []),
    row('target port', fact(targetPortOf(servicePort) ?? '?', servicePort.get('targetPort'))),
    row('stickiness', textOr('None', spec.get('sessionAffinity')), (affinity) =>
      affinity === 'ClientIP' ? `by source address for ${seconds} s${bypassed}` : 'none',
    ),
  );
  if (target.value === 'node') rows.push(row('traffic policy', textOr('Cluster', spec.get('externalTrafficPolicy'))));
  rows.push(...unreadRows(cluster.unread(service)));
  return { role: 'Service', name: targets.length ? title : `${title}, with no pods in the input`, rows };
}

function containerStage(target: Target, webSockets: Row): Stage {
  const container = servingContainer(target);
  const owner = objectOf(target.workload.manifest);
  if (!container) return { role: 'Container', name: `missing for the target port in ${owner}`, rows: [] };
  const probe = container.get('readinessProbe');
  const rows = [row('readiness', fact(probeText(probe), probe)), webSockets];
  return { role: 'Container', name: `${container.get('name').text ?? '?'}:${target.number ?? '?'} in ${owner}`, rows };
}

function webSocketRow(path: TrafficPath, settings: Settings): Row {
  const use = usesWebSockets(path, settings);
  const [label, value, basis] = row<boolean>('WebSockets', use, (uses) => (uses ? 'yes' : 'no'));
  if (use.evidence) return [label, value, `inferred from ${use.evidence}`];
  return [label, value, use.state === 'default' ? 'set by an option' : basis];
}

function textOr(fallback: string, field: Field): Fact<string> {
  return fact(field.text ?? fallback, field);
}

function listenerText({ protocol, port, redirects }: Listener): string {
  return `${protocol}${port === undefined ? '' : ` :${port}`}${redirects ? ' (redirects to HTTPS)' : ''}`;
}

function affinityText({ kind, cookie }: Affinity, target?: keyof typeof TARGETS): string {
  if (kind === 'none') return kind;
  const means = kind === 'cookie' ? `cookie ${cookie?.name ?? ''}`.trimEnd() : 'by client address';
  return target === 'node' || target === 'service' ? `${means}, only as far as the ${target}` : means;
}

function healthCheckText(check: HealthCheck | null): string {
  if (!check) return 'none; it follows readiness';
  const port =
    typeof check.port === 'number'
      ? `port ${check.port}`
      : { serving: 'the serving port', node: 'kube-proxy' }[check.port];
  return [check.protocol, check.path, 'on', port].filter(Boolean).join(' ');
}

function probeText(probe: Field): string {
  const handler = ['httpGet', 'tcpSocket', 'grpc', 'exec'].find((key) => probe.get(key).exists);
  if (!handler) return 'no probe';
  const every = `every ${probe.get('periodSeconds').number || 10} s`;
  return [handler, probe.get(handler, 'path').string, every].filter(Boolean).join(' ');
}
