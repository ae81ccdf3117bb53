import { groupBy, memoize } from '../../model/collections';
import { attachmentsOf, gatewayOf, isGatewayRoute, listenerHoldersIn, parentKindOf } from '../../model/gateway-parents';
import type { Field, Manifest } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { Severity } from '../../model/rule';
import { quote, someOf } from '../../model/text';
import type { ChangeProblem, ComparisonContext, Kept, NeutralRule } from '../comparison';
import { editsOf } from './edits-of-kind';
import { parentName } from '../reach/answers';
import { editedLosses, type Loss } from '../reach/losses';
import { hostsAbove } from '../reach/requests';
import { merged, type RequestProblem } from '../reach/words';
import { differsAt } from '../normalize';
import { classOf } from './addresses';

const ROUTE_KINDS = ['HTTPRoute', 'GRPCRoute', 'TLSRoute', 'TCPRoute', 'UDPRoute'];

function socketOf(listener: Field, host = listener.get('hostname').string ?? ''): string {
  return `${listener.get('protocol').text} on port ${listener.get('port').text}${host && ` for ${host}`}`;
}

/** One that lacks a required field never reaches the cluster, which `invalid-value` reports. */
function isComplete(listener: Field): boolean {
  return ['name', 'port', 'protocol'].every((key) => listener.get(key).text !== undefined);
}

/** The references to Gateways, by the Gateway and the listener's name. */
const sectionsIn = memoize((index: ManifestIndex) =>
  groupBy(
    ROUTE_KINDS.flatMap((kind) => index.ofKind(kind)).flatMap((route) => route.get('spec', 'parentRefs').items),
    (reference) => `${parentName(reference)} ${reference.get('sectionName').text}`,
  ),
);

/** For each Gateway, where it listens: by its own listeners and those of its ListenerSets. */
const openSockets = memoize((index: ManifestIndex) => {
  const holders = groupBy(listenerHoldersIn(index), (holder) => gatewayOf(index, holder) ?? holder);
  const socketsOf = (holder: Manifest): string[] => holder.get('spec', 'listeners').items.map((each) => socketOf(each));
  return new Map([...holders].map(([gateway, all]) => [gateway, new Set(all.flatMap(socketsOf))]));
});

/** What is wrong with the listeners that a Gateway or a ListenerSet loses or renames. */
export function gatewayListenerProblems({ before, after }: Kept, context: ComparisonContext): ChangeProblem[] {
  const listeners = after.get('spec', 'listeners');
  const bySocket = new Map(listeners.items.map((listener) => [socketOf(listener), listener]));
  const byName = new Map(listeners.items.map((listener) => [listener.get('name').text, listener]));
  return before
    .get('spec', 'listeners')
    .items.filter(isComplete)
    .flatMap((old): ChangeProblem[] => {
      const name = old.get('name').text;
      const hosts = hostsAbove(old.get('hostname').string ?? '');
      const successor = hosts.map((host) => bySocket.get(socketOf(old, host))).find(Boolean);
      if (successor && (byName.has(name) || !isComplete(successor))) return [];
      const covers = sectionsIn(context.after.index).get(`${parentName(after.get('metadata'))} ${name}`) ?? [];
      if (!successor) {
        const gateway = gatewayOf(context.after.index, after) ?? after;
        // It has moved between a Gateway and one of its ListenerSets.
        if (openSockets(context.after.index).get(gateway)?.has(socketOf(old))) return [];
        const message = `The Gateway no longer listens for ${socketOf(old)} (listener ${quote(name)}), so those clients are cut off.`;
        const fix = 'Keep the listener beside any new one until clients have moved, and remove it in a later change.';
        return [{ at: byName.get(name) ?? listeners, subject: socketOf(old), message, fix, covers }];
      }
      const routes = someOf(covers.map(({ manifest }) => manifest.label));
      const result = routes
        ? `${routes} still names it, and detaches`
        : 'a route detaches for as long as it names the old one';
      return [
        {
          at: successor.get('name'),
          subject: name,
          message: `The listener ${quote(name)} gives way to ${quote(successor.get('name').text)}: ${result}.`,
          fix: `Keep the name ${quote(name)}. Or drop sectionName from its routes first, and rename it in a later change.`,
          severity: routes ? Severity.ERROR : Severity.WARNING,
          covers,
        },
      ];
    });
}

