import { resolveBackend } from '../../../model/backend';
import { NO_FEATURES } from '../../../model/features';
import type { Manifest } from '../../../model/manifest';
import type { BalancerReader } from '../../../model/reader';
import { ANY_REQUEST, type HopFacts, routeOf } from '../../../model/route';
import { type Advice, fact, UNKNOWN } from '../../../model/traffic-path';
import { UNKNOWN_HOP } from '../../shared/unknown';
import { LET_GO_SECONDS } from '../alb/facts';
import { POD_RELEASE } from '../nlb/facts';
import { NODE_PORT_DELAY } from '../service';

const KIND = 'TargetGroupBinding';
const ADVICE: Advice = { podTargets: 'Bind a target group of type ip, and set targetType: ip.' };

/** The controller makes bindings of its own for Ingresses and Services, which are then the routes. */
function isControllerMade(binding: Manifest): boolean {
  return binding.get('metadata', 'labels').keys.some((key) => /^(ingress|service|gateway)\.[\w.]+\/stack/.test(key));
}

/** Unless the protocol shows an NLB, the ALB's shorter delay is assumed, since the pods need at least that. */
function hopFacts(binding: Manifest): HopFacts {
  const type = binding.get('spec', 'targetType');
  if (type.string === 'instance') {
    return { ...UNKNOWN_HOP, target: fact('node', type), release: { delay: NODE_PORT_DELAY, pinsConnections: true } };
  }
  const isNlb = /^(TCP|TLS|UDP)/.test(binding.get('spec', 'targetGroupProtocol').string ?? '');
  // An NLB may keep the client's address, so any range may be the right one.
  const source = { kind: 'client' } as const;
  const release = isNlb ? POD_RELEASE : { delay: LET_GO_SECONDS };
  return { ...UNKNOWN_HOP, target: type.string === 'ip' ? fact('pod', type) : UNKNOWN, release, source };
}

/** A Service's pods in the target group of a balancer that is made elsewhere, so little else is known of the route. */
export const targetGroupBindingReader: BalancerReader = {
  name: 'AwsTargetGroupBinding',
  entryKinds: [KIND],
  claim: (entry) => (entry.kind === KIND && !isControllerMade(entry) ? 'stated' : undefined),
  read(entry, { index }) {
    const at = entry.get('spec', 'serviceRef');
    const name = at.get('name').text;
    if (name === undefined) return [];
    const link = {
      entry,
      at,
      hosts: [],
      backend: resolveBackend(index, entry, name, at.get('port').intOrString),
      share: 1,
    };
    const outline = { entry, at, hosts: [], match: ANY_REQUEST, listeners: [], features: NO_FEATURES, hops: [link] };
    return [routeOf(outline, { advice: ADVICE }, () => hopFacts(entry))];
  },
  annotations: [],
  rules: [],
  changeRules: [],
};
