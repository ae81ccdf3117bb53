import { runClient } from '../harness/clients';
import { record, type Setup } from '../harness/measurements';
import { launch, type Wish } from '../setups';
import { withSite } from './cluster';

const PROXIES = ['TraefikIngress', 'TraefikGateway', 'NginxIngress'] as const;
const CLIENTS = 50;

/** The pod of each socket.io client that connected and upgraded, and the error of each other. */
function connect(setup: Setup, wish: Wish): Promise<{ pods: string[]; errors: unknown[] }> {
  return withSite(async (site) => {
    const { target } = await launch(site, setup, { ...wish, env: { SOCKETS: 'socket.io' } });
    const attempts = await runClient(site.cluster, 'connect', { target, clients: CLIENTS });
    const pods = attempts.flatMap(({ pod }) => pod ?? []);
    record(`socket.io handshakes, ${wish.route}`, setup, CLIENTS - pods.length, CLIENTS);
    return { pods, errors: attempts.flatMap(({ error }) => error ?? []) };
  });
}

test.concurrent.each(PROXIES)('%s: all socket.io clients connect and upgrade, on all three pods', async (route) => {
  const { pods, errors } = await connect('Drain.auto()', { route, stickiness: 'cookie' });
  expect(errors).toEqual([]);
  expect(pods).toHaveLength(CLIENTS);
  expect(new Set(pods).size).toBe(3);
});

test.concurrent.each(PROXIES)('control: %s: with sessionAffinity: ClientIP alone, most fail', async (route) => {
  const { pods, errors } = await connect('Naive', { route, stickiness: 'clientIp' });
  expect(pods.length).toBeLessThan(CLIENTS / 2);
  expect(errors).toContain(400);
});
