import { EvenkeelError } from '../../engine/model/errors';
import { printable, quote } from '../../engine/model/text';
import type { Files } from '../../constructs/output/disk';
import { inspectFolder, recoverFolder, writeFolder } from '../../constructs/output/folder';
import { LIST_INFOS } from '../../constructs/output/messages';
import { notesText } from '../../constructs/output/plan';
import { type Command, Exit } from '../command';
import type { Io } from '../io';
import { withProgress } from '../progress';
import { type OutputPlan, planOutput } from './ownership';
import { type Project, readProject } from './project';
import { reportCheck, reportWrite } from './report';
import { runApp } from './run-app';

export const command: Command = {
  name: 'synth',
  summary: 'Run the app in cdk8s.yaml, and write the output folder only if it succeeds',
  usage: 'evenkeel synth [--check] [--infos]',
  example: 'evenkeel synth --check',
  flags: {
    check: { description: 'Write nothing, and exit 1 if the output folder is out of date' },
    infos: { description: 'List the infos, which are otherwise only counted' },
  },

  async run(args, io) {
    if (args.positionals.length) {
      throw new EvenkeelError(`synth reads cdk8s.yaml, and takes no ${quote(args.positionals[0])}.`);
    }
    const project = readProject(io.cwd);
    const folder = `${printable(project.output).replace(/\/$/, '')}/`;
    if (!args.boolean('check')) recoverFolder(project.outdir);
    const files = await runWithProgress(
      project,
      args.boolean('infos') ? { ...io, env: { ...io.env, [LIST_INFOS]: 'true' } } : io,
    );
    if (!files) {
      io.stderr(`The app failed, so ${folder} is unchanged.\n`);
      return Exit.FINDINGS;
    }
    if (project.hasValidations) {
      io.stderr('The plugins under `validations` in cdk8s.yaml are run only by `cdk8s synth`.\n');
    }

    const planner = (real: string): OutputPlan => planOutput(real, files);
    const plan = args.boolean('check') ? inspectFolder(project.outdir, planner) : writeFolder(project.outdir, planner);
    if (!plan) {
      io.stdout(
        `${folder} is out of date: a run has not finished writing it. Run \`evenkeel synth\`, and commit it.\n`,
      );
      return Exit.FINDINGS;
    }
    if (plan.notes.length) io.stderr(notesText(plan.notes));
    return (args.boolean('check') ? reportCheck : reportWrite)({ plan, files, folder }, io);
  },
};

function runWithProgress(project: Project, io: Io): Promise<Files | undefined> {
  return withProgress(io, (progress) => {
    const start = Date.now();
    const ticker = setInterval(
      () => progress.update(`Running the app: ${Math.round((Date.now() - start) / 1000)} s`),
      250,
    );
    const stderr = (text: string): void => (progress.clear(), io.stderr(text));
    return runApp(project, { ...io, stderr }).finally(() => clearInterval(ticker));
  });
}
