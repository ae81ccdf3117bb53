import { type BalancerCures, type Cures, type FieldEdit, SOCKET_TIMEOUT } from '../../model/cure';
import type { Field } from '../../model/manifest';
import type { TrafficPath } from '../../model/traffic-path';
import { ALB_CURES } from './alb/cures';
import { setAttributes, turnOnStickiness } from './attribute-edits';
import { DRAIN, readAttributes, STICKY } from './attributes';
import { Aws, SERVICE_PREFIX, setting } from './facts';
import { GATEWAY_CURES } from './gateway/cures';
import { IDLE_TIMEOUT, listenerAttributesAt, listenerProtocol, targetGroupAttributes } from './nlb/facts';

/** The check of a balancer that a Service makes. It is one for all of its ports. */
const healthCheck: BalancerCures['healthCheck'] = ({ entry, healthCheck: { value: asked } }, _, check) => {
  const protocol = check.tls ? 'HTTPS' : 'HTTP';
  const opensOnly = asked?.path === undefined && asked?.protocol === (check.tls ? 'TLS' : 'TCP');
  return Object.entries({
    'healthcheck-protocol': !opensOnly && asked?.protocol !== protocol && protocol,
    'healthcheck-port': !check.hasPort && (check.followsTraffic ? 'traffic-port' : String(check.port)),
    'healthcheck-path': !opensOnly && asked?.path !== check.path && check.path,
  }).flatMap(([key, value]) => (value ? [{ at: setting(entry, key), value }] : []));
};

function attributesWith({ at, entry }: TrafficPath, key: string): Field {
  return targetGroupAttributes(at).get(key)?.at ?? setting(entry, 'target-group-attributes');
}

function podTargets({ entry, target }: TrafficPath): FieldEdit[] {
  return target.value === 'pod' ? [] : [{ at: setting(entry, 'nlb-target-type'), value: 'ip' }];
}

/** Turns on the drain or the stickiness that an annotation describes. */
function turnOn(at: Field): FieldEdit[] {
  if (readAttributes(at).size) return setAttributes(at, { [STICKY]: 'true' });
  const drains = at.path.at(-1) === `${SERVICE_PREFIX}connection-draining-timeout`;
  return drains ? [{ at: setting(at.manifest, 'connection-draining-enabled'), value: 'true' }] : [];
}

const rules = { 'annotation-incomplete': turnOn };

const NLB_CURES: BalancerCures = {
  healthCheck,
  podTargets,
  rules,
  clientIp: (path) => [...podTargets(path), ...turnOnStickiness(attributesWith(path, STICKY), 'source_ip')],
  drain: (path, _, seconds) => setAttributes(attributesWith(path, DRAIN), { [DRAIN]: seconds }),
  timeout: ({ at }, _, seconds = SOCKET_TIMEOUT) =>
    listenerProtocol(at) === 'TCP'
      ? setAttributes(listenerAttributesAt(at), { [IDLE_TIMEOUT]: seconds })
      : 'The timeout of a TLS listener is fixed.',
};

const CLASSIC_CURES: BalancerCures = {
  healthCheck,
  timeout: ({ entry }, _, seconds = SOCKET_TIMEOUT) => [
    { at: setting(entry, 'connection-idle-timeout'), value: String(seconds) },
  ],
  rules: { ...rules, 'elb-draining-off': (at) => [{ at, value: 'true' }] },
};

export const AWS_CURES: Cures = {
  [Aws.ALB]: { ...ALB_CURES, rules },
  [Aws.GATEWAY]: GATEWAY_CURES,
  [Aws.NLB]: NLB_CURES,
  [Aws.LEGACY_NLB]: { healthCheck },
  [Aws.CLASSIC]: CLASSIC_CURES,
};
