import { EvenkeelError } from '../../engine/model/errors';
import { printable } from '../../engine/model/text';
import { REGISTRY } from '../../engine/registry';
import { type Command, Exit } from '../command';
import { DEPENDENCY_FLAG, writeProject } from './project';
import { starterFiles } from './starter';

const STARTERS = Object.fromEntries(REGISTRY.vendors.flatMap(({ starters = {} }) => Object.entries(starters)));
const WITHOUT_ROUTES = REGISTRY.vendors.flatMap(({ withoutRoutes = [] }) => withoutRoutes);

export const command: Command = {
  name: 'init',
  summary: "Write a team's repository: a Platform, a folder of apps, a test and the CI workflow",
  usage: 'evenkeel init [DIR] [flags]',
  example: 'evenkeel init manifests --balancer GkeGateway',
  flags: {
    balancer: { description: "The Platform's balancer (default: TraefikIngress)", choices: Object.keys(STARTERS) },
    ...DEPENDENCY_FLAG,
  },

  run(args, io) {
    if (args.positionals.length > 1) {
      throw new EvenkeelError('init takes one folder. Put a name with spaces in quotes.');
    }
    const [given = '.'] = args.positionals;
    const balancer = args.string('balancer') ?? 'TraefikIngress';
    const wayOut = 'Name a new folder: evenkeel init manifests';
    const files = writeProject(
      given,
      starterFiles(balancer, STARTERS[balancer], !WITHOUT_ROUTES.includes(balancer)),
      args,
      io,
      wayOut,
    );
    const lines = files.map(({ name, kept }) => `  ${kept ? 'kept ' : 'wrote'} ${name}\n`);
    io.stdout(
      `A project for ${balancer} is in ${printable(given)}:\n${lines.join('')}\nThere, run: npm install && npm run synth && npm test\nTo add an app, write teams/NAMESPACE/NAME.yaml.\n`,
    );
    return Exit.OK;
  },
};
