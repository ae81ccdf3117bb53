import { errorUnlessInferred } from '../../../model/cluster';
import type { Field } from '../../../model/manifest';
import { type Rule, Severity } from '../../../model/rule';
import { quote } from '../../../model/text';
import { commaList, parseBoolean, parseInteger } from '../../shared/annotations';
import { ALB_PREFIX, CONTROLLER } from '../facts';
import { readAttributes } from '../attributes';
import { schemeMissing } from '../controller-rules';
import { annotationOf, balancerAttributes, groupOf, groupsOf, hasCertificate, listenPorts } from './group';
import { type Member, membersOf, settingOf } from './group';
import { describeAnyAlb } from '../gateway/describe';

const SOURCE = `${CONTROLLER}: pkg/ingress/model_builder.go, model_build_listener.go`;
const BOTH_PORTS = `${ALB_PREFIX}listen-ports: '[{"HTTP":80},{"HTTPS":443}]'`;

const sslRedirect: Rule = {
  id: 'alb-ssl-redirect',
  severity: Severity.ERROR,
  summary: 'ssl-redirect lacks one of its two listeners.',
  explanation:
    'It must name an HTTPS listener, or the controller stops reconciling. And it opens no port: with a certificate ' +
    'and no listen-ports, the ALB listens on 443 alone.',
  source: SOURCE,
  check({ cluster, report }) {
    for (const { members, redirect: at, open } of groupsOf(cluster)) {
      const port = parseInteger(at?.text);
      const each = members.map(listenPorts);
      if (!at || port === undefined || each.some((ports) => !ports.length)) continue;
      const ports = each.flat();
      const unless = open ? ', unless another Ingress of the group adds one' : '';
      const fix = `Set ${ALB_PREFIX}listen-ports: '[{"HTTP":80},{"HTTPS":${port}}]'.`;
      if (!ports.some((listener) => listener.protocol === 'HTTPS' && listener.port === port)) {
        const severity = open ? Severity.WARNING : errorUnlessInferred(cluster.owners.get(members[0].ingress));
        const message = `There is no HTTPS listener on ${port} to redirect to${unless}, so the controller stops reconciling the ALB.`;
        report({ at, severity, message, fix });
      } else if (!ports.some((listener) => listener.protocol === 'HTTP')) {
        const message = `There is no HTTP listener to redirect from${unless}, so plain HTTP requests get no answer.`;
        report({ at, severity: open ? Severity.INFO : Severity.WARNING, message, fix });
      }
    }
  },
};

const groupRedirect: Rule = {
  id: 'alb-group-redirect',
  severity: Severity.ERROR,
  summary: "Another Ingress's ssl-redirect takes over this one's HTTP listener.",
  explanation: 'The redirect replaces every rule on every HTTP listener of the group, whichever Ingress asks for it.',
  source: SOURCE,
  check({ cluster, report }) {
    for (const member of membersOf(cluster)) {
      const { redirect } = groupOf(cluster, member);
      const protocols = listenPorts(member).map(({ protocol }) => protocol);
      if (!redirect || settingOf(member, 'ssl-redirect').exists || !protocols.includes('HTTP')) continue;
      const at = annotationOf(member.ingress, 'listen-ports');
      const cause = `${redirect.manifest.label} redirects all HTTP on this group's ALB to HTTPS`;
      if (protocols.includes('HTTPS')) {
        const fix = 'To serve plain HTTP, move this Ingress to a group of its own.';
        report({ at, severity: Severity.INFO, message: `${cause}, so this Ingress serves no plain HTTP.`, fix });
        continue;
      }
      report({
        at,
        severity: errorUnlessInferred(cluster.owners.get(member.ingress)),
        message: `${cause}, where this Ingress has no rules, so no request reaches it.`,
        fix: `Give it a certificate and ${BOTH_PORTS}, or move it to another group.`,
      });
    }
  },
};

const noHttps: Rule = {
  id: 'alb-no-https',
  severity: Severity.WARNING,
  summary: 'The Ingress asks for TLS, but the ALB gets no HTTPS listener.',
  explanation:
    'spec.tls opens no port and its Secret is never read. HTTPS needs a port in listen-ports, or an ARN alone.',
  source: SOURCE,
  check({ cluster, report }) {
    for (const member of membersOf(cluster)) {
      const ports = listenPorts(member);
      const [tls, arn] = [member.ingress.get('spec', 'tls'), annotationOf(member.ingress, 'certificate-arn')];
      if (!ports.length || ports.some(({ protocol }) => protocol === 'HTTPS')) continue;
      // With a redirect, the missing listener is that rule's finding.
      if (!(tls.items.length || arn.text) || groupOf(cluster, member).redirect) continue;
      const certificate = hasCertificate(member) ? '' : `, and ${ALB_PREFIX}certificate-arn to a certificate in ACM`;
      report({
        at: arn.text ? arn : tls,
        message: `The ALB serves this Ingress on HTTP only, so HTTPS fails: ${arn.text ? 'listen-ports has no HTTPS port' : 'spec.tls opens no listener'}.`,
        fix: `Set ${BOTH_PORTS}${certificate}.`,
      });
    }
  },
};

