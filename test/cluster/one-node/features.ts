import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Chart, Size } from 'cdk8s';
import {
  AppProtocol,
  Auth,
  Certificate,
  Entrance,
  GitOpsApp,
  NginxIngress,
  PlainHttp,
  TraefikGateway,
  TraefikIngress,
  WebApp,
} from 'evenkeel';
import { selfSigned } from '../../drain/certificate';
import { APP_IMAGE, MODULES } from '../harness/app-image';
import { NODE_IP, succeeded } from '../harness/cluster';
import type { Site } from '../harness/site';
import { TRAEFIK_PORTS } from '../harness/traefik';
import { until } from '../harness/until';
import { withSite } from './cluster';

/** Answers with the path that it got, and echoes on an upgraded connection. */
const ECHO = `
  const server = require('http').createServer((request, response) => {
    response.setHeader('x-frame-options', 'from the app');
    request.resume().on('end', () => response.end(request.url));
  });
  server.on('upgrade', (request, socket) => {
    socket.on('error', () => {}).write('HTTP/1.1 101 OK\\r\\nConnection: Upgrade\\r\\nUpgrade: websocket\\r\\n\\r\\n');
    socket.pipe(socket);
  });
  server.keepAliveTimeout = 120000;
  server.listen(3000);`;
/** Runs beside Traefik, and approves one token. */
const LOGIN_SERVER = `require('http').createServer((request, response) =>
  response.writeHead(request.headers['x-token'] === 'good' ? 200 : 401, { connection: 'close' }).end()).listen(4180, '127.0.0.1')`;

const POD = { image: APP_IMAGE, port: 3000, replicas: 1, resources: { requests: { cpu: '10m' } } };
const ECHO_POD = { ...POD, command: ['/bin/node', '-e', ECHO], paths: ['/api'] };
const GRPC_POD = { ...POD, env: { GRPC: 'true' } };
const ORIGIN = 'https://pages.example.test';
const TOKEN = { 'x-token': 'good' };
const basic = (login: string) => ({ authorization: `Basic ${Buffer.from(login).toString('base64')}` });

const BALANCERS = {
  TraefikIngress: new TraefikIngress({ seesClientAddress: true }),
  TraefikGateway: new TraefikGateway({ seesClientAddress: true }),
  NginxIngress: new NginxIngress({ seesClientAddress: true, servedByTraefik: true }),
};
type Name = keyof typeof BALANCERS;
const NAMES = Object.keys(BALANCERS) as Name[];

beforeAll(() => void withSite.cluster.daemon([process.execPath, '-e', LOGIN_SERVER]));

async function ask({ cluster }: Site, questions: Record<string, object>): Promise<Record<string, any>> {
  const settings = JSON.stringify({ target: {}, address: NODE_IP, ports: TRAEFIK_PORTS, questions });
  const client = [
    'env',
    `NODE_PATH=${MODULES}`,
    process.execPath,
    join(__dirname, '..', 'clients', 'ask.js'),
    settings,
  ];
  return JSON.parse(succeeded('the client ask', await cluster.run(client)));
}

/** Applies the app, and waits until each of these requests is served or redirected. */
async function deploy(site: Site, app: GitOpsApp, ready: object[]): Promise<void> {
  await site.cluster.apply(app.synthYaml());
  await site.kubectl('wait', '--for=condition=Available', '--timeout=180s', 'deployments', '--all');
  let last = {};
  await until('every route answers', async () => {
    last = await ask(site, { ...ready } as any);
    return Object.values<any>(last).every(({ status }) => status < 400);
  }).catch((error) => Promise.reject(new Error(`${error.message} ${JSON.stringify(last)}`)));
}

function storeSecrets({ cluster, namespace, host }: Site): Promise<string> {
  const { key, cert } = selfSigned(host);
  const secret = (name: string, stringData: object) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace },
    stringData,
  });
  const auth = `ann:{SHA}${createHash('sha1').update('right').digest('base64')}`;
  return cluster.apply([secret('tls', { 'tls.key': key, 'tls.crt': cert }), secret('users', { auth })]);
}

