import { type Field, type FieldPath, type JsonObject, Manifest } from '../../engine/model/manifest';

/** For a field of the output, the props that may have set it, where those have other names. */
const PROPS_OF: Readonly<Record<string, readonly string[] | undefined>> = {
  readinessProbe: ['readiness', 'readinessPath'],
  livenessProbe: ['liveness'],
  startupProbe: ['startup'],
  ports: ['port'],
  serviceAccountName: ['serviceAccount'],
  volumeClaimTemplates: ['storage'],
  volumes: ['volumeMounts'],
  strategy: ['recreate'],
  hostnames: ['hosts'],
  rules: ['hosts', 'paths'],
};

const POD_FIELDS: Readonly<Record<string, string | undefined>> = {
  securityContext: 'podSecurityContext',
  labels: 'podLabels',
  annotations: 'podAnnotations',
};

const KIND_PROPS: Readonly<Record<string, string | undefined>> = {
  HorizontalPodAutoscaler: 'autoscaling',
  NetworkPolicy: 'networkPolicy',
};

/** The place in an app's props from which a field of its output comes, as far as names tell; empty if none does. */
export function propPathOf(at: Field, given: JsonObject): FieldPath {
  const { manifest, path } = at;
  const props = new Manifest(given).get();
  const start = path.findIndex((key) => key === 'containers' || key === 'initContainers');
  if (start >= 0) {
    const container = manifest.get(...path.slice(0, start + 2));
    const helpers = [...props.get('sidecars').items, ...props.get('initContainers').items];
    const own = helpers.find((each) => each.get('name').text === container.get('name').text);
    return descend(own ?? props, container, path.slice(start + 2));
  }
  const depth = path[1] === 'template' ? 3 : 1;
  const [output, rest] = [manifest.get(...path.slice(0, depth)), path.slice(depth)];
  const ofPod = depth === 3 && POD_FIELDS[rest[0]];
  if (ofPod) return descend(props.get(ofPod), output.get(rest[0]), rest.slice(1));
  const ofKind = KIND_PROPS[manifest.kind];
  return descend(ofKind ? props.get(ofKind) : props, output, rest);
}

/** Follows a path of the output through the props. Items of lists go by name, since we add some of our own. */
function descend(prop: Field, output: Field, [key, ...rest]: FieldPath): FieldPath {
  if (key === undefined) return prop.path;
  const below = output.get(key);
  const name = typeof key === 'number' ? below.get('name').text : undefined;
  const candidates =
    name === undefined
      ? [key, ...(Object.hasOwn(PROPS_OF, key) ? (PROPS_OF[key] ?? []) : [])].map((each) => prop.get(each))
      : [prop.get(name), ...prop.items.filter((item) => item.get('name').text === name), prop.get(key)];
  const next = candidates.find(({ exists }) => exists);
  return next ? descend(next, below, rest) : prop.path;
}
