import { errorUnlessInferred } from '../../model/cluster';
import { Declared } from '../../model/declared';
import { type Rule, Severity } from '../../model/rule';
import { frontsOf } from '../../model/proxy';
import type { Settings } from '../../model/settings';
import type { Timeout, TrafficPath } from '../../model/traffic-path';
import { pollsFirst, usesWebSockets, type WebSocketUse } from '../../model/web-sockets';
import { Topic } from './already-reported';
import { eachPath, sentences } from './each-path';

/** socket.io's pingInterval plus its pingTimeout. */
const PING_SECONDS = 45;
/** Plain WebSockets send no pings, and a minute of silence is common. */
const QUIET_SECONDS = 60;
/** A limit on a socket's whole life up to this makes reconnects part of each visit. */
const SHORT_LIFE_SECONDS = 300;

const blocked: Rule = {
  id: 'websocket-upgrade-blocked',
  severity: Severity.ERROR,
  summary: 'An app uses WebSockets, and its balancer does not pass the upgrade.',
  explanation: `Ordinary requests work, and each WebSocket handshake fails. The use of WebSockets is guessed unless \`${Declared.WEB_SOCKETS}\` states it.`,
  source: 'https://www.rfc-editor.org/rfc/rfc6455#section-4',
  check: eachPath((path, { settings }) => {
    const use = path.upgrades.value === false ? usesWebSockets(path, settings) : undefined;
    if (!use?.value) return undefined;
    return {
      at: path.upgrades.at ?? path.at,
      severity: use.evidence ? Severity.WARNING : errorUnlessInferred(path),
      message: sentences(
        `WebSocket handshakes to Service/${path.backend.name} fail, because the balancer as it is set does not pass an upgrade.`,
        assumption(use),
      ),
      fix: sentences(path.advice.webSockets ?? 'Use a listener or a balancer that carries WebSockets.', denial(use)),
    };
  }),
};

const cut: Rule = {
  id: 'websocket-timeout',
  severity: Severity.WARNING,
  summary: "The balancer's timeout cuts WebSockets or long polls.",
  explanation:
    "Timeouts default to what suits short requests. Some limit a socket's whole life, so that pings do not help; others " +
    `limit silence, or the wait for a long poll. socket.io needs more than ${PING_SECONDS} s.`,
  source: 'https://socket.io/docs/v4/using-multiple-nodes/',
  check: eachPath((path, cluster) => {
    const { settings } = cluster;
    // Where the route states a timeout, the rule that compares timeouts speaks of the balancer before its proxy.
    const hops = path.timeout.at ? [path] : [path, ...frontsOf(cluster, path)];
    const cutter = hops.find((hop) => cutsWebSockets(path, hop, settings));
    const timeout = cutter?.timeout.value;
    if (!timeout) return undefined;
    const use = usesWebSockets(path, settings);
    const whose = cutter === path ? "the balancer's default timeout" : `the default timeout of ${cutter.entry.label}`;
    const limit = `${timeout.seconds} s${cutter.timeout.at ? '' : `, ${whose}`}`;
    const to = `to Service/${path.backend.name}`;
    const message = {
      lifetime: `Every WebSocket ${to}, busy or not, is closed after ${limit}.`,
      idle: `A WebSocket ${to} is closed once it has been silent for ${limit}.`,
      request: `Long polls ${to}, which WebSocket libraries such as socket.io start with, are cut after ${limit}.`,
    }[timeout.kind];
    return {
      at: cutter.timeout.at ?? cutter.at,
      message: sentences(message, assumption(use)),
      fix: sentences(cutter.advice.timeout ?? "Raise the balancer's timeout to 3600 s.", denial(use)),
    };
  }, Topic.TIMEOUT),
};

/** Whether the timeout of a hop, the path's own or one before it, is too short for the path's WebSockets. */
export function cutsWebSockets(path: TrafficPath, hop: TrafficPath, settings: Settings): boolean {
  const timeout = hop.timeout.value;
  if (!timeout || timeout.seconds > SHORT_LIFE_SECONDS || path.upgrades.value === false) return false;
  const use = usesWebSockets(path, settings);
  return use.value === true && timeout.seconds <= tooShort(timeout, path);
}

function tooShort({ kind }: Timeout, path: TrafficPath): number {
  if (kind === 'lifetime') return SHORT_LIFE_SECONDS;
  return kind === 'idle' && !pollsFirst(path) ? QUIET_SECONDS : PING_SECONDS;
}

function assumption({ evidence }: WebSocketUse): string | undefined {
  return evidence && `WebSockets are assumed from ${evidence}.`;
}

function denial({ evidence }: WebSocketUse): string | undefined {
  return evidence && `If the app has no WebSockets, annotate the Service with ${Declared.WEB_SOCKETS}: "false".`;
}

export const WEB_SOCKET_RULES = [blocked, cut];