const EXCLUSIVE = `scheme ssl-redirect ip-address-type load-balancer-name subnets security-groups wafv2-acl-arn
  wafv2-acl-name waf-acl-id customer-owned-ipv4-pool ipam-ipv4-pool-id minimum-load-balancer-capacity`.split(/\s+/);
const SWITCHES = ['shield-advanced-protection', 'manage-backend-security-group-rules', 'enable-frontend-nlb'];

/** What an Ingress says that must be the same for its whole group: a name for it, its value, and its place. */
function exclusiveSettings(member: Member): [string, string, Field][] {
  const plain = (what: string, at: Field): [string, string, Field][] =>
    at.text ? [[what, commaList(at).sort().join(','), at]] : [];
  // These lists are merged key by key.
  const merged = (key: string): [string, string, Field][] =>
    [...readAttributes(annotationOf(member.ingress, key))].map(([name, { value, at }]) => [
      `${name} in ${key}`,
      value,
      at,
    ]);
  const defaultBackend = member.ingress.get('spec', 'defaultBackend');
  const owner = `${member.ingress.namespace}/${member.ingress.name}`;
  return [
    ...EXCLUSIVE.flatMap((key) => plain(key, settingOf(member, key))),
    ...SWITCHES.flatMap((key): [string, string, Field][] => {
      const at = annotationOf(member.ingress, key);
      const value = parseBoolean(at.text);
      return value === undefined ? [] : [[key, String(value), at]];
    }),
    // The tags of a class's parameters override those of its Ingresses.
    ...(member.params?.get('tags').exists ? [] : merged('tags')),
    ...[...balancerAttributes(member)].map(([key, { value, at }]): [string, string, Field] => [key, value, at]),
    ...listenPorts(member).flatMap(({ protocol, port }): [string, string, Field][] => [
      [`the protocol of port ${port}`, protocol, annotationOf(member.ingress, 'listen-ports')],
      ...plain(`inbound-cidrs on port ${port}`, settingOf(member, 'inbound-cidrs')),
      ...plain(`security-group-prefix-lists on port ${port}`, settingOf(member, 'security-group-prefix-lists')),
      ...merged(`listener-attributes.${protocol}-${port}`),
      ...(protocol === 'HTTPS' ? plain(`ssl-policy on port ${port}`, settingOf(member, 'ssl-policy')) : []),
      ...(defaultBackend.exists
        ? [[`the default backend of port ${port}`, owner, defaultBackend] as [string, string, Field]]
        : []),
    ]),
  ];
}

const groupConflict: Rule = {
  id: 'alb-group-conflict',
  severity: Severity.ERROR,
  summary: 'Two Ingresses of one group disagree about their ALB.',
  explanation: 'One conflict stops the controller from reconciling the whole group, so no change to any member lands.',
  source: SOURCE,
  check({ cluster, report }) {
    for (const { members } of groupsOf(cluster).filter((group) => group.members.length > 1)) {
      const first = new Map<string, { value: string; at: Field }>();
      for (const member of members) {
        const reported = new Set<string>();
        for (const [what, value, at] of exclusiveSettings(member)) {
          const other = first.get(what) ?? { value, at };
          first.set(what, other);
          const place = at.path.join();
          if (other.value === value || reported.has(place)) continue;
          reported.add(place);
          report({
            at,
            subject: what,
            restsOn: [other.at],
            severity: errorUnlessInferred(cluster.owners.get(member.ingress)),
            message: `In group ${quote(member.groupName)}, ${what} is ${quote(value)} here and ${quote(other.value)} on ${other.at.manifest.label}, so the controller stops reconciling the whole group.`,
            fix: `Set ${what} on one Ingress only or to one value, or use separate groups.`,
          });
        }
      }
    }
  },
};

export const LISTENER_RULES: readonly Rule[] = [
  sslRedirect,
  groupRedirect,
  noHttps,
  groupConflict,
  schemeMissing('ALB', describeAnyAlb),
];
