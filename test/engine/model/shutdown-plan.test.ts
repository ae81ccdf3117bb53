import { longestRequestIn, planShutdown } from '../../../engine/model/shutdown-plan';

const plan = (release: object, more: object = {}) =>
  planShutdown({ release: { delay: 5, ...release }, longestRequest: 30, inApp: false, timeToUnready: 3, ...more });
const QUICK = { failsReadiness: false, minReady: 0 };

test('a sleep covers the balancer and then the longest request', () => {
  expect(plan({})).toEqual({ ...QUICK, preStop: 40, balancerDrain: 40, grace: 80 });
  expect(plan({ delay: 10 }).minReady).toBe(0);
  expect(plan({ delay: 60 })).toEqual({
    failsReadiness: false,
    minReady: 60,
    preStop: 90,
    balancerDrain: 90,
    grace: 130,
  });
});

test("it outlives a drain that starts only after the balancer's delay", () =>
  expect(plan({ delay: 60, outlivesDrain: true })).toMatchObject({ preStop: 120, balancerDrain: 60, grace: 160 }));

test('a balancer that holds clients adds the time for readiness to fail', () =>
  expect(plan({ holdsUntilUnready: true })).toMatchObject({ failsReadiness: true, preStop: 48 }));

test('an app that drains itself gets no sleep, and at least the time that its WebSockets need', () => {
  const inApp = { delay: 10, sockets: 10, deadline: 45, keepAlive: 620 };
  expect(plan({ keepAlive: 600 }, { inApp: true })).toEqual({
    ...QUICK,
    preStop: 0,
    balancerDrain: 45,
    grace: 55,
    inApp,
  });
  expect(plan({}, { inApp: true, longestRequest: 1 }).inApp).toEqual({ delay: 10, sockets: 10, deadline: 25 });
});

test('behind a proxy the app sleeps until the proxy is done', () => {
  const proxy = { delay: 10, sockets: 10, finish: 35 };
  expect(plan({}, { proxy: { spreadsSockets: true } })).toEqual({
    ...QUICK,
    preStop: 55,
    balancerDrain: 55,
    grace: 95,
    proxy,
  });
  expect(plan({}, { proxy: { spreadsSockets: false } }).preStop).toBe(45);
});

test('a drain of over an hour is refused', () => {
  expect(plan({}, { longestRequest: 3590 }).balancerDrain).toBe(3600);
  expect(() => plan({}, { longestRequest: 3591 })).toThrow(
    /^longestRequest: 3591 s needs a drain of 3601 s.* Lower it/,
  );
});

test.each<[object, number | undefined]>([
  [{ preStop: { delay: 40 }, grace: 80 }, 30],
  [{ preStop: { delay: 0 }, inApp: { delay: 10, deadline: 45.5 } }, 30],
  [{ preStop: { delay: 0 }, grace: 80 }, undefined],
  [{ preStop: { delay: 20 }, grace: 30 }, undefined],
  [{ preStop: {}, inApp: { delay: 10 } }, undefined],
])('%j leaves room for a request of %s s', (shutdown, seconds) =>
  expect(longestRequestIn(shutdown as any)).toBe(seconds),
);
