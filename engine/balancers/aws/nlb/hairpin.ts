import { callersOfHost } from '../../../model/callers';
import type { Cluster } from '../../../model/cluster';
import { append, memoize, unique } from '../../../model/collections';
import type { Manifest } from '../../../model/manifest';
import { frontsOf } from '../../../model/proxy';
import { type Rule, Severity } from '../../../model/rule';
import type { TrafficPath } from '../../../model/traffic-path';
import { commaList } from '../../shared/annotations';
import { Aws, SERVICE_PREFIX, setting } from '../facts';
import { PRESERVE_CLIENT_IP } from './facts';

function isInternal({ entry, balancer }: TrafficPath): boolean {
  const [scheme, internal] = [setting(entry, 'scheme').text, setting(entry, 'internal').text];
  if (balancer === Aws.LEGACY_NLB) return Boolean(internal) && internal !== 'false';
  return scheme ? scheme === 'internal' : internal !== 'false';
}

/** The hosts that a proxy serves, by the Service in front of it. */
const proxiedHosts = memoize((cluster: Cluster) => {
  const found = new Map<Manifest, string[]>();
  for (const route of cluster.routes.filter(({ hosts }) => hosts.length)) {
    for (const front of unique(frontsOf(cluster, route).map(({ entry }) => entry))) {
      for (const host of route.hosts) append(found, front, host);
    }
  }
  return found;
});

export const hairpin: Rule = {
  id: 'nlb-hairpin',
  severity: Severity.WARNING,
  summary: "Pods call their own cluster through an internal NLB that keeps the client's address.",
  explanation:
    'When the NLB picks the node or pod that the call came from, source and destination are the same, and the ' +
    "connection times out. A caller is a workload whose settings name one of the NLB's hosts.",
  source: 'https://docs.aws.amazon.com/elasticloadbalancing/latest/network/load-balancer-troubleshooting.html',
  check({ cluster, report }) {
    const keeping = cluster.pathsOf(Aws.NLB).filter(({ source }) => source?.kind === 'client');
    const paths = [...keeping, ...cluster.pathsOf(Aws.LEGACY_NLB)].filter(isInternal);
    for (const [service, { target, backend, balancer }] of new Map(paths.map((path) => [path.entry, path]))) {
      const named = commaList(service.annotation('external-dns.alpha.kubernetes.io/hostname'));
      const toPods = target.value === 'pod';
      const call = [...named, ...(proxiedHosts(cluster).get(service) ?? [])]
        .flatMap((host) => callersOfHost(cluster.index, host).map((caller) => ({ host, caller })))
        .find(({ caller }) => !toPods || backend.targets.some(({ workload }) => workload === caller));
      if (!call) continue;
      const cure = toPods
        ? `turn ${PRESERVE_CLIENT_IP} off`
        : `use ${balancer === Aws.NLB ? '' : "the Load Balancer Controller's NLB with "}${SERVICE_PREFIX}nlb-target-type: ip`;
      report({
        at: setting(service, toPods ? 'target-group-attributes' : 'nlb-target-type'),
        // An app is often told its own public name only to write links.
        severity: backend.targets.some(({ workload }) => workload === call.caller) ? Severity.INFO : Severity.WARNING,
        message: `${call.caller.manifest.label} names ${call.host}, which leads to this internal NLB. It keeps the client's address, so a call that it sends back to the caller's own ${toPods ? 'pod' : 'node'} times out.`,
        fix: `Call the Service by its name in the cluster, or ${cure}.`,
      });
    }
  },
};
