import type { JsonObject } from '../../engine/model/manifest';

/** Long enough for most crashes under first traffic to show. */
export const DEFAULT_SETTLING = 30;

/** A rollout that removes no pod before its replacement is ready. Written out, so that server-side apply owns all of it. */
export function safeStrategy(maxSurge: unknown): JsonObject {
  return { type: 'RollingUpdate', rollingUpdate: { maxSurge, maxUnavailable: 0 } };
}
