// The load of `evenkeel drill`, until the test ends it: quick requests at a steady rate, and slow ones back to back.
const { setTimeout: sleep } = require('node:timers/promises');
const { Load } = require('../../../cli/drill/load/load');
const { announceStart, count, endRequested, report, settings } = require('./common');

const {
  target,
  keepAlive,
  atLeast = 0,
  rate = 150,
  slowUsers = 12,
  protocol = 'http',
  prefix = '',
  headers,
} = settings;
const { address, port, host, ca } = target;
const QUICK_USERS = 12;
const PATHS = protocol === 'grpc' ? ['/app.Pod/Quick', '/app.Pod/Slow'] : ['/', '/slow'];
const result = { total: 0, slow: 0, failures: [], pods: {}, moves: 0 };

function start(path, users, perSecond) {
  const url = new URL(`${ca ? 'https' : 'http'}://${host}:${port}${prefix}${path}`);
  // A POST, because proxies quietly repeat a GET whose connection broke.
  const request = { url, address, ca, protocol, keepAlive, method: 'POST', body: protocol === 'grpc' ? '' : 'order' };
  const lastPods = [];
  const options = { ...request, headers, users, rate: perSecond, timeoutMs: 20_000 };
  return new Load(options, ({ user, endedAt, failure, answer }) => {
    result.total++;
    if (path === PATHS[1]) result.slow++;
    const pod = answer?.headers['x-pod'];
    if (failure || !pod) {
      const cause = failure ?? `status ${answer.status} from no pod`;
      result.failures.push(`${new Date(endedAt).toISOString()} ${path}: ${cause}, after ${lastPods[user]}`);
      return;
    }
    count(result.pods, pod);
    if (lastPods[user] && lastPods[user] !== pod) result.moves++;
    lastPods[user] = pod;
  });
}

report(async () => {
  // A slow request takes 2.5 s, so with a turn every 2 s its users are always waiting.
  const loads = [start(PATHS[0], QUICK_USERS, rate), start(PATHS[1], slowUsers, slowUsers / 2)];
  while (result.slow === 0) await sleep(50);
  announceStart();
  while (!endRequested() || result.total < atLeast) await sleep(50);
  await Promise.all(loads.map((load) => load.stop()));
  return result;
});
