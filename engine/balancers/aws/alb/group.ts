import type { Cluster, Surroundings } from '../../../model/cluster';
import { groupBy, memoize, unique } from '../../../model/collections';
import { ingressClassOf } from '../../../model/ingress-routes';
import { type Field, isObject, type Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { parseJson } from '../../shared/annotations';
import { ALB_PREFIX, Aws } from '../facts';
import { type Attributes, readAttributes } from '../attributes';
import { AUTO_MODE_ALB } from '../controller';
import { claimIngress, type IngressSigns } from '../../shared/ingress';
import { CLASS_NAME } from './facts';

export const SIGNS: IngressSigns = {
  controller: /^(ingress\.k8s\.aws|eks\.amazonaws\.com)\/alb$/,
  className: CLASS_NAME,
  prefix: ALB_PREFIX,
};

/** The fields of IngressClassParams that override annotations. */
export const PARAMS = new Map([
  ['scheme', ['scheme']],
  ['target-type', ['targetType']],
  ['ssl-redirect', ['sslRedirectPort']],
  ['group.name', ['group', 'name']],
  ['ssl-policy', ['sslPolicy']],
  ['ip-address-type', ['ipAddressType']],
  ['inbound-cidrs', ['inboundCIDRs']],
]);

/** An Ingress with the parameters of its class. */
export interface Member {
  readonly ingress: Manifest;
  /** The `spec` of its IngressClassParams. */
  readonly params?: Field;
  /** Whether its class has parameters that are not in the input, and may override anything. */
  readonly paramsUnseen: boolean;
  readonly groupName?: string;
}

/** The Ingresses of one ALB, and the settings that any of them makes for all. */
export interface Group {
  readonly members: readonly Member[];
  /** Whether it has a name, and so perhaps more members outside the input. */
  readonly open: boolean;
  readonly scheme?: Field;
  readonly redirect?: Field;
  readonly attributes: Attributes;
}

interface ListenPort {
  readonly protocol: 'HTTP' | 'HTTPS';
  readonly port: number;
}

export function annotationOf(manifest: Manifest, key: string): Field {
  return manifest.annotation(ALB_PREFIX + key);
}

/** A setting of an Ingress: from the parameters of its class, or else its annotation. */
export function settingOf({ ingress, params }: Pick<Member, 'ingress' | 'params'>, key: string): Field {
  const path = PARAMS.get(key);
  const override = path && params?.get(...path);
  return override?.exists ? override : annotationOf(ingress, key);
}

export function memberOf(index: ManifestIndex, ingress: Manifest): Member {
  const { manifest: ingressClass, controller } = ingressClassOf(index, ingress);
  const name = ingressClass?.get('spec', 'parameters', 'name').string;
  const params = name ? index.find('IngressClassParams', name, ingress)?.get('spec') : undefined;
  const group = settingOf({ ingress, params }, 'group.name');
  const ignored = controller === AUTO_MODE_ALB && group.manifest === ingress;
  return { ingress, params, paramsUnseen: Boolean(name) && !params, groupName: ignored ? undefined : group.text };
}

export function balancerAttributes({ ingress, params }: Member): Attributes {
  const attributes = new Map(readAttributes(annotationOf(ingress, 'load-balancer-attributes')));
  for (const at of params?.get('loadBalancerAttributes').items ?? []) {
    attributes.set(at.get('key').text ?? '', { value: at.get('value').text ?? '', at });
  }
  return attributes;
}

function asGroup(members: Member[]): Group {
  const first = (key: string): Field | undefined => members.map((m) => settingOf(m, key)).find((at) => at.exists);
  return {
    members,
    open: Boolean(members[0].groupName),
    scheme: first('scheme'),
    redirect: first('ssl-redirect'),
    attributes: new Map(members.flatMap((member) => [...balancerAttributes(member)])),
  };
}

const namedGroups = memoize((index: ManifestIndex) => {
  const ours = index.ofKind('Ingress').filter((ingress) => claimIngress(ingress, { index, settings: {} }, SIGNS));
  const members = ours.map((ingress) => memberOf(index, ingress)).filter((member) => member.groupName);
  return new Map([...groupBy(members, (member) => member.groupName)].map(([name, all]) => [name, asGroup(all)]));
});

export function groupOf({ index }: Surroundings, member: Member): Group {
  return namedGroups(index).get(member.groupName) ?? asGroup([member]);
}

export const membersOf = memoize((cluster: Cluster): readonly Member[] =>
  cluster.ownedBy(Aws.ALB).map((ingress) => memberOf(cluster.index, ingress)),
);

export const groupsOf = memoize((cluster: Cluster): readonly Group[] =>
  unique(membersOf(cluster).map((member) => groupOf(cluster, member))),
);

export function hasCertificate({ ingress, params }: Member): boolean {
  const inParams = ['certificateArn', 'certificateARNs'].some((key) => params?.get(key).items.length);
  return inParams || Boolean(annotationOf(ingress, 'certificate-arn').text);
}

/** The value of `listen-ports`; `undefined` if the controller would refuse it. */
export function parseListenPorts(text: string | undefined): ListenPort[] | undefined {
  const json = parseJson(text);
  if (!Array.isArray(json) || !json.length || !json.every(isObject)) return undefined;
  const ports = json.flatMap((entry) => Object.entries(entry)).map(([protocol, port]) => ({ protocol, port }));
  const isUsable = (each: { protocol: string; port: unknown }): each is ListenPort =>
    /^HTTPS?$/.test(each.protocol) && Number.isInteger(each.port) && Number(each.port) > 0 && Number(each.port) < 65536;
  return ports.every(isUsable) ? ports : undefined;
}

/** The ports on which an Ingress's rules apply; none if they are not known. */
export function listenPorts(member: Member): ListenPort[] {
  const at = annotationOf(member.ingress, 'listen-ports');
  if (at.exists) return parseListenPorts(at.text) ?? [];
  if (hasCertificate(member)) return [{ protocol: 'HTTPS', port: 443 }];
  return member.paramsUnseen ? [] : [{ protocol: 'HTTP', port: 80 }];
}
