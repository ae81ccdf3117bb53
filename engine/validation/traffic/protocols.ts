import type { Cluster } from '../../model/cluster';
import { memoize } from '../../model/collections';
import type { Field } from '../../model/manifest';
import { AppProtocol } from '../../model/protocol';
import { keptId, readerOf } from '../../model/reader';
import { type Problem, type Rule, Severity } from '../../model/rule';
import { listOf, quote } from '../../model/text';
import type { TrafficPath } from '../../model/traffic-path';
import { Topic } from './already-reported';
import { annotationsOn, eachPath } from './each-path';
import { protocolMismatch } from './listeners';
import { grpcProbeAt, httpProbeAt } from './port-protocol';
import { proxyProtocolProblems } from './proxy-protocol';
import { serverFirstProblem } from './server-first';

const { HTTP, HTTP2, GRPC, TCP } = AppProtocol;

/** The one protocol that a port takes, and a clause that says what shows it. */
interface Need {
  readonly protocol: AppProtocol;
  readonly evidence: string;
}

/** For what a port needs: which protocols of a hop fail there, how, and the cure where the balancer has no words for it. */
const TABLE: Record<AppProtocol, { fails: AppProtocol[]; advice?: 'http1' | 'http2'; so: string; fix: string }> = {
  GRPC: {
    ...{ fails: [HTTP], advice: 'http2', so: 'gRPC calls fail' },
    fix: 'Have the balancer speak HTTP/2 to the pod, or use one that can.',
  },
  HTTP2: {
    ...{ fails: [HTTP], advice: 'http2', so: 'requests fail unless the app takes both' },
    fix: 'Have the balancer speak HTTP/2 to the pod, or use one that can.',
  },
  HTTP: {
    ...{ fails: [HTTP2, GRPC], advice: 'http1', so: 'requests fail unless the app takes both' },
    fix: 'Have the balancer speak HTTP/1.1 to this port.',
  },
  TCP: {
    ...{ fails: [HTTP, HTTP2, GRPC], so: 'its clients cannot connect' },
    fix: 'Expose this port at layer 4: with a Service of type LoadBalancer, or a TCP route.',
  },
};

const WORDS = { HTTP: 'HTTP/1.1', HTTP2: 'HTTP/2', GRPC: 'gRPC', TCP: 'a protocol that is not HTTP' };
const GRPC_NAME = /(^|-)grpcs?(-|$)/i;
/** gRPC-Web and gRPC gateways are served over HTTP/1.1. */
const TRANSLATED = /web|http(?!2)|gateway|gw/i;
const NOT_HTTP = /^(tcp-)?(postgres(ql)?|mysql|mariadb|mssql|redis|mongo(db)?|amqps?|mqtts?|kafka|ssh|smtp|ldaps?)$/i;

function namesOf({ backend: { servicePort, targets } }: TrafficPath): Field[] {
  const names = [servicePort?.get('appProtocol'), servicePort?.get('name'), targets.at(0)?.declared?.get('name')];
  return names.flatMap((at) => (at?.string ? [at] : []));
}

function marked(protocol: AppProtocol, at: Field | undefined): Need | undefined {
  return at && { protocol, evidence: `it is marked ${quote(at.string)}` };
}

/** What a port needs that HTTP/1.1 does not give. A probe that gets an answer over HTTP/1.1 outweighs any name. */
function needBeyondHttp1(path: TrafficPath): Need | undefined {
  const [target, names] = [path.backend.targets.at(0), namesOf(path)];
  const named = (pattern: RegExp): Field | undefined => names.find(({ string = '' }) => pattern.test(string));
  const [grpc, probe] = [named(GRPC_NAME), target && grpcProbeAt(target)];
  const need =
    marked(GRPC, grpc) ??
    (probe ? { protocol: GRPC, evidence: `its ${probe} probe uses gRPC` } : undefined) ??
    marked(HTTP2, named(/(^|\/)h2c$/)) ??
    marked(TCP, named(NOT_HTTP));
  return need && !named(TRANSLATED) && !(target && httpProbeAt(target)) ? need : undefined;
}

/**
 * Many servers take HTTP/2 beside HTTP/1.1, whatever their port is called. So this takes an `appProtocol`, or a setting
 * that is there for another port's sake.
 */
