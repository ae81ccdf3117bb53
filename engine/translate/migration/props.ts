import type { Features } from '../../model/features';
import { PlainHttp } from '../../model/intent';
import { AppProtocol } from '../../model/protocol';
import type { Fact } from '../../model/traffic-path';
import type { ReadFeatures } from '../features';
import { call, Code, type Props, stated } from '../program';
import { duration } from '../props/pods';
import { certificateOf, featureProps, stickinessOf } from '../props/route';
import type { Leg } from './leg';
import type { Front } from './move';

function propsOf({ auth, rewritePrefix, redirectFrom, ...plain }: ReadFeatures): Props {
  const set = (value: unknown): Fact<unknown> | undefined =>
    value ? ({ state: 'set', value } as Fact<unknown>) : undefined;
  const facts = Object.fromEntries(Object.entries(plain).map(([name, value]) => [name, set(value)]));
  return {
    ...featureProps({ ...facts, auth: auth?.map(set) } as Features),
    rewritePrefix,
    redirectFrom: redirectFrom?.hosts,
  };
}

/** What an app and a ServiceRoute both say of a leg. */
export function legProps({ features, stickiness, webSockets, longestRequest }: Leg): Props {
  const props = stated({
    ...propsOf(features),
    stickiness: stickinessOf(stickiness),
    webSockets: webSockets || undefined,
    longestRequest: longestRequest && duration(longestRequest),
  });
  return props ?? {};
}

/** A ServiceRoute's props, but for its Entrance. */
export function serviceRouteProps(leg: Leg, hosts: readonly string[]): Props {
  const { service, port, paths, protocol, routes } = leg;
  const containers = routes[0].route.hops[0].backend.targets.at(0)?.workload.pod.get('containers').items ?? [];
  const probed = containers.map((each) => each.get('readinessProbe', 'httpGet', 'path').string).find(Boolean);
  return {
    ...stated({
      ...{ service, port, hosts },
      paths: paths.join() === '/' ? undefined : paths,
      protocol: protocol === AppProtocol.HTTP ? undefined : new Code(`AppProtocol.${protocol}`),
      readinessPath: probed === '/' ? undefined : probed,
    }),
    ...legProps(leg),
  };
}

/** An Entrance for fronts that differ only in their hosts and certificates. It inherits no certificate. */
export function entranceProps(fronts: readonly Front[], balancer: Code, inherited: Props = {}): Props {
  const [{ plainHttp, defaults, certificate }] = fronts;
  const byHost = fronts.flatMap(({ hosts, certificate: own }) =>
    own ? hosts.map((host) => [host, certificateOf(own)] as const) : [],
  );
  const isShared = fronts.every((front) => JSON.stringify(front.certificate) === JSON.stringify(certificate));
  const none = inherited.certificate ? call('Certificate.none') : undefined;
  return {
    ...stated({
      balancer,
      hosts: fronts.flatMap(({ hosts }) => hosts),
      namespaces: [...new Set(fronts.flatMap(({ namespaces }) => namespaces))],
      certificate: certificate && isShared ? certificateOf(certificate) : none,
      certificates: isShared ? undefined : Object.fromEntries(byHost),
      plainHttp: certificate && plainHttp !== PlainHttp.REDIRECT ? new Code(`PlainHttp.${plainHttp}`) : undefined,
      ...propsOf(defaults),
    }),
  };
}

export function balancerCall(name: string, props: Props | undefined): Code {
  return props ? call(name, props) : call(name);
}
