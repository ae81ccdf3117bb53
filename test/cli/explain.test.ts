import { dump } from 'js-yaml';
import { deployment, ingress, service } from '../support/objects';
import { evenkeel } from './support';

const gke = () => ingress({ 'kubernetes.io/ingress.class': 'gce' });
const pods = () => service({ 'cloud.google.com/neg': '{"ingress":true}' });

function withHook(preStop: object | undefined) {
  const workload = deployment();
  workload.spec.template.spec.containers[0].lifecycle = preStop ? { preStop } : {};
  return workload;
}

async function explain(objects: object[], ...flags: string[]) {
  const input = objects.map((object) => dump(object)).join('---\n');
  const { code, stdout, stderr } = await evenkeel(['explain', '-', ...flags], { input });
  expect([code, stderr]).toEqual([0, '']);
  return stdout;
}

test('draws each hop, and says whether each fact is set, a default or unknown', async () => {
  const text = await explain([pods(), deployment(), gke()]);
  expect(text).toMatch(/Listener HTTP :80[^]*Balancer GkeIngress[^]*Service web:80[^]*Container web:8080/);
  expect(text).toMatch(/sends to +pod addresses +set at <stdin>:6\n/);
  expect(text).toMatch(/timeout +30 s .* default\n/);
  expect(text).toMatch(/WebSockets +\? +unknown\n/);
  expect(await explain([pods(), deployment(), gke()], '--websockets')).toMatch(/WebSockets +yes +set by an option/);
});

test.each([
  [{ sleep: { seconds: 5 } }, /requests lost +\| +X+ *\| +5 to \d+ s\n +Requests can be lost from 5 s/],
  [{ sleep: { seconds: 150 } }, /\| +0 to 210 s\n +No window of loss/],
  [{ exec: { command: ['/drain'] } }, /preStop delay +\? +unknown[^]*do not show how long/],
])('the timeline for the hook %j', async (hook, expected) => {
  expect(await explain([withHook(hook), pods(), gke()])).toMatch(expected);
});

test('stops at the first link that the input lacks', async () => {
  expect(await explain([gke()])).toContain('Service web:80, which is not in the input');
  expect(await explain([gke(), pods()])).toContain('with no pods in the input');
  expect(await explain([deployment()])).toContain('0 traffic paths among 1 object. A path starts at');
});

test('Markdown has a flowchart and a timeline, in which names stay text', async () => {
  const workload = withHook(undefined);
  workload.metadata.name = 'a"]```\n<i>';
  const markdown = await explain([workload, pods(), gke()], '--format', 'markdown');
  const [flowchart, gantt] = [...markdown.matchAll(/^```mermaid\n([^]*?)^```$/gm)].map((match) => match[1]);
  expect(flowchart).toMatch(
    /^flowchart LR\n {2}%%.*%%\n( {2}n\d\["[^"\n`]+"\]\n){4} {2}n0 --> n1\n {2}n1 --> n2\n {2}n2 --> n3\n$/,
  );
  expect(gantt).toMatch(/requests lost, 0 to (\d+) s :crit, active, t\d, 00:00:00, \1s/);
  expect(flowchart).toContain('<b>Balancer</b><br>GkeIngress<br>for Ingress');
  expect(flowchart).toMatch(/<b>Service<\/b><br>[^<]+"\]/);
  expect(markdown).not.toContain('<i>');
});

test('unusable input is exit 2', async () => {
  expect(await evenkeel(['explain', '-'], { input: 'a: [' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('<stdin>:1'),
  });
});

test('shows protocols, weights, features and what was not understood', async () => {
  const rule = {
    matches: [{ path: { value: '/api' }, headers: [{ name: 'x-beta', value: 'on' }] }],
    filters: [
      { type: 'URLRewrite', urlRewrite: { path: { type: 'ReplacePrefixMatch', replacePrefixMatch: '/v2' } } },
      { type: 'RequestMirror', requestMirror: { backendRef: { name: 'copy', port: 80 } } },
    ],
    backendRefs: [
      { name: 'web', port: 80, weight: 3 },
      { name: 'next', port: 80 },
    ],
  };
  const moved = { filters: [{ type: 'RequestRedirect', requestRedirect: { hostname: 'new.example.com' } }] };
  const route = { apiVersion: 'gateway.networking.k8s.io/v1', kind: 'HTTPRoute', metadata: { name: 'web' } };
  const h2c = service({}, { ports: [{ port: 80, targetPort: 8080, appProtocol: 'kubernetes.io/h2c' }] });
  const [web, next, redirect] = (await explain([{ ...route, spec: { rules: [rule, moved] } }, h2c])).split(
    /^(?=\*\/)/m,
  );
  expect(web).toMatch(
    /only for +header x-beta is on[^]*rewrites +the prefix to \/v2[^]*weight +75%[^]*protocol +HTTP\/2/,
  );
  expect(web).toMatch(/not understood +spec\.rules\[0\]\.filters\[1\]\.requestMirror /);
  expect(next).toMatch(/weight +25%/);
  expect(redirect).toMatch(/redirects +to new\.example\.com, with 302/);
  expect(redirect).not.toContain('not understood');
});

test('draws a Service that only the cluster reaches', async () => {
  const text = await explain([deployment(), service()]);
  expect(text).toMatch(
    /^Port 80 to web, inside the cluster[^]*protocol +HTTP\/1\.1[^]*Shutdown of a pod[^]*1 traffic path /,
  );
  expect(text).not.toContain('Balancer');
});
