import { unique } from '../model/collections';
import { frontsOf } from '../model/proxy';
import { cutsWebSockets } from '../validation/traffic/web-sockets';
import { onEachPath, type Remedy } from './remedy';

/** The balancer before a proxy may cut the sockets too. */
const keepSockets: Remedy = {
  rules: ['websocket-timeout'],
  props: 'webSockets',
  cure([{ paths = [] }], context) {
    const { cluster } = context;
    const cutting = paths.flatMap((path) =>
      [path, ...frontsOf(cluster, path)].filter((hop) => cutsWebSockets(path, hop, cluster.settings)),
    );
    return onEachPath(unique(cutting), context, (own, hop) => own.timeout?.(hop, cluster));
  },
};

/** The finding's extent is the seconds by which the hop's timeout falls short. */
const matchLongest: Remedy = {
  rules: ['timeout-cut-short'],
  props: 'longestRequest',
  cure: ([{ paths, extent = 0 }], context) =>
    onEachPath(
      paths,
      context,
      (own, hop) =>
        hop.timeout.value && own.timeout?.(hop, context.cluster, Math.ceil(hop.timeout.value.seconds + extent)),
    ),
};

export const TIMEOUT_REMEDIES: readonly Remedy[] = [keepSockets, matchLongest];