function needOfHttp1(path: TrafficPath, cluster: Cluster): Need | undefined {
  const [target, names, { at }] = [path.backend.targets.at(0), namesOf(path), path.protocol];
  const name = names.find(({ string = '' }) => /^(kubernetes\.io\/)?(http|ws|web)$/.test(string));
  if (!name || !at || path.entry.kind === 'GRPCRoute' || (target && grpcProbeAt(target))) return undefined;
  if (names.some(({ string = '' }) => /grpc|h2|http2/i.test(string))) return undefined;
  const isShared = (): boolean => grpcSettings(cluster).has(keyOf(at));
  return name.path.at(-1) === 'appProtocol' || isShared() ? marked(HTTP, name) : undefined;
}

function keyOf({ manifest, path }: Field): string {
  return `${manifest.namespace}/${manifest.label} ${path.join('/')}`;
}

/** The fields that turn HTTP/2 on for a port that needs it. */
const grpcSettings = memoize(
  ({ paths }: Cluster) =>
    new Set(paths.flatMap((path) => (path.protocol.at && needBeyondHttp1(path) ? [keyOf(path.protocol.at)] : []))),
);

/** Finds a hop's protocol in the table. `id` is the rule that asks, since some balancers have their own for one row. */
function judgeFor(id: string) {
  return (path: TrafficPath, cluster: Cluster): Problem | undefined => {
    const sent = path.protocol.value;
    const kept = keptId(cluster.registry, path.balancer, 'grpcOverHttp1');
    if (!sent || sent === TCP || path.backend.listener || (id !== mismatch.id && id !== kept)) return undefined;
    const need = needBeyondHttp1(path) ?? (sent === HTTP ? undefined : needOfHttp1(path, cluster));
    if (!need || id !== ((need.protocol === GRPC && kept) || mismatch.id)) return undefined;
    const { fails, advice, so, fix } = TABLE[need.protocol];
    if (!fails.includes(sent) || protocolMismatch(path)?.sure) return undefined;
    // A snippet can pass requests on in any way.
    if (annotationsOn(path).some((each) => /^[^=]*-snippets?=/.test(each))) return undefined;
    return {
      at: path.at,
      message: `The port of Service/${path.backend.name} needs ${WORDS[need.protocol]}: ${need.evidence}. The balancer speaks ${WORDS[sent]} to it, so ${so}.`,
      fix: (advice && path.advice[advice]) ?? fix,
    };
  };
}

function atListener(path: TrafficPath, cluster: Cluster): Problem | undefined {
  return readerOf(cluster.registry, path.balancer)?.refusesHttp2?.(path, cluster);
}

const SOURCE = 'https://kubernetes.io/docs/concepts/services-networking/service/#application-protocol';

export const mismatch: Rule = {
  id: 'protocol-mismatch',
  severity: Severity.WARNING,
  summary: 'A balancer speaks a protocol that the port behind it does not.',
  explanation:
    'gRPC needs HTTP/2 all the way to the pod, and a database takes no HTTP at all. What a port needs is taken from its ' +
    'probes, its names and its `appProtocol`. The PROXY protocol must be on at both ends or at neither: in a cloud ' +
    'balancer, and in the proxy behind it. In a mesh, a port where the server speaks first must declare its protocol.',
  source: SOURCE,
  check(context) {
    const atPod = judgeFor(mismatch.id);
    eachPath((path, cluster) => atPod(path, cluster) ?? atListener(path, cluster), Topic.PROTOCOL)(context);
    const { cluster, report } = context;
    proxyProtocolProblems(cluster).forEach(report);
    cluster.internalPaths.flatMap((path) => serverFirstProblem(cluster.index, path) ?? []).forEach(report);
  },
};

/** One row of the table, under the id that it has for one balancer. */
export function grpcOverHttp1(id: string, balancers: readonly string[]): Rule {
  return {
    id,
    severity: Severity.WARNING,
    summary: `A gRPC port gets HTTP/1.1 from ${listOf(balancers)}.`,
    explanation: `gRPC needs HTTP/2 all the way to the pod, and a port's name does not turn that on. For other balancers this is \`${mismatch.id}\`.`,
    source: SOURCE,
    check(context) {
      if (balancers.some((name) => context.cluster.pathsOf(name).length)) {
        eachPath(judgeFor(id), Topic.PROTOCOL)(context);
      }
    },
  };
}
