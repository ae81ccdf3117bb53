import { type Cluster, errorUnlessInferred } from '../../model/cluster';
import { Declared } from '../../model/declared';
import { ruleOf } from '../../model/gateway-routes';
import type { Field } from '../../model/manifest';
import { type Rule, Severity } from '../../model/rule';
import type { TrafficPath } from '../../model/traffic-path';
import { pollsFirst, usesWebSockets } from '../../model/web-sockets';
import { lacksNodePort } from './backends';
import { Topic } from './already-reported';
import { annotationsOn, eachPathWithTraffic, KUBERNETES_DOCS, sentences } from './each-path';
import { scaleOf } from './replicas';

const AFFINITY_DOCS = 'https://kubernetes.io/docs/reference/networking/virtual-ips/#session-affinity';
const SOCKET_IO_DOCS = 'https://socket.io/docs/v4/using-multiple-nodes/';
const USE_A_COOKIE = 'Turn on cookie stickiness in the balancer.';

const bypassed: Rule = {
  id: 'service-affinity-bypassed',
  severity: Severity.WARNING,
  summary: "A Service's ClientIP affinity is the only stickiness, and the balancer goes around it.",
  explanation:
    'kube-proxy keeps that affinity. A balancer that dials pods never meets it, and a proxy that does go through it shows ' +
    "its own address instead of the client's. Stickiness has to be set on the balancer.",
  source: AFFINITY_DOCS,
  check: eachPathWithTraffic((path, cluster) => {
    const at = clientIpAffinity(path);
    const { affinity, entry, target } = path;
    // Whichever controller it is, a proxy hides the client from kube-proxy.
    const unknownProxy = !affinity.value && entry.kind !== 'Service' && !triesStickiness(path);
    if (!at || !(affinity.value?.kind === 'none' || unknownProxy)) return undefined;
    const reason = {
      pod: 'sends traffic straight to pods',
      node: "does not keep a client on one node, and each node's kube-proxy picks a pod for itself",
      service: "shows kube-proxy its own address, not the client's",
      unknown: "dials pods itself, or shows kube-proxy its own address and not the client's",
    }[target.value ?? 'unknown'];
    return {
      at,
      severity: mostPods(path, cluster) === 1 ? Severity.INFO : undefined,
      message: `sessionAffinity: ClientIP is not sticky here, because the balancer of ${entry.label} ${reason}. With several pods, one client's requests reach different ones, which breaks sessions and gives socket.io 400s.`,
      fix: sentences('Remove sessionAffinity.', path.advice.stickiness ?? USE_A_COOKIE),
    };
  }),
};

const perNode: Rule = {
  id: 'client-ip-per-node',
  severity: Severity.WARNING,
  summary: 'ClientIP affinity is kept by each node for itself.',
  explanation:
    "The affinity is a table in each node's kernel. Nodes do not share it, and an entry dies with its pod, so a client " +
    'changes pod when it comes in by another node, and after each rollout. A cookie on an HTTP balancer has neither fault.',
  source: AFFINITY_DOCS,
  check: eachPathWithTraffic((path, cluster) => {
    const at = clientIpAffinity(path);
    if (!at || !isKubeProxyAffinity(path)) return undefined;
    const isChosen = declaredStickiness(path)?.string === 'client-ip';
    return {
      at,
      severity: isChosen || mostPods(path, cluster) === 1 ? Severity.INFO : Severity.WARNING,
      message:
        'sessionAffinity: ClientIP is sticky only per node: each node keeps its own table of clients, and entries die with ' +
        'their pod. A client moves to another pod when it comes in by another node, or when pods are recreated.',
      fix: sentences(
        'Use cookie stickiness on an Ingress or Gateway.',
        !isChosen && `If best effort is enough, annotate the Service with ${Declared.STICKINESS}: client-ip.`,
      ),
    };
  }),
};

const stopsShort: Rule = {
  id: 'stickiness-not-to-pod',
  severity: Severity.ERROR,
  summary: "The balancer's stickiness pins a node or the Service, and not a pod.",
  explanation:
    'A balancer can only hold a client on one of its own targets. If those are nodes or the Service, kube-proxy then ' +
    'picks a pod anew for each connection. Send traffic to pod addresses.',
  source: `${KUBERNETES_DOCS}/services-networking/service/`,
  check: eachPathWithTraffic((path) => {
    const { affinity, target, backend } = path;
    if (!affinity.value || affinity.value.kind === 'none' || !target.value || target.value === 'pod') return undefined;
    if (isKubeProxyAffinity(path) || lacksNodePort(path)) return undefined;
    const local = backend.service?.get('spec', 'externalTrafficPolicy').string === 'Local';
    if (local && backend.targets.some(({ workload }) => workload.manifest.kind === 'DaemonSet')) return undefined;
    const pinned = target.value === 'node' ? 'a node' : "the Service's address";
    return {
      at: target.at ?? affinity.at ?? path.at,
      severity: target.state === 'set' && !local ? errorUnlessInferred(path) : Severity.WARNING,
      message: `The ${affinity.value.kind} stickiness for Service/${backend.name} pins a client only to ${pinned}, which is what the balancer targets${target.at ? '' : ' by default'}. kube-proxy then picks any pod, so the client still moves between pods.`,
      fix: path.advice.podTargets ?? 'Make the balancer send traffic to pod addresses.',
    };
  }, Topic.TARGET),
};

