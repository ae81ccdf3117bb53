import type { Rule } from '../../model/rule';
import { addressConflict } from './addresses';
import { BACKEND_RULES } from './backends';
import { CONTAINER_RULES } from './containers';
import { controllerRefuses } from './controller-limits';
import { COOKIE_RULES } from './cookies';
import { GATEWAY_PARENT_RULES } from './gateway-parents';
import { GATEWAY_PERMISSION_RULES } from './gateway-permissions';
import { GATEWAY_TLS_RULES } from './gateway-tls';
import { HEALTH_RULES } from './health';
import { IN_APP_DRAIN_RULES } from './in-app-drain';
import { LISTENER_RULES } from './listeners';
import { listensOnLoopback } from './loopback';
import { matchNeverFires } from './matches';
import { NETWORK_POLICY_RULES } from './network-policy';
import { NODE_NOTICE_RULES } from './node-notice';
import { PROBE_PORT_RULES } from './probe-ports';
import { literalCapture } from './rewrites';
import { ROLLOUT_RULES } from './rollout';
import { ROUTE_CONFLICT_RULES } from './route-conflicts';
import { ROUTE_RULES } from './routes';
import { SELECTOR_RULES } from './selectors';
import { SHUTDOWN_RULES } from './shutdown';
import { STICKINESS_RULES } from './stickiness';
import { TARGET_PORT_RULES } from './target-ports';
import { WEB_SOCKET_RULES } from './web-sockets';
import { allowListAddress } from './allow-lists';
import { settingOverridden } from './overridden';
import { mismatch } from './protocols';
import { timeoutCutShort } from './timeouts';

/** The rules that judge the way from a listener to a container, on any balancer. */
export const TRAFFIC_RULES: readonly Rule[] = [
  ...STICKINESS_RULES,
  ...COOKIE_RULES,
  ...WEB_SOCKET_RULES,
  ...CONTAINER_RULES,
  ...SHUTDOWN_RULES,
  ...IN_APP_DRAIN_RULES,
  ...NODE_NOTICE_RULES,
  ...ROLLOUT_RULES,
  ...LISTENER_RULES,
  ...HEALTH_RULES,
  ...PROBE_PORT_RULES,
  ...SELECTOR_RULES,
  ...TARGET_PORT_RULES,
  listensOnLoopback,
  ...BACKEND_RULES,
  addressConflict,
  ...ROUTE_RULES,
  matchNeverFires,
  controllerRefuses,
  literalCapture,
  ...ROUTE_CONFLICT_RULES,
  ...GATEWAY_PARENT_RULES,
  ...GATEWAY_PERMISSION_RULES,
  ...GATEWAY_TLS_RULES,
  ...NETWORK_POLICY_RULES,
  allowListAddress(),
  mismatch,
  settingOverridden,
  timeoutCutShort,
];
