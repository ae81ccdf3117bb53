import { serviceType } from '../../model/backend';
import type { Manifest } from '../../model/manifest';
import { readerOf } from '../../model/reader';
import { Severity } from '../../model/rule';
import { hasLabels } from '../../model/workload';
import { someOf } from '../../model/text';
import type { ChangeProblem, ComparisonContext, Kept, NeutralRule } from '../comparison';
import { differsAt } from '../normalize';
import { hasOtherWayIn } from '../reach/spare-backends';
import { hasNodePorts } from './port-pairs';
import { editsOf } from './edits-of-kind';

export const serviceTypeChanged: NeutralRule = {
  id: 'service-type-changed',
  severity: Severity.ERROR,
  summary: 'A Service changes to a type that gives up its load balancer, node ports or cluster IP.',
  explanation: 'What is released does not come back with the old type. Move the clients to another Service first.',
  check(context) {
    for (const { before, after } of editsOf(context, 'Service')) {
      const [from, to] = [serviceType(before), serviceType(after)];
      const loss = from === to ? undefined : lossOf(before, after);
      if (!loss) continue;
      const paths = context.before.pathsThrough(before);
      const isBypassed =
        to === 'ClusterIP' &&
        from === 'NodePort' &&
        paths.length > 0 &&
        paths.every(({ entry, target }) => entry !== before && target.value === 'pod');
      const isReplaced = from === 'LoadBalancer' && to !== 'ExternalName' && hasOtherWayIn(before, context);
      const remaining = isReplaced
        ? 'Another balancer serves its pods, but clients that have not moved are'
        : 'Its clients are';
      const clients = isBypassed ? 'Its routes go straight to the pods, but any other client there is' : remaining;
      context.report({
        at: after.get('spec', 'type'),
        message: `The type changes from ${from} to ${to}, so ${loss}. ${clients} cut off.`,
        fix: `Keep type: ${from} until clients and DNS have moved to another way in, and change it in a later change.`,
        severity: isBypassed || isReplaced || from === 'ExternalName' ? Severity.WARNING : Severity.ERROR,
      });
    }
  },
};

function lossOf(before: Manifest, after: Manifest): string | undefined {
  if (serviceType(before) === 'LoadBalancer') return 'the load balancer is deleted, with its address';
  if (hasNodePorts(before) && !hasNodePorts(after)) return 'its node ports are released';
  if (serviceType(after) === 'ExternalName') return 'its cluster IP and endpoints are released';
  return serviceType(before) === 'ExternalName' ? 'its name stops pointing at the outside host' : undefined;
}

export const endpointsLost: NeutralRule = {
  id: 'endpoints-lost',
  severity: Severity.ERROR,
  summary: 'A Service stops selecting the pods that run.',
  explanation:
    'A new selector acts at once, while new labels reach the pods only as they roll, and in between the Service has no endpoints. Label the pods first, and change the selector afterwards.',
  check(context) {
    const edited = new Set(context.edits);
    for (const edit of context.kept) {
      const { before, after } = edit;
      if (
        after.kind !== 'Service' ||
        after.group ||
        [before, after].some((side) => serviceType(side) === 'ExternalName')
      ) {
        continue;
      }
      const problem =
        edited.has(edit) && differsAt(edit, 'spec', 'selector') ? reselected(edit, context) : relabelled(edit, context);
      if (problem) context.report(problem);
    }
  },
};

function reselected({ before, after }: Kept, context: ComparisonContext): ChangeProblem | undefined {
  const { index } = context.before;
  const at = after.get('spec', 'selector');
  const [old, next] = [before.get('spec', 'selector').stringMap, at.stringMap];
  if (!old.size || (next.size > 0 && (hasLabels(old, next) || index.withLabels(next, before).length > 0))) {
    return undefined;
  }
  const fix =
    'Add the new labels to the pod template first and let it roll out. Change the selector in a later change.';
  if (!next.size) {
    const message =
      'The selector is removed, so the endpoints no longer follow the pods, and requests fail as those are replaced.';
    return { at, message, fix: 'Keep the selector, or supply EndpointSlices of your own.' };
  }
  const labels = someOf(
    [...next].filter(([key, value]) => old.get(key) !== value).map(([key, value]) => `${key}=${value}`),
  );
  const coming = context.after.index.behind(after);
  if (!index.behind(before).length) {
    const message = `The selector now asks for ${labels}. Unless running pods have that already, the Service has no endpoints and every request fails.`;
    return coming.length ? undefined : { at, message, fix, severity: Severity.WARNING };
  }
  const until = coming.length ? ' until a new pod is ready' : '';
  const message = `The selector now asks for ${labels}, which the running pods lack. The Service has no endpoints, and every request fails${until}.`;
  return { at, message, fix };
}

