import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { EvenkeelError } from '../../engine/model/errors';
import { isObject, jsonIn, Manifest } from '../../engine/model/manifest';
import { quote } from '../../engine/model/text';
import type { Io } from '../io';

const LONGEST_CALL_MS = 60_000;

export interface Outcome {
  readonly ok: boolean;
  readonly stdout: string;
  /** Why it failed, in one line. */
  readonly reason: string;
}

/** The user's `kubectl`, held to one context. */
export class Kubectl {
  constructor(
    private readonly io: Pick<Io, 'env' | 'cwd'>,
    readonly context: string,
    readonly namespace?: string,
  ) {}

  inNamespace(namespace: string): Kubectl {
    return new Kubectl(this.io, this.context, namespace);
  }

  /** A call whose failure is an answer. Throws only if `kubectl` cannot be started. */
  attempt(args: readonly string[], input = ''): Promise<Outcome> {
    // Detached, it does not get the terminal's Ctrl-C, which could leave a change half made.
    const child = this.start(args, true);
    const timer = setTimeout(() => child.kill('SIGKILL'), LONGEST_CALL_MS);
    let [stdout, stderr] = ['', ''];
    child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
    child.stdin.on('error', () => undefined).end(input);
    return new Promise<Outcome>((resolve, reject) => {
      child.on('error', (error) => reject(cannotStart(error)));
      child.on('exit', () => child.killed && resolve({ ok: false, stdout: '', reason: 'no answer in 60 s' }));
      child.on('close', (code) => resolve({ ok: code === 0, stdout, reason: lastLine(stderr) || `exit ${code}` }));
    }).finally(() => clearTimeout(timer));
  }

  async run(args: readonly string[]): Promise<string> {
    const outcome = await this.attempt(args);
    if (!outcome.ok) throw this.failure(args, outcome);
    return outcome.stdout;
  }

  async get(...what: string[]): Promise<Manifest[]> {
    return manifestsIn(await this.run(['get', ...what, '--output=json']));
  }

  /** Refuses unless the user may do this, given as for `kubectl auth can-i`. */
  async require(...permission: string[]): Promise<void> {
    const args = ['auth', 'can-i', ...permission];
    const outcome = await this.attempt(args);
    if (outcome.ok) return;
    if (!outcome.stdout.startsWith('no')) throw this.failure(args, outcome);
    throw new EvenkeelError(
      `Context ${quote(this.context)} lacks the permission to ${permission.join(' ')} in namespace ${this.namespace}. Ask for it, or use another context. Nothing was changed.`,
    );
  }

  /** Passes on each line of a call that goes on until it fails or the signal ends it. */
  follow(args: readonly string[], signal: AbortSignal, onLine: (line: string) => void): Promise<void> {
    const child = this.start(args, false);
    const end = (): void => void child.kill();
    signal.addEventListener('abort', end);
    child.stderr.resume();
    createInterface({ input: child.stdout }).on('line', onLine);
    return new Promise<void>((resolve) => child.on('error', () => resolve()).on('exit', () => resolve())).finally(
      () => {
        signal.removeEventListener('abort', end);
        for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      },
    );
  }

  /** The call as the user would type it. */
  spelled(args: readonly string[]): string {
    return ['kubectl', ...this.withScope(args)].join(' ');
  }

  failure(args: readonly string[], { reason }: Outcome): EvenkeelError {
    return new EvenkeelError(`\`${this.spelled(args)}\` failed: ${reason}`);
  }

  private withScope(args: readonly string[]): string[] {
    return [...args, `--context=${this.context}`, ...(this.namespace ? [`--namespace=${this.namespace}`] : [])];
  }

  private start(args: readonly string[], detached: boolean): ChildProcessWithoutNullStreams {
    return spawn('kubectl', this.withScope(args), { cwd: this.io.cwd, env: this.io.env, detached, windowsHide: true });
  }
}

/** The objects that `kubectl get` printed, as one or as a list. */
export function manifestsIn(text: string): Manifest[] {
  const json = jsonIn(text);
  const objects: unknown[] = isObject(json) && Array.isArray(json.items) ? json.items : [json];
  return objects.filter(isObject).map((object) => new Manifest(object));
}

function lastLine(text: string): string {
  return text.trim().split('\n').at(-1) ?? '';
}

function cannotStart(error: NodeJS.ErrnoException): EvenkeelError {
  const why = error.code === 'ENOENT' ? 'it is not on the PATH. Install it, and run drill again' : error.message;
  return new EvenkeelError(`drill needs kubectl, and cannot start it: ${why}.`);
}
