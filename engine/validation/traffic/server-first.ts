import { callersOfService } from '../../model/callers';
import type { Field } from '../../model/manifest';
import type { ManifestIndex } from '../../model/manifest-index';
import { metadataOf, ServiceMesh, sidecarOf } from '../../model/mesh';
import { type Problem, Severity } from '../../model/rule';
import type { TrafficPath } from '../../model/traffic-path';
import { httpProbeAt } from './port-protocol';

// A sidecar tells an undeclared protocol by the client's first bytes, and some clients wait for the server's.

const SERVER_FIRST = [
  { protocol: 'MySQL', ports: [3306, 3307, 6033, 6446], name: /^(mysql|mariadb|proxysql)$/ },
  { protocol: 'SMTP', ports: [25, 587, 1025, 2525], name: /^(smtp|submission)$/ },
  { protocol: 'FTP', ports: [21], name: /^ftp$/ },
  { protocol: 'NATS', ports: [4222], name: /^nats$/ },
  { protocol: 'IMAP', ports: [143], name: /^imap$/ },
  { protocol: 'POP3', ports: [110], name: /^pop3$/ },
  { protocol: 'VNC', ports: [5900], name: /^vnc$/ },
];
/** The ports that each mesh passes on unread by default: Istio's are the Service's, and Linkerd's the pod's. */
const ISTIO_UNREAD = [25, 53, 3306, 27017];
const LINKERD_UNREAD = [25, 587, 3306, 4444, 5432, 6379, 9300, 11211];
const ISTIO_DECLARED = /^((http2?|https|grpc|tcp|tls|udp|mongo|mysql|redis)(-|$)|kubernetes\.io\/)/i;
const OPAQUE_PORTS = 'config.linkerd.io/opaque-ports';

/** Whether an annotation takes some ports out of the sidecar's hands. */
function exemptsPorts(metadata: Field | undefined): boolean {
  const keys = metadata?.get('annotations').keys ?? [];
  return keys.some((key) => /(opaque|skip-\w+)-ports$|\/(ex|in)clude(In|Out)bound/.test(key));
}

export function serverFirstProblem(index: ManifestIndex, { backend }: TrafficPath): Problem | undefined {
  const { service, servicePort, targets } = backend;
  if (!service || !servicePort) return undefined;
  const target = targets.at(0);
  const [name = '', port = 0] = [servicePort.get('name').string, servicePort.get('port').number];
  const podPort = target?.number ?? servicePort.get('targetPort').number ?? port;
  const known = SERVER_FIRST.find((each) => each.ports.includes(podPort) || each.name.test(name));
  if (!known || servicePort.get('protocol').string === 'UDP' || (target && httpProbeAt(target))) return undefined;
  const meshed = [...targets.map(({ workload }) => workload), ...callersOfService(index, service)].find(
    (each) => sidecarOf(index, each) && !metadataOf(index, each).some(exemptsPorts),
  );
  if (!meshed) return undefined;
  const at = servicePort.get('appProtocol');
  const cause = `This port declares no protocol, so the sidecar of ${meshed.manifest.label} waits for the client's first bytes. In ${known.protocol} the server speaks first`;
  if (sidecarOf(index, meshed) === ServiceMesh.ISTIO) {
    if (ISTIO_UNREAD.includes(port) || ISTIO_DECLARED.test(at.string ?? name)) return undefined;
    return { at, message: `${cause}, so connections hang.`, fix: 'Set appProtocol: tcp.' };
  }
  if (at.exists || LINKERD_UNREAD.includes(podPort) || exemptsPorts(service.get('metadata'))) return undefined;
  return {
    at,
    severity: Severity.INFO,
    message: `${cause}, so each connection stalls for 10 s unless the installation lists the port as opaque.`,
    fix: `Annotate the Service and its pods with ${OPAQUE_PORTS}: "${podPort}".`,
  };
}