/** `web` has the features, and `login` a password on a shared Entrance. `bare`, beside it, is the control for both. */
function featureApps({ namespace, host }: Site, name: Name): GitOpsApp {
  const app = new GitOpsApp();
  const chart = new Chart(app, 'site', { namespace });
  const front = { balancer: BALANCERS[name], certificate: Certificate.fromSecret('tls'), plainHttp: PlainHttp.SERVE };
  new WebApp(chart, 'web', {
    ...ECHO_POD,
    ...front,
    hosts: [host],
    webSockets: true,
    allowCidrs: ['10.201.0.1/32'],
    auth: Auth.forward('http://127.0.0.1:4180/check'),
    maxBodySize: Size.kibibytes(4),
    rewritePrefix: '/v2',
    cors: { origins: [ORIGIN], credentials: true },
    responseHeaders: name === 'NginxIngress' ? undefined : { 'X-Frame-Options': 'DENY' },
    redirectFrom: [`www.${host}`],
  });
  const entrance = new Entrance(chart, 'edge', { ...front, hosts: [`login.${host}`, `bare.${host}`] });
  new WebApp(chart, 'login', { ...ECHO_POD, entrance, hosts: [`login.${host}`], auth: Auth.basic('users') });
  new WebApp(chart, 'bare', { ...ECHO_POD, entrance, hosts: [`bare.${host}`] });
  return app;
}

/** The same requests go to an app with the features and to the control. */
function questionsFor(host: string, loginHost: string, tls: boolean): Record<string, object> {
  const plain = { host, tls, path: '/api/a?b=1', headers: TOKEN };
  const withHeaders = (headers: object) => ({ ...plain, headers: { ...TOKEN, ...headers } });
  const login = (headers: object) => ({ ...plain, host: loginHost, headers });
  return {
    plain,
    prefixAlone: { ...plain, path: '/api' },
    stranger: { ...plain, source: 2 },
    strangerNamingAnother: { ...withHeaders({ 'x-forwarded-for': '10.201.0.1' }), source: 2 },
    wrongToken: withHeaders({ 'x-token': 'bad' }),
    noPassword: login({}),
    wrongPassword: login(basic('ann:wrong')),
    rightPassword: login(basic('ann:right')),
    bodyAtLimit: { ...plain, method: 'POST', bytes: 4096 },
    bodyOverLimit: { ...plain, method: 'POST', bytes: 4097 },
    webSocket: withHeaders({ connection: 'Upgrade', upgrade: 'websocket' }),
    preflight: { ...plain, method: 'OPTIONS', headers: { origin: ORIGIN, 'access-control-request-method': 'PUT' } },
    knownOrigin: withHeaders({ origin: ORIGIN }),
    otherOrigin: withHeaders({ origin: 'https://other.example.test' }),
    twin: { ...plain, host: `www.${host}` },
  };
}

const statusesOf = (answers: Record<string, any>) =>
  Object.fromEntries(Object.entries(answers).map(([name, { status, error }]) => [name, status ?? error]));
const allowedOrigin = (answer: any) => answer.headers['access-control-allow-origin'];

test.concurrent.each(NAMES)('%s: each route feature holds over HTTP and HTTPS, and the control has none', (name) =>
  withSite(async (site) => {
    const { host } = site;
    const featured = (tls: boolean) => questionsFor(host, `login.${host}`, tls);
    const bare = (tls: boolean) => questionsFor(`bare.${host}`, `bare.${host}`, tls);
    await storeSecrets(site);
    const ready = [false, true].flatMap((tls) => {
      const { plain, rightPassword, twin } = featured(tls);
      return [plain, rightPassword, twin, bare(tls).plain];
    });
    await deploy(site, featureApps(site, name), ready);

    for (const tls of [false, true]) {
      const [got, control] = await Promise.all([ask(site, featured(tls)), ask(site, bare(tls))]);
      const open = { ...Object.fromEntries(Object.keys(got).map((key) => [key, 200])), webSocket: 101 };
      expect(statusesOf(control)).toEqual({ ...open, twin: 404 });
      expect(statusesOf(got)).toEqual({
        ...open,
        ...{ stranger: 403, strangerNamingAnother: 403, wrongToken: 401, noPassword: 401, wrongPassword: 401 },
        ...{ bodyOverLimit: 413, twin: name === 'NginxIngress' ? 308 : 301 },
      });
      expect([got.plain.body, got.prefixAlone.body, control.plain.body]).toEqual(['/v2/a?b=1', '/v2', '/api/a?b=1']);
      expect(got.webSocket.body).toBe('ping');
      expect([got.preflight, got.knownOrigin].map(allowedOrigin)).toEqual([ORIGIN, ORIGIN]);
      expect([got.otherOrigin, control.preflight, control.knownOrigin].filter(allowedOrigin)).toEqual([]);
      expect(got.preflight.headers['access-control-allow-credentials']).toBe('true');
      const scheme = tls || name !== 'NginxIngress' ? 'https' : 'http';
      expect(new URL(got.twin.headers.location).href).toBe(`${scheme}://${host}/api/a?b=1`);
      expect(control.plain.headers['x-frame-options']).toBe('from the app');
      if (name !== 'NginxIngress') expect(got.plain.headers['x-frame-options']).toBe('DENY');
    }
  }),
);

