import type { WithSite } from '../harness/site';
import { endEventStreams, STREAMS } from './event-streams';
import { CASES, deployOnOneNode, disrupt, DISRUPTIONS, expectOutcome, sharedDrain } from './kept-alive';
import { onAndOff } from './on-and-off';
import { runShop } from './shop';

/** The other scenarios keep off the drained node. Jest would run only a few at once, so all start here. */
function startAll(withSite: WithSite) {
  const { cluster } = withSite;
  let deployed = (): void => undefined;
  const nodesAreFree = new Promise<void>((resolve) => (deployed = resolve));
  const keptAlive = withSite.several(CASES.length, async (sites) => {
    await deployOnOneNode(cluster, sites).finally(deployed);
    const drain = sharedDrain(cluster);
    return Promise.all(CASES.map((each, i) => disrupt(sites[i], each, drain)));
  });
  return {
    keptAlive,
    onAndOff: nodesAreFree.then(() => withSite(onAndOff)),
    inApp: nodesAreFree.then(() => withSite((site) => endEventStreams(site, 'Drain.inApp()'))),
    auto: nodesAreFree.then(() => withSite((site) => endEventStreams(site, 'Drain.auto()'))),
    shop: nodesAreFree.then(() => runShop(cluster)),
  };
}

/** Connections that stay on one pod, and the shop. */
export function stayingConnections(withSite: WithSite): void {
  let runs: ReturnType<typeof startAll>;
  beforeAll(() => Promise.allSettled(Object.values((runs = startAll(withSite)))), 900_000);

  describe.each(DISRUPTIONS)('%s', (disruption) => {
    CASES.forEach((each, i) => {
      const { client, setup, loses } = each;
      test(loses ? `control: ${client}, ${setup} loses requests` : `${client}, ${setup} loses no request`, async () =>
        expectOutcome(each, (await runs.keptAlive)[i][disruption]),
      );
    });
  });

  test('turning the proxy on and off for a live app loses nothing', () => runs.onAndOff);

  test('Drain.inApp() ends every event stream cleanly', async () => {
    expect(await runs.inApp).toEqual({ whole: STREAMS, cut: 0 });
  });

  test('control: Drain.auto() cuts every event stream', async () => {
    expect(await runs.auto).toEqual({ whole: 0, cut: STREAMS });
  });

  test('the shop sells to the office alone, over gRPC, keeps a visitor on one pod, and its orders on the disk', () =>
    runs.shop);
}
