import { EvenkeelError } from '../../engine/model/errors';
import { CLOUDS, Kubernetes, parseKubernetesVersion } from '../../engine/model/settings';
import { quote } from '../../engine/model/text';
import type { Args, Flags } from '../command';
import type { Io } from '../io';
import { FAILING_LEVELS } from '../report/report';
import { type Config, DEFAULT_CONFIG, loadConfig } from './config';

export const FAIL_ON_FLAG: Flags = {
  'fail-on': { choices: FAILING_LEVELS, description: 'The least severity that gives exit 1 (default: error)' },
  'fail-on-uninspected': { negatable: true, description: 'Exit 1 if a chart, overlay or release was not inspected' },
};

export const COMPLETE_FLAG: Flags = {
  complete: { description: 'The input is the whole cluster, so a reference to what it lacks is a fault' },
};

/** What the user can say about a cluster. */
export const SETTINGS_FLAGS: Flags = {
  platform: { value: 'NAME', choices: CLOUDS, description: 'What runs the load balancers (default: inferred)' },
  'kubernetes-version': { value: '1.N', description: `The cluster's version (default: 1.${Kubernetes.CURRENT})` },
  websockets: { negatable: true, description: 'All exposed apps use WebSockets, or none does (default: inferred)' },
  config: {
    value: 'FILE',
    description: `Options, targets and suppressions (default: ${DEFAULT_CONFIG}, if there is one)`,
  },
};

/** The configuration file's options, with the flags' on top. */
export function optionsOf(args: Args, io: Pick<Io, 'cwd'>): Config {
  const version = args.string('kubernetes-version');
  const kubernetes = version === undefined ? undefined : parseKubernetesVersion(version);
  if (version !== undefined && kubernetes === undefined) {
    throw new EvenkeelError(
      `--kubernetes-version takes a version such as 1.${Kubernetes.CURRENT}, not ${quote(version)}.`,
    );
  }
  return loadConfig(args.string('config'), io.cwd, {
    failOn: args.choice('fail-on', FAILING_LEVELS),
    failOnUninspected: args.boolean('fail-on-uninspected'),
    settings: {
      platform: args.choice('platform', CLOUDS),
      kubernetes,
      webSockets: args.boolean('websockets'),
      complete: args.boolean('complete'),
    },
  });
}
