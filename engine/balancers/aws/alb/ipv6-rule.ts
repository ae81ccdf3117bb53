import type { Cluster } from '../../../model/cluster';
import { type Rule, Severity } from '../../../model/rule';
import type { TrafficPath } from '../../../model/traffic-path';
import { ALB_PREFIX, Aws, CONTROLLER } from '../facts';
import { balancerLayers } from '../gateway/configuration';
import { groupOf, memberOf, settingOf } from './group';

/** Whether anything sets the ALB's address type to other than IPv4, or may do so from outside the input. */
function mayHaveIpv6({ entry }: TrafficPath, cluster: Cluster): boolean {
  const isOther = (type = 'ipv4'): boolean => type !== 'ipv4';
  if (entry.kind !== 'Ingress') {
    const layers = balancerLayers(cluster.index, entry);
    return layers.open || isOther(layers.get('ipAddressType').text);
  }
  const member = memberOf(cluster.index, entry);
  const { members } = groupOf(cluster, member);
  return member.paramsUnseen || members.some((each) => isOther(settingOf(each, 'ip-address-type').text));
}

export const ipv6Only: Rule = {
  id: 'alb-allow-list-ipv6',
  severity: Severity.WARNING,
  summary: 'An allow list has only IPv6 ranges, and the ALB has only IPv4 addresses.',
  explanation: 'An ALB takes IPv6 clients only if its address type is `dualstack`, so such a list admits nobody.',
  source: `${CONTROLLER}: pkg/ingress/model_build_managed_sg.go`,
  check({ cluster, report }) {
    for (const path of [...cluster.pathsOf(Aws.ALB), ...cluster.pathsOf(Aws.GATEWAY)]) {
      const { at, value } = path.route.features.allowCidrs ?? {};
      if (!at || !value?.every((range) => range.includes(':')) || mayHaveIpv6(path, cluster)) continue;
      const key = path.entry.kind === 'Ingress' ? `the annotation ${ALB_PREFIX}ip-address-type` : 'ipAddressType';
      report({
        at,
        message: 'This list admits only IPv6 clients, and the ALB has no IPv6 address, so nobody reaches the app.',
        fix: `Set ${key} to dualstack, or add an IPv4 range.`,
      });
    }
  },
};
