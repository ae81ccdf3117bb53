import { EvenkeelError } from '../../engine/model/errors';
import { REGISTRY } from '../../engine/registry';
import { slugOf } from '../../engine/translate/arrange';
import { migrate } from '../../engine/translate/migration';
import { importCluster } from '../../engine/translate/plan';
import { programFiles } from '../../engine/translate/print/files';
import { namer } from '../../engine/translate/program';
import { optionsOf, SETTINGS_FLAGS } from '../check/options';
import { excluding } from '../check/tuning';
import { survey } from '../check/survey';
import { type Command, Exit } from '../command';
import { DEPENDENCY_FLAG, writeProject } from '../init/project';
import { withProgress } from '../progress';
import { inputErrorsText } from '../report/text';
import type * as Builder from './build';
import { cutOverFiles, stepsOf } from './cut-over';
import { migrationReport } from './migration-report';
import { importReport, isSound } from './report';
import { ownFiles } from './templates';

export const command: Command = {
  name: 'import',
  summary: 'Write a project that takes over live apps as they are',
  usage: 'evenkeel import PATH... --out DIR [flags]\n\nEach PATH is a file, a folder, or - for standard input.',
  example:
    'evenkeel import k8s --out manifests\nkubectl get deploy,sts,svc,ing,hpa,pdb -n shop -o yaml | evenkeel import - --out manifests',
  flags: {
    out: { value: 'DIR', description: 'The folder for the project. No file in it is overwritten' },
    to: {
      description: 'Serve each host from this balancer too, and print the steps of the cut-over',
      choices: REGISTRY.vendors.flatMap(({ starters = {} }) => Object.keys(starters)),
    },
    ...DEPENDENCY_FLAG,
    ...SETTINGS_FLAGS,
  },

  async run(args, io) {
    const out = args.string('out');
    if (!out) throw new EvenkeelError('import needs a folder for the project. Add --out DIR.');
    const { settings, excludes } = optionsOf(args, io);
    const { input, clusters } = await withProgress(io, (progress) =>
      survey(args.positionals, excluding(io, excludes), progress),
    );
    if (input.errors.length) {
      io.stderr(inputErrorsText(input.errors, input.texts));
      throw new EvenkeelError('nothing was written, because what cannot be read would be missing from the project.');
    }
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- the help of all commands must not wait for cdk8s
    const { build } = require('./build') as typeof Builder;
    const idOf = namer();
    const imported = clusters.map(({ name, manifests }) => {
      const id = idOf(clusters.length > 1 && name !== '.' ? slugOf(name) : 'production');
      return importCluster({ registry: REGISTRY, settings, build, id, manifests });
    });
    const target = args.string('to');
    const migrations = target ? imported.map((each) => migrate(each, target, build)) : [];
    const results = target ? migrations.map((each) => each.imported) : imported;
    const programs = results.map(({ program }) => program);
    const steps = stepsOf(migrations);
    const moving = target ? migrationReport(migrations, steps) : '';
    const files = { ...programFiles(programs), ...ownFiles(programs), ...cutOverFiles(steps, moving) };
    const written = writeProject(out, files, args, io);
    io.stdout(importReport(results, out, written) + (moving && `\n${moving}`));
    return results.every(isSound) && migrations.every(({ leftOff }) => !leftOff.length) ? Exit.OK : Exit.FINDINGS;
  },
};
