import { type Load, runClient } from '../harness/clients';
import { NODE_IP } from '../harness/cluster';
import { record, recordLoad, type Setup, sum } from '../harness/measurements';
import type { Site } from '../harness/site';
import { until } from '../harness';
import { launch, manifests, rollOut, type Wish } from '../setups';
import { withSite } from './cluster';

const REQUESTS = 5000;

interface Scenario {
  readonly name: string;
  readonly wish: Wish;
  /** Takes pods away, and resolves when they are gone. */
  readonly disrupt?: typeof rollOut;
  readonly newConnections?: boolean;
  readonly losing: Setup[];
  readonly safe: Setup[];
}

const STICKY: Wish = { route: 'TraefikIngress', stickiness: 'cookie' };
const SCENARIOS: Scenario[] = [
  {
    name: 'Rollout, TraefikIngress',
    wish: { route: 'TraefikIngress' },
    losing: ['Naive'],
    safe: ['Drain.auto()', 'Drain.inApp()'],
  },
  {
    name: 'Rollout, TraefikIngress, sticky',
    wish: STICKY,
    losing: ['Naive', 'preStop sleep'],
    safe: ['fix --write', 'Drain.auto()', 'Drain.inApp()'],
  },
  {
    name: 'Rollout, TraefikGateway, sticky',
    wish: { route: 'TraefikGateway', stickiness: 'cookie' },
    losing: ['Naive'],
    safe: ['Drain.auto()', 'Drain.inApp()'],
  },
  {
    name: 'Rollout, NginxIngress, sticky',
    wish: { route: 'NginxIngress', stickiness: 'cookie' },
    losing: ['preStop sleep'],
    safe: ['Drain.auto()', 'Drain.inApp()'],
  },
  {
    name: 'Rollout, node port, new connections',
    wish: { route: 'ServiceLoadBalancer' },
    newConnections: true,
    losing: ['Naive'],
    safe: ['Drain.auto()'],
  },
  {
    name: 'Rollout, node port, keep-alive',
    wish: { route: 'ServiceLoadBalancer' },
    losing: ['Drain.auto()'],
    safe: ['Drain.inApp()'],
  },
  {
    name: 'Scale-down, TraefikIngress, sticky',
    wish: STICKY,
    disrupt: scaleDown,
    losing: ['preStop sleep'],
    safe: ['Drain.auto()'],
  },
  {
    name: 'Eviction, TraefikIngress, sticky',
    wish: STICKY,
    disrupt: evict,
    losing: ['preStop sleep'],
    safe: ['Drain.auto()'],
  },
];

async function scaleDown(site: Site, setup: Setup, wish: Wish): Promise<void> {
  await site.deploy(manifests(site, setup, { ...wish, replicas: 2 }));
  await until('a pod is gone', async () => (await site.pods()).length === 2);
}

async function evict(site: Site, _setup: Setup, _wish: Wish, [name]: string[]): Promise<void> {
  const path = `/api/v1/namespaces/${site.namespace}/pods/${name}/eviction`;
  const eviction = JSON.stringify({ apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } });
  await site.cluster.kubectl(['create', '--raw', path, '-f', '-'], eviction);
  await site.gone([name]);
}

function underLoad(scenario: Scenario, setup: Setup, judge: (load: Load) => void): Promise<void> {
  const { name, wish, disrupt = rollOut, newConnections } = scenario;
  return withSite(async (site) => {
    const { target, pods } = await launch(site, setup, wish);
    const settings = { target, keepAlive: !newConnections, atLeast: REQUESTS };
    const load = await runClient(site.cluster, 'load', settings, () => disrupt(site, setup, wish, pods));
    recordLoad(name, setup, load);
    expect(load.total).toBeGreaterThanOrEqual(REQUESTS);
    expect(load.slow).toBeGreaterThan(24);
    expect(Object.keys(load.pods)).toEqual(expect.arrayContaining(pods));
    judge(load);
  });
}

const CLIENTS = 30;

function whileChatting(kind: 'ws' | 'socket.io', setup: Setup) {
  return withSite(async (site) => {
    const ledgerPort = 9000 + site.number;
    const env = { SOCKETS: kind, LEDGER: `http://${NODE_IP}:${ledgerPort}` };
    const wish: Wish = kind === 'ws' ? { route: 'TraefikIngress', env } : { ...STICKY, env };
    const { target, pods } = await launch(site, setup, wish);
    const settings = { target, kind, ledgerPort, clients: CLIENTS };
    const chat = await runClient(site.cluster, 'chat', settings, () => rollOut(site, setup, wish, pods));
    record(`WebSockets cut, ${kind}`, setup, chat.closes[1006] ?? 0, sum(chat.closes));
    record(`Acknowledged messages lost, ${kind}`, setup, chat.lost, chat.acknowledged);
    return { ...chat, reconnected: chat.pods.filter((seen) => !pods.includes(seen.at(-1)!)).length };
  });
}

// socket.io sends its close frame without a code, which a client reports as 1005. 1006 is a cut connection.
for (const [kind, code] of [
  ['ws', 1012],
  ['socket.io', 1005],
] as const) {
  test.concurrent(`${kind} clients are closed cleanly, reconnect and lose nothing with Drain.inApp()`, async () => {
    const chat = await whileChatting(kind, 'Drain.inApp()');
    expect(Object.keys(chat.closes)).toEqual([String(code)]);
    expect(chat).toMatchObject({ reconnected: CLIENTS, lost: 0 });
  });

  test.concurrent(`control: ${kind} clients are cut, and lose messages, when the app just exits`, async () => {
    const chat = await whileChatting(kind, 'Drain.auto()');
    expect(chat.closes[1006]).toBeGreaterThanOrEqual(CLIENTS);
    expect(chat.lost).toBeGreaterThan(0);
  });
}

for (const scenario of SCENARIOS) {
  test.concurrent.each(scenario.safe)(`${scenario.name}: %s loses no request`, (setup) =>
    underLoad(scenario, setup, ({ failures, moves }) => {
      expect(failures).toEqual([]);
      // Each of the 24 users leaves each old pod once at most; without stickiness they move thousands of times.
      if (scenario.wish.stickiness) expect(moves).toBeLessThanOrEqual(24 * 3);
    }),
  );

  test.concurrent.each(scenario.losing)(`control: ${scenario.name}: %s loses requests`, (setup) =>
    underLoad(scenario, setup, ({ failures }) => expect(failures).not.toEqual([])),
  );
}
