import type { Cluster } from '../../../model/cluster';
import { memoize, unique } from '../../../model/collections';
import { type BalancerCures, type FieldEdit, SOCKET_TIMEOUT } from '../../../model/cure';
import type { Field, Manifest } from '../../../model/manifest';
import type { TrafficPath } from '../../../model/traffic-path';
import { setAttributes, turnOnStickiness } from '../attribute-edits';
import { DRAIN } from '../attributes';
import { IDLE_TIMEOUT } from './facts';
import { annotationOf, balancerAttributes, type Group, groupOf, memberOf } from './group';
import { targetSetting } from './routes';

const ATTRIBUTES = 'target-group-attributes';

const hasOneService = memoize((cluster: Cluster) =>
  memoize((ingress: Manifest) => unique(cluster.pathsThrough(ingress).map(({ backend }) => backend.name)).length === 1),
);

/** Where a setting counts for one backend alone: on the Service, unless that is the Ingress's only one. */
function ownSetting(path: TrafficPath, cluster: Cluster, key: string): Field {
  const { service } = path.backend;
  return !service || hasOneService(cluster)(path.entry) ? targetSetting(path, key) : annotationOf(service, key);
}

function podTargets(path: TrafficPath, cluster: Cluster): FieldEdit[] {
  return path.target.value === 'pod' ? [] : [{ at: ownSetting(path, cluster, 'target-type'), value: 'ip' }];
}

/** All members of a group that set the timeout must agree. If none does, the first one will. */
const idleTimeoutsOf = memoize(({ members }: Group): Field[] => {
  const stated = members.flatMap((member) => balancerAttributes(member).get(IDLE_TIMEOUT)?.at ?? []);
  return stated.length ? stated : [annotationOf(members[0].ingress, 'load-balancer-attributes')];
});

export const ALB_CURES: BalancerCures = {
  podTargets,
  cookie: (path, cluster) => [
    ...podTargets(path, cluster),
    ...turnOnStickiness(ownSetting(path, cluster, ATTRIBUTES), 'lb_cookie', targetSetting(path, ATTRIBUTES)),
  ],
  drain: (path, _, seconds) => setAttributes(targetSetting(path, ATTRIBUTES), { [DRAIN]: seconds }),
  timeout: ({ entry }, cluster, seconds = SOCKET_TIMEOUT) =>
    idleTimeoutsOf(groupOf(cluster, memberOf(cluster.index, entry))).flatMap((at) =>
      at.get('key').exists
        ? [{ at: at.get('value'), value: String(seconds) }]
        : setAttributes(at, { [IDLE_TIMEOUT]: seconds }),
    ),
  healthCheck(path, cluster, check) {
    const asked = path.healthCheck.value;
    const protocol = check.tls ? 'HTTPS' : 'HTTP';
    return Object.entries({
      'healthcheck-path': asked?.path !== check.path && check.path,
      'healthcheck-port': !check.hasPort && (check.followsTraffic ? 'traffic-port' : String(check.port)),
      'healthcheck-protocol': asked?.protocol !== protocol && protocol,
    }).flatMap(([key, value]) => (value ? [{ at: ownSetting(path, cluster, key), value }] : []));
  },
};
