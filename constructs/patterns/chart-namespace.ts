import { ApiObject, JsonPatch } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { refuse } from '../../engine/model/errors';
import { assertValid, shape } from '../../engine/model/props';
import { clusterOf } from '../output/scopes';
import { annotations, labels } from '../workload/pod-options';
import { building, chartOf } from './construction';
import { inheritedBy } from './platform';

export interface ChartNamespaceProps {
  /**
   * More labels, such as Pod Security's or a mesh's, over the Platform's and the balancers'.
   * @default - only those
   */
  readonly labels?: Record<string, string>;
  /**
   * Annotations, such as the one that keeps a GitOps tool from ever deleting it.
   * @default - none
   */
  readonly annotations?: Record<string, string>;
}

const checks = shape<ChartNamespaceProps>({ labels, annotations }, [], { name: "It is the chart's namespace." });

/** What is known of one namespace of one cluster. Its apps may be made before its Namespace, or after. */
interface Known {
  readonly needed: Record<string, string>;
  object?: ApiObject;
}

const byRoot = new WeakMap<IConstruct, Map<string, Known>>();

function knownOf(construct: IConstruct, namespace: string): Known {
  const namespaces = byRoot.get(construct.node.root) ?? new Map<string, Known>();
  const key = `${clusterOf(construct)}/${namespace}`;
  const known = namespaces.get(key) ?? { needed: {} };
  byRoot.set(construct.node.root, namespaces.set(key, known));
  return known;
}

/**
 * Notes the labels that an app's balancer needs on the app's Namespace.
 * @internal
 */
export function needNamespaceLabels(app: IConstruct, namespace = '', needed: Record<string, string> = {}): void {
  const known = knownOf(app, namespace);
  Object.assign(known.needed, needed);
  for (const [key, value] of Object.entries(needed)) {
    if (known.object?.metadata.getLabel(key) === undefined) known.object?.metadata.addLabel(key, value);
  }
}

/**
 * Whether a ChartNamespace makes this namespace of the construct's cluster.
 * @internal
 */
export function hasNamespace(construct: IConstruct, namespace: string): boolean {
  return knownOf(construct, namespace).object !== undefined;
}

/** Makes the chart's Namespace, with the labels that the balancers of the apps in it need, in whichever chart they are. */
export class ChartNamespace extends Construct {
  readonly namespace: ApiObject;

  constructor(scope: Construct, id: string, props: ChartNamespaceProps = {}) {
    super(scope, id);
    this.namespace = building(this, () => {
      assertValid(checks, props, '');
      const chart = chartOf(this);
      const name =
        chart.namespace ??
        refuse('scope', "its chart has no namespace. Set one: new Chart(app, id, { namespace: 'shop' }).");
      const known = knownOf(this, name);
      if (known.object) refuse('scope', `${known.object.node.path} makes the Namespace ${name} already. Remove one.`);
      const earlier = chart.node.findAll().filter((each) => ApiObject.isApiObject(each) && each.chart === chart);
      const metadata = {
        name,
        labels: { ...inheritedBy(this).labels, ...known.needed, ...props.labels },
        annotations: { ...props.annotations },
      };
      known.object = new ApiObject(this, 'Resource', { apiVersion: 'v1', kind: 'Namespace', metadata });
      // cdk8s gives every object the chart's namespace.
      known.object.addJsonPatch(JsonPatch.remove('/metadata/namespace'));
      // `kubectl apply -f` goes in the file's order.
      for (const object of earlier) object.node.addDependency(known.object);
      return known.object;
    });
  }
}