test.concurrent('gRPC calls and streams pass each provider, and fail where the protocol is not stated', () =>
  withSite(async (site) => {
    const app = new GitOpsApp();
    const chart = new Chart(app, 'site', { namespace: site.namespace });
    const hostOf = (name: string) => `${name.toLowerCase()}.${site.host}`;
    for (const name of NAMES) {
      const responseHeaders = name === 'NginxIngress' ? undefined : { 'X-Edge': 'passed' };
      const route = { balancer: BALANCERS[name], hosts: [hostOf(name)], responseHeaders };
      new WebApp(chart, name.toLowerCase(), { ...GRPC_POD, ...route, protocol: AppProtocol.GRPC });
    }
    const readiness = { tcpSocket: { port: 3000 }, periodSeconds: 2 };
    new WebApp(chart, 'web', { ...GRPC_POD, balancer: BALANCERS.TraefikIngress, hosts: [site.host], readiness });
    const call = (host: string, method = 'Quick') => ({ host, grpc: `/app.Pod/${method}` });
    await deploy(
      site,
      app,
      NAMES.map((name) => call(hostOf(name))),
    );

    const streams = await ask(site, Object.fromEntries(NAMES.map((name) => [name, call(hostOf(name), 'Watch')])));
    for (const name of NAMES) expect(streams[name].body).toMatch(new RegExp(`^${name.toLowerCase()}-`));
    expect([streams.TraefikIngress, streams.TraefikGateway].map(({ headers }) => headers['x-edge'])).toEqual([
      'passed',
      'passed',
    ]);

    // 404 and 503 would mean that the route or its pod is not there yet.
    const statusOverHttp1 = async () => (await ask(site, { get: { host: site.host } })).get.status;
    await until('the control has its pod', async () => ![404, 503].includes(await statusOverHttp1()));
    expect((await ask(site, { control: call(site.host) })).control).toEqual({
      error: expect.stringMatching(/\b50[02]\b/),
    });
  }),
);

test.concurrent('a shared Gateway serves an app of a namespace that it names, and no other namespace', () =>
  withSite.several(3, async ([home, team, other]) => {
    const app = new GitOpsApp();
    const entrance = new Entrance(new Chart(app, 'home', { namespace: home.namespace }), 'edge', {
      balancer: BALANCERS.TraefikGateway,
      hosts: [team.host, other.host],
      namespaces: [team.namespace],
      allowCidrs: ['10.201.0.1/32'],
    });
    const chart = new Chart(app, 'team', { namespace: team.namespace });
    new WebApp(chart, 'web', { ...ECHO_POD, entrance, hosts: [team.host] });
    const request = { host: team.host, path: '/api' };
    await deploy(team, app, [request]);
    expect(statusesOf(await ask(team, { request, stranger: { ...request, source: 2 } }))).toEqual({
      request: 200,
      stranger: 403,
    });

    const { apiVersion, kind, spec } = await team.get('httproute/web');
    const rules = [{ filters: [{ type: 'RequestRedirect', requestRedirect: { hostname: team.host } }] }];
    const metadata = { name: 'web', namespace: other.namespace };
    await other.cluster.apply({ apiVersion, kind, metadata, spec: { ...spec, hostnames: [other.host], rules } });
    const verdict = async () =>
      (await other.get('httproute/web')).status?.parents[0]?.conditions.find(({ type }: any) => type === 'Accepted');
    await until('Traefik has judged the route', async () => Boolean(await verdict()));
    expect(await verdict()).toMatchObject({ status: 'False', reason: 'NotAllowedByListeners' });
    expect(statusesOf(await ask(other, { request: { host: other.host } }))).toEqual({ request: 404 });
  }),
);
