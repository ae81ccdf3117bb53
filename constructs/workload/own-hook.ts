import { refuse } from '../../engine/model/errors';
import { type JsonObject, Manifest } from '../../engine/model/manifest';
import { onlySleeps } from '../../engine/model/pod-stop';
import { type PreStop, preStopOf, shellScriptOf } from '../../engine/model/pre-stop';
import type { ShutdownPlan } from '../../engine/model/shutdown-plan';
import type { Container } from './pod-spec';

/** Kubernetes' default for `terminationGracePeriodSeconds`. */
const USUAL_GRACE = 30;

interface HttpHook {
  port: string | number;
  host?: string;
  path?: string;
  scheme?: string;
  httpHeaders?: { name: string; value: string }[];
}

interface Hook {
  exec?: { command?: string[] };
  httpGet?: HttpHook;
  sleep?: { seconds: number };
}

/** How an app's container stops. */
export interface Stop {
  /** Seconds for its hook to sleep, unless it has `hook`. */
  readonly sleep: number;
  readonly hook?: JsonObject;
  /** The hook of a helper container, which calls the app while that sleeps. */
  readonly helperHook?: JsonObject;
  readonly grace: number;
}

/** Puts the plan's delay before the container's own preStop hook. `ownGrace` is the time that it has had to stop. */
export function stopOf(app: Container, plan: ShutdownPlan, ownGrace = USUAL_GRACE): Stop {
  const own = (app.lifecycle?.preStop ?? {}) as Hook;
  if (plan.inApp && (own.exec ?? own.httpGet ?? own.sleep)) {
    const reason = "Drain.inApp() waits after SIGTERM, so the app's preStop hook would run before that delay.";
    refuse('drain', `${reason} Remove the hook, or use Drain.auto().`);
  }
  const command = own.exec?.command ?? [];
  const afterSleep = plan.grace - plan.preStop;
  if (own.httpGet) {
    const [sleep, call] = [plan.preStop + ownGrace, callOf(own.httpGet, app, ownGrace)];
    return { sleep, helperHook: delayed(call, plan.preStop), grace: sleep + Math.max(afterSleep, ownGrace) };
  }
  const seconds = app.lifecycle?.preStop ? effectOf(app, own).seconds : 0;
  if (!command.length || onlySleeps(command)) {
    const sleep = Math.max(plan.preStop, Math.ceil(seconds));
    return { sleep, grace: sleep + Math.max(afterSleep, ownGrace - seconds) };
  }
  const hook = delayed(command, plan.preStop);
  const { failure } = effectOf(app, hook);
  if (failure) {
    const wayOut = 'Make it an httpGet hook, or have the app do that work on SIGTERM.';
    refuse('preStop', `a shell must run it after the drain's delay, but ${failure}. ${wayOut}`);
  }
  return { sleep: plan.preStop, hook, grace: plan.preStop + Math.max(afterSleep + Math.ceil(seconds), ownGrace) };
}

function effectOf({ image }: Container, preStop: object): PreStop {
  return preStopOf(new Manifest({ spec: { image, lifecycle: { preStop } } }).get('spec'), {});
}

/** A hook that sleeps and then runs a command, in the command's own shell if it has one. */
function delayed(command: readonly string[], seconds: number): JsonObject {
  const script = shellScriptOf(command);
  const words = script === undefined ? ['sh', '-c', command.map(shellWord).join(' ')] : [...command];
  const at = script === undefined ? 2 : words.indexOf(script, 1);
  words[at] = `sleep ${seconds}; ${words[at]}`;
  return { exec: { command: words } };
}

function shellWord(word: string): string {
  return /^[\w./:@%+,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The request of an httpGet hook, as a command for busybox. */
function callOf(hook: HttpHook, app: Container, timeout: number): string[] {
  const { host, path = '', scheme = 'HTTP', httpHeaders = [] } = hook;
  const port =
    typeof hook.port === 'number' ? hook.port : app.ports?.find(({ name }) => name === hook.port)?.containerPort;
  if (!port) refuse('preStop', `the container has no port named ${hook.port}. Give the hook its number.`);
  return [
    ...['wget', '-q', '-O', '/dev/null', '-T', String(Math.max(timeout, 1))],
    ...(scheme === 'HTTPS' ? ['--no-check-certificate'] : []),
    ...httpHeaders.flatMap(({ name, value }) => ['--header', `${name}: ${value}`]),
    `${scheme.toLowerCase()}://${host || '127.0.0.1'}:${port}${path.replace(/^\/?/, '/')}`,
  ];
}
