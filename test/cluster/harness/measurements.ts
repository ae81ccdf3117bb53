import { appendFileSync } from 'node:fs';
import type { Answer, Load } from './clients';

/** The columns of the table. */
export type Setup = 'Naive' | 'preStop sleep' | 'Drain.auto()' | 'Drain.inApp()' | 'Drain.proxy()' | 'fix --write';

/** Adds a cell to the table that the reporter prints at the end. */
export function record(scenario: string, setup: Setup, failed: number, total: number): void {
  const file = process.env.EVENKEEL_MEASUREMENTS;
  if (file) appendFileSync(file, `${JSON.stringify({ scenario, setup, failed, total })}\n`);
}

export function recordLoad(scenario: string, setup: Setup, { failures, total }: Load): void {
  record(scenario, setup, failures.length, total);
}

/** The answers that are no success. */
export function failedOf(answers: Answer[]): Answer[] {
  return answers.filter(({ status }) => status !== 200);
}

export function sum(tally: Record<string, number>): number {
  return Object.values(tally).reduce((total, count) => total + count, 0);
}
