import { Manifest } from '../../../engine/model/manifest';
import { preStopOf, shellScriptOf } from '../../../engine/model/pre-stop';

function effect(preStop?: object, image = 'web:1', kubernetes?: number) {
  const { seconds, delay, failure, files } = preStopOf(new Manifest({ image, lifecycle: { preStop } }).get(), {
    kubernetes,
  });
  return { seconds, delay, failure, files };
}
const exec = (...command: unknown[]) => ({ exec: { command } });
const shell = (script: string) => exec('/bin/sh', '-c', script);

test.each<[string, object | undefined, number, number | undefined]>([
  ['no hook', undefined, 0, 0],
  ['the sleep action', { sleep: { seconds: 7 } }, 7, 7],
  ['a sleep action of no number', { sleep: { seconds: '${WAIT}' } }, 0, undefined],
  ['a request', { httpGet: { port: 80 } }, 0, undefined],
  ['the program, with an unquoted number', exec('/bin/sleep', 15), 15, 15],
  ['BusyBox', exec('/bin/busybox', 'sleep', '5'), 5, 5],
  ['units and fractions', shell('sleep 12.25s; sleep 2m && exec sleep 1h'), 3732.25, 3732.25],
  ['quotes, comments and blank lines', shell('# wait\n\n  sleep   "20"  \n'), 20, 20],
  ['steps that take no time', shell('set -e; echo a; printf b; date; true; :; sleep 3; exit 0'), 3, 3],
  ['a sleep of a variable', shell('sleep $WAIT'), 0, undefined],
  ['a sleep in another unit', shell('sleep 5ms'), 0, undefined],
  ['another program with a number', shell('wait 5'), 0, undefined],
  ['a program of unknown length', shell('sleep 5; drain; sleep 2'), 7, undefined],
  ['a loop, whose body may not run', shell('sleep 5; while busy; do; sleep 9; done'), 5, undefined],
  ['a branch at the start', shell('if busy; then; sleep 9; fi'), 0, undefined],
  ['a program that only looks like a branch', shell('iftop; elif2; sleep 9'), 9, undefined],
  ['a server that is stopped between sleeps', shell('sleep 5; nginx -c a -s quit; drain; sleep 9'), 14, 5],
  ['a stop after a step of unknown length', shell('drain; nginx -s quit; sleep 9'), 9, undefined],
  ['a reload, which is no stop', shell('nginx -s reload; sleep 9'), 9, undefined],
])('%s', (_, hook, seconds, delay) => expect(effect(hook)).toEqual({ seconds, delay, files: [] }));

test.each([
  'kill 1',
  'pkill web',
  'killall web',
  '/usr/bin/openresty -s stop',
  'apachectl -k graceful-stop',
  'httpd -k stop',
])('%s ends the serving', (stop) => expect(effect(shell(`${stop}; sleep 9`))).toMatchObject({ seconds: 9, delay: 0 }));

test('only files that are touched before the wait can fail a probe in time', () =>
  expect(effect(shell('touch /tmp/a.b /tmp/c; rm /run/up; sleep 5; touch /tmp/late')).files).toEqual([
    '/tmp/a.b',
    '/tmp/c',
    '/run/up',
  ]));

test.each<[RegExp, object, string?, number?]>([
  [/tcpSocket/, { tcpSocket: { port: 80 } }],
  [/1\.29 drops/, { sleep: { seconds: 5 } }, 'web:1', 29],
  [/name of a program/, exec('/bin/sleep 5')],
  [/no duration/, exec('sh', '-c', ' sleep ', '5')],
  [/has no sh$/, shell('sleep 5'), 'gcr.io/distroless/base'],
  [/has no sleep$/, exec('sleep', '5'), 'scratch'],
  [/has no sleep$/, exec('sleep', '5'), 'web:1-scratch@sha256:0'],
  [/has no sleep$/, exec('sleep', '5'), 'cgr.dev/chainguard/static'],
])('a hook fails: %s', (...[failure, hook, image, kubernetes]) =>
  expect(effect(hook, image, kubernetes)).toEqual({
    seconds: 0,
    delay: 0,
    files: [],
    failure: expect.stringMatching(failure),
  }),
);

test.each<[object, string, number?]>([
  [{ sleep: { seconds: 5 } }, 'gcr.io/distroless/base', 30],
  [shell('sleep 5'), 'gcr.io/distroless/base:debug'],
  [shell('sleep 5'), 'scratchpad:1'],
  [shell('sleep 5'), 'noscratch:1'],
  [exec('/drain'), 'scratch'],
])('%j runs in %s', (...[hook, image, kubernetes]) => expect(effect(hook, image, kubernetes).failure).toBeUndefined());

test.each<[string[], string | undefined]>([
  [['/bin/bash', '-e', '-lcx', 'a', 'b'], 'a'],
  [['sh', 'a.sh'], undefined],
  [['sh', '--rc', 'a'], undefined],
  [['sh', '-c1', 'a'], undefined],
  [['ssh', '-c', 'a'], undefined],
  [['shred', '-c', 'a'], undefined],
])('the script of %j is %s', (command, script) => expect(shellScriptOf(command)).toBe(script));
