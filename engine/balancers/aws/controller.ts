import { targetPortOf } from '../../model/backend';
import type { Surroundings } from '../../model/cluster';
import { ingressClassOf } from '../../model/ingress-routes';
import type { Field, Manifest } from '../../model/manifest';
import { fact, type Fact, UNKNOWN } from '../../model/traffic-path';
import { AUTO_MODE_NLB_CLASS, Aws } from './facts';
import type { Attributes } from './attributes';

export const AUTO_MODE_ALB = 'eks.amazonaws.com/alb';

/** TLS 1.2 and 1.3. The controller's default still admits 1.0. */
export const TLS_POLICY = 'ELBSecurityPolicy-TLS13-1-2-2021-06';

/** The readers for each kind of balancer that the controller makes. */
export const READERS = { NLB: [Aws.NLB], ALB: [Aws.ALB, Aws.GATEWAY] } as const;

/** What the Load Balancer Controller makes of one object, in the terms that NLBs and ALBs share. */
export interface ControllerBalancer {
  /** The name under which Ingresses share an ALB. */
  readonly group?: string;
  /** A default is `internal`; unknown when something outside the input may set it. */
  readonly scheme: Fact<string>;
  /** The annotation for the scheme, set or not. */
  readonly schemeAt: Field;
  readonly nameAt: Field;
  readonly attributes: Attributes;
  /** The list of them, where that is not on the object itself. */
  readonly attributesAt?: Field;
  /** By a key that stays the same while the group serves the same Service port. */
  readonly targetGroups: ReadonlyMap<string, TargetGroup>;
}

export interface TargetGroup {
  /** The settings that cannot be edited, by what to call them, with their places. */
  readonly identity: Readonly<Record<string, { readonly value?: string; readonly at: Field }>>;
  readonly attributes: Attributes;
  /** The annotation for its attributes, set or not. */
  readonly attributesAt: Field;
}

export type Describe = (entry: Manifest, surroundings: Surroundings) => ControllerBalancer;

/** Whether EKS Auto Mode acts on a Service or Ingress; `undefined` if neither its class nor the user says. */
export function isAutoMode(entry: Manifest, { index, settings }: Surroundings): boolean | undefined {
  if (entry.kind !== 'Service' && entry.kind !== 'Ingress') return false;
  const controller =
    entry.kind === 'Service' ? entry.get('spec', 'loadBalancerClass').string : ingressClassOf(index, entry).controller;
  if (controller) return controller === AUTO_MODE_NLB_CLASS || controller === AUTO_MODE_ALB;
  return settings.platform && settings.platform === 'eks-auto';
}

/** Where a target type sends traffic. Auto Mode defaults to pods, and the controller to nodes. */
export function targetOf(at: Field, entry: Manifest, surroundings: Surroundings): Fact<'pod' | 'node'> {
  if (at.text === 'ip' || at.text === 'instance') return fact(at.text === 'ip' ? 'pod' : 'node', at);
  if (at.exists) return UNKNOWN;
  return fact((isAutoMode(entry, surroundings) ?? surroundings.platform === 'eks-auto') ? 'pod' : 'node');
}

export function targetTypeOf(target: Fact<string>): string | undefined {
  return target.value && (target.value === 'pod' ? 'ip' : 'instance');
}

/** Resolves a health check's port name, which is that of a Service port, to a number on the target. */
export function portNamed(service: Manifest | undefined, target: Fact<string>): (name: string) => number | undefined {
  return (name) => {
    const port = service?.get('spec', 'ports').items.find((entry) => entry.get('name').string === name);
    const number = port && (target.value === 'pod' ? targetPortOf(port) : port.get('nodePort').number);
    return typeof number === 'number' ? number : undefined;
  };
}

/** Set to `enabled` on a Namespace, it makes a rollout there wait until the balancer has taken each new pod. */
export function gateLabel(autoMode: boolean | undefined): string {
  return `${autoMode ? 'eks.amazonaws.com' : 'elbv2.k8s.aws'}/pod-readiness-gate-inject`;
}
