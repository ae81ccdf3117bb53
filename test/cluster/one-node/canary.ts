// Releases by the steps of docs/canary.md. Traefik deals new clients out in turn, so a share hardly varies; and even at
// random, 15% and 25% of 1,000 would be four standard deviations from 20%.
import type { Canary } from 'evenkeel';
import { until } from '../harness';
import { parse } from '../harness/admission';
import { APP_IMAGE } from '../harness/app-image';
import { type Load, runClient } from '../harness/clients';
import { record, recordLoad } from '../harness/measurements';
import { NAME, type Site } from '../harness/site';
import { manifests, type Wish } from '../setups';
import { withSite } from './cluster';

const PROXIES = ['TraefikIngress', 'TraefikGateway', 'NginxIngress'] as const;
const [SETUP, REQUESTS, VISITORS] = ['Drain.auto()', 5000, 1000] as const;
const CANARY = `${NAME}-canary`;
const TESTER = { 'X-Canary': 'always' };

const isCanary = (pod: string) => pod.startsWith(CANARY);
const nameOf = ({ kind, metadata }: any) => `${kind}/${metadata.name}`;

/** A sticky app with two pods, whose version is in its environment. */
class Release {
  private objects: any[] = [];
  private version = '1';

  constructor(
    readonly site: Site,
    private readonly route: Wish['route'],
  ) {}

  /** One commit, as a sync applies it: it prunes last. */
  async commit(weight?: number, edit?: (objects: any[]) => void): Promise<void> {
    const canary: Canary | undefined =
      weight === undefined ? undefined : { image: APP_IMAGE, env: { VERSION: '2' }, header: 'X-Canary', weight };
    const wish = { route: this.route, replicas: 2, env: { VERSION: this.version }, props: { canary } };
    const objects = parse(manifests(this.site, SETUP, { ...wish, stickiness: 'cookie' }) as string);
    edit?.(objects);
    await this.site.deploy(objects);
    const pruned = this.objects.map(nameOf).filter((name) => !objects.map(nameOf).includes(name));
    if (pruned.length) await this.site.kubectl('delete', '--wait=false', ...pruned);
    this.objects = objects;
  }

  async start(): Promise<string[]> {
    await this.commit();
    return this.site.reachable(this.site.viaTraefik());
  }

  /** Adds the canary at 0, and waits until testers reach both of its pods. */
  async add(): Promise<void> {
    await this.commit(0);
    await this.site.kubectl('rollout', 'status', `deployment/${CANARY}`, '--timeout=180s');
    await until('testers reach the canary', async () => {
      const { first } = await this.visit({ visitors: 10, headers: TESTER });
      return first.every(isCanary) && new Set(first).size === 2;
    });
  }

  /** Sets the weight, and waits until the proxy has it. */
  async shift(weight: number): Promise<void> {
    await this.commit(weight);
    await until(`the weight is ${weight}`, async () => {
      const { first } = await this.visit({ visitors: 50 });
      return Math.abs(2 * first.filter(isCanary).length - weight) <= 8;
    });
  }

  async promote(): Promise<void> {
    this.version = '2';
    await this.commit(100);
  }

  async remove(): Promise<void> {
    const pods = (await this.site.pods()).filter(isCanary);
    expect(pods).toHaveLength(2);
    await this.commit();
    await this.site.gone(pods);
  }

  /** New clients, who come back after `between`. */
  visit(settings: object, between?: () => Promise<unknown>) {
    const { cluster } = this.site;
    return runClient(
      cluster,
      'sessions',
      { ...settings, target: this.site.viaTraefik(), comeBack: !!between },
      between,
    );
  }

  underLoad(during: () => Promise<unknown>, settings: object = { atLeast: REQUESTS, rate: 45 }): Promise<Load> {
    return runClient(
      this.site.cluster,
      'load',
      { target: this.site.viaTraefik(), keepAlive: true, ...settings },
      during,
    );
  }
}

function movesIn({ first, second = [] }: { first: string[]; second?: string[] }): number {
  return first.filter((pod, i) => pod !== second[i]).length;
}

