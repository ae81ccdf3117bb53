import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chart, Duration } from 'cdk8s';
import {
  Certificate,
  Drain,
  ExternalTrafficPolicy,
  GitOpsApp,
  LoadBalancerProvider,
  NginxIngress,
  ServiceLoadBalancer,
  Stickiness,
  StickyWebApp,
  TraefikGateway,
  TraefikIngress,
  WebApp,
  type WebAppProps,
} from 'evenkeel';
import { run } from '../../cli/run';
import { toYaml } from '../../constructs/output/yaml';
import { BUSYBOX } from '../../engine/model/pod-stop';
import { type ControlProps, handWritten, selectorOf } from './controls';
import { APP_IMAGE, BUSYBOX_IMAGE } from './harness/app-image';
import type { Target } from './harness/clients';
import type { Manifests } from './harness/cluster';
import { type Layer4, type NodeChoice, startLayer4 } from './harness/layer4';
import type { Setup } from './harness/measurements';
import { NAME, type Site } from './harness/site';

/** What a scenario asks of its app, whoever writes the manifests. */
export interface Wish extends Omit<ControlProps, 'preStop'> {
  readonly tlsPort?: number;
  /** Leaves the namespace to `kubectl -n`. */
  readonly noNamespace?: boolean;
  /** Puts a layer 4 balancer in front of the node port. */
  readonly layer4?: NodeChoice;
  /** Props that replace the usual ones. Hand-written manifests have none. */
  readonly props?: Partial<WebAppProps>;
}

const BALANCERS = {
  TraefikIngress: () => new TraefikIngress(),
  TraefikGateway: () => new TraefikGateway(),
  NginxIngress: () => new NginxIngress(),
  // The suite's layer 4 balancer checks its nodes as often as GKE's does.
  ServiceLoadBalancer: ({ local, layer4 }: Wish) =>
    new ServiceLoadBalancer({
      provider: layer4 && LoadBalancerProvider.GKE,
      externalTrafficPolicy: local ? ExternalTrafficPolicy.LOCAL : undefined,
    }),
};

/** Whether a setup's manifests are written by hand, and not by the constructs. */
export function isHandWritten(setup: Setup): boolean {
  return setup === 'Naive' || setup === 'preStop sleep';
}

/** The manifests for a wish: hand-written ones for a control, or else what the constructs synthesize. */
export function manifests(site: Site, setup: Setup, wish: Wish): Manifests {
  if (isHandWritten(setup)) return handWritten(site, { ...wish, preStop: setup !== 'Naive' });
  return program(site, setup, wish).synthYaml();
}

/** The wish, stated with the constructs. */
export function program(site: Site, setup: Setup, wish: Wish, outdir?: string): GitOpsApp {
  const inApp = setup === 'Drain.inApp()';
  const props: WebAppProps = {
    image: APP_IMAGE,
    port: 3000,
    tlsPort: wish.tlsPort,
    replicas: wish.replicas ?? 3,
    balancer: BALANCERS[wish.route](wish),
    hosts: [site.host],
    certificate: wish.tlsSecret ? Certificate.fromSecret(wish.tlsSecret) : undefined,
    env: { ...wish.env, ...(inApp && { DRAIN: 'true' }) },
    drain: inApp ? Drain.inApp() : Drain.auto({ sidecarImage: BUSYBOX_IMAGE }),
    longestRequest: Duration.seconds(3),
    settlingTime: Duration.seconds(0), // the default would add 30 s to each step of each rollout
    resources: { requests: { cpu: '10m', memory: '16Mi' } }, // one small machine holds the pods of five scenarios
    nodeSelector: selectorOf(wish.node),
    kubernetesVersion: '1.34',
    ...wish.props,
  };
  const app = new GitOpsApp({ outdir });
  const chart = new Chart(app, 'site', wish.noNamespace ? {} : { namespace: site.namespace });
  const webSockets = wish.env?.SOCKETS !== undefined;
  if (webSockets && wish.stickiness) new StickyWebApp(chart, NAME, props);
  else new WebApp(chart, NAME, { ...props, webSockets, stickiness: wish.stickiness && Stickiness[wish.stickiness]() });
  return app;
}

/** The naive manifests after `evenkeel fix --write`. The cluster pulls no image, so it gets its own BusyBox. */
async function fixedNaive(site: Site, wish: Wish): Promise<string> {
  const cwd = mkdtempSync(join(site.cluster.folder, 'fix-'));
  writeFileSync(join(cwd, 'app.yaml'), toYaml(handWritten(site, wish)));
  let said = '';
  const say = (text: string) => void (said += text);
  const io = { cwd, stdout: say, stderr: say, stdin: () => undefined, env: {}, isTTY: false };
  if (await run(['fix', 'app.yaml', '--write', '--fail-on', 'warning'], io)) throw new Error(said);
  return readFileSync(join(cwd, 'app.yaml'), 'utf8').replace(BUSYBOX, BUSYBOX_IMAGE);
}

async function deploy(site: Site, setup: Setup, wish: Wish): Promise<void> {
  await site.deploy(setup === 'fix --write' ? await fixedNaive(site, wish) : manifests(site, setup, wish));
}

export interface Launched {
  readonly target: Target;
  readonly pods: string[];
  readonly layer4?: Layer4;
}

/** Deploys the app, and waits until all its pods answer on the wish's route. */
export async function launch(site: Site, setup: Setup, wish: Wish): Promise<Launched> {
  await deploy(site, setup, wish);
  const layer4 = wish.layer4 && (await startLayer4(site, wish.layer4));
  const target =
    layer4?.target ?? (wish.route === 'ServiceLoadBalancer' ? await site.viaNodePort() : site.viaTraefik());
  return { target, layer4, pods: await site.reachable(target) };
}

/** Applies a new version, and waits until the last old pod is gone. */
export async function rollOut(site: Site, setup: Setup, wish: Wish, oldPods: string[]): Promise<void> {
  await deploy(site, setup, { ...wish, env: { ...wish.env, VERSION: '2' } });
  await site.gone(oldPods);
}
