import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import * as http2 from 'node:http2';
import { join } from 'node:path';
import { WebSocketServer } from 'ws';
import { bundle } from '../../../scripts/bundle';
import { folderWith } from '../support';
import { FakeCluster } from './fake-cluster';
import { listen } from './servers';

jest.setTimeout(60_000);

const SCALED = ['scale deployment.apps/web --replicas=1', 'scale deployment.apps/web --replicas=2'];
const anonymous = { app: (_: unknown, response: any) => response.end() };

describe('a whole drill', () => {
  test.concurrent.each(['Deployment', 'StatefulSet', 'DaemonSet'] as const)(
    'of a %s that loses nothing',
    async (kind) => {
      const cluster = await FakeCluster.start({ kind });
      const result = await cluster.json(`--url ${cluster.url}cart?a=1`);
      expect(result.message).toMatch(/^Lost 0 of/);
      expect(result).toMatchObject({ code: 0, verdict: 'no-loss', losses: [], causes: [], reach: { shown: true } });
      expect(cluster.changes).toEqual([`rollout restart ${kind.toLowerCase()}.apps/web`]);
      expect(cluster.calls).toContainEqual(expect.stringContaining('--selector=app=web,tier notin (a,b)'));
      expect(result.pods.map((pod: any) => [pod.name, 'gone' in pod, 'ready' in pod])).toEqual([
        ['web-abc-1', true, false],
        ['web-abc-2', true, false],
        ['web-abc-3', false, true],
        ['web-abc-4', false, true],
      ]);
      const { disrupted, settled, ended } = result.phases;
      expect(Math.min(disrupted, ended - settled)).toBeGreaterThanOrEqual(0.99);
      expect(result.summary.sent).toBe(cluster.requests.length);
      expect(result.summary.sent).toBeLessThanOrEqual(50 * ended + 3);
      expect(Object.keys(result.summary.connections)).toEqual(['new', 'kept-alive']);
      expect(new Set(cluster.requests)).toEqual(new Set(['GET /cart?a=1']));
      expect(result.notes).toContainEqual(expect.stringContaining('hide lost GETs'));
    },
  );

  test.concurrent('places each loss, and names the cause although it is suppressed', async () => {
    const result = await (await FakeCluster.start({ losesRequests: true })).json('--method POST --body order');
    expect(result).toMatchObject({ code: 1, verdict: 'loss', summary: { baseline: { lost: 0 } } });
    expect(result.losses).toHaveLength(result.summary.lost);
    for (const loss of result.losses) {
      expect(loss).toMatchObject({ failure: 'status 502', pod: expect.stringMatching(/^web-abc-\d$/) });
    }
    expect(result.causes[0]).toMatchObject({
      rule: 'no-shutdown-delay',
      field: 'spec.template.spec.containers[0].lifecycle.preStop',
      prop: 'drain: Drain.auto()',
    });
    expect(result.notes.join()).not.toContain('hide lost');
  });

  test.concurrent('as text, with progress on a terminal', async () => {
    const cluster = await FakeCluster.start({ losesRequests: true });
    const { code, stdout, stderr } = await cluster.drill('', { stderrIsTTY: true, ask: async () => 'y' });
    expect(code).toBe(1);
    expect(stdout).toMatch(/^ +requests +[.?]+X/m);
    expect(stdout).toMatch(/^ +web-abc-1 +=+[~X]+$/m);
    expect(stdout).toMatch(/status 502 .* web-abc-\d +as it stopped, after SIGTERM, [\d.-]+ s after its deletion/);
    expect(stdout).toMatch(/\nLost \d+ of \d+ requests while 2 pods stopped\.\n$/);
    expect(stderr).toMatch(/\d s: \d+ of \d+ lost; 2 of 2 pods ready/);
  });

  test.concurrent("as Markdown, in which the user's text stays text", async () => {
    const cluster = await FakeCluster.start({ losesRequests: true });
    const { stdout } = await cluster.drill(`--yes --format markdown --url ${cluster.url}*a*`);
    expect(stdout).toMatch(/^## Drill: restart of Deployment\/web .*\/\\\*a\\\*\n\n```text\n/);
    expect(stdout).toContain('| At | Lost | How | Connections | Pod | Step |');
    expect(stdout).toMatch(/\n\*\*Lost \d+ of/);
  });

  test.concurrent('says when it could not show that the URL reaches the workload', async () => {
    const { code, reach } = await (await FakeCluster.start(anonymous)).json();
    expect([code, reach]).toEqual([
      0,
      { shown: false, message: expect.stringContaining('Service/web says that it should') },
    ]);
  });

  test.concurrent.each([
    ['/', 'Ingress/site says that it should'],
    ['/api/orders', 'no route was found that says so'],
  ])('of %s, where an Ingress gives /api to another app', async (path, hint) => {
    const to = (prefix: string, name: string) => ({
      path: prefix,
      pathType: 'Prefix',
      backend: { service: { name, port: { number: 80 } } },
    });
    const spec = { rules: [{ host: 'localhost', http: { paths: [to('/', 'web'), to('/api', 'api')] } }] };
    const objects = [
      { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name: 'site', namespace: 'shop' }, spec },
    ];
    const cluster = await FakeCluster.start({ ...anonymous, objects });
    const { reach, message } = await cluster.json(
      `--url http://localhost:${cluster.url.port}${path} --address 127.0.0.1`,
    );
    expect(reach.message).toContain(hint);
    expect(message).toContain('only if the URL reaches them');
  });

  test.concurrent('evicts its own pods in turn, and waits for a budget', async () => {
    const cluster = await FakeCluster.start({
      intercept: (call, { changes }) => call.startsWith('create') && changes.length === 2 && [1, '(TooManyRequests)'],
    });
    expect(await cluster.json('--action evict')).toMatchObject({ code: 0 });
    expect(cluster.changes.map((call) => call.split('/').at(-2))).toEqual(['web-abc-1', 'web-abc-2', 'web-abc-2']);
  });

  test.concurrent('goes on when the watch breaks off', async () => {
    const cluster = await FakeCluster.start({
      intercept: (call, fake) => void (call.startsWith('rollout') && fake.endWatches()),
    });
    const { code, notes } = await cluster.json();
    expect([code, notes]).toEqual([
      0,
      expect.arrayContaining([expect.stringContaining('watch of the pods broke off')]),
    ]);
  });

  test.concurrent('speaks WebSocket', async () => {
    const server = createServer();
    const sockets = new WebSocketServer({ server });
    const { url } = await listen(server);
    const cluster = await FakeCluster.start({
      intercept: (call) => void (call.startsWith('rollout') && sockets.clients.forEach((each) => each.terminate())),
    });
    const { code, losses, causes } = await cluster.json(`--url ws://${url.host}/ --connections kept-alive`);
    expect([code, losses[0].failure]).toEqual([1, 'WebSocket cut']);
    expect(causes.map((cause: any) => cause.prop)).toContainEqual(expect.stringContaining('Drain.inApp()'));
  });

  test.concurrent('speaks gRPC health', async () => {
    const paths = new Set();
    const server = http2.createServer((request, response) => {
      paths.add(request.resume().url);
      response.addTrailers({ 'grpc-status': 0 });
      response.end(Buffer.from([0, 0, 0, 0, 2, 8, 1]));
    });
    const { code } = await (await FakeCluster.start()).json(`--url grpc://${(await listen(server)).url.host}`);
    expect([code, [...paths]]).toEqual([0, ['/grpc.health.v1.Health/Check']]);
  });
});

