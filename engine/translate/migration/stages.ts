import { unique } from '../../model/collections';
import { DNS_HOSTNAME } from '../../model/declared';
import { objectKey } from '../../model/finding';
import { type JsonObject, Manifest } from '../../model/manifest';
import { slugOf } from '../arrange';
import {
  type BuiltObject,
  call,
  type CarriedObject,
  type Child,
  type Patch,
  type PlannedCluster,
  type PlannedConstruct,
  type Props,
  type Reference,
  stated,
  withValue,
} from '../program';
import { balancerCall } from './props';
import { mapConstructs } from './both';

/** external-dns passes over an object on which this names another controller. */
export const DNS_CONTROLLER = DNS_HOSTNAME.replace(/hostname$/, 'controller');
const HOLD: Patch = { op: 'add', path: ['metadata', 'annotations', DNS_CONTROLLER], value: 'none' };

/** The kinds that an app makes whatever its balancer. */
const OF_PODS =
  /^(Deployment|StatefulSet|Service|PodDisruptionBudget|HorizontalPodAutoscaler|NetworkPolicy|ConfigMap)(-|$)/;

/** The program with both balancers, with what the later stages must know of it. */
export interface Standing {
  readonly program: PlannedCluster;
  readonly built: readonly BuiltObject[];
  readonly target: string;
  readonly targetProps?: Props;
  /** The ids of the new Entrances. */
  readonly entrances: ReadonlySet<string>;
  /** The old Ingresses and routes of which every host moves, by their keys. */
  readonly leaving: ReadonlyMap<string, Manifest>;
  /** The ids of the apps of which every host moves. */
  readonly leavingApps: ReadonlySet<string>;
  /** The patches that are for the new balancer's objects. */
  readonly newChildren: ReadonlySet<Child>;
}

function keyOf({ json }: BuiltObject): string {
  return objectKey(new Manifest(json));
}

/** DNS stays with the old balancer. */
export function beforeDns({ program, entrances, target, targetProps }: Standing): PlannedCluster {
  const balancer = call(target, { ...targetProps, annotations: { [DNS_CONTROLLER]: HOLD.value } });
  return mapConstructs(program, (each) =>
    entrances.has(each.id) ? { ...each, props: { ...each.props, balancer } } : each,
  );
}

/** DNS is with the new balancer, and the old one serves whoever still comes to it. */
export function afterDns({ program, built, leaving }: Standing): PlannedCluster {
  const held = new Set(
    built
      .filter((each) => leaving.has(keyOf(each)))
      .map(({ owner, id }) => ('type' in owner ? `${owner.id}/${id}` : owner)),
  );
  const hold = <T extends { patches: Patch[] }>(object: T, key: string | CarriedObject): T =>
    held.has(key) ? { ...object, patches: [...object.patches, HOLD] } : object;
  const { charts } = mapConstructs(program, (each) => ({
    ...each,
    children: each.children.map((child) => hold(child, `${each.id}/${child.id}`)),
  }));
  return {
    ...program,
    charts: charts.map((chart) => ({ ...chart, objects: chart.objects.map((each) => hold(each, each)) })),
  };
}

/** The old balancer keeps only the hosts that are left off. */
export function withoutOld(standing: Standing): PlannedCluster {
  const { program, built, leaving, leavingApps, entrances, target } = standing;
  const [made, gone] = [new Set<string>(), new Set<unknown>()];
  for (const each of built) {
    made.add(`${each.owner.id}/${new Manifest(each.json).label}`);
    if (!('type' in each.owner) && each.json.kind !== 'Service' && leaving.has(keyOf(each))) gone.add(each.owner);
  }
  const moved = mapConstructs(program, (each) => (leavingApps.has(each.id) ? onNewOnly(each, made, standing) : each));
  const constructs = moved.charts.flatMap((chart) => chart.constructs);
  const used = new Set([...entrances, ...constructs.map(({ props }) => (props.entrance as Reference | undefined)?.id)]);
  const left = mapConstructs(moved, (each) => (each.type === 'Entrance' && !used.has(each.id) ? [] : each));
  const inherits = constructs.some(
    ({ type, id, props }) =>
      !props.balancer && (type === 'Entrance' ? used.has(id) : type === 'WebApp' && !props.entrance),
  );
  return {
    ...program,
    props:
      inherits || !program.props.balancer
        ? program.props
        : { ...program.props, balancer: balancerCall(target, standing.targetProps) },
    charts: left.charts
      .map((chart) => ({ ...chart, objects: chart.objects.filter((each) => !gone.has(each)) }))
      .filter(({ constructs, objects }) => constructs.length + objects.length),
  };
}

