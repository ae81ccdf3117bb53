import type { Field } from '../../../model/manifest';
import { AppProtocol } from '../../../model/protocol';
import type { Link } from '../../../model/route';
import { type Fact, fact, type HealthCheck, type Listener, UNKNOWN } from '../../../model/traffic-path';
import { gatewayProtocol } from '../../shared/proxy-gateway';
import { acceptsStatus } from '../attributes';
import { portNamed } from '../controller';
import { checkedPort } from '../service';
import type { Layers } from './configuration';

/** A value that a field sets, or the controller's default unless a configuration outside the input may set it. */
export function settled<T>(layers: Layers, value: T, at: Field | undefined): Fact<T> {
  return at?.exists || !layers.open ? fact(value, at) : UNKNOWN;
}

export function targetOf(layers: Layers): Fact<'pod' | 'node'> {
  const at = layers.get('targetType');
  return settled(layers, at.string === 'ip' ? 'pod' : 'node', at);
}

/** Behind a plain listener it is HTTP/1.1, whatever is asked. */
export function protocolOf(layers: Layers, link: Link, listeners: readonly Listener[]): Fact<AppProtocol> {
  const at = layers.get('protocolVersion');
  const stated = [AppProtocol.HTTP2, AppProtocol.GRPC].find((each) => each === at.string) ?? AppProtocol.HTTP;
  const asked = at.exists ? fact(stated, at) : gatewayProtocol(link);
  if (listeners.length && listeners.every(({ protocol }) => protocol === 'HTTP')) return fact(AppProtocol.HTTP);
  return asked.at || !layers.open ? asked : UNKNOWN;
}

/** The readiness probe is not read, and the strongest block is taken whole. */
export function healthCheckOf(layers: Layers, link: Link, spoken: Fact<AppProtocol>): Fact<HealthCheck> {
  const block = layers.get('healthCheckConfig');
  const [path, portAt, own] = ['Path', 'Port', 'Protocol'].map((key) => block.get(`healthCheck${key}`));
  const protocol = own.string ?? layers.get('protocol').string ?? 'HTTP';
  const port = checkedPort(portAt.text ?? 'traffic-port', portNamed(link.backend.service, targetOf(layers)));
  const at = [path, portAt, own, block].find((field) => field.exists);
  if (port === undefined || (protocol !== 'HTTP' && protocol !== 'HTTPS')) return UNKNOWN;
  if (spoken.value === AppProtocol.GRPC) return settled(layers, { protocol: 'GRPC', port }, at);
  const codes = block.get('matcher', 'httpCode').text ?? '200-399';
  // A check that passes on 404 does not depend on its path.
  const asked = acceptsStatus(codes, 404) ? undefined : (path.text ?? '/');
  return settled(layers, { protocol, port, path: asked, only200: !acceptsStatus(codes, 302) }, at);
}