const missing: Rule = {
  id: 'stickiness-missing',
  severity: Severity.ERROR,
  summary: 'An app needs stickiness, and its balancer has none.',
  explanation:
    `The Service declares stickiness in \`${Declared.STICKINESS}\`, or several pods serve clients that may poll before they ` +
    'open a WebSocket, as socket.io does by default. Each poll must reach the pod that has the session. Plain WebSockets need no stickiness.',
  source: SOCKET_IO_DOCS,
  check: eachPathWithTraffic((path, cluster) => {
    if (path.affinity.value?.kind !== 'none' || clientIpAffinity(path) || triesStickiness(path)) return undefined;
    const declared = declaredStickiness(path);
    const fix = path.advice.stickiness ?? USE_A_COOKIE;
    if (declared?.string === 'cookie' || declared?.string === 'client-ip') {
      const message = `The Service declares ${declared.string} stickiness, but the balancer of ${path.entry.label} has none for it, so one client's requests reach different pods.`;
      return { at: declared, severity: errorUnlessInferred(path), message, fix };
    }
    const use = usesWebSockets(path, cluster.settings);
    if (!use.value || (use.evidence && !pollsFirst(path)) || mostPods(path, cluster) < 2) return undefined;
    const who = use.evidence
      ? `Going by ${use.evidence}, its clients poll, and they`
      : 'Clients that poll, as socket.io does by default,';
    return {
      at: declared ?? path.at,
      severity: declared ? Severity.INFO : Severity.WARNING,
      message: `Service/${path.backend.name} has several pods and no stickiness. ${who} get 400 when a poll reaches another pod.`,
      fix: sentences(
        fix,
        !declared && `If clients use only WebSockets, annotate the Service with ${Declared.STICKINESS}: none.`,
      ),
    };
  }, Topic.STICKINESS),
};

const moves: Rule = {
  id: 'stickiness-best-effort',
  severity: Severity.WARNING,
  summary: 'Sticky clients move although their pod lives.',
  explanation:
    'Some kinds of stickiness share clients out again when the set of pods changes. A session that lives in one pod, such ' +
    "as socket.io's, is then lost at each rollout or scaling step.",
  source: SOCKET_IO_DOCS,
  check: eachPathWithTraffic((path, cluster) => {
    const { affinity, target, backend } = path;
    if (!affinity.value?.movesWhen || target.value !== 'pod') return undefined;
    const { steadier, steadierIsFree } = affinity.value;
    const scales = backend.targets.map(({ workload }) => scaleOf(cluster.index, workload.manifest));
    const matters =
      usesWebSockets(path, cluster.settings).value ||
      scales.some(({ least, most }) => most > (steadierIsFree ? 1 : least));
    return {
      at: affinity.at ?? path.at,
      severity: matters && steadier && !declaredStickiness(path) ? Severity.WARNING : Severity.INFO,
      message: `Some clients of Service/${backend.name} move to another pod ${affinity.value.movesWhen}, and lose any session that their pod held.`,
      fix: steadier ?? 'Have clients reconnect, and keep sessions outside the pod.',
    };
  }),
};

function clientIpAffinity({ backend }: TrafficPath): Field | undefined {
  const at = backend.service?.get('spec', 'sessionAffinity');
  return at?.string === 'ClientIP' ? at : undefined;
}

/** Whether clients' own connections reach kube-proxy, whose affinity is then the one that picks the pod. */
function isKubeProxyAffinity(path: TrafficPath): boolean {
  const direct = path.entry.kind === 'Service' && path.target.value !== 'pod';
  return direct && path.affinity.value?.kind === 'client-ip' && clientIpAffinity(path) !== undefined;
}

function declaredStickiness({ backend }: TrafficPath): Field | undefined {
  const at = backend.service?.annotation(Declared.STICKINESS);
  return at?.exists ? at : undefined;
}

/** Whether stickiness is asked for in some way that the reader did not take; the rule for that setting says why. */
function triesStickiness(path: TrafficPath): boolean {
  const asked = annotationsOn(path).some((each) =>
    /^[^=]*(sticky|affinity|cookie-persistence)[^=]*=(?!false$)/.test(each),
  );
  return asked || ruleOf(path).get('sessionPersistence').exists;
}

function mostPods({ backend }: TrafficPath, { index }: Cluster): number {
  return backend.targets.reduce((sum, { workload }) => sum + scaleOf(index, workload.manifest).most, 0);
}

export const STICKINESS_RULES = [bypassed, perNode, stopsShort, missing, moves];
