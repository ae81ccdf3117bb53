import { Duration } from 'cdk8s';
import * as props from '../../../engine/model/props';

const { integer, listWith, port, text } = props;
const pair = props.shape<any>({ image: text, size: port }, ['image'], { picture: 'Use image.' });

test.each<[string, props.PropCheck, unknown[], unknown[]]>([
  ['integer', integer(1, 3), [1, 3], [0, 4, 1.5, '2']],
  ['port', port, [1, 65535], [0, 65536]],
  ['boolean', props.boolean, [false], ['true', 0]],
  ['text', text, [''], [1, null]],
  ['nonEmptyText', props.nonEmptyText, ['a'], ['', ' \n']],
  ['oneOf', props.oneOf(['a', 'b']), ['b'], ['c']],
  [
    'duration',
    props.duration(1, 60),
    [Duration.seconds(1), Duration.minutes(1)],
    [5, null, Duration.seconds(0), Duration.seconds(61), Duration.millis(1500)],
  ],
  ['listWith', listWith(port, 1), [[80]], [[], 80, [80, 0], new Array(1)]],
  ['distinct', props.distinct(port), [[], [80, 81]], [[80, 80], [0], 80]],
  ['mapWith', props.mapWith(props.dnsLabel, port), [{}, { a: 1 }], [{ A: 1 }, { a: 0 }, [], new Map()]],
  [
    'shape',
    pair,
    [{ image: 'a', size: undefined, other: undefined }],
    [{}, null, { image: 1 }, { image: 'a', toString: 1 }],
  ],
  [
    'nameOfA',
    props.nameOfA('Secret'),
    ['a.b', { name: 'a' }, { name: 'a', resourceType: 'secrets' }],
    ['A', { name: 'A' }, { name: 'a', resourceType: 'configmaps' }],
  ],
  ['host', props.host, ['*.example.com'], ['https://example.com', '10.0.0.1']],
  ['ipAddress', props.ipAddress, ['10.0.0.1', '::1'], ['10.0.0', '10.0.0.1/32']],
  [
    'cidr',
    props.cidr,
    ['10.0.0.0/32', '::/128'],
    ['10.0.0.0', '10.0.0.0/33', '::/129', 'a/8', '10.0.0.0/8x', 'a\n10.0.0.0/8'],
  ],
])('%s names the prop when it refuses', (_, check, good, bad) => {
  for (const value of good) expect(check(value, 'prop')).toEqual([]);
  for (const value of bad) expect(check(value, 'prop')).toEqual([expect.stringMatching(/^prop\S*: \S.*[^ ]\.$/s)]);
});

test('a required prop under a wrong name is one fault, with the way out', () => {
  expect(pair({ imgae: 'a' }, '')).toEqual(['imgae: there is no such prop. Did you mean image?']);
  expect(pair({ picture: 'a' }, 'x')).toEqual(['x.picture: there is no such prop. Use image.']);
  expect(pair({ colour: 'a' }, '')).toEqual([
    'image: is required.',
    expect.stringMatching(/the props are image and size\.$/),
  ]);
  expect(pair(1, '')).toEqual(['props: 1 is not a plain object of props.']);
});

test('up to eight props are listed, and for more the manual is named', () => {
  const among = (count: number) =>
    props.shape<any>(Object.fromEntries([...'abcdefghi'].slice(0, count).map((key) => [key, text])))(
      { colour: 1 },
      '',
    )[0];
  expect([0, 8, 9].map(among)).toEqual(
    [/are none/, /g and h/, /props\.md/].map((words) => expect.stringMatching(words)),
  );
});

test('all problems are thrown at once', () => {
  expect(() => props.assertValid(listWith(port), [0, 80, 0], 'ports')).toThrow(/^ports\[0\]: .*\nports\[2\]: .*$/);
  expect(() => props.assertValid(port, 80, 'port')).not.toThrow();
});

test('a factory refuses an argument that it would not read', () => {
  expect(() => props.assertArguments(1, 0, 'f', 'Drop it.')).toThrow('f: it takes no argument. Drop it.');
  expect(() => props.assertArguments(2, 1, 'f', '')).toThrow('one argument');
  expect(() => props.assertArguments(1, 1, 'f', '')).not.toThrow();
});
