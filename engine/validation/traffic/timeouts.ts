import type { Cluster } from '../../model/cluster';
import { groupBy, memoize } from '../../model/collections';
import { isGenerated } from '../../model/declared';
import type { Field } from '../../model/manifest';
import { frontsOf } from '../../model/proxy';
import { readerOf } from '../../model/reader';
import { type Problem, type Rule, Severity } from '../../model/rule';
import type { Timeout, TrafficPath } from '../../model/traffic-path';
import { hasFaultyAnnotation, Topic } from './already-reported';
import { cutsWebSockets } from './web-sockets';

/** A timeout on the way to a pod, with the path of the balancer that has it. */
interface Limit extends Timeout {
  readonly at?: Field;
  readonly path: TrafficPath;
}

/** How long the user says that a request may take. */
interface Allowance {
  readonly seconds: number;
  readonly at: Field;
  /** Whether it limits something else than the wait for a response, so that only a default can contradict it. */
  readonly indirect?: boolean;
}

interface Cut {
  readonly path: TrafficPath;
  readonly allowance: Allowance;
  /** The timeout that strikes before the allowance ends; absent if there is none. */
  readonly limit?: Limit;
}

export const timeoutCutShort: Rule = {
  id: 'timeout-cut-short',
  severity: Severity.WARNING,
  summary: 'A timeout cuts requests that another setting on their way allows to run longer.',
  explanation:
    "The shortest timeout decides, and it is often a default that nobody wrote: the balancer's before a proxy, or a " +
    "second one of the proxy's own. Each is compared with the longest that the path declares. A setting that many routes " +
    'share is reported only if none of them can use it.',
  source: 'https://gateway-api.sigs.k8s.io/geps/gep-1742/',
  check({ cluster, report }) {
    const cuts = cluster.paths.flatMap((path) => cutOf(path, cluster) ?? []);
    const wasted = [...groupBy(cuts, ({ allowance }) => placeOf(allowance.at)).values()].filter((sharing) =>
      sharing.every(({ limit }) => limit),
    );
    const problems = wasted
      .flatMap(([first]) => problemOf(first, cluster) ?? [])
      .sort((a, b) => (b.extent ?? 0) - (a.extent ?? 0));
    for (const [worst] of groupBy(problems, ({ at }) => placeOf(at)).values()) report(worst);
  },
};

function placeOf({ manifest, path }: Field): string {
  return `${manifest.namespace}/${manifest.label} ${path.join('/')}`;
}

function limitsOf(path: TrafficPath): Limit[] {
  return (path.timeouts ?? [path.timeout]).flatMap(({ value, at }) =>
    value && value.seconds < Infinity ? [{ ...value, at, path }] : [],
  );
}

function cutOf(path: TrafficPath, cluster: Cluster): Cut | undefined {
  if (!path.share || path.entry.kind === 'Service') return undefined;
  const limits = [path, ...frontsOf(cluster, path)].flatMap(limitsOf);
  if (!limits.length) return undefined;
  const indirect = [
    ...(readerOf(cluster.registry, path.balancer)?.otherTimeouts?.(path) ?? []),
    ...path.backend.targets.flatMap(({ container }) => (container && serverTimeout(container)) ?? []),
  ];
  const allowance = [
    ...limits.flatMap(({ seconds, at }): Allowance[] => (at ? [{ seconds, at }] : [])),
    ...indirect.map((each) => ({ ...each, indirect: true })),
  ]
    .sort((a, b) => b.seconds - a.seconds)
    .at(0);
  if (!allowance) return undefined;
  const shorter = limits.filter((limit) => limit.seconds < allowance.seconds && !isChosen(limit, allowance, path));
  const sureFirst = (a: Limit, b: Limit): number => Number(Boolean(a.onlyIf)) - Number(Boolean(b.onlyIf));
  return { path, allowance, limit: shorter.sort((a, b) => sureFirst(a, b) || a.seconds - b.seconds).at(0) };
}

/** A route's own timeout is a choice, and so is one that stands beside the longer one. */
function isChosen({ at, path }: Limit, allowance: Allowance, judged: TrafficPath): boolean {
  if (!at) return false;
  if (at.manifest === allowance.at.manifest || at.manifest === judged.entry) return true;
  return path === judged && (allowance.indirect === true || allowance.at.manifest !== judged.entry);
}

/** The flags by which app servers are told how long a request may take, in seconds. */
const SERVER_FLAG = /\bgunicorn\b.*\s(?:--timeout|-t)[= ](\d+)(?!\S)|\buwsgi\b.*\s--harakiri[= ](\d+)(?!\S)/s;
const LONGEST_COMMAND = 2000;

const serverTimeout = memoize((container: Field): Allowance | undefined => {
  const words = [...container.get('command').items, ...container.get('args').items];
  const line = words.map(({ text }) => text).join(' ');
  const found = SERVER_FLAG.exec(line.slice(0, LONGEST_COMMAND));
  const seconds = found?.slice(1).find(Boolean);
  const at = seconds && words.findLast(({ text }) => text?.includes(seconds));
  return at ? { seconds: Number(seconds), at } : undefined;
});

function problemOf({ path, allowance, limit }: Cut, cluster: Cluster): Problem | undefined {
  if (!limit || hasFaultyAnnotation(limit.path, cluster, Topic.TIMEOUT)) return undefined;
  const isOwn = limit.path === path;
  if (isOwn && cutsWebSockets(path, path, cluster.settings)) return undefined;
  // The constructs allow an hour for any WebSocket, and write for the controllers' current releases.
  const generated = path.backend.service && isGenerated(path.backend.service);
  if (generated && limit.onlyIf) return undefined;
  const { seconds, name = 'timeout', kind, onlyIf } = limit;
  const owner = isOwn ? "the balancer's" : `the balancer of ${limit.path.entry.label}, before the proxy, has the`;
  const cutter = `${owner} ${limit.at ? '' : 'default '}${name}${isOwn ? ' is' : ' of'} ${seconds} s`;
  const requests = `A request to Service/${path.backend.name} that ${kind === 'idle' ? 'is silent for' : 'takes'} longer is cut`;
  const raise = limit.advice ?? limit.path.advice.timeout ?? `Raise the ${name}.`;
  return {
    at: limit.at ?? (isOwn && allowance.at.manifest === path.entry ? allowance.at : frontPlace(limit.path)),
    restsOn: [allowance.at],
    paths: [limit.path],
    severity: onlyIf || (generated && !isOwn) ? Severity.INFO : undefined,
    extent: allowance.seconds - seconds,
    message: `${nameOf(allowance.at)} allows ${allowance.seconds} s, but ${onlyIf ? `${onlyIf} ` : ''}${cutter}. ${requests}.`,
    fix: `${raise} It must be ${allowance.seconds} s or more, or else lower the other to ${seconds} s.`,
  };
}

/** A Service's timeouts are in its annotations, whichever port a path is for. */
function frontPlace({ entry, at }: TrafficPath): Field {
  return entry.kind === 'Service' ? entry.get('metadata', 'annotations') : at;
}

function nameOf({ manifest, path }: Field): string {
  const key = path.at(-1);
  return typeof key === 'string' ? `${manifest.label}, in ${key.slice(key.indexOf('/') + 1)},` : manifest.label;
}
