import { withoutCiCommands } from '../engine/model/text';
import type { Io } from './io';

/** No start of a command is longer. */
const LONGEST_START = '##teamcity['.length;

/**
 * The process as commands get it: nothing that they print, such as a file's name, is a command to a CI system.
 * @param annotates whether standard output is a report in GitHub's commands
 */
export function guarded(io: Io, annotates = false): Io {
  const { ask } = io;
  const streams = {
    stdout: guardedWriter((text) => io.stdout(text), annotates),
    stderr: guardedWriter((text) => io.stderr(text), false),
    ask: ask && ((question: string) => ask(withoutCiCommands(question))),
  };
  // A spread would call the getters, which open the streams.
  return Object.assign(Object.defineProperties({}, Object.getOwnPropertyDescriptors(io)) as Io, streams);
}

/** A command may come in two pieces, as a program's output does, so each is judged with the end of the last. */
function guardedWriter(write: (text: string) => void, annotates: boolean): (text: string) => void {
  let tail = '';
  return (text) => {
    const whole = withoutCiCommands(tail + text, annotates);
    write(whole.slice(tail.length));
    const line = whole.slice(whole.lastIndexOf('\n') + 1).trimStart();
    tail = line.length > LONGEST_START ? `_${line.slice(-LONGEST_START)}` : line;
  };
}
