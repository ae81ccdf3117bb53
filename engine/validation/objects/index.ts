import type { Rule } from '../../model/rule';
import { ANNOTATION_RULES } from './annotations';
import { removedApiVersion, unknownKind } from './api-versions';
import { autoscalerWithoutRequests, autoscalerWithReplicas, invalidAutoscaler } from './autoscalers';
import { budgetBlocksDrain, invalidBudget } from './budgets';
import { diskBlocksRollout } from './disks';
import { duplicateObject } from './duplicates';
import { invalidValue, unknownField } from './fields';
import { invalidGateway, invalidRoute } from './gateways';
import { forcedReplacement, gitopsDrift } from './gitops';
import { invalidIngress } from './ingresses';
import { invalidName } from './names';
import { callsStayOnOnePod } from './one-pod-connections';
import { podSecurity } from './pod-security';
import { ambiguousPort, nodePortCollision, nodePortRange } from './ports';
import { affinityConfigIgnored, invalidService } from './services';
import { singleReplica } from './single-replica';
import { invalidWorkload } from './workloads';
import { endpointsNotJoined } from './endpoints';
import { ingressClassUnmatched } from './ingress-classes';
import { tlsSecretUnusable } from './tls-secrets';

/** The rules that need no traffic path: schemas, single objects, annotations, and joins such as a budget to its pods. */
export const OBJECT_RULES: readonly Rule[] = [
  unknownKind,
  removedApiVersion,
  unknownField,
  invalidValue,
  invalidName,
  duplicateObject,
  invalidService,
  affinityConfigIgnored,
  nodePortCollision,
  nodePortRange,
  ambiguousPort,
  invalidWorkload,
  invalidIngress,
  ingressClassUnmatched,
  endpointsNotJoined,
  tlsSecretUnusable,
  invalidGateway,
  invalidRoute,
  invalidBudget,
  budgetBlocksDrain,
  singleReplica,
  callsStayOnOnePod,
  diskBlocksRollout,
  invalidAutoscaler,
  autoscalerWithReplicas,
  autoscalerWithoutRequests,
  podSecurity,
  gitopsDrift,
  forcedReplacement,
  ...ANNOTATION_RULES,
];
