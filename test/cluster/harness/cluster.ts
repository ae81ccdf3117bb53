import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const SCRIPT = join(__dirname, '..', 'cluster.sh');

/** The nodes of a cluster of three. A cluster of one has the first. */
export const NODES: readonly string[] = ['node', 'node2', 'node3'];

export function nodeAddress(node: string): string {
  return `10.200.0.${NODES.indexOf(node) + 1}`;
}

/** The first node's address: node ports and Traefik answer there. */
export const NODE_IP = nodeAddress(NODES[0]);

/** A host on the nodes' network that is no node. */
export const OUTSIDE_IP = '10.200.0.254';

export interface Size {
  /** etcd and kube-apiserver alone: no pod runs. */
  readonly apiOnly?: boolean;
  readonly nodes?: 1 | 3;
}

/** Where a command runs: on the first node, or on the outside host. */
export interface Place {
  readonly outside?: boolean;
}

/** A program that runs beside the tests. */
export interface Daemon {
  /** Throws the end of its output, if it has ended. */
  assertRunning(): void;
  stop(): void;
}

/** YAML text, or objects. */
export type Manifests = string | object | object[];

export interface Outcome {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Gives the calling test file a cluster of its own. */
export function useCluster(size: Size = {}): Cluster {
  const cluster = new Cluster();
  beforeAll(() => cluster.start(size));
  afterAll(() => cluster.stop());
  return cluster;
}

export class Cluster {
  private readonly env = {
    ...process.env,
    TMPDIR: tmpdir(),
    CLUSTER_NAME: randomBytes(4).toString('hex'),
    // Nothing in the cluster has use for these, and reading them triples the start-up of each client.
    NODE_EXTRA_CA_CERTS: undefined,
  };
  /** The cluster's state. What is put here is deleted with it. */
  readonly folder = join(tmpdir(), `k8s-cluster-${this.env.CLUSTER_NAME}`);
  private holder?: { process: ChildProcessWithoutNullStreams; ended: Promise<Outcome> };

  /** The holder is detached and waits on a pipe, so it cleans up even if this process is killed. */
  async start({ apiOnly, nodes = 1 }: Size): Promise<void> {
    if (process.platform !== 'linux') throw new Error('The cluster suite needs Linux and root. Use a Debian machine.');
    const size = apiOnly ? ['--api-only'] : ['--nodes', String(nodes)];
    const holder = spawn(SCRIPT, ['hold', ...size], { env: this.env, detached: true });
    this.holder = { process: holder, ended: outcomeOf(holder) };
    const first = await Promise.race([once(holder.stdout, 'data'), this.holder.ended]);
    if ('stderr' in first) throw new Error(first.stderr);
  }

  async stop(): Promise<void> {
    this.holder?.process.stdin.end();
    await this.holder?.ended;
  }

  /** Starts a command. It ends with the cluster at the latest. */
  spawn(command: string[], { outside }: Place = {}): ChildProcessWithoutNullStreams {
    return spawn(SCRIPT, [outside ? 'outside' : 'exec', ...command], { env: this.env });
  }

  /** Starts a server. It is stopped through its standard input, since a signal would reach only `nsenter`. */
  daemon(command: string[], place?: Place): Daemon {
    const child = this.spawn(
      ['bash', '-c', 'exec 3<&0; (read -r <&3; kill $$) >&- 2>&- & exec "$@"', '-', ...command],
      place,
    );
    let log = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log = (log + text).slice(-4000)));
    return {
      assertRunning() {
        if ((child.exitCode ?? child.signalCode) !== null) throw new Error(`${command.join(' ')} ended:\n${log}`);
      },
      stop: () => void child.stdin.destroy(),
    };
  }

  /** Runs a command, and reports how it ended without judging it. */
  run(command: string[], input: Manifests = '', place?: Place): Promise<Outcome> {
    const child = this.spawn(command, place);
    const outcome = outcomeOf(child);
    child.stdin.end(asText(input));
    return outcome;
  }

  /** Runs kubectl and returns its output; throws if it fails. */
  async kubectl(args: string[], input?: Manifests): Promise<string> {
    return succeeded(`kubectl ${args.join(' ')}`, await this.tryKubectl(args, input));
  }

  /** Runs kubectl where a refusal is a possible answer. */
  tryKubectl(args: string[], input?: Manifests): Promise<Outcome> {
    return this.run(['kubectl', ...args], input);
  }

  /** `kubectl apply` under strict validation. */
  apply(manifests: Manifests, ...flags: string[]): Promise<string> {
    return this.kubectl(['apply', '--validate=strict', '-f', '-', ...flags], manifests);
  }

  /** `kubectl get`, parsed: `get('shop', 'service/web')`. */
  async get(namespace: string, ...what: string[]): Promise<any> {
    return JSON.parse(await this.kubectl(['get', '-n', namespace, '-o', 'json', ...what]));
  }

  /** Makes a namespace that admits pods at once, also where no controller runs to add its service account. */
  async namespace(name: string, labels: Record<string, string> = {}): Promise<string> {
    const objects = [
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } },
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace: name } },
    ];
    await this.apply(objects, '--server-side');
    return name;
  }

  /** Makes an image, with no shell, that runs `main.js` of the folder on Node. */
  async image(tag: string, folder: string): Promise<void> {
    succeeded(`image ${tag}`, await outcomeOf(spawn(SCRIPT, ['image', tag, folder], { env: this.env })));
  }
}

/** Collects a child's output until it ends. */
export async function outcomeOf(child: ChildProcessWithoutNullStreams): Promise<Outcome> {
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', (error) => (output.stderr += `standard input: ${error.message}\n`));
  const [status] = await once(child, 'close');
  return { status, ...output };
}

/** The output of a command that had to succeed. */
export function succeeded(what: string, { status, stdout, stderr }: Outcome): string {
  if (status !== 0) throw new Error(`${what} ended with status ${status}:\n${stderr || stdout}`);
  return stdout;
}

function asText(input: Manifests): string {
  if (typeof input === 'string') return input;
  return [input]
    .flat()
    .map((object) => `---\n${JSON.stringify(object)}\n`)
    .join('');
}
