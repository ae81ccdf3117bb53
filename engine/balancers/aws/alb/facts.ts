import type { Release } from '../../../model/traffic-path';

export const CLASS_NAME = 'alb';
/** As a backend's port, it says that the backend is an `actions` annotation and not a Service. */
export const USE_ANNOTATION = 'use-annotation';
export const IDLE = { usual: 60, most: 4000 };
export const IDLE_TIMEOUT = 'idle_timeout.timeout_seconds';

export const COOKIE = { name: 'AWSALB', usualSeconds: 86400, mostSeconds: 604800 };
export const COOKIE_SECONDS = 'stickiness.lb_cookie.duration_seconds';
export const APP_COOKIE_NAME = 'stickiness.app_cookie.cookie_name';

export const MOST_WEIGHT = 999;

export const GROUP_NAME = 'up to 63 lower-case letters, digits, inner hyphens and dots';

export function isGroupName(name: string): boolean {
  return /^[a-z\d]([-a-z\d.]{0,61}[a-z\d])?$/.test(name);
}

/** An ALB has been seen to send to a deleted pod for 25 s. */
export const LET_GO_SECONDS = 30;

/** It keeps idle connections to pods for its idle timeout. */
export function releaseOf(idleSeconds: number): Release {
  return { delay: LET_GO_SECONDS, keepAlive: idleSeconds };
}
