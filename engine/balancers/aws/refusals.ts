import { type Cluster, errorUnlessInferred } from '../../model/cluster';
import type { Field, Manifest } from '../../model/manifest';
import { type Problem, Severity } from '../../model/rule';
import { countOf, quote } from '../../model/text';
import { commaList } from '../shared/annotations';
import {
  annotationOf,
  type Group,
  groupOf,
  groupsOf,
  listenPorts,
  type Member,
  memberOf,
  settingOf,
} from './alb/group';
import { ALB_PREFIX, Aws, SERVICE_PREFIX, setting } from './facts';
import { describeNlb } from './nlb/facts';

// What the Load Balancer Controller refuses as it builds a balancer from several settings: pkg/ingress and pkg/service.

const keyOf = (at: Field): string => String(at.path.at(-1));
const ipv6Family = (service?: Manifest): Field | undefined =>
  service?.get('spec', 'ipFamilies').items.find(({ string }) => string === 'IPv6');

function refusal(at: Field, reason: string, fix: string, ...restsOn: Field[]): Problem {
  const balancer = at.manifest.kind === 'Service' ? 'NLB' : 'ALB';
  return {
    at,
    restsOn,
    fix,
    message: `The AWS Load Balancer Controller stops reconciling the ${balancer}: ${reason}.`,
  };
}

function* onePerSubnet(addresses: Field, subnets: Field): Iterable<Problem> {
  const [have, need] = [addresses, subnets].map((at) => commaList(at).length);
  if (!have || !need || have === need) return;
  const reason = `${keyOf(addresses)} lists ${have} for ${countOf(need, 'subnet')}, and their counts must match`;
  yield refusal(addresses, reason, `List one address for each subnet, in the order of ${keyOf(subnets)}.`, subnets);
}

function* ofNlb(service: Manifest, cluster: Cluster): Iterable<Problem> {
  const [elastic, internal, ipv6, subnets, family] =
    'eip-allocations private-ipv4-addresses ipv6-addresses subnets ip-address-type'
      .split(' ')
      .map((key) => setting(service, key));
  for (const addresses of [elastic, internal, ipv6]) yield* onePerSubnet(addresses, subnets);
  for (const [at, wanted] of [
    [elastic, 'internet-facing'],
    [internal, 'internal'],
  ] as const) {
    const scheme = at.text ? describeNlb(service, cluster).scheme : undefined;
    if (!scheme?.value || scheme.value === wanted) continue;
    const reason = `${keyOf(at)} needs the scheme ${wanted}, and this one is ${scheme.value}${scheme.at ? '' : ' by default'}`;
    const problem = refusal(
      at,
      reason,
      `Set ${SERVICE_PREFIX}scheme: ${wanted}, or remove the addresses.`,
      setting(service, 'scheme'),
    );
    yield scheme.at ? problem : { ...problem, severity: Severity.WARNING };
  }
  if ((family.text ?? 'ipv4') !== 'ipv4') return;
  const ranges = setting(service, 'security-groups').exists
    ? []
    : service.get('spec', 'loadBalancerSourceRanges').items;
  const cause = ipv6Family(service) ?? (ipv6.text ? ipv6 : ranges.find(({ string }) => string?.includes(':')));
  if (!cause) return;
  const reason = `${quote(cause.text)} asks for IPv6, which needs a dual-stack balancer`;
  yield refusal(cause, reason, `Set ${SERVICE_PREFIX}ip-address-type: dualstack, with ip targets.`);
}

function* ipv6Backends(cluster: Cluster): Iterable<Problem> {
  for (const { entry, backend } of cluster.pathsOf(Aws.ALB)) {
    if (!ipv6Family(backend.service)) continue;
    const member = memberOf(cluster.index, entry);
    const { members, open } = groupOf(cluster, member);
    const stated = members.map((each) => settingOf(each, 'ip-address-type')).find((at) => at.exists);
    if (member.paramsUnseen || (stated && stated.text !== 'ipv4')) continue;
    const unless = open && !stated ? ', unless another Ingress of the group asks for one' : '';
    const reason = `${backend.service?.label} has the family IPv6, which needs a dual-stack balancer${unless}`;
    const problem = refusal(
      stated ?? annotationOf(entry, 'ip-address-type'),
      reason,
      `Set ${ALB_PREFIX}ip-address-type: dualstack.`,
    );
    yield unless ? { ...problem, severity: Severity.WARNING } : problem;
  }
}

function* ofMember(member: Member, { open }: Group): Iterable<Problem> {
  const read = (key: string): Field => annotationOf(member.ingress, key);
  yield* onePerSubnet(read('frontend-nlb-eip-allocations'), read('frontend-nlb-subnets'));
  const [auth, subnets] = [read('auth-type'), read('subnets')];
  if (commaList(subnets).length === 1 && !member.params?.get('subnets').exists) {
    const reason = 'an ALB needs subnets in two zones, except on an Outpost or in a Local Zone';
    yield { ...refusal(subnets, reason, 'List a subnet of a second zone.'), severity: Severity.WARNING };
  }
  const codes = read('success-codes');
  if (read('backend-protocol-version').text === 'GRPC' && /^[2-4]\d\d\b/.test(codes.text ?? '')) {
    const reason = "a gRPC target group takes only gRPC's codes, from 0 to 99";
    yield { ...refusal(codes, reason, 'Write 0, or 12 for a method that the app lacks.'), severity: Severity.WARNING };
  }
  if (auth.text !== 'oidc' && auth.text !== 'cognito') return;
  const [provider, jwt, ports] = [read(`auth-idp-${auth.text}`), read('jwt-validation'), listenPorts(member)];
  if (jwt.exists) {
    yield refusal(jwt, 'it takes a login or a JWT, not both', 'Remove jwt-validation or auth-type.', auth);
  }
  if (!provider.exists) {
    const reason = `auth-type ${auth.text} needs ${keyOf(provider)}, on the Ingress or on each of its Services`;
    yield { ...refusal(provider, reason, `Add ${keyOf(provider)}.`), severity: Severity.WARNING };
  }
  if (ports.length && ports.every(({ protocol }) => protocol === 'HTTP') && !open) {
    yield {
      at: auth,
      severity: Severity.WARNING,
      message: 'An ALB asks for a login only on an HTTPS listener, and this Ingress has none, so anyone gets in.',
      fix: `Add a certificate, and an HTTPS port in ${ALB_PREFIX}listen-ports.`,
    };
  }
}

export function refusals(cluster: Cluster): Problem[] {
  return [
    ...cluster.ownedBy(Aws.NLB).flatMap((service) => [...ofNlb(service, cluster)]),
    ...groupsOf(cluster).flatMap((group) => group.members.flatMap((member) => [...ofMember(member, group)])),
    ...ipv6Backends(cluster),
  ].map((problem) => ({ severity: errorUnlessInferred(cluster.owners.get(problem.at.manifest)), ...problem }));
}
