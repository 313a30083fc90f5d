import { existsSync, statSync } from 'node:fs';
import pRetry from 'p-retry';
import { type Environment, gitEnvironment } from '../../model/environment.ts';
import { HandrailError } from '../../model/errors.ts';
import { NO_HOOKS } from '../../model/git-hooks.ts';
import { inert } from '../../model/text.ts';
import type { Captured, Command } from '../runner/capture.ts';
import { execute } from '../runner/keeper-client.ts';
import { ifPresent, remove } from '../state/files.ts';

/** Where git runs. With a `gitDir`, it trusts nothing that it might find in the folder. */
export interface GitPlace {
  gitDir?: string;
  path?: string;
  env?: Environment;
  /** Lock files that only Handrail's runs take, and that a killed one may have left. */
  ownsLock?: (lock: string) => boolean;
  /** Further settings, as `key=value`. */
  settings?: string[];
  /** Only for asking what the user's hooks are. */
  seesHooks?: true;
  limits?: Pick<Command, 'timeoutMs' | 'group'>;
}

type Options = Pick<Command, 'input' | 'timeoutMs' | 'maxBytes'>;

const SETTINGS = [
  // A worktree's log is how a branch that was moved from elsewhere is noticed.
  'core.logAllRefUpdates=true',
  'core.fsmonitor=false',
  'maintenance.auto=false',
  'gc.auto=0',
  'submodule.recurse=false',
];

const STALE_LOCK_MS = 2000;

/** The second is a worktree that another git is halfway through adding. */
const OTHER_CONTENTION = /could not lock config file .*File exists|failed to read .*commondir/;

export class GitError extends HandrailError {
  constructor(
    args: readonly string[],
    readonly result: Captured,
  ) {
    const said =
      result.cutShort === 'timeout'
        ? 'it did not finish in time'
        : inert(result.stderr).trim() || `exit ${result.exitCode}`;
    super('outside', `git ${args[0]} failed: ${said}`, 'Fix what git reports, then try again.');
  }
}

/** Runs git and returns its output without the last newline. Any exit but 0 throws. */
export async function git(place: GitPlace, args: readonly string[], options?: Options): Promise<string> {
  const result = await tryGit(place, args, options);
  if (result.exitCode !== 0) throw new GitError(args, result);
  return result.stdout.toString().replace(/\n$/, '');
}

/** For commands that answer "no" with exit 1, which gives `undefined`. Any other failure throws. */
export async function askGit(place: GitPlace, args: readonly string[]): Promise<string | undefined> {
  const result = await tryGit(place, args);
  if (result.exitCode !== 0 && result.exitCode !== 1) throw new GitError(args, result);
  return result.exitCode === 0 ? result.stdout.toString().replace(/\n$/, '') : undefined;
}

/** The object that a name stands for, if any. */
export const objectNamed = (place: GitPlace, name: string) => askGit(place, ['rev-parse', '--quiet', '--verify', name]);

/** The entries of output that was asked for with `-z`. */
export function entries(output: string | undefined): string[] {
  return output ? output.split('\0').filter(Boolean) : [];
}

/** Runs git, waiting out locks that another git holds for a moment. The caller judges the exit. */
export function tryGit(place: GitPlace, args: readonly string[], options?: Options): Promise<Captured> {
  const { gitDir, path, env = gitEnvironment(process.env), ownsLock } = place;
  const where = gitDir ? [`--git-dir=${gitDir}`, ...(path ? [`--work-tree=${path}`] : [])] : [];
  const settings = [...(place.seesHooks ? [] : NO_HOOKS), ...SETTINGS, ...(place.settings ?? [])];
  const command: Command = {
    argv: ['git', ...where, ...settings.flatMap((setting) => ['-c', setting]), ...args],
    cwd: path ?? gitDir ?? '.',
    // Some of git's messages are read below, so they must be in English.
    env: { ...env, LANGUAGE: 'en', GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' },
    ...place.limits,
    ...options,
  };
  const attempt = async () => {
    const result = await execute(command).catch((error: unknown) => explainNotStarted(error, command.cwd));
    const lock =
      result.exitCode === 0 ? undefined : /Unable to create '(.+\.lock)': File exists/.exec(result.stderr)?.[1];
    if (lock && ownsLock?.(lock) && isStale(lock)) remove(lock);
    if (lock || (result.exitCode !== 0 && OTHER_CONTENTION.test(result.stderr))) {
      throw new GitError(args, result);
    }
    return result;
  };
  const shouldRetry = ({ error }: { error: Error }) => error instanceof GitError;
  return pRetry(attempt, { retries: 14, minTimeout: 20, maxTimeout: 500, shouldRetry });
}

function isStale(lock: string): boolean {
  return Math.abs(Date.now() - (ifPresent(() => statSync(lock).mtimeMs) ?? Date.now())) > STALE_LOCK_MS;
}

function explainNotStarted(error: unknown, folder: string): never {
  if (!String(error).includes('ENOENT')) throw error;
  throw existsSync(folder)
    ? new HandrailError('blocked', 'git is not on PATH.', 'Install git 2.38 or later, then run: handrail doctor')
    : new HandrailError('blocked', `${folder} no longer exists.`, 'Put it back if it was moved, then try again.');
}
