import { type Cure, type Cures, type FieldEdit, SOCKET_TIMEOUT } from '../../model/cure';
import type { Field } from '../../model/manifest';
import type { TrafficPath } from '../../model/traffic-path';
import { parseInteger } from '../shared/annotations';
import { parseDuration } from '../shared/go-duration';
import { NAME, PREFIX } from './facts';
import { type Setting, settingFor } from './settings';

/** A canary takes most settings from its main Ingress. */
function settingOn({ entry, route }: TrafficPath): Setting {
  return settingFor(entry, route.entry);
}

function cookie(setting: Setting): FieldEdit[] {
  const mode = setting('affinity-mode');
  return [{ at: setting('affinity'), value: 'cookie' }, ...(mode.exists ? [] : [{ at: mode, value: 'persistent' }])];
}

/** The controller takes a timeout only as a number of seconds. */
function withoutUnit(at: Field): Cure {
  const seconds = /^proxy-\w+-timeout$/.test(keyOf(at)) ? parseDuration(at.text) : undefined;
  return seconds ? [{ at, value: String(Math.ceil(seconds)) }] : 'The value does not show what was meant.';
}

function keyOf(annotation: Field): string {
  return String(annotation.path.at(-1)).replace(PREFIX, '');
}

export const NGINX_CURES: Cures = {
  [NAME]: {
    cookie: (path) => cookie(settingOn(path)),
    steadier(path) {
      if (path.affinity.value?.kind !== 'cookie') return 'A cookie in place of the hash is a choice for the owner.';
      return [{ at: settingOn(path)('affinity-mode'), value: 'persistent' }];
    },
    podTargets: ({ target: { at } }) =>
      at && keyOf(at) === 'service-upstream' ? [{ at }] : 'TLS passthrough always goes through the Service.',
    timeout: (path, _, seconds = SOCKET_TIMEOUT) =>
      ['proxy-read-timeout', 'proxy-send-timeout']
        .map(settingOn(path))
        .filter(({ text }) => (parseInteger(text) ?? 0) < seconds)
        .map((at) => ({ at, value: String(seconds) })),
    rules: {
      'nginx-affinity-missing': ({ manifest }) => cookie(settingFor(manifest)),
      'annotation-value': withoutUnit,
    },
  },
};
