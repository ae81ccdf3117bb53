import { validate } from '../../support/engine';
import { manifestsOf } from '../../support/manifests';
import { ALB, AWS, type Case, NGINX, type Scene, sceneOf } from '../validation/traffic/scenes';

const PREFIXES = { alb: ALB, nlb: AWS, nginx: NGINX };

function reported(front: Case['front'], edit: (s: Scene) => unknown) {
  const { findings } = validate(manifestsOf(sceneOf({ front, edit }).objects));
  return findings.flatMap(({ severity, rule, message, fix }) =>
    severity === 'info' ? [] : [`${severity} ${rule}: ${message} ${fix}`],
  );
}

const json = JSON.stringify;
const redirect = (port: unknown) => json({ Type: 'redirect', RedirectConfig: { Port: port, StatusCode: 'HTTP_301' } });
const forward = (group: object) => json({ type: 'forward', forwardConfig: { targetGroups: [group] } });
const source = (range: string) => json([{ field: 'source-ip', sourceIpConfig: { values: [range] } }]);

test.each<[keyof typeof PREFIXES, string, string, string, RegExp]>([
  ['alb', 'inbound-cidrs', '10.0.0.0/8, ::/0', '203.0.113.7', /^error.*203\.0\.113\.7\/32/],
  ['alb', 'tags', 'a=b\\,c, d=', 'team: shop', /^error.*key=value/],
  ['alb', 'actions.a', redirect('443'), redirect(443), /^error.*redirectConfig\.port is a string, not 443/],
  [
    'alb',
    'actions.a',
    forward({ serviceName: 'web', servicePort: 80 }),
    forward({ serviceName: 'web' }),
    /no servicePort/,
  ],
  ['alb', 'conditions.a', source('10.0.0.1/32'), source('10.0.0.1'), /CIDR/],
  ['alb', 'conditions.a', '[]', '{"field":"host-header"}', /a list in JSON/],
  [
    'alb',
    'mutual-authentication',
    json([{ port: 443, mode: 'off' }]),
    json([{ port: 443, mode: 'verify' }]),
    /trustStore/,
  ],
  ['nlb', 'private-ipv4-addresses', '10.0.0.5', '10.0.0.5/32', /IPv4 addresses/],
  ['nginx', 'denylist-source-range', '10.0.0.1,\n10.1.0.0/16\n', '10.0.0.0/8 10.1.0.0/16', /^error.*comma/],
  [
    'nginx',
    'permanent-redirect',
    'https://a.example.com/?a=b',
    'https://a.example.com$request_uri',
    /^warning.*1\.12.*"\$"/,
  ],
  ['nginx', 'cors-allow-origin', 'https://*.example.com, null', 'https://a.example.com/', /^warning.*origins/],
  ['nginx', 'proxy-next-upstream', 'error http_502', 'error,timeout', /spaces between/],
])('on %s, %s takes %j and not %j', (front, key, good, bad, says) => {
  const needed = key.startsWith('cors-') ? { 'enable-cors': 'true' } : {};
  const withValue = (value: string) =>
    reported(front, (s) => s.annotate(s.entry, { ...needed, [key]: value }, PREFIXES[front]));
  expect(withValue(good)).toEqual([]);
  expect(withValue(bad)).toEqual([expect.stringMatching(says)]);
});

test.each([
  ['tags', 'app=a,team=x', 'team=x,tier=web', 'app=b'],
  ['listener-attributes.HTTP-80', 'a=1', 'b=1', 'a=2'],
  ['wafv2-acl-name', 'a', 'a', 'b'],
  ['shield-advanced-protection', 'true', 'True', 'false'],
])("a group's %s are merged if they agree", (key, first, agreeing, conflicting) => {
  const beside = (value: string) =>
    reported('alb', (s) => {
      s.annotate(s.entry, { 'group.name': 'shop', [key]: first }, ALB);
      const second = s.add(structuredClone(s.entry));
      second.metadata.name = 'second';
      second.spec.rules[0].host = 'second.example.com';
      s.annotate(second, { [key]: value }, ALB);
    });
  expect(beside(agreeing)).toEqual([]);
  expect(beside(conflicting)).toEqual([expect.stringContaining('alb-group-conflict')]);
});

test('a snippet needs its risk level too', () => {
  const withSettings = (data: object) =>
    reported('nginx', (s) => {
      s.annotate(s.entry, { 'configuration-snippet': 'gzip on;' }, NGINX);
      s.add({
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'nginx' },
        data: { 'allow-snippet-annotations': 'true', ...data },
      });
    });
  expect(withSettings({})).toEqual([expect.stringContaining('annotations-risk-level: Critical')]);
  expect(withSettings({ 'annotations-risk-level': 'Critical' })).toEqual([]);
});
