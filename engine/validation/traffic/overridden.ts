import type { Cluster } from '../../model/cluster';
import { groupBy, memoize } from '../../model/collections';
import type { Field } from '../../model/manifest';
import { type Contest, overriddenIn, plainValue } from '../../model/precedence';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { quote } from '../../model/text';

/** A field that does not get what it asks for. */
export interface Loss {
  readonly at: Field;
  readonly contest: Contest;
}

/** The settings that lose to another, by the object that has them. */
export const lossesIn = memoize((cluster: Cluster) => {
  const readers = cluster.registry.readers.filter(({ name }) => cluster.ownedBy(name).length);
  const contests = readers.flatMap((reader) => reader.contests?.(cluster) ?? []);
  const losses = contests.flatMap((contest) => overriddenIn(contest).map((at): Loss => ({ at, contest })));
  return groupBy(losses, ({ at }) => at.manifest);
});

export const settingOverridden: Rule = {
  id: 'setting-overridden',
  severity: Severity.WARNING,
  summary: 'Two objects set one thing, and the controller ignores one of them.',
  explanation:
    "Each controller has an order: a Service's annotation before the Ingress's, a class's parameters before both, the " +
    'older of two policies or Ingresses. The loser is accepted without a word. Only an export from a cluster shows which object is older.',
  source: 'https://gateway-api.sigs.k8s.io/guides/api-design/#conflicts',
  check({ cluster, report }) {
    for (const losses of lossesIn(cluster).values()) {
      for (const [first] of groupBy(losses, ({ at }) => at.path.join('/')).values()) report(problemOf(first));
    }
  },
};

function problemOf({ at, contest: { setting, winner, because, fix, unsure } }: Loss): Problem {
  const other = winner.manifest === at.manifest ? `its own ${String(winner.path.at(-1))}` : winner.manifest.label;
  const [lost, won] = [at, winner].map(plainValue);
  const theirs = winner.exists ? won !== undefined && `says ${quote(won)}` : 'does not set it';
  const outcome = `${lost === undefined ? 'this one' : quote(lost)} ${unsure ? 'may well be' : 'is'} ignored`;
  const usual = winner.exists
    ? `Give the same value here and on ${other}, or remove the one that is wrong.`
    : `Set the same on ${other}, or give each its own Service.`;
  return {
    at,
    restsOn: [winner],
    message: `This conflicts with ${other}${theirs ? `, which ${theirs},` : ''} over ${setting}, and ${outcome}: ${because}.`,
    fix: fix ?? usual,
  };
}
