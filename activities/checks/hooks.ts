import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckRun } from '../../model/check.ts';
import { commandFor, type HookEvent, judgesMessages, programFor } from '../../model/git-hooks.ts';
import { lastLines, oneLine } from '../../model/text.ts';
import { stageAll } from '../git/commit.ts';
import { editsIn } from '../git/edits.ts';
import { placeOf, scratchOf, type Worktree } from '../git/pool.ts';
import { useScratchRepository } from '../git/scratch-repository.ts';
import { type Job, once } from '../runner/job.ts';
import { readUntrusted } from '../state/files.ts';
import { runShell } from './shell.ts';

const MAX_MESSAGE_BYTES = 16 * 1024;

interface Pending {
  id: string;
  /** The hooks see all that is staged since this commit, so that work which failed them once is judged again. */
  since: string;
  message: string;
  /** Offered to a commit-msg hook that refuses `message`. */
  otherwise?: string;
}

/** Runs the user's pre-commit and commit-msg hooks on what is staged. The second may rewrite the message. */
export async function runHooks(
  job: Job,
  worktree: Worktree,
  { id, since, message, otherwise }: Pending,
): Promise<{ failed?: CheckRun; message: string; tookOther?: boolean; mended?: string }> {
  const { hooks } = job.terms;
  const file = join(scratchOf(worktree), 'COMMIT_EDITMSG');
  const failureOf = async (name: HookEvent, text: string, suffix = '') => {
    const command = commandFor(hooks, name, ...(name === 'commit-msg' ? [file] : []));
    if (!command) return undefined;
    job.show('committing', `${name} hook`);
    const result = await runShell(job, worktree, {
      id: `${id}-${name}${suffix}`,
      label: `${name} hook`,
      name,
      command,
      withScratch: async () => {
        await useScratchRepository(job, worktree, since);
        writeFileSync(file, `${text}\n`);
      },
      hook: { program: programFor(hooks, name) },
    });
    return result.failure ? result : undefined;
  };
  const rewritten = (text: string) => readUntrusted(file, MAX_MESSAGE_BYTES)?.trim() || text;

  const judgeFiles = async () => {
    const first = await failureOf('pre-commit', message);
    // A formatter fails to say that it has changed files. A person would stage them and commit again.
    if (!first || !(await once(job, `${id}-mended`, () => stageRewrites(job, worktree)))) return { failed: first };
    const failed = await failureOf('pre-commit', message, '-again');
    return failed ? { failed } : { mended: oneLine(lastLines(first.tail, 2), 200) };
  };
  const judgeMessage = async () => {
    const refused = await failureOf('commit-msg', message);
    if (!refused) return { message: rewritten(message) };
    if (!otherwise || otherwise === message || (await failureOf('commit-msg', otherwise, '-again')))
      return { failed: refused, message };
    return { message: rewritten(otherwise), tookOther: true };
  };

  const files = await judgeFiles();
  if (files.failed || !judgesMessages(hooks)) return { ...files, message };
  return { ...files, ...(await judgeMessage()) };
}

async function stageRewrites(job: Job, worktree: Worktree): Promise<boolean> {
  const edits = await editsIn(placeOf(job, worktree), worktree);
  return edits.some(({ state }) => state === 'unstaged') && stageAll(job, worktree, worktree.readyFor as string);
}
