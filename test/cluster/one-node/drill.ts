import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from '../../../scripts/bundle';
import { folderWith } from '../../cli/support';
import { handWritten } from '../controls';
import { until } from '../harness';
import { NODE_IP } from '../harness/cluster';
import { NAME, type Site } from '../harness/site';
import { launch, type Wish } from '../setups';
import { withSite } from './cluster';

const WISH: Wish = { route: 'TraefikIngress', replicas: 2 };

const folder = folderWith({});
beforeAll(() => {
  symlinkSync(join(__dirname, '../../../node_modules'), join(folder, 'node_modules'));
  return bundle(join(folder, 'lib'));
});

/** Each request takes 2.5 s, so a pod that stops at once is sure to have some open. */
function drill(site: Site, kind: string, { port = site.viaTraefik().port, flags = '' } = {}) {
  const call = `drill ${kind}/${NAME} -n ${site.namespace} --context local --yes --address ${NODE_IP}
    --url http://${site.host}:${port}/slow --method POST --rate 20 --baseline 1 --watch-after 2 --timeout 180 ${flags}`;
  return site.cluster.run([process.execPath, join(folder, 'lib/cli/main.js'), ...call.trim().split(/\s+/)]);
}

async function resultOf(site: Site, kind: string, flags = '') {
  const { status, stdout, stderr } = await drill(site, kind, { flags: `--format json ${flags}` });
  if (!stdout) throw new Error(stderr);
  const result = JSON.parse(stdout);
  const gone = result.pods.filter((pod: any) => 'gone' in pod).map((pod: any) => pod.name);
  return { status, gone: gone.sort(), rules: result.causes.map((cause: any) => cause.rule), ...result };
}

test.concurrent('drill exits 0 on our app, whose pods it replaces', () =>
  withSite(async (site) => {
    const { pods } = await launch(site, 'Drain.auto()', WISH);
    const result = await resultOf(site, 'deployment');
    expect(result).toMatchObject({ status: 0, losses: [], gone: pods.sort(), reach: { shown: true } });
    expect(result.summary.sent).toBeGreaterThan(200);
    expect((await site.pods()).filter((pod) => pods.includes(pod))).toEqual([]);
  }),
);

test.concurrent('drill exits 1 on a naive app, and names the missing delay', () =>
  withSite(async (site) => {
    const { pods } = await launch(site, 'Naive', WISH);
    const { status, stdout } = await drill(site, 'deployment');
    expect(stdout).toMatch(/no-shutdown-delay, at Deployment\/web \S+\.lifecycle\.preStop/);
    expect(stdout).toContain('drain: Drain.auto()');
    expect(stdout).toMatch(new RegExp(`(${pods.join('|')}) +(as it stopped|after it had exited)`));
    expect(status).toBe(1);
  }),
);

test.concurrent('drill exits 2 on a dead URL and on a paused Deployment, and restarts nothing', () =>
  withSite(async (site) => {
    const { pods } = await launch(site, 'Naive', { ...WISH, replicas: 1 });
    const dead = await drill(site, 'deployment', { port: 1 });
    expect(dead).toMatchObject({ status: 2, stdout: expect.stringMatching(/baseline failed.*connection refused/) });
    await site.kubectl('rollout', 'pause', `deployment/${NAME}`);
    expect(await drill(site, 'deployment')).toMatchObject({ status: 2, stderr: expect.stringContaining('is paused') });
    expect(await site.pods()).toEqual(pods);
  }),
);

/** The naive app as another kind of workload. */
async function launchAs(site: Site, kind: string, spec: object): Promise<string[]> {
  const [deployment, ...rest]: any[] = handWritten(site, WISH);
  const { selector, template } = deployment.spec;
  await site.cluster.apply(
    [{ ...deployment, kind, spec: { selector, template, ...spec } }, ...rest],
    '-n',
    site.namespace,
  );
  await until('a pod exists', async () => (await site.pods()).length > 0);
  await site.kubectl('rollout', 'status', `${kind}/${NAME}`, '--timeout=180s');
  return site.reachable(site.viaTraefik());
}

test.concurrent('drill scales a StatefulSet down, and back', () =>
  withSite(async (site) => {
    await launchAs(site, 'StatefulSet', { replicas: 2, serviceName: NAME });
    const result = await resultOf(site, 'statefulset', '--action scale-down');
    expect(result).toMatchObject({ status: 1, gone: ['web-1'], rules: expect.arrayContaining(['no-shutdown-delay']) });
    expect((await site.get(`statefulset/${NAME}`)).spec.replicas).toBe(2);
  }),
);

test.concurrent("drill evicts a DaemonSet's pod", () =>
  withSite(async (site) => {
    const pods = await launchAs(site, 'DaemonSet', {});
    expect(await resultOf(site, 'daemonset', '--action evict')).toMatchObject({ status: 1, gone: pods });
  }),
);
