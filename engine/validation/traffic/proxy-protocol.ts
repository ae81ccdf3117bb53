import { serviceType } from '../../model/backend';
import type { Cluster } from '../../model/cluster';
import { groupBy } from '../../model/collections';
import { AppProtocol } from '../../model/protocol';
import { type Installation, installationsOf, webFronts } from '../../model/proxy';
import { readerOf } from '../../model/reader';
import type { Problem } from '../../model/rule';
import { type Fact, fact, type TrafficPath, UNKNOWN } from '../../model/traffic-path';
import { sentences } from './each-path';

/** Whether a balancer starts each connection with the PROXY protocol's header. */
export function sendsProxyProtocol(path: TrafficPath, { registry }: Cluster): Fact<boolean> {
  const own = readerOf(registry, path.balancer)?.sendsProxyProtocol?.(path);
  if (own) return own;
  const { entry, protocol } = path;
  if (entry.kind !== 'Service') return protocol.value && protocol.value !== AppProtocol.TCP ? fact(false) : UNKNOWN;
  if (serviceType(entry) !== 'LoadBalancer') return UNKNOWN;
  // The clouds that we have no reader for all name their switch alike. That of a private link covers only some clients.
  const key = entry.get('metadata', 'annotations').keys.find((each) => /proxy-?protocol/i.test(each));
  if (!key) return fact(false);
  const at = entry.annotation(key);
  if (/^(false|none)$/i.test(at.text ?? '')) return fact(false, at);
  return /^(true|\*|v?[12])$/i.test(at.text ?? '') && !key.includes('-pls-') ? fact(true, at) : UNKNOWN;
}

/** Whether the proxy behind a balancer expects that header. */
export function expectsProxyProtocol(
  front: TrafficPath,
  { proxy, pods }: Installation,
  cluster: Cluster,
): Fact<boolean> {
  const port = front.backend.targets.find(({ workload }) => workload === pods)?.number;
  return proxy.expectsProxyProtocol?.(cluster.index, pods, port) ?? UNKNOWN;
}

/** The balancers that disagree about it with the proxy behind them, one problem for each. */
export function proxyProtocolProblems(cluster: Cluster): Problem[] {
  const proxies = cluster.registry.vendors.flatMap(({ proxy }) => (proxy?.expectsProxyProtocol ? [proxy] : []));
  const installations = cluster.paths.length
    ? proxies.flatMap((each) => [...installationsOf(cluster, each).values()])
    : [];
  return installations.flatMap((installation) =>
    [...groupBy(webFronts(installation), ({ entry }) => entry).values()].flatMap(
      (fronts) => fronts.map((front) => problemOf(front, installation, cluster)).find(Boolean) ?? [],
    ),
  );
}

function problemOf(front: TrafficPath, installation: Installation, cluster: Cluster): Problem | undefined {
  const [sends, expects] = [sendsProxyProtocol(front, cluster), expectsProxyProtocol(front, installation, cluster)];
  if (sends.value === undefined || expects.value === undefined || sends.value === expects.value) return undefined;
  const { name, proxyProtocolOptional, proxyProtocolAdvice = 'turn it on there' } = installation.proxy;
  if (expects.value && proxyProtocolOptional) return undefined;
  const common = { subject: 'proxy-protocol', restsOn: [sends.at ?? [], expects.at ?? []].flat() };
  if (sends.value) {
    return {
      ...common,
      at: sends.at ?? front.at,
      message: `This balancer sends the PROXY protocol's header, and ${name} does not expect it, so each request gets 400 or a failed handshake.`,
      fix: `For ${name}, ${proxyProtocolAdvice}. Or turn it off here.`,
    };
  }
  return {
    ...common,
    at: expects.at ?? front.at,
    message: `With this, ${name} expects the PROXY protocol's header, and the balancer of ${front.entry.label} does not send it, so each connection is closed as broken.`,
    fix: sentences('Turn it off here, or have the balancer send it.', front.advice.proxyProtocol),
  };
}
