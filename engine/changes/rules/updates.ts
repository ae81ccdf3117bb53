import { serviceType } from '../../model/backend';
import { claimsOf } from '../../model/disks';
import type { Manifest } from '../../model/manifest';
import { kindOf } from '../../model/manifest-index';
import { Severity } from '../../model/rule';
import { asWorkload } from '../../model/workload';
import { ARGO_OPTIONS, updateGuard } from '../apply-mode';
import type { NeutralRule } from '../comparison';
import { rejectionsOf } from './immutable';

export const updateSkipped: NeutralRule = {
  id: 'update-skipped',
  severity: Severity.WARNING,
  summary: 'An object changes that Argo CD or Flux is told to leave alone.',
  explanation:
    'With reconciliation off, or the apply policy Ignore or IfNotPresent, Flux never updates the object. Nor does Argo CD with the hook Skip.',
  source: 'fluxcd/kustomize-controller docs/spec/v1/kustomizations.md',
  settles: true,
  check({ edits, report }) {
    for (const { after } of edits) {
      const at = updateGuard(after);
      if (!at) continue;
      report({
        at,
        message: `This edit will not take effect: ${at.path.at(-1)} is ${at.text}, so the sync leaves the live ${after.kind} as it is.`,
        fix: `Remove ${at.path.at(-1)}, or make the edit in the cluster too.`,
      });
    }
  },
};

export const updateRejected: NeutralRule = {
  id: 'update-rejected',
  severity: Severity.ERROR,
  summary: 'The API server will refuse the update.',
  explanation:
    "A workload's selector, a Service's cluster IP and load balancer class, and some other fields cannot change. The whole object then stays as it was, while the rest of the change is applied around it. This cannot be acknowledged.",
  source: 'kubernetes/kubernetes pkg/apis/core/validation/validation.go, pkg/apis/apps/validation/validation.go',
  settles: true,
  check({ edits, report }) {
    for (const edit of edits.filter(({ recreate }) => recreate === 'never')) {
      for (const { at, cause, fix } of rejectionsOf(edit)) {
        const result = `The sync fails, and no part of this edit to the ${edit.after.kind} takes effect.`;
        report({ at, message: `The API server will reject this update: ${cause}. ${result}`, fix });
      }
    }
  },
};

export const objectRecreated: NeutralRule = {
  id: 'object-recreated',
  severity: Severity.ERROR,
  summary: 'A forced sync deletes the object and makes it again.',
  explanation:
    'Argo CD with Force=true and Replace=true recreates an object at every sync. Argo CD with Force=true alone, and Flux with force, do so when an update is refused. A workload loses all its pods at once, and a Service, Ingress or Gateway its address.',
  source: 'argoproj/argo-cd docs/user-guide/sync-options.md; fluxcd/pkg ssa/manager_apply.go',
  settles: true,
  check({ edits, report }) {
    for (const edit of edits.filter(({ recreate }) => recreate !== 'never')) {
      const rejection = edit.recreate === 'on-rejection' ? rejectionsOf(edit).at(0) : undefined;
      if (!rejection && edit.recreate !== 'always') continue;
      const loss = lossWith(edit.before);
      const why = rejection ? `The sync is forced, and ${rejection.cause}. So` : 'At each sync';
      const fix = rejection?.fix ?? `Remove Force=true from ${ARGO_OPTIONS}, here and on the live object.`;
      report({
        at: rejection?.at ?? edit.after.annotation(ARGO_OPTIONS),
        message: `${why} the ${edit.after.kind} is deleted and made again${loss ? `: ${loss}` : ''}.`,
        fix: loss ? fix : 'Nothing, if it may be absent for a moment.',
        severity: loss ? Severity.ERROR : Severity.INFO,
      });
    }
  },
};

/** What goes with an object when it is deleted, as a clause; nothing for one that neither carries traffic nor holds data. */
export function lossWith(manifest: Manifest): string | undefined {
  const workload = asWorkload(manifest);
  if (workload) {
    const disks = claimsOf(workload).some(({ perPod }) => perPod) ? ', and leave the claims that hold their data' : '';
    return `all its pods stop at once, with no rolling update${disks}`;
  }
  switch (kindOf(manifest)) {
    case 'Service':
      return SERVICE_LOSS.get(serviceType(manifest)) ?? 'its cluster IP is released, and its clients are cut off';
    case 'Ingress':
    case 'Gateway':
      return 'its hosts stop answering, and a load balancer that is its own is deleted with its address';
    case 'ListenerSet':
    case 'XListenerSet':
      return 'its listeners close, and the routes on them stop answering';
    case 'HTTPRoute':
    case 'GRPCRoute':
    case 'TLSRoute':
    case 'TCPRoute':
      return 'the Gateway stops serving its hosts and paths';
    case 'Namespace':
    case 'CustomResourceDefinition':
      return 'every object under it is deleted too';
    case 'PersistentVolumeClaim':
      return 'its volume is released, and by default erased';
    default:
      return undefined;
  }
}

const SERVICE_LOSS = new Map([
  ['LoadBalancer', 'its load balancer is deleted, and its address, node ports and cluster IP are released'],
  ['NodePort', 'its node ports and cluster IP are released, and its clients are cut off'],
  ['ExternalName', 'its name stops resolving'],
]);
