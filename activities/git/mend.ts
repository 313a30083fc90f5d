// Puts right what was done to a worktree or its branch from outside.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HandrailError } from '../../model/errors.ts';
import { shellWord, shortCommit } from '../../model/text.ts';
import type { Job } from '../runner/job.ts';
import { ifPresent } from '../state/files.ts';
import { git, tryGit } from './git.ts';
import { isIntact, placeOf, register, repositoryPlace, saveWorktree, type Worktree } from './pool.ts';
import { tipOf } from './repository.ts';
import { pointGitFile } from './scratch-repository.ts';

/** Gives an agent's files back their branch, at `start` if that was deleted, and their place in git if that was pruned. */
export async function mend(job: Job, worktree: Worktree, branch: string, start: string): Promise<void> {
  if (!existsSync(worktree.path)) return;
  const place = repositoryPlace(job);
  if (!looseTip(job, branch) && !(await tipOf(place, branch)))
    await git(place, ['update-ref', `refs/heads/${branch}`, (await lastHead(job, worktree)) ?? start, '']);
  if (isIntact(worktree)) return;

  const gitDir = await register(job, worktree.path, start);
  const mended = placeOf(job, { ...worktree, gitDir });
  await git(mended, ['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  await git(mended, ['reset', '--quiet']);
  saveWorktree(Object.assign(worktree, { gitDir }));
  pointGitFile(worktree);
}

/** Brings the files along if their branch was moved from elsewhere. The next commit would otherwise undo that move. */
export async function followBranch(job: Job, worktree: Worktree, branch: string): Promise<void> {
  const place = placeOf(job, worktree);
  const from = await lastHead(job, worktree);
  const to = from && (looseTip(job, branch) ?? (await tipOf(place, branch)));
  if (!from || !to || from === to) return;
  await tryGit(place, ['update-index', '-q', '--ignore-submodules', '--refresh']);
  if ((await tryGit(place, ['read-tree', '-m', '-u', from, to])).exitCode !== 0)
    throw new HandrailError(
      'blocked',
      `${branch} was moved from ${shortCommit(from)} to ${shortCommit(to)}, which changes files that have uncommitted edits in ${worktree.path}.`,
      `The edits are kept. To put the branch back, run: git update-ref ${shellWord(`refs/heads/${branch}`)} ${from}`,
    );
  await git(place, ['update-ref', 'HEAD', to, to]);
}

/** Then its refs and their logs are no plain files, and git must be asked. */
export const usesReftable = ({ gitDir }: Worktree) => existsSync(join(gitDir, 'reftable'));

/** It spares a process, for a branch that git has not packed. */
function looseTip({ repository }: Job, branch: string): string | undefined {
  return ifPresent(() => readFileSync(join(repository.gitDir, 'refs/heads', branch), 'utf8').trim());
}

/** The commit that the worktree itself last went to, if git logs that. */
async function lastHead(job: Job, worktree: Worktree): Promise<string | undefined> {
  if (usesReftable(worktree)) {
    const { stdout } = await tryGit(placeOf(job, worktree), ['rev-list', '--walk-reflogs', '-1', 'HEAD']);
    return stdout.toString().trim() || undefined;
  }
  const log = ifPresent(() => readFileSync(join(worktree.gitDir, 'logs/HEAD'), 'utf8'));
  return log?.trimEnd().split('\n').at(-1)?.split(' ')[1];
}
