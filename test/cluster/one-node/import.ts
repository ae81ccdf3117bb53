import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Duration } from 'cdk8s';
import type { Construct } from 'constructs';
import { buildSync } from 'esbuild';
import * as library from 'evenkeel';
import { evenkeel, folderWith } from '../../cli/support';
import { APP_IMAGE } from '../harness/app-image';
import { type Load, runClient } from '../harness/clients';
import { recordLoad } from '../harness/measurements';
import { NAME, type Site } from '../harness/site';
import { withSite } from './cluster';

const REQUESTS = 5000;
const LONGEST_REQUEST = 3;
const KINDS = 'deployments,services,ingresses';

/** An app with a selector, names and ports that are not ours, and with no drain. */
function handWritten({ host }: Site): object[] {
  const labels = { app: 'store', tier: 'front' };
  const container = {
    name: 'server',
    image: APP_IMAGE,
    ports: [{ name: 'node', containerPort: 3000 }],
    readinessProbe: { httpGet: { path: '/', port: 'node' }, periodSeconds: 2, timeoutSeconds: 10 },
  };
  const template = { metadata: { labels }, spec: { containers: [container] } };
  const backend = { service: { name: 'store-svc', port: { name: 'site' } } };
  const rules = [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }];
  const ports = [{ name: 'site', port: 8000, targetPort: 'node' }];
  return [
    ['apps/v1', 'Deployment', NAME, { replicas: 2, selector: { matchLabels: labels }, template }],
    ['v1', 'Service', 'store-svc', { type: 'NodePort', selector: { app: 'store' }, ports }],
    ['networking.k8s.io/v1', 'Ingress', 'storefront', { ingressClassName: 'traefik', rules }],
  ].map(([apiVersion, kind, name, spec]) => ({ apiVersion, kind, metadata: { name }, spec }));
}

/** The two props that the other scenarios set as well. Their defaults would add minutes. */
class QuickWebApp extends library.WebApp {
  constructor(scope: Construct, id: string, props: library.WebAppProps) {
    const quick = { longestRequest: Duration.seconds(LONGEST_REQUEST), settlingTime: Duration.seconds(0) };
    super(scope, id, { ...props, ...quick });
  }
}

/** Exports the live app, imports it, and runs the program that was written. */
async function imported(site: Site): Promise<string> {
  const folder = folderWith({ 'live.yaml': await site.kubectl('get', KINDS, '-o', 'yaml') });
  const run = await evenkeel([
    'import',
    join(folder, 'live.yaml'),
    '--out',
    join(folder, 'project'),
    '--dependency',
    'file:evenkeel.tgz',
  ]);
  expect(run).toMatchObject({ code: 0 });
  const entryPoints = [join(folder, 'project/apps/platform.ts')];
  const [{ text }] = buildSync({
    entryPoints,
    bundle: true,
    packages: 'external',
    format: 'cjs',
    write: false,
  }).outputFiles;
  const load = (name: string) => (name === 'evenkeel' ? { ...library, WebApp: QuickWebApp } : jest.requireActual(name));
  const program = { exports: {} as Record<string, (app: Construct) => void> };
  new Function('require', 'module', text)(load, program);
  const app = new library.GitOpsApp();
  program.exports.production(app);
  expect(app.node.findAll().filter((each) => each instanceof QuickWebApp)).toHaveLength(1);
  return app.synthYaml();
}

async function identities(site: Site): Promise<object[]> {
  const { items } = await site.get(KINDS);
  return items.map(({ kind, metadata: { name, uid }, spec: { clusterIP, ports } }: any) => ({
    kind,
    name,
    uid,
    clusterIP,
    ports,
  }));
}

/** Sends requests while `replace` takes all of the pods away. */
async function underLoad(site: Site, replace: (pods: string[]) => Promise<unknown>): Promise<Load> {
  const target = site.viaTraefik();
  const pods = await site.reachable(target);
  const load = await runClient(site.cluster, 'load', { target, keepAlive: true, atLeast: REQUESTS }, async () => {
    await replace(pods);
    await site.gone(pods);
  });
  expect(load.total).toBeGreaterThanOrEqual(REQUESTS);
  expect(Object.keys(load.pods)).toEqual(expect.arrayContaining(pods));
  return load;
}

function restart(site: Site): Promise<Load> {
  return underLoad(site, async () => {
    await site.kubectl('rollout', 'restart', `deployment/${NAME}`);
    await site.rolledOut();
  });
}

/** The steps of docs/import.md: the old pods have no drain, so they leave the Service before they are stopped. */
async function takeOverInSteps(site: Site, manifests: string, pods: string[]): Promise<void> {
  await site.kubectl('rollout', 'pause', `deployment/${NAME}`);
  await site.kubectl('delete', 'replicasets', '-l', 'app=store', '--cascade=orphan');
  await site.cluster.apply(manifests);
  await site.kubectl('rollout', 'resume', `deployment/${NAME}`);
  await site.rolledOut();
  await site.kubectl('label', 'pods', ...pods, 'app-');
  await sleep((10 + LONGEST_REQUEST) * 1000);
  await site.kubectl('delete', 'pods', ...pods);
}

test.concurrent('an imported app keeps its objects, and its next rollout loses no request', () =>
  withSite(async (site) => {
    await site.deploy(handWritten(site));
    const [before, manifests] = [await identities(site), await imported(site)];
    const pods = await site.pods();
    await site.deploy(manifests);
    await site.gone(pods);
    expect(await identities(site)).toEqual(before);
    const load = await restart(site);
    recordLoad('Rollout, imported app', 'Drain.auto()', load);
    expect(load.failures).toEqual([]);
  }),
);

test.concurrent('control: the same rollout loses requests before the import', () =>
  withSite(async (site) => {
    await site.deploy(handWritten(site));
    const load = await restart(site);
    recordLoad('Rollout, imported app', 'Naive', load);
    expect(load.failures).not.toEqual([]);
  }),
);

test.concurrent('a takeover in steps loses no request', () =>
  withSite(async (site) => {
    await site.deploy(handWritten(site));
    const [before, manifests] = [await identities(site), await imported(site)];
    const load = await underLoad(site, (pods) => takeOverInSteps(site, manifests, pods));
    recordLoad('Takeover, in steps', 'Drain.auto()', load);
    expect(load.failures).toEqual([]);
    expect(await identities(site)).toEqual(before);
  }),
);

test.concurrent('control: a takeover in one apply loses requests, as the old pods have no drain', () =>
  withSite(async (site) => {
    await site.deploy(handWritten(site));
    const manifests = await imported(site);
    const load = await underLoad(site, () => site.deploy(manifests));
    recordLoad('Takeover, in one apply', 'Drain.auto()', load);
    expect(load.failures).not.toEqual([]);
  }),
);
