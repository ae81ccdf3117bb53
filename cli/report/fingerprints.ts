import type * as Crypto from 'node:crypto';
import { normalize, sep } from 'node:path';
import type { ReportedFinding } from './report';

/** For each finding, a text by which code scanning knows it again after its line has moved or its wording has changed. */
export function fingerprintsOf(findings: readonly ReportedFinding[]): string[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- only SARIF needs it, and it is slow to load
  const { createHash } = require('node:crypto') as typeof Crypto;
  const counts = new Map<string, number>();
  return findings.map(({ rule, key = rule, file = '' }) => {
    const identity = JSON.stringify([key, normalize(file).split(sep).join('/')]);
    // Like faults in two items of one list share a key.
    const count = (counts.get(identity) ?? 0) + 1;
    counts.set(identity, count);
    return `${createHash('sha256').update(identity).digest('hex').slice(0, 32)}:${count}`;
  });
}
