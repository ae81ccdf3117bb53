import { DrainEnv } from '../model/declared';
import { onEachPath, type Remedy } from './remedy';
import { most, SHUTDOWN_PROPS, type Stop, stopsOn } from './stops';

/** The balancer's drain outlasts all that any of its pods does. */
function drainFor({ plan, preStop, inApp }: Stop): number {
  return Math.max(
    plan.balancerDrain,
    inApp ? preStop.seconds + (inApp.deadline ?? (inApp.delay ?? 0) + (inApp.sockets ?? 0)) : 0,
  );
}

export const drainBalancer: Remedy = {
  rules: ['balancer-drain-off', 'drain-resets-connections'],
  props: SHUTDOWN_PROPS,
  cure([{ at, paths }], context) {
    const { cluster } = context;
    if (at.get('name').string === DrainEnv.FAIL_READINESS) return [{ at: at.get('value'), value: 'false' }];
    return onEachPath(paths, context, (own, path) => {
      const seconds = most([path.release.drain ?? 0, ...stopsOn(path, cluster).map(drainFor)]);
      return seconds ? own.drain?.(path, cluster, seconds) : 'The pods are not in the input.';
    });
  },
};
