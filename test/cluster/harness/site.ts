import { buildAppImage } from './app-image';
import { runClient, type Target } from './clients';
import { type Cluster, type Daemon, type Manifests, NODE_IP, type Size, useCluster } from './cluster';
import { startTraefik, TRAEFIK_PORTS } from './traefik';

/** Every scenario names its Deployment and its Service so. */
export const NAME = 'web';

const WAIT = '--timeout=180s';
/** What would run on, or be read by Traefik and kube-proxy at each later change. */
const KINDS =
  'deployments,replicasets,statefulsets,daemonsets,services,ingresses,httproutes,grpcroutes,gateways,traefikservices';

/** Runs a scenario on a new site, which is removed afterwards. */
export interface WithSite {
  <T>(scenario: (site: Site) => Promise<T>): Promise<T>;
  /** The same with several sites, for a disruption that they share. */
  several<T>(count: number, scenario: (sites: Site[]) => Promise<T>): Promise<T>;
  readonly cluster: Cluster;
}

/** Gives the calling test file a whole cluster with Traefik and the app's image. */
export function useSites(size?: Size): WithSite {
  const cluster = useCluster(size);
  let made = 0;
  beforeAll(() => Promise.all([startTraefik(cluster), buildAppImage(cluster)]));

  async function several<T>(count: number, scenario: (sites: Site[]) => Promise<T>): Promise<T> {
    const sites = Array.from({ length: count }, () => new Site(cluster, ++made));
    await Promise.all(sites.map(({ namespace }) => cluster.namespace(namespace)));
    try {
      return await scenario(sites);
    } catch (error) {
      const histories = await Promise.all(sites.map((site) => site.history()));
      throw new Error([(error as Error).message, ...histories].join('\n\n'), { cause: error });
    } finally {
      await Promise.all(sites.map((site) => site.remove()));
    }
  }

  const one = <T>(scenario: (site: Site) => Promise<T>) => several(1, ([site]) => scenario(site));
  return Object.assign(one, { several, cluster });
}

/** One app, with a namespace and a host of its own, so that scenarios can run side by side. */
export class Site {
  readonly namespace: string;
  readonly host: string;
  private readonly daemons: Daemon[] = [];

  constructor(
    readonly cluster: Cluster,
    readonly number: number,
  ) {
    this.namespace = `site-${number}`;
    this.host = `${this.namespace}.example.test`;
  }

  /** Has the program stopped when the site is removed. */
  keep(daemon: Daemon): void {
    this.daemons.push(daemon);
  }

  /** Nothing is sent to the pods any more, so they need not sit out their drain. */
  async remove(): Promise<void> {
    for (const daemon of this.daemons) daemon.stop();
    await this.kubectl('delete', KINDS, '--all', '--wait=false');
    await this.kubectl('delete', 'pods', '--all', '--now', '--wait=false');
  }

  kubectl(...args: string[]): Promise<string> {
    return this.cluster.kubectl(['-n', this.namespace, ...args]);
  }

  get(...what: string[]): Promise<any> {
    return this.cluster.get(this.namespace, ...what);
  }

  /** Applies the manifests, and waits until all pods of that version are available. */
  async deploy(manifests: Manifests, ...flags: string[]): Promise<void> {
    await this.cluster.apply(manifests, '-n', this.namespace, ...flags);
    await this.rolledOut();
  }

  async rolledOut(): Promise<void> {
    await this.kubectl('rollout', 'status', `deployment/${NAME}`, WAIT);
  }

  /** What happened to the pods, for the message of a failed test: the cluster is gone by the time it is read. */
  async history(): Promise<string> {
    const columns = 'custom-columns=FIRST:firstTimestamp,OBJECT:involvedObject.name,MESSAGE:message';
    const events = await this.kubectl('get', 'events', '--field-selector=reason!=MissingClusterDNS', '-o', columns);
    return events + (await this.cluster.tryKubectl(['logs', '-n', this.namespace, `deployment/${NAME}`])).stdout;
  }

  async pods(): Promise<string[]> {
    return (await this.get('pods')).items.map((pod: any) => pod.metadata.name);
  }

  /** The node of each pod, sorted. */
  async nodes(): Promise<string[]> {
    return (await this.get('pods')).items.map((pod: any) => pod.spec.nodeName).sort();
  }

  async gone(pods: string[]): Promise<void> {
    await this.kubectl('wait', '--for=delete', WAIT, ...pods.map((pod) => `pod/${pod}`));
  }

  /** The way in through Traefik; with `ca`, over TLS. */
  viaTraefik(ca?: string): Target {
    return { address: NODE_IP, port: ca ? TRAEFIK_PORTS.https : TRAEFIK_PORTS.http, host: this.host, ca };
  }

  /** The way in that a layer 4 balancer takes. */
  async viaNodePort(): Promise<Target> {
    return { address: NODE_IP, port: (await this.get(`service/${NAME}`)).spec.ports[0].nodePort, host: this.host };
  }

  /** Waits until every pod has answered through the target, and returns their names. */
  async reachable(target: Target): Promise<string[]> {
    const pods = await this.pods();
    const { silent, last } = await runClient(this.cluster, 'reach', { target, pods });
    if (silent.length > 0) throw new Error(`No answer from ${silent.join(', ')}. Last: ${JSON.stringify(last)}`);
    return pods;
  }
}