describe('no result', () => {
  async function baselineOf(cluster: FakeCluster, flags = '') {
    const { code, verdict, message } = await cluster.json(flags);
    expect([code, verdict, cluster.changes]).toEqual([2, 'inconclusive', []]);
    return message;
  }

  test.concurrent('on a dead URL', async () => {
    const cluster = await FakeCluster.start();
    const dead = await listen(createServer());
    dead.close();
    expect(await baselineOf(cluster, `--url ${dead.url}`)).toMatch(/baseline failed.*connection refused/);
  });

  test.concurrent('when one request of the baseline hangs for longer than the baseline', async () => {
    let count = 0;
    const cluster = await FakeCluster.start({ app: (_, response) => ++count === 5 || response.end() });
    expect(await baselineOf(cluster, '--request-timeout 3')).toMatch(/baseline failed.*timed out/);
  });

  test.concurrent('on a redirect, which is not followed', async () => {
    const other = await listen(createServer((_, response) => response.end()));
    const cluster = await FakeCluster.start({
      app: (_, response) => response.writeHead(302, { location: other.url.href }).end(),
    });
    expect(await baselineOf(cluster)).toContain(`It redirects to "${other.url}"`);
    expect(await cluster.json('--status 302')).toMatchObject({ code: 0 });
    expect(other.sockets.size).toBe(0);
  });

  test.concurrent.each([
    ['a restart that replaces no pod', '--timeout 1', [0, ''], 'not over after 1 s'],
    ['a restart that is refused', '', [1, 'denied by a webhook'], 'denied by a webhook'],
    ['a budget that allows nothing', '--action evict', [1, '(TooManyRequests)'], 'PodDisruptionBudget'],
  ])('after %s', async (_, flags, answer, why) => {
    const cluster = await FakeCluster.start({ intercept: (call) => /^(rollout|create)/.test(call) && (answer as any) });
    const { code, message } = await cluster.json(flags);
    expect([code, message]).toEqual([2, expect.stringMatching(new RegExp(`No pod was stopped.*${why}`))]);
  });

  test.concurrent('when the stopped pod had no share of the requests', async () => {
    const cluster = await FakeCluster.start({ app: (_, response) => response.end('web-abc-1') });
    const { code, message } = await cluster.json('--action scale-down');
    expect([code, message]).toEqual([2, expect.stringContaining('none came from a pod that was stopped')]);
  });
});

