import { serviceType } from '../../model/backend';
import type { Field, Manifest } from '../../model/manifest';
import { type Rule, Severity } from '../../model/rule';
import { containersOf, isLiveExport, podsOf, repeats } from './input';
import { portKey } from './services';
import { appliedServerSide } from './sync-tools';

const [FIRST_NODE_PORT, LAST_NODE_PORT] = [30000, 32767];

function pinnedNodePorts(service: Manifest): Field[] {
  if (!['NodePort', 'LoadBalancer'].includes(serviceType(service))) return [];
  const ports = service.get('spec', 'ports').items.map((port) => port.get('nodePort'));
  return [...ports, service.get('spec', 'healthCheckNodePort')].filter((at) => at.number);
}

/** Two ports of one Service may share a node port across protocols, and `invalid-service` has the other case. */
function collide(a: Field, b: Field): boolean {
  if (a.manifest === b.manifest) return a.path.at(-1) !== b.path.at(-1);
  const [one, other] = [a.manifest, b.manifest];
  return one.name !== other.name || Boolean(one.namespace && other.namespace && one.namespace !== other.namespace);
}

export const nodePortCollision: Rule = {
  id: 'node-port-collision',
  severity: Severity.ERROR,
  summary: 'Two Services pin the same node port.',
  explanation:
    'A node port belongs to one Service in the whole cluster, whatever its namespace or protocol. The API server ' +
    'rejects whichever comes second, and that Service gets no traffic.',
  source: 'https://kubernetes.io/docs/concepts/services-networking/service/#nodeport-custom-port',
  check({ cluster, report }) {
    const pinned = cluster.index.ofKind('Service').flatMap(pinnedNodePorts);
    for (const [at, first] of repeats(pinned, (each) => each.number)) {
      if (!collide(at, first)) continue;
      const { label, namespace, origin } = first.manifest;
      const where = origin.construct ? ` (${origin.construct})` : namespace && ` in namespace ${namespace}`;
      report({
        at,
        message: `Node port ${at.number} is also pinned by ${label}${where}. The API server rejects whichever comes second.`,
        fix: `Pin another port from ${FIRST_NODE_PORT} to ${LAST_NODE_PORT}, or leave it out so that the server picks one.`,
      });
    }
  },
};

export const nodePortRange: Rule = {
  id: 'node-port-range',
  severity: Severity.WARNING,
  summary: 'A pinned node port is outside the default range.',
  explanation: `The API server takes node ports from ${FIRST_NODE_PORT} to ${LAST_NODE_PORT}, unless its --service-node-port-range says otherwise.`,
  source: 'https://kubernetes.io/docs/concepts/services-networking/service/#type-nodeport',
  check({ cluster, report }) {
    for (const at of cluster.index.ofKind('Service').flatMap(pinnedNodePorts)) {
      const port = at.number ?? 0;
      const usual = port >= FIRST_NODE_PORT && port <= LAST_NODE_PORT;
      if (usual || port < 0 || port > 65535 || isLiveExport(at.manifest)) continue;
      report({
        at,
        message: `Node port ${port} is outside the default range, so the API server rejects this Service unless the cluster has a wider one.`,
        fix: `Pin a port from ${FIRST_NODE_PORT} to ${LAST_NODE_PORT}, or leave it out so that the server picks one.`,
      });
    }
  },
};

export const ambiguousPort: Rule = {
  id: 'ambiguous-port',
  severity: Severity.WARNING,
  summary: 'One port number is listed twice, which one way of applying cannot merge.',
  explanation:
    "Client-side apply merges a Service's ports by number alone, so with one number on TCP and UDP an edit can drop or " +
    'change the wrong entry. Server-side apply handles that, but refuses a container that lists a port twice.',
  source: 'https://github.com/kubernetes/kubernetes/issues/105610',
  check({ cluster, report }) {
    for (const service of cluster.index.ofKind('Service')) {
      const pairs = repeats(service.get('spec', 'ports').items, (port) => port.get('port').number);
      const [port] = pairs.find(([a, b]) => portKey(a, 'port') !== portKey(b, 'port')) ?? [];
      if (!port || isLiveExport(service) || appliedServerSide(cluster.index, service)) continue;
      report({
        at: port.get('port'),
        message: `Port ${port.get('port').number} is listed for two protocols. Client-side apply merges ports by number, so a later edit can drop or change the wrong one.`,
        fix: 'Apply with kubectl apply --server-side, or annotate the Service with argocd.argoproj.io/sync-options: ServerSideApply=true.',
        // HTTP/3 is added to a live port 443, which is that edit. DNS and its like have both protocols from the start.
        severity: port.get('port').number === 443 && cluster.pathsThrough(service).length ? undefined : Severity.INFO,
      });
    }
    for (const container of podsOf(cluster.index).flatMap(containersOf)) {
      for (const [port] of repeats(container.get('ports').items, (each) => portKey(each, 'containerPort'))) {
        report({
          at: port.get('containerPort'),
          message: `The container lists port ${portKey(port, 'containerPort')} twice, so server-side apply rejects this ${port.manifest.kind}.`,
          fix: 'Keep one entry, and point every Service port and probe at its name.',
        });
      }
    }
  },
};
