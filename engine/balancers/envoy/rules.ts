import { isDeepStrictEqual } from 'node:util';
import { absent } from '../../model/absent';
import { coverRange } from '../../model/cidr';
import { ruleOf, targetRefsOf } from '../../model/gateway-routes';
import type { Field } from '../../model/manifest';
import { nearMiss } from '../../model/near-miss';
import { cidr } from '../../model/props';
import { type Rule, Severity } from '../../model/rule';
import { splitOf } from '../../model/splits';
import { quote } from '../../model/text';
import { NAME, POLICY, SOURCE } from './facts';
import { allowedRanges } from './features';
import { hasPolicy, Policies } from './policies';

const cookieNotIssued: Rule = {
  id: 'envoy-cookie-not-issued',
  severity: Severity.WARNING,
  summary: 'Envoy hashes on a cookie that it never sets.',
  explanation: 'Envoy issues the cookie of a consistent hash only if it has a `ttl`. Without one, the app must set it.',
  source: `${SOURCE}/api/v1alpha1/loadbalancer_types.go`,
  check({ cluster, report }) {
    for (const { affinity } of cluster.pathsOf(NAME)) {
      const cookie = affinity.at?.manifest.kind === POLICY ? affinity.at.get('cookie') : undefined;
      if (!cookie?.exists || cookie.get('ttl').exists) continue;
      report({
        at: cookie,
        message: 'Without a ttl Envoy never sets this cookie, so clients are not sticky unless the app sets it itself.',
        fix: "Add ttl: 0s for a cookie that lasts the browser's session, or a duration such as 24h.",
      });
    }
  },
};

const policyReplaced: Rule = {
  id: 'envoy-policy-replaced',
  severity: Severity.WARNING,
  summary: "A route's BackendTrafficPolicy drops the stickiness or timeout that the Gateway's sets.",
  explanation: "Only the most specific policy applies, as a whole, unless the route's has a `mergeType`.",
  source: `${SOURCE}/api/v1alpha1/backendtrafficpolicy_types.go`,
  check({ cluster, report }) {
    for (const path of cluster.pathsOf(NAME)) {
      const { onRoute, onGateway, replaces } = Policies.forTraffic(cluster.index, ruleOf(path));
      if (!onRoute || !onGateway || !replaces) continue;
      const [own, inherited] = [onRoute.get('spec'), onGateway.get('spec')];
      const hashed = inherited.get('loadBalancer', 'consistentHash').exists;
      const lost = [
        hashed && !own.get('loadBalancer').exists && path.affinity.state === 'default' && 'is not sticky',
        inherited.get('timeout', 'http', 'requestTimeout').exists &&
          path.timeout.state === 'default' &&
          'times out at 15 s',
      ].filter(Boolean);
      if (!lost.length) continue;
      report({
        at: own,
        restsOn: [path.entry.get('metadata', 'name'), inherited],
        message: `This policy takes the place of the Gateway's ${onGateway.label}, so ${path.entry.label} ${lost.join(' and ')}.`,
        fix: 'Add mergeType: StrategicMerge to its spec.',
      });
    }
  },
};

const ACCESS = { authorization: 'allow list', basicAuth: 'password', extAuth: 'login' };

const accessReplaced: Rule = {
  id: 'envoy-access-replaced',
  severity: Severity.WARNING,
  summary: "A route's SecurityPolicy is merged with the Gateway's, yet takes the place of its allow list or login.",
  explanation:
    'A merge goes field by field, and each kind of access control is one field. So a client has to pass only the ' +
    "route's, and not both.",
  source: `${SOURCE}/internal/gatewayapi/securitypolicy.go`,
  check({ cluster, report }) {
    const all = cluster.pathsOf(NAME).flatMap((path) => Policies.forSecurity(cluster.index, ruleOf(path)));
    // A policy with no mergeType is how a route is exempted on purpose.
    for (const { onRoute, onGateway } of all.filter(({ replaces }) => !replaces)) {
      for (const [key, what] of Object.entries(ACCESS)) {
        const [own, theirs] = [onRoute?.get('spec', key), onGateway?.get('spec', key)];
        if (!own?.exists || !theirs?.exists || keepsTo(own, theirs)) continue;
        report({
          at: own,
          restsOn: [theirs],
          message: `This ${what} takes the place of the one in the Gateway's ${theirs.manifest.label}, so clients that the Gateway refuses can reach the route.`,
          fix:
            key === 'authorization'
              ? "Give only ranges within the Gateway's list."
              : "Leave it out, or use another kind of login than the Gateway's.",
        });
      }
    }
  },
};

