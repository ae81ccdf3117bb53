import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { accessSync, constants, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { listOf } from '../../model/text';
import { Limits } from '../limits';
import { Unrenderable } from './target';

/** One run of a tool, on a private copy of the files that it may see. */
export interface Job {
  /** The first of these that is on the PATH runs, with its arguments. */
  readonly programs: Readonly<Record<string, readonly string[]>>;
  /** By their path in the tool's working folder. */
  readonly files: ReadonlyMap<string, Uint8Array | string>;
  /** What was left out of the copy. If the tool fails, that is the likely cause. */
  readonly gaps?: readonly string[];
}

type Env = Readonly<Record<string, string | undefined>>;

/** Runs Helm and Kustomize for one call of the command, within its limits. */
export class Tools {
  private readonly results = new Map<string, Promise<Buffer>>();
  private readonly found = new Map<string, string | undefined>();
  private deadline?: number;
  private bytes = 0;

  constructor(
    private readonly env: Env,
    private readonly seconds: number = Limits.RENDER_SECONDS,
  ) {}

  /** The same job runs once, so a chart's random passwords are no change between the two sides of a diff. */
  async run({ programs, files, gaps = [] }: Job): Promise<Buffer> {
    const names = Object.keys(programs);
    const name = names.find((each) => this.pathOf(each));
    if (!name) throw new Unrenderable(`${listOf(names)} is not on the PATH`);
    const hash = createHash('sha256').update(JSON.stringify(programs));
    for (const [path, content] of files) hash.update(`${path}\0${content.length}\0`).update(content);
    const key = hash.digest('hex');
    const result = this.results.get(key) ?? this.inCopy(files, (folder) => this.start(name, programs[name], folder));
    this.results.set(key, result);
    return result.catch((error: unknown) => {
      throw gaps.length && error instanceof Unrenderable
        ? new Unrenderable(`${gaps[0]}, and ${name} fails without it`)
        : error;
    });
  }

  private async inCopy(files: Job['files'], work: (folder: string) => Promise<Buffer>): Promise<Buffer> {
    const folder = mkdtempSync(join(tmpdir(), 'evenkeel-render-'));
    try {
      for (const [path, content] of files) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), content);
      }
      return await work(folder);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  private start(name: string, args: readonly string[], cwd: string): Promise<Buffer> {
    const left = (this.deadline ??= Date.now() + Limits.ALL_RENDER_SECONDS * 1000) - Date.now();
    const late = `rendering passed the limit of ${Limits.ALL_RENDER_SECONDS} s in all`;
    if (left <= 0) throw new Unrenderable(late);
    return new Promise((resolve, reject) => {
      const child = spawn(this.pathOf(name) ?? name, args, { cwd, env: sealed(this.env, cwd), stdio: 'pipe' });
      const [output, complaint]: Buffer[][] = [[], []];
      let size = 0;
      const fail = (reason: string): void => {
        clearTimeout(timer);
        child.kill('SIGKILL');
        // A wrapper's own child may hold the pipes open.
        for (const stream of [child.stdout, child.stderr]) stream.destroy();
        reject(new Unrenderable(reason));
      };
      const slow = left < this.seconds * 1000 ? late : `${name} ran for more than ${this.seconds} s`;
      const timer = setTimeout(() => fail(slow), Math.min(left, this.seconds * 1000));
      const keep = (parts: Buffer[]) => (part: Buffer) => {
        parts.push(part);
        size += part.length;
        if (size > Limits.RENDER_MEGABYTES * 2 ** 20) fail(`${name} printed more than ${Limits.RENDER_MEGABYTES} MB`);
      };
      child.stdin.end();
      child.stdout.on('data', keep(output));
      child.stderr.on('data', keep(complaint));
      child.on('error', ({ message }) => fail(`${name} cannot be started: ${message}`));
      child.on('close', (code) => {
        if (code !== 0) return fail(`${name} failed: ${causeIn(Buffer.concat(complaint).toString(), cwd)}`);
        this.bytes += size;
        if (this.bytes > Limits.MEGABYTES * 2 ** 20) return fail(`the output passed ${Limits.MEGABYTES} MB in all`);
        clearTimeout(timer);
        resolve(Buffer.concat(output));
      });
    });
  }

  /** A relative entry of the PATH would find a program in the repository. */
  private pathOf(name: string): string | undefined {
    if (!this.found.has(name)) {
      const folders = (this.env.PATH ?? this.env.Path ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
      const file = process.platform === 'win32' ? `${name}.exe` : name;
      this.found.set(name, folders.map((folder) => join(folder, file)).find(isProgram));
    }
    return this.found.get(name);
  }
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The user's environment, which a version manager's wrapper needs, without their cluster, plugins and repositories. */
function sealed(env: Env, folder: string): Env {
  const none = join(folder, 'none');
  return {
    ...Object.fromEntries(Object.entries(env).filter(([key]) => !/^(?:HELM|KUBE|KUSTOMIZE)/i.test(key))),
    ...{ KUBECONFIG: none, KUBERC: 'off', KUSTOMIZE_PLUGIN_HOME: none, GIT_ALLOW_PROTOCOL: 'none' },
    ...{
      HELM_PLUGINS: none,
      HELM_NO_PLUGINS: '1',
      HELM_CACHE_HOME: none,
      HELM_CONFIG_HOME: none,
      HELM_DATA_HOME: none,
    },
  };
}

const LONGEST_CAUSE = 240;

/** What a tool said, on one line. Both tools put the root cause last. */
function causeIn(stderr: string, folder: string): string {
  const text = stderr
    .slice(Math.max(0, stderr.search(/^error: /im)))
    .slice(0, 20_000)
    .replace(/^error: |^Use --debug.*/gim, '')
    .replaceAll(join(folder, COPY, '/'), '')
    .replace(/\s+/g, ' ')
    .replace(/[. ]+$/, '');
  return text.length > LONGEST_CAUSE ? `...${text.slice(-LONGEST_CAUSE)}` : text || 'it gave no reason';
}

/** The folder of a job that holds the repository's files, apart from what a wrapper may read in the working folder. */
export const COPY = 'source';
