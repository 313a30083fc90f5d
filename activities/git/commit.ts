import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { HandrailError } from '../../model/errors.ts';
import { elapsed, inert } from '../../model/text.ts';
import type { Captured } from '../runner/capture.ts';
import type { Job } from '../runner/job.ts';
import { makeFolder } from '../state/files.ts';
import { type Edit, editsIn } from './edits.ts';
import { askGit, GitError, type GitPlace, git, tryGit } from './git.ts';
import { isMerging } from './merge.ts';
import { placeOf, repositoryPlace, type Worktree } from './pool.ts';
import { returnToBranch } from './worktree.ts';

/** Commits everything in the agent's worktree to `branch`, as the user. With nothing new, it does nothing. */
export async function commitAll(
  job: Job,
  worktree: Worktree,
  { branch, message, unsigned }: { branch: string; message: string; unsigned?: boolean },
): Promise<void> {
  const place = placeOf(job, worktree);
  if (!(await stageAll(job, worktree, branch))) return;
  const args = [
    'commit',
    '--quiet',
    '--allow-empty',
    '--cleanup=whitespace',
    '--file=-',
    ...(unsigned ? ['--no-gpg-sign'] : []),
  ];
  const result = await commitInTime(job, place, args, message);
  if (result.exitCode !== 0) throw new GitError(args, result);
}

/** Stages the work in the agent's worktree, and says whether there is any to commit. */
export async function stageAll(job: Job, worktree: Worktree, branch: string): Promise<boolean> {
  await returnToBranch(job, worktree, branch);
  const edits = await editsWithoutNewRepositories(job, worktree);
  const input = edits.flatMap(({ path, state }) => (state === 'staged' ? [] : `${path}\0`)).join('');
  // Not `git add`, which runs git inside submodules, with config that an agent can write.
  if (input)
    await git(placeOf(job, worktree), ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input });
  return edits.length > 0 || isMerging(worktree);
}

/** Makes a commit of `tree` on `parents`, as the user, and moves no branch. */
export async function commitTree(job: Job, tree: string, parents: string[], message: string): Promise<string> {
  const place = repositoryPlace(job);
  // Unlike `commit`, `commit-tree` does not read this setting itself.
  const signs = (await askGit(place, ['config', '--type=bool', 'commit.gpgSign'])) === 'true';
  const args = ['commit-tree', ...(signs ? ['-S'] : []), ...parents.flatMap((parent) => ['-p', parent]), tree];
  const result = await commitInTime(job, place, args, message);
  if (result.exitCode !== 0) throw new GitError(args, result);
  return result.stdout.toString().trim();
}

async function commitInTime(job: Job, place: GitPlace, args: string[], message: string): Promise<Captured> {
  const timeoutMs = job.terms.config.worktree.commit_timeout;
  const result = await tryGit(place, args, { input: message, timeoutMs });
  const timedOut = result.cutShort === 'timeout';
  if (timedOut || isSigningFailure(result.stderr)) {
    throw new HandrailError(
      'blocked',
      timedOut
        ? `Git made no commit in ${elapsed(timeoutMs)}: signing is probably waiting for a passphrase or a touch.`
        : `Commit signing failed: ${inert(result.stderr).trim()}`,
      'The work is kept. Unlock your signing key, then try again.',
    );
  }
  return result;
}

function isSigningFailure(said: string): boolean {
  return /failed to sign|failed to write commit object/.test(said) && !/No space left|quota exceeded/.test(said);
}

/** Tools such as `cargo new` start a repository. Git would commit only its id, so its .git is set aside. */
async function editsWithoutNewRepositories(job: Job, worktree: Worktree): Promise<Edit[]> {
  const edits = await editsIn(placeOf(job, worktree), worktree);
  const nested = edits.filter(({ path }) => path.endsWith('/'));
  if (nested.length === 0) return edits;
  for (const { path } of nested) {
    const aside = join(job.folder, 'set-aside', `${Date.now()}`, path);
    makeFolder(aside);
    renameSync(join(worktree.path, path, '.git'), join(aside, 'git'));
  }
  return editsWithoutNewRepositories(job, worktree);
}
