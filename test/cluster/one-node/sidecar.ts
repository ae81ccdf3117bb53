import { until } from '../harness';
import { APP_IMAGE, BUSYBOX_IMAGE } from '../harness/app-image';
import type { Site } from '../harness/site';
import { manifests } from '../setups';
import { withSite } from './cluster';

const KILLED = 137;

/** Deletes a pod, and returns how each container ended, by image. A finalizer keeps the pod there to be read. */
async function endings(site: Site, pod: string): Promise<Map<string, { exitCode: number; finishedAt: string }>> {
  await site.kubectl('patch', 'pod', pod, '-p', '{"metadata":{"finalizers":["example.test/keep"]}}');
  await site.kubectl('delete', 'pod', pod, '--wait=false');
  const statuses = async (): Promise<any[]> => (await site.get('pod', pod)).status.containerStatuses;
  await until('all containers have ended', async () => (await statuses()).every(({ state }) => state.terminated));
  return new Map((await statuses()).map(({ image, state }) => [image, state.terminated]));
}

test.concurrent('the extra container of Drain.auto() exits on SIGTERM, while the app still serves', () =>
  withSite(async (site) => {
    await site.kubectl('label', 'namespace', site.namespace, 'pod-security.kubernetes.io/enforce=restricted');
    await site.deploy(manifests(site, 'Drain.auto()', { route: 'TraefikIngress', stickiness: 'cookie', replicas: 2 }));
    const ended = await endings(site, (await site.pods())[0]);
    const [app, sidecar] = [ended.get(APP_IMAGE)!, ended.get(BUSYBOX_IMAGE)!];
    expect([app.exitCode, sidecar.exitCode]).toEqual([0, 0]);
    expect(Date.parse(app.finishedAt) - Date.parse(sidecar.finishedAt)).toBeGreaterThan(5000);
  }),
);

test.concurrent('control: BusyBox as process 1 ignores SIGTERM, and is killed', () =>
  withSite(async (site) => {
    const containers = [{ name: 'listener', image: BUSYBOX_IMAGE, command: ['httpd', '-f', '-p', '8080'] }];
    const metadata = { name: 'plain', namespace: site.namespace };
    await site.cluster.apply({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata,
      spec: { containers, terminationGracePeriodSeconds: 3 },
    });
    await site.kubectl('wait', '--for=condition=Ready', '--timeout=180s', 'pod/plain');
    expect((await endings(site, 'plain')).get(BUSYBOX_IMAGE)).toMatchObject({ exitCode: KILLED });
  }),
);
