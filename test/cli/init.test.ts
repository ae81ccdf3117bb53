import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { BALANCERS } from '../support/balancers';
import { grownProject, STARTERS } from '../support/init-project';
import { evenkeel, folderWith } from './support';

const init = (cwd: string, ...more: string[]) =>
  evenkeel(['init', '--dependency', 'file:../evenkeel.tgz', ...more], { cwd });

test('each balancer has a starter', () => {
  expect(STARTERS).toEqual(expect.arrayContaining(BALANCERS.map(({ name }) => name)));
});

test.each(STARTERS)('the project for %s grows by one file, with its Namespaces and no warning', async (name) => {
  const { app } = await grownProject(name);
  expect(app.check().filter((finding) => finding.severity !== 'info')).toEqual([]);
  const objects = loadAll(app.synthYaml()) as any[];
  const named = (kind: string) => objects.filter((each) => each.kind === kind).map(({ metadata }) => metadata.name);
  expect(named('Deployment').sort()).toEqual(['chat', 'web']);
  expect(new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []))).toEqual(new Set(named('Namespace')));
  expect(named('Gateway').length).toBeLessThan(2);
  if (name === 'GkeGateway') expect(named('Gateway')).toEqual(['edge']);
  if (name === 'GkeIngress') expect(named('Ingress')).toEqual(['edge', 'edge']);
  if (name === 'AwsAlb') expect(app.synthYaml().match(/group.name: edge/g)).toHaveLength(named('Ingress').length);
});

test('keeps a README that is there', async () => {
  const cwd = folderWith({ 'team/README.md': 'Ours.' });
  expect((await init(cwd, 'team')).code).toBe(0);
  expect(readFileSync(join(cwd, 'team/README.md'), 'utf8')).toBe('Ours.');
});

test('writes nothing where a file would be overwritten', async () => {
  const cwd = folderWith({ 'cdk8s.yaml': 'mine' });
  expect(await init(cwd)).toMatchObject({ code: 2, stderr: expect.stringContaining('has cdk8s.yaml already') });
  expect(readdirSync(cwd)).toEqual(['cdk8s.yaml']);
});

test('says so when the folder is a file', async () => {
  expect(await init(folderWith({ team: '' }), 'team')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Cannot write to team'),
  });
});
