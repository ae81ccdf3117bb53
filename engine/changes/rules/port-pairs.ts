import { serviceType } from '../../model/backend';
import type { Field, Manifest } from '../../model/manifest';
import type { Kept } from '../comparison';

/** One port of a Service on the two sides. */
export interface PortPair {
  readonly old: Field;
  /** Absent when the port is removed. */
  readonly next?: Field;
}

/** One with no number never reaches the cluster, which `invalid-value` reports. */
export function portsOf(service: Manifest): Field[] {
  return service.get('spec', 'ports').items.filter((port) => port.get('port').text !== undefined);
}

export function nameOf(port: Field): string {
  return port.get('name').text ?? '';
}

/** `80`, or `53/UDP`. */
export function numberOf(port: Field): string {
  const protocol = port.get('protocol').string ?? 'TCP';
  return `${port.get('port').text}${protocol === 'TCP' ? '' : `/${protocol}`}`;
}

export function hasNodePorts(service: Manifest): boolean {
  return ['NodePort', 'LoadBalancer'].includes(serviceType(service));
}

/** Pairs ports by number, else by name, else as the only two that are left. */
export function portPairs({ before, after }: Pick<Kept, 'before' | 'after'>): PortPair[] {
  const olds = portsOf(before);
  const left = new Set(portsOf(after));
  const successors = new Map<Field, Field>();
  for (const keyOf of [numberOf, nameOf]) {
    const candidates = new Map([...left].map((port) => [keyOf(port), port]));
    for (const old of olds.filter((port) => !successors.has(port))) {
      const next = candidates.get(keyOf(old));
      if (next && left.delete(next)) successors.set(old, next);
    }
  }
  const sole = left.size === 1 && olds.length - successors.size === 1 ? [...left][0] : undefined;
  return olds.map((old) => ({ old, next: successors.get(old) ?? sole }));
}

/**
 * Whether a port that states no node port gets a new one. The server carries node ports over by the port's name, and
 * apply keeps one that it does not own on the entry with the same number.
 */
export function isReallocated({ before, after, apply }: Kept, old: Field, next: Field): boolean {
  const allocates = hasNodePorts(before) && hasNodePorts(after);
  if (!allocates || after.get('spec', 'allocateLoadBalancerNodePorts').boolean === false) return false;
  if (next.get('nodePort').number || nameOf(old) === nameOf(next)) return false;
  const isSameEntry =
    apply === 'client-side' ? old.get('port').value === next.get('port').value : numberOf(old) === numberOf(next);
  return apply === 'replace' || !isSameEntry || Boolean(old.get('nodePort').number);
}