function relabelled({ before, after }: Kept, context: ComparisonContext): ChangeProblem | undefined {
  if (context.after.index.behind(after).length) return undefined;
  const workload = context.before.index
    .behind(before)
    .map(({ manifest }) => context.counterpart(manifest))
    .find(Boolean);
  const pod = workload && context.after.index.workloadOf(workload)?.pod;
  // An edit of the workload's own selector is rejected, so its pods keep their labels.
  if (!pod || differsAt({ before: context.counterpart(workload) ?? workload, after: workload }, 'spec', 'selector')) {
    return undefined;
  }
  return {
    at: pod.get('metadata', 'labels'),
    message: `The new pods lack the labels that ${after.label} selects. It loses its endpoints as they roll out, and then every request fails.`,
    fix: `Keep the labels until the selector of ${after.label} no longer asks for them.`,
    covers: [after.get('spec', 'selector')],
  };
}

export const trafficPolicyChanged: NeutralRule = {
  id: 'traffic-policy-changed',
  severity: Severity.WARNING,
  summary: "A Service's externalTrafficPolicy changes.",
  explanation:
    'Nodes change their forwarding at once, while the load balancer needs time to change its health checks, so some connections are lost.',
  check(context) {
    for (const edit of editsOf(context, 'Service')) {
      const at = edit.after.get('spec', 'externalTrafficPolicy');
      if (!hasNodePorts(edit.before) || !hasNodePorts(edit.after) || !differsAt(edit, ...at.path)) continue;
      const result =
        at.string === 'Local'
          ? 'Nodes without a pod drop traffic at once, and the balancer sends there until its health checks notice'
          : "The nodes' health check port closes at once, so the balancer may see no healthy node until its checks have changed";
      const reader = readerOf(context.after.registry, context.after.owners.get(edit.after)?.balancer ?? '');
      const more = reader?.onNewTrafficPolicy?.(edit.after);
      const message = `externalTrafficPolicy becomes ${at.string ?? 'Cluster'}. ${more ? `${more} ` : ''}${result}.`;
      context.report({
        at,
        message,
        fix: 'Make this change alone, in a planned window, or move DNS to a second Service.',
      });
    }
  },
};

export const clusterIpFixed: NeutralRule = {
  id: 'cluster-ip-fixed',
  severity: Severity.WARNING,
  summary: 'An edit assumes that the cluster IP of a Service can change.',
  explanation:
    'A Service keeps its cluster IP for life. Dropping clusterIP: None leaves it headless, and stating an address is refused unless it is the one in use.',
  source: 'kubernetes/kubernetes pkg/registry/core/service/storage/storage.go (patchAllocatedValues)',
  check(context) {
    for (const { before, after } of editsOf(context, 'Service')) {
      if ([before, after].some((side) => serviceType(side) === 'ExternalName')) continue;
      const [old, at] = [before.get('spec', 'clusterIP').string, after.get('spec', 'clusterIP')];
      if (old === 'None' && !at.string) {
        const message =
          'Dropping clusterIP: None will not take effect: the API server carries it over, and the Service stays headless.';
        context.report({ at, message, fix: 'Add a Service with a new name, and move clients to it.' });
      } else if (!old && at.string) {
        const message = `The cluster IP is immutable, so the update fails unless ${at.string} is the one that the Service has now.`;
        context.report({
          at,
          message,
          fix: 'Leave clusterIP out, or state the address that kubectl get service shows.',
        });
      }
    }
  },
};
