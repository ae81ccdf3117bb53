import type * as V8 from 'node:v8';

/**
 * Left alone, Node 20 spends nearly half of a large run's CPU time on optimizing rules that each run only briefly. These
 * flags make it optimize later and less, skip its interpreter, and grow its young heap at once, for the rest of the process.
 * They are set only on the V8 for which they were measured.
 */
export function tuneEngine(): void {
  if (!process.versions.v8.startsWith('11.3.')) return;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- too slow to load for a small input
  (require('node:v8') as typeof V8).setFlagsFromString(
    '--no-turbo-inlining --interrupt-budget=500000 --always-sparkplug --semi-space-growth-factor=16',
  );
}