/** Whether a route's setting lets in nobody that the Gateway's refuses. */
function keepsTo(own: Field, theirs: Field): boolean {
  const [narrow, wide] = [own, theirs].map((at) =>
    at.path.at(-1) === 'authorization' ? allowedRanges(at) : undefined,
  );
  if (!narrow || !wide) return isDeepStrictEqual(own.value, theirs.value);
  // A range that is not valid is another rule's to report.
  const isValid = (range: string): boolean => !cidr(range, '').length && !range.includes('%');
  return narrow.filter(isValid).every((range) => coverRange(wide.filter(isValid), range));
}

const policyTarget: Rule = {
  id: 'envoy-policy-target',
  severity: Severity.WARNING,
  summary: 'A BackendTrafficPolicy names a route or Gateway that is not in the input, while a similar one is.',
  explanation:
    'A policy applies only to an object of that name in its own namespace. Otherwise it is accepted and idle.',
  source: `${SOURCE}/internal/gatewayapi/backendtrafficpolicy.go`,
  check({ cluster: { index, settings }, report }) {
    for (const ref of index.ofKind(POLICY).flatMap(targetRefsOf)) {
      const [kind = '', name = ''] = [ref.get('kind').text, ref.get('name').text];
      if (index.find(kind, name, ref.manifest)) continue;
      const meant = nearMiss(index, kind, name, ref.manifest, (candidate) => hasPolicy(index, candidate));
      const certain = absent(settings, ref.get('name'), kind, name, 'The policy does nothing.');
      if (certain && !meant) report(certain);
      if (!meant) continue;
      report({
        at: ref.get('name'),
        message: `There is no ${kind} ${quote(name)} beside this policy; unless it exists elsewhere, the policy does nothing.`,
        fix: meant.name === name ? `Move the policy to the namespace of ${meant.label}.` : `Write ${meant.name}.`,
      });
    }
  },
};

const hashIgnoresWeights: Rule = {
  id: 'envoy-hash-ignores-weights',
  severity: Severity.WARNING,
  summary: 'A rule has unequal weights under a consistent hash, which ignores them.',
  explanation:
    'The pods of all its backends go into one hash table, so each version gets clients by its number of pods. Only a weight of 0 has effect.',
  source: `${SOURCE}/internal/xds/translator/cluster.go`,
  check({ cluster: { index, routes }, report }) {
    for (const route of routes.filter(({ balancer }) => balancer === NAME)) {
      const hops = splitOf(index, route);
      if (hops.every(({ share }) => share === hops[0].share) || route.at.get('sessionPersistence').exists) continue;
      const type = Policies.forTraffic(index, route.at).setting('loadBalancer', 'type');
      // A filter on a backendRef gives each backend a cluster of its own.
      if (type?.string !== 'ConsistentHash' || hops.some(({ at }) => at.get('filters').items.length)) continue;
      report({
        at: route.at.get('backendRefs'),
        restsOn: [type],
        message: `Under the ConsistentHash of ${type.manifest.label}, Envoy ignores these weights and splits clients by the number of pods. With as many pods on each side, a canary gets about half.`,
        fix: "Use sessionPersistence on the rule in place of the hash, which needs the Gateway API's experimental CRDs. Or choose the canary by a header, in a rule of its own.",
      });
    }
  },
};

export const RULES: readonly Rule[] = [
  hashIgnoresWeights,
  cookieNotIssued,
  policyReplaced,
  accessReplaced,
  policyTarget,
];
