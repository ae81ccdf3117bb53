import { memoize } from './collections';
import { Declared } from './declared';
import type { Field } from './manifest';
import type { Settings } from './settings';
import { quote } from './text';
import { type Fact, fact, type TrafficPath, UNKNOWN } from './traffic-path';

/** Whether a path carries WebSockets; unknown when nothing says so. */
export type WebSocketUse = Fact<boolean> & {
  /** What a guess rests on, as a noun: `the port name "ws"`. Absent when the user has said so. */
  readonly evidence?: string;
};

/** A piece of text that may give WebSockets away. */
interface Clue {
  readonly at: Field;
  readonly noun: string;
  readonly text?: string;
  /** What counts in this place, besides the words that count anywhere. */
  readonly pattern?: RegExp;
}

const POLLING = /(socket|engine)[-._]?io(?![a-z])|sockjs|signalr/i;
const ANYWHERE = /web[-_]?socket/i;
const SHORT_NAME = /(^|[-/])wss?(-|\/|$)/i;
const URL_PATH = /\/(wss?|cable|sockets?)(?![\w.-])/i;
const HOST = /^(wss?|sockets?)\./i;
const SERVERS = /(^|\/)(centrifugo|soketi|anycable-go)(:|@|$)/;
/** A variable that names some other server, or turns the feature off, says nothing of this one. */
const OF_A_CLIENT = /(URL|URI|HOST|ENDPOINT|SERVER|DISABLED?)(_|$)/i;
const OFF = /^(false|0|no|off)$/i;

/** Goes by the Service's annotation, then by the settings, and then by what the manifests suggest. */
export function usesWebSockets(path: TrafficPath, settings: Settings): WebSocketUse {
  return usesUnder(settings)(path);
}

/** Whether there are signs of socket.io or its like, whose clients poll before they upgrade, and send pings. */
export function pollsFirst(path: TrafficPath): boolean {
  return cluesOf(path).some(isPolling);
}

const isPolling = ({ text = '' }: Clue): boolean => POLLING.test(text);

const usesUnder = memoize((settings: Settings) => memoize((path: TrafficPath) => inferUse(path, settings)));

function inferUse(path: TrafficPath, settings: Settings): WebSocketUse {
  const declared = path.backend.service?.annotation(Declared.WEB_SOCKETS);
  if (declared?.text === 'true' || declared?.text === 'false') return fact(declared.text === 'true', declared);
  if (settings.webSockets !== undefined) return fact(settings.webSockets);
  const clues = cluesOf(path);
  const polling = clues.find(isPolling);
  const clue = polling ?? clues.find(({ text = '', pattern }) => ANYWHERE.test(text) || pattern?.test(text));
  return clue ? { ...fact(true, clue.at), evidence: `${clue.noun} ${quote(clue.text)}` } : UNKNOWN;
}

function isOwnFlag(argument: string): boolean {
  const [name, value = ''] = argument.split('=');
  return (
    /^--[\w.-]+$/.test(name) &&
    ANYWHERE.test(name) &&
    !OFF.test(value) &&
    !/url|uri|host|endpoint|disable|--no-/i.test(name)
  );
}

function cluesOf(path: TrafficPath): Clue[] {
  const { service, servicePort, targets } = path.backend;
  const clues: Clue[] = [];
  const add = (noun: string, at: Field | undefined, pattern?: RegExp): void => {
    if (at?.string) clues.push({ at, noun, text: at.string, pattern });
  };
  add('the appProtocol', servicePort?.get('appProtocol'), SHORT_NAME);
  add('the port name', servicePort?.get('name'), SHORT_NAME);
  add('the port name', servicePort?.get('targetPort'), SHORT_NAME);
  clues.push({ at: path.at, noun: 'the path', text: path.path, pattern: URL_PATH });
  clues.push({ at: path.at, noun: 'the Service name', text: path.backend.name });
  for (const text of path.hosts) clues.push({ at: path.at, noun: 'the host', text, pattern: HOST });
  for (const { container, declared, workload } of targets) {
    add('the container name', container?.get('name'));
    add('the label', workload.pod.get('metadata', 'labels', 'app.kubernetes.io/component'));
    for (const flag of container?.get('args').items ?? []) if (isOwnFlag(flag.string ?? '')) add('the flag', flag);
    add('the port name', declared?.get('name'), SHORT_NAME);
    add('the image', container?.get('image'), SERVERS);
    for (const variable of container?.get('env').items ?? []) {
      const name = variable.get('name');
      if (OF_A_CLIENT.test(name.string ?? '') || OFF.test(variable.get('value').text ?? '')) continue;
      add('the variable', name, /^WSS?_(PATH|PING|HEARTBEAT|ENABLED)/);
    }
  }
  for (const manifest of service && service !== path.entry ? [path.entry, service] : [path.entry]) {
    for (const [key, value] of manifest.get('metadata', 'annotations').stringMap) {
      if (key.includes('evenkeel.dev/') || OFF.test(value)) continue;
      // Such an annotation lists the Services that it is about.
      if (key.endsWith('-services') && !value.split(/\s*,\s*/).includes(path.backend.name)) continue;
      clues.push({ at: manifest.annotation(key), noun: 'the annotation', text: key });
    }
  }
  return clues;
}
