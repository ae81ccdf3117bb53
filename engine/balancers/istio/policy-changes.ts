import type { ChangeContext, ChangeRule } from '../../model/change';
import type { Cluster } from '../../model/cluster';
import { append, memoize } from '../../model/collections';
import type { Field, Manifest } from '../../model/manifest';
import { isInIstio } from '../../model/mesh';
import { Severity } from '../../model/rule';
import { someOf } from '../../model/text';
import type { Workload } from '../../model/workload';
import { DOCS } from './facts';
import { actionOf, authorizationOf, hasPolicies, isEnforced, mtlsModeOf, SECURITY_GROUP } from './policies';

export const policyWeakened: ChangeRule = {
  id: 'istio-policy-weakened',
  severity: Severity.ERROR,
  summary: 'An AuthorizationPolicy or strict mutual TLS holds back less than before.',
  explanation:
    'Pods take every request once no ALLOW policy selects them, and no policy holds on a pod that has left the mesh. ' +
    "A gateway's policies are part of its routes, which `access-control-lost` compares.",
  source: `${DOCS}/reference/config/security/authorization-policy/`,
  check(context) {
    if (!hasPolicies(context.before.index)) return;
    const judged = reportUnguardedPods(context);
    for (const { before, after } of context.changes) {
      if (before?.group !== SECURITY_GROUP || judged.has(before)) continue;
      if (before.kind === 'AuthorizationPolicy' && isEnforced(before)) reportEdit(context, before, after);
      else if (before.kind === 'PeerAuthentication' && isStrict(before) && !(after && isStrict(after))) {
        context.report({
          at: (after ?? before).get('spec', 'mtls', 'mode'),
          severity: Severity.WARNING,
          message:
            'Mutual TLS is no longer required here, so callers outside the mesh are let in unless a wider policy is STRICT.',
          fix: 'If only one port needs plaintext, keep STRICT and list that port in portLevelMtls.',
        });
      }
    }
  },
};

function isStrict(policy: Manifest): boolean {
  return policy.get('spec', 'mtls', 'mode').string === 'STRICT';
}

/** The policies that hold on some pods. */
function guardsOf({ index }: Cluster, workload: Workload): Manifest[] {
  if (isInIstio(index, workload) === false) return [];
  const mode = mtlsModeOf(index, workload);
  return [...authorizationOf(index, workload), ...(mode?.string === 'STRICT' ? [mode.manifest] : [])];
}

const jobOf = (policy: Manifest): string => (policy.kind === 'AuthorizationPolicy' ? actionOf(policy) : policy.kind);

/** Pods that had a kind of policy, and have none of that kind any more. Gives the policies that it has reported. */
function reportUnguardedPods({ before, after, counterpart, report }: ChangeContext): Set<Manifest> {
  const lost = new Map<Manifest, string[]>();
  for (const old of before.index.workloads) {
    const manifest = counterpart(old.manifest);
    const next = manifest && after.index.workloadOf(manifest);
    if (!next) continue;
    const hasLeft = isInIstio(before.index, old) && !isInIstio(after.index, next);
    const kept = new Set(hasLeft ? [] : guardsOf(after, next).map(jobOf));
    for (const policy of guardsOf(before, old)) {
      if (!kept.has(jobOf(policy)) && !routeGuards(before).has(policy)) append(lost, policy, manifest.label);
    }
  }
  for (const [policy, workloads] of lost) {
    const isPeer = policy.kind === 'PeerAuthentication';
    report({
      at: (counterpart(policy) ?? policy).get('spec'),
      severity: isPeer ? Severity.WARNING : Severity.ERROR,
      message: `${policy.label} no longer holds on the pods of ${someOf(workloads)}, so they take ${isPeer ? 'plaintext from callers outside the mesh' : 'the requests that it refused'}.`,
      fix: 'Keep the policy, have it select these pods, and keep them in the mesh. If they are meant to be open, acknowledge that.',
    });
  }
  return new Set(lost.keys());
}

/** The policies that are part of a route, each with whether it is a plain allow list there. */
const routeGuards = memoize(({ routes }: Cluster) => {
  const guards = new Map<Manifest | undefined, boolean>();
  for (const { features } of routes) {
    for (const { at } of features.auth ?? []) guards.set(at?.manifest, false);
    guards.set(features.allowCidrs?.at?.manifest, true);
  }
  return guards;
});

/** Rules are not compared in detail: an ALLOW rule that is new, or another rule that has gone, may let more in. */
function reportEdit({ before, after, report }: ChangeContext, old: Manifest, next: Manifest | undefined): void {
  const onRoute = routeGuards(before).get(old);
  if (onRoute !== undefined && (!next || (onRoute && routeGuards(after).get(next)) || !routeGuards(after).has(next))) {
    return;
  }
  const rulesOf = (policy?: Manifest): Field[] => policy?.get('spec', 'rules').items ?? [];
  const lacks = (policy: Manifest | undefined) => (rule: Field) =>
    !rulesOf(policy).some(({ value }) => JSON.stringify(value) === JSON.stringify(rule.value));
  const scopeOf = (policy: Manifest): string =>
    JSON.stringify(['selector', 'targetRef', 'targetRefs'].map((key) => policy.get('spec', key).value));
  const isSame = next && isEnforced(next) && actionOf(next) === actionOf(old) && scopeOf(next) === scopeOf(old);
  const wider = actionOf(old) === 'ALLOW' ? rulesOf(next).find(lacks(old)) : rulesOf(old).find(lacks(next));
  if (isSame && !wider) return;
  report({
    at: next?.get('spec', 'rules') ?? old.get(),
    severity: Severity.WARNING,
    message: isSame
      ? `The rules of this ${actionOf(old)} policy change, and may let requests pass that it refused.`
      : `This ${actionOf(old)} policy no longer holds where it did, so requests that it refused may pass.`,
    fix: 'Check who can now call these pods. If that is intended, acknowledge it.',
  });
}
