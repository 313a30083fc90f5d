import { GitError } from '../activities/git/git.ts';
import { DiskTrouble, diskTrouble, isRefusedWrite } from '../activities/state/disk.ts';
import { home } from '../activities/state/home.ts';
import { errorCode, HandrailError, messageOf } from '../model/errors.ts';
import { shellWord } from '../model/text.ts';

/** An error as the user should hear it, or `undefined` for a bug. */
export function asKnownError(error: unknown): HandrailError | undefined {
  const trouble = error instanceof DiskTrouble ? error : troubleBehind(error);
  if (trouble) return trouble.followedBy(`Then run: handrail ${process.argv.slice(2).map(shellWord).join(' ')}`);
  if (error instanceof HandrailError) return error;
  if (!isRefusedWrite(error) && !['EPERM', 'ENOTDIR', 'EEXIST'].includes(errorCode(error) ?? '')) return undefined;
  return new HandrailError(
    'input',
    `A file cannot be used: ${messageOf(error)}`,
    'Free space or fix that path. HANDRAIL_HOME moves the state folder.',
  );
}

/** Git has many ways to say that a write failed, and a failed write names no file, so the disks themselves are asked. */
function troubleBehind(error: unknown): DiskTrouble | undefined {
  if (error instanceof GitError) return diskTrouble(process.cwd());
  return isRefusedWrite(error) ? (diskTrouble(home) ?? diskTrouble(process.cwd())) : undefined;
}
