import type { Cure } from '../model/cure';
import type { Field } from '../model/manifest';
import { onlySleeps, sleepAction } from '../model/pod-stop';
import { type PreStop, preStopOf, shellScriptOf } from '../model/pre-stop';
import { Kubernetes, type Settings } from '../model/settings';

const SLEEP = /(?<=(?:^|[\s;&/])sleep\s+)(\d+(?:\.\d+)?)([smh]?)/;
const UNITS: Readonly<Record<string, number>> = { '': 1, s: 1, m: 60, h: 3600 };

/** Makes a container serve on for at least this long. A hook that it has keeps its form, and all else that it does. */
export function delayStop(container: Field, seconds: number, settings: Settings): Cure {
  const preStop = preStopOf(container, settings);
  const { at, delay, failure } = preStop;
  if (!at.exists || failure) return replaceHook(preStop, seconds, settings);
  if (delay === undefined) return 'The preStop hook runs something of unknown length.';
  if (delay >= seconds) return [];
  if (at.get('sleep').exists) return [{ at: at.get('sleep', 'seconds'), value: seconds }];
  const words = at.get('exec', 'command').items;
  const command = words.map(({ text = '' }) => text);
  const script = shellScriptOf(command);
  if (script !== undefined) {
    return [{ at: words[command.indexOf(script, 1)], value: delayedScript(script, preStop, seconds) }];
  }
  if (delay > 0 || onlySleeps(command)) return [{ at: words[words.length - 1], value: String(seconds) }];
  return 'A sleep before the preStop command needs a shell, and the input does not show that the image has one.';
}

function delayedScript(script: string, { delay = 0, files }: PreStop, seconds: number): string {
  if (delay > 0) {
    return script.replace(SLEEP, (_, amount, unit) => String(Math.ceil(amount * UNITS[unit] + seconds - delay)));
  }
  // A file that fails a probe must be written before the wait.
  return files.length ? script.replace(/;?(\s*)$/, `; sleep ${seconds}$1`) : `sleep ${seconds}; ${script}`;
}

/** A hook that cannot run is replaced only if it was meant to wait and no more. */
function replaceHook({ at }: PreStop, seconds: number, { kubernetes = Kubernetes.CURRENT }: Settings): Cure {
  const words = at.get('exec', 'command').items.map(({ text }) => text);
  const line = words.join(' ').replace(/^\S*sh -c /, '');
  if (line && !onlySleeps([line])) return 'The preStop hook does more than wait, and cannot run as it is.';
  const [, amount = 0, unit = ''] = SLEEP.exec(line) ?? [];
  const meant = at.get('sleep', 'seconds').number ?? Number(amount) * UNITS[unit];
  return [{ at, value: sleepAction(Math.max(seconds, meant), kubernetes) }];
}
