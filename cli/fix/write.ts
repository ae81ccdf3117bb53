import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../../constructs/output/disk';
import { EvenkeelError } from '../../engine/model/errors';
import { applyHunks } from './patch';
import type { Plan } from './plan';
import type { SourceFile } from './source-file';

/** Writes every new text beside its file first, and only then renames each into place. */
export function writeFiles(files: Plan['files']): void {
  const staged = new Map<string, SourceFile>();
  try {
    for (const [file, hunks] of files) {
      const temporary = join(
        dirname(file.realPath),
        `.${basename(file.realPath).slice(0, 50)}.${process.pid}.${staged.size}.tmp`,
      );
      staged.set(temporary, file);
      stage(file, temporary, applyHunks(file.lines, hunks));
    }
    for (const [temporary, { realPath }] of staged) fs.renameSync(temporary, realPath);
  } finally {
    for (const temporary of staged.keys()) attempt(() => fs.rmSync(temporary, { force: true }));
  }
}

function stage({ name, realPath, bytes }: SourceFile, temporary: string, text: string): void {
  const refuse = (cause: string): never => {
    throw new EvenkeelError(`${name} ${cause} No file was changed.`);
  };
  const { mode, uid, gid } = fs.statSync(realPath);
  if (!(mode & 0o222)) refuse('is read-only. Make it writable, or leave it out.');
  if (!fs.readFileSync(realPath).equals(bytes)) refuse('has changed since it was read. Run fix again.');
  try {
    fs.accessSync(realPath, fs.constants.W_OK);
    fs.writeFileSync(temporary, text, { flag: 'wx', mode: 0o600, flush: true });
    attempt(() => fs.chownSync(temporary, uid, gid));
    fs.chmodSync(temporary, mode & 0o7777);
  } catch (error) {
    refuse(
      `cannot be written (${(error as NodeJS.ErrnoException).code}). Check its folder's permissions and free space.`,
    );
  }
}
