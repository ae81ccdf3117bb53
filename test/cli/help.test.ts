import { evenkeel } from './support';

test('no line of any help is wider than 100 columns, and wrapping loses no choice', async () => {
  const overview = (await evenkeel(['--help'])).stdout;
  const commands = /Commands:\n([^]*?)\n\n/.exec(overview)![1].match(/(?<=^ {2})\w+/gm)!;
  expect(commands).toEqual(expect.arrayContaining(['check', 'init', 'import']));
  const helps = await Promise.all(commands.map(async (name) => (await evenkeel([name, '--help'])).stdout));
  expect([overview, ...helps].flatMap((help) => help.split('\n')).filter((line) => line.length > 100)).toEqual([]);
  expect(helps[commands.indexOf('init')]).toMatch(/GkeIngress[^]*ServiceLoadBalancer/);
});
