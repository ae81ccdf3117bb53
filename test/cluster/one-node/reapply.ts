import { NAME, type Site } from '../harness/site';
import { manifests, type Wish } from '../setups';
import { withSite } from './cluster';

const WISHES: Wish[] = [
  { route: 'ServiceLoadBalancer', replicas: 2 },
  { route: 'TraefikIngress', stickiness: 'cookie', tlsSecret: 'tls', replicas: 2 },
  { route: 'TraefikGateway', stickiness: 'cookie', tlsSecret: 'tls', replicas: 2 },
];

/** All that the server allocated, and that a harmless write must leave alone. */
async function allocations(site: Site) {
  await site.rolledOut();
  const { items } = await site.get('services,replicasets,pods');
  const all = (kind: string): any[] => items.filter((item: any) => item.kind === kind);
  return {
    clusterIps: all('Service').map(({ spec }) => spec.clusterIP),
    nodePorts: all('Service').flatMap(({ spec }) => spec.ports.flatMap((port: any) => port.nodePort ?? [])),
    replicaSets: all('ReplicaSet').map(({ metadata }) => metadata.uid),
    containers: all('Pod').flatMap(({ status }) => status.containerStatuses.map((each: any) => each.containerID)),
  };
}

test.concurrent.each(WISHES)('$route: writing the same output again changes nothing', (wish) =>
  withSite(async (site) => {
    const write = (...command: string[]) =>
      site.cluster.kubectl([...command, '-f', '-'], manifests(site, 'Drain.auto()', wish));
    await write('apply');
    const first = await allocations(site);
    expect(first.nodePorts).toHaveLength(wish.route === 'ServiceLoadBalancer' ? 1 : 0);
    expect(first.containers.length).toBeGreaterThanOrEqual(2);

    for (const mode of [[], ['--server-side']]) {
      await write('apply', ...mode);
      expect(await allocations(site)).toEqual(first);
      expect(await write('diff', ...mode)).toBe('');
    }
    await write('replace');
    expect(await allocations(site)).toEqual(first);
  }),
);

test.concurrent('control: a renamed port shows in the diff, and under replace it gets a new node port', () =>
  withSite(async (site) => {
    await site.deploy(manifests(site, 'Drain.auto()', WISHES[0]));
    const first = await allocations(site);
    const renamed = JSON.parse(await site.kubectl('apply', 'view-last-applied', `service/${NAME}`, '-o', 'json'));
    renamed.spec.ports[0].name = 'renamed';

    expect((await site.cluster.tryKubectl(['diff', '-f', '-'], renamed)).stdout).toContain('renamed');
    await site.cluster.kubectl(['replace', '-f', '-'], renamed);
    expect((await allocations(site)).nodePorts).not.toEqual(first.nodePorts);
  }),
);
