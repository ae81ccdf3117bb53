import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as evenkeelApi from 'evenkeel';
import { REGISTRY } from '../../engine/registry';
import { evenkeel, folderWith } from '../cli/support';

export const STARTERS = REGISTRY.vendors.flatMap(({ starters = {} }) => Object.keys(starters));

/** A second team's app, in a namespace that the new project has never heard of. */
export const CHAT = {
  path: 'teams/chat/chat.yaml',
  text: 'image: registry.example.com/chat:1.4.2\nport: 3000\nhosts: [chat.example.com]\nlongestRequest: 2m\n',
};

/** Runs `init`, adds one file, and runs `main.ts`. */
export async function grownProject(balancer: string): Promise<{ app: evenkeelApi.GitOpsApp; dist: string }> {
  const cwd = folderWith({});
  const result = await evenkeel(['init', '--dependency', 'file:../evenkeel.tgz', '--balancer', balancer], { cwd });
  expect(result).toMatchObject({ code: 0 });
  mkdirSync(dirname(join(cwd, CHAT.path)));
  writeFileSync(join(cwd, CHAT.path), CHAT.text);

  const synth = jest.spyOn(evenkeelApi.GitOpsApp.prototype, 'synth');
  const stderr = jest.spyOn(process.stderr, 'write').mockImplementation(() => true);
  const before = process.cwd();
  try {
    process.chdir(cwd);
    jest.requireActual(join(cwd, 'apps/main'));
    return { app: synth.mock.contexts[0] as evenkeelApi.GitOpsApp, dist: join(cwd, 'dist/production') };
  } finally {
    process.chdir(before);
    synth.mockRestore();
    stderr.mockRestore();
  }
}
