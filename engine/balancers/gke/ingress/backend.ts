import type { Backend, Target } from '../../../model/backend';
import { memoize } from '../../../model/collections';
import { firstAnnotation } from '../../../model/declared';
import { type Field, isObject, type JsonObject, type Manifest } from '../../../model/manifest';
import type { ManifestIndex } from '../../../model/manifest-index';
import { probedPort } from '../../../model/workload';
import { parseJson } from '../../shared/annotations';
import { isTlsProtocol } from '../facts';
import { backendConfigNames } from './annotations';
import { Key } from './facts';

/** The object that an annotation holds as JSON; empty if it holds none. */
export function jsonIn(annotation: Field | undefined): JsonObject {
  const value = parseJson(annotation?.text);
  return isObject(value) ? value : {};
}

export function backendConfigAnnotation(service: Manifest): Field | undefined {
  return firstAnnotation(service, Key.BACKEND_CONFIG, Key.OLD_BACKEND_CONFIG);
}

/** Here the old spelling wins. */
function appProtocolsAnnotation(service: Manifest): Field | undefined {
  return firstAnnotation(service, Key.OLD_APP_PROTOCOLS, Key.APP_PROTOCOLS);
}

/** The names of BackendConfigs by port name or number. */
export function configsByPort(service: Manifest): Map<string, unknown> {
  const { ports } = jsonIn(backendConfigAnnotation(service));
  return new Map(isObject(ports) ? Object.entries(ports) : []);
}

/** The name of a Service port's BackendConfig: by the port's name, by its number, or the default. */
export function backendConfigName(servicePort: Field): string | undefined {
  const service = servicePort.manifest;
  const byPort = configsByPort(service);
  const name =
    byPort.get(servicePort.get('name').text ?? '') ??
    byPort.get(servicePort.get('port').text ?? '') ??
    jsonIn(backendConfigAnnotation(service)).default;
  return typeof name === 'string' && name ? name : undefined;
}

/** One of the two annotations that are keyed by port, with the keys that it may have and those that match nothing. */
export interface PortKeys {
  readonly at?: Field;
  readonly usable: readonly string[];
  readonly stray: readonly string[];
}

export const portKeysOf = memoize((service: Manifest): Record<'config' | 'protocol', PortKeys> => {
  const ports = service.get('spec', 'ports').items;
  const names = ports.map((port) => port.get('name').text ?? '');
  const numbers = ports.flatMap((port) => port.get('port').text ?? []);
  const keysOf = (at: Field | undefined, keys: Iterable<string>, usable: string[]): PortKeys => {
    const known = new Set(usable);
    return { at, usable, stray: [...keys].filter((key) => !known.has(key)) };
  };
  const protocols = appProtocolsAnnotation(service);
  return {
    config: keysOf(backendConfigAnnotation(service), configsByPort(service).keys(), [...names, ...numbers]),
    protocol: keysOf(protocols, Object.keys(jsonIn(protocols)), names),
  };
});

export interface BackendSettings {
  /** False when the Service or its BackendConfig is outside the input, or the annotation is unusable. */
  readonly known: boolean;
  /** The BackendConfig's `spec`, if the port has one. */
  readonly spec?: Field;
}

export function settingsOf(index: ManifestIndex, { service, servicePort }: Backend): BackendSettings {
  if (!service || !servicePort) return { known: false };
  const annotation = backendConfigAnnotation(service);
  if (annotation && backendConfigNames(annotation.text ?? '')) return { known: false };
  const name = backendConfigName(servicePort);
  const spec = name === undefined ? undefined : index.find('BackendConfig', name, service)?.get('spec');
  return { known: name === undefined ? !portKeysOf(service).config.stray.length : spec !== undefined, spec };
}

/** `HTTP`, `HTTPS` or `HTTP2`. The port's own `appProtocol` is not read. */
export function protocolOf(servicePort: Field): unknown {
  const protocols = new Map(Object.entries(jsonIn(appProtocolsAnnotation(servicePort.manifest))));
  return protocols.get(servicePort.get('name').text ?? '') ?? 'HTTP';
}

/** The readiness probe from which the controller derives a health check when it first sees the backend. */
export function inferredProbe(backend: Backend): Field | undefined {
  return backend.targets.find((target) => !probeObstacle(backend, target))?.container?.get('readinessProbe');
}

export function whyProbeIgnored({ backend }: { readonly backend: Backend }): string | undefined {
  if (!backend.targets.length || inferredProbe(backend)) return undefined;
  return `GKE does not copy the probe, because ${probeObstacle(backend, backend.targets[0])}.`;
}

/** What keeps the controller from using a pod's readiness probe, as a clause. */
function probeObstacle({ servicePort }: Backend, { container, declared, number }: Target): string | undefined {
  if (!container || !declared) return 'no container declares the targetPort as a containerPort';
  if (container.path.at(-2) !== 'containers') return 'the port is that of an init container';
  const request = container.get('readinessProbe', 'httpGet');
  if (!request.exists) return 'it reads only an HTTP readiness probe, of the container that has the port';
  if (probedPort(container, request) !== number) return 'it asks another port than the one that takes the traffic';
  const headers = request.get('httpHeaders').items.map((header) => header.get('name').string);
  if (request.get('host').string || headers.length > 1 || headers.some((name) => name !== 'Host')) {
    return 'it sets a host, or a header other than Host';
  }
  const scheme = servicePort && isTlsProtocol(protocolOf(servicePort)) ? 'HTTPS' : 'HTTP';
  return (request.get('scheme').string ?? 'HTTP') === scheme ? undefined : `its scheme is not the backend's, ${scheme}`;
}
