import { Manifest } from '../../../engine/model/manifest';
import { breachesOf } from '../../../engine/validation/schemas/conditions';
import { check, fires, live, object as written, quiet } from './objects/cases';

/** A live export gets no note about the fields that the server defaults. */
const object = (...parts: Parameters<typeof written>) => live(written(...parts));

const reasons = (condition: string, json: any) =>
  breachesOf(new Manifest(json).get(), condition).map(({ reason }) => reason);

test.each<[string, object, object, string]>([
  ['needs a b', { b: 0 }, { c: 1 }, 'it has no a or b'],
  ['needs a[]', { a: [1] }, { a: [] }, 'it has no a'],
  ['if t=|X: forbids a', { t: 'Y', a: 1 }, { a: 1 }, 'a may not be set'],
  ['if t!=X: forbids a', { t: 'X', a: 1 }, { t: 'Y', a: 1 }, 'a may not be set, since t is "Y"'],
  ['if !t: one a b', { t: 1, a: 1, b: 1 }, { a: 1, b: 1 }, 'a and b exclude each other, since t is not set'],
  ['picks t=A A B:x', { a: {} }, { x: {} }, 't is "A", which does not go with x'],
  ['is a.* 1..3', { a: { b: 3 } }, { a: { b: 4 } }, 'a.b is 4, but must be a whole number from 1 to 3'],
  ['keys a noStar', { a: { b: '*' } }, { a: { '*': 1 } }, 'a key of a is "*", but must be text with no *'],
  [
    'count a[t=X] 0..1',
    { a: [{ t: 'X' }, {}] },
    { a: [{ t: 'X' }, { t: 'X' }] },
    'a has 2 items with t X, but may have 1',
  ],
  ['unique a[] t=X', { a: [{ t: 'Y' }, {}] }, { a: [{}, { t: 'X' }] }, 'a[1] repeats the t "X" of a[0]'],
  [
    'uniform a[] s n',
    { a: [{ s: 1 }, { n: 1 }] },
    { a: [{ s: 1 }, {}] },
    'a[0] and a[1] name one object, and only the first sets s',
  ],
  ['below a b=1m', { a: '59s' }, { a: '60s' }, 'a (60s) is not less than b (1m)'],
  ['upTo a b', { a: 2, b: 2 }, { a: 10, b: 2 }, 'a (10) is more than b (2)'],
])('the condition %s', (condition, good, bad, reason) => {
  expect(reasons(condition, good)).toEqual([]);
  expect(reasons(condition, bad)).toEqual([reason]);
});

const API = 'gateway.networking.k8s.io/v1';
const route = (rule: object, spec = {}) => [object(API, 'HTTPRoute', { rules: [rule], ...spec })];
const gateway = (...listeners: object[]) => [object(API, 'Gateway', { gatewayClassName: 'eg', listeners })];
const policy = (spec: object) => [
  object('gateway.envoyproxy.io/v1alpha1', 'BackendTrafficPolicy', {
    targetRefs: [{ group: 'gateway.networking.k8s.io', kind: 'Gateway', name: 'edge' }],
    ...spec,
  }),
];
const path = (value: string, type?: string) => ({ path: { value, type } });
const strip = { type: 'URLRewrite', urlRewrite: { path: { type: 'ReplacePrefixMatch', replacePrefixMatch: '/' } } };
const header = (value: string) => ({
  type: 'ResponseHeaderModifier',
  responseHeaderModifier: { set: [{ name: 'a', value }] },
});
const [HTTP, HTTPS, TLS] = [
  { name: 'a', protocol: 'HTTP', port: 443 },
  { name: 'b', protocol: 'HTTPS', port: 443 },
  { name: 'c', protocol: 'TLS', port: 443, tls: { mode: 'Passthrough' } },
];

describe("the CRDs' own rules", () => {
  const ROUTE = 'error invalid-route';
  fires([
    [
      'a prefix replaced for two matches',
      route({ matches: [path('/a'), path('/b')], filters: [strip] }),
      ROUTE,
      'a rule of its own',
    ],
    [
      'a prefix replaced for an exact path',
      route({ matches: [path('/a', 'Exact')], filters: [strip] }),
      ROUTE,
      'ReplaceFullPath',
    ],
    ['a repeated filter', route({ filters: [header('a'), header('b')] }), ROUTE, 'Merge'],
    ['a pattern as a prefix', route({ matches: [path('/a/[0-9]+')] }), ROUTE, 'RegularExpression'],
    ['a placeholder as a prefix', route({ matches: [path('/${BASE}')] }), 'warning invalid-route', 'placeholder'],
    [
      'a parent with and without a section',
      route({}, { parentRefs: [{ name: 'a' }, { name: 'a', sectionName: 'b' }] }),
      ROUTE,
      'sectionName',
    ],
    [
      'an empty section',
      route({}, { parentRefs: [{ name: 'a', sectionName: '' }] }),
      'error invalid-value',
      '1 to 253',
    ],
    [
      'a misspelled block, once',
      route({ filters: [{ type: 'URLRewrite', urlRewrit: {} }] }),
      'error unknown-field',
      'urlRewrite',
    ],
    ['HTTP and HTTPS on one port', gateway(HTTP, HTTPS), 'error invalid-gateway', 'share port 443'],
    [
      'a hash with no source',
      policy({ loadBalancer: { type: 'ConsistentHash' } }),
      'error invalid-value',
      'consistentHash',
    ],
    ['a Gateway policy that merges', policy({ mergeType: 'StrategicMerge' }), 'error invalid-value', 'mergeType'],
    [
      'two choices of a oneOf',
      [
        object('networking.istio.io/v1', 'VirtualService', {
          http: [{ match: [{ uri: { exact: '/', prefix: '/' } }] }],
        }),
      ],
      'error invalid-value',
      'exclude each other',
    ],
  ]);
  quiet([
    ['a prefix replaced for the default match', route({ filters: [strip] })],
    ['a header value that only the experimental channel refuses', route({ filters: [header('a  b\n')] })],
    ['HTTPS and TLS on one port', gateway(HTTPS, TLS)],
    ['no limit on the whole request', route({ timeouts: { request: '0s', backendRequest: '5s' } })],
  ]);

  test('a rule with two faults gets two findings', () => {
    expect(check(route({ matches: [path('/a//b')], backendRefs: [{ name: 'web' }] }))).toHaveLength(2);
  });
});
