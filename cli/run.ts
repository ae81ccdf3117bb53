import { EvenkeelError } from '../engine/model/errors';
import { listOf, printable, quote } from '../engine/model/text';
import { type Command, Exit, parseCall, suggestion } from './command';
import { guarded } from './guarded-io';
import { helpOf, overview } from './help';
import type { Io } from './io';
import { ownPackage } from './own-package';

/* eslint-disable @typescript-eslint/no-require-imports -- import() would start the slower ES module loader */
/** Each command is loaded only when it is called, so that `check` starts fast. */
const LOADERS = new Map<string, () => { command: Command }>([
  ['check', () => require('./check/command')],
  ['fix', () => require('./fix/command')],
  ['explain', () => require('./explain/command')],
  ['diff', () => require('./diff/command')],
  ['drill', () => require('./drill/command')],
  ['rules', () => require('./rules/command')],
  ['synth', () => require('./synth/command')],
  ['init', () => require('./init/command')],
  ['import', () => require('./import/command')],
]);
/* eslint-enable @typescript-eslint/no-require-imports */
const COMMANDS = [...LOADERS.keys()];

/** Runs one call of `evenkeel`, and returns its exit code. It never throws. */
export async function run(argv: readonly string[], io: Io): Promise<number> {
  try {
    return await dispatch(argv, io);
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    // By name, since some commands are bundles of their own, each with its own copy of the class.
    const { name, syscall } = (error ?? {}) as NodeJS.ErrnoException;
    const message = name === 'EvenkeelError' || syscall ? cause : `internal error, please report it: ${cause}`;
    guarded(io).stderr(`evenkeel: ${message.split('\n').map(printable).join('\n')}\n`);
    return Exit.UNUSABLE;
  }
}

function dispatch([first, ...rest]: readonly string[], io: Io): number | Promise<number> {
  const print = (text: string): number => (io.stdout(text), Exit.OK);
  if (first === undefined) {
    io.stderr(overview(COMMANDS.map(load)));
    return Exit.UNUSABLE;
  }
  if (['--version', '-v', '-V', 'version'].includes(first)) return print(`${ownPackage().manifest.version}\n`);
  if (['--help', '-h', 'help'].includes(first)) {
    return print(rest.length ? helpOf(load(rest[0])) : overview(COMMANDS.map(load)));
  }
  const command = load(first);
  const flags = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
  if (flags.includes('--help') || flags.includes('-h')) return print(helpOf(command));
  const args = parseCall(command, rest);
  return command.run(args, guarded(io, args.string('format') === 'github'));
}

function load(name: string): Command {
  const loader = LOADERS.get(name);
  if (loader) return loader().command;
  const meant = suggestion(name, [...COMMANDS, '--help', '--version']);
  throw new EvenkeelError(`${quote(name)} is not a command.${meant} Start with ${listOf(COMMANDS)}.`);
}
