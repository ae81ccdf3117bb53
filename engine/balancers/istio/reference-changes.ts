import type { ChangeContext, ChangeRule } from '../../model/change';
import type { Cluster } from '../../model/cluster';
import type { Field, Manifest } from '../../model/manifest';
import { Severity } from '../../model/rule';
import { quote } from '../../model/text';
import { gatewayAt, gatewaysFor, virtualServicesIn } from './bindings';
import { rulesOn, subsetNamed } from './destination-rules';
import { COMMON_PROBLEMS, VIRTUAL_SERVICE } from './facts';

export const referenceBreaks: ChangeRule = {
  id: 'istio-reference-breaks',
  severity: Severity.ERROR,
  summary: 'A VirtualService is left without its Gateway, or for a moment without its subset.',
  explanation:
    'Proxies learn of each object separately. A route that reaches them before its subset, or that is still there when ' +
    'the subset has gone, answers 503. Add a subset one change before its first use, and remove it one change after its last.',
  source: `${COMMON_PROBLEMS}#503-errors-while-reconfiguring-service-routes`,
  check(context) {
    if (!virtualServicesIn(context.before.index).length) return;
    reportLostGateways(context);
    reportSubsets(context);
  },
};

function reportLostGateways({ before, after, counterpart, report }: ChangeContext): void {
  for (const entry of virtualServicesIn(after.index)) {
    const old = counterpart(entry);
    for (const at of gatewaysFor(entry)) {
      const named = old && gatewaysFor(old).find(({ string }) => string === at.string);
      const gateway = named && gatewayAt(before.index, named);
      if (!gateway || gatewayAt(after.index, at)) continue;
      report({
        at,
        subject: at.string,
        message: `${gateway.label} is removed, and this VirtualService still names it. Once it is pruned, its hosts are no longer served there.`,
        fix: 'Bind the VirtualService to another Gateway first, and remove this one in a later change.',
      });
    }
  }
}

/** The subsets that get traffic, each with a destination that names it. */
function usedSubsets(cluster: Cluster): { at: Field; subset: Field }[] {
  return [...cluster.pathsOf(VIRTUAL_SERVICE), ...cluster.meshPaths].flatMap((path) => {
    const at = path.at.get('subset');
    const subset = path.share ? subsetNamed(rulesOn(cluster.index, path), at.text) : undefined;
    return subset ? { at, subset } : [];
  });
}

function reportSubsets({ before, after, counterpart, report }: ChangeContext): void {
  const lacks = (rule: Manifest | undefined, { text }: Field): boolean => !subsetNamed(rule ? [rule] : [], text);
  const [olds, news] = [before, after].map(usedSubsets);
  const keyOf = ({ manifest, text }: Field): string => `${manifest.namespace}/${manifest.name} ${text}`;
  const known = new Set(olds.map(({ at }) => keyOf(at)));
  const severity = Severity.WARNING;
  for (const { at, subset } of news) {
    // A route that is new has no clients yet.
    if (!counterpart(at.manifest) || !lacks(counterpart(subset.manifest), at) || known.has(keyOf(at))) continue;
    const message = `The subset ${quote(at.text)} is defined and gets traffic in one change. A proxy that learns of the route first answers 503 until it has the subset.`;
    report({
      at,
      severity,
      subject: at.text,
      message,
      fix: `Apply ${subset.manifest.label} first, and this route in a later change.`,
    });
  }
  for (const { at, subset } of olds) {
    const [rule, entry] = [counterpart(subset.manifest), counterpart(at.manifest)];
    // Where the route still names it, that is the finding.
    if (
      !rule ||
      !entry ||
      !lacks(rule, at) ||
      JSON.stringify(entry.get('spec').value).includes(`"subset":${JSON.stringify(at.text)}`)
    ) {
      continue;
    }
    const message = `The subset ${quote(at.text)} is removed together with its route. A proxy that still has the route answers 503.`;
    report({
      at: rule.get('spec', 'subsets'),
      severity,
      subject: at.text,
      message,
      fix: 'Change the route first, and remove the subset in a later change.',
    });
  }
}