test.concurrent.each(PROXIES)('%s: a promotion keeps its weights and its sessions, and loses nothing', (route) =>
  withSite(async (site) => {
    const release = new Release(site, route);
    const old = await release.start();
    const load = await release.underLoad(async () => {
      await release.add();
      await release.shift(20);
      const visits = await release.visit({ visitors: VISITORS }, () => release.shift(50));
      const reached = visits.first.filter(isCanary).length;
      record(`Canary, ${route}: new clients on it at 20%`, SETUP, reached, VISITORS);
      record(`Canary, ${route}: sticky clients moved`, SETUP, movesIn(visits), VISITORS);
      expect(visits.first.filter((pod) => !pod.startsWith(NAME))).toEqual([]);
      expect(reached).toBeGreaterThanOrEqual(150);
      expect(reached).toBeLessThanOrEqual(250);
      expect([new Set(visits.first).size, movesIn(visits)]).toEqual([4, 0]);
      await release.shift(100);
      await release.promote();
      await release.shift(0);
      await release.remove();
    });
    recordLoad(`Canary, ${route}: promotion`, SETUP, load);
    expect(load.failures).toEqual([]);
    expect(load.total).toBeGreaterThanOrEqual(REQUESTS);
    // Its users went from the old pods to the canary, and from there to new ones.
    const sides = Object.keys(load.pods).map((pod) => (old.includes(pod) ? 'old' : isCanary(pod) ? 'canary' : 'new'));
    expect(new Set(sides)).toEqual(new Set(['old', 'canary', 'new']));
  }),
);

test.concurrent.each(PROXIES)('%s: an abort loses nothing, and leaves the stable pods alone', (route) =>
  withSite(async (site) => {
    const release = new Release(site, route);
    const stable = await release.start();
    let late!: Load;
    const early = await release.underLoad(async () => {
      expect(movesIn(await release.visit({ visitors: 50 }, () => release.add()))).toBe(0);
      await release.shift(50);
      // The first users are pinned to the stable side by now. Half of these get the canary.
      const abort = () => release.shift(0).then(() => release.remove());
      late = await release.underLoad(abort, { rate: 30 });
    });
    const failures = [...early.failures, ...late.failures];
    record(`Canary, ${route}: abort`, SETUP, failures.length, early.total + late.total);
    expect(failures).toEqual([]);
    expect(early.total).toBeGreaterThanOrEqual(REQUESTS);
    expect(Object.keys(late.pods).some(isCanary)).toBe(true);
    expect(await site.pods()).toEqual(stable);
  }),
);

test.concurrent('control: a plain weighted TraefikService moves clients, and fails all once the canary is down', () =>
  withSite(async (site) => {
    const release = new Release(site, 'TraefikGateway');
    const plain = (objects: any[]) => {
      const find = (name: string) => objects.find((object) => nameOf(object) === name);
      delete find(`TraefikService/${NAME}-split`).spec.weighted.sticky;
      find(`HTTPRoute/${NAME}`).spec.rules.splice(1);
    };
    await release.start();
    await release.add();
    await release.shift(50);
    await release.commit(50, plain);
    let moved = 0;
    await until(
      'clients move',
      async () => (moved = movesIn(await release.visit({ visitors: 100 }, async () => {}))) > 0,
    );
    record('Canary, TraefikGateway: sticky clients moved', 'Naive', moved, 100);

    const pods = (await site.pods()).filter(isCanary);
    const scaleDown = () => site.kubectl('scale', `deployment/${CANARY}`, '--replicas=0').then(() => site.gone(pods));
    const allFail = async () => (await release.visit({ visitors: 10 })).first.every((each) => each === 'status 404');
    const load = await release.underLoad(() => scaleDown().then(() => until('all fail', allFail)), { rate: 30 });
    recordLoad('Canary, TraefikGateway: abort', 'Naive', load);
    expect(load.failures).not.toEqual([]);

    // With the rule that Evenkeel puts behind the split, the stable side serves all.
    await release.commit(50, (objects) => {
      objects.find((object) => nameOf(object) === `Deployment/${CANARY}`).spec.replicas = 0;
    });
    await until('the stable side serves', async () =>
      (await release.visit({ visitors: 10 })).first.every((pod) => pod.startsWith(NAME) && !isCanary(pod)),
    );
  }),
);
