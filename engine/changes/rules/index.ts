import type { NeutralRule } from '../comparison';
import { accessControlLost } from './access';
import { addressChanged, classChanged } from './addresses';
import { certificateNotReady, healthCheckMoved } from './cloud-steps';
import { diskDropped } from './disks';
import { settingDropped } from './dropped-settings';
import { proxyPortPinned } from './drain-proxy';
import { parentChanged } from './gateways';
import { objectChanged } from './other-changes';
import { listenerRemoved, tlsRemoved } from './listeners';
import { nodePortChanged, nodePortOmitted } from './node-ports';
import { portMergeAmbiguous, servicePortChanged, targetPortChanged } from './ports';
import { objectRemoved, objectRenamed } from './removals';
import { routeChanged, routeRemoved } from './routes';
import { clusterIpFixed, endpointsLost, serviceTypeChanged, trafficPolicyChanged } from './services';
import { clientsRepinned, routeSchemaChanged } from './stickiness';
import { objectRecreated, updateRejected, updateSkipped } from './updates';
import { backendNotCreated, backendNotReady, backendRemovedEarly } from './unsafe-steps';
import { weightsChanged } from './weights';
import { podsRestart, replicasDropped } from './workloads';

/** The change rules that name no balancer. Of two that speak of one field, the earlier wins unless the later is worse. */
export const NEUTRAL_RULES: readonly NeutralRule[] = [
  updateSkipped,
  updateRejected,
  objectRecreated,
  objectRenamed,
  objectRemoved,
  diskDropped,
  classChanged,
  serviceTypeChanged,
  addressChanged,
  accessControlLost,
  routeRemoved,
  tlsRemoved,
  listenerRemoved,
  parentChanged,
  endpointsLost,
  proxyPortPinned,
  servicePortChanged,
  nodePortChanged,
  targetPortChanged,
  portMergeAmbiguous,
  backendNotReady,
  backendNotCreated,
  backendRemovedEarly,
  healthCheckMoved,
  certificateNotReady,
  routeChanged,
  settingDropped,
  weightsChanged,
  trafficPolicyChanged,
  clusterIpFixed,
  clientsRepinned,
  routeSchemaChanged,
  replicasDropped,
  nodePortOmitted,
  podsRestart,
  objectChanged,
];
