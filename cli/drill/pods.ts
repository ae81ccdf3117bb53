import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, jsonIn, Manifest } from '../../engine/model/manifest';
import { now } from './load/clock';
import type { LiveWorkload } from './workload';

/** A pod's life. Each time is when we heard of the event, on our own clock: the cluster's stamps are whole seconds. */
export interface Pod {
  readonly name: string;
  readonly uid: string;
  /** Absent for a pod that was there from the start, as is `readyAt`. */
  readonly createdAt?: number;
  ip?: string;
  ready: boolean;
  readyAt?: number;
  deletedAt?: number;
  /** When the last of its containers had ended. */
  exitedAt?: number;
  goneAt?: number;
}

const REWATCH_MS = 1000;

/** Follows one workload's pods. */
export class Pods {
  /** Whether the watch broke off, so that some times are late. */
  interrupted = false;

  private readonly byUid = new Map<string, Pod>();
  private readonly byName = new Map<string, Pod>();
  private listed = false;

  constructor(private readonly workload: LiveWorkload) {}

  get all(): Pod[] {
    return [...this.byUid.values()];
  }

  get serving(): Pod[] {
    return this.all.filter((pod) => pod.ready && !pod.deletedAt);
  }

  /** The latest pod with this name or address. */
  named(word: string): Pod | undefined {
    return this.byName.get(word);
  }

  async list(): Promise<void> {
    for (const manifest of await this.fetch()) this.see(manifest);
    this.listed = true;
  }

  /** Never rejects. A proxy before the API server may end a watch at any time. */
  async watch(signal: AbortSignal): Promise<void> {
    const { kubectl, selector } = this.workload;
    const args = ['get', 'pods', `--selector=${selector}`, '--watch', '--output-watch-events', '--output=json'];
    while (!signal.aborted) {
      // A new watch does not tell of a pod that went just before it began, so those are looked for once it runs.
      let caughtUp: Promise<unknown> | undefined;
      await kubectl.follow(args, signal, (line) => {
        if (this.interrupted) caughtUp ??= this.fetch().catch(() => undefined);
        this.hear(jsonIn(line));
      });
      await caughtUp;
      if (signal.aborted) return;
      this.interrupted = true;
      await sleep(REWATCH_MS, undefined, { signal })
        .then(() => this.list())
        .catch(() => undefined);
    }
  }

  /** Gets the pods, and marks as gone those known ones that are no longer among them. */
  private async fetch(): Promise<Manifest[]> {
    const known = this.all;
    const found = await this.workload.kubectl.get('pods', `--selector=${this.workload.selector}`);
    const uids = new Set(found.map(uidOf));
    for (const pod of known) if (!uids.has(pod.uid)) markGone(pod);
    return found;
  }

  private hear(event: unknown): void {
    if (!isObject(event) || !isObject(event.object)) return;
    const pod = this.see(new Manifest(event.object));
    if (pod && event.type === 'DELETED') markGone(pod);
  }

  private see(manifest: Manifest): Pod | undefined {
    const status = manifest.get('status');
    const isDeleted = manifest.get('metadata', 'deletionTimestamp').exists;
    const hasEnded = ['Succeeded', 'Failed'].includes(status.get('phase').string ?? '');
    const uid = uidOf(manifest);
    if (!this.byUid.has(uid) && this.workload.owns(manifest) && !isDeleted && !hasEnded) {
      this.byUid.set(uid, { name: manifest.name, uid, ready: false, createdAt: this.listed ? now() : undefined });
    }
    const pod = this.byUid.get(uid);
    if (!pod) return undefined;

    const readiness = status.get('conditions').items.find((each) => each.get('type').string === 'Ready');
    pod.ready = readiness?.get('status').string === 'True';
    if (pod.ready && pod.createdAt) pod.readyAt ??= now();
    if (isDeleted) pod.deletedAt ??= now();
    if (isDeleted && hasEnded) pod.exitedAt ??= now();
    if (!manifest.get('spec', 'hostNetwork').boolean) pod.ip = status.get('podIP').string ?? pod.ip;
    if (!isDeleted) for (const word of [pod.name, pod.ip]) if (word) this.byName.set(word, pod);
    return pod;
  }
}

function uidOf(manifest: Manifest): string {
  return manifest.get('metadata', 'uid').string ?? '';
}

function markGone(pod: Pod): void {
  pod.goneAt ??= now();
  pod.deletedAt ??= pod.goneAt;
  pod.exitedAt ??= pod.goneAt;
}
