import { dirname, join, relative } from 'node:path';
import { withoutCiCommands } from './text';

/** A fault in what the user gave us. The message says all there is, so the error carries no stack. */
export class EvenkeelError extends Error {
  constructor(message: string) {
    super(message);
    const place = this instanceof Refusal ? callerIn(this.stack) : undefined;
    this.name = 'EvenkeelError';
    this.stack = place ? message.replace(/^/gm, () => `${place}: `) : message;
    printUncaughtPlainly();
  }
}

/**
 * A request that cannot be met. The construct that made the request adds its own path; a value such as a Certificate
 * has none, so it is printed with the file and line that made it.
 */
export class Refusal extends EvenkeelError {}

/** Refuses a prop. The reason ends with the way out. */
export function refuse(prop: string, reason: string): never {
  throw new Refusal(`${prop}: ${reason}`);
}

/** Where our code lies: the bundle's folder, or the source's. */
const OUR_FOLDERS = [dirname(__dirname), join(__dirname, '../../constructs/')];

function callerIn(stack = ''): string | undefined {
  const frames = [...stack.matchAll(/^ +at (?:.*\()?(?:file:\/\/)?(.+):(\d+):\d+\)?$/gm)];
  const caller = frames.find(
    ([, file]) => !OUR_FOLDERS.some((ours) => file.startsWith(ours)) && !file.startsWith('node:'),
  );
  return caller && `${relative('', caller[1])}:${caller[2]}`;
}

let watching = false;

/** Node would print an uncaught error of ours with a line of our source and its own version. */
function printUncaughtPlainly(): void {
  if (watching) return;
  watching = true;
  process.on('uncaughtExceptionMonitor', (error) => {
    if (!(error instanceof EvenkeelError) || process.listenerCount('uncaughtException')) return;
    // A write to a pipe may be asynchronous, so the process ends only once it is done.
    process.once('uncaughtException', () =>
      process.stderr.write(withoutCiCommands(`${error.stack}\n`), () => process.exit(1)),
    );
  });
}