/** Its objects on the new balancer keep their names, so that no request meets a route that is half there. */
function onNewOnly(app: PlannedConstruct, made: ReadonlySet<string>, { newChildren }: Standing): PlannedConstruct {
  const [entrance, ...alsoServedBy] = app.props.alsoServedBy as Reference[];
  const ownName = `${app.props.name ?? app.id}-${entrance.id}`;
  const routeName = made.has(`${app.id}/Service/${ownName}`) ? ownName : undefined;
  const unused = [
    'balancer',
    'certificate',
    'plainHttp',
    'alsoServedBy',
    'nodePorts',
    'existing.tlsSecret',
    'existing.names.gateway',
    'existing.names.certificate',
    ...(routeName ? ['existing.names.route', 'existing.routePort'] : []),
  ];
  let props: Props = { ...app.props };
  for (const path of unused) props = withValue(props, path.split('.'), undefined);
  for (const path of [['existing', 'names'], ['existing']]) {
    const value = path.reduce<Props | undefined>((at, key) => at?.[key] as Props | undefined, props);
    if (!Object.keys(value ?? {}).length) props = withValue(props, path, undefined);
  }
  return {
    ...app,
    props: { ...props, entrance, ...stated({ routeName, alsoServedBy }) },
    children: app.children.filter((child) => OF_PODS.test(child.id) || newChildren.has(child)),
  };
}

/** The Certificates without which nothing would renew a Secret once the old objects are gone. */
export function renewals({ built, leaving }: Standing, remaining: readonly BuiltObject[]): Manifest[] {
  const isCertificate = ({ kind, group }: Manifest): boolean => kind === 'Certificate' && group === 'cert-manager.io';
  const secretOf = (each: Manifest): string => `${each.namespace}/${each.get('spec', 'secretName').text}`;
  const [before, after] = [built, remaining].map((all) =>
    all.map(({ json }) => new Manifest(json)).filter(isCertificate),
  );
  const filled = new Set(after.map(secretOf));
  const asked = [...leaving.values()].flatMap(askedFor);
  return [...new Map([...asked, ...before].map((each) => [secretOf(each), each])).values()].filter(
    (each) => !filled.has(secretOf(each)),
  );
}

/** cert-manager makes a Certificate for an annotated Ingress, and it is deleted with that Ingress. */
function askedFor(ingress: Manifest): Manifest[] {
  const setting = (key: string): string | undefined => ingress.annotation(`cert-manager.io/${key}`).text;
  const name = setting('cluster-issuer') ?? setting('issuer');
  const kind = setting('cluster-issuer') ? 'ClusterIssuer' : (setting('issuer-kind') ?? 'Issuer');
  const issuerRef = { group: setting('issuer-group') ?? 'cert-manager.io', kind, name };
  return ingress.get('spec', 'tls').items.flatMap((tls) => {
    const [secretName, dnsNames] = [tls.get('secretName').text, unique(tls.get('hosts').strings)];
    if (!name || !secretName || !dnsNames.length) return [];
    const metadata = { name: `${secretName}-renewal`, ...stated({ namespace: ingress.namespace || undefined }) };
    return new Manifest({
      apiVersion: 'cert-manager.io/v1',
      kind: 'Certificate',
      metadata,
      spec: { secretName, dnsNames, issuerRef },
    });
  });
}

/** Adds each object to the chart of a new Entrance in its namespace. */
export function withObjects(
  program: PlannedCluster,
  entrances: ReadonlySet<string>,
  objects: readonly Manifest[],
): PlannedCluster {
  const waiting = new Set(objects);
  const charts = program.charts.map((chart) => {
    const here = entrances.has(chart.id)
      ? [...waiting].filter((each) => each.namespace === (chart.namespace ?? '') && waiting.delete(each))
      : [];
    const carried = here.map((each) => {
      const json = withValue(each.get().value as JsonObject, ['metadata', 'namespace'], undefined);
      return { id: slugOf(each.label), json, patches: [], suppressions: new Map() };
    });
    return { ...chart, objects: [...chart.objects, ...carried] };
  });
  return { ...program, charts };
}