describe('the replica count', () => {
  test.concurrent('is put back', async () => {
    const cluster = await FakeCluster.start(anonymous);
    const { code, notes } = await cluster.json('--action scale-down');
    expect([code, cluster.changes, notes[0]]).toEqual([0, SCALED, 'deployment/web is back at 2 replicas.']);
  });

  test.concurrent('stays where another has set it meanwhile', async () => {
    const cluster = await FakeCluster.start(anonymous);
    const stderr = (text: string) => void (text.includes('Watching on') && (cluster.replicas = 5));
    const { notes } = await cluster.json('--action scale-down', { stderr });
    expect([cluster.replicas, notes[0]]).toEqual([5, expect.stringContaining('scaled deployment/web to 5')]);
  });

  test.concurrent('that cannot be put back is exit 2, with the command to run', async () => {
    const cluster = await FakeCluster.start({ intercept: (call) => call.includes('--replicas=2') && [1, 'timeout'] });
    const { code, message } = await cluster.json('--action scale-down');
    expect([code, message]).toEqual([2, expect.stringContaining(`Run: kubectl ${SCALED[1]} --context=staging`)]);
  });
});

describe('as a process', () => {
  const cwd = folderWith({ 'package.json': '{}' });
  beforeAll(() => {
    symlinkSync(join(__dirname, '../../../node_modules'), join(cwd, 'node_modules'));
    return bundle(join(cwd, 'lib'));
  });

  /** Answers yes through a pipe, and calls `then` with the process's id as the scale-down or restart arrives. */
  async function runUntilChange(flags: string, then: (pid: number) => void) {
    const cluster = await FakeCluster.start({
      ...anonymous,
      intercept: (call) => void (/^(scale|rollout)/.test(call) && then(child.pid!)),
    });
    const argv = ['lib/cli/main.js', ...cluster.argv(`--format json ${flags}`)];
    const child = spawn(process.execPath, argv, { cwd, env: cluster.env, detached: true });
    child.stdin.write('y\n');
    let stdout = '';
    child.stdout.on('data', (text) => (stdout += text));
    const [code] = await once(child, 'close');
    return { code, cluster, ...JSON.parse(stdout) };
  }

  // A terminal signals the whole process group. The signal comes again while the count is being put back.
  test.each(['SIGINT', 'SIGTERM'])('%s puts the replica count back', async (signal) => {
    const { code, cluster, message } = await runUntilChange('--action scale-down', (pid) => process.kill(-pid, signal));
    expect([code, cluster.changes, message]).toEqual([2, SCALED, expect.stringContaining('It was interrupted.')]);
  });

  test('a client that stood still through the rollout gives no perfect score', async () => {
    const { code, message, stalls, notes } = await runUntilChange('', (pid) => {
      process.kill(pid, 'SIGSTOP');
      setTimeout(() => process.kill(pid, 'SIGCONT'), 4000);
    });
    expect([code, message]).toEqual([2, expect.stringContaining('The client fell behind')]);
    expect(stalls.some(({ from, to }: any) => to - from > 3.9)).toBe(true);
    expect(notes[0]).toContain('own client stalled');
  });

  test('it is no part of the file that check loads, and still refuses in plain words', () => {
    expect(readFileSync(join(cwd, 'lib/cli/main.js'), 'utf8')).not.toMatch(/\/\/ cli\/drill\/|node:http2/);
    const { status, stderr } = spawnSync(process.execPath, ['lib/cli/main.js', 'drill'], { cwd, encoding: 'utf8' });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^evenkeel: drill takes one workload/)]);
  });
});