export const parentChanged: NeutralRule = {
  id: 'parent-changed',
  severity: Severity.ERROR,
  summary: 'A route leaves a Gateway or a listener.',
  explanation:
    'The old Gateway answers 404 while DNS still points to it. List both parents until DNS has moved, and drop the old one afterwards.',
  check(context) {
    const losses = editedLosses(context).filter((loss) => leavesParent(loss, context));
    const problems = losses.map(({ entry, old, request, kind, result, severity }): RequestProblem => {
      const left = kind === 'scheme' ? `the ${old.scheme.toUpperCase()} listener of ${old.front}` : old.front;
      const isSafe = severity === Severity.INFO;
      return {
        ...{ request, at: entry.get('spec', 'parentRefs'), subject: left },
        severity: isSafe || kind === 'falls-through' ? severity : Severity.ERROR,
        message: (names) => `The route leaves ${left}, which no longer serves ${names}: ${result}.`,
        fix: isSafe ? 'Nothing, if DNS has moved.' : KEEP_PARENT,
      };
    });
    merged(problems).forEach(context.report);
    for (const edit of editsOf(context, ...ROUTE_KINDS)) unreadParentProblems(edit, context).forEach(context.report);
  },
};

const KEEP_PARENT =
  'Keep the old entry in parentRefs beside the new one until DNS and clients have moved, and remove it in a later change.';

type EditedLoss = Loss & { readonly entry: Manifest };

function leavesParent({ old, entry, kind }: EditedLoss, context: ComparisonContext): boolean {
  const edit = { before: old.route.entry, after: entry };
  if (!isGatewayRoute(entry) || !differsAt(edit, 'spec', 'parentRefs') || hasLostListener(old, context)) return false;
  return (
    kind === 'moved' || kind === 'scheme' || !(differsAt(edit, 'spec', 'rules') || differsAt(edit, 'spec', 'hostnames'))
  );
}

/** Whether a Gateway that a route was on is removed or loses a listener, which has its own finding. */
function hasLostListener({ route }: Loss['old'], context: ComparisonContext): boolean {
  return attachmentsOf(context.before.index, route.entry).some(({ gateway, listeners }) => {
    const next = gateway && context.counterpart(gateway);
    const open = next && openSockets(context.after.index).get(next);
    return gateway && listeners.some((listener) => !open?.has(socketOf(listener)));
  });
}

/** Whether a loss comes from a change of the object's class, group or parents, which the rule for that reports. */
export function leavesItsBalancer(loss: EditedLoss, context: ComparisonContext): boolean {
  const { old, next, entry } = loss;
  if (entry.kind === 'Service' || leavesParent(loss, context)) return true;
  if (isGatewayRoute(entry)) {
    const edit = { before: old.route.entry, after: entry };
    return loss.kind === 'moved'
      ? next?.route.entry === entry
      : !differsAt(edit, 'spec', 'rules') && !differsAt(edit, 'spec', 'hostnames');
  }
  const isReclassed = classOf(old.route.entry, context.before).name !== classOf(entry, context.after).name;
  return loss.kind === 'moved' && (next?.route.entry === entry || isReclassed);
}

/** What the comparison of requests cannot see: the parents of layer 4 routes, and the listeners of a Gateway outside the input. */
function unreadParentProblems({ before, after }: Kept, context: ComparisonContext): ChangeProblem[] {
  const at = after.get('spec', 'parentRefs');
  const next = groupBy(at.items, (reference) => parentName(reference));
  const unseen = attachmentsOf(context.before.index, before).filter(({ parent }) => !parent || !isGatewayRoute(before));
  return unseen.flatMap(({ at: old, parent }) => {
    const references = next.get(parentName(old, after)) ?? [];
    const includes = (reference: Field): boolean =>
      ['sectionName', 'port'].every(
        (key) => !reference.get(key).exists || reference.get(key).value === old.get(key).value,
      );
    if (references.some(includes) || (parent && !context.counterpart(parent))) return [];
    const name = `${parentKindOf(old)} ${parentName(old)}`;
    if (references.length) {
      const message = `The route leaves a listener of ${name}, whose clients are cut off unless another route takes over there.`;
      return { at, subject: name, message, fix: KEEP_PARENT, severity: Severity.WARNING };
    }
    const message = `The route leaves ${name}, whose clients are cut off.`;
    return isGatewayRoute(before) ? [] : { at, subject: name, message, fix: KEEP_PARENT };
  });
}
